//! Builds that only speed up later ones. A process of the lowest priority makes them, and may outlive refute,
//! so they hold up neither a result nor the prompt.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::cache::{Cache, Key};
use super::compiler::Compiler;
use super::dependencies::parse_depfile;
use super::error::BuildError;
use super::installation::is_system_path;
use crate::exec::Sandbox;

/// Makes this executable do the builds that it holds, as JSON.
const TASKS_VARIABLE: &str = "REFUTE_BACKGROUND_BUILDS";
/// A run with this many builds that want a header may have many more, and gains by starting on it now.
const WANTED_OFTEN: usize = 6;
/// Time for whoever removes a temporary cache after refute to do so.
const DELAY: Duration = Duration::from_secs(1);
const LOWEST_PRIORITY: i32 = 19;
pub const DEPFILE: &str = "dependencies.d";

/// One header to precompile. Its entry records whether it can be used, so that it is tried only once.
#[derive(Serialize, Deserialize)]
pub struct HeaderTask {
    pub cache_root: PathBuf,
    pub recipe: String,
    pub header: String,
    pub command: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub readable: Vec<PathBuf>,
    pub sandbox: Sandbox,
}

impl HeaderTask {
    pub fn key(recipe: &str) -> Key {
        Key::new("precompiled header").with(recipe)
    }

    fn run(self) {
        let Self { cache_root, recipe, header, command, env, readable, sandbox } = self;
        let Some(cache) = cache_root.join("entries").is_dir().then(|| Arc::new(Cache::open(cache_root)))
        else {
            return;
        };
        let key = Self::key(&recipe);
        if cache.is_being_made(&key) {
            return;
        }
        let _ = cache.get_or_make(&key, |dir| {
            // gcc reads this file in place of the precompiled one when the header is included a second time.
            let path = dir.join(&header);
            fs::create_dir_all(path.parent().unwrap_or(dir))
                .and_then(|()| fs::write(&path, format!("#include_next <{header}>\n")))
                .map_err(|cause| cache.error(&cause))?;
            let (cwd, writable) = (dir.to_owned(), vec![dir.to_owned()]);
            let compiler =
                Compiler { cache: cache.clone(), cwd, env, time: None, sandbox, readable, writable };
            match compiler.run(&command) {
                Err(BuildError::Compile { .. }) => return Ok(false),
                other => other?,
            };
            // A header of the user's in it would not be seen to change.
            let used = parse_depfile(&fs::read(dir.join(DEPFILE)).unwrap_or_default());
            let is_installed = |path: &PathBuf| {
                path.is_relative()
                    || is_system_path(path)
                    || path.components().any(|part| part.as_os_str() == "gcc")
            };
            Ok(used.iter().all(is_installed))
        });
    }
}

/// The tasks by their recipe, each with the number of builds that wanted it. Dropping starts those that wait.
#[derive(Default)]
pub struct BackgroundBuilds(Mutex<BTreeMap<String, (usize, Option<HeaderTask>)>>);

impl BackgroundBuilds {
    pub fn add(&self, task: HeaderTask) {
        let mut tasks = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (wanted, waiting) = tasks.entry(task.recipe.clone()).or_insert((0, Some(task)));
        *wanted += 1;
        if *wanted == WANTED_OFTEN {
            start(waiting.take().into_iter().collect());
        }
    }
}

impl Drop for BackgroundBuilds {
    fn drop(&mut self) {
        let tasks = std::mem::take(self.0.get_mut().unwrap_or_else(PoisonError::into_inner));
        if !crate::exec::interrupted() {
            start(tasks.into_values().filter_map(|(_, task)| task).collect());
        }
    }
}

/// A failure costs only speed.
fn start(tasks: Vec<HeaderTask>) {
    let Some(text) = serde_json::to_string(&tasks).ok().filter(|_| !tasks.is_empty()) else { return };
    let Ok(mut command) = crate::exec::backend().own_executable().map(Command::new) else { return };
    command.arg0("refute-precompile").env(TASKS_VARIABLE, text).current_dir("/").process_group(0);
    if let Ok(mut child) = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn() {
        // In watch mode refute goes on, and has to reap it.
        let _ = std::thread::Builder::new().spawn(move || child.wait());
    }
}

/// Does the builds if this process was started for them, and says whether it was.
pub fn run_background_builds() -> bool {
    let Ok(text) = std::env::var(TASKS_VARIABLE) else { return false };
    let _ = rustix::process::setpriority_process(None, LOWEST_PRIORITY);
    std::thread::sleep(DELAY);
    serde_json::from_str::<Vec<HeaderTask>>(&text).into_iter().flatten().for_each(HeaderTask::run);
    true
}
