use super::{Coverage, LimitReach};
use crate::input::conformance::{spec, suite};
use crate::input::validate;
use crate::spec::{Source, Spec};

fn covering(spec: &Spec, inputs: &[&str]) -> Coverage {
    let mut coverage = Coverage::new(spec);
    inputs.iter().for_each(|text| coverage.record(spec, &validate(spec, text.as_bytes()).unwrap()));
    coverage
}

fn ends(spec: &Spec) -> String {
    let show = |limit: &LimitReach| format!("{} {}..{}", limit.name, limit.least, limit.greatest);
    Coverage::new(spec)
        .limits()
        .iter()
        .filter(|limit| !limit.is_choice)
        .map(show)
        .collect::<Vec<_>>()
        .join(", ")
}

fn missed(limits: &[LimitReach]) -> Vec<String> {
    let ends = limits.iter().flat_map(|limit| {
        let end = |reached: bool, value| (!reached).then(|| format!("{} = {value}", limit.name));
        [end(limit.reached_least, &limit.least), end(limit.reached_greatest, &limit.greatest)]
    });
    ends.flatten().collect()
}

#[test]
fn the_ends_are_those_that_a_valid_input_can_reach() {
    for (description, expected) in [
        ("n: 1..100; p[n]: 1..9; require any(p != 2)", "n 1..100, p 1..9"),
        ("a b c: 1..30 increasing", "a 1..28, b 2..29, c 3..30"),
        ("n: 1..9, k: 0..n-1", "n 1..9, k 0..8"),
        ("n: 1..9, k: 2..n", "n 2..9, k 2..9"),
        ("n: 1..9; p[i in 2..n]: 1..i-1", "n 1..9, p 1..8"),
        ("n: 1..100; a[n]: 1..7 distinct", "n 1..7, a 1..7"),
        ("n: 1..100; repeat n as distinct { x y: 1..3 }", "n 1..9, x 1..3, y 1..3"),
        ("n: 1..9, m: 0..99; repeat m as simple graph { u v: 1..n }", "n 1..9, m 0..36, u 1..9, v 1..9"),
        (
            "n: 1..9, m: 1..5; repeat m as simple connected graph { u v: 1..n }",
            "n 2..6, m 1..5, u 1..6, v 1..6",
        ),
        ("t: 1..99; repeat t { n: 3..99 }; require sum(n) <= 20", "t 1..6, n 3..20, sum(n) 3..20"),
        ("t: 1..2; repeat t { n: 1..5 }; require sum(n) <= 20", "t 1..2, n 1..5, sum(n) 1..10"),
        ("h w: 2..99; require h * w <= 50", "h 2..25, w 2..25, h * w 4..50"),
        ("n: 1..99; require n % 10 == 0", "n 10..90"),
        ("p: 8..100 prime, e: 1..10 step 4", "p 11..97, e 1..9"),
        ("x: 0..0.5 decimals 3", "x 0..0.5"),
        ("s: string(1..8, \"ab\"); a[0..3]: 5..5", "len(s) 1..8, number of a 0..3"),
        ("repeat 1..4 { one of { 1, x: 1..5; 2, x: 3..9 } }", "rounds of `repeat 1..4` 1..4, x 1..5, x 3..9"),
        ("k: 1..9; if k < 4 { a: 1..k } else if k > 9 { b: 1..2 }", "k 1..9, a 1..3"),
        ("n: 1..9; let m = n * 2; x: 0..m; require m < 9", "n 1..4, x 0..8"),
    ] {
        assert_eq!(ends(&spec(description)), expected, "{description}");
    }
}

#[test]
fn a_where_moves_the_ends() {
    let tests = "t: 1..1e4; repeat t { n: 1..2e5, k: 1..n; p[n]: 1..n distinct }; require sum(n) <= 2e5";
    for (condition, expected) in [
        ("n <= 8", "t 1..10000, n 1..8, k 1..8, p 1..8, sum(n) 1..80000"),
        ("p <= 5 and t == 1", "n 1..5, k 1..5, p 1..5, sum(n) 1..5"),
        ("sum(n) <= 30", "t 1..30, n 1..30, k 1..30, p 1..30, sum(n) 1..30"),
    ] {
        assert_eq!(ends(&spec(tests).narrowed(Source::new("--where", condition)).unwrap()), expected);
    }
}

#[test]
fn merged_sets_reach_what_either_does() {
    let spec = spec("t: 1..2; repeat t { h w: 1..3; require h * w <= 6 }; require sum(h) <= 4");
    let mut coverage = covering(&spec, &["1\n1 1\n"]);
    assert_eq!(missed(&coverage.limits()), ["t = 2", "h = 3", "w = 3", "h * w = 6", "sum(h) = 4"]);
    coverage.merge(&covering(&spec, &["2\n3 2\n1 2\n"]));
    assert_eq!(missed(&coverage.limits()), ["w = 3"]);
}

#[test]
fn a_hole_is_proven_only_by_an_input_that_fills_it() {
    let spec = spec("a b: 1..20; require gcd(a, 6) + gcd(b, 6) == 12 or a * b == 36");
    let witnesses = covering(&spec, &["2 18\n", "18 2\n"]);
    assert!(missed(&witnesses.proven_limits(&witnesses)).is_empty());
    assert_eq!(missed(&covering(&spec, &["2 18\n"]).proven_limits(&witnesses)), ["a = 18", "b = 2"]);
}

#[test]
fn choices_and_sides_that_never_occur_are_named_unless_they_are_ruled_out() {
    let spec = spec(
        "c: \"L\" | \"R\", k: 1 | 2 | 3 | 4; one of { 1; 2; { 3; require k > 9 } }; require k != 3; require k == 1 or k > 1 or k > 7",
    );
    let limits = covering(&spec, &["L 1\n1\n"]).limits();
    let missed: Vec<String> = limits
        .iter()
        .filter(|limit| limit.is_choice && limit.is_far_short())
        .map(LimitReach::shortfall)
        .collect();
    assert_eq!(
        missed,
        ["c = \"R\"", "k = 2", "the alternative `2`", "the side `k > 1`"]
            .map(|name| format!("{name} never occurred"))
    );
}

#[test]
fn no_valid_input_goes_beyond_the_ends() {
    for case in suite().cases {
        let spec = spec(&case.description);
        let coverage = covering(&spec, &case.valid.iter().map(String::as_str).collect::<Vec<_>>());
        assert!(coverage.is_within_ends(), "{}", case.name);
    }
}

impl Coverage {
    /// Whether the analysis has ruled out nothing that was seen.
    pub fn is_within_ends(&self) -> bool {
        let mut pairs = self.seen.iter().zip(&self.shared.quantities);
        pairs.all(|(seen, quantity)| seen.is_none_or(|seen| quantity.ends.join(seen) == quantity.ends))
    }
}
