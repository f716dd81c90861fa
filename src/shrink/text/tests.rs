use super::{passes, shrink_text};
use crate::input::conformance::spec;
use crate::input::validate;
use crate::shrink::cached_oracle::CachedOracle;
use crate::shrink::tests::{Predicate, line, list, noise, numbers};

/// With no validator, so that `description` only checks that no candidate breaks the format.
#[track_caller]
fn unvalidated(description: &str, samples: &[String], fails: impl Fn(&str) -> bool) -> String {
    let (spec, start) = (spec(description), samples.iter().find(|sample| fails(sample)).unwrap());
    let mut oracle = Predicate::new(Some(&spec), start, &fails);
    oracle.knows_validity = false;
    let samples: Vec<Vec<u8>> = samples.iter().map(|sample| sample.clone().into_bytes()).collect();
    shrink_text(start.as_bytes(), &samples, &mut oracle);
    oracle.smallest
}

/// By lines and tokens alone, with `description` as the validator.
#[track_caller]
fn by_plain_edits(description: &str, start: &str, fails: impl Fn(&str) -> bool) -> String {
    let spec = spec(description);
    let is_valid_and_fails = |text: &str| validate(&spec, text.as_bytes()).is_ok() && fails(text);
    let mut oracle = Predicate::new(None, start, &is_valid_and_fails);
    assert!(passes::run_all(&mut CachedOracle::new(start.into(), &mut oracle)).is_ok());
    oracle.smallest
}

#[test]
fn a_count_goes_down_with_its_array() {
    let samples: Vec<String> = (0..9).map(|seed| list(&noise(seed, 20 + seed as usize, 1, 1000))).collect();
    let fails = |text: &str| numbers(text)[1..].iter().any(|&value| value >= 900);
    assert_eq!(unvalidated("n: 1..99; a[n]: 1..1000", &samples, fails), "1\n900\n");
}

#[test]
fn a_least_size_that_the_generator_keeps_to_is_kept() {
    let samples: Vec<String> = (0..12).map(|seed| list(&noise(seed, 7 - seed as usize % 6, 1, 99))).collect();
    assert_eq!(unvalidated("n: 2..9; a[n]: 1..99", &samples, |_| true), "2\n1 1\n");
}

#[test]
fn a_line_that_always_has_two_numbers_keeps_both() {
    let samples: Vec<String> = (0..9).map(|seed| line(noise(seed, 2, 100, 1000))).collect();
    assert_eq!(unvalidated("a b: 1..1000", &samples, |text| numbers(text)[0] > 70), "71 1\n");
}

#[test]
fn a_tree_from_a_generator_stays_a_tree() {
    let tree = |seed: u64| {
        let parents = noise(seed, 15 + seed as usize, 0, 1000).into_iter().zip(1..);
        let edges: Vec<String> = parents.map(|(any, last)| line([any % last + 1, last + 1])).collect();
        format!("{}\n{}", edges.len() + 1, edges.concat())
    };
    let has_fork = |text: &str| {
        let ends = &numbers(text)[1..];
        ends.iter().any(|end| ends.iter().filter(|&other| other == end).count() >= 3)
    };
    let description = "n: 1..99; repeat n - 1 as tree { u v: 1..n }";
    let smallest = unvalidated(description, &(0..9).map(tree).collect::<Vec<_>>(), has_fork);
    assert_eq!(smallest, "4\n1 2\n1 3\n1 4\n");
}

#[test]
fn tests_that_blank_lines_separate_are_cut_under_a_validator() {
    let test = |seed| format!("\n{}", list(&noise(seed, 5, 0, 99)));
    let start = format!("4\n{}", (0..4).map(test).collect::<String>());
    let spec = spec("t: 1..9; repeat t { gap[0]: 0..0; n: 1..9; a[n]: 0..99 }");
    let fails = |text: &str| {
        validate(&spec, text.as_bytes()).is_ok() && numbers(text).iter().any(|&value| value >= 60)
    };
    let mut oracle = Predicate::new(None, &start, &fails);
    shrink_text(start.as_bytes(), &[], &mut oracle);
    assert_eq!(oracle.smallest, "1\n\n1\n60\n");
}

#[test]
fn parallel_arrays_and_counted_lines_are_cut_with_their_counts() {
    let description = "n q: 1..9; a[n]: 0..99; b[n]: 0..99; repeat q { x y z: 0..99 }";
    let start = "5 4\n1 2 77 4 5\n6 7 88 9 10\n11 12 13\n14 55 16\n17 18 19\n20 21 22\n";
    let fails = |text: &str| ["77", "88", "55"].iter().all(|number| text.contains(number));
    assert_eq!(by_plain_edits(description, start, fails), "1 1\n77\n88\n0 55 0\n");
}

#[test]
fn a_grid_loses_rows_and_columns() {
    let description = "h w: 1..9; repeat h { row: string(w, \".#\") }";
    let start = "4 5\n.....\n.....\n...#.\n.....\n";
    assert_eq!(by_plain_edits(description, start, |text| text.contains('#')), "1 1\n#\n");
}

#[test]
fn any_text_is_shrunk_without_a_panic() {
    let pieces = ["0", "1", "2", "3", "4", "-7", "word", "한", "1.5", " ", " ", " ", "\n", "\n", "\r\n"];
    for seed in 0..60 {
        let start: String = noise(seed, 30, 0, 14).into_iter().map(|nth| pieces[nth as usize]).collect();
        let fails =
            |text: &str| text == start || xxhash_rust::xxh3::xxh3_64(text.as_bytes()).is_multiple_of(4);
        let mut oracle = Predicate::new(None, &start, &fails);
        oracle.knows_validity = seed % 2 == 0;
        assert!(passes::run_all(&mut CachedOracle::new(start.clone().into(), &mut oracle)).is_ok());
        assert!(oracle.smallest.len() <= start.len());
    }
}
