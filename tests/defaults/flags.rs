//! A flag overrides only its own setting, and only for one run.

use crate::flags_of;
use crate::support::sum::{harness, program};
use crate::support::{Folder, solution};

fn with_mine(first: &str) -> Folder {
    let folder = harness();
    folder.write("solutions/sum/mine.c", program(first));
    folder
}

#[test]
fn a_description_from_a_flag_keeps_the_reference_and_the_samples() {
    let folder = with_mine("if (a == 9) a++;");
    folder.write("loose.c", program("if (a == 9) a++;"));
    for file in ["solutions/sum/mine.c", "loose.c"] {
        let report = folder.json(&format!("stress {file} --input 'a b: 9..10' --no-save"), 1);
        assert_eq!(solution(&report, file)["stored_cases"], 1);
        assert_eq!(crate::warnings(&report), "[]");
    }
}

#[test]
fn a_case_that_the_harness_rejects_is_not_stored() {
    let folder = with_mine("if (a > 1000) abort();");
    folder.write("wrong.c", program("if (a > 5) a++;"));
    let mine = "solutions/sum/mine.c";
    folder.refute(&format!("stress {mine} --input 'a b: 1..2000'")).exits(1).says("not saved");
    folder.refute(&format!("stress {mine} --ref wrong.c")).exits(1).says("own reference");
    folder.refute("check --ref wrong.c --save").exits(1);
    folder.refute(&format!("slow {mine} --input 'a b: 1001..2000' --cases 5")).exits(1);
    folder.write("shard.json", folder.refute("check --ref wrong.c --shard 1/1 --format json").stdout);
    folder.refute("merge shard.json --save").exits(1).says("not saved");
    std::fs::remove_file(folder.path().join(mine)).unwrap();
    folder.refute("gen --ref wrong.c --cases 3 --mutants 0").exits(2).says("cannot be stored");
    folder.refute("audit --fix --input 'a b: 1001..2000' --cases 20 --mutants 2");
    assert_eq!(folder.files("cases/sum"), ["samples/1.in", "samples/1.out"]);
}

#[test]
fn a_case_that_the_harness_accepts_is_stored() {
    let folder = with_mine("if (a == 9) a++;");
    folder.refute("stress solutions/sum/mine.c --input 'a b: 1..10'").exits(1).says("regressions");
    assert_eq!(folder.files("cases/sum/regressions").len(), 2);
}

#[test]
fn the_again_line_repeats_the_flags_as_they_were_typed() {
    let flags = "--time-limit 1500ms --no-snapshot --bonus boj --where 'a > 2'";
    let report = with_mine("a += a == 9;").json(&format!("stress solutions/sum/mine.c {flags} --jobs 1"), 1);
    let again = solution(&report, "mine.c")["counterexample"]["again"].to_string();
    assert!(again.contains(flags) && !again.contains("--jobs"), "{again}");
}

#[test]
fn init_writes_each_setting_that_a_flag_gives() {
    let folder = Folder::new();
    folder.refute("init p --bonus boj --input-limit 1MB --time-limit 1.5 --checker lines").exits(0);
    let settings =
        "input_limit = \"1MB\"\ntime_limit = \"1500ms\"\nbonus = \"baekjoon\"\nchecker = \"lines\"\n";
    assert_eq!(folder.read("harness.toml"), format!("[problems.p]\n{settings}"));
    folder.refute("init q --validator harness.toml").exits(2).says("no program");
}

#[test]
fn every_flag_of_check_runs_it_again_or_cannot_change_a_result() {
    const CANNOT_CHANGE_A_RESULT: &str = "--save --help --problem --no-skip --junit --html --slurm --sbatch -C --format --jobs --verbose \
         --watch --csv --quiet --baseline";
    let changes = [
        "--input 'a b: 1..9'",
        "--input-file other.spec",
        "--gen generator.c",
        "--validator accepts.c",
        "--input-limit 1MB",
        "--where 'a < 9'",
        "--subtask all",
        "--grader grader.py",
        "--ref other.c",
        "--time-limit 3s",
        "--memory-limit 1GB",
        "--output-limit 1MB",
        "--bonus baekjoon",
        "--checker exact",
        "--interactor accepts.c",
        "--statement task.md",
        "-I lib",
        "-D LOCAL",
        "--flags -O1",
        "--reads in.txt",
        "--writes out.txt",
        "--no-config",
        "--sanitize",
        "--no-checked-build",
        "--cold",
        "--no-snapshot",
        "--no-sandbox",
        "--seed 2",
        "--cases 4",
        "--time 50s",
        "--exhaustive",
        "--shrink-time 1s",
        "--no-shrink",
        "--save-baseline base.json",
        "--shard 1/2",
        "--fresh",
    ];
    for (flag, _) in flags_of("check") {
        let is_tried = changes.iter().any(|change| change.split(' ').next() == Some(&flag));
        assert!(
            is_tried != CANNOT_CHANGE_A_RESULT.split(' ').any(|it| it == flag),
            "{flag} belongs in one list"
        );
    }
    let folder = with_mine("").with_own_cache();
    folder.write("harness.toml", "[problems.sum]\ninput = 'a b: 1..3'\ncases = 5\ngroups.all = {}\n");
    folder.write("solutions/sum/other.cpp", program(""));
    folder.write("grader.py", "");
    folder.write("other.spec", "a b: 1..2");
    folder.write("other.c", program(";"));
    folder.write("accepts.c", "int main(void) { return 0; }");
    folder.write("generator.c", "#include <stdio.h>\nint main(void) { puts(\"1 1\"); }");
    folder.write("task.md", "Input\n\nThe first line contains two integers a and b (1 <= a, b <= 6).\n");
    folder.write("lib/stdio.h", "#include_next <stdio.h>\n");
    folder.write(".config/refute/config.toml", "[defaults]\ntime_limit = '4s'\n");
    let is_reused = |flags: &str| {
        let report = folder.refute(&format!("check {flags} --format json")).json();
        report["problems"][0]["solutions"]
            .as_array()
            .is_some_and(|all| all.len() == 3 && all.iter().all(|it| it["reused"] == true))
    };
    for change in changes {
        is_reused("");
        assert!(!is_reused(change), "{change}");
    }
    is_reused("");
    assert!(is_reused("--jobs 1 --no-skip --verbose"));
}
