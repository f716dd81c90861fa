//! The conformance cases of the language, for the tests of this folder and those above it.

mod fuzz;

use serde::Deserialize;

use crate::spec::{Source, Spec};

#[derive(Deserialize)]
pub struct Suite {
    #[serde(rename = "case")]
    pub cases: Vec<Case>,
    #[serde(rename = "error")]
    pub errors: Vec<Refused>,
}

#[derive(Deserialize)]
pub struct Case {
    pub name: String,
    pub description: String,
    pub valid: Vec<String>,
    pub invalid: Vec<String>,
}

#[derive(Deserialize)]
pub struct Refused {
    pub name: String,
    pub description: String,
}

pub fn suite() -> Suite {
    let core = include_str!("../../../tests/fixtures/language/conformance.toml");
    let additions = include_str!("../../../tests/fixtures/language/additions.toml");
    toml::from_str(&format!("{core}\n{additions}")).unwrap()
}

#[track_caller]
pub fn spec(description: &str) -> Spec {
    Spec::parse(Source::new("--input", description)).unwrap_or_else(|error| panic!("{error}"))
}
