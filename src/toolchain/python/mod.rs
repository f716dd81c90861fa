//! Builds Python: checks the syntax, as judges do, finds what it imports, and puts the host beside it.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::build_context::Tools;
use super::built::{HostCommand, LaunchTemplate};
use super::cache::Entry;
use super::command_template::Placeholders;
use super::dependencies::DependencyKind;
use super::error::BuildError;
use super::job::{BuildInfo, Job, SOURCES};
use super::settings::Family;
use super::source_access::is_code_of;
use crate::exec::{PYTHON_HOST_SOURCE, SNAPSHOT_LIBRARY_FLAGS, SNAPSHOT_LIBRARY_SOURCE, backend};

const HOST_FILE: &str = "host.py";
const LIBRARY_FILE: &str = "library.so";
const SEMAPHORES: [(&str, &str); 2] =
    [("semaphores.c", include_str!("semaphores.c")), ("sitecustomize.py", include_str!("sitecustomize.py"))];
const PROCESS_WORDS: [&str; 2] = ["multiprocessing", "ProcessPoolExecutor"];

const INSPECT_PROGRAM: &str = include_str!("inspect_program.py");
const REPORT_FILE: &str = "imports.txt";

const HASH_SEED_VARIABLE: &str = "PYTHONHASHSEED";
/// Each needs a warm host of its own. With four, two strings keep their order in a set one time in eight.
const HASH_SEEDS: [&str; 4] = ["0", "1", "2", "3"];

/// For Python 2. It shows the error without a traceback of its own.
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

/// What refute adds to the build, for its key.
pub fn key_part() -> String {
    format!("{:?}", [PYTHON_HOST_SOURCE, INSPECT_PROGRAM].map(|source| xxh3_64(source.as_bytes())))
}

pub fn compile(job: &Job, dir: &Path) -> Result<BuildInfo, BuildError> {
    let mut info = job.run_compiler(dir, &[])?;
    let Some(python) = &job.tools.runtime else { return Ok(info) };
    let run = |script: &str, arguments: Vec<PathBuf>| {
        let start = [python.path.clone().into(), "-S".into(), "-c".into(), script.into()];
        job.compiler(dir)?
            .run(&start.into_iter().chain(arguments.into_iter().map(OsString::from)).collect::<Vec<_>>())
    };
    let (sources, report) = (&job.sources, dir.join(REPORT_FILE));
    let others =
        sources.files.keys().filter(|file| *file != sources.main() && is_code_of(Family::Python, file));
    let own = [sources.main()]
        .into_iter()
        .chain(others.map(PathBuf::as_path))
        .map(|file| dir.join(SOURCES).join(file));
    let version = python.version.rsplit(' ').next().unwrap_or_default().split('.');
    if version.map_while(|part| part.parse().ok()).collect::<Vec<u32>>()[..] < [3, 7][..] {
        run(CHECK_SYNTAX, own.take(1).collect())?;
        return Ok(BuildInfo { cold: Some("the warm host needs Python 3.7".to_owned()), ..info });
    }
    run(INSPECT_PROGRAM, [report.clone()].into_iter().chain(own).collect())?;
    let cache_error = |cause| job.context.cache.error(&cause);
    let report = fs::read(report).map_err(cache_error)?;
    let lines = || report.split(|&byte| byte == b'\n');
    let kinds = [
        ("own ", DependencyKind::Own),
        ("installed ", DependencyKind::Installed),
        ("search ", DependencyKind::SearchPath),
    ];
    let used = lines().filter_map(|line| {
        kinds.iter().find_map(|&(word, kind)| {
            Some((OsStr::from_bytes(line.strip_prefix(word.as_bytes())?).into(), kind))
        })
    });
    info.dependencies = job.dependencies(dir, used);
    info.depends_on_hashes = lines().any(|line| line == b"hashes");
    info.cold = job.mentions(&PROCESS_WORDS).then(|| "it may start processes of its own".to_owned());
    fs::write(dir.join(HOST_FILE), PYTHON_HOST_SOURCE).map_err(cache_error)?;
    Ok(info)
}

pub fn prepare_launch(job: &Job, entry: &Entry<BuildInfo>, launch: &mut LaunchTemplate) {
    let mut search_path = job.include_dirs(&entry.dir);
    let needs_semaphores = job.mentions(&PROCESS_WORDS) && backend().has_linux_hosts();
    if let Some(library) = needs_semaphores.then(|| native_library(job, &SEMAPHORES)).flatten() {
        launch.env.push(("LD_PRELOAD".to_owned(), library.join(LIBRARY_FILE).display().to_string()));
        search_path.push(library.join(SOURCES));
        launch.program.readable.push(library);
    }
    if !search_path.is_empty() {
        let folders = search_path.iter().map(|folder| folder.display().to_string());
        let folders: Vec<String> = folders.chain(job.language.env.get("PYTHONPATH").cloned()).collect();
        launch.env.push(("PYTHONPATH".to_owned(), folders.join(":")));
    }
    if !job.language.env.contains_key(HASH_SEED_VARIABLE) {
        let seeds = &HASH_SEEDS[..if entry.info.depends_on_hashes { HASH_SEEDS.len() } else { 1 }];
        launch.program.env_by_input =
            seeds.iter().map(|seed| (HASH_SEED_VARIABLE.into(), seed.into())).collect();
    }
    if job.may_run_warm(&entry.info, &["{source}"]) {
        // Without the library, runs are forked.
        let folder = backend()
            .has_linux_hosts()
            .then(|| native_library(job, &[("snapshots.c", SNAPSHOT_LIBRARY_SOURCE)]))
            .flatten();
        let library = folder.as_ref().map(|folder| folder.join(LIBRARY_FILE)).unwrap_or_default();
        let program = entry.dir.join(SOURCES).join(job.sources.main());
        launch.host = HostCommand::Forking(
            Placeholders::default().with_list("source", [entry.dir.join(HOST_FILE), library, program]),
        );
        launch.program.readable.extend(folder);
    }
}

/// The folder of the library that the first of `files` makes. Its entry records a failure too, so that the
/// compiler is asked only once.
fn native_library(job: &Job, files: &[(&str, &str)]) -> Option<PathBuf> {
    let context = job.context;
    let library = Job::internal(context, context.language_named("c").ok()?, files).ok()?;
    let key = library
        .sources
        .add_to(library.recipe_key("snapshot library"))
        .with_debug((SNAPSHOT_LIBRARY_FLAGS, LIBRARY_FILE));
    let entry = context.cache.get_or_make(&key, |dir| {
        library.sources.copy_into(&dir.join(SOURCES)).map_err(|cause| context.cache.error(&cause))?;
        let values = library.values(dir).with_list("flags", SNAPSHOT_LIBRARY_FLAGS);
        let command = ["{compiler}", "{flags}", "{source}", "-o", "{binary}"].map(String::from);
        match library.compiler(dir)?.run(&values.with("binary", dir.join(LIBRARY_FILE)).expand(&command)) {
            Err(BuildError::Compile { .. }) => Ok(false),
            other => other.map(|_| true),
        }
    });
    entry.ok().filter(|entry| entry.info).map(|entry| entry.dir)
}
