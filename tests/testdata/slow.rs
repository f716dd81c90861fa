//! The search for the slowest input.

use crate::numbers;
use crate::support::sum::{HARNESS, INPUT, harness, pair, program};
use crate::support::{Folder, solution};

/// It walks from each vertex up to the root, and each step is slow, so only a deep tree takes long.
const CLIMBER: &str = "#include <stdio.h>\nint up[2001];\nint main(void) {\n    int n; long steps = 0;\n    scanf(\"%d\", &n);\n    \
    for (int v = 2; v <= n; v++) scanf(\"%d\", &up[v]);\n    \
    for (int v = 2; v <= n; v++) for (int at = v; at > 1; at = up[at]) { steps++; for (volatile int i = 0; i < 300; i++); }\n    \
    printf(\"%ld\\n\", steps);\n}\n";

#[test]
fn a_time_out_that_needs_a_structure_is_found_and_saved_with_its_growth() {
    let folder = Folder::with(&[("mine.c", CLIMBER), ("tree.spec", "n: 2..2000\np[i in 2..n]: 1..i-1")]);
    let line = "slow mine.c --input-file tree.spec --time-limit 100ms --time 60s --seed 1 --out worst.in";
    let report = folder.json(line, 1);
    let result = solution(&report, "mine.c");
    assert_eq!((&result["verdict"], &result["slowest"]["over_limit"]), (&"TLE".into(), &true.into()));
    assert_eq!(result["counterexample"]["input"], folder.read("worst.in"));
    assert!(result["median_cpu_ms"].as_f64().unwrap() > 0.0);
    let growth = result["slowest"]["growth"].as_array().unwrap();
    assert!(growth.len() >= 3 && growth.is_sorted_by_key(|step| step["size"].as_u64()), "{growth:?}");
    folder.refute("validate --input-file tree.spec worst.in").exits(0);
}

#[test]
fn a_fast_solution_passes_with_its_time_against_the_limit() {
    let folder = pair("");
    folder
        .refute(&format!("slow mine.c {INPUT} --cases 40 --out worst.in"))
        .exits(0)
        .says("of the limit of 2");
    assert_eq!(numbers(&folder.read("worst.in")).len(), 2);
}

#[test]
fn in_a_harness_a_time_out_becomes_a_regression_case() {
    let folder = harness();
    folder.write("harness.toml", format!("{HARNESS}time_limit = '100ms'"));
    folder.write("solutions/sum/time_limit_exceeded/spin.c", program("while (a == 1000) getpid();"));
    folder.refute("slow solutions/sum/time_limit_exceeded/spin.c --seed 1").exits(1).says("regressions/");
    let saved = crate::contents(&folder, "cases/sum/regressions", ".in");
    assert_eq!(numbers(&saved[0].1)[0], 1000);
}

#[test]
fn a_crash_on_the_way_is_reported_as_one() {
    let report = pair("if (a > 500) abort();").json(&format!("slow mine.c {INPUT} --seed 1"), 1);
    assert_eq!(solution(&report, "mine.c")["verdict"], "RE");
}
