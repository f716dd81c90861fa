//! One build, and the steps of compiling that every language shares.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Flavour;
use super::build_context::{BuildContext, Tools};
use super::cache::Key;
use super::command_template::Placeholders;
use super::compiler::{Compiler, compiler_environment};
use super::dependencies::{Dependency, DependencyKind, change_time, parse_depfile};
use super::error::BuildError;
use super::installation::is_system_path;
use super::language::Language;
use super::settings::{Fallback, Family};
use super::sources::{Sources, without_dots};
use super::warnings::{CompilerWarning, parse_warnings};
use crate::exec::Sandbox;

/// The folder of an entry that holds the copies of the sources.
pub const SOURCES: &str = "sources";

/// What compiling found out, kept in the cache beside the files.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct BuildInfo {
    /// The standard that it compiled under, if not the usual one.
    pub fallback: Option<String>,
    pub main_class: Option<String>,
    /// Why it cannot run warm.
    pub cold: Option<String>,
    pub dependencies: Vec<Dependency>,
    pub warnings: Vec<CompilerWarning>,
    /// Whether the order of a Python set could show in its output.
    pub depends_on_hashes: bool,
}

pub struct Job<'a> {
    pub context: &'a BuildContext,
    pub language: Arc<Language>,
    pub tools: Arc<Tools>,
    pub sources: Sources,
    pub flavour: Flavour,
    /// Of the Cargo project that builds it.
    pub manifest: Option<PathBuf>,
}

impl<'a> Job<'a> {
    /// The build of sources that are refute's own, such as a warm host.
    pub fn internal(
        context: &'a BuildContext,
        language: &Arc<Language>,
        files: &[(&str, &str)],
    ) -> Result<Self, BuildError> {
        let (tools, sources) = (context.tools(language)?, Sources::of(files));
        Ok(Self {
            context,
            language: language.clone(),
            tools,
            sources,
            flavour: Flavour::Normal,
            manifest: None,
        })
    }

    /// All that decides what the compiler makes of a source, but for the dependencies that it will report.
    pub fn recipe_key(&self, kind: &str) -> Key {
        let language = &self.language;
        let named_files = self.context.named_files(language);
        let key = Key::new(kind)
            .with_debug((language.family, &language.compile, &language.flags, &language.env, self.flavour))
            .with_debug((
                &language.standard,
                &language.fallbacks,
                Vec::from_iter(language.open_include_dirs()),
                &language.readable,
            ))
            .with(named_files.names)
            .with(named_files.content);
        self.tools.iter().fold(key, |key, tool| tool.add_to(key))
    }

    /// Runs the language's `compile` command, if it has one, with `extra` words at its end.
    pub fn run_compiler(&self, dir: &Path, extra: &[OsString]) -> Result<BuildInfo, BuildError> {
        if self.language.compile.is_empty() {
            return Ok(BuildInfo::default());
        }
        self.with_fallbacks(dir, |standard| {
            let command = self.values(dir).with("standard", standard).expand(&self.language.compile);
            self.compiler(dir)?.run(&[&command, extra].concat())
        })
    }

    /// Tries the language's standard, and then the others. `compile` returns what the compiler printed.
    pub fn with_fallbacks(
        &self,
        dir: &Path,
        compile: impl Fn(&str) -> Result<String, BuildError>,
    ) -> Result<BuildInfo, BuildError> {
        let info = |output: String, fallback: Option<String>| {
            let warnings = parse_warnings(&self.with_original_paths(&output, dir));
            BuildInfo { fallback, warnings, ..BuildInfo::default() }
        };
        let message = match compile(&self.language.standard) {
            Err(BuildError::Compile { message }) => message,
            other => return other.map(|output| info(output, None)),
        };
        let fallbacks = self.fallbacks_after(&message);
        // Remembered, so that a source with a real error is compiled only once in later runs.
        let nothing_helps =
            self.sources.add_to(self.recipe_key("no fallback")).with(self.with_original_paths(&message, dir));
        if !fallbacks.is_empty() && self.context.cache.get::<()>(&nothing_helps).is_none() {
            for Fallback { standard, .. } in fallbacks {
                match compile(standard) {
                    Err(BuildError::Compile { .. }) => {}
                    other => return other.map(|output| info(output, Some(standard.clone()))),
                }
            }
            let _ = self.context.cache.put(&nothing_helps, ());
        }
        Err(BuildError::Compile { message })
    }

