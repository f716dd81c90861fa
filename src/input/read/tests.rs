use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::input::conformance::{spec, suite};
use crate::spec::Source;

#[track_caller]
fn mended(description: &str, text: &str) -> String {
    let spec = spec(description);
    let input = read(&spec, text.as_bytes()).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    String::from_utf8(text_of(&spec, &input)).unwrap()
}

#[test]
fn every_valid_conformance_text_is_accepted_and_written_back_unchanged() {
    for case in suite().cases {
        let spec = spec(&case.description);
        for text in &case.valid {
            let input = validate(&spec, text.as_bytes())
                .unwrap_or_else(|error| panic!("{} {text:?}: {error}", case.name));
            assert_eq!(text_of(&spec, &input), text.as_bytes(), "{}", case.name);
            assert!(satisfies(&spec, &input), "{}", case.name);
        }
    }
}

#[test]
fn every_invalid_conformance_text_is_refused() {
    for case in suite().cases {
        let spec = spec(&case.description);
        for text in &case.invalid {
            assert!(validate(&spec, text.as_bytes()).is_err(), "{} {text:?}", case.name);
        }
    }
}

#[test]
fn every_faulty_conformance_description_is_refused() {
    for error in suite().errors {
        assert!(Spec::parse(Source::new("--input", error.description)).is_err(), "{}", error.name);
    }
}

#[test]
fn lenient_reading_gives_the_same_values_however_the_file_was_saved() {
    for case in suite().cases {
        let spaces_are_data = case.name == "string-with-spaces";
        for text in &case.valid {
            let mut forms = vec![format!("\u{feff}{}", text.replace('\n', "\r\n")), text.replace('\n', "\r")];
            forms.push(text.trim_end_matches('\n').into());
            if !spaces_are_data {
                forms.push(text.replace(' ', " \u{a0}\t").replace('\n', " \n  ") + "\n\n");
            }
            for form in forms {
                assert_eq!(mended(&case.description, &form), *text, "{} {form:?}", case.name);
            }
        }
    }
}

#[test]
fn a_blank_line_is_taken_by_a_line_that_can_be_empty_and_skipped_otherwise() {
    assert_eq!(mended("n: 0..3; a[n]: 1..9; k: 1..9", "\n0\n5"), "0\n\n5\n");
    assert_eq!(mended("n: 0..3; a[n]: 1..9; k: 1..9", "1\n\n\n4\n\n5"), "1\n4\n5\n");
    assert_eq!(mended("a[0..2]: 1..9; b[0..2]: 1..9", "\r\n7"), "\n7\n");
    assert_eq!(mended("repeat 1..3 { s: string(0..2, \"a\") }", "a\r\n\r\n"), "a\n\n");
    assert_eq!(mended("repeat 2 { s: string(2, \" #\") }", "\r\n  \r\n #  \r\n"), "  \n #\n");
}

