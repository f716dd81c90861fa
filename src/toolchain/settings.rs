//! One `[languages.NAME]` table, as a user or `languages.toml` writes it.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::bonus::Bonus;
use super::command_template::Words;

/// Decides what data cannot say: how sources name each other, and how the program runs warm.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    /// C and C++, with a compiler that takes gcc's flags.
    C,
    Rust,
    Python,
    Java,
    Kotlin,
    JavaScript,
    #[default]
    Other,
}

impl Family {
    pub fn is_native(self) -> bool {
        matches!(self, Self::C | Self::Rust)
    }
}

/// Another standard to try when the compiler's errors hold one of the phrases in `when`, or `when` is absent.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fallback {
    pub standard: String,
    #[serde(default)]
    pub when: Vec<String>,
}

/// Program names to look for, the first found winning. One string is one name, spaces and all.
#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "expected a program's name or path, or a list of them")]
pub enum ProgramNames {
    One(String),
    Several(Vec<String>),
}

impl ProgramNames {
    pub fn into_names(self) -> Vec<String> {
        match self {
            Self::One(name) => vec![name],
            Self::Several(names) => names,
        }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageSettings {
    pub(super) based_on: Option<String>,
    pub(super) title: Option<String>,
    pub(super) family: Option<Family>,
    pub(super) extensions: Option<Words>,
    pub(super) shebangs: Option<Words>,
    pub(super) install: Option<String>,
    pub(super) compiler: Option<ProgramNames>,
    pub(super) runtime: Option<ProgramNames>,
    pub(super) compile: Option<Words>,
    pub(super) compile_seconds: Option<NonZeroU32>,
    pub(super) run: Option<Words>,
    pub(super) flags: Option<Words>,
    pub(super) run_flags: Option<Words>,
    pub(super) standard: Option<String>,
    pub(super) fallbacks: Option<Vec<Fallback>>,
    pub(super) include: Option<Vec<PathBuf>>,
    pub(super) readable: Option<Vec<PathBuf>>,
    pub(super) env: Option<BTreeMap<String, String>>,
    pub(super) file_name: Option<String>,
    pub(super) precompile: Option<bool>,
    pub(super) warm: Option<bool>,
    pub(super) out_of_memory: Option<Vec<String>>,
    pub(super) out_of_stack: Option<Vec<String>>,
    pub(super) thread_died: Option<Vec<String>>,
    pub(super) needs_utf8: Option<bool>,
    pub(super) runtime_memory_mb: Option<u32>,
    pub(super) time_bonus: Option<Bonus>,
    pub(super) memory_bonus: Option<Bonus>,
    #[serde(skip)]
    pub(super) folder: PathBuf,
}

impl LanguageSettings {
    /// Makes the table's relative paths start from `folder`, the harness's, and not the working directory.
    pub fn anchor_at(&mut self, folder: &Path) {
        self.folder = folder.to_owned();
    }
}
