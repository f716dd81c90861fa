//! Other tools' formats.
//!
//! A reader turns a [`Tree`] of files into a [`Package`], and a writer turns an [`Export`] into a tree.
//! Neither runs a program.

mod adapter;
mod archive;
mod cases;
mod companion;
mod detect;
mod error;
mod export;
mod folder;
mod harness_file;
mod icpc;
mod library_checker;
mod limits;
mod listener;
mod metadata;
mod model;
mod oj;
mod plain;
mod polygon;
mod program;
mod settings;
mod side;
mod staging;
mod testcase_ac;
#[cfg(test)]
mod tests;
mod tree;
mod validator;

pub use cases::{CaseFile, FoundCases, StoredCase, find_cases, holds_cases, named_cases};
pub use companion::read_request;
pub use detect::open;
pub use error::PackageError;
pub use export::{CaseOrigin, Export, ExportedCase, Observed, Target, check_destination};
pub use harness_file::HarnessFile;
pub use listener::{COMPANION_PORTS, Listener};
pub use model::{Format, Omission, Package, Recipe, TimeRule, id_from};
pub use staging::Staging;
pub use tree::File;
