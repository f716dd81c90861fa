//! Finds the best way to link, once for each compiler, by building the native host and an empty program.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use crate::exec::{NATIVE_HOST_FLAGS, NATIVE_HOST_SOURCE, POSIX_HOST_SOURCE, backend};
use crate::toolchain::cache::{Entry, Key};
use crate::toolchain::error::BuildError;
use crate::toolchain::installation::{on_path, size_and_time};
use crate::toolchain::job::{Job, SOURCES};
use crate::toolchain::linking::{HOST_OBJECT, Linking};
use crate::toolchain::settings::Family;

/// The fastest first. Each links a static C++ program several times faster than GNU ld.
const FAST_LINKERS: [&str; 3] = ["mold", "lld", "gold"];

/// Rust links with the C compiler, so it uses the result for C.
pub fn linking(job: &Job) -> Result<Entry<Linking>, BuildError> {
    let context = job.context;
    let is_rust = job.language.family == Family::Rust;
    let language = if is_rust { context.language_named("c")? } else { &job.language };
    context.linkings.get(&language.name, || {
        let trial = match Job::internal(context, language, &[("trial.c", "int main(void) { return 0; }\n")]) {
            // rustc may have been given a linker of another name.
            Err(BuildError::MissingToolchain { .. }) if is_rust => {
                return Ok(Entry { dir: PathBuf::new(), info: Linking::default(), was_cached: true });
            }
            other => other?,
        };
        context.cache.get_or_make(&linking_key(&trial), |dir| try_linkings(&trial, dir))
    })
}

fn host_source() -> &'static str {
    if backend().has_linux_hosts() { NATIVE_HOST_SOURCE } else { POSIX_HOST_SOURCE }
}

fn fast_linkers() -> impl Iterator<Item = (&'static str, PathBuf)> {
    FAST_LINKERS.into_iter().filter_map(|name| Some((name, on_path(&format!("ld.{name}")).next()?)))
}

fn linking_key(trial: &Job) -> Key {
    let linkers: Vec<_> = fast_linkers().map(|(name, path)| (name, size_and_time(&path))).collect();
    trial.recipe_key("linking").with_debug((xxh3_64(host_source().as_bytes()), NATIVE_HOST_FLAGS, linkers))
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
    let mut last_error = String::new();
    for candidate in candidates {
        match trial.run_compiler(dir, &candidate.flags(dir)) {
            Ok(_) => {
                let _ = fs::remove_file(dir.join("program"));
                return Ok(candidate);
            }
            Err(BuildError::Compile { message }) => last_error = message,
            Err(error) => return Err(error),
        }
    }
    let tool = format!("the {} compiler", trial.language.title);
    Err(BuildError::Tool {
        tool,
        cause: format!("with its flags it cannot build even an empty program\n{last_error}"),
    })
}

fn compile_host(trial: &Job, dir: &Path) -> Result<bool, BuildError> {
    let Some(compiler) = &trial.tools.compiler else { return Ok(false) };
    let source = dir.join("host.c");
    fs::write(&source, host_source()).map_err(|cause| trial.context.cache.error(&cause))?;
    let mut command = vec![OsString::from(&compiler.path)];
    command.extend(NATIVE_HOST_FLAGS.iter().map(OsString::from));
    command.extend([source.into(), "-o".into(), dir.join(HOST_OBJECT).into()]);
    match trial.compiler(dir)?.run(&command) {
        Err(BuildError::Compile { .. }) => Ok(false),
        other => other.map(|_| true),
    }
}
