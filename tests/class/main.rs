//! Many submissions, a library in CI, and what is handed on after a failure.

mod library;
mod submissions;
#[path = "../support/mod.rs"]
mod support;
mod watch;
