//! The tables of single solutions and groups.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::value::{Count, Placed};
use crate::problem::{Aggregation, Expectation, ExpectedScore, Points, Verdict};

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct SolutionSettings {
    #[serde(rename = "where")]
    pub condition: Option<Placed<String>>,
    #[serde(deserialize_with = "verdicts")]
    pub expect: Option<Vec<Verdict>>,
    #[serde(deserialize_with = "verdicts")]
    pub allow: Option<Vec<Verdict>>,
    pub language: Option<String>,
    pub entrypoint: Option<String>,
    pub score: Option<Placed<ExpectedScore>>,
    pub cases: Option<Count>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub groups: BTreeMap<Spanned<String>, ExpectationSettings>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct ExpectationSettings {
    #[serde(deserialize_with = "verdicts")]
    pub expect: Option<Vec<Verdict>>,
    #[serde(deserialize_with = "verdicts")]
    pub allow: Option<Vec<Verdict>>,
}

impl ExpectationSettings {
    pub fn or(self, default: Expectation) -> Expectation {
        Expectation {
            expect: self.expect.unwrap_or(default.expect),
            allow: self.allow.unwrap_or(default.allow),
        }
    }
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct GroupSettings {
    #[serde(rename = "where")]
    pub condition: Option<Placed<String>>,
    pub cases: Option<Count>,
    pub points: Option<Points>,
    pub scoring: Option<Aggregation>,
    pub includes: Option<Vec<Placed<String>>>,
    pub answers: Option<Vec<String>>,
    pub validator_args: Option<Vec<String>>,
}

fn verdicts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<Verdict>>, D::Error> {
    deserializer.deserialize_any(Verdicts).map(Some)
}

/// Reads a list of verdicts, or one alone.
struct Verdicts;

impl<'de> Visitor<'de> for Verdicts {
    type Value = Vec<Verdict>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of verdicts such as [\"WA\", \"TLE\"]")
    }

    fn visit_str<E: de::Error>(self, code: &str) -> Result<Vec<Verdict>, E> {
        Verdict::deserialize(de::value::StrDeserializer::new(code)).map(|verdict| vec![verdict])
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Vec<Verdict>, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(list))
    }
}
