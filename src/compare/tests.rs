//! What each built-in checker accepts, and what it says when it does not.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn verdict(rule: &str, expected: &str, actual: &str) -> String {
    match compare(&rule.parse().unwrap(), expected.as_bytes(), actual.as_bytes()) {
        Ok(()) => "AC".to_owned(),
        Err(mismatch) => mismatch.message,
    }
}

#[test]
fn line_endings_and_trailing_spaces_matter_only_to_exact() {
    for output in ["3\r\n", "3", "3 \n", "3\n\n"] {
        for rule in ["tokens", "lines", "caseless", "float:1e-6", "icpc"] {
            assert_eq!(verdict(rule, "3\n", output), "AC", "{rule} {output:?}");
        }
    }
    assert_eq!(verdict("exact", "3\n", "3"), "line 1: expected a line break, got the end of the output");
    assert_eq!(verdict("exact", "3\n", "3 \n"), "line 1: expected a line break, got a space");
    assert!(verdict("exact", "3\n", "3\r\n").contains("CRLF"));
    assert_eq!(verdict("exact", "1\n23\n", "1\n24\n"), "line 2: expected `23`, got `24`");
}

#[test]
fn lines_minds_the_layout_and_tokens_does_not() {
    for (answer, output, message) in [
        ("7 8\n", "7\n8\n", "line 1: expected `7 8`, got `7`"),
        ("3\n", "\n3\n", "line 1: expected `3`, got an empty line"),
        (" *\n", "*\n", "line 1: expected ` *`, got `*`; only the spacing differs"),
        ("1\n\n2\n", "1\n2\n", "line 2: expected an empty line, got `2`"),
    ] {
        assert_eq!(verdict("lines", answer, output), message);
        assert_eq!(verdict("tokens", answer, output), "AC");
    }
}

#[test]
fn missing_and_extra_output_are_named() {
    for rule in ["tokens", "lines"] {
        assert_eq!(verdict(rule, "1\n", " \n"), "the output is empty; expected `1`");
        assert_eq!(verdict(rule, "1\n\n2\n", "1\n"), "the output ends after line 1; expected `2` next");
        assert_eq!(verdict(rule, "1\n", "1\n\n2\n"), "line 3: expected the end of the output, got `2`");
    }
}

#[test]
fn every_rule_names_a_byte_order_mark() {
    for rule in ["tokens", "lines", "exact", "caseless", "float:1e-6", "icpc"] {
        assert!(verdict(rule, "3\n", "\u{feff}3\n").contains("output has a byte-order mark"), "{rule}");
    }
}

#[test]
fn case_is_ignored_only_where_the_rule_says_so() {
    assert_eq!(verdict("tokens", "YES", "Yes"), "line 1: expected `YES`, got `Yes`; only the case differs");
    assert_eq!(verdict("caseless", "YES ДА", "Yes да"), "AC");
    assert_eq!(verdict("icpc", "YES", "Yes"), "AC");
    assert_ne!(verdict("icpc", "ДА", "да"), "AC");
    assert_ne!(verdict("icpc:case_sensitive", "YES", "Yes"), "AC");
}

#[test]
fn numbers_may_differ_by_the_tolerance_and_no_more() {
    assert_eq!(verdict("float:1e-6", "0.1 x 1e9", "0.100001 x 1000000001"), "AC");
    assert_ne!(verdict("float:abs:1e-6", "1e9", "1000000001"), "AC");
    assert_ne!(verdict("float:rel:1e-6", "0", "1e-9"), "AC");
    assert_eq!(
        verdict("float:1e-6", "1 2.5", "1 2.6"),
        "line 1, token 2: expected `2.5`, got `2.6` (off by 1.00e-1)"
    );
    for output in ["nan", "-nan", "inf", "1e999", "2.5x", "2,5"] {
        assert!(verdict("float:1e-6", "2.5", output).ends_with("(not a number)"), "{output}");
    }
}

#[test]
fn icpc_applies_its_tolerance_to_integers_and_only_when_asked() {
    assert_eq!(verdict("icpc:float_tolerance 1e-6", "5000000 0.5", "5000001 .5"), "AC");
    assert_eq!(verdict("icpc:float_tolerance 1e-6", "inf", "INF"), "AC");
    assert_ne!(verdict("icpc", "1", "1.0"), "AC");
}

#[test]
fn icpc_can_demand_the_same_spacing() {
    let rule = "icpc:space_change_sensitive float_tolerance 0.1";
    assert_eq!(verdict(rule, "1 2\n", "1.00 2\n"), "AC");
    assert_eq!(verdict(rule, "1 2\n", "1.00\t2\n"), "line 1: expected a space, got a tab");
    assert_ne!(verdict(rule, "1 2\n", "1 2"), "AC");
}

#[test]
fn a_long_token_is_quoted_around_its_difference() {
    let token = |middle| format!("{0}{middle}{0}", "가".repeat(10_000));
    let message = verdict("tokens", &token('x'), &token('y'));
    assert!(message.contains("가x가") && message.contains("가y가") && message.len() < 200, "{message}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_mismatch_points_inside_both_texts_and_is_printable(
        expected in proptest::collection::vec(proptest::sample::select(&b"1a. \n\r\x1b\x80\xea"[..]), 0..60),
        actual in proptest::collection::vec(proptest::sample::select(&b"1a. \n\r\x1b\x80\xea"[..]), 0..60),
    ) {
        for rule in ["tokens", "lines", "exact", "caseless", "float:1", "icpc:space_change_sensitive"] {
            if let Err(mismatch) = compare(&rule.parse().unwrap(), &expected, &actual) {
                prop_assert!(mismatch.expected_at <= expected.len() && mismatch.actual_at <= actual.len());
                prop_assert!(!mismatch.message.chars().any(char::is_control));
            }
        }
    }
}
