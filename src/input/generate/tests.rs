use std::sync::Arc;

use super::*;
use crate::input::conformance::{spec, suite};
use crate::input::{Input, text_of, validate};
use crate::spec::Slot;

const LIMIT: u64 = 256 << 20;

fn generator(description: &str) -> Generator {
    Generator::new(spec(description), SourceConstants::default(), LIMIT)
        .unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn valid(generator: &Generator, plan: &Plan) -> Input {
    let spec = generator.spec();
    let input = generator.realize(plan).unwrap_or_else(|error| panic!("{error}\nin {}", spec.text()));
    let text = text_of(spec, &input);
    let shown = String::from_utf8_lossy(&text);
    let reread =
        validate(spec, &text).unwrap_or_else(|error| panic!("{error}\n{}\n{shown:.300}", spec.text()));
    assert!(reread == input, "{}\n{shown:.300}", spec.text());
    input
}

fn numbers<'a>(generator: &Generator, input: &'a Input, name: &str) -> &'a [i128] {
    input.numbers(Slot(generator.spec().slots().iter().position(|slot| slot.name == name).unwrap()))
}

fn refusal(description: &str) -> String {
    let generator = Generator::new(spec(description), SourceConstants::default(), LIMIT);
    generator.and_then(|generator| generator.prove_satisfiable()).expect_err(description).to_string()
}

/// Shapes of real problems that the conformance cases lack.
const MORE: [&str; 22] = [
    "n: 1..300; repeat n as distinct { x y: 1..20 }",
    "n: 1..1000, k: 1..n; a[n]: 1..1000; require sum(a) == 3 * k + n",
    "n: 2..50, m: 0..2000; repeat m as simple graph { u v: 1..n increasing }",
    "n: 2..50, m: 1..2000; repeat m as simple connected graph { u: 1..n-1, v: u+1..n }",
    "n: 2..50, m: 1..3000; repeat m as simple digraph { u v: 1..n, w: -9..9; require w != 0 }",
    "n: 2..50, m: 0..99; repeat m as graph { u v: 1..n; require u != v }",
    "n: 2..500; repeat i in 2..n as tree { p: 1..i-1, c: 1..n }",
    "n: 1..500; p[n]: 1..n distinct; require p[1] == 1",
    "n: 1..500; a[n]: 0..1e9; require a[1] == 0 and a[n] > 0 or n == 1",
    "n: 2..1000; require n % 2 == 0; s: string(n, \"()\")",
    "n: 1..40; repeat n { a[n]: 0..1 }",
    "n: 1..200; repeat n { x: 1..300 }; require distinct(x)",
    "t: 1..50; repeat t { s: string(1..900, \"a-z\") }; require sum(len(s)) <= 900",
    "n: 1..100; a[n]: -5..5; require any(a > 0) and max(a) - min(a) <= 10 and sum(a) >= 0",
    "a b c: 1..100; require a * a + b * b == c * c",
    "k: 0..9; a[2^k]: 1..9",
    "n: 1..99; a[n]: 1..1000 increasing; q: 1..99; repeat q { l r: 1..n sorted; x: a[l]..a[r] }",
    "n: 1..99; repeat n { k: 0..5, a[k]: 1..n distinct }; require sum(k) <= 120",
    "n: 1..99; repeat n as sorted { l r: 0..1e18 increasing }",
    "x: -2^126..2^126, a[9]: 1-2^126-2^126..2^126-1+2^126, d[5]: -1..1 decimals 18",
    "n: 1..50; repeat n { w: pattern(\"[A-Z][a-z]{0,9}(-[0-9]{1,3}){0,2}\") }; require distinct(w)",
    "h w: 1..30; repeat h { row: string(w, \".#*\") }; require count(row, \"*\") <= 3 and count(row, \".\") >= 1",
];

