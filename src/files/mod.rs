//! What a file's name says about it, for both the finding of cases and the closing of them to compilers.

mod case_names;
mod pairing;

pub use case_names::{is_case_file, is_data_name, is_source_name, without_gzip_ending};
pub use pairing::{Pair, Stray, pair_names};