#[test]
fn a_fault_is_named_with_its_line_and_column() {
    let description = "n: 1..5; a[n]: 1..n*2 distinct";
    let cases = [
        ("\u{feff}1\n1\n", "line 1, column 1: byte-order mark"),
        ("1\r\n1\r\n", "line 1, column 2: carriage return: lines must end in LF, not CRLF"),
        ("1\n1 \n", "line 2, column 2: trailing space"),
        ("2\n1\u{a0}2\n", "line 2, column 2: non-breaking space (U+00A0)"),
        ("2\n1  2\n", "line 2, column 3: more than one space between tokens"),
        ("2\n1\t2\n", "line 2, column 2: tab: tokens are separated by one space"),
        (" 1\n1\n", "line 1, column 1: space at the start of a line"),
        ("1\n1", "line 2, column 2: missing newline at the end"),
        ("1\n1\n\n", "line 3, column 1: expected the end of the input, found a blank line"),
        ("1\n1 2\n", "line 2, column 3: expected the end of the line, found 2"),
        ("2\n1\n", "line 2, column 2: expected `a[2]`, found the end of the line"),
        ("2\n", "line 2, column 1: expected `a[1]`, found the end of the input"),
        ("0\n", "line 1, column 1: `n` is 0, below its limit 1"),
        ("2\n1 5\n", "line 2, column 3: `a[2]` is 5, above its limit `n*2` = 4"),
        ("01\n1\n", "line 1, column 1: `n` is 01, with a leading zero"),
        ("x\u{7f}\n", "line 1, column 1: `n` is \"x\u{fffd}\", which is not an integer"),
        ("3\n2 1 2\n", "line 2, column 5: 2 is at column 1 too, which breaks `a[n]: 1..n*2 distinct`"),
    ];
    for (text, message) in cases {
        assert_eq!(validate(&spec(description), text.as_bytes()).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_broken_rule_is_quoted_with_the_values_that_break_it() {
    let cases = [
        ("a[3]: 1..9; require sum(a) <= 5", "1 2 4\n", "`sum(a) <= 5` does not hold: `sum(a)` is 7"),
        (
            "n: 1..9, a[2]: 1..9; require n > 1 and a < n",
            "3 1 4\n",
            "`a < n` does not hold: `a[2]` is 4, `n` is 3",
        ),
        ("s: string(3, \"a-z\")", "aBc\n", "column 2: `s` has \"B\", which is not among \"a-z\""),
        (
            "repeat 2 as simple graph { u v: 1..3 }",
            "1 2\n2 1\n",
            "line 2, column 1: this edge repeats that of line 1",
        ),
        ("repeat 1 as connected graph { u v: 1..3 }", "1 2\n", "no path joins vertices 1 and 3"),
        ("one of { 1, x: 1..5; 2, y: 1..9 }", "2 10\n", "`y` is 10, above its limit 9"),
        ("one of { 1, x: 1..5; 2 }", "3\n", "expected a line like `1, x: 1..5` or `2`, found 3"),
        ("n: 0..9; m: 1..9/n", "0\n1\n", "`9/n` divides by zero"),
        ("n: 1..1e18; repeat n { }", "1000000000000000000\n", "more than 10000000 rounds"),
    ];
    for (description, text, message) in cases {
        let error = validate(&spec(description), text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

/// It would take 10^10 steps, and so never end, if the lists were looked through in each round.
#[test]
fn rounds_that_look_at_an_earlier_list_take_linear_time() {
    let spec = spec(
        "n: 1..1e5; a[n]: 1..n; s: string(n, \"é\")
        repeat i in 1..n {
          x: min(a)..max(a), y: a[i]..(a + a)[i] + len(s) + sum(a)
          require any(a == x) and a >= x - n and count(a < x) == x - 1 and s[i] == \"é\" and distinct(a)
        }",
    );
    let values: Vec<String> = (1..=100_000).map(|value| value.to_string()).collect();
    let rounds: String = values.iter().map(|value| format!("{value} {value}\n")).collect();
    let text = format!("100000\n{}\n{}\n{rounds}", values.join(" "), "é".repeat(100_000));
    assert!(validate(&spec, text.as_bytes()).is_ok());
    assert_eq!(validate(&spec, text.replace("\n777 777\n", "\n777 776\n").as_bytes()).unwrap_err().line, 780);
}

#[test]
fn what_is_remembered_of_one_round_is_forgotten_in_the_next() {
    let spec = spec("repeat 2 { n: 0..2, a[n]: 1..9; repeat 10 { x: 0..sum(a); require a != x } }");
    let text = |first, second| format!("2 4 5\n{}0\n{}", "9\n".repeat(9) + first, "0\n".repeat(9) + second);
    assert!(validate(&spec, text("9\n", "0\n").as_bytes()).is_ok());
    assert!(validate(&spec, text("5\n", "0\n").as_bytes()).is_err());
    assert!(validate(&spec, text("9\n", "9\n").as_bytes()).is_err());
}

#[test]
fn no_damaged_input_panics_and_whatever_is_read_can_be_mended() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let bytes = b"0123456789  \n\n\r\t-.a\0\xc2\xa0\xff";
    for case in suite().cases {
        let spec = spec(&case.description);
        for _ in 0..400 {
            let mut text = case.valid[rng.random_range(0..case.valid.len())].clone().into_bytes();
            for _ in 0..rng.random_range(1..3) {
                let start = rng.random_range(0..=text.len());
                let end = text.len().min(start + rng.random_range(0..2));
                text.splice(start..end, bytes.get(rng.random_range(0..bytes.len() + 4)).copied());
            }
            let strict = validate(&spec, &text);
            match read(&spec, &text) {
                Ok(input) => {
                    assert!(satisfies(&spec, &input), "{} {:?}", case.name, String::from_utf8_lossy(&text))
                }
                Err(_) => assert!(strict.is_err()),
            }
        }
    }
}
