//! Hints name the flag that helps, and the `again` line repeats the failure.

use crate::support::Folder;
use crate::{python, stress};

#[test]
fn the_hint_is_what_the_two_outputs_suggest() {
    for (mine, reference, flag) in [
        (
            "print('%.9f' % (int(input()) / 7))",
            "print('%.12f' % (int(input()) / 7))",
            Some("--checker float:1e-6"),
        ),
        ("print('Yes')", "print('YES')", Some("--checker caseless")),
        ("print(input(), 0)", "print(0, input())", Some("--checker FILE")),
        ("print(int(input()) + 1)", "print(input())", None),
    ] {
        let outcome =
            python(mine, reference).refute("stress mine.py --ref ref.py --input 'n: 1..100'").exits(1);
        match flag {
            Some(flag) => outcome.says(flag),
            None => outcome.never_says("--checker"),
        };
    }
}

#[test]
fn the_again_line_fails_again_after_a_stored_case_and_after_a_search_by_time() {
    let folder = Folder::with(&[
        ("t/1.in", "2\n"),
        ("t/1.out", "2\n"),
        ("mine.py", "print(3)"),
        ("ref.py", "print(input())"),
    ]);
    let stored = folder.json("test mine.py --dir t", 1)["problems"][0]["solutions"][0].take();
    for found in [stored, stress(&folder, "mine.py --ref ref.py --input 'n: 1..9' --time 5s", 1)] {
        let again = found["counterexample"]["again"].as_str().unwrap();
        let repeated = folder.json(&again["refute ".len()..], 1)["problems"][0]["solutions"][0].take();
        assert_eq!(repeated["counterexample"]["input"], found["counterexample"]["input"], "{again}");
    }
}
