use std::collections::HashSet;

use super::{count_inputs, enumerate};
use crate::input::conformance::{spec, suite};
use crate::input::{text_of, token_count, validate};
use crate::spec::Source;

fn first(description: &str, count: usize) -> Vec<String> {
    enumerate(&spec(description)).take(count).map(|text| String::from_utf8(text).unwrap()).collect()
}

#[test]
fn inputs_come_by_tokens_then_bytes_then_nearness_to_zero() {
    let wide = first("x: -10..10", 30).concat().replace('\n', " ");
    assert_eq!(wide, "0 1 2 3 4 5 6 7 8 9 -1 -2 -3 -4 -5 -6 -7 -8 -9 10 -10 ");
    let lists = first("n: 1..2; a[n]: 9..10", 9);
    assert_eq!(lists, ["1\n9\n", "1\n10\n", "2\n9 9\n", "2\n9 10\n", "2\n10 9\n", "2\n10 10\n"]);
    assert_eq!(first("x: 0..1 decimals 18", 4), ["0\n", "1\n", "0.1\n", "0.2\n"]);
}

#[test]
fn small_spaces_are_covered_exactly_once() {
    for (description, expected) in [
        ("n: 1..5; p[n]: 1..n distinct", 1 + 2 + 6 + 24 + 120),
        ("n: 1..4; repeat n - 1 as tree { u v: 1..n }", 1 + 2 + 3 * 2 * 4 + 16 * 6 * 8),
        ("n: 1..3, m: 0..9; repeat m as simple connected graph { u v: 1..n }", 1 + 2 + 24 + 48),
        ("n: 2..3, m: 0..1e5; repeat m as simple dag { u v: 1..n }", 3 + 1 + 6 + 24 + 36),
        ("b1 b2 b3: 1..12 increasing", 220),
        ("a[4]: 0..1e9; require sum(a) == 11", 364),
        ("n: 1..100; p[n]: 1..2e9; require any(p != 2); require n <= 3 and p <= 4", 3 + 15 + 63),
        ("t: 1..1e4; repeat t { n: 1..2e5; a[n]: 1..2 }; require sum(n) <= 3", 2 + 8 + 32),
        ("h w: 1..1e3; repeat h { r: string(w, \".S\") }; require h * w <= 4 and count(r, \"S\") == 1", 23),
        ("s: pattern(\"(a|ab)(b|)c{0,2}\")", 9),
        ("s: string(0..1e6, \"ab\"); require len(s) <= 3", 15),
        ("one of { x: 1..5; y: 3..9; \"end\" }", 10),
        ("t: 1..3; if t == 2 { x: 1..1e9 } else { c: \"L\" | \"R\" }; require x <= 7", 11),
        ("repeat 0..2 as increasing { x y: 1..2 }; 0", 1 + 4 + 6),
        ("n: 1..4; p[i in 2..n]: 1..i-1", 1 + 1 + 2 + 6),
        ("n: 1..100 prime, k: 1 | 50 | -7", 75),
        ("n: 1..1e18; require n % 1000 == 7 and n < 20000", 20),
        ("a[2]: 1..2; b[2]: sum(a)..sum(a)+1", 16),
        ("a[2]: 1..2; repeat 2 { b: len(a)..3 }", 16),
        ("n: 1..9; require n > 9", 0),
    ] {
        let spec = spec(description);
        let mut inputs = enumerate(&spec);
        let all: Vec<_> = inputs.by_ref().take(5000).collect();
        assert!(inputs.finished(), "{description}");
        assert_eq!(
            (all.len(), all.iter().collect::<HashSet<_>>().len()),
            (expected, expected),
            "{description}"
        );
        assert!(all.is_sorted_by_key(|text| token_count(text)), "{description}");
        assert_eq!(count_inputs(&spec, expected as u64, 1), Some(expected as u64), "{description}");
        assert!(expected == 0 || count_inputs(&spec, expected as u64 - 1, 1).is_none(), "{description}");
    }
}

#[test]
fn every_conformance_description_gives_valid_inputs_and_misses_none() {
    for case in suite().cases {
        let spec = spec(&case.description);
        let mut inputs = enumerate(&spec);
        let some: Vec<_> = inputs.by_ref().take(150).collect();
        assert!(!some.is_empty() && some.iter().all(|text| validate(&spec, text).is_ok()), "{}", case.name);
        assert_eq!(some.iter().collect::<HashSet<_>>().len(), some.len(), "{}", case.name);
        let reached = token_count(some.last().unwrap());
        for text in &case.valid {
            let plain =
                crate::input::Input::from_columns(validate(&spec, text.as_bytes()).unwrap().columns().into());
            let text = text_of(&spec, &plain);
            let is_due =
                inputs.finished() || token_count(&text) < reached && !case.description.contains(" \"");
            assert!(!is_due || some.contains(&text), "{}: {:?}", case.name, String::from_utf8_lossy(&text));
        }
    }
}

#[test]
fn the_smallest_input_is_found_at_huge_limits() {
    for (description, smallest) in [
        ("n: 2..1e9, m: 1..1e9; require m >= n - 1; repeat m { u v: 1..n }", "2 1\n1 1\n"),
        ("n: 3..1e5, m: 0..2e5; repeat m as simple connected graph { u v: 1..n }", "3 2\n1 2\n1 3\n"),
        ("a b: 1..1e18; require a + b == 1e18", "1 999999999999999999\n"),
        ("p[12]: 1..12 distinct", "1 2 3 4 5 6 7 8 9 10 11 12\n"),
        ("n: 1e17..1e18 prime", "100000000000000003\n"),
    ] {
        assert_eq!(first(description, 1), [smallest]);
    }
}

#[test]
fn a_where_narrows_the_space_and_a_large_one_is_not_counted() {
    let wide = spec("n: 1..100_000");
    let narrow = wide.narrowed(Source::new("--where", "n <= 3000")).unwrap();
    assert_eq!((count_inputs(&narrow, 200_000, 1), count_inputs(&wide, 500, 1)), (Some(3000), None));
    assert_eq!(count_inputs(&spec("n: 1..2e5; a[n]: 1..1e9"), u64::MAX >> 24, 1), None);
}
