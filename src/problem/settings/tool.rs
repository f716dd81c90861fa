//! Settings that name programs: a path or a table in TOML, and `[icpc=]FILE [ARGUMENTS]` in a flag.

use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};

use super::value::FromFlag;
use crate::compare::Comparison;
use crate::problem::{Convention, Tool};

#[derive(Clone)]
pub struct OneTool(pub Tool);

/// A program or a list of them.
#[derive(Clone)]
pub struct Tools(pub Vec<Tool>);

#[derive(Clone)]
pub enum CheckerSetting {
    /// As it was written.
    BuiltIn(String),
    Program(Tool),
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct ToolTable {
    program: PathBuf,
    #[serde(default, skip_serializing_if = "is_testlib")]
    convention: Convention,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    args: Vec<String>,
    language: Option<String>,
}

fn is_testlib(convention: &Convention) -> bool {
    *convention == Convention::Testlib
}

impl Serialize for OneTool {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Tool { program, convention, args, language } = self.0.clone();
        // A bare path such as `tokens` would mean the built-in checker.
        let is_ambiguous = Comparison::is_named_by(&program.to_string_lossy());
        if is_testlib(&convention) && args.is_empty() && language.is_none() && !is_ambiguous {
            return program.serialize(serializer);
        }
        ToolTable { program, convention, args, language }.serialize(serializer)
    }
}

impl Serialize for Tools {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0[..] {
            [only] => OneTool(only.clone()).serialize(serializer),
            all => serializer.collect_seq(all.iter().cloned().map(OneTool)),
        }
    }
}

impl Serialize for CheckerSetting {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::BuiltIn(rule) => rule.serialize(serializer),
            Self::Program(tool) => OneTool(tool.clone()).serialize(serializer),
        }
    }
}

impl FromFlag for OneTool {
    /// The words are split here; no shell sees them.
    fn from_flag(text: &OsStr, flag: &'static str) -> Result<Self, String> {
        let text = String::from_flag(text, flag)?;
        let (convention, text) = match text.split_once('=').filter(|_| !Path::new(&text).exists()) {
            Some(("icpc", rest)) => (Convention::Icpc, rest),
            Some(("testlib", rest)) => (Convention::Testlib, rest),
            _ => (Convention::Testlib, &*text),
        };
        let words = shlex::split(text).filter(|_| !Path::new(text).exists()).unwrap_or_default();
        let (program, args) = words.split_first().map_or((text, &[][..]), |(program, args)| (program, args));
        let program = PathBuf::from_flag(program.as_ref(), flag)?;
        Ok(Self(Tool { convention, args: args.to_vec(), ..Tool::new(program) }))
    }
}

impl FromFlag for Tools {
    fn from_flag(text: &OsStr, flag: &'static str) -> Result<Self, String> {
        OneTool::from_flag(text, flag).map(|OneTool(tool)| Self(vec![tool]))
    }
}

impl FromFlag for CheckerSetting {
    fn from_flag(text: &OsStr, flag: &'static str) -> Result<Self, String> {
        match text.to_str().filter(|text| Comparison::is_named_by(text)) {
            Some(rule) => match rule.parse::<Comparison>() {
                Ok(_) => Ok(Self::BuiltIn(rule.to_owned())),
                Err(error) => Err(error.to_string()),
            },
            None => OneTool::from_flag(text, flag).map(|OneTool(tool)| Self::Program(tool)),
        }
    }
}

impl<'de> Deserialize<'de> for CheckerSetting {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let OneTool(tool) = OneTool::deserialize(deserializer)?;
        let name = tool.program.to_string_lossy().into_owned();
        Ok(if Comparison::is_named_by(&name) { Self::BuiltIn(name) } else { Self::Program(tool) })
    }
}

impl<'de> Deserialize<'de> for Tools {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ToolsVisitor).map(Self)
    }
}

impl<'de> Deserialize<'de> for OneTool {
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
        while let Some(OneTool(tool)) = list.next_element()? {
            tools.push(tool);
        }
        Ok(tools)
    }
}
