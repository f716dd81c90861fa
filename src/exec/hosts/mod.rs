//! The source of the warm hosts, which is embedded here and built on first use.

mod native;

pub use native::{NATIVE_HOST_FLAGS, NATIVE_HOST_SOURCE};
