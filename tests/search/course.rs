use crate::support::sum;
use crate::{LIST, first, lists};

#[test]
fn the_number_of_jobs_changes_neither_the_failing_case_nor_the_counterexample() {
    let folder = lists("", "if (i > 2 && value == sum) value++");
    for seed in 1..=3 {
        let [alone, together] = [1, 4].map(|jobs| {
            let flags = format!("--seed {seed} --cases 5000 --jobs {jobs} --shrink-time 10min");
            first(&folder.json(&format!("stress mine.c --ref right.c {LIST} {flags}"), 1)).clone()
        });
        assert_eq!(alone["cases"], together["cases"]);
        for field in ["input", "number", "shrunk_from"] {
            assert_eq!(alone["counterexample"][field], together["counterexample"][field]);
        }
    }
}

#[test]
fn bugs_that_uniform_input_misses_are_found() {
    for fault in [
        "if (value == 918273645) value = 0",
        "if (value > 1000 && value % 1000003 == 0) value = 0",
        "if (sum > 19999000000000 - 1000000000 * 2LL) sum--",
        "static int zeros; if (!value && ++zeros > 15000) sum++",
        "static long long last, rises; rises += value > last; last = value; sum += rises > 19000",
    ] {
        let line = format!("stress mine.c --ref right.c {LIST} --seed 1 --cases 20000 --no-shrink");
        assert_eq!(first(&lists("", fault).json(&line, 1))["verdict"], "WA", "{fault}");
    }
}

#[test]
fn a_search_that_finds_nothing_says_what_it_covered() {
    let outcome = lists("", "").refute(&format!("stress mine.c --ref right.c {LIST} --cases 300"));
    let outcome = outcome.exits(0).says("no failure in 300 generated cases").says("2 to 20,001 tokens");
    outcome.says("reached both ends of n, a").says("answers").never_says("warning");
}

#[test]
fn answers_that_are_all_the_same_are_pointed_out() {
    let folder = lists("value = 0", "value = 0");
    folder
        .refute(&format!("stress mine.c --ref right.c {LIST} --cases 50"))
        .exits(0)
        .says("all answers were the same");
}

#[test]
fn a_small_space_is_finished_without_being_asked() {
    let report = sum::pair("").json("stress mine.c --ref right.c --input 'a b: 1..40' --time 10min", 0);
    assert_eq!(first(&report)["cases"], 1600);
    assert_eq!(first(&report)["search"]["ending"], "exhausted");
}

#[test]
fn a_crash_is_found_with_no_reference() {
    let report =
        lists("", "if (i == 2 && value < 0) abort()").json(&format!("stress mine.c {LIST} --seed 1"), 1);
    let found = &first(&report)["counterexample"];
    assert_eq!([&found["verdict"], &found["input"]], ["RE", "3\n0 0 -1\n"]);
    assert!(found["expected"].is_null());
    assert!(found["message"].as_str().unwrap().contains("SIGABRT"));
}

#[test]
fn the_printed_command_repeats_the_failure() {
    let folder = lists("", "if (i == 3 && value > 77) value++");
    let report = folder.json(&format!("stress mine.c --ref right.c {LIST} --no-shrink"), 1);
    let found = &first(&report)["counterexample"];
    let again = folder.json(found["again"].as_str().unwrap().strip_prefix("refute ").unwrap(), 1);
    assert_eq!(first(&again)["counterexample"]["input"], found["input"]);
}
