//! A finished build, and the program that it is under given limits.

use std::ffi::OsString;
use std::path::PathBuf;

use super::Flavour;
use super::bonus::{BonusPreset, Bonuses};
use super::command_template::Placeholders;
use super::warnings::CompilerWarning;
use crate::exec::{Limits, Program, Warm};

/// The greatest stack that a JVM accepts.
const GREATEST_STACK_KB: u64 = 1 << 20;
/// A runtime must meet its own bound before the system's, to report an overflow and not crash.
const STACK_MARGIN_KB: u64 = 512;
/// The least heap and stack with which runtimes start at all.
const LEAST_MEMORY_MB: u64 = 8;

#[derive(Debug, Clone, Default)]
pub struct Built {
    pub(super) language: String,
    pub(super) fingerprint: String,
    pub(super) pace: Pace,
    pub(super) dependencies: Vec<PathBuf>,
    pub(super) warnings: Vec<CompilerWarning>,
    pub(super) other_standard: Option<String>,
    pub(super) was_cached: bool,
    pub(super) can_sanitize: bool,
    pub(super) flavour: Flavour,
    pub(super) bonuses: Bonuses,
    pub(super) notes: Vec<String>,
    pub(super) sources_dir: Option<PathBuf>,
    pub(super) launch: LaunchTemplate,
}

/// A program whose command and environment still wait for the memory limit.
#[derive(Debug, Clone, Default)]
pub struct LaunchTemplate {
    pub command: Vec<String>,
    pub env: Vec<(String, String)>,
    pub values: Placeholders,
    pub host: HostCommand,
    /// The fields that do not depend on the limits.
    pub program: Program,
}

/// A host is started by the program's own command, with some of its values replaced.
#[derive(Debug, Clone, Default)]
pub enum HostCommand {
    #[default]
    None,
    Native,
    Forking(Placeholders),
    InProcess(Placeholders),
}

impl LaunchTemplate {
    pub fn of(argv: Vec<OsString>, readable: Vec<PathBuf>) -> Self {
        Self {
            command: vec!["{argv}".to_owned()],
            values: Placeholders::default().with_list("argv", argv),
            program: Program { readable, ..Program::default() },
            ..Self::default()
        }
    }
}

/// How quickly a program starts and runs, going by its language's family alone.
#[derive(Debug, Clone, Copy, Default)]
pub enum Pace {
    Native,
    Jvm,
    #[default]
    Other,
}

impl Built {
    /// The language's name in `[languages.*]`, or `executable` or `script`.
    pub fn language(&self) -> &str {
        &self.language
    }

    pub fn pace(&self) -> Pace {
        self.pace
    }

    /// A hash of all that decides the program's behaviour. It does not depend on where the files are.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// The user's own files that the program used, as absolute paths, the main one first.
    pub fn dependencies(&self) -> &[PathBuf] {
        &self.dependencies
    }

    /// The compiler's warnings that may explain a failure: those at the line of a sanitizer's `finding` if there
    /// are any, and otherwise the first few. A normal build has more than a checked one, which is not optimised.
    #[allow(dead_code)]
    pub fn warnings(&self, finding: Option<&str>) -> Vec<String> {
        const MOST_SHOWN: usize = 3;
        let is_at_finding = |warning: &CompilerWarning| finding.is_some_and(|finding| warning.is_at(finding));
        let has_match = self.warnings.iter().any(is_at_finding);
        let chosen = self.warnings.iter().filter(|warning| !has_match || is_at_finding(warning));
        chosen.take(MOST_SHOWN).map(ToString::to_string).collect()
    }

    /// Says which standard it was built under, if the usual one failed.
    pub fn other_standard(&self) -> Option<&str> {
        self.other_standard.as_deref()
    }

    pub fn was_cached(&self) -> bool {
        self.was_cached
    }

    pub fn can_sanitize(&self) -> bool {
        self.can_sanitize
    }

    /// For `--verbose`: why it runs cold, or that its compiler was not confined.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The same program, with one more variable in its environment.
    pub fn with_variable(&self, name: &str, value: &str) -> Self {
        let mut built = self.clone();
        built.launch.env.push((name.to_owned(), value.to_owned()));
        built
    }

    /// The same program, at other addresses in every run, which shows whether it reads garbage.
    pub fn at_random_addresses(&self) -> Self {
        let mut built = self.clone();
        built.launch.program.random_addresses = true;
        built
    }

    /// Takes the cache's path out of a traceback, leaving the file names that the user knows.
    pub fn without_cache_paths(&self, text: &str) -> String {
        match &self.sources_dir {
            Some(dir) => text.replace(&format!("{}/", dir.display()), ""),
            None => text.to_owned(),
        }
    }

    /// The limits with this language's bonus, and with room for the sanitizers if it has them.
    pub fn limits(&self, limits: Limits, preset: BonusPreset) -> Limits {
        let limits = self.bonuses.apply(limits, preset);
        match self.flavour {
            Flavour::Normal | Flavour::Debug => limits,
            Flavour::Sanitized => Bonuses::for_sanitizers().apply(limits, BonusPreset::None),
        }
    }

    pub fn program(&self, limits: &Limits) -> Program {
        let LaunchTemplate { command, env, values, host, program } = &self.launch;
        let memory_mb = (limits.memory.0 >> 20).max(LEAST_MEMORY_MB);
        let stack_kb = memory_mb.saturating_mul(1 << 10).min(GREATEST_STACK_KB) - STACK_MARGIN_KB;
        let values =
            values.clone().with("memory_mb", memory_mb.to_string()).with("stack_kb", stack_kb.to_string());
        let host_command = |changes: &Placeholders| values.clone().with_all(changes).expand(command);
        Program {
            argv: values.expand(command),
            env: env.iter().map(|(name, value)| (name.into(), values.fill(value))).collect(),
            warm: match host {
                HostCommand::None => Warm::Never,
                HostCommand::Native => Warm::Native,
                HostCommand::Forking(changes) => Warm::Forking(host_command(changes)),
                HostCommand::InProcess(changes) => Warm::InProcess(host_command(changes)),
            },
            ..program.clone()
        }
    }
}
