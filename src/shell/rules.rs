//! Applies the rules to a script's text. No link sees `/usr/bin/git`, or a tool in a venv that the same
//! script activates.

use std::env;
use std::path::Path;

use super::wire::Order;
use super::{Kind, Name, sessions};
use crate::bash::{self, Simple, Unparsed, Word};
use crate::call::quote;
use crate::policy::{self, Verdict, pass};
use crate::{Call, config};

/// Fails with the reason why the order is not to run. One that a person has approved gets a pass.
pub fn check(order: &mut Order, session: &Name, caller: &Path) -> Result<(), String> {
    let permissions = &config::get().permissions;
    if permissions.deny.is_empty() && permissions.ask.is_empty() {
        return Ok(());
    }
    let (kind, folder) = sessions::setting(session, &order.name, order.reset, caller);
    let kind = order.kind.unwrap_or(kind);
    let mut config = config::get().clone();
    config.add_projects(&folder);
    config.folder = folder;

    let text = String::from_utf8_lossy(&order.command);
    let is_foreign = kind == Kind::Zsh && matches!(bash::parse(&text), Err(Unparsed::Syntax(_)));
    let script = if is_foreign { as_bash(&text) } else { text.to_string() };
    let judgement = policy::judge_in(kind.language(), &script, &config);
    let Verdict::Ask(rule) = &judgement.verdict else {
        return judgement.verdict.message().map_or(Ok(()), Err);
    };
    let call = Call { program: kind.to_string().into(), args: vec!["-c".into(), text.into_owned().into()] };
    policy::seek_approval(&call, rule, &judgement, &config)?;
    order.pass = env::var(pass::VARIABLE).ok();
    Ok(())
}

/// The commands of another shell's script, a line each. Behind `env`, no word is bash's syntax.
fn as_bash(text: &str) -> String {
    let words =
        |command: Simple| command.words.iter().map(|word| quote(&word.text) + " ").collect::<String>();
    split_blindly(text).into_iter().map(|command| format!("env {}\n", words(command))).collect()
}

/// For text that cannot be read: every stretch between separators counts as a command,
/// inside quotes too. That asks about too much rather than too little.
pub fn split_blindly(text: &str) -> Vec<Simple> {
    let word =
        |raw: &str| Word { text: raw.trim_matches(['"', '\'']).into(), raw: raw.into(), ..Word::default() };
    let opens =
        |word: &&str| ["!", "do", "elif", "else", "if", "then", "time", "until", "while"].contains(word);
    let stretches = text.split(['\n', ';', '|', '&', '(', ')', '{', '}', '`']);
    stretches
        .map(|stretch| Simple {
            words: stretch.split_whitespace().skip_while(opens).map(word).collect(),
            ..Simple::default()
        })
        .collect()
}
