//! `refute init`.

use crate::support::{Folder, REPOSITORY, sum};
use crate::*;

#[test]
fn a_started_problem_can_be_stressed_at_once() {
    let folder = Folder::with(&[
        ("a.in", "\u{feff}1 2 \r\n"),
        ("a.out", "3\r\n"),
        ("b.in", "700 5"),
        ("b.out", "705"),
    ]);
    folder.refute("init sum a.in a.out b.in --time-limit '1.5 sec'").exits(0).says("guess");
    assert_eq!(folder.files("cases/sum/samples"), ["1.in", "1.out", "2.in", "2.out"]);
    assert!(folder.read("harness.toml").contains("time_limit = \"1500ms\""));
    folder.write("solutions/sum/reference.c", sum::program(""));
    folder.write("solutions/sum/mine.c", sum::program("if (a > 800) a++;"));
    let report = folder.json("stress solutions/sum/mine.c --cases 300 --seed 1", 1);
    assert_eq!(solution(&report, "mine.c")["counterexample"]["input"], "801 1\n");
}

#[test]
fn samples_may_come_later_and_a_description_is_never_replaced() {
    let folder = Folder::with(&[("harness.toml", "# mine\n[problems.old]  # too\n")]);
    folder.refute("init p").exits(0).says("cases/p/samples/");
    folder.write("cases/p/samples/1.in", "3\n5 1 70\n");
    assert_eq!(arrived(&folder, "init p")["drafted"], true);
    let settings = folder.read("harness.toml");
    assert!(
        settings.starts_with("# mine\n[problems.old]  # too\n") && settings.contains("a[n]"),
        "{settings}"
    );
    folder.write("more/1.in", "3\n5 1 70\n");
    folder.write("more/2.in", "1\n9\n");
    let again = arrived(&folder, "init p more");
    assert_eq!((&again["drafted"], &again["stored_cases"]), (&false.into(), &2.into()));
    folder.refute("init p --time-limit 1s").exits(2).says("already");
    assert_eq!(folder.read("harness.toml"), settings);
}

#[test]
fn a_mistake_starts_nothing() {
    let folder = Folder::new();
    folder.refute("init ../p").exits(2).says("cannot be a problem's id");
    folder.refute("init p missing.in").exits(2).says("missing.in");
    folder.refute("init p --input 'n: 1..m'").exits(2).says("`m`");
    assert!(folder.files("").is_empty());
}

#[test]
fn the_shipped_problems_get_their_shapes_from_their_samples() {
    let folder = Folder::new();
    for (id, shape) in [
        ("11871", "n: 1..10 a[n]: 1..10"),
        ("16886", "n: 1..100"),
        ("2600", "a b c: 1..10 repeat 5 { x y: 1..100 }"),
    ] {
        let problem = arrived(&folder, &format!("init {id} '{REPOSITORY}/cases/{id}/samples'"));
        let lines = problem["description"].as_str().unwrap().lines();
        let words = lines.flat_map(|line| line.split('#').next().unwrap().split_whitespace());
        assert_eq!(words.collect::<Vec<_>>().join(" "), shape);
        folder.refute(&format!("validate {id}")).exits(0);
    }
}
