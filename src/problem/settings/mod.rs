//! The one model of a problem's settings. Built-in defaults, `[defaults]`, a problem's table and the flags
//! are each a layer of it.

mod solution;
mod statement;
mod tool;
mod value;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::ProblemError;
use crate::exec::ByteSize;
use crate::toolchain::{BonusPreset, LanguageSettings};
pub use solution::{ExpectationSettings, GroupSettings, SolutionSettings};
pub use tool::{CheckerSetting, OneTool, Tools};
use value::FromFlag;
pub use value::{Count, Origin, Placed, Size, Time};

pub const DEFAULT_TIME_LIMIT: Time = Time(Duration::from_secs(2));
pub const DEFAULT_MEMORY_LIMIT: Size = Size(ByteSize(256 << 20));
pub const DEFAULT_OUTPUT_LIMIT: Size = Size(ByteSize(64 << 20));
pub const DEFAULT_INPUT_LIMIT: Size = Size(ByteSize(256 << 20));

/// `harness.toml` as it is written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HarnessSettings {
    pub defaults: ProblemSettings,
    pub problems: BTreeMap<String, ProblemSettings>,
    pub languages: BTreeMap<String, LanguageSettings>,
}

/// How a setting is given on the command line.
pub struct SettingFlag {
    pub name: &'static str,
    pub value_name: &'static str,
    pub topic: Topic,
    pub help: &'static str,
    pub default: Option<&'static dyn std::fmt::Display>,
}

#[derive(Clone, Copy)]
pub enum Topic {
    Inputs,
    Judging,
}

/// Declares each setting once: its key, its type and, after `=>`, its flag.
macro_rules! problem_settings {
    ($(
        $(#[$attribute:meta])*
        $key:ident: $type:ty $(=> $flag:literal $value:literal $topic:ident $help:literal $(, $default:expr)?)?;
    )*) => {
        #[derive(Clone, Default, Deserialize, Serialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct ProblemSettings {
            $($(#[$attribute])* pub $key: Option<$type>,)*
            #[serde(skip_serializing_if = "BTreeMap::is_empty")]
            pub solutions: BTreeMap<Spanned<String>, SolutionSettings>,
            #[serde(skip_serializing_if = "BTreeMap::is_empty")]
            pub groups: BTreeMap<Spanned<String>, GroupSettings>,
        }

        pub const SETTING_FLAGS: &[SettingFlag] = &[$($(SettingFlag {
            name: $flag,
            value_name: $value,
            topic: Topic::$topic,
            help: $help,
            default: problem_settings!(@default $($default)?),
        },)?)*];

        impl ProblemSettings {
            #[cfg(test)]
            pub const KEYS: &[&str] = &[$(stringify!($key),)* "solutions", "groups"];

            /// The layer that the command line gives. Its paths start at the working directory.
            pub fn from_flags<'a>(values_of: impl Fn(&str) -> Vec<&'a OsStr>) -> Result<Self, ProblemError> {
                let mut layer = Self::default();
                $($(
                    layer.$key = value::parse_flag($flag, values_of($flag))?;
                )?)*
                Ok(layer)
            }

            fn fill_from(&mut self, lower: &Self) {
                $(self.$key = self.$key.take().or_else(|| lower.$key.clone());)*
            }
        }
    };
    (@default) => { None };
    (@default $default:expr) => { Some(&$default) };
}

problem_settings! {
    title: String;
    input: Placed<String> => "input" "TEXT" Inputs "The input's description, such as 'n: 1..100; a[n]: 1..1e9'";
    input_file: Placed<PathBuf> => "input-file" "SPEC" Inputs "A file that holds the description";
    generator: Placed<Tools> => "gen" "PROGRAM" Inputs "A generator program; it gets a seed as its last argument";
    validator: Placed<Tools>
        => "validator" "PROGRAM" Inputs "A validator program; icpc=PROGRAM for the ICPC convention";
    input_limit: Size
        => "input-limit" "SIZE" Inputs "The largest input that may be generated", DEFAULT_INPUT_LIMIT;
    /// In a harness it is the file named `reference.*`.
    #[serde(skip)]
    reference: PathBuf => "ref" "FILE" Judging "The solution whose output is right; a brute force will do";
    time_limit: Time => "time-limit" "TIME" Judging "CPU time for one run", DEFAULT_TIME_LIMIT;
    memory_limit: Size => "memory-limit" "SIZE" Judging "Peak memory for one run", DEFAULT_MEMORY_LIMIT;
    output_limit: Size => "output-limit" "SIZE" Judging "Output of one run", DEFAULT_OUTPUT_LIMIT;
    bonus: BonusPreset => "bonus" "PRESET" Judging "Extra time and memory for slower languages: none or baekjoon";
    checker: Placed<CheckerSetting>
        => "checker" "RULE" Judging "tokens, lines, exact, caseless, float:1e-6, icpc, PROGRAM or icpc=PROGRAM";
    interactor: Placed<OneTool>
        => "interactor" "PROGRAM" Judging "An interactor program; icpc=PROGRAM for the ICPC convention";
    reads: Placed<String> => "reads" "FILE" Judging "The file that solutions read, in place of standard input";
    writes: Placed<String> => "writes" "FILE" Judging "The file that solutions write, in place of standard output";
        graders: Placed<Vec<PathBuf>>
        => "grader" "FILE" Judging "A file that holds `main`, built with each solution of its language; one for each";
    checker_points: super::CheckerPoints;
    first_failure_decides: bool;
    cases: Count;
    commands: Vec<String>;
    include_dirs: Vec<PathBuf>;
    /// What `--statement` names, for its samples.
    #[serde(skip)]
    statement: std::sync::Arc<crate::statement::Statement>;
}

impl ProblemSettings {
    /// This layer, with `lower`'s value for each setting that it lacks.
    pub fn over(mut self, lower: &Self) -> Self {
        let own_description = self.has_description().then(|| (self.input.clone(), self.input_file.clone()));
        self.fill_from(lower);
        // The two keys are one setting.
        if let Some(description) = own_description {
            (self.input, self.input_file) = description;
        }
        for (key, settings) in &lower.solutions {
            self.solutions.entry(key.clone()).or_insert_with(|| settings.clone());
        }
        if self.groups.is_empty() {
            self.groups = lower.groups.clone();
        }
        self
    }

    fn has_description(&self) -> bool {
        self.input.is_some() || self.input_file.is_some()
    }

    /// Whether it says where inputs come from.
    pub fn describes_inputs(&self) -> bool {
        self.has_description() || self.generator.is_some()
    }

    /// Whether it gives a way to tell a right output from a wrong one.
    pub fn gives_answers(&self) -> bool {
        let has_program = matches!(self.checker, Some(Placed { value: CheckerSetting::Program(_), .. }));
        self.reference.is_some() || self.interactor.is_some() || has_program
    }

    /// Whether it has a say in which inputs are valid, or in which answers are right.
    pub fn affects_cases(&self) -> bool {
        let has_jury = self.reference.is_some() || self.checker.is_some() || self.interactor.is_some();
        self.describes_inputs() || self.validator.is_some() || has_jury
    }
}

impl FromFlag for BonusPreset {
    fn from_flag(text: &OsStr, _: &'static str) -> Result<Self, String> {
        text.to_string_lossy().parse()
    }
}
