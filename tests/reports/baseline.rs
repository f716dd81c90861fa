//! `--save-baseline` and `--baseline`. The programs spin on their own CPU clocks, so load does not change their times.

use serde_json::Value;

use crate::support::{Folder, solution, sum};
use crate::{WRONG_ON_SEVEN, solutions, team, write_solution};

fn spin(milliseconds: u32) -> String {
    format!("long clock(void); while (clock() < {milliseconds}000);")
}

fn recorded() -> Folder {
    let folder = sum::harness();
    write_solution(&folder, "reference.c", &spin(20));
    write_solution(&folder, "mine.c", &spin(80));
    folder.refute("check --cases 0 --save-baseline base.json").exits(0);
    folder
}

#[test]
fn a_solution_made_twice_as_slow_fails_and_is_named_with_its_case() {
    let folder = recorded();
    let unchanged = folder.json("check --cases 0 --baseline base.json --fresh", 0);
    assert!(solutions(&unchanged).all(|it| it["reused_cases"] == 0));

    write_solution(&folder, "mine.c", &spin(170));
    let before = folder.read("base.json");
    let outcome =
        folder.refute("check --cases 0 --baseline base.json --save-baseline base.json --junit j.xml");
    outcome.exits(1).says("✗ mine.c").says("times slower than the baseline on samples/1");
    assert!(folder.read("j.xml").contains("times slower"));
    assert_eq!(folder.read("base.json"), before);
}

#[test]
fn a_quick_solution_made_eight_times_as_slow_fails() {
    let folder = sum::harness();
    write_solution(&folder, "reference.c", &spin(20));
    write_solution(&folder, "mine.c", &spin(5));
    folder.refute("check --cases 0 --save-baseline base.json").exits(0);
    write_solution(&folder, "mine.c", &spin(45));
    folder.refute("check --cases 0 --baseline base.json").exits(1).says("times slower");
}

#[test]
fn a_machine_that_is_three_times_as_slow_raises_no_alarm() {
    fn quicken(value: &mut Value) {
        for (key, inner) in value.as_object_mut().into_iter().flatten() {
            match inner.as_f64() {
                Some(time) if key == "cpu_ms" => *inner = (time / 3.0).into(),
                _ => quicken(inner),
            }
        }
    }
    let folder = recorded();
    let mut baseline = serde_json::from_str(&folder.read("base.json")).unwrap();
    quicken(&mut baseline);
    folder.write("base.json", baseline.to_string());
    write_solution(&folder, "mine.c", &spin(81));
    folder.refute("check --cases 0 --baseline base.json").exits(0);
}

#[test]
fn a_changed_verdict_fails_even_where_the_folder_allows_it_and_through_shards() {
    let folder = team(&[("rejected/mine.c", WRONG_ON_SEVEN)]);
    folder.refute("check --cases 0 --save-baseline base.json").exits(0);
    write_solution(&folder, "rejected/mine.c", "if (a == 7) return 3;");
    folder.refute("check --cases 0").exits(0);
    let whole = folder.json("check --cases 0 --baseline base.json", 1);
    let changes = &solution(&whole, "mine.c")["baseline"]["changes"];
    assert_eq!(
        *changes,
        serde_json::json!([{ "case": "7.in", "kind": "verdict", "before": "WA", "after": "RE" }])
    );

    for shard in [1, 2] {
        let line = format!("check --cases 0 --baseline base.json --shard {shard}/2 --format json");
        folder.write(&format!("shards/{shard}.json"), folder.refute(&line).stdout);
    }
    assert_eq!(&solution(&folder.json("merge shards", 1), "mine.c")["baseline"]["changes"], changes);
}

#[test]
fn a_baseline_that_cannot_be_compared_is_never_a_pass() {
    let folder = team(&[]);
    folder.refute("check --baseline none.json").exits(2).says("--save-baseline none.json");
    folder.refute("check --baseline harness.toml").exits(2).says("is not a baseline");
    folder.refute("check --cases 0 --save-baseline base.json").exits(0);
    folder.write("base.json", folder.read("base.json").replace("\"sum\"", "\"other\""));
    folder.refute("check --cases 0 --baseline base.json").exits(2).says("holds none of these solutions");
}

#[test]
fn saving_one_problem_keeps_the_others_while_the_harness_has_them() {
    let folder = team(&[]);
    let harness = folder.read("harness.toml");
    folder.write("harness.toml", format!("{harness}[problems.other]\n"));
    folder.write("solutions/other/reference.c", sum::program(""));
    folder.write("cases/other/1.in", "1 2\n");
    folder.refute("check --cases 0 --save-baseline base.json").exits(0);
    folder.refute("check sum --cases 0 --save-baseline base.json").exits(0);
    assert!(folder.read("base.json").contains("solutions/other/reference.c"));

    folder.write("harness.toml", harness);
    for name in ["solutions/other", "cases/other"] {
        std::fs::remove_dir_all(folder.path().join(name)).unwrap();
    }
    folder.refute("check --cases 0 --save-baseline base.json").exits(0);
    assert!(!folder.read("base.json").contains("other"));
}
