//! Runs the shards of one command as a Slurm job array, and merges what they find.

mod client;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::shards::{Part, join, refuse_strangers};
use crate::exec;
use crate::problem::write_new;
use crate::workflow::{Event, Events, Extent, Report, SetupError};
use client::{Job, State};

const TASK_SCRIPT: &str = include_str!("task.sh");
/// The controller is asked ever less often, since it serves a whole cluster.
const POLLS: std::ops::Range<Duration> = Duration::from_millis(500)..Duration::from_secs(15);
/// How long the controller may be out of reach.
const OUTAGE: Duration = Duration::from_secs(120);
/// How long cancelled tasks get to write what they know.
const WINDING_DOWN: Duration = Duration::from_secs(5);
/// How long a network file system may take to show a finished task's file.
const FILE_DELAY: Duration = Duration::from_secs(30);
const FAILURES_EXPLAINED: usize = 3;
const LOG_LINES: usize = 8;

pub struct JobArray {
    pub command: &'static str,
    pub seed: u64,
    pub tasks: u64,
    pub sbatch_options: Vec<String>,
    /// `None` gives each task as many workers as Slurm gives it processors.
    pub jobs: Option<u64>,
    pub no_skip: bool,
    /// What follows `refute` in every task, beside its shard, its jobs and its format.
    pub arguments: Vec<OsString>,
}

pub fn run_on_slurm(array: &JobArray, events: &dyn Events) -> Result<Report, SetupError> {
    let started = Instant::now();
    let system =
        |error: std::io::Error| SetupError::Slurm(format!("cannot prepare the job in this folder: {error}"));
    // The nodes see the working directory, as they must for the sources, but seldom this machine's /tmp.
    let scratch = tempfile::Builder::new().prefix(".refute-slurm-").tempdir_in(".").map_err(system)?;
    let folder = PathBuf::from(scratch.path().file_name().unwrap_or_default());
    write_new(&folder.join(".gitignore"), b"*\n")?;
    write_new(&folder.join("task.sh"), TASK_SCRIPT.as_bytes())?;
    let job = Job::submit(array, &folder, &std::env::current_exe().map_err(system)?)?;
    events.emit(Event::Notice(&format!("submitted Slurm job {}, an array of {} tasks", job.id, array.tasks)));

    let states = wait(&job, array.tasks, events);
    if exec::interrupted() || states.is_err() {
        cancel(&job, events);
    }
    let (parts, failures) = gather(&folder, array.tasks, states.as_ref().unwrap_or(&BTreeMap::new()));
    let strangers = refuse_strangers(&parts);
    let trouble = states.and(strangers.clone()).err().map(|error| error.to_string());
    let trouble = trouble.or_else(|| explain(&failures, array.tasks).filter(|_| !exec::interrupted()));
    let extent = if trouble.is_none() && !exec::interrupted() { Extent::Whole } else { Extent::Part };
    let mut report = Report {
        command: array.command.to_owned(),
        seed: array.seed,
        seconds: started.elapsed().as_millis() as f64 / 1000.0,
        interrupted: exec::interrupted(),
        ..join(
            if strangers.is_ok() { parts.into_iter().map(|part| part.report).collect() } else { Vec::new() },
            extent,
        )
    };
    if let Some(trouble) = trouble {
        let _ = scratch.keep();
        let message =
            format!("{trouble}\nthe results and logs of job {} are in {}/", job.id, folder.display());
        report.error = Some(SetupError::Slurm(message).report());
    }
    report.refuse_skips(array.no_skip);
    report.aggregate();
    Ok(report)
}

