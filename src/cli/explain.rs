use std::io::{self, Write};

use crate::bash::Dialect;
use crate::call::quote;
use crate::integrations::carrier;
use crate::rewrite::claude::Rules;
use crate::rewrite::{self, Answer, explain};
use crate::{Error, Exit, Result, config, warn};

/// Say what a command would do under rtk, and why, without running it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rtk explain git push --force\n  rtk explain 'git diff | wc -l'")]
pub struct Args {
    /// The shell whose language the command is in
    #[arg(long, value_enum, default_value_t)]
    shell: Dialect,
    /// The command, as words or as one quoted line of shell
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true, value_name = "COMMAND")]
    words: Vec<String>,
}

pub fn run(args: Args) -> Result<Exit> {
    let text = match &args.words[..] {
        [line] => line.clone(),
        words => words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" "),
    };
    let config = config::get();
    config.files.iter().filter_map(|file| file.notice()).for_each(warn);
    config.all_problems().iter().for_each(warn);
    let plan = rewrite::plan_in(args.shell, &text, config)
        .map_err(|why| Error::new(format!("cannot explain the command: {why}")))?;
    let mut out = io::stdout().lock();
    for step in
        plan.steps.iter().filter(|step| step.command.words.first().is_some_and(|name| !name.raw.is_empty()))
    {
        writeln!(out, "{}", step.command.words.iter().map(|word| &*word.raw).collect::<Vec<_>>().join(" "))?;
        // A carrier's check applies permissions to what meets no link.
        let is_checked = || step.rewritten.is_none() && carrier::agents().any(carrier::has_check);
        explain::facts(step, config)
            .iter()
            .filter(|(topic, _)| *topic != "limit" || !is_checked())
            .try_for_each(|(topic, fact)| writeln!(out, "  {topic:<8} {fact}"))?;
    }
    let answer = plan.answer(&Rules::load(&config.folder).for_dialect(args.shell));
    let said = match &answer {
        Answer::Allowed(text) | Answer::HostDecides(text) => text,
        Answer::Unchanged => "unchanged",
        Answer::HostDenies => "denied by Claude's rules",
    };
    writeln!(out, "rtk rewrite (exit {}): {said}", answer.status())?;
    Ok(Exit::SUCCESS)
}
