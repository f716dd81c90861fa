use crate::support::sum;
use crate::{LIST, first, lists};

const SPINS: &str = "for (volatile int spin = 0;; spin++)";

#[test]
fn slow_reference_lowers_the_size_and_is_not_blamed_on_the_candidate() {
    let folder = lists(&format!("if (n > 20) {SPINS}"), "");
    let report =
        folder.json(&format!("stress mine.c --ref right.c {LIST} --cases 600 --time-limit 300ms"), 0);
    let search = &first(&report)["search"];
    assert_eq!(search["cases"], 600);
    assert_eq!(search["greatest_tokens"], 20_001);
    assert!(search["unanswered"].as_u64().unwrap() < 300);
    assert!(search["warnings"][0].as_str().unwrap().contains("the search kept to lengths up to"), "{search}");
}

#[test]
fn a_reference_that_crashes_on_large_numbers_still_answers_long_inputs_of_small_ones() {
    let folder = lists("if (llabs(value) > 1000) abort()", "if (i == 5000 && value > 5) sum++");
    for seed in 1..=3 {
        let line = format!("stress mine.c --ref right.c {LIST} --seed {seed} --cases 5000 --no-shrink");
        assert_eq!(first(&folder.json(&line, 1))["verdict"], "WA");
    }
}

#[test]
fn inputs_beyond_the_reference_still_show_a_crash() {
    let folder = lists("if (n > 20) abort()", "if (n > 19000) abort()");
    let report = folder.json(&format!("stress mine.c --ref right.c {LIST} --cases 5000 --no-shrink"), 1);
    assert_eq!(first(&report)["verdict"], "RE");
    assert!(first(&report)["counterexample"]["expected"].is_null());
}

#[test]
fn a_reference_that_cannot_answer_is_a_set_up_failure() {
    for (fault, words) in [("abort()", "fails on the smallest input"), ("no such thing", "right.c")] {
        let report = lists(fault, "").json(&format!("stress mine.c --ref right.c {LIST}"), 2);
        assert_eq!(report["error"]["kind"], "reference");
        assert!(report["error"]["message"].as_str().unwrap().contains(words), "{report}");
    }
}

#[test]
fn a_reference_that_disagrees_with_a_stored_answer_is_a_set_up_failure() {
    let folder = sum::harness();
    folder.write("solutions/sum/mine.c", sum::program(""));
    folder.write("cases/sum/samples/1.out", "4\n");
    for line in ["check", "stress solutions/sum/mine.c"] {
        assert_eq!(folder.json(line, 2)["error"]["kind"], "reference");
    }
}
