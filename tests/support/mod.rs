//! Runs the real binary in a folder of its own.

#![allow(dead_code, reason = "each test binary uses its own part of this")]

pub mod sum;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// A temporary working directory. Builds go to a cache that all tests share, unless it has its own.
pub struct Folder {
    folder: TempDir,
    own_cache: Option<TempDir>,
}

impl Folder {
    pub fn new() -> Self {
        Self { folder: tempfile::Builder::new().prefix("refute-test-").tempdir().unwrap(), own_cache: None }
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self::new();
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    /// A copy of the harness that ships with the project.
    pub fn shipped() -> Self {
        let folder = Self::new();
        for name in ["harness.toml", "solutions", "cases", "tools"] {
            folder.copy(&Path::new(REPOSITORY).join(name), name);
        }
        folder
    }

    /// For tests of what is built or remembered.
    pub fn with_own_cache(self) -> Self {
        Self { own_cache: Some(tempfile::tempdir().unwrap()), ..self }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn cache(&self) -> PathBuf {
        let shared = || Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        self.own_cache.as_ref().map_or_else(shared, |cache| cache.path().to_owned())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Copies a file or a folder to `name`.
    pub fn copy(&self, source: &Path, name: &str) {
        if !source.is_dir() {
            return self.write(name, fs::read(source).unwrap());
        }
        for entry in source.read_dir().unwrap().map(Result::unwrap) {
            self.copy(&entry.path(), &format!("{name}/{}", entry.file_name().to_str().unwrap()));
        }
    }

    /// The files under `name`, relative to it and sorted.
    pub fn files(&self, name: &str) -> Vec<String> {
        let root = self.path().join(name);
        let entries = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().flatten();
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files.map(|file| file.path().strip_prefix(&root).unwrap().to_string_lossy().into_owned()).collect()
    }

    pub fn command(&self, args: &[impl AsRef<OsStr>]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_refute"));
        command
            .args(args)
            .current_dir(self.path())
            .stdin(Stdio::null())
            .env("XDG_CONFIG_HOME", self.path().join(".config"))
            .env("REFUTE_CACHE_DIR", self.cache());
        for name in ["GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "CLICOLOR_FORCE", "NO_COLOR"] {
            command.env_remove(name);
        }
        command
    }

    /// Runs `refute` with a line that is split as a shell would split it.
    pub fn refute(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(&shlex::split(line).unwrap()))
    }

    /// The JSON of a run that must end with `status`.
    #[track_caller]
    pub fn json(&self, line: &str, status: i32) -> Value {
        self.refute(&format!("{line} --format json")).exits(status).json()
    }
}

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.all());
        self
    }

    /// On stdout or on stderr.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.all().contains(text), "expected {text:?} in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.all().contains(text), "did not expect {text:?} in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in:\n{}", self.all()))
    }

    fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

/// The result of the solution whose path ends with `name`.
#[track_caller]
pub fn solution<'a>(report: &'a Value, name: &str) -> &'a Value {
    let problems = report["problems"].as_array().unwrap().iter();
    let mut solutions = problems.flat_map(|problem| problem["solutions"].as_array().unwrap());
    let found = solutions.find(|solution| solution["path"].as_str().unwrap().ends_with(name));
    found.unwrap_or_else(|| panic!("no {name} in {report:#}"))
}

/// Whether an optional toolchain is on the `PATH`. `.ci/run` installs them all, and has a missing one fail the test.
pub fn has(program: &str) -> bool {
    let is_there = which::which(program).is_ok();
    assert!(is_there || std::env::var_os("REFUTE_TEST_EVERYTHING").is_none(), "{program} is not installed");
    is_there
}
