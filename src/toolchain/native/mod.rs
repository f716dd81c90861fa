//! Builds C, C++ and Rust: linked statically where that works, and with the native host inside.

mod cargo;
mod judges_flags;
mod link_trial;
mod precompiled_header;
mod sanitizer;
mod sanitizer_report;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::Flavour;
use super::background::DEPFILE;
use super::built::{HostCommand, LaunchTemplate};
use super::cache::Entry;
use super::dependencies::DependencyKind;
use super::error::BuildError;
use super::job::{BuildInfo, Job, SOURCES};
use super::linking::{HOST_OBJECT, Linking};
use super::settings::Family;
use super::warnings::WARNING_FLAGS;
pub use cargo::manifest_of;
use judges_flags::judges_flags;
use link_trial::linking;
pub use sanitizer_report::{STACK_OVERFLOW, sanitizer_finding};

/// What refute adds to the build, for its key.
pub fn key_part(job: &Job) -> Result<String, BuildError> {
    let flags = (sanitizer::flags(job), WARNING_FLAGS, judges_flags(job));
    // A Cargo project may have two binaries of one text.
    let project = job.manifest.as_ref().map(|_| &job.sources.originals[0]);
    Ok(format!("{:?} {flags:?} {project:?}", linking(job)?.dir.file_name()))
}

pub fn compile_c(job: &Job, dir: &Path) -> Result<BuildInfo, BuildError> {
    let Entry { dir: host_dir, info: mut best, .. } = linking(job)?;
    let is_sanitized = job.flavour == Flavour::Sanitized;
    if is_sanitized {
        sanitizer::require_address_space()?;
        best.is_static = false;
    }
    // Before glibc 2.34, a static program loses the parts of the thread library that nothing names.
    best.is_static &=
        !job.mentions(&["std::thread", "<thread>", "pthread_", "async(", "jthread", "call_once", "thread("]);
    let flags = sanitizer::flags(job);
    let all_headers = dir.join("include/bits/stdc++.h");
    let written = fs::create_dir_all(all_headers.with_file_name(""))
        .and_then(|()| fs::write(&all_headers, include_str!("all_headers.h")));
    written.map_err(|cause| job.context.cache.error(&cause))?;
    let header = precompiled_header::precompiled(job, &flags)?;
    // With `-Werror`, more warnings would fail a program that the user's own command builds.
    let mut settings = job.language.compile.iter().chain(&job.language.flags);
    let warning_flags =
        if settings.any(|word| word.starts_with("-Werror")) { &[][..] } else { &WARNING_FLAGS };
    let attempt = |linking: &Linking, header: Option<&PathBuf>| {
        let mut compiler = job.compiler(dir)?;
        compiler.readable.extend(header.into_iter().chain([&host_dir]).cloned());
        let info = job.with_fallbacks(dir, |standard| {
            let mut command = job.values(dir).with("standard", standard).expand(&job.language.compile);
            command.extend(flags.iter().chain(warning_flags).chain(&judges_flags(job)).map(OsString::from));
            command.extend(include_flags(job, dir, header.filter(|_| standard == job.language.standard)));
            command.extend(["-MD".into(), "-MF".into(), dir.join(DEPFILE).into()]);
            command.extend(linking.flags(&host_dir));
            compiler.run(&command)
        })?;
        let dependencies = job.dependencies(dir, headers_used(job, dir, &info)?);
        Ok(BuildInfo { cold: cold_reason(linking), dependencies, ..info })
    };
    let info = match attempt(&best, header.as_ref()) {
        Err(BuildError::Compile { message }) if is_sanitized && sanitizer::lacks_runtime(&message) => {
            Err(BuildError::NoSanitizers {
                reason: "their runtime is missing; install libasan and libubsan".into(),
            })
        }
        Err(BuildError::Compile { message }) if may_be_caused_by_our_flags(&message) => {
            attempt(&Linking { has_host: best.has_host, ..Linking::default() }, None)
        }
        other => other,
    }?;
    if is_sanitized && info.cold.is_none() {
        sanitizer::require_start(job, dir)?;
    }
    Ok(info)
}

