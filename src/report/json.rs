//! `--format json`: one object on stdout.

use std::io;

use serde::Serialize;
use serde_json::json;

use super::print_bytes;
use crate::workflow::{ErrorReport, SCHEMA};

pub fn print_json(object: &impl Serialize) -> io::Result<()> {
    let mut text = serde_json::to_string_pretty(object)? + "\n";
    // GitHub's runner would obey this in a log. It can stand only in a string, where the escape means the same.
    if text.contains("##[") {
        text = text.replace("##[", "##\\u005b");
    }
    print_bytes(text.as_bytes())
}

pub fn print_json_error(error: &ErrorReport) -> io::Result<()> {
    print_json(&json!({ "schema": SCHEMA, "ok": false, "error": error, "problems": [] }))
}
