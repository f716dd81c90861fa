//! `--format json`: one object on stdout.

use std::io;

use serde::Serialize;
use serde_json::json;

use super::print_bytes;
use crate::workflow::{ErrorReport, SCHEMA};

pub fn print_json(object: &impl Serialize) -> io::Result<()> {
    let mut text = serde_json::to_vec_pretty(object)?;
    text.push(b'\n');
    print_bytes(&text)
}

pub fn print_json_error(error: &ErrorReport) -> io::Result<()> {
    print_json(&json!({ "schema": SCHEMA, "ok": false, "error": error, "problems": [] }))
}
