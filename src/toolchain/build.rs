//! Builds one program from source: collects its files, compiles it unless the cache has it, and says how to start it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::build_context::{BuildContext, Tools};
use super::built::{Built, LaunchTemplate, Pace};
use super::cache::{Entry, Key};
use super::dependencies::{Dependency, DependencyKind};
use super::error::BuildError;
use super::fingerprint::fingerprint;
use super::graders::{graders_for, with_graders};
use super::job::{BuildInfo, Job, SOURCES};
use super::language::Language;
use super::search_path::from_python_source;
use super::settings::Family;
use super::sources::{SourceCollector, SourceFile, Sources, read_source};
use super::{BuildRequest, Flavour, jvm, native, python};
use crate::exec::{Program, Sandbox};

/// `units` are compiled, the first being the main one. `extras` are only copied.
pub fn build(
    context: &BuildContext,
    language: Arc<Language>,
    request: &BuildRequest,
    units: &[PathBuf],
    extras: &[PathBuf],
) -> Result<Built, BuildError> {
    let tools = context.tools(&language)?;
    if let Some(runtime) = tools.runtime.as_ref().filter(|_| language.readable.is_empty()) {
        runtime.require_sandbox_support(context.sandbox)?;
    }
    let sources = collect_sources(&language, &tools, request, units, extras)?;
    if let Some(message) = sources.misread.clone() {
        return Err(BuildError::Compile { message });
    }
    let flavour = if language.family.is_native() { request.flavour } else { Flavour::Normal };
    // Cargo builds the files where they are, and has no way to keep any closed.
    let may_use_cargo = language.family == Family::Rust
        && sources.units.len() == 1
        && request.text.is_none()
        && request.closed.is_empty();
    let manifest = may_use_cargo.then(|| native::manifest_of(&units[0])).flatten();
    let mut job = Job { context, language, tools, sources, flavour, manifest };
    name_sources(&mut job);
    describe(&job, &current_entry(&job)?)
}

/// The files of a program that is made of `units` and `extras`, with all that they import.
pub fn collect_sources(
    language: &Language,
    tools: &Tools,
    request: &BuildRequest,
    units: &[PathBuf],
    extras: &[PathBuf],
) -> Result<Sources, BuildError> {
    let (main, mut units) = (units[0].clone(), SourceFile::all(units)?);
    units[0].text.clone_from(&request.text);
    let requested = request.include_dirs.iter().filter_map(|dir| dir.canonicalize().ok());
    let mut include_dirs: Vec<PathBuf> =
        requested.chain(language.include.iter().chain(&language.search_dirs).cloned()).collect();
    if language.family == Family::Python {
        let text = request.text.clone().map_or_else(|| read_source(&main), Ok)?;
        include_dirs.extend(from_python_source(&main, &String::from_utf8_lossy(&text)));
    }
    let is_library = |module: &str| python::is_library(tools, module);
    let graders = graders_for(language, &request.graders);
    if !graders.is_empty() {
        // The solution includes the grader's headers, and a module that is moved beside the grader its own.
        let own_folder = Some(&main).filter(|_| language.family == Family::Python);
        let folders =
            request.graders.iter().chain(own_folder).filter_map(|file| file.parent()?.canonicalize().ok());
        include_dirs.splice(0..0, folders);
        units = with_graders(language.family, units, &graders, &is_library)?;
    }
    let own = request.source.canonicalize().unwrap_or_default();
    let collector = SourceCollector {
        language,
        include_dirs: &include_dirs,
        is_closed: &|file| {
            !file.starts_with(&own) && request.closed.iter().any(|closed| file.starts_with(closed))
        },
        is_library: &is_library,
    };
    collector.collect(units, SourceFile::all(extras)?)
}

/// Gives each copy a name that its compiler accepts.
fn name_sources(Job { language, tools, sources, .. }: &mut Job) {
    let is_alone = sources.units.len() == 1;
    for unit in 0..sources.units.len() {
        let path = &sources.units[unit];
        let name = language.file_name.clone().filter(|_| is_alone).or_else(|| match language.family {
            Family::Java => jvm::file_name(&sources.files[path], is_alone),
            Family::Python if unit == 0 => python::file_name(tools, path),
            Family::C | Family::Python => None,
            _ => with_usual_extension(path, language),
        });
        if let Some(name) = name {
            sources.rename(unit, &name);
        }
    }
}

/// Most compilers know their sources by an extension in lower case.
fn with_usual_extension(path: &Path, language: &Language) -> Option<String> {
    let written = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let extension =
        language.extensions.iter().find(|known| **known == written).or(language.extensions.first())?;
    Some(format!("{}.{extension}", path.file_stem()?.display()))
}

