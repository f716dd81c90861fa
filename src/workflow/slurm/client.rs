//! Slurm's own commands: `sbatch`, `squeue` and `scancel`.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use super::JobArray;
use crate::workflow::SetupError;

/// From the job state codes in `man squeue`. A task in any other state may yet run.
const FINAL_STATES: [&str; 9] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "TIMEOUT",
];

pub struct Job {
    pub id: String,
    cluster: Option<String>,
}

pub struct State {
    pub name: String,
    reason: String,
}

impl State {
    pub fn is_over(&self) -> bool {
        FINAL_STATES.contains(&self.name.as_str())
    }

    pub fn is_waiting(&self) -> bool {
        self.name == "PENDING"
    }

    pub fn has_succeeded(&self) -> bool {
        self.name == "COMPLETED"
    }

    /// What it waits for.
    pub fn obstacle(&self) -> Option<&str> {
        (self.is_waiting() && self.reason != "None").then_some(&self.reason)
    }
}

impl Job {
    /// `folder` is relative, holds `task.sh`, and gets each task's result and log.
    pub fn submit(array: &JobArray, folder: &Path, refute: &Path) -> Result<Self, SetupError> {
        let mut sbatch = Command::new("sbatch");
        // A later option outranks an earlier one: the user may change the first two, and not the last three.
        sbatch.arg("--job-name=refute").arg(format!("--output={}/%a.log", folder.display()));
        sbatch.args(&array.sbatch_options);
        sbatch.args(["--parsable", "--chdir=."]).arg(format!("--array=1-{}", array.tasks));
        sbatch.arg(folder.join("task.sh")).arg(folder).arg(array.tasks.to_string());
        sbatch.arg(array.jobs.map_or_else(|| "auto".to_owned(), |jobs| jobs.to_string()));
        let answer = output_of(sbatch.arg(refute).args(&array.arguments))?;
        let mut fields = answer.lines().last().unwrap_or_default().trim().split(';');
        let id = fields.next().filter(|id| id.parse::<u64>().is_ok());
        let id = id.ok_or_else(|| {
            SetupError::Slurm(format!("sbatch submitted no job; it said `{}`", answer.trim()))
        })?;
        Ok(Self { id: id.to_owned(), cluster: fields.next().map(str::to_owned) })
    }

    /// By task number. Slurm forgets a task some minutes after its end.
    pub fn states(&self) -> Result<BTreeMap<u64, State>, SetupError> {
        let mut squeue = self.command("squeue");
        squeue.args(["--noheader", "--array", "--states=all", "--format=%K %T %r", "--jobs", &self.id]);
        let listing = match output_of(&mut squeue) {
            Err(error) if error.to_string().contains("Invalid job id") => String::new(),
            listing => listing?,
        };
        let state = |line: &str| {
            let mut fields = line.trim().splitn(3, ' ');
            let (task, name) = (fields.next()?.parse().ok()?, fields.next()?.to_owned());
            Some((task, State { name, reason: fields.next().unwrap_or("None").to_owned() }))
        };
        Ok(listing.lines().filter_map(state).collect())
    }

    pub fn cancel(&self) -> Result<(), SetupError> {
        output_of(self.command("scancel").arg(&self.id)).map(drop)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.args(self.cluster.iter().map(|cluster| format!("--clusters={cluster}")));
        // The user's standing filters could hide the job, or make `scancel` ask a question.
        let is_filter = |name: &str| name.starts_with("SQUEUE_") || name.starts_with("SCANCEL_");
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_filter)) {
            command.env_remove(name);
        }
        command
    }
}

fn output_of(command: &mut Command) -> Result<String, SetupError> {
    let name = command.get_program().display().to_string();
    // In a group of its own, Ctrl-C cannot end `sbatch` between submitting a job and naming it.
    let output = command.stdin(Stdio::null()).process_group(0).output().map_err(|error| {
        SetupError::Slurm(match error.kind() {
            ErrorKind::NotFound => format!("--slurm needs Slurm's {name}, which is not on the PATH"),
            _ => format!("cannot start {name}: {error}"),
        })
    })?;
    if !output.status.success() {
        let words = String::from_utf8_lossy(&output.stderr);
        return Err(SetupError::Slurm(format!("{name} failed: {}", words.trim())));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
