//! What rtk would have made of one recorded result. Every decision is that of `compact::whole`.

use std::panic::{self, AssertUnwindSafe};

use super::transcript::Exchange;
use crate::compact::{self, Imaginary, Reason};
use crate::config;
use crate::stats::Totals;
use crate::store::journal::Meter;

/// The reason is given where the result was not looked at.
pub fn replay(exchange: &Exchange, store: &mut Imaginary) -> (Totals, Option<Reason>) {
    let output = exchange.output.as_bytes();
    let whole = AssertUnwindSafe(|| compact::whole(&exchange.request, output, config::get(), store));
    // After a panic, an install gives the model the original.
    let outcome = if exchange.is_preview { None } else { panic::catch_unwind(whole).ok() };
    let baseline = Meter::of(output).tokens();
    let shown = match &outcome {
        Some(Ok(compacted)) if compacted.text != output => Meter::of(&compacted.text).tokens(),
        _ => baseline,
    };
    (Totals { commands: 1, baseline, shown, ..Totals::default() }, outcome.and_then(Result::err))
}
