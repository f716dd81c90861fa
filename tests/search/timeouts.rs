//! A time-out need not hide a wrong answer, and a slow set-up counts towards each run.

use crate::first;
use crate::support::Folder;

const READ: &str = "n = int(input())\na = list(map(int, input().split()))\n";
const PAIRS: &str = "c = sum(a[i] == a[j] for i in range(n) for j in range(i))\n";
const COUNTED: &str =
    "from collections import Counter\nc = sum(c * (c - 1) // 2 for c in Counter(a).values())\n";
const SEARCH: &str =
    "stress mine.py --ref ref.py --input 'n: 1..3e4; a[n]: 1..1e9' --time-limit 0.3s --seed 1 --time 2min";

/// `mine.py` is quadratic, and wrong on one rare kind of input.
fn with_reference(count: &str) -> Folder {
    let mine = format!("{READ}{PAIRS}print(c + (c == 15 and n == 9))\n");
    Folder::with(&[("mine.py", &mine), ("ref.py", &format!("{READ}{count}print(c)\n"))])
}

#[test]
fn a_timeout_that_the_reference_shares_does_not_hide_a_wrong_answer() {
    assert_eq!(first(&with_reference(PAIRS).json(SEARCH, 1))["verdict"], "WA");
}

#[test]
fn look_for_goes_on_past_other_failures_and_notes_them() {
    let folder = with_reference(COUNTED);
    folder.write("mine.py", format!("{READ}assert n != 2\n{PAIRS}print(c + (c == 15 and n == 9))\n"));
    let report = folder.json(&format!("{SEARCH} --look-for WA"), 1);
    assert_eq!(first(&report)["verdict"], "WA");
    assert!(first(&report)["other_failures"].to_string().contains("\"verdict\":\"RE\""), "{report:#}");
}

#[test]
fn a_failure_that_is_not_looked_for_still_fails_the_run() {
    let folder = Folder::with(&[("mine.py", "print(9 // (int(input()) - 5) * 0)"), ("ref.py", "print(0)")]);
    let report = folder.json("stress mine.py --ref ref.py --input 'n: 1..9' --look-for WA", 1);
    assert_eq!(first(&report)["verdict"], "RE");
}

#[test]
fn a_set_up_counts_towards_the_limit_of_each_run() {
    let spin = "import time\ndef spin():\n    end = time.process_time() + 0.35\n    while time.process_time() < end: pass\n";
    let mine = format!("{spin}spin()\nn = int(input())\nspin()\nprint(n)\n");
    let folder = Folder::with(&[("mine.py", &mine), ("ref.py", "print(input())")]);
    let report =
        folder.json("stress mine.py --ref ref.py --input 'n: 1..1e9' --time-limit 0.5s --no-shrink", 1);
    assert_eq!(first(&report)["verdict"], "TLE");
}
