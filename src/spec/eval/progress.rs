//! Lets the program end an evaluation that takes long, as a quadratic `require` can.

use std::cell::Cell;
use std::sync::OnceLock;

use super::Cause;

/// About a fiftieth of a second.
const STEPS_BETWEEN_CHECKS: usize = 1 << 21;

static MUST_STOP: OnceLock<fn() -> bool> = OnceLock::new();

thread_local! {
    static STEPS: Cell<usize> = const { Cell::new(0) };
}

/// From now on, long evaluations fail while this gives true on their thread.
pub fn stop_evaluating_when(must_stop: fn() -> bool) {
    MUST_STOP.get_or_init(|| must_stop);
}

#[inline]
pub(super) fn count_steps(steps: usize) -> Result<(), Cause> {
    STEPS.set(STEPS.get().saturating_add(steps));
    if STEPS.get() > STEPS_BETWEEN_CHECKS {
        if MUST_STOP.get().is_some_and(|must_stop| must_stop()) {
            return Err(Cause::Stopped);
        }
        STEPS.set(0);
    }
    Ok(())
}