/// The last known state of each task, once none is left to run or an interrupt has come.
fn wait(job: &Job, tasks: u64, events: &dyn Events) -> Result<BTreeMap<u64, State>, SetupError> {
    let (started, mut last_answer) = (Instant::now(), Instant::now());
    let (mut states, mut said) = (BTreeMap::new(), String::new());
    while !exec::interrupted() {
        match job.states() {
            Ok(listed) => {
                let count = |is_counted: fn(&State) -> bool| {
                    listed.values().filter(|it| is_counted(it)).count() as u64
                };
                let (unfinished, waiting) = (count(|it| !it.is_over()), count(State::is_waiting));
                let done = tasks.saturating_sub(unfinished);
                let mut text = format!(
                    "{done} of {tasks} tasks done, {} running, {waiting} waiting",
                    unfinished - waiting
                );
                text.extend(listed.values().find_map(State::obstacle).map(|reason| format!(" ({reason})")));
                if text != said {
                    events.emit(Event::Status {
                        task: &format!("job {}", job.id),
                        fraction: done as f64 / tasks as f64,
                        detail: &text,
                    });
                }
                states.extend(listed);
                if unfinished == 0 {
                    break;
                }
                (said, last_answer) = (text, Instant::now());
            }
            Err(error) if last_answer.elapsed() > OUTAGE => return Err(error),
            Err(_) => {}
        }
        let next_poll = Instant::now() + (started.elapsed() / 20).clamp(POLLS.start, POLLS.end);
        while Instant::now() < next_poll && !exec::interrupted() {
            std::thread::sleep(Duration::from_millis(20));
        }
    }
    Ok(states)
}

fn cancel(job: &Job, events: &dyn Events) {
    if let Err(error) = job.cancel() {
        return events.emit(Event::Warning(&format!("job {} may still be running: {error}", job.id)));
    }
    events.emit(Event::Notice(&format!("cancelled Slurm job {}", job.id)));
    let deadline = Instant::now() + WINDING_DOWN;
    while Instant::now() < deadline && job.states().is_ok_and(|states| !states.values().all(State::is_over)) {
        std::thread::sleep(POLLS.start / 2);
    }
}

/// The results that there are, and what went wrong with each task that has no whole one.
fn gather(folder: &Path, tasks: u64, states: &BTreeMap<u64, State>) -> (Vec<Part>, Vec<String>) {
    let (mut parts, mut failures, deadline) = (Vec::new(), Vec::new(), Instant::now() + FILE_DELAY);
    for task in 1..=tasks {
        let (path, state) = (folder.join(format!("{task}.json")), states.get(&task));
        let mut part = Part::read(&path);
        while part.is_err()
            && state.is_some_and(State::has_succeeded)
            && Instant::now() < deadline
            && !exec::interrupted()
        {
            std::thread::sleep(POLLS.start);
            part = Part::read(&path);
        }
        let fault = match &part {
            Ok(part) if part.report.interrupted => Some("it was stopped before its end".to_owned()),
            Ok(_) => None,
            Err(_) if path.metadata().map_or(true, |file| file.len() == 0) => {
                Some("it left no result".to_owned())
            }
            Err(error) => Some(error.to_string()),
        };
        failures.extend(fault.map(|fault| {
            let state = state.filter(|state| state.is_over()).map(|state| format!(" ({})", state.name));
            let log = fs::read(folder.join(format!("{task}.log"))).unwrap_or_default();
            let log = String::from_utf8_lossy(&log);
            let last_words: Vec<String> =
                log.lines().rev().take(LOG_LINES).map(|line| format!("\n    {line:.200}")).collect();
            format!(
                "task {task}{}: {fault}{}",
                state.unwrap_or_default(),
                last_words.into_iter().rev().collect::<String>()
            )
        }));
        parts.extend(part);
    }
    (parts, failures)
}

fn explain(failures: &[String], tasks: u64) -> Option<String> {
    let first: String =
        failures.iter().take(FAILURES_EXPLAINED).map(|failure| format!("\n  {failure}")).collect();
    (!failures.is_empty()).then(|| {
        format!("{} of {tasks} Slurm tasks failed, so the result is not whole{first}", failures.len())
    })
}
