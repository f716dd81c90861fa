//! Other tools' formats.
//!
//! A reader turns a [`Tree`] of files into a [`Package`], and a writer turns an [`Export`] into a tree.
//! Neither runs a program.

mod adapter;
mod archive;
mod archive_member;
mod case_folder;
mod cases;
mod cms;
mod companion;
mod detect;
mod error;
mod export;
mod export_formats;
mod folder;
mod graders;
mod groups;
mod harness_file;
mod icpc;
mod imported;
mod imported_group;
mod library_checker;
mod limits;
mod listener;
mod oj;
mod polygon;
mod program;
mod settings_table;
mod side_folder;
mod source;
mod staging;
mod statement_files;
mod submission;
mod submissions;
mod testcase_ac;
#[cfg(test)]
mod tests;
mod tree;
mod validator;
mod written;
mod yaml_values;

pub use cases::{CaseFile, FoundCases, StoredCase, find_cases, holds_cases, named_cases, samples_of};
pub use companion::read_request;
pub use detect::open;
pub use error::PackageError;
pub use export::{CaseOrigin, Export, ExportedCase, Observed};
pub use export_formats::{EXPORT_FORMATS, write_package};
pub use harness_file::HarnessFile;
pub use imported::{Format, GeneratedCase, Omission, Package, TimeRule, id_from};
pub use listener::{COMPANION_PORTS, Listener};
pub use staging::Staging;
pub use submissions::{SubmittedEntry, read_submissions};
pub use tree::File;
pub use written::{Contents, ExportFormat, check_destination};
