//! The two promises: programs keep working, and stored data keeps opening.
//!
//! `fixtures/release-0.1.0` holds what that release wrote. Never edit those files.

#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;
use support::{Folder, REPOSITORY, solution};

fn release() -> Folder {
    let folder = Folder::new();
    folder.copy(&Path::new(REPOSITORY).join("tests/fixtures/release-0.1.0"), ".");
    folder
}

#[test]
fn its_harness_opens_whole() {
    let report = release().json("-C harness check --cases 20", 0);
    let wrong = solution(&report, "first_five.c");
    assert_eq!((&wrong["verdict"], &wrong["stored_cases"]), (&"WA".into(), &8.into()));
    assert_eq!(wrong["group_expectations"]["small"]["expect"][0], "AC");
    assert_eq!(report["problems"][0]["checker"], "tools/check.py");
    assert_eq!(report["problems"][0]["warnings"], Value::Array(Vec::new()));
    release().refute("-C harness validate").exits(0);
}

#[test]
fn its_manifest_is_up_to_date_until_something_changes() {
    let folder = release();
    let set = &folder.json("-C harness gen --check", 0)["problems"][0];
    assert_eq!((&set["state"], set["cases"].as_array().unwrap().len()), (&"fresh".into(), 7));
    folder.write("harness/tools/check.py", "# accepts all\n");
    folder.refute("-C harness gen --check").exits(1).says("tools/check.py has changed");
}

#[test]
fn its_baseline_is_compared_with_and_added_to() {
    let folder = release();
    let stored =
        || serde_json::from_str::<Value>(&folder.read("baseline.json")).unwrap()["problems"]["sum"].take();
    let report = folder.json("-C harness check --cases 0 --baseline ../baseline.json", 0);
    for (path, recorded) in stored()["solutions"].as_object().unwrap() {
        let now = solution(&report, path);
        assert_eq!(now["baseline"]["verdict"], recorded["verdict"]);
        assert_eq!(now["source_fingerprint"], recorded["source_fingerprint"]);
    }
    assert_eq!(report["problems"][0]["warnings"], Value::Array(Vec::new()));
    let plain = || stored()["solutions"]["solutions/sum/accepted/plain.py"]["runs"].take();
    let before = plain();
    folder.write("harness/solutions/sum/accepted/plain.py", "print(");
    folder.refute("-C harness check --cases 0 --save-baseline ../baseline.json").exits(1);
    assert_eq!(plain(), before);
}

#[test]
fn its_shards_merge() {
    let report = release().json("merge shard-1.json shard-2.json", 0);
    assert_eq!(solution(&report, "plain.py")["stored_cases"], 8);
    assert_eq!(solution(&report, "first_five.c")["verdict"], "WA");
}

#[test]
fn its_exports_import_as_the_harness_that_they_came_from() {
    for archive in ["icpc.zip", "polygon.zip"] {
        let folder = release();
        folder.write("new/harness.toml", "");
        folder.refute(&format!("-C new import ../{archive}")).exits(0);
        for name in folder.files("harness").iter().filter(|name| name.contains("/sum/")) {
            assert_eq!(
                folder.read(&format!("new/{name}")),
                folder.read(&format!("harness/{name}")),
                "{name}"
            );
        }
        folder.refute("-C new check --cases 5").exits(0);
    }
}

#[test]
fn its_reports_are_written_over() {
    let folder = release();
    folder.refute("merge shard-1.json shard-2.json --html report.html --junit junit.xml").exits(0);
    assert!(folder.read("junit.xml").contains("refute check"));
}

#[test]
fn each_of_its_flags_is_still_taken() {
    let folder = release();
    for line in folder.read("flags.txt").lines() {
        let (command, flags) = line.split_once(' ').unwrap();
        let help = folder.refute(&format!("{command} --help")).exits(0).stdout;
        let known: BTreeSet<&str> = help.split([' ', ',', '\n']).collect();
        let lost: Vec<&str> = flags.split(' ').filter(|flag| !known.contains(flag)).collect();
        assert!(lost.is_empty(), "`{command}` has lost {lost:?}");
    }
}

fn add_keys(value: &Value, path: &str, keys: &mut BTreeSet<String>) {
    keys.insert(path.to_owned());
    value
        .as_object()
        .into_iter()
        .flatten()
        .for_each(|(key, inner)| add_keys(inner, &format!("{path}.{key}"), keys));
    value.as_array().into_iter().flatten().for_each(|inner| add_keys(inner, &format!("{path}[]"), keys));
}

/// `json-keys.txt` has three lines for each command: its words, its exit status, and the path of each key.
#[test]
fn json_only_gains_keys() {
    let folder = release();
    let recorded = folder.read("json-keys.txt");
    for record in Vec::from_iter(recorded.lines()).chunks(3) {
        let (line, mut keys) = (&record[0][2..], BTreeSet::new());
        add_keys(&folder.json(&format!("-C harness {line}"), record[1].parse().unwrap()), "", &mut keys);
        let lost: Vec<&str> = record[2].split(' ').filter(|key| !keys.contains(*key)).collect();
        assert!(lost.is_empty(), "`{line}` has lost {lost:?}");
    }
}
