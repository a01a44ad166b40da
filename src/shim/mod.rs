//! The path of one call: rules, the real tool, who reads, and then exec or compact.

pub mod exec;
pub mod script;

use std::os::fd::RawFd;
use std::os::unix::fs::FileTypeExt;

use crate::catalog::{self, Kind, Treatment};
use crate::filter::Recipe;
use crate::policy::{self, Decision};
use crate::reader::{self, Reader, witness};
use crate::run;
use crate::store::journal::{self, Event};
use crate::sys::descriptors::{self, STDERR, STDIN, STDOUT};
use crate::sys::signals;
use crate::tool::{Program, resolve};
use crate::{Call, Exit, Via, config, user_filters, warn};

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
    let (call, via) = match policy::enforce(call, via) {
        Decision::Run { call, compact } => (call, if compact { via } else { Via::Bypass }),
        Decision::Refuse(exit) => return Err(exit),
    };
    match resolve::program(&call) {
        Ok(program) => Ok(Admitted { call, program, via }),
        Err((error, exit)) => {
            warn(error);
            Err(exit)
        }
    }
}

pub fn run(call: Call, via: Via) -> Exit {
    admit(call, via).map_or_else(|exit| exit, |admitted| admitted.run())
}

impl Admitted {
    /// The descriptors that may be compacted for this way in, or that would be but for a bypass.
    pub fn model_descriptors(&self) -> Vec<RawFd> {
        let model_reads = |fd| match self.via {
            Via::Link => reader::is_model(fd),
            Via::Typed | Via::Bypass => reader::judge(fd) != Reader::Program,
        };
        let is_piped = |file: std::fs::Metadata| file.file_type().is_fifo() || file.file_type().is_socket();
        match model_reads(STDOUT) {
            true => [STDOUT].into_iter().chain(model_reads(STDERR).then_some(STDERR)).collect(),
            // Holding stderr back would reorder it with what the next program prints.
            false if descriptors::metadata(STDOUT).is_none_or(is_piped) => Vec::new(),
            false => model_reads(STDERR).then_some(STDERR).into_iter().collect(),
        }
    }

    pub fn run(self) -> Exit {
        let fds = self.model_descriptors();
        if let Some(exit) = self.run_own_filter(&fds) {
            return exit;
        }
        let Some(plan) = (!fds.is_empty()).then(|| catalog::plan(&self.call)).flatten() else {
            return self.program.exec();
        };
        if !suits(&plan, &fds) {
            return self.program.exec();
        }
        if self.via == Via::Bypass {
            let event = Event::RawRun { call: &self.call, label: &plan.label };
            signals::despite_size_limit(|| journal::record(event, witness::agent()));
            return self.program.exec();
        }
        run::compacted(&self.call, &plan.label, &self.program, &fds, |_| Recipe::from(&plan))
    }

    /// `None` leaves the call to the catalog.
    fn run_own_filter(&self, fds: &[RawFd]) -> Option<Exit> {
        let call = &self.call;
        if !fds.contains(&STDOUT)
            || user_filters::in_force().is_empty()
            || catalog::must_run_raw(call)
            || witness::script_may_parse()
        {
            return None;
        }
        if self.via == Via::Bypass {
            journal::record(
                Event::RawRun { call, label: &user_filters::applying_to(call)?.label() },
                witness::agent(),
            );
            return Some(self.program.exec());
        }
        user_filters::complaints(call).for_each(warn);
        let filter = user_filters::applying_to(call)?;
        let fds = if filter.fields.filter_stderr { fds } else { &[STDOUT] };
        Some(run::compacted(call, &filter.label(), &self.program, fds, |fd| {
            let mut filter = filter.clone();
            // Where the two streams are apart, one message is enough.
            if fd != STDOUT {
                (filter.fields.on_empty, filter.fields.match_output) = (None, Vec::new());
            }
            filter.recipe().unwrap_or(Recipe::new(Kind::Raw, Vec::new()))
        }))
    }
}

fn suits(plan: &Treatment, fds: &[RawFd]) -> bool {
    let needs_terminal = plan.interactive && descriptors::is_terminal(STDIN);
    !needs_terminal && (plan.kind == Kind::Log || (fds.contains(&STDOUT) && !witness::script_may_parse()))
}
