//! The other stress testers, each at its best settings.

use std::ffi::OsString;
use std::fs;
use std::time::UNIX_EPOCH;

use serde_json::json;

use crate::process::{Result, on_path, rate_of_lines, run};
use crate::workload::{Language, Workload, python};

const SHELL_LOOP: &str = "for ((i = 0; ; i++)); do
    ./generator $i > in; ./Reference < in > expected; ./Candidate < in > got; cmp -s expected got || exit 1
    echo passed
done";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Peer {
    ShellLoop,
    OnlineJudgeTools,
    Quicktest,
    Stressed,
}

impl Peer {
    pub const ALL: [Self; 4] = [Self::ShellLoop, Self::OnlineJudgeTools, Self::Quicktest, Self::Stressed];

    /// Its name, its program, and how to install that.
    fn facts(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::ShellLoop => ("shell loop", "bash", "apt install bash"),
            Self::OnlineJudgeTools => {
                ("online-judge-tools", "oj", "pip install online-judge-tools setuptools")
            }
            Self::Quicktest => ("quicktest", "quicktest", "cargo install quicktest"),
            Self::Stressed => ("stressed", "stressed", "cargo install stressed"),
        }
    }

    pub fn name(self) -> &'static str {
        self.facts().0
    }

    /// How to install it, if it is not on the `PATH`.
    pub fn missing(self) -> Option<&'static str> {
        let (_, program, install) = self.facts();
        on_path(program).is_none().then_some(install)
    }

    /// Cases a second over about `seconds`, leaving out its start and its builds.
    pub fn rate(self, workload: &Workload, seconds: f64) -> Result<f64> {
        let [reference, candidate] = workload.sources();
        let command = |words: &str| workload.command(self.facts().1, words);
        match self {
            Self::ShellLoop => rate_of_lines(command("-c").arg(SHELL_LOOP), "passed", seconds),
            Self::OnlineJudgeTools => {
                let jobs = std::thread::available_parallelism()?;
                let programs = "--hack-expected ./Reference --hack-actual ./Candidate ./generator";
                let mut command = command(&format!("generate-input -j {jobs} {programs} {jobs}"));
                prevent_update_check(workload)?;
                rate_of_lines(command.env("XDG_CACHE_HOME", &workload.folder), "hack...", seconds)
            }
            Self::Quicktest => {
                let mut command =
                    command(&format!("cmp -t {candidate} -c {reference} -g generator.c --tc 1000000"));
                // It writes its settings to the home folder, where rustup also looks for its toolchains.
                let rustup = std::env::var_os("RUSTUP_HOME");
                let rustup = rustup.or_else(|| Some(std::env::home_dir()?.join(".rustup").into()));
                command.env("HOME", &workload.folder).envs(rustup.map(|home| ("RUSTUP_HOME", home)));
                if workload.language == Language::Python {
                    command.env("PATH", path_with_real_python()?);
                }
                rate_of_lines(&mut command, "] Finished in", seconds)
            }
            Self::Stressed => {
                let mut cases = 4;
                loop {
                    let words = format!("--no-progress -s ./generator -c ./Reference ./Candidate -n {cases}");
                    let took = run(&mut command(&words), 0)?.seconds;
                    if took > seconds * 0.6 {
                        return Ok(f64::from(cases) / took);
                    }
                    cases = ((f64::from(cases) * seconds / took) as u32).min(cases * 30);
                }
            }
        }
    }
}

/// online-judge-tools asks the network for its newest version, unless its cache has a recent answer.
fn prevent_update_check(workload: &Workload) -> Result<()> {
    let answer = json!({ "time": UNIX_EPOCH.elapsed()?.as_secs(), "version": "0.0.0" });
    let cache = json!({ "online-judge-tools": answer, "online-judge-api-client": answer });
    fs::create_dir_all(workload.folder.join("online-judge-tools"))?;
    workload.write("online-judge-tools/pypi.json", &cache.to_string())
}

fn path_with_real_python() -> Result<OsString> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let first = python()?.parent().map(ToOwned::to_owned);
    Ok(std::env::join_paths(first.into_iter().chain(std::env::split_paths(&path)))?)
}
