use crate::support::{Folder, solution};
use crate::{READ, edit, groups, sum, sum_with_cases};

#[test]
fn every_report_shows_each_score_beside_the_expected_one() {
    let folder = sum_with_cases();
    let report = folder.json("check", 0);
    assert_eq!(groups(&report, "three.py"), "short AC 20, positive WA 0, full WA 0");
    assert_eq!(groups(&report, "magnitude.py"), "short WA 0, positive AC 30, full WA 0");
    assert_eq!(solution(&report, "reference.py")["score"], 100);
    assert_eq!(solution(&report, "three.py")["groups"][1]["max_points"], 30);
    let mut command = folder.command(&["check", "--html", "r.html", "--junit", "r.xml", "--csv", "r.csv"]);
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", folder.path().join("r.md"));
    crate::support::Outcome::of(&mut command)
        .exits(0)
        .says("scores 20 of 100, as expected")
        .says("short (20)  positive (30)  full (50)  score  expected");
    assert!(
        folder.read("r.html").contains("positive (30)") && folder.read("r.md").contains("`positive (30)`")
    );
    for name in ["r.xml", "r.csv"] {
        assert!(folder.read(name).contains("short 20 · positive WA · full WA"), "{name}");
    }
    let tested = folder.json("test solutions/p/partially_accepted/three.py", 1);
    assert_eq!(
        [&solution(&tested, "three.py")["score"], &solution(&tested, "three.py")["expected_score"]],
        [20, 20]
    );
}

#[test]
fn any_other_score_fails_the_check_and_no_search_makes_up_for_a_weak_set() {
    let folder = sum_with_cases();
    edit(&folder, "harness.toml", "score = 30", "score = [40, 60]");
    folder.refute("check").exits(1).says("scores 30 of 100, but it was expected to score 40 to 60");
    edit(&folder, "harness.toml", "score = [40, 60]", "");
    folder.refute("check").exits(0);
    folder.write("cases/p/short/1.in", "2\n1 3\n");
    folder.write("cases/p/full/1.in", "4\n1 1 1 3\n");
    folder
        .refute("check")
        .exits(1)
        .says("scores 100 of 100, but it was expected to get some points and not all");
}

#[test]
fn a_case_counts_for_every_group_whose_condition_it_meets() {
    let folder = sum_with_cases();
    folder.write("cases/p/full/2.in", "1\n7\n");
    folder.write("mine.py", format!("{READ}print(sum(a) + (a == [7]))\n"));
    assert_eq!(groups(&folder.json("test mine.py", 1), "mine.py"), "short WA 0, positive WA 0, full WA 0");
}

#[test]
fn a_time_out_in_one_subtask_hides_nothing_in_another() {
    let folder = sum_with_cases();
    edit(&folder, "harness.toml", "cases = 150", "time_limit = '700ms'");
    edit(&folder, "harness.toml", "score = 20", "score = 20\n[problems.p.solutions.'slow.py']\nscore = 20");
    let slow = "import time\nwhile time.process_time() < (9 if len(a) > 3 else 0.3): pass\n";
    folder.write("solutions/p/slow.py", format!("{READ}{slow}print(sum(a))\n"));
    let report = folder.json("check --cases 0", 0);
    assert_eq!(groups(&report, "slow.py"), "short AC 20, positive TLE 0, full TLE 0");
}

#[test]
fn stress_proves_a_claim_both_ways_and_finds_where_one_is_false() {
    let folder = sum();
    let line = "stress solutions/p/partially_accepted/three.py --cases 200 --seed 1";
    folder
        .refute(line)
        .exits(0)
        .says("short: 20 of 20, holds on 0 stored cases and 200 generated inputs")
        .says("in the subtask positive");
    folder.refute(&format!("{line} --score 50")).exits(1).says("it was expected to score 50");
    folder.refute(&format!("{line} --subtask short")).exits(0);
    let aimed = folder.json(&format!("{line} --subtask positive"), 1);
    assert_eq!(solution(&aimed, "three.py")["counterexample"]["input"], "4\n1 1 1 1\n");
    assert_eq!(folder.files("cases/p/regressions/positive").len(), 2);
    folder.refute(&format!("{line} --subtask shrot")).exits(2).says("short, positive, full");
}