/// The dependencies are known only after a build. So an entry whose dependencies have changed is not replaced,
/// which another refute may be running: their present content leads on to the key of a further entry.
fn current_entry(job: &Job) -> Result<Entry<BuildInfo>, BuildError> {
    let cache = &job.context.cache;
    let host = match job.language.family {
        Family::C | Family::Rust => native::key_part(job)?,
        Family::Python => python::key_part(),
        _ => String::new(),
    };
    let mut key = job.sources.add_to(job.recipe_key("program")).with(host);
    loop {
        let entry = cache.get_or_make(&key, |dir| {
            job.sources.copy_into(&dir.join(SOURCES)).map_err(|cause| cache.error(&cause))?;
            compile(job, dir).map_err(|error| match error {
                BuildError::Compile { message } => {
                    let message = super::compiler::bounded(&job.with_original_paths(&message, dir));
                    BuildError::Compile { message: message + &job.sources.advice.concat() }
                }
                other => other,
            })
        })?;
        let dependencies = &entry.info.dependencies;
        if !entry.was_cached || dependencies.iter().all(Dependency::is_current) {
            return Ok(entry);
        }
        key = dependencies.iter().fold(key, |key: Key, file| key.with_debug(file.current_hash()));
    }
}

fn compile(job: &Job, dir: &Path) -> Result<BuildInfo, BuildError> {
    match job.language.family {
        Family::C => native::compile_c(job, dir),
        Family::Rust => native::compile_rust(job, dir),
        Family::Python => python::compile(job, dir),
        Family::Java | Family::Kotlin => jvm::compile(job, dir),
        Family::JavaScript => {
            // Node looks upward for this file, and one around the cache could make every script a module.
            std::fs::write(dir.join("package.json"), "{}")
                .map_err(|cause| job.context.cache.error(&cause))?;
            job.run_compiler(dir, &[])
        }
        Family::Other => job.run_compiler(dir, &[]),
    }
}

fn describe(job: &Job, entry: &Entry<BuildInfo>) -> Result<Built, BuildError> {
    let (language, info) = (&job.language, &entry.info);
    let cold = info.cold.iter().map(|reason| format!("runs cold: {reason}"));
    let is_unconfined = job.context.sandbox == Sandbox::On && job.tools.has_unconfined_compiler();
    let unconfined = is_unconfined.then(|| "compiled outside the sandbox, which its compiler needs".into());
    let own = info.dependencies.iter().filter(|file| file.kind == DependencyKind::Own);
    let own = own.map(|file| file.path().to_owned()).filter(|path| !job.sources.originals.contains(path));
    Ok(Built {
        language: language.name.clone(),
        pace: match language.family {
            Family::C | Family::Rust => Pace::Native,
            Family::Java | Family::Kotlin => Pace::Jvm,
            Family::Python | Family::JavaScript | Family::Other => Pace::Other,
        },
        fingerprint: fingerprint(job, &info.dependencies),
        dependencies: job.sources.originals.iter().cloned().chain(own).collect(),
        was_cached: entry.was_cached,
        can_sanitize: language.family.is_native(),
        flavour: job.flavour,
        bonuses: language.bonuses.clone(),
        notes: cold.chain(unconfined).collect(),
        other_standard: (info.fallback.as_ref())
            .map(|other| format!("built as {other}, since it does not compile as {}", language.standard)),
        warnings: info.warnings.clone(),
        sources_dir: Some(job.working_dir(&entry.dir)),
        launch: launch(job, entry)?,
    })
}

fn launch(job: &Job, entry: &Entry<BuildInfo>) -> Result<LaunchTemplate, BuildError> {
    let language = &job.language;
    // A dynamically linked program loads its compiler's libraries.
    let mut readable = job.readable();
    readable.push(entry.dir.clone());
    let of_tools = job.tools.iter().flat_map(|tool| tool.env.iter().cloned());
    let mut launch = LaunchTemplate {
        command: language.run.clone(),
        env: [("ONLINE_JUDGE".into(), "1".into())]
            .into_iter()
            .chain(of_tools)
            .chain(language.env.clone())
            .collect(),
        values: job
            .values(&entry.dir)
            .with("source", entry.dir.join(SOURCES).join(job.sources.main()))
            .with_list("run_flags", &language.run_flags),
        program: Program {
            readable,
            out_of_memory: language.out_of_memory.clone(),
            out_of_stack: language.out_of_stack.clone(),
            thread_died: language.thread_died.clone(),
            runtime_memory: language.runtime_memory,
            ..Program::default()
        },
        ..LaunchTemplate::default()
    };
    match language.family {
        Family::C | Family::Rust => native::prepare_launch(job, entry, &mut launch)?,
        Family::Python => python::prepare_launch(job, entry, &mut launch),
        Family::Java | Family::Kotlin => jvm::prepare_launch(job, entry, &mut launch)?,
        Family::JavaScript | Family::Other => {}
    }
    Ok(launch)
}
