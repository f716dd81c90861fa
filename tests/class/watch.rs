//! What a save does to a run that is under way.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::Folder;

/// The lines up to the one that holds `last`, after `mine.py` is broken as soon as `first` has been printed.
fn after_a_save(line: &str, first: &str, last: &str) -> Vec<String> {
    let right = "print(2 * int(input()))\n";
    let folder = Folder::with(&[
        ("ref.py", right),
        ("solutions/p/mine.py", right),
        ("harness.toml", ""),
        ("cases/p/1.in", "4\n"),
        ("cases/p/1.out", "8\n"),
    ]);
    let mut child = folder
        .command(&shlex::split(line).unwrap())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    lines.find(|line| line.contains(first)).unwrap();
    folder.write("solutions/p/mine.py", "print(777)\n");
    let seen = lines.take_while(|line| !line.contains(last)).collect();
    assert!(child.try_wait().unwrap().is_none());
    child.kill().unwrap();
    child.wait().unwrap();
    seen
}

#[test]
fn a_save_cancels_the_search_and_no_verdict_is_shown_for_the_old_text() {
    let line = "stress solutions/p/mine.py --ref ref.py --input 'n: 1..1e18' --time 10min --watch";
    let seen = after_a_save(line, "checker:", "wrong answer");
    assert!(seen.iter().all(|line| !line.contains("mine.py") && !line.contains("interrupted")), "{seen:?}");
}

#[test]
fn check_and_run_go_again() {
    assert!(!after_a_save("check --watch", "as expected", "wrong answer").is_empty());
    assert!(after_a_save("run solutions/p/mine.py cases/p/1.in --watch", "8", "777").is_empty());
}
