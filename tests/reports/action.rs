//! The scripts of `action.yml`, given what a runner would give them.

use std::collections::HashMap;
use std::process::Command;

use crate::support::{Folder, Outcome, REPOSITORY};
use crate::{WRONG_ON_SEVEN, team};

/// The outcome of the main step, and the outputs of both.
fn act(folder: &Folder, runner: &Folder, command: &str, shard: &str) -> (Outcome, HashMap<String, String>) {
    let step = |name: &str| {
        let mut bash = Command::new("bash");
        bash.arg(format!("{REPOSITORY}/.github/action/{name}.sh")).current_dir(folder.path());
        bash.envs([("GITHUB_ACTIONS", "true"), ("GITHUB_ACTION_PATH", REPOSITORY), ("SHARD", shard)]);
        bash.envs(["GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"].map(|name| (name, runner.path().join(name))));
        bash
    };
    let outputs = || -> HashMap<String, String> {
        let pair = |line: &str| line.split_once('=').map(|(key, value)| (key.to_owned(), value.to_owned()));
        runner.read("GITHUB_OUTPUT").lines().filter_map(pair).collect()
    };
    Outcome::of(step("plan").env("NAME", "refute").env("RUNNER_TEMP", runner.path())).exits(0);
    let (mut run, plan) = (step("run"), outputs());
    run.envs([("REFUTE", env!("CARGO_BIN_EXE_refute")), ("COMMAND", command), ("DIRECTORY", ".")]);
    run.envs([("REPORTS", &plan["reports"]), ("DOWNLOADS", &plan["downloads"])]);
    (Outcome::of(run.env("REFUTE_CACHE_DIR", folder.cache())), outputs())
}

#[test]
fn the_command_is_split_at_quotes_and_never_reaches_a_shell() {
    let (folder, runner) = (team(&[("seven.c", WRONG_ON_SEVEN)]), Folder::new());
    let (outcome, outputs) = act(&folder, &runner, "check --where 'a < 7'\n --html '$(touch x)'", "");
    outcome.exits(0);
    assert!(folder.read("$(touch x)").contains("seven.c") && !folder.path().join("x").exists());
    assert_eq!(outputs["status"], "0");
    assert_eq!(runner.files("refute/reports"), ["refute/junit.xml"]);
}

#[test]
fn shards_leave_artifacts_that_the_merge_joins() {
    let (folder, last) = (team(&[("seven.c", WRONG_ON_SEVEN)]), Folder::new());
    for shard in ["1/2", "2/2"] {
        act(&folder, &last, "merge", "").0.exits(2);
        let runner = Folder::new();
        let (_, outputs) = act(&folder, &runner, "check --cases 0", shard);
        assert!(outputs["artifact"].starts_with("refute-shard-"));
        last.copy(outputs["reports"].as_ref(), &format!("refute/downloads/refute/{}", outputs["artifact"]));
    }
    let (outcome, outputs) = act(&folder, &last, "merge --no-skip", "");
    outcome.exits(1).says("::error file=");
    assert_eq!(outputs["status"], "1");
    assert_eq!(last.files("refute/reports"), ["refute/junit.xml", "refute/report.html"]);
    assert!(last.read("GITHUB_STEP_SUMMARY").contains("merged from 2 shards"));
}
