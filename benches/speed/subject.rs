//! refute itself, timed from outside.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::process::{Result, run};
use crate::workload::Workload;

pub struct Refute {
    pub binary: PathBuf,
    pub cache: PathBuf,
}

pub struct Search {
    /// Distinct inputs that went through both programs, for each second of the whole command.
    pub rate: f64,
    pub own_share: f64,
}

impl Refute {
    pub fn command(&self, workload: &Workload, words: &str) -> Command {
        let mut command = workload.command(&self.binary, words);
        command.args(["--seed", "1", "--input", &workload.description()]);
        command.env("REFUTE_CACHE_DIR", &self.cache).env_remove("GITHUB_ACTIONS");
        command
    }

    /// Fills the cache.
    pub fn build(&self, workload: &Workload) -> Result<()> {
        self.search(workload, "--cases 1").map(drop)
    }

    pub fn search(&self, workload: &Workload, flags: &str) -> Result<Search> {
        let [reference, candidate] = workload.sources();
        let words = format!("stress {candidate} --ref {reference} --format json {flags}");
        let finished = run(&mut self.command(workload, &words), 0)?;
        let report: Value = serde_json::from_str(finished.text())?;
        let cases =
            report["problems"][0]["solutions"][0]["cases"].as_f64().ok_or("the report has no cases")?;
        Ok(Search { rate: cases / finished.seconds, own_share: finished.own_share })
    }

    /// Seconds until the command ends with a counterexample.
    pub fn refute(&self, workload: &Workload, wrong: &str) -> Result<f64> {
        let words = format!("stress {wrong} --ref {}", workload.sources()[0]);
        Ok(run(&mut self.command(workload, &words), 1)?.seconds)
    }

    /// Headers are precompiled by a process that outlives the command.
    pub fn wait_for_background_builds(&self) -> Result<()> {
        let binary = self.binary.canonicalize()?;
        let is_ours =
            |process: std::fs::DirEntry| process.path().join("exe").read_link().is_ok_and(|it| it == binary);
        while std::fs::read_dir("/proc")?.flatten().any(is_ours) {
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
        Ok(())
    }
}
