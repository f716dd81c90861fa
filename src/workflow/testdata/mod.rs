//! Makes test sets and grades them: `gen`, `audit` and `slow`.
//!
//! A `pool` of inputs is gathered. The `mutants` and the wrong solutions `walk` along it,
//! and `generate` chooses the cases that stop them, while `audit` looks for those that a stored set lacks.

mod answers;
mod audit;
mod examine;
mod generate;
mod hunt;
mod mutants;
mod outcome;
mod pool;
mod slow;

mod walk;
mod weighed_case;

pub use audit::{Audit, AuditSettings, Hole, HoleKind, Margin, audit};
pub use examine::Standing;
pub use generate::{Generated, Recipe, SetState, check_set, generate, stored_recipe};
pub use mutants::{Change, DEFAULT_MUTANTS};
pub use outcome::{MutationScore, Outcome};
pub use slow::slow;
