//! One problem in a harness of its own, and refute's commands on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use serde_json::Value;
use tempfile::TempDir;

use crate::Result;
use crate::corpus::{Problem, name_of};

pub struct Workbench<'a> {
    pub problem: &'a Problem,
    pub seed: u64,
    binary: &'a Path,
    folder: TempDir,
}

impl<'a> Workbench<'a> {
    /// The harness holds the description and the reference, and nothing else.
    pub fn new(binary: &'a Path, problem: &'a Problem, seed: u64) -> Result<Self> {
        let bench = Self { problem, seed, binary, folder: tempfile::tempdir()? };
        bench.write("harness.toml", format!("[problems.{}]\n{}", problem.name, problem.settings))?;
        bench.add_solution("", &problem.reference)?;
        Ok(bench)
    }

    /// Stores inputs that are made elsewhere. It gives a note on them.
    pub fn store(&self, inputs: impl Iterator<Item = String>) -> Result<String> {
        for (number, input) in inputs.enumerate() {
            self.write(&format!("cases/{}/{number}.in", self.problem.name), input)?;
        }
        if self.refute(&["validate", &self.problem.name])?["ok"] != true {
            return Err(format!("a uniform input of {} is invalid", self.problem.name).into());
        }
        self.size()
    }

    /// Runs `gen` with these solutions expected to fail. It gives a note on the set.
    pub fn generate(&self, cases: usize, shown: &[PathBuf]) -> Result<String> {
        shown.iter().try_for_each(|solution| self.add_solution("rejected", solution))?;
        let started = Instant::now();
        let report = self.refute(&["gen", "--cases", &cases.to_string()])?;
        let (set, seconds) = (&report["problems"][0], started.elapsed().as_secs_f64());
        if set["cases"].as_array().is_none_or(|made| made.is_empty() || made.len() > cases) {
            return Err(format!("gen did not write a set of at most {cases} cases: {report:#}").into());
        }
        let Value::Object(mutants) = &set["mutants"] else { return Err("gen gave no mutation score".into()) };
        let (stopped, surviving) = (&mutants["stopped"], &mutants["surviving"]);
        Ok(format!("{} {seconds:5.1} s   mutants: {stopped} stopped, {surviving} surviving", self.size()?))
    }

    /// Whether a stored case stops the solution.
    pub fn stops(&self, solution: &Path) -> Result<bool> {
        Ok(self.judge("test", solution, &[])?["verdict"] != "AC")
    }

    pub fn stress_refutes(&self, solution: &Path) -> Result<bool> {
        Ok(self.judge("stress", solution, &["--no-shrink", "--no-save"])?["verdict"] != "AC")
    }

    /// How `slow` found a time-out, if it did.
    pub fn time_out(&self, solution: &Path) -> Result<Option<String>> {
        let result = self.judge("slow", solution, &["--time", "30s"])?;
        let seconds = result["search"]["seconds"].as_f64().unwrap_or(f64::NAN);
        let purpose = result["slowest"]["purpose"].as_str().unwrap_or_default();
        Ok((result["verdict"] == "TLE").then(|| format!("TLE in {seconds:.1} s, on {purpose}")))
    }

    fn judge(&self, command: &str, solution: &Path, flags: &[&str]) -> Result<Value> {
        let file = solution.to_string_lossy();
        let mut report =
            self.refute(&[&[command, &file, "--problem", &self.problem.name], flags].concat())?;
        let result = report["problems"][0]["solutions"][0].take();
        if matches!(result["verdict"].as_str(), None | Some("CE" | "SKIPPED")) {
            return Err(format!("{file} did not run: {}", result["message"]).into());
        }
        Ok(result)
    }

    fn refute(&self, words: &[&str]) -> Result<Value> {
        let mut command = Command::new(self.binary);
        command.args(words).args(["--format", "json", "--seed", &self.seed.to_string()]);
        command.env("REFUTE_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        let output = command.current_dir(&self.folder).env_remove("GITHUB_ACTIONS").output()?;
        if !matches!(output.status.code(), Some(0 | 1)) {
            let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
            return Err(format!("{command:?} ended with {}\n{said:.2000}", output.status).into());
        }
        Ok(serde_json::from_slice(&output.stdout)?)
    }

    fn size(&self) -> Result<String> {
        let files = walkdir::WalkDir::new(self.folder.path().join("cases")).into_iter();
        let bytes = files.map(|file| Ok(file?.metadata()?.len())).sum::<Result<u64>>()?;
        Ok(format!("{:5.1} MB", bytes as f64 / f64::from(1 << 20)))
    }

    fn add_solution(&self, folder: &str, source: &Path) -> Result<()> {
        self.write(
            &format!("solutions/{}/{folder}/{}", self.problem.name, name_of(source)),
            fs::read(source)?,
        )
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().ok_or("a file has a folder")?)?;
        Ok(fs::write(path, contents)?)
    }
}
