//! The path of one call: rules, the real tool, who reads, and then exec or compact.

pub mod exec;
pub mod script;

use std::ffi::OsString;

use crate::compact::{self, Choice, Reason, Site, Streams};
use crate::filter::Recipe;
use crate::links::copies::Course;
use crate::policy;
use crate::reader::{self, Reader, witness};
use crate::run;
use crate::store::journal::{self, Event};
use crate::sys::streams::{self, STDERR, STDIN, STDOUT};
use crate::tool::{Program, link, resolve};
use crate::{Call, Exit, Via, config, links, user_filters, warn};

/// A call that the rules allow, and whose tool has been found.
pub struct Admitted {
    pub call: Call,
    pub program: Program,
    /// `Via::Bypass` when the user has asked for raw output in any way.
    pub via: Via,
}

/// On refusal or failure, the reason has been printed.
pub fn admit(call: Call, via: Via) -> Result<Admitted, Exit> {
    let via = if config::disabled() { Via::Bypass } else { via };
    let call = policy::enforce(call, via)?;
    let program = find(&call)?;
    links::sight::arrange(&call, &program.file);
    Ok(Admitted { call, program, via })
}

fn find(call: &Call) -> Result<Program, Exit> {
    resolve::program(call).map_err(|(error, exit)| {
        warn(error);
        exit
    })
}

/// `words` are the link's interpreter, its option, its path, and the tool's arguments.
pub fn run_link(name: OsString, mut words: Vec<OsString>) -> Exit {
    let is_installed = links::interpreter::follow_origin(&words);
    let call = Call { program: name.clone(), args: words.split_off(3) };
    let _ = link::OWN.set((name, words.swap_remove(2).into()));
    if is_installed { run(call, Via::Link) } else { find(&call).map_or_else(|exit| exit, |tool| tool.exec()) }
}

/// For a link that is a copy of rtk. `None` for any other process, and for the link named `rtk`.
pub fn run_copy(args: &[OsString]) -> Option<Exit> {
    let course = links::copies::follow_origin(args)?;
    let call = Call { program: link::OWN.get()?.0.clone(), args: args.into() };
    match course {
        Course::Renewed(link) => Some(link.exec()),
        _ if call.program == "rtk" => None,
        Course::AsUsual => Some(run(call, Via::Link)),
        Course::WithoutRtk => Some(find(&call).map_or_else(|exit| exit, |tool| tool.exec())),
    }
}

pub fn run(call: Call, via: Via) -> Exit {
    admit(call, via).map_or_else(|exit| exit, |admitted| admitted.run())
}

impl Admitted {
    /// For a bypass, the streams are those that would be compacted without it.
    pub fn site(&self) -> Site<'static> {
        let model_reads = |fd| match self.via {
            Via::Link => reader::is_model(fd),
            Via::Typed | Via::Bypass => reader::judge(fd) != Reader::Program,
        };
        let is_piped = |kind| matches!(kind, streams::Kind::Pipe | streams::Kind::Socket);
        let feeds_pipe = || STDOUT.kind().is_none_or(is_piped);
        let streams = Streams::new(model_reads(STDOUT), || model_reads(STDERR), feeds_pipe);
        Site {
            config: config::get(),
            streams,
            is_off: self.via == Via::Bypass,
            stdin_is_terminal: streams.any() && STDIN.is_terminal(),
            script_may_parse: streams.any() && witness::script_may_parse(),
        }
    }

    pub fn run(self) -> Exit {
        let (call, site) = (&self.call, self.site());
        let chosen = compact::choose(call, &site);
        if site.streams.stdout && !site.script_may_parse && matches!(chosen, Ok(_) | Err(Reason::NoFilter)) {
            user_filters::complaints(call).for_each(warn);
        }
        match chosen {
            Ok(choice) => {
                return self.compacted(&choice.label, choice.streams, |has_stdout| choice.recipe(has_stdout));
            }
            Err(Reason::Off) => {
                if let Ok(Choice { label, .. }) = compact::choose(call, &Site { is_off: false, ..site }) {
                    let event = Event::RawRun { call, label: &label };
                    journal::record(event, witness::agent());
                }
            }
            Err(_) => {}
        }
        self.program.exec()
    }

    /// `recipe` is told whether its stream is, or holds, stdout.
    pub fn compacted(&self, label: &str, streams: Streams, recipe: impl Fn(bool) -> Recipe) -> Exit {
        let fds: Vec<_> =
            streams.stdout.then_some(STDOUT).into_iter().chain(streams.stderr.then_some(STDERR)).collect();
        run::compacted(&self.call, label, &self.program, &fds, |fd| recipe(fd == STDOUT))
    }
}
