//! Searching with no description, or with no reference.

mod no_reference;
mod reading;
#[path = "../support/mod.rs"]
mod support;
mod templates;
mod validators;
