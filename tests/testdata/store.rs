//! What `gen` does to the folder, and what `gen --check` notices.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::sum::{HARNESS, harness, program};
use crate::support::{Folder, Outcome};
use crate::{SET, contents};

const GEN: &str = "gen --cases 4 --mutants 0";

fn generated() -> Folder {
    let folder = harness();
    folder.refute(GEN).exits(0);
    folder
}

#[test]
fn check_names_what_is_stale_and_needs_no_compiler() {
    harness().refute("gen --check").exits(1).says("manifest.json is missing");
    let folder = generated();
    let input = format!("{SET}/{}", folder.files(SET)[0]);
    let changes = [
        ("harness.toml", HARNESS.replace("1000", "999"), "description has changed"),
        ("harness.toml", format!("{HARNESS}time_limit = 1"), "limits has changed"),
        ("harness.toml", format!("{HARNESS}[problems.sum.groups.all]\ncases = 4"), "groups has changed"),
        ("solutions/sum/reference.c", program(";"), "reference.c has changed"),
        (&input, "7 7\n".to_owned(), ".in has changed"),
    ];
    for (name, text, fault) in changes {
        let old = folder.read(name);
        folder.write(name, text);
        folder.refute("gen --check").exits(1).says(fault);
        folder.write(name, old);
    }
    folder.write("solutions/sum/reference.c", program("").replace('\n', "\r\n"));
    Outcome::of(folder.command(&["gen", "--check"]).env("PATH", "")).exits(0).says("up to date");
    folder.write("solutions/sum/mine.c", program(""));
    fs::remove_file(folder.path().join(&input)).unwrap();
    folder.refute("gen --check").exits(1).says("gen sum`").says("mine.c is new").says(".in is missing");
}

#[test]
fn only_its_own_files_are_replaced() {
    let folder = generated();
    let edited = format!("{SET}/{}", folder.files(SET)[0]);
    folder.write(&format!("{SET}/notes/mine.in"), "5 5\n");
    folder.write(&edited, "7 7\n");
    let said = folder.refute("gen --cases 2 --mutants 0").exits(0).says("had been edited").stderr;
    let copy = said.split("is kept as ").nth(1).and_then(|rest| rest.lines().next()).unwrap();
    assert_eq!(folder.read(copy), "7 7\n");
    assert_eq!(folder.read(&format!("{SET}/notes/mine.in")), "5 5\n");
    assert_eq!(folder.files(SET).len(), 2 * 2 + 3);
}

#[test]
fn accepted_solutions_that_disagree_stop_it_with_the_diff() {
    let folder = generated();
    let before = contents(&folder, "cases", "");
    folder.write("solutions/sum/accepted/byte.c", program("a &= 255;"));
    folder.refute(GEN).exits(1).says("byte.c disagrees with the reference").says("256 1").says("257");
    assert_eq!(contents(&folder, "cases", ""), before);
}

#[test]
fn a_reference_that_fails_a_sample_gives_no_answers() {
    let folder = harness();
    folder.write("cases/sum/samples/1.out", "4\n");
    folder.refute(GEN).exits(2).says("reference");
    assert!(folder.files(SET).is_empty());
}

#[test]
fn an_interrupted_run_leaves_the_old_set_whole() {
    let folder = generated();
    let before = contents(&folder, "cases", "");
    folder.write("solutions/sum/wrong_answer/right.c", program(""));
    let mut command = folder.command(&["gen", "--mutants", "0", "--time", "10min"]);
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    std::thread::sleep(Duration::from_secs(1));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let outcome = Outcome::from(child.wait_with_output().unwrap());
    // On a loaded machine the signal may come before its handler is there.
    assert!(matches!(outcome.status, Some(130) | None), "{}", outcome.stderr);
    assert_eq!(contents(&folder, "cases", ""), before);
}

#[test]
fn a_set_that_a_killed_run_had_moved_aside_comes_back() {
    let folder = generated();
    folder.write(&format!("{SET}/mine.txt"), "kept");
    fs::rename(folder.path().join(SET), folder.path().join("cases/sum/.refute-generated.old")).unwrap();
    folder.write("cases/sum/.refute-generated.new/01-half.in", "1");
    folder.refute(GEN).exits(0);
    assert_eq!(folder.read(&format!("{SET}/mine.txt")), "kept");
    assert!(folder.files("cases/sum").iter().all(|name| !name.starts_with('.')));
}

#[test]
fn a_damaged_manifest_is_named() {
    let folder = harness();
    for (text, cause) in [("{", "EOF"), ("{\"format\": 99}", "upgrade refute")] {
        folder.write(&format!("{SET}/manifest.json"), text);
        folder.refute("gen --check").exits(2).says("manifest.json").says(cause);
    }
}
