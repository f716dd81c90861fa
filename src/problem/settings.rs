//! `harness.toml` as it is written.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use serde::de::{self, Deserializer, Visitor};
use toml::Spanned;

use super::units::{parse_count, parse_duration, parse_size};
use super::{Convention, Expectation, Tool, Verdict};
use crate::exec::ByteSize;
use crate::toolchain::{BonusPreset, LanguageSettings};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HarnessSettings {
    pub defaults: ProblemSettings,
    pub problems: BTreeMap<String, ProblemSettings>,
    pub languages: BTreeMap<String, LanguageSettings>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProblemSettings {
    pub title: Option<String>,
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    pub output_limit: Option<Size>,
    pub input_limit: Option<Size>,
    pub bonus: Option<BonusPreset>,
    pub input: Option<Spanned<String>>,
    pub input_file: Option<Spanned<PathBuf>>,
    pub checker: Option<Spanned<ToolSettings>>,
    pub generator: Option<Spanned<Tools>>,
    pub validator: Option<Spanned<Tools>>,
    pub interactor: Option<Spanned<ToolSettings>>,
    pub reads: Option<Spanned<String>>,
    pub writes: Option<Spanned<String>>,
    #[serde(deserialize_with = "count")]
    pub cases: Option<u64>,
    pub commands: Option<Vec<String>>,
    pub include_dirs: Option<Vec<PathBuf>>,
    pub solutions: BTreeMap<Spanned<String>, SolutionSettings>,
    pub groups: BTreeMap<Spanned<String>, GroupSettings>,
}

impl ProblemSettings {
    pub fn or(self, defaults: &Self) -> Self {
        let mut defaults = defaults.clone();
        if self.input.is_some() || self.input_file.is_some() {
            (defaults.input, defaults.input_file) = (None, None);
        }
        defaults.solutions.extend(self.solutions);
        Self {
            title: self.title.or(defaults.title),
            time_limit: self.time_limit.or(defaults.time_limit),
            memory_limit: self.memory_limit.or(defaults.memory_limit),
            output_limit: self.output_limit.or(defaults.output_limit),
            input_limit: self.input_limit.or(defaults.input_limit),
            bonus: self.bonus.or(defaults.bonus),
            input: self.input.or(defaults.input),
            input_file: self.input_file.or(defaults.input_file),
            checker: self.checker.or(defaults.checker),
            generator: self.generator.or(defaults.generator),
            validator: self.validator.or(defaults.validator),
            interactor: self.interactor.or(defaults.interactor),
            reads: self.reads.or(defaults.reads),
            writes: self.writes.or(defaults.writes),
            cases: self.cases.or(defaults.cases),
            commands: self.commands.or(defaults.commands),
            include_dirs: self.include_dirs.or(defaults.include_dirs),
            solutions: defaults.solutions,
            groups: if self.groups.is_empty() { defaults.groups } else { self.groups },
        }
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SolutionSettings {
    #[serde(rename = "where")]
    pub condition: Option<Spanned<String>>,
    #[serde(deserialize_with = "verdicts")]
    pub expect: Option<Vec<Verdict>>,
    #[serde(deserialize_with = "verdicts")]
    pub allow: Option<Vec<Verdict>>,
    pub language: Option<String>,
    #[serde(deserialize_with = "count")]
    pub cases: Option<u64>,
    pub groups: BTreeMap<Spanned<String>, ExpectationSettings>,
}

#[derive(Clone, Default, Deserialize)]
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

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GroupSettings {
    #[serde(rename = "where")]
    pub condition: Option<Spanned<String>>,
    #[serde(deserialize_with = "count")]
    pub cases: Option<u64>,
}

#[derive(Clone, Copy)]
pub struct Time(pub Duration);

#[derive(Clone, Copy)]
pub struct Size(pub ByteSize);

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Quantity(parse_duration)).map(Self)
    }
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Quantity(parse_size)).map(Self)
    }
}

fn count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    deserializer.deserialize_any(Quantity(parse_count)).map(Some)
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

/// Reads a bare number and a text with a unit through the same parser.
struct Quantity<T>(fn(&str) -> Result<T, String>);

impl<T> Visitor<'_> for Quantity<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, or a text such as \"2s\" or \"256MB\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        self.0(text).map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
}

/// A program: a path, or a table.
#[derive(Clone)]
pub struct ToolSettings(pub Tool);

/// A program or a list of them.
#[derive(Clone)]
pub struct Tools(pub Vec<Tool>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ToolTable {
    program: PathBuf,
    #[serde(default)]
    convention: Convention,
    #[serde(default)]
    args: Vec<String>,
    language: Option<String>,
}

impl<'de> Deserialize<'de> for Tools {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ToolsVisitor).map(Self)
    }
}

impl<'de> Deserialize<'de> for ToolSettings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let one = <[Tool; 1]>::try_from(Tools::deserialize(deserializer)?.0);
        one.map(|[tool]| Self(tool)).map_err(|_| de::Error::custom("exactly one program goes here"))
    }
}

struct ToolsVisitor;

impl<'de> Visitor<'de> for ToolsVisitor {
    type Value = Vec<Tool>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a path, or { program = \"path\", convention = \"icpc\", args = [] }")
    }

    fn visit_str<E: de::Error>(self, path: &str) -> Result<Vec<Tool>, E> {
        Ok(vec![Tool::new(path.into())])
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Vec<Tool>, A::Error> {
        let ToolTable { program, convention, args, language } =
            ToolTable::deserialize(de::value::MapAccessDeserializer::new(map))?;
        Ok(vec![Tool { program, convention, args, language }])
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Vec<Tool>, A::Error> {
        let mut tools = Vec::new();
        while let Some(ToolSettings(tool)) = list.next_element()? {
            tools.push(tool);
        }
        Ok(tools)
    }
}
