//! Builds Python: checks the syntax, as judges do, and puts the host beside the program.

use std::fs;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::Flavour;
use super::build_context::Tools;
use super::built::{HostCommand, LaunchTemplate};
use super::cache::Entry;
use super::command_template::Placeholders;
use super::error::BuildError;
use super::job::{BuildInfo, Job, SOURCES};
use super::sources::Sources;
use crate::exec::{PYTHON_HOST_SOURCE, SNAPSHOT_LIBRARY_FLAGS, SNAPSHOT_LIBRARY_SOURCE};

const HOST_FILE: &str = "host.py";
const LIBRARY_FILE: &str = "snapshots.so";

/// Runs under Python 2 too, and shows the error without a traceback of its own.
const CHECK_SYNTAX: &str = "
import sys
try:
    compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
except Exception as error:
    error.__traceback__ = None
    sys.excepthook(type(error), error, None)
    sys.exit(1)
";

/// The packages that judges install.
const JUDGES_PACKAGES: &[&str] = &["numpy", "scipy", "numba", "sympy", "networkx", "sortedcontainers"];

/// A solution called `bisect.py` must not take the place of that module, for itself or its neighbours.
pub fn is_library(tools: &Tools, module: &str) -> bool {
    JUDGES_PACKAGES.contains(&module)
        || tools.runtime.as_ref().is_some_and(|python| python.has_module(module))
}

pub fn file_name(tools: &Tools, path: &Path) -> Option<String> {
    let stem = path.file_stem()?.to_str()?;
    is_library(tools, stem).then(|| format!("solution-{stem}.py"))
}

pub fn fingerprint() -> String {
    xxh3_64(PYTHON_HOST_SOURCE.as_bytes()).to_string()
}

pub fn compile(job: &Job, dir: &Path) -> Result<BuildInfo, BuildError> {
    let info = job.run_compiler(dir, &[])?;
    let Some(python) = &job.tools.runtime else { return Ok(info) };
    let command = job
        .values(dir)
        .with("check", CHECK_SYNTAX)
        .expand(&["{runtime}", "-S", "-c", "{check}", "{source}"].map(String::from));
    job.compiler(dir)?.run(&command)?;
    fs::write(dir.join(HOST_FILE), PYTHON_HOST_SOURCE).map_err(|cause| job.context.cache.error(&cause))?;
    let cold = python.version.contains("Python 2").then(|| "there is no warm host for Python 2".to_owned());
    Ok(BuildInfo { cold, ..info })
}

pub fn complete(job: &Job, entry: &Entry<BuildInfo>, launch: &mut LaunchTemplate) {
    if job.may_run_warm(&entry.info, &["{source}"]) {
        // Without the library, runs are forked.
        let folder = snapshot_library(job).ok().filter(|library| library.info).map(|library| library.dir);
        let library = folder.as_ref().map(|folder| folder.join(LIBRARY_FILE)).unwrap_or_default();
        let program = entry.dir.join(SOURCES).join(job.sources.main());
        launch.host = HostCommand::Forking(
            Placeholders::default().with_list("source", [entry.dir.join(HOST_FILE), library, program]),
        );
        launch.program.readable.extend(folder);
    }
}

/// The entry records whether it could be built, so that the compiler is asked only once.
fn snapshot_library(job: &Job) -> Result<Entry<bool>, BuildError> {
    let context = job.context;
    let language = context.language_named("c")?;
    let sources = Sources::of(&[("snapshots.c", SNAPSHOT_LIBRARY_SOURCE)]);
    let tools = context.tools(language)?;
    let library = Job { context, language: language.clone(), tools, sources, flavour: Flavour::Normal };
    let key =
        library.sources.add_to(library.recipe_key("snapshot library")).with_debug(SNAPSHOT_LIBRARY_FLAGS);
    context.cache.get_or_make(&key, |dir| {
        library.sources.copy_into(&dir.join(SOURCES)).map_err(|cause| context.cache.error(&cause))?;
        let values = library.values(dir).with_list("flags", SNAPSHOT_LIBRARY_FLAGS);
        let command = ["{compiler}", "{flags}", "{source}", "-o", "{binary}"].map(String::from);
        match library.compiler(dir)?.run(&values.with("binary", dir.join(LIBRARY_FILE)).expand(&command)) {
            Err(BuildError::Compile { .. }) => Ok(false),
            other => other.map(|()| true),
        }
    })
}
