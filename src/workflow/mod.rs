//! What to run next, for each command.

mod arena;
mod budget;
mod check;
mod error;
mod events;
mod evidence;
mod minimize;
mod regression;
mod remembered;
mod results;
mod run;
mod sample;
mod search;
mod session;
mod settle;
mod shard;
mod stored;
mod stress;
pub mod team;
pub mod testdata;
pub mod transfer;
mod trial;
mod validate;

pub use budget::Budget;
pub use check::{CHECK_SEED, check};
pub use error::SetupError;
pub use events::{Event, Events};
pub use evidence::{SHOWN_COLUMNS, SHOWN_LINES};
pub use results::*;
pub use run::{SingleRun, run};
pub use sample::sample;
pub use session::{Options, Session};
pub use settle::Extent;
pub use shard::Shard;
pub use stress::{Subject, shrink, stress, test};
pub use validate::{Mending, Validation, validate};
