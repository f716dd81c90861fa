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

    /// For each solution, its verdict if a stored case stops it.
    pub fn stops(&self, solutions: &[PathBuf]) -> Result<Vec<Option<String>>> {
        let verdict = |result: &Value| result["verdict"].as_str().filter(|&it| it != "AC").map(str::to_owned);
        Ok(self.judge("test", solutions, &[])?.iter().map(verdict).collect())
    }

    pub fn stress_refutes(&self, solution: &Path) -> Result<bool> {
        Ok(self.judge("stress", &[solution.to_owned()], &["--no-shrink", "--no-save"])?[0]["verdict"] != "AC")
    }

    /// For each solution, how `slow` found a time-out, if it did.
    pub fn time_outs(&self, solutions: &[PathBuf]) -> Result<Vec<Option<String>>> {
        let how = |result: &Value| {
            let seconds = result["search"]["seconds"].as_f64().unwrap_or(f64::NAN);
            let purpose = result["slowest"]["purpose"].as_str().unwrap_or_default();
            (result["verdict"] == "TLE").then(|| format!("TLE in {seconds:.1} s, on {purpose}"))
        };
        Ok(self.judge("slow", solutions, &["--time", "30s"])?.iter().map(how).collect())
    }

    /// The results, in the order of `solutions`.
    fn judge(&self, command: &str, solutions: &[PathBuf], flags: &[&str]) -> Result<Vec<Value>> {
        let files: Vec<&str> = solutions.iter().filter_map(|path| path.to_str()).collect();
        let report =
            self.refute(&[&[command, "--problem", &self.problem.name], &files[..], flags].concat())?;
        let results = report["problems"][0]["solutions"].as_array().ok_or("the report has no solutions")?;
        let result_of = |solution: &PathBuf| {
            let name = name_of(solution);
            let is_its = |result: &&Value| result["path"].as_str().is_some_and(|path| path.ends_with(&name));
            let has_run = |result: &&Value| result["verdict"] != "CE" && result["verdict"] != "SKIPPED";
            let result = results.iter().find(is_its).filter(has_run);
            result.cloned().ok_or_else(|| format!("{name} did not run: {report:#}").into())
        };
        solutions.iter().map(result_of).collect()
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
