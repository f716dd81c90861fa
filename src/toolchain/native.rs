//! Builds C, C++ and Rust: linked statically where that works, and with the native host inside.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::built::{HostCommand, LaunchTemplate};
use super::cache::{Entry, Key};
use super::error::BuildError;
use super::installation::{on_path, stamp};
use super::job::{BuildInfo, Job, SOURCES};
use super::settings::Family;
use super::sources::Sources;
use super::{Flavour, sanitizer};
use crate::exec::{NATIVE_HOST_FLAGS, NATIVE_HOST_SOURCE};

const HOST_OBJECT: &str = "host.o";
/// The fastest first. Each links a static C++ program several times faster than GNU ld.
const FAST_LINKERS: [&str; 3] = ["mold", "lld", "gold"];

/// The best way to link that worked for a trial program.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Linking {
    pub is_static: bool,
    pub linker: Option<String>,
    pub has_host: bool,
}

impl Linking {
    fn words(&self, dir: &Path) -> Vec<OsString> {
        let host = self.has_host.then(|| ["-x".into(), "none".into(), dir.join(HOST_OBJECT).into()]);
        let linker = self.linker.iter().map(|name| format!("-fuse-ld={name}").into());
        host.into_iter().flatten().chain(linker).chain(self.is_static.then(|| "-static".into())).collect()
    }
}

pub fn fingerprint(job: &Job) -> Result<String, BuildError> {
    let linking = linking(job)?;
    let sanitizer_flags = (job.flavour == Flavour::Sanitized).then_some(sanitizer::FLAGS);
    Ok(format!("{:?} {sanitizer_flags:?}", linking.dir.file_name()))
}

/// Rust links with the C compiler, and so by C's findings.
pub fn linking(job: &Job) -> Result<Entry<Linking>, BuildError> {
    let context = job.context;
    let is_rust = job.language.family == Family::Rust;
    let language = if is_rust { context.language_named("c")? } else { &job.language };
    context.linkings.get(&language.name, || {
        let tools = match context.tools(language) {
            // rustc may have been given a linker of another name.
            Err(BuildError::MissingToolchain { .. }) if is_rust => {
                return Ok(Entry { dir: PathBuf::new(), info: Linking::default(), was_cached: true });
            }
            other => other?,
        };
        let sources = Sources::of(&[("trial.c", "int main(void) { return 0; }\n")]);
        let trial = Job { context, language: language.clone(), tools, sources, flavour: Flavour::Normal };
        context.cache.get_or_make(&linking_key(&trial), |dir| try_linkings(&trial, dir))
    })
}

fn fast_linkers() -> impl Iterator<Item = (&'static str, PathBuf)> {
    FAST_LINKERS.into_iter().filter_map(|name| Some((name, on_path(&format!("ld.{name}")).next()?)))
}

fn linking_key(trial: &Job) -> Key {
    let linkers: Vec<_> = fast_linkers().map(|(name, path)| (name, stamp(&path))).collect();
    trial.recipe_key("linking").with_debug((
        xxh3_64(NATIVE_HOST_SOURCE.as_bytes()),
        NATIVE_HOST_FLAGS,
        linkers,
    ))
}

fn try_linkings(trial: &Job, dir: &Path) -> Result<Linking, BuildError> {
    let cache_error = |cause| trial.context.cache.error(&cause);
    trial.sources.copy_into(&dir.join(SOURCES)).map_err(cache_error)?;
    let words = || trial.language.compile.iter().chain(&trial.language.flags);
    let has_host = !words().any(|word| word.starts_with("-fsanitize")) && compile_host(trial, dir)?;
    let chooses_linker = words().any(|word| word.starts_with("-fuse-ld"));
    let linkers =
        fast_linkers().filter(|_| !chooses_linker).map(|(name, _)| Some(name.to_owned())).chain([None]);
    let mut candidates: Vec<_> =
        linkers.map(|linker| Linking { is_static: true, linker, has_host }).collect();
    candidates.extend([Linking { has_host, ..Linking::default() }, Linking::default()]);
    let mut complaint = String::new();
    for candidate in candidates {
        match trial.run_compiler(dir, &candidate.words(dir)) {
            Ok(_) => {
                let _ = fs::remove_file(dir.join("program"));
                return Ok(candidate);
            }
            Err(BuildError::Compile { message }) => complaint = message,
            Err(error) => return Err(error),
        }
    }
    let tool = format!("the {} compiler", trial.language.title);
    Err(BuildError::Tool {
        tool,
        cause: format!("with its flags it cannot build even an empty program\n{complaint}"),
    })
}

fn compile_host(trial: &Job, dir: &Path) -> Result<bool, BuildError> {
    let Some(compiler) = &trial.tools.compiler else { return Ok(false) };
    let source = dir.join("host.c");
    fs::write(&source, NATIVE_HOST_SOURCE).map_err(|cause| trial.context.cache.error(&cause))?;
    let mut command = vec![OsString::from(&compiler.path)];
    command.extend(NATIVE_HOST_FLAGS.iter().map(OsString::from));
    command.extend([source.into(), "-o".into(), dir.join(HOST_OBJECT).into()]);
    match trial.compiler(dir)?.run(&command) {
        Err(BuildError::Compile { .. }) => Ok(false),
        other => other.map(|()| true),
    }
}

