//! Runs a solution against an interactor. All that they say passes through us, to be recorded.

mod conversation;
mod relay;
mod reply_timer;

use super::engine::Engine;
use super::{ExecError, Limits, Mode, Request, Run, Runner, interrupt};
use conversation::Conversation;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Solution,
    Interactor,
}

/// Why neither side could go on. The solution's run then ends at its wall limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stall {
    /// Most often a missing flush.
    BothReading,
    BothWriting,
}

/// The `stdout` of each run is empty: what was said is in `dialogue`.
#[derive(Debug, Clone)]
pub struct Interaction {
    pub solution: Run,
    pub interactor: Run,
    /// The first to exit, break a limit or close its output. The other's failure may only follow from that.
    pub first_to_end: Side,
    /// The turns in order. The middle of a long one is left out, with a line of `…` in its place.
    pub dialogue: Vec<(Side, Vec<u8>)>,
    pub stall: Option<Stall>,
}

/// Warm where both the runner and its host allow it.
pub fn interact(
    solution: (&mut Runner, &Limits),
    interactor: (&mut Runner, &Request, &Limits),
) -> Result<Interaction, ExecError> {
    interact_from(Mode::Fork, solution, interactor)
}

pub fn interact_cold(
    solution: (&mut Runner, &Limits),
    interactor: (&mut Runner, &Request, &Limits),
) -> Result<Interaction, ExecError> {
    interact_from(Mode::Cold, solution, interactor)
}

fn interact_from(
    best: Mode,
    (solution, solution_limits): (&mut Runner, &Limits),
    (interactor, request, interactor_limits): (&mut Runner, &Request, &Limits),
) -> Result<Interaction, ExecError> {
    interrupt::check()?;
    solution.select_variant(&Request { args: &[], ..*request });
    interactor.select_variant(request);
    let outcome = Conversation::begin(
        (engine_of(solution, best)?, &Request::default(), solution_limits),
        (engine_of(interactor, best)?, request, interactor_limits),
    )
    .and_then(Conversation::follow);
    let (side, error) = match outcome {
        Ok(interaction) => {
            solution.count_finished(interaction.solution.mode);
            interactor.count_finished(interaction.interactor.mode);
            return Ok(interaction);
        }
        Err(failure) => failure,
    };
    solution.end_processes();
    interactor.end_processes();
    let runner = if side == Side::Solution { &mut *solution } else { &mut *interactor };
    let mode = if best != Mode::Cold && runner.can_interact_warm() { Mode::Fork } else { Mode::Cold };
    runner.handle_error(mode, error)?;
    interact_cold((solution, solution_limits), (interactor, request, interactor_limits))
}

fn engine_of(runner: &mut Runner, best: Mode) -> Result<&mut dyn Engine, ExecError> {
    if best != Mode::Cold && runner.can_interact_warm() { runner.host_engine() } else { runner.cold_engine() }
}
