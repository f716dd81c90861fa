//! The build of one program from source: the steps that every language shares.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::build_context::{BuildContext, Tools};
use super::built::{Built, LaunchTemplate};
use super::cache::{Entry, Key};
use super::command_template::Placeholders;
use super::compiler::{Compiler, compiler_environment};
use super::error::BuildError;
use super::installation::stamp;
use super::language::Language;
use super::settings::Family;
use super::sources::{SourceCollector, SourceFile, Sources};
use super::{BuildRequest, Flavour, jvm, native, python};
use crate::exec::{Program, Sandbox};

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
}

pub struct Job<'a> {
    pub context: &'a BuildContext,
    pub language: Arc<Language>,
    pub tools: Arc<Tools>,
    pub sources: Sources,
    pub flavour: Flavour,
}

impl<'a> Job<'a> {
    pub fn new(
        context: &'a BuildContext,
        language: Arc<Language>,
        request: &BuildRequest,
        units: &[PathBuf],
        extras: &[PathBuf],
    ) -> Result<Self, BuildError> {
        let tools = context.tools(&language)?;
        if let Some(runtime) = tools.runtime.as_ref().filter(|_| language.readable.is_empty()) {
            runtime.require_sandbox_support(context.sandbox)?;
        }
        let sources = collect_sources(&language, &tools, request, units, extras)?;
        let flavour = if language.family == Family::C { request.flavour } else { Flavour::Normal };
        let mut job = Self { context, language, tools, sources, flavour };
        job.name_sources();
        Ok(job)
    }

    /// Gives each copy a name that its compiler accepts.
    fn name_sources(&mut self) {
        for unit in 0..self.sources.units.len() {
            let path = &self.sources.units[unit];
            let is_alone = self.sources.units.len() == 1;
            let name =
                self.language.file_name.clone().filter(|_| is_alone).or_else(|| match self.language.family {
                    Family::Java => jvm::file_name(&self.sources.files[path], is_alone),
                    Family::Python if unit == 0 => python::file_name(&self.tools, path),
                    Family::C | Family::Python => None,
                    _ => with_usual_extension(path, &self.language),
                });
            if let Some(name) = name {
                self.sources.rename(unit, &name);
            }
        }
    }

    pub fn build(&self) -> Result<Built, BuildError> {
        let cache = &self.context.cache;
        let key = self.sources.add_to(self.recipe_key("program")).with(self.host_fingerprint()?);
        let entry = cache.get_or_make(&key, |dir| {
            self.sources.copy_into(&dir.join(SOURCES)).map_err(|cause| cache.error(&cause))?;
            self.compile(dir).map_err(|error| self.with_original_paths(error, dir))
        })?;
        let language = &self.language;
        let BuildInfo { fallback, cold, .. } = &entry.info;
        let fallback = fallback
            .iter()
            .map(|other| format!("built as {other}, since it does not compile as {}", language.standard));
        let cold = cold.iter().map(|reason| format!("runs cold: {reason}"));
        let is_unconfined = self.context.sandbox == Sandbox::On && self.tools.has_unconfined_compiler();
        let unconfined =
            is_unconfined.then(|| "compiled outside the sandbox, which its compiler needs".into());
        Ok(Built {
            language: language.name.clone(),
            fingerprint: key.with_debug((&language.run, &language.run_flags)).hex(),
            was_cached: entry.was_cached,
            can_sanitize: language.family == Family::C,
            flavour: self.flavour,
            bonuses: language.bonuses.clone(),
            notes: fallback.chain(cold).chain(unconfined).collect(),
            sources_dir: entry.dir.join(SOURCES).join(self.sources.main()).parent().map(Path::to_owned),
            launch: self.launch(&entry)?,
        })
    }

    /// All that decides what the compiler makes of a source.
    pub fn recipe_key(&self, kind: &str) -> Key {
        let language = &self.language;
        let stamps: Vec<String> = language.named_paths.iter().map(|path| stamp(path)).collect();
        let key = Key::new(kind)
            .with_debug((language.family, &language.compile, &language.flags, &language.env, self.flavour))
            .with_debug((&language.standard, &language.fallbacks, &language.include, stamps));
        self.tools.iter().fold(key, |key, tool| tool.add_to(key))
    }

    fn host_fingerprint(&self) -> Result<String, BuildError> {
        match self.language.family {
            Family::C | Family::Rust => native::fingerprint(self),
            Family::Python => Ok(python::fingerprint()),
            _ => Ok(String::new()),
        }
    }

    fn compile(&self, dir: &Path) -> Result<BuildInfo, BuildError> {
        match self.language.family {
            Family::C => native::compile_c(self, dir),
            Family::Rust => native::compile_rust(self, dir),
            Family::Python => python::compile(self, dir),
            Family::Java | Family::Kotlin => jvm::compile(self, dir),
            Family::JavaScript => {
                // Node looks upward for this file, and one around the cache could make every script a module.
                let written = std::fs::write(dir.join("package.json"), "{}");
                written.map_err(|cause| self.context.cache.error(&cause))?;
                self.run_compiler(dir, &[])
            }
            Family::Other => self.run_compiler(dir, &[]),
        }
    }