pub fn compile_c(job: &Job, dir: &Path) -> Result<BuildInfo, BuildError> {
    let Entry { dir: host_dir, info: best, .. } = linking(job)?;
    let best = match job.flavour {
        Flavour::Normal => best,
        Flavour::Sanitized => Linking { linker: best.linker, ..Linking::default() },
    };
    let header = job.context.headers.precompiled(job)?;
    let attempt = |linking: &Linking, header: Option<&PathBuf>| {
        let mut compiler = job.compiler(dir)?;
        compiler.readable.extend(header.into_iter().chain([&host_dir]).cloned());
        let info = job.with_fallbacks(|standard| {
            let mut command = job.values(dir).with("standard", standard).expand(&job.language.compile);
            command.extend(flavour_flags(job.flavour));
            command.extend(include_flags(job, dir, header.filter(|_| standard == job.language.standard)));
            command.extend(linking.words(&host_dir));
            compiler.run(&command)
        })?;
        Ok(BuildInfo { cold: cold_reason(job, linking), ..info })
    };
    match attempt(&best, header.as_ref()) {
        Err(BuildError::Compile { message })
            if job.flavour == Flavour::Sanitized && lacks_sanitizers(&message) =>
        {
            Err(BuildError::MissingToolchain {
                language: "sanitizer".into(),
                install: "libasan and libubsan".into(),
            })
        }
        Err(BuildError::Compile { message }) if may_be_caused_by_our_flags(&message) => {
            attempt(&Linking { has_host: best.has_host, ..Linking::default() }, None)
        }
        other => other,
    }
}

pub fn flavour_flags(flavour: Flavour) -> impl Iterator<Item = OsString> {
    sanitizer::FLAGS.iter().filter(move |_| flavour == Flavour::Sanitized).map(OsString::from)
}

/// The user's own `bits/stdc++.h`, if there is one, comes before the precompiled one.
fn include_flags(job: &Job, dir: &Path, header: Option<&PathBuf>) -> Vec<OsString> {
    let copies = job.sources.include_dirs.iter().map(|folder| dir.join(SOURCES).join(folder));
    let first = copies.chain(header.cloned()).map(|folder| ["-I".into(), folder.into()]);
    // For the headers of a library that its macros name, which no reading of the text finds.
    let last = job.language.include.iter().map(|folder| ["-idirafter".into(), folder.into()]);
    first.chain(last).flatten().collect()
}

fn lacks_sanitizers(message: &str) -> bool {
    message.contains("cannot") && ["asan", "ubsan"].iter().any(|library| message.contains(library))
}

/// Whether the precompiled header, the fast linker or static linking may have failed a sound program.
fn may_be_caused_by_our_flags(message: &str) -> bool {
    let link_failed = message.contains("collect2") || message.contains("linker command failed");
    let header_failed = ["PCH", ".gch", "internal compiler error"].iter().any(|word| message.contains(word));
    header_failed || (link_failed && !message.contains("undefined "))
}

fn cold_reason(job: &Job, linking: &Linking) -> Option<String> {
    let reason = match job.flavour {
        Flavour::Sanitized => "the sanitizers need a new process",
        Flavour::Normal => "the fork server cannot be built with this compiler and these flags",
    };
    (!linking.has_host).then(|| reason.to_owned())
}

pub fn compile_rust(job: &Job, dir: &Path) -> Result<BuildInfo, BuildError> {
    let Entry { dir: host_dir, info: best, .. } = linking(job)?;
    let attempt = |linking: &Linking| {
        let mut extra: Vec<OsString> = Vec::new();
        if linking.has_host {
            // The compiler may read only its own folder.
            fs::copy(host_dir.join(HOST_OBJECT), dir.join(HOST_OBJECT))
                .map_err(|cause| job.context.cache.error(&cause))?;
            extra.push(format!("-Clink-arg={}", dir.join(HOST_OBJECT).display()).into());
        }
        extra.extend(linking.is_static.then(|| "-Ctarget-feature=+crt-static".into()));
        Ok(BuildInfo { cold: cold_reason(job, linking), ..job.run_compiler(dir, &extra)? })
    };
    match attempt(&best) {
        Err(BuildError::Compile { message }) if message.starts_with("error: linker `") => {
            Err(BuildError::MissingToolchain {
                language: job.language.title.clone(),
                install: "gcc, which rustc links with (apt install gcc)".into(),
            })
        }
        Err(BuildError::Compile { message }) if message.contains("error: linking with") && best.has_host => {
            attempt(&Linking::default())
        }
        other => other,
    }
}

pub fn complete(job: &Job, entry: &Entry<BuildInfo>, launch: &mut LaunchTemplate) {
    if job.flavour == Flavour::Sanitized {
        launch.program.runtime_memory = sanitizer::RUNTIME_MEMORY;
        launch
            .env
            .extend(sanitizer::ENVIRONMENT.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())));
    }
    // Under a wrapper such as valgrind, the host would not be the process that refute started.
    if job.may_run_warm(&entry.info, &[]) && job.language.run[0] == "{binary}" {
        launch.host = HostCommand::Native;
    }
}