#[test]
fn whatever_is_generated_or_mutated_is_valid_and_reads_back_the_same() {
    let cases = suite().cases;
    for description in cases.iter().map(|case| case.description.as_str()).chain(MORE) {
        let generator = generator(description);
        generator.prove_satisfiable().unwrap_or_else(|error| panic!("{error}"));
        let sized = generator.edge_cases(1).into_iter().chain(generator.samples(2).take(40));
        let plans = sized
            .map(|plan| generator.resized(&plan, plan.size().min(400)))
            .chain(generator.tiny(3).take(40));
        let mut failures = 0;
        for (seed, plan) in plans.enumerate() {
            if generator.realize(&plan).is_err() {
                failures += 1;
                continue;
            }
            let near = generator.neighbour(&plan, &Arc::new(valid(&generator, &plan)), seed as u64);
            if generator.realize(&near).is_ok() {
                valid(&generator, &near);
            }
        }
        assert!(failures <= 2 || description.contains("c * c"), "{failures} plans failed for {description}");
    }
}

#[test]
fn totals_orders_and_shapes_are_built_at_full_size() {
    let full_sizes: [(&str, &str, i128); 8] = [
        ("t: 1..100; repeat t { n: 1..3000; a[n]: 1..9 }; require sum(n) <= 3000", "n", 3000),
        ("n: 1..3000, s: 1..1e9; a[n]: 1..1e4; require sum(a) == s", "n", 3000),
        ("n: 1..3000; p[n]: 1..n distinct", "n", 3000),
        ("n: 2..3000; repeat n-1 as tree { u v: 1..n }", "n", 3000),
        ("n: 2..80, m: 1..1e5; repeat m as simple connected graph { u v: 1..n }", "m", 3160),
        ("n: 1..2500; repeat n as distinct { x y: 1..50 }", "n", 2500),
        ("h w: 1..50; repeat h { row: string(w, \".#S\") }; require count(row, \"S\") == 1", "w", 50),
        ("n m: 1..2500; repeat n { a[m]: 0..9 }; require n * m <= 2500", "m", 50),
    ];
    for (description, name, total) in full_sizes {
        let generator = generator(description);
        let input = valid(&generator, &generator.edge_cases(5)[2]);
        assert_eq!(numbers(&generator, &input, name).iter().sum::<i128>(), total, "{description}");
    }
}

#[test]
fn a_short_search_reaches_both_ends_of_every_limit() {
    let generator = Arc::new(generator("n: 1..100, k: 1..n; a[n]: -1e9..1e9"));
    let mut explorer = Explorer::new(Arc::clone(&generator), 9);
    let plans = std::iter::repeat_with(|| explorer.next_round()).flatten().take(100);
    let inputs: Vec<Input> = plans.map(|plan| valid(&generator, &plan)).collect();
    for (name, ends) in [("n", [1, 100]), ("k", [1, 100]), ("a", [-1_000_000_000, 1_000_000_000])] {
        for end in ends {
            assert!(
                inputs.iter().any(|input| numbers(&generator, input, name).contains(&end)),
                "{name} = {end}"
            );
        }
    }
}

#[test]
fn a_description_that_cannot_be_met_is_refused_at_its_place() {
    for (description, place) in [
        ("n: 1..9; require n > 20", "n > 20"),
        ("a[5]: 1..3 distinct", "a[5]"),
        ("n: 5..9, m: 1..3; repeat m as connected graph { u v: 1..n }", "repeat m"),
        ("n: 1..9; a[n]: 1..9; require sum(a) > 81", "sum(a)"),
        ("a b: 1..1e9; require a < b and b < a", "a < b"),
        ("a: 1..1e9; require a * a % 4 == 3", "a * a"),
    ] {
        let message = refusal(description);
        assert!(message.contains(place) && message.contains('^'), "{message}");
    }
}

