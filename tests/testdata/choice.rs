//! Which cases `gen` chooses.

use std::collections::HashSet;

use crate::support::sum::{HARNESS, harness, program};
use crate::support::{Folder, solution};
use crate::{SET, contents, numbers, outcome};

#[test]
fn a_set_is_numbered_from_small_to_large_and_reaches_every_limit() {
    let folder = harness();
    folder.refute("gen --mutants 0").exits(0).says("wrote 30 cases");
    let (inputs, answers) = (contents(&folder, SET, ".in"), contents(&folder, SET, ".out"));
    assert_eq!(HashSet::<_>::from_iter(inputs.iter().map(|(_, text)| text)).len(), 30);
    assert!(inputs.is_sorted_by_key(|(_, text)| text.len()));
    for (number, ((name, input), (_, answer))) in (1..).zip(inputs.iter().zip(&answers)) {
        assert!(name.starts_with(&format!("{number:02}-")) && name.len() > "01-.in".len(), "{name}");
        assert_eq!(numbers(answer), [numbers(input).iter().sum::<i64>()]);
    }
    for (place, end) in [(0, 1), (0, 1000), (1, 1), (1, 1000)] {
        assert!(inputs.iter().any(|(_, input)| numbers(input)[place] == end), "{place} is never {end}");
    }
    folder.refute("validate sum").exits(0);
}

#[test]
fn each_wrong_solution_is_stopped_twice_with_its_own_verdict() {
    let folder = harness();
    folder.write("solutions/sum/wrong_answer/rare.c", program("if (a == 777 && b % 8 == 3) a++;"));
    folder.write("solutions/sum/run_time_error/crash.c", program("if (a == 1) a++; if (b == 613) abort();"));
    folder.write(
        "harness.toml",
        format!("{HARNESS}[problems.sum.solutions.'run_time_error/crash.c']\nallow = ['WA']"),
    );
    let report = folder.json("gen --cases 8 --mutants 0", 0);
    for name in ["rare.c", "crash.c"] {
        assert!(solution(&report, name)["stopped_by"].as_array().unwrap().len() >= 2, "{report:#}");
    }
    let inputs: Vec<_> = contents(&folder, SET, ".in").iter().map(|(_, text)| numbers(text)).collect();
    assert!(inputs.iter().filter(|pair| pair[0] == 777 && pair[1] % 8 == 3).count() >= 2, "{inputs:?}");
    assert!(inputs.iter().filter(|pair| pair[1] == 613).count() >= 2, "{inputs:?}");
}

#[test]
fn a_solution_that_nothing_stops_fails_gen_and_is_remembered() {
    let folder = harness();
    folder.write("solutions/sum/wrong_answer/right.c", program(""));
    folder.refute("gen --cases 4 --mutants 0 --time 0.2s").exits(1).says("right.c is not stopped");
    folder.refute("gen --check").exits(0).says("right.c is not stopped");
}

#[test]
fn a_solution_that_is_too_slow_is_stopped_and_the_clock_is_owned_up_to() {
    let folder = harness();
    folder.write("harness.toml", format!("{HARNESS}time_limit = '100ms'"));
    folder.write("solutions/sum/time_limit_exceeded/spin.c", program("while (a == 613) getpid();"));
    let set = outcome(&folder, "gen --cases 6 --mutants 0", 0);
    assert_eq!(set["solutions"][0]["stopped"], true);
    assert!(folder.read(&format!("{SET}/manifest.json")).contains("\"timing\": true"));
    folder.refute("gen --cases 6 --mutants 0").exits(0).says("is up to date");
}

#[test]
fn trees_come_as_a_path_and_as_a_star_at_full_size() {
    let folder = Folder::with(&[
        ("harness.toml", "[problems.sum]\ninput = 'n: 2..40; repeat n - 1 as tree { u v: 1..n }'"),
        ("solutions/sum/reference.c", &program("")),
    ]);
    folder.refute("gen --mutants 0").exits(0);
    let trees = contents(&folder, SET, ".in").into_iter().map(|(_, text)| numbers(&text));
    let degree = |tree: &[i64], vertex| tree[1..].iter().filter(|&&end| end == vertex).count();
    let greatest_degrees: Vec<_> = trees
        .filter(|tree| tree[0] == 40)
        .flat_map(|tree| (1..=40).map(|at| degree(&tree, at)).max())
        .collect();
    assert!(greatest_degrees.contains(&2) && greatest_degrees.contains(&39), "{greatest_degrees:?}");
}

#[test]
fn each_group_keeps_within_its_own_limits_and_reaches_them() {
    let folder = harness();
    let groups = "[problems.sum.groups.small]\nwhere = 'a <= 5 and b <= 5'\ncases = 4\n\
                  [problems.sum.groups.whole]\ncases = 6\n\
                  [problems.sum.solutions.'wrong_answer/byte.c']\ngroups.small = { expect = ['AC'] }";
    folder.write("harness.toml", format!("{HARNESS}{groups}"));
    folder.write("solutions/sum/wrong_answer/byte.c", program("a &= 255;"));
    folder.refute("gen --mutants 0").exits(0).says("wrote 10 cases");
    let small = contents(&folder, &format!("{SET}/small"), ".in");
    assert_eq!((small.len(), small.iter().flat_map(|(_, text)| numbers(text)).max()), (4, Some(5)));
    assert_eq!(contents(&folder, &format!("{SET}/whole"), ".in").len(), 6);
}

#[test]
fn command_lines_add_cases_and_an_invalid_one_is_named() {
    let folder = harness();
    folder.write(
        "tools/pair.c",
        "#include <stdio.h>\nint main(int n, char **v) { printf(\"%s %s\\n\", v[1], v[2]); }",
    );
    folder.write("harness.toml", format!("{HARNESS}commands = ['tools/pair.c 123 456']"));
    folder.refute("gen --cases 4 --mutants 0").exits(0).says("wrote 5 cases");
    assert_eq!(contents(&folder, SET, "pair-123-456.out")[0].1, "579\n");
    folder.write("harness.toml", format!("{HARNESS}commands = ['tools/pair.c 1 1001']"));
    folder.refute("gen --cases 4 --mutants 0").exits(2).says("`tools/pair.c 1 1001` gives an invalid input");
}

#[test]
fn a_problem_with_few_inputs_gets_them_all() {
    let folder = harness();
    folder.write("harness.toml", "[problems.sum]\ninput = 'a b: 1..2'");
    folder.refute("gen --mutants 0").exits(0).says("has 4 cases and not 30");
}

#[test]
fn the_seed_alone_decides_the_bytes() {
    let made = |flags: &str| {
        let folder = harness();
        folder.write("solutions/sum/wrong_answer/byte.c", program("a &= 255;"));
        folder.refute(&format!("gen --cases 12 {flags}")).exits(0);
        contents(&folder, SET, "")
    };
    let first = made("--jobs 1");
    assert_eq!(first, made("--jobs 3"));
    assert_ne!(first[..first.len() - 1], made("--seed 2")[..first.len() - 1]);
}
