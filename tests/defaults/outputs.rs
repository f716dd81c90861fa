//! refute replaces or removes only what it made.

use std::process::Stdio;

use crate::flags_of;
use crate::support::sum::{INPUT, harness, pair};
use crate::support::{Folder, Outcome};

/// A way to run each command to its end.
const COMMANDS: [&str; 19] = [
    "check --cases 0",
    "test solutions/sum/reference.c",
    "run solutions/sum/reference.c cases/sum/samples/1.in",
    "stress solutions/sum/reference.c --cases 1",
    "shrink solutions/sum/reference.c --from cases/sum/samples/1.in",
    "sample",
    "validate",
    "gen --cases 1 --mutants 0",
    "audit --cases 1 --mutants 0",
    "slow solutions/sum/reference.c --cases 1",
    "import cases/sum",
    "export --to oj",
    "init other",
    "listen --count 0 --port 0",
    "merge shard.json",
    "describe",
    "template checker",
    "doctor",
    "completions bash",
];

const USERS_FILES: [(&str, &str); 5] = [
    ("script", "#!/bin/sh\nexit 1\n"),
    ("statement.html", "<!DOCTYPE html><html lang=\"en\"><head><title>A. Sum</title></head></html>"),
    ("problem.xml", "<?xml version=\"1.0\"?>\n<testsuites name=\"mine\"/>"),
    ("notes.json", "{\"baseline\": 1, \"problems\": {\"a\": 1}}"),
    ("worst.in", "1 2\n"),
];

#[test]
fn no_flag_that_names_a_path_changes_a_users_file() {
    let folder = harness();
    folder.write("shard.json", folder.refute("check --cases 0 --shard 1/1 --format json").stdout);
    let help = folder.refute("--help").stdout;
    let commands = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let mut writers = Vec::new();
    for command in commands.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help") {
        let line = COMMANDS.iter().find(|line| line.split(' ').next() == Some(command));
        let line = line.unwrap_or_else(|| panic!("add a way to run `{command}`"));
        let names_a_path = |(_, value): &(_, String)| ["FILE", "DIR", "PATH"].contains(&value.as_str());
        for (flag, _) in flags_of(command).into_iter().filter(names_a_path) {
            let fresh = format!("new-{command}{flag}");
            folder.refute(&format!("{line} {flag} {fresh}"));
            if !folder.path().join(&fresh).exists() {
                continue;
            }
            for (name, text) in USERS_FILES {
                folder.write(name, text);
                folder.refute(&format!("{line} {flag} {name}")).exits(2).says(name);
                assert_eq!(folder.read(name), text, "{command} {flag}");
            }
            writers.push(format!("{command} {flag}"));
        }
    }
    for known in [
        "check --html",
        "merge --junit",
        "test --save-baseline",
        "check --csv",
        "slow --out",
        "export --out",
        "sample --out",
    ] {
        assert!(writers.contains(&known.to_owned()), "`{known}` wrote nothing");
    }
}

#[test]
fn its_own_outputs_and_empty_files_are_replaced_but_not_by_another_kind() {
    let folder = harness();
    let line = "check --cases 0 --html page --junit results --save-baseline base";
    folder.write("page", "");
    folder.refute(line).exits(0);
    folder.refute(line).exits(0);
    folder.refute("check --cases 0 --html base").exits(2).says("is not a page");
    folder.refute("test solutions/sum/reference.c --save-baseline base").exits(2).says("of `refute check`");
}

#[test]
fn slow_replaces_its_own_input_until_somebody_edits_it() {
    let folder = pair("");
    let line = |seed| format!("slow mine.c {INPUT} --cases 2 --out worst.in --seed {seed}");
    folder.refute(&line(1)).exits(0);
    folder.refute(&line(2)).exits(0);
    folder.write("worst.in", "0 0\n");
    folder.refute(&line(1)).exits(2).says("worst.in");
    folder.refute(&format!("slow {INPUT} --out right.c mine.c")).exits(2).says("right.c");
}

#[test]
fn a_plain_gen_keeps_the_size_and_the_seed_of_the_stored_set() {
    let folder = harness();
    let first = folder.json("gen --cases 3 --seed 7 --mutants 0", 0);
    assert_eq!(folder.json("gen", 0)["problems"][0]["cases"], first["problems"][0]["cases"]);
    assert_eq!(folder.json("gen --cases 2", 0)["problems"][0]["recipe"]["seed"], 7);
}

#[test]
fn imports_and_inits_at_the_same_time_lose_nothing() {
    let folder = Folder::with(&[("h/harness.toml", ""), ("t/1.in", "1\n"), ("t/1.out", "1\n")]);
    let start = |number: usize| {
        let id = format!("p{number}x");
        let words = if number.is_multiple_of(2) {
            vec!["import", "../t", "--problem", &id]
        } else {
            vec!["init", &id, "../t"]
        };
        let mut command = folder.command(&[&words[..], &["-C", "h", "--time-limit", "3s"]].concat());
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for child in Vec::from_iter((0..12).map(start)) {
        Outcome::from(child.wait_with_output().unwrap()).exits(0);
    }
    assert_eq!(folder.read("h/harness.toml").matches("time_limit = \"3s\"").count(), 12);
}

#[test]
fn an_import_that_is_killed_leaves_nothing_in_the_harness() {
    let folder = Folder::with(&[
        ("h/harness.toml", ""),
        ("p/problem.yaml", "name: P\n"),
        ("p/data/secret/1.in", "1\n"),
        ("p/data/secret/1.ans", "1\n"),
        ("p/submissions/accepted/slow.c", "#include <unistd.h>\nint main(void) { sleep(20); }\n"),
    ])
    .with_own_cache();
    let mut child = folder.command(&["-C", "h", "import", "../p"]).stderr(Stdio::null()).spawn().unwrap();
    let files = || walkdir::WalkDir::new(folder.cache()).into_iter().flatten();
    while !files().any(|file| file.file_name() == "1.in") {
        assert!(child.try_wait().unwrap().is_none(), "it ended before anything was staged");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(folder.path().join("h").read_dir().unwrap().count(), 1);
}