    /// First those that the errors point to, and then those that ask for no phrase.
    fn fallbacks_after(&self, message: &str) -> Vec<&Fallback> {
        const UNDER_ANY_STANDARD: [&str; 4] =
            ["No such file", "file not found", "compiling took more than", "undefined reference"];
        let errors = message.replace(['‘', '’'], "'");
        let all = &self.language.fallbacks;
        let pointed_to = all.iter().filter(|other| other.when.iter().any(|phrase| errors.contains(phrase)));
        let may_help = !UNDER_ANY_STANDARD.iter().any(|phrase| errors.contains(phrase));
        pointed_to.chain(all.iter().filter(|other| other.when.is_empty() && may_help)).collect()
    }

    /// Records those of the files that the compiler used that are neither refute's own nor the system's.
    pub fn dependencies(
        &self,
        dir: &Path,
        used: impl IntoIterator<Item = (PathBuf, DependencyKind)>,
    ) -> Vec<Dependency> {
        let started = change_time(&dir.join(SOURCES).join(self.sources.main()));
        let entries = self.context.cache.entries_dir();
        let mut seen = std::collections::HashSet::new();
        let absolute = |path: PathBuf| {
            let path = self.working_dir(dir).join(path);
            // A link is kept, since it may be pointed elsewhere.
            Some(without_dots(&path)).filter(|plain| plain.exists()).unwrap_or(path)
        };
        used.into_iter()
            .map(|(path, kind)| (absolute(path), kind))
            .filter(|(path, _)| {
                !path.starts_with(dir) && !path.starts_with(&entries) && seen.insert(path.clone())
            })
            .map(|(path, kind)| Dependency::record(path, kind, started))
            .collect()
    }

    /// The headers that a depfile names, without those of the system and of the compiler.
    pub fn files_in_depfile(&self, depfile: &Path) -> Vec<(PathBuf, DependencyKind)> {
        // Not `include` under the compiler's prefix, where people install their libraries.
        let installation = || self.tools.iter().flat_map(|tool| &tool.readable);
        let is_own = |path: &PathBuf| {
            let plain = without_dots(path);
            !is_system_path(&plain) && !installation().any(|folder| plain.starts_with(folder.join("lib")))
        };
        let used = parse_depfile(&std::fs::read(depfile).unwrap_or_default());
        used.into_iter().filter(is_own).map(|path| (path, DependencyKind::Own)).collect()
    }

    /// Puts the names that the user knows in place of the copies' paths.
    pub fn with_original_paths(&self, message: &str, dir: &Path) -> String {
        let message = message.replace(&format!("{}/", self.working_dir(dir).display()), "");
        self.sources.with_original_names(message.replace(&format!("{}/", dir.join(SOURCES).display()), ""))
    }

    /// The copies of the folders in which libraries were found.
    pub fn include_dirs(&self, dir: &Path) -> Vec<PathBuf> {
        self.sources.include_dirs.iter().map(|folder| dir.join(SOURCES).join(folder)).collect()
    }

    /// The major one. `None` for Clang.
    pub fn gcc_version(&self) -> Option<u32> {
        let version = self
            .tools
            .compiler
            .as_ref()
            .map(|compiler| &compiler.version)
            .filter(|it| !it.contains("clang"))?;
        Some(version.split(' ').rev().find_map(|word| word.split_once('.')?.0.parse().ok()).unwrap_or(0))
    }

