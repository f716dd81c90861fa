//! `--watch`: runs a command again whenever one of its files is saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use super::context::Context;
use super::flags::Flags;
use super::status::Status;
use crate::problem::{HARNESS_FILE, Problem, files_under};
use crate::toolchain::{BuildRequest, Toolchains};
use crate::workflow::{SetupError, Subject};
use crate::{exec, report};

/// Polling sees every kind of save, also on the network and Windows drives that inotify is blind to.
const POLL_INTERVAL: Duration = Duration::from_millis(15);
/// With many files it polls less often, to leave the runs most of a core.
const IDLE_PER_POLL: u32 = 10;

type Stamp = Vec<(PathBuf, Option<(SystemTime, u64)>)>;

/// Files and folders, each with its state when it was first named.
#[derive(Default)]
struct Stamps(Mutex<BTreeMap<PathBuf, Stamp>>);

/// Where a command names its files. Without `--watch` it notes nothing.
pub struct Watched<'a>(Option<(&'a Stamps, &'a Toolchains)>);

/// Runs `command` once, or with `watch` until Ctrl-C. `named` are watched even if it cannot start.
pub fn watching<'a>(
    flags: &Flags,
    watch: bool,
    named: impl IntoIterator<Item = &'a PathBuf> + Clone,
    command: impl Fn(&Context, &Watched) -> Result<Status, SetupError>,
) -> Result<Status, SetupError> {
    if !watch {
        return command(&Context::new(flags)?, &Watched(None));
    }
    while !exec::has_signal() {
        let watched = Arc::new(Stamps::default());
        let description = flags.settings.input_file.as_ref().map(|file| file.value.clone());
        let here = std::env::current_dir().unwrap_or_default();
        watched.add_paths(
            named.clone().into_iter().cloned().chain(description).chain(flags.settings.reference.clone()),
        );
        watched.add_paths(here.ancestors().map(|folder| folder.join(HARNESS_FILE)));
        let stamps = Arc::clone(&watched);
        let run = |mut context: Context| {
            context.is_outdated = Arc::new(move || stamps.has_changed());
            command(&context, &Watched(Some((&watched, &context.toolchains))))
        };
        let is_running = AtomicBool::new(true);
        let outcome = std::thread::scope(|scope| {
            scope.spawn(|| {
                exec::set_cancelled(watched.wait_for_change(|| is_running.load(Ordering::Relaxed)))
            });
            let outcome = Context::new(flags).and_then(run);
            is_running.store(false, Ordering::Relaxed);
            outcome
        });
        exec::set_cancelled(false);
        if !watched.has_changed() {
            outcome.err().iter().for_each(|error| _ = super::fail(error, flags.format));
            if !exec::has_signal() {
                report::print_hint("watching for changes; Ctrl-C ends it");
            }
        }
        watched.wait_for_change(|| !exec::has_signal());
        // An editor may save in several steps.
        std::thread::sleep(POLL_INTERVAL / 2);
    }
    Ok(Status::Interrupted)
}

impl Watched<'_> {
    /// A solution that is added to their folders counts too.
    pub fn add_problems(&self, problems: &[Problem]) {
        for (problem, (stamps, _)) in problems.iter().zip(self.0.iter().cycle()) {
            stamps.add_paths([problem.root.join("solutions").join(&problem.id)]);
            self.add(&[Subject {
                problem: problem.clone(),
                solutions: problem.solutions.clone(),
                skipped: Vec::new(),
            }]);
        }
    }

    pub fn add(&self, subjects: &[Subject]) {
        let Some((stamps, toolchains)) = self.0 else { return };
        for Subject { problem, solutions, .. } in subjects {
            let solutions = solutions.iter().chain(&problem.reference).map(|it| (&it.path, &it.language));
            for (path, language) in
                solutions.chain(problem.tools().map(|tool| (&tool.program, &tool.language)))
            {
                stamps.add_paths([path.clone()]);
                let (language, include_dirs) = (language.clone(), problem.include_dirs.clone());
                let request = BuildRequest { language, include_dirs, ..BuildRequest::new(path) };
                stamps.add_paths(toolchains.files_of(&request).unwrap_or_default());
            }
            stamps.add_paths(
                problem.cases_dir.iter().chain(&problem.input_file).chain(&problem.graders).cloned(),
            );
        }
    }
}

impl Stamps {
    fn add_paths(&self, paths: impl IntoIterator<Item = PathBuf>) {
        for path in paths {
            self.lock().entry(path).or_insert_with_key(|path| stamp(path));
        }
    }

    /// False if `goes_on` ended the wait.
    fn wait_for_change(&self, goes_on: impl Fn() -> bool) -> bool {
        while goes_on() {
            let started = Instant::now();
            if self.has_changed() {
                return true;
            }
            std::thread::sleep(POLL_INTERVAL.max(started.elapsed() * IDLE_PER_POLL));
        }
        false
    }

    fn has_changed(&self) -> bool {
        self.lock().iter().any(|(path, known)| stamp(path) != *known)
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Stamp>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Regressions are left out, since a run that saves one would set off the next.
fn stamp(path: &Path) -> Stamp {
    let files = if path.is_dir() { files_under(path).unwrap_or_default() } else { vec![path.to_owned()] };
    let state = |file: &Path| file.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())));
    let regressions = path.join("regressions");
    files
        .into_iter()
        .filter(|file| !file.starts_with(&regressions))
        .map(|file| (file.clone(), state(&file)))
        .collect()
}
