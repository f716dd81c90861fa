use crate::{edit, groups, sum, sum_with_cases};

#[test]
fn gen_makes_a_set_that_gives_each_solution_its_score_and_says_how_far_it_is() {
    let folder = sum();
    edit(&folder, "harness.toml", "points = 20", "points = 20\nanswers = ['7']");
    let made = folder.refute("gen --mutants 0 --cases 24").exits(0).says("scores 30, as expected");
    assert!(made.stderr.contains("choosing the cases of positive"), "{}", made.stderr);
    let report = folder.json("check --cases 0", 0);
    assert_eq!(groups(&report, "three.py"), "short AC 20, positive WA 0, full WA 0");
    let texts = |group: &str, ending: &str| -> Vec<String> {
        let place = format!("cases/p/generated/{group}");
        let names = folder.files(&place).into_iter().filter(|name| name.ends_with(ending));
        names.map(|name| folder.read(&format!("{place}/{name}"))).collect()
    };
    assert!(texts("short", ".out").contains(&"7\n".to_owned()));
    assert!(texts("short", ".in").iter().any(|input| input.starts_with("3\n")));
    assert!(texts("full", ".in").iter().any(|input| input.starts_with("50\n") && input.contains('-')));

    edit(&folder, "harness.toml", "['7']", "['1000']");
    folder.refute("gen --cases 6").exits(1).says("no input was found with the answer 1000 (in short)");
}

#[test]
fn audit_names_a_solution_that_scores_too_much_and_adds_the_case_that_stops_it() {
    let folder = sum_with_cases();
    folder.write("cases/p/short/1.in", "2\n1 3\n");
    folder
        .refute("audit --mutants 0")
        .exits(1)
        .says("it scores 50, and is expected to score 30: it passes the subtask short");
    folder.refute("audit --mutants 0 --fix").exits(0);
    assert_eq!(folder.files("cases/p/regressions/short").len(), 2);
    folder.refute("check --cases 0").exits(0);
}

#[test]
fn each_group_gives_the_validator_its_own_arguments() {
    let folder = sum_with_cases();
    folder.write("valid.py", "import sys\nsys.exit('--one' in sys.argv and input() != '1')\n");
    edit(&folder, "harness.toml", "cases = 150", "validator = 'valid.py'");
    folder.refute("validate").exits(0);
    edit(&folder, "harness.toml", "points = 20", "points = 20\nvalidator_args = ['--one']");
    folder.refute("validate").exits(1).says("short/1.in").never_says("positive/1.in");
    let report = folder
        .json("stress solutions/p/partially_accepted/magnitude.py --subtask short --no-save --cases 300", 1);
    assert_eq!(crate::solution(&report, "magnitude.py")["counterexample"]["case"], "short/1.in");
}