#[test]
fn shards_add_up_to_the_same_scores() {
    let folder = sum_with_cases();
    for shard in 1..=2 {
        folder.write(
            &format!("{shard}.json"),
            folder.refute(&format!("check --shard {shard}/2 --format json")).exits(0).stdout,
        );
    }
    let merged = folder.json("merge 1.json 2.json", 0);
    assert_eq!(groups(&merged, "magnitude.py"), "short WA 0, positive AC 30, full WA 0");
}

#[test]
fn a_checker_gives_a_part_of_the_points_in_each_convention() {
    let score = |settings: &str, scoring: &str, checker: &str| {
        let harness = format!(
            "[problems.p]\n{settings}\n[problems.p.groups.all]\npoints = 40\nscoring = '{scoring}'\n"
        );
        let checker = format!("import sys\nfirst = open(sys.argv[1]).read() == '1\\n'\n{checker}\n");
        let folder =
            Folder::with(&[("harness.toml", &harness), ("check.py", &checker), ("mine.py", "print(0)\n")]);
        for number in 1..=2 {
            folder.write(&format!("cases/p/all/{number}.in"), format!("{number}\n"));
            folder.write(&format!("cases/p/all/{number}.out"), "0\n");
        }
        solution(&folder.refute("test mine.py --format json").json(), "mine.py")["score"].as_f64().unwrap()
    };
    let says = |words: &str, status: u8| format!("if first: sys.stderr.write('{words}'); sys.exit({status})");
    let testlib = "checker = 'check.py'";
    assert_eq!(score(testlib, "min", &says("points 0.25 close", 7)), 10.0);
    assert_eq!(score(testlib, "sum", &says("points 0.25 close", 7)), 25.0);
    assert_eq!(score(&format!("{testlib}\nchecker_points = 'percent'"), "min", &says("points 50", 7)), 20.0);
    assert_eq!(score(&format!("{testlib}\nchecker_points = 'points'"), "min", &says("points 1", 7)), 1.0);
    assert_eq!(score(testlib, "min", &says("partially correct (0) no", 0)), 0.0);
    assert_eq!(score(testlib, "min", &says("partially correct (3) hardly", 3)), 1.2);
    let icpc = "checker = { program = 'check.py', convention = 'icpc' }";
    let writes = |file: &str, text: &str| {
        format!("if first: open(sys.argv[3] + '{file}', 'w').write('{text}')\nsys.exit(42)")
    };
    assert_eq!(score(icpc, "min", &writes("score.txt", "12.5")), 12.5);
    assert_eq!(score(icpc, "min", &writes("score_multiplier.txt", "0.5")), 20.0);
}

#[test]
fn a_mistake_in_the_subtasks_names_its_place() {
    for (old, new, words) in [
        ("[\"short\", \"positive\"]", "[\"shotr\"]", "did you mean \"short\"?"),
        ("points = 20", "points = -20", "points are a number from 0"),
        ("score = 20", "score = 120", "the groups have 100 points in all"),
        ("score = 20", "score = [30, 20]", "write [least, greatest]"),
        ("score = 20", "score = 'most'", "a number of points, or [least, greatest]"),
    ] {
        let folder = sum();
        edit(&folder, "harness.toml", old, new);
        folder.refute("check").exits(2).says(words).says("harness.toml:");
    }
}

#[test]
fn a_case_that_several_subtasks_repeat_is_run_once() {
    let folder = sum_with_cases();
    folder.write("cases/p/full/2.in", folder.read("cases/p/short/1.in"));
    folder.write("cases/p/full/2.out", folder.read("cases/p/short/1.out"));
    let report = folder.json("check --cases 0 --jobs 1", 0);
    let runs = solution(&report, "three.py")["runs"].as_array().unwrap();
    let cost = |name: &str| {
        let run = runs.iter().find(|run| run["case"] == name).unwrap();
        [&run["cpu_ms"], &run["memory_kib"]]
    };
    assert_eq!(cost("short/1.in"), cost("full/2.in"));
}
