use crate::{array, found, notes};

const SKIPS_LARGE: &str = "if (value > 90) continue";
const STRESS: &str = "stress mine.c --ref largest.c --seed 1 --cases 60";

#[test]
fn with_no_validator_a_count_goes_down_with_its_list_and_the_original_is_kept() {
    let report = array(SKIPS_LARGE).json(&format!("{STRESS} --gen generate.c"), 1);
    assert_eq!(found(&report)["input"], "1\n91\n");
    assert!(notes(&report).contains("no validator"));
    assert!(found(&report)["unshrunk"]["input"].as_str().unwrap().len() > 50);
}

#[test]
fn a_validator_in_either_convention_bounds_shrinking() {
    for validator in ["validate.c", "'icpc=validate.c icpc'"] {
        let report =
            array(SKIPS_LARGE).json(&format!("{STRESS} --gen generate.c --validator {validator}"), 1);
        assert_eq!(found(&report)["input"], "3\n1 1 91\n");
        assert!(found(&report)["unshrunk"].is_null());
    }
}

#[test]
fn a_validator_narrows_a_description() {
    let flags = "--input 'n: 1..50; a[n]: 0..100' --validator validate.c";
    assert_eq!(found(&array(SKIPS_LARGE).json(&format!("{STRESS} {flags}"), 1))["input"], "3\n1 1 91\n");
}

#[test]
fn only_an_input_that_is_known_to_be_valid_becomes_a_stored_case() {
    let folder = array(SKIPS_LARGE);
    folder.write("harness.toml", "[problems.largest]\ngenerator = 'generate.c'\n");
    folder.write("solutions/largest/reference.c", folder.read("largest.c"));
    let report = folder.json("stress mine.c --problem largest --seed 1", 1);
    assert_eq!(found(&report)["unshrunk"]["input"], folder.read(found(&report)["saved"].as_str().unwrap()));
}

#[test]
fn a_generator_that_ignores_its_seed_is_pointed_out() {
    array("").refute(&format!("{STRESS} --gen 'generate.c fixed'")).exits(0).says("ignores its seed");
}

#[test]
fn invalid_inputs_from_a_generator_are_reported_and_never_blamed_on_the_solution() {
    let folder = array("if (value == 0) abort()");
    for limits in ["--validator validate.c", "--input 'n: 1..50; a[n]: 1..100'"] {
        folder.refute(&format!("{STRESS} --gen 'generate.c zeros' {limits}")).exits(0).says("invalid input");
    }
}

#[test]
fn a_generator_that_crashes_is_a_set_up_failure() {
    assert_eq!(
        array("").json(&format!("{STRESS} --gen 'generate.c abort'"), 2)["error"]["kind"],
        "generator"
    );
}

#[test]
fn validate_gives_the_words_of_a_validator() {
    let folder = array("");
    folder.write("good.in", "3\n1 2 3\n");
    folder.write("bad.in", "2\n1 2\n");
    folder.refute("validate --validator validate.c good.in").exits(0);
    folder.refute("validate --validator validate.c good.in bad.in").exits(1).says("n is below 3");
}
