//! The YAML of other tools, and the limits that they state.

use std::time::Duration;

use serde_json::Value;

use super::PackageError;
use super::tree::Tree;
use crate::exec::ByteSize;
use crate::problem::{parse_duration, parse_size};

/// A file that is absent or empty is null, in which every key is absent.
pub fn yaml(tree: &Tree, name: &str) -> Result<Value, PackageError> {
    let Some(file) = tree.file(name) else { return Ok(Value::Null) };
    let text = file.text()?;
    if text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#') || line == "---") {
        return Ok(Value::Null);
    }
    match serde_saphyr::from_str(&text) {
        Ok(value @ (Value::Object(_) | Value::Null)) => Ok(value),
        Ok(_) => Err(PackageError::at(name, "it must be a map of keys to values")),
        Err(error) => Err(PackageError::at(name, error.to_string().trim_start_matches("error: "))),
    }
}

/// A string, a number or a truth, as text.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A list, or a string of words.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Array(list) => list.iter().filter_map(scalar).collect(),
        other => scalar(other).iter().flat_map(|text| text.split_whitespace()).map(str::to_owned).collect(),
    }
}

pub fn time(place: &str, number: &str, unit: &str) -> Result<Duration, PackageError> {
    parse_duration(&format!("{}{unit}", number.trim())).map_err(|reason| PackageError::at(place, reason))
}

pub fn size(place: &str, number: &str, unit: &str) -> Result<ByteSize, PackageError> {
    parse_size(&format!("{}{unit}", number.trim())).map_err(|reason| PackageError::at(place, reason))
}

/// A JSON string is a YAML one.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text.replace(char::is_control, " ")).to_string()
}