#[test]
fn inputs_are_capped_at_the_input_limit_and_only_a_description_with_no_smaller_one_is_refused() {
    assert!(refusal("repeat 1e9 { 0, 0 }").contains("256 MB"));
    assert!(
        !generator("t: 1..1e4; repeat t { n: 2..2e5, k: 1..n/2; b[k]: 1..n }; require sum(n) <= 2e5")
            .is_capped()
    );
    for description in [
        "n: 1..1e12; a[n]: 1..9",
        "t: 1..1e4; repeat t { n: 1..2e5; a[n]: 1..9 }",
        "n m: 1..1e9 distinct; a[n] b[m]: 0..1e18",
    ] {
        let generator = Generator::new(spec(description), SourceConstants::default(), 20_000).unwrap();
        let sizes = generator
            .samples(1)
            .take(60)
            .map(|plan| text_of(generator.spec(), &valid(&generator, &plan)).len());
        assert!(generator.is_capped() && (5000..=20_000).contains(&sizes.max().unwrap()), "{description}");
    }
}

#[test]
fn conditions_are_built_towards_at_full_size() {
    for description in [
        "a b: 1..1e9; require a * a == b or a + b == 1000000007",
        "n: 1..900, m: 0..1350; repeat m as simple graph { a b: 1..n }; repeat v in 1..n { require count(a == v) + count(b == v) <= 3 }",
        "n: 2..900; repeat n - 1 as tree { a b: 1..n }; repeat v in 1..n { require count(a == v) + count(b == v) <= 3 }",
        "n: 1..30, k: 2..30; c[n * k]: 1..n; repeat i in 1..n { require count(c == i) == k }",
        "n: 1..300; repeat n { l r: 1..1e9 sorted }; repeat i in 1..n { require count(l <= r[i] and r >= l[i]) == 1 }",
        "n: 1..900; repeat n { l r: 1..1e9 increasing }; repeat i in 2..n { require l[i] > r[i-1] }",
        "t: 1..50; repeat t { n: 1..900; repeat n { k: 1..900, a[k]: 1..9 } }; require sum(k) <= 900",
        "n: 1..300; a[n]: 1..900; repeat i in 2..n { require a[i-1] > a[i] }",
        "a[50]: 0..300 distinct; repeat i in 1..49 { require a[i+1] <= a[i] }",
        "n: 1..900; a[n]: 1..3; repeat i in 1..n-1 { require a[i] != a[i+1] }",
        "n: 3..300; repeat n as convex polygon { x y: -1e4..1e4 }",
        "n: 3..300; repeat n as simple polygon { x y: 0..1000 }",
        "n: 1..900; a[n]: -1 | 1..n distinct except -1",
        "q: 1..900; var s = []; repeat q { one of { { 1, x: 1..900 not in s; add x to s }; { 2, x: in s; remove x from s } } }",
    ] {
        let generator = generator(description);
        let mut coverage = crate::input::Coverage::new(generator.spec());
        for plan in generator.edge_cases(1).into_iter().take(12).chain(generator.samples(1).take(100)) {
            coverage.record(generator.spec(), &valid(&generator, &plan));
        }
        let missed: Vec<String> = coverage
            .limits()
            .iter()
            .filter(|limit| limit.is_far_short())
            .map(|limit| limit.shortfall())
            .collect();
        assert!(missed.is_empty(), "{description}: {missed:?}");
    }
}

#[test]
fn divisors_and_counted_brackets_are_not_only_trivial() {
    let share = |description, is_wanted: fn(&Input) -> bool| {
        let generator = generator(description);
        generator.samples(1).take(100).filter(|plan| is_wanted(&valid(&generator, plan))).count()
    };
    let is_proper = |input: &Input| {
        let [one, other] = [0, 1].map(|slot| input.numbers(Slot(slot))[0]);
        one.min(other) > 100 && one != other
    };
    assert!(share("n: 1..1e9, k: 1..n; require n % k == 0", is_proper) >= 15);
    assert!(share("k n: 1..1e9; require n % k == 0", is_proper) >= 15);
    let has_brackets = |input: &Input| input.texts(Slot(0)).chars().contains(&'(');
    assert!(
        share("s: string(1..99, \"ab()\"); require count(s, \"(\") == count(s, \")\")", has_brackets) >= 30
    );
}