/// The build's own depfile holds only its last unit, so each of the others is preprocessed again.
fn headers_used(
    job: &Job,
    dir: &Path,
    info: &BuildInfo,
) -> Result<Vec<(PathBuf, DependencyKind)>, BuildError> {
    let depfile = dir.join(DEPFILE);
    let mut used = job.files_in_depfile(&depfile);
    for unit in &job.sources.units[..job.sources.units.len() - 1] {
        let standard = info.fallback.as_ref().unwrap_or(&job.language.standard);
        let values = job.values(dir).with("standard", standard).with("binary", &depfile);
        let unit = dir.join(SOURCES).join(unit);
        let mut command = values.with("source", &unit).with("sources", &unit).expand(&job.language.compile);
        command.extend(include_flags(job, dir, None).into_iter().chain(["-M".into()]));
        job.compiler(dir)?.run(&command)?;
        used.extend(job.files_in_depfile(&depfile));
    }
    Ok(used)
}

/// The user's own `bits/stdc++.h`, if there is one, comes before the precompiled one.
fn include_flags(job: &Job, dir: &Path, header: Option<&PathBuf>) -> Vec<OsString> {
    let first =
        job.include_dirs(dir).into_iter().chain(header.cloned()).map(|folder| ["-I".into(), folder.into()]);
    // For the headers of a library that its macros name, which no reading of the text finds.
    let last = job
        .language
        .open_include_dirs()
        .cloned()
        .chain([dir.join("include")])
        .map(|folder| ["-idirafter".into(), folder.into()]);
    first.chain(last).flatten().collect()
}

/// Whether the precompiled header, the fast linker or static linking may have failed a sound program.
fn may_be_caused_by_our_flags(message: &str) -> bool {
    let link_failed = message.contains("collect2") || message.contains("linker command failed");
    let header_failed = ["PCH", ".gch", "internal compiler error"].iter().any(|word| message.contains(word));
    header_failed || (link_failed && !message.contains("undefined "))
}

fn cold_reason(linking: &Linking) -> Option<String> {
    (!linking.has_host)
        .then(|| "the fork server cannot be built with this compiler and these flags".to_owned())
}

pub fn compile_rust(job: &Job, dir: &Path) -> Result<BuildInfo, BuildError> {
    let Entry { dir: host_dir, info: best, .. } = linking(job)?;
    let attempt = |linking: &Linking| {
        let mut extra: Vec<OsString> = sanitizer::flags(job).into_iter().map(OsString::from).collect();
        extra.extend(judges_flags(job).iter().map(|flag| format!("-Clink-arg={flag}").into()));
        if linking.has_host {
            // The compiler may read only its own folder.
            fs::copy(host_dir.join(HOST_OBJECT), dir.join(HOST_OBJECT))
                .map_err(|cause| job.context.cache.error(&cause))?;
            extra.push(format!("-Clink-arg={}", dir.join(HOST_OBJECT).display()).into());
        }
        if let Some(manifest) = &job.manifest {
            return Ok(BuildInfo {
                cold: cold_reason(linking),
                ..cargo::compile(job, dir, manifest, &extra)?
            });
        }
        // rustc splits this option at commas, so the depfile's path is relative.
        extra.push(format!("--emit=link,dep-info={DEPFILE}").into());
        extra.extend(linking.is_static.then(|| "-Ctarget-feature=+crt-static".into()));
        let info = job.run_compiler(dir, &extra)?;
        let dependencies = job.dependencies(dir, job.files_in_depfile(&job.working_dir(dir).join(DEPFILE)));
        Ok(BuildInfo { cold: cold_reason(linking), dependencies, ..info })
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

pub fn prepare_launch(
    job: &Job,
    entry: &Entry<BuildInfo>,
    launch: &mut LaunchTemplate,
) -> Result<(), BuildError> {
    let has_sanitizers = job.flavour == Flavour::Sanitized && job.language.family == Family::C;
    if has_sanitizers {
        sanitizer::require_address_space()?;
        launch.program.runtime_memory = sanitizer::RUNTIME_MEMORY;
        launch.env.extend(sanitizer::ENVIRONMENT.map(|(name, value)| (name.to_owned(), value.to_owned())));
    }
    // Under a wrapper such as valgrind, the host would not be the process that refute started.
    if job.may_run_warm(&entry.info, &[]) && job.language.run[0] == "{binary}" {
        launch.host = HostCommand::Native;
    }
    launch.program.seeds_from_processor = job.mentions(&["random_device", "rdrand", "rdseed"]);
    Ok(())
}
