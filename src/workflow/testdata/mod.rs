//! Makes test sets and grades them: `gen`, `audit` and `slow`.
//!
//! A `pool` of inputs is gathered. The `mutants` and the wrong solutions are run on it,
//! and `generate` chooses the cases that stop them, while `audit` looks for those that a stored set lacks.

mod answer_outline;
mod audit;
mod failing_inputs;
mod generate;
mod judge_set;
mod mutants;
mod outcome;
mod pool;
mod score_on_set;
mod slow;

mod pool_run;
mod weighed_case;

pub use audit::{Audit, AuditSettings, Hole, HoleKind, Margin, audit};
pub use generate::{Generated, Recipe, SetState, check_set, generate, stored_recipe};
pub use judge_set::{SetScore, SolutionOnSet};
pub use mutants::{Change, DEFAULT_MUTANTS};
pub use outcome::{MutationScore, Outcome};
pub use slow::slow;
