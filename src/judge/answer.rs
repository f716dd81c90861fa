//! What the reference gave for an input.

use std::sync::Arc;
use std::time::Duration;

use super::judgement::Judgement;

#[derive(Clone, Debug)]
pub enum Answer {
    Given(Arc<[u8]>),
    /// The reference broke a limit or crashed.
    Failed(Box<Judgement>),
    NoReference,
}

/// An answer, and the CPU time that the reference took over it.
#[derive(Clone)]
pub struct TimedAnswer {
    pub answer: Answer,
    pub cpu: Duration,
}

impl Answer {
    pub fn given(self) -> Option<Arc<[u8]>> {
        if let Self::Given(text) = self { Some(text) } else { None }
    }

    pub fn text(&self) -> Option<&[u8]> {
        match self {
            Self::Given(text) => Some(text),
            Self::Failed(_) | Self::NoReference => None,
        }
    }
}
