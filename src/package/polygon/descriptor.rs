//! The parts of `problem.xml` that refute reads and writes. An attribute or element that is missing is empty.

use quick_xml::de::Deserializer;
use quick_xml::events::Event;
use quick_xml::se::Serializer;
use serde::{Deserialize, Serialize};

use crate::package::PackageError;

pub const DESCRIPTOR: &str = "problem.xml";
const DEEPEST: usize = 32;

#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename = "problem")]
pub struct Descriptor {
    #[serde(rename = "@revision")]
    pub revision: String,
    #[serde(rename = "@short-name")]
    pub short_name: String,
    pub names: Names,
    #[serde(skip_serializing_if = "is_default")]
    pub statements: Statements,
    pub judging: Judging,
    pub files: Files,
    pub assets: Assets,
}

#[derive(Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Statements {
    pub statement: Vec<StatementEntry>,
}

#[derive(Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct StatementEntry {
    #[serde(rename = "@language")]
    pub language: String,
    #[serde(rename = "@path")]
    pub path: String,
    #[serde(rename = "@type")]
    pub kind: String,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Names {
    pub name: Vec<Name>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Name {
    #[serde(rename = "@language")]
    pub language: String,
    #[serde(rename = "@value")]
    pub value: String,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Judging {
    #[serde(rename = "@input-file")]
    pub input_file: String,
    #[serde(rename = "@output-file")]
    pub output_file: String,
    /// 2 in a run-twice problem.
    #[serde(rename = "@run-count", skip_serializing)]
    pub run_count: String,
    #[serde(rename = "@treat-points-from-checker-as-percent", skip_serializing_if = "String::is_empty")]
    pub gives_percent: String,
    pub testset: Vec<Testset>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Testset {
    #[serde(rename = "@name")]
    pub name: String,
    /// In milliseconds.
    pub time_limit: Option<String>,
    /// In bytes.
    pub memory_limit: Option<String>,
    #[serde(skip_deserializing)]
    pub test_count: usize,
    pub input_path_pattern: Option<String>,
    pub answer_path_pattern: Option<String>,
    pub tests: Tests,
    #[serde(skip_serializing_if = "is_default")]
    pub groups: Groups,
}

#[derive(Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Groups {
    pub group: Vec<GroupEntry>,
}

#[derive(Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct GroupEntry {
    #[serde(rename = "@feedback-policy")]
    pub feedback_policy: String,
    #[serde(rename = "@name")]
    pub name: String,
    #[serde(rename = "@points")]
    pub points: String,
    #[serde(rename = "@points-policy")]
    pub points_policy: String,
    #[serde(skip_serializing_if = "is_default")]
    pub dependencies: Dependencies,
}

#[derive(Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Dependencies {
    pub dependency: Vec<Dependency>,
}

#[derive(Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Dependency {
    #[serde(rename = "@group")]
    pub group: String,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Tests {
    pub test: Vec<Test>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Test {
    #[serde(rename = "@description")]
    pub description: String,
    #[serde(rename = "@method")]
    pub method: String,
    #[serde(rename = "@sample", skip_serializing_if = "String::is_empty")]
    pub sample: String,
    #[serde(rename = "@group", skip_serializing_if = "String::is_empty")]
    pub group: String,
    #[serde(rename = "@points", skip_serializing_if = "String::is_empty")]
    pub points: String,
    #[serde(rename = "@cmd", skip_serializing)]
    pub command: String,
    /// The file that the command writes, where it writes several tests.
    #[serde(rename = "@from-file", skip_serializing)]
    pub from_file: String,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Files {
    pub resources: Resources,
    #[serde(skip_serializing_if = "is_default")]
    pub attachments: Resources,
    pub executables: Executables,
}

#[derive(Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Resources {
    pub file: Vec<FileEntry>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Executables {
    pub executable: Vec<ProgramEntry>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Assets {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub checker: Vec<ProgramEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub interactor: Vec<ProgramEntry>,
    pub validators: Validators,
    pub solutions: Solutions,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Validators {
    pub validator: Vec<ProgramEntry>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Solutions {
    pub solution: Vec<ProgramEntry>,
}

/// A checker, interactor, validator, generator or solution.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct ProgramEntry {
    /// Of a standard checker.
    #[serde(rename = "@name", skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(rename = "@type", skip_serializing_if = "String::is_empty")]
    pub kind: String,
    /// The verdict of a solution.
    #[serde(rename = "@tag", skip_serializing_if = "String::is_empty")]
    pub tag: String,
    pub source: Option<FileEntry>,
    #[serde(skip_serializing)]
    pub binary: Vec<FileEntry>,
    #[serde(skip_serializing)]
    pub copy: Vec<FileEntry>,
}

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct FileEntry {
    #[serde(rename = "@path")]
    pub path: String,
    #[serde(rename = "@type", skip_serializing_if = "String::is_empty")]
    pub kind: String,
    /// The languages whose solutions are built with this resource.
    #[serde(rename = "@for-types", skip_serializing_if = "String::is_empty")]
    pub for_types: String,
    #[serde(skip_serializing_if = "is_default")]
    pub stages: Uses,
    #[serde(skip_serializing_if = "is_default")]
    pub assets: Uses,
}

/// When a resource is used, or with what.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Uses {
    pub stage: Vec<Named>,
    pub asset: Vec<Named>,
}

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Named {
    #[serde(rename = "@name")]
    pub name: String,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Descriptor {
    pub fn parse(text: &str) -> Result<Self, PackageError> {
        if is_too_deep(text) {
            return Err(PackageError::at(DESCRIPTOR, "its elements are nested too deeply"));
        }
        let mut reader = Deserializer::from_str(text);
        Self::deserialize(&mut reader).map_err(|error| {
            let before = text.bytes().take(reader.get_ref().get_ref().buffer_position() as usize);
            let line = 1 + before.filter(|&byte| byte == b'\n').count();
            PackageError::at(DESCRIPTOR, format!("line {line}: {error}"))
        })
    }

    pub fn to_xml(&self) -> Result<String, PackageError> {
        let mut text = "<?xml version=\"1.0\" encoding=\"utf-8\" standalone=\"no\"?>\n".to_owned();
        let mut writer = Serializer::new(&mut text);
        writer.indent(' ', 4);
        self.serialize(writer).map_err(|error| PackageError::at(DESCRIPTOR, error))?;
        // XML has no way to write most control characters.
        let is_barred = |it: char| it.is_control() && it != '\n' || matches!(it, '\u{fffe}' | '\u{ffff}');
        Ok(text.replace(is_barred, " ") + "\n")
    }
}

impl ProgramEntry {
    pub fn of(source: FileEntry) -> Self {
        Self { source: Some(source), ..Self::default() }
    }
}

/// serde's own limit does not count the elements that it passes over.
fn is_too_deep(text: &str) -> bool {
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(text), 0);
    while depth <= DEEPEST {
        match reader.read_event() {
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth -= 1,
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
    true
}