    pub fn mentions(&self, words: &[&str]) -> bool {
        self.sources
            .files
            .values()
            .map(|text| String::from_utf8_lossy(text))
            .any(|text| words.iter().any(|word| text.contains(word)))
    }

    /// Compilers run beside the main file, so that their messages hold its bare name.
    pub fn working_dir(&self, dir: &Path) -> PathBuf {
        let main = dir.join(SOURCES).join(self.sources.main());
        main.parent().unwrap_or(dir).to_owned()
    }

    /// The placeholders of the `compile` command.
    pub fn values(&self, dir: &Path) -> Placeholders {
        let working_dir = self.working_dir(dir);
        let as_argument = |unit: &PathBuf| {
            let path = dir.join(SOURCES).join(unit);
            let short = path.strip_prefix(&working_dir).unwrap_or(&path);
            let looks_like_option = short.to_string_lossy().starts_with(['-', '@', '+']);
            if looks_like_option { Path::new(".").join(short) } else { short.to_owned() }
        };
        let units: Vec<PathBuf> = self.sources.units.iter().map(as_argument).collect();
        Placeholders::default()
            .with_list("compiler", self.tools.compiler.iter().map(|tool| &tool.path))
            .with_list("runtime", self.tools.runtime.iter().map(|tool| &tool.path))
            .with("source", &units[0])
            .with_list("sources", &units)
            .with_list("flags", &self.language.flags)
            .with("standard", &self.language.standard)
            .with("binary", dir.join("program"))
            .with("classes", dir.join("classes"))
            .with("dir", dir)
            .with("cache", self.context.cache.shared_dir())
    }

    /// A compiler that may write `dir`, and read its toolchain and the files that the settings name.
    pub fn compiler(&self, dir: &Path) -> Result<Compiler, BuildError> {
        let (cache, language) = (&self.context.cache, &self.language);
        let values = self.values(dir);
        let settings = language.env.iter().filter(|(_, value)| values.covers(value));
        let mut env = compiler_environment();
        let of_tools = self.tools.iter().flat_map(|tool| &tool.env);
        env.extend(of_tools.map(|(name, value)| (name.into(), value.into())));
        env.extend(settings.map(|(name, value)| (name.into(), values.fill(value))));
        // kotlinc looks for `java` there.
        let java = self.tools.runtime.as_ref().filter(|_| language.family == Family::Kotlin);
        env.extend(
            java.and_then(|java| java.path.ancestors().nth(2)).map(|home| ("JAVA_HOME".into(), home.into())),
        );
        let mut writable = vec![dir.to_owned()];
        if language.env.values().chain(&language.compile).any(|word| word.contains("{cache}")) {
            writable.push(cache.create_shared_dir()?);
        }
        let mut readable = self.readable();
        readable.extend(language.open_include_dirs().chain(self.sources.in_place.keys()).cloned());
        let mut sandbox = self.context.sandbox;
        if self.tools.has_unconfined_compiler() {
            sandbox = Sandbox::Off;
            env.extend(std::env::home_dir().map(|home| ("HOME".into(), home.into())));
        }
        let (cwd, time) = (self.working_dir(dir), language.compile_time);
        Ok(Compiler { cache: cache.clone(), cwd, env, time, sandbox, readable, writable })
    }

    /// The toolchain, and the files that the settings name.
    pub fn readable(&self) -> Vec<PathBuf> {
        let of_tools = self.tools.iter().flat_map(|tool| &tool.readable);
        let paths = of_tools.chain(&self.language.readable).chain(&self.language.named_paths);
        paths.filter(|path| path.exists()).cloned().collect()
    }

    /// Whether the program may have a host, given that the host replaces `placeholders` in its command.
    pub fn may_run_warm(&self, info: &BuildInfo, placeholders: &[&str]) -> bool {
        let uses = |placeholder: &&str| self.language.run.iter().any(|word| word == placeholder);
        !self.language.always_cold && info.cold.is_none() && placeholders.iter().all(uses)
    }
}