    /// Runs the language's `compile` command, if it has one, with `extra` words at its end.
    pub fn run_compiler(&self, dir: &Path, extra: &[OsString]) -> Result<BuildInfo, BuildError> {
        if self.language.compile.is_empty() {
            return Ok(BuildInfo::default());
        }
        self.with_fallbacks(|standard| {
            let command = self.values(dir).with("standard", standard).expand(&self.language.compile);
            self.compiler(dir)?.run(&[&command, extra].concat())
        })
    }

    /// Tries the language's standard, then each other one that the errors point to.
    pub fn with_fallbacks(
        &self,
        compile: impl Fn(&str) -> Result<(), BuildError>,
    ) -> Result<BuildInfo, BuildError> {
        let message = match compile(&self.language.standard) {
            Err(BuildError::Compile { message }) => message,
            other => return other.map(|()| BuildInfo::default()),
        };
        let errors = message.replace(['‘', '’'], "'");
        for fallback in &self.language.fallbacks {
            if fallback.when.iter().any(|phrase| errors.contains(phrase)) {
                match compile(&fallback.standard) {
                    Err(BuildError::Compile { .. }) => {}
                    other => {
                        return other.map(|()| BuildInfo {
                            fallback: Some(fallback.standard.clone()),
                            ..BuildInfo::default()
                        });
                    }
                }
            }
        }
        Err(BuildError::Compile { message })
    }

    fn with_original_paths(&self, error: BuildError, dir: &Path) -> BuildError {
        let BuildError::Compile { message } = error else { return error };
        let message = message.replace(&format!("{}/", self.working_dir(dir).display()), "");
        BuildError::Compile { message: self.sources.with_original_names(message) }
    }

    /// Compilers run beside the main file, so that their messages hold its bare name.
    fn working_dir(&self, dir: &Path) -> PathBuf {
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
        let mut readable = self.readable(self.tools.iter().flat_map(|tool| &tool.readable));
        readable.extend(language.include.iter().chain(self.sources.in_place.keys()).cloned());
        let mut sandbox = self.context.sandbox;
        if self.tools.has_unconfined_compiler() {
            sandbox = Sandbox::Off;
            env.extend(std::env::home_dir().map(|home| ("HOME".into(), home.into())));
        }
        let (cwd, time) = (self.working_dir(dir), language.compile_time);
        Ok(Compiler { cache: cache.clone(), cwd, env, time, sandbox, readable, writable })
    }

    fn readable<'p>(&'p self, of_tools: impl Iterator<Item = &'p PathBuf>) -> Vec<PathBuf> {
        let paths = of_tools.chain(&self.language.readable).chain(&self.language.named_paths);
        paths.filter(|path| path.exists()).cloned().collect()
    }

    fn launch(&self, entry: &Entry<BuildInfo>) -> Result<LaunchTemplate, BuildError> {
        let language = &self.language;
        // A dynamically linked program loads its compiler's libraries.
        let mut readable = self.readable(self.tools.iter().flat_map(|tool| &tool.readable));
        readable.push(entry.dir.clone());
        let of_tools = self.tools.iter().flat_map(|tool| tool.env.iter().cloned());
        let mut launch = LaunchTemplate {
            command: language.run.clone(),
            env: [("ONLINE_JUDGE".into(), "1".into())]
                .into_iter()
                .chain(of_tools)
                .chain(language.env.clone())
                .collect(),
            values: self
                .values(&entry.dir)
                .with("source", entry.dir.join(SOURCES).join(self.sources.main()))
                .with_list("run_flags", &language.run_flags),
            program: Program {
                readable,
                out_of_memory: language.out_of_memory.clone(),
                out_of_stack: language.out_of_stack.clone(),
                runtime_memory: language.runtime_memory,
                ..Program::default()
            },
            ..LaunchTemplate::default()
        };
        match language.family {
            Family::C | Family::Rust => native::complete(self, entry, &mut launch),
            Family::Python => python::complete(self, entry, &mut launch),
            Family::Java | Family::Kotlin => jvm::complete(self, entry, &mut launch)?,
            Family::JavaScript | Family::Other => {}
        }
        Ok(launch)
    }

    /// Whether the program may have a host, given that the host replaces `placeholders` in its command.
    pub fn may_run_warm(&self, info: &BuildInfo, placeholders: &[&str]) -> bool {
        let uses = |placeholder: &&str| self.language.run.iter().any(|word| word == placeholder);
        !self.language.always_cold && info.cold.is_none() && placeholders.iter().all(uses)
    }
}

/// The files of a program that is made of `units` and `extras`, with all that they mention.
pub fn collect_sources(
    language: &Language,
    tools: &Tools,
    request: &BuildRequest,
    units: &[PathBuf],
    extras: &[PathBuf],
) -> Result<Sources, BuildError> {
    let mut units = SourceFile::all(units)?;
    units[0].text.clone_from(&request.text);
    let requested = request.include_dirs.iter().filter_map(|dir| dir.canonicalize().ok());
    let collector = SourceCollector {
        family: language.family,
        extensions: &language.extensions,
        include_dirs: &requested.chain(language.include.iter().cloned()).collect::<Vec<_>>(),
        is_library: &|module| python::is_library(tools, module),
    };
    collector.collect_sources(units, SourceFile::all(extras)?)
}

/// Most compilers know their sources by an extension in lower case.
fn with_usual_extension(path: &Path, language: &Language) -> Option<String> {
    let written = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let extension =
        language.extensions.iter().find(|known| **known == written).or(language.extensions.first())?;
    Some(format!("{}.{extension}", path.file_stem()?.display()))
}
