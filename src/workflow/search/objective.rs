//! What a search is for: which inputs it asks for, what is run on them, and what is made of the outcomes.

use std::time::Duration;

use super::attempt::Attempt;
use super::exploration::Exploration;
use crate::exec::{Deadline, Worker};
use crate::workflow::error::SetupError;
use crate::workflow::source::{InputRequest, ValidInput};

/// The part of a search that learns. One worker at a time uses it.
pub trait Objective: Send {
    type Outcome: Send;

    /// Empty when there are no more inputs. Their outcomes come in order, so the number of workers changes nothing.
    fn next_round(&mut self) -> Vec<InputRequest>;

    /// Where inputs are chosen by their measured cost, in place of rounds. Outcomes then come as they are ready.
    fn timed_exploration(&mut self) -> Option<&mut Exploration> {
        None
    }

    fn observe(&mut self, request: &InputRequest, attempt: Attempt<Self::Outcome>) -> Next;

    /// For the progress bar, in place of the count and the rate.
    fn progress(&self) -> Option<String> {
        None
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Continue,
    /// The plans that wait were made for sizes that have proved too large.
    DropPlans,
    /// The caller has something to do while nothing else runs.
    Pause,
}

/// The part of a search that runs programs. All workers use it at once.
pub trait Trial: Sync {
    type Outcome: Send;

    /// The outcomes of the first of `inputs` and of as many more as can be had quickly. Only the last can be an incident.
    fn run(&self, inputs: &[ValidInput], control: &RunControl) -> Result<Vec<Self::Outcome>, SetupError>;

    /// Whether later inputs should wait until the objective has seen this outcome.
    fn is_incident(&self, outcome: &Self::Outcome) -> bool;

    /// The worker's time since the last call that no input is to blame for.
    fn take_overhead(&self, _worker: Worker) -> Duration {
        Duration::ZERO
    }
}

pub struct RunControl<'a> {
    pub worker: Worker,
    /// For the solution's own runs, in place of the search's deadline.
    pub grace: &'a Deadline,
}
