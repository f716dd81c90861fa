use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;

fn parse(text: &str) -> Result<Spec, SpecError> {
    Spec::parse(Source::new("--input", text))
}

#[track_caller]
fn refusal(text: &str) -> String {
    parse(text).expect_err(text).to_string()
}

/// The constant ends of the first field.
#[track_caller]
fn ends(text: &str) -> (i128, i128) {
    let spec = parse(text).unwrap_or_else(|error| panic!("{error}"));
    let mut ends = None;
    for_each_field(spec.body(), &mut |values| {
        if let Domain::Range { bounds, .. } = &values.domain {
            ends = ends.or(bounds.low.constant().zip(bounds.high.constant()));
        }
    });
    ends.expect(text)
}

#[test]
fn an_error_points_at_the_place_in_the_file_and_says_what_to_do() {
    let source = Source { first_line: 8, ..Source::new("harness.toml", "t: 1..9\nn: 1..m, m: 1..100\n") };
    let expected = "\
`m` is used before it is read
 --> harness.toml:9:7
  |
9 | n: 1..m, m: 1..100
  |       ^ read `m` first, or put the condition in a `require` after it";
    assert_eq!(Spec::parse(source).unwrap_err().to_string(), expected);
}

#[test]
fn columns_count_from_where_the_text_starts_in_its_file() {
    let source = Source { first_line: 3, first_column: 10, ..Source::new("harness.toml", "n: 1..m") };
    assert!(Spec::parse(source).unwrap_err().to_string().contains("harness.toml:3:16"));
}

#[test]
fn errors_say_what_to_write() {
    let cases = [
        ("count: 1..9; a[cuont]: 1..9", "did you mean `count`?"),
        ("n: 1..9; a[N]: 1..9", "did you mean `n`?"),
        ("a[3]: 1..9 sortde", "did you mean `sorted`?"),
        ("a[3]: 1..9; require sun(a) < 3", "did you mean `sum`?"),
        ("n: 1..9; repat n { x: 1..9 }", "did you mean `repeat`?"),
        ("n: 1..9 m: 1..9", "separate fields with a comma"),
        ("n, m: 1..9", "`n m: 1..100`"),
        ("1 ≤ n ≤ 100", "write `n: 1..100`"),
        ("n: 1 <= n <= 10^5", "write `n: 1..10^5`"),
        ("0 < a, b ≤ 2·10^5", "write `a b: 0+1..2·10^5`"),
        ("n: 1..9; n < 5", "start with `require`"),
        ("n: 1..2,100", "write `2_100` for one number, or `2, 100` for several"),
        ("n: 1..100.000", "write `100_000`"),
        ("n: 1..1.000.000", "`1_000_000`"),
        ("n: 1..2⋅105", "write `10^5`"),
        ("n: 1..9; a[2n]: 1..9", "`2*n`"),
        ("n: 1..9; require n = 3", "compare with `==`"),
        ("s: string(3, 'ab')", "double quotes"),
        ("n: 1..9; a[n][n]: 1..9", "repeat h { a[w]"),
        ("a[3]: 1..9; x: 1..a", "`max(…)`"),
        ("a[3]: 1..9; x: 1..a[0]", "subscripts start at 1"),
        ("a b: 1..a", "add an order"),
        ("n: 9..1", "this range is empty"),
        ("n: 1..9; n: 1..9", "declared twice"),
        ("n: int", "write its limits"),
        ("n: [1, 100]", "write a range as `1..100`"),
        ("n: 1..9; for i in 1..n { x: 1..9 }", "write `repeat n"),
        ("n: 1..9; a[n]: 1..9 unique", "write `distinct`"),
        ("x: 1..9; add x to held", "declare it first with `var held = []`"),
        ("var k = 0; x: 1..9; k += x", "write `k = k + 1`"),
        ("s: string(4, \"ab\") balanced", "list both brackets"),
        ("repeat 2 { var k = 0; x: 1..9 }; y: 1..k", "declare it before the block"),
        ("var e = []; u v: 1..9; add (u, v) to e; x: in e", "`u v: in edges`"),
        ("n: 24..28 prime", "no prime"),
        ("n: 1..9 step 0", "positive constant"),
        ("a[1..3]: 1..9, z: 1..9", "runs to the end of the line"),
        ("s: string(3, \"a \"), z: 1..9", "runs to the end of the line"),
        ("repeat 1..3 { a: 1..9 }; z: 1..9", "runs to the end of the input"),
        ("repeat 2 { repeat 1..3 { a: 1..9 } }", "runs to the end of the input"),
        ("one of { 1, x: 1..9; 2, x: \"a\" }; require x > 0", "different kind"),
        ("n: 1..9; repeat n as distinct(n) { x: 1..9 }", "the names here are x"),
        ("s: pattern(\"a b\")", "one token"),
        ("n: 1..9; require n / 0 == 1", "divides by zero"),
        (" # nothing\n", "is empty"),
    ];
    for (text, advice) in cases {
        assert!(refusal(text).contains(advice), "{}", refusal(text));
    }
}

#[test]
fn limits_are_taken_as_statements_spell_them() {
    let spellings = [
        "200,000",
        "200 000",
        "200\u{a0}000",
        "200'000",
        "2*10^5",
        "2×10^5",
        "2 · 10^5",
        "2⋅10⁵",
        "2*10**5",
        "2e+5",
        "2 \\times 10^{5}",
        "0.2*10^6",
        "(199,999 + 1)",
    ];
    for spelling in spellings {
        assert_eq!(ends(&format!("n: 1..{spelling}")), (1, 200_000), "{spelling}");
    }
    assert_eq!(ends("n: 1..2,147,000,000, m: 1..9"), (1, 2_147_000_000));
    assert_eq!(ends("n: 1..2,147,483,647"), (1, i32::MAX.into()));
    assert_eq!(ends("n: 1..2×1000"), (1, 2000));
    assert_eq!(ends("n: −1,500..5"), (-1500, 5));
    assert_eq!(ends("\u{feff}n:\u{a0}1…9\r\ns: string(n, “a-z”)\r\nrequire 2 ≤ n ≠ 5\r\n"), (1, 9));
}

#[test]
fn a_comma_that_the_grammar_gives_a_meaning_keeps_it() {
    assert_eq!(ends("n: 1..2, 100"), (1, 2));
    assert_eq!(ends("n: 1..2,10"), (1, 2));
    assert_eq!(ends("n: 1..min(900-1,100)"), (1, 100));
    let spec = parse("100,200").unwrap();
    assert!(matches!(spec.body(), [Statement::Line(line)] if line.fields.len() == 2));
}

#[test]
fn a_where_keeps_the_slots_and_has_errors_of_its_own() {
    let spec = parse("n: 1..9; a[n]: 1..9").unwrap();
    let narrowed = spec.narrowed(Source::new("--where", "n <= 3 and\n a <= 2")).unwrap();
    assert_eq!(narrowed.slots().len(), spec.slots().len());
    assert_eq!(narrowed.conditions(), ["n <= 3 and\n a <= 2"]);
    assert!(spec.narrowed(Source::new("--where", "m <= 3")).unwrap_err().to_string().contains("--where:1:1"));
    assert!(spec.narrowed(Source::new("--where", "n <= 3; x: 1..9")).is_err());
}

#[test]
fn errors_carry_no_control_characters() {
    for text in
        ["n: 1..9 \u{1b}[2J", "n: \"\u{1b}]0;x\u{7}\" |", "\u{9b}\u{202e}", "s: string(1, \"\u{1b}-\u{7}\")"]
    {
        assert!(
            !refusal(text).contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'),
            "{text:?}"
        );
    }
}

#[test]
fn descriptions_past_the_limits_are_refused() {
    let many = |part: &str| part.repeat(4000);
    let cases = [
        (many("repeat 1 {"), "nest at most"),
        (format!("n: 1..9; {}{{}}", many("if n>1{} else ")), "nest at most"),
        (format!("n: 1..{}", many("(")), "nest at most"),
        (format!("n: 1..{}1", many("-")), "nest at most"),
        (format!("n: 1..{}1", many("1^")), "nest at most"),
        (format!("n: 1..9; require {} n > 1", many("not ")), "nest at most"),
        (format!("n: 1..9; m: 1..{}1", many("n+")), "operands"),
        (format!("n: 1..9; require {}n{} > 0", "count(0<".repeat(25), "<9)".repeat(25)), "too large"),
        (format!("s: pattern(\"{}a{}\")", "(".repeat(900), ")".repeat(900)), "nested"),
        ("s: pattern(\"((a{1000}){1000}){1000}\")".into(), "at most"),
        ((0..2000).map(|nth| format!("x{nth}: 1..9\n")).collect(), "at most 1000 names"),
        ("1\n".repeat(40_000), "at most 65536 bytes"),
    ];
    for (text, reason) in cases {
        assert!(refusal(&text).contains(reason), "{reason}: {:.300}", refusal(&text));
    }
}

#[test]
fn patterns_do_not_backtrack() {
    let matches =
        |pattern: &str, token: &str| Pattern::parse(pattern).unwrap().matches(&Vec::from_iter(token.chars()));
    assert_eq!(matches("(a?){200}a{200}", &"a".repeat(200)), Ok(true));
    assert_eq!(matches("((a|aa){1,30}){1,30}b", &"a".repeat(300)), Ok(false));
    assert_eq!(matches("[ab]{0,100000}b[ab]{0,100000}", &"ab".repeat(100_000)), Ok(true));
    assert_eq!(matches("(a|aa){100000}", &"a".repeat(150_000)), Err(TooAmbiguous));
    assert_eq!(matches("^\\d{2}[가-힣]$", "42한"), Ok(true));
}

#[test]
fn primality_agrees_with_trial_division_and_sees_through_pseudoprimes() {
    for value in -3..5000 {
        assert_eq!(is_prime(value), value > 1 && (2..value).all(|factor| value % factor != 0), "{value}");
    }
    assert!([3_215_031_751, 4_759_123_141, 3_825_123_056_546_413_051].iter().all(|&value| !is_prime(value)));
    assert!([1_000_000_007, (1 << 61) - 1, (1 << 64) - 59].into_iter().all(is_prime));
}

#[test]
fn numbers_are_written_exactly() {
    for value in [0, 7, -7, 10, 99, 100, 12_345, u64::MAX.into(), i128::MAX, i128::MIN] {
        assert_eq!(show_number(value, 0), value.to_string());
    }
    assert_eq!([-5, 50, 100, 1234].map(|value| show_number(value, 2)), ["-0.05", "0.5", "1", "12.34"]);
}

#[test]
fn no_damaged_description_panics() {
    let seed = "t: 1..2e3, s: string(1..t, \"a-z\")\nrepeat i in 1..t as simple dag { u v: 0..t-1 distinct, \
        x: -0.5..i decimals 2\n one of { 1, p: pattern(\"(a|b){1,3}\"); \"q\", k: 1 | 2 } }\nlet z = max(u, v)[1]\n\
        if z^2 % 3 == 1 and not s[1] < \"b\" { a[0..z]: 2..99 prime } else { 0 }\nrequire count(s, \"a\") <= len(a)";
    assert!(parse(seed).is_ok(), "{}", refusal(seed));
    let seed: Vec<char> = seed.chars().collect();
    let extras: Vec<char> = "≤−“”\r\u{feff}\0⁹,0e\\#한".chars().collect();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut accepted = 0;
    for _ in 0..10_000 {
        let mut text = seed.clone();
        for _ in 0..rng.random_range(1..4) {
            let start = rng.random_range(0..=text.len());
            let donor = if rng.random_bool(0.8) { &seed } else { &extras };
            let piece = donor.iter().skip(rng.random_range(0..donor.len())).take(rng.random_range(0..6));
            text.splice(start..text.len().min(start + rng.random_range(0..6)), piece.copied());
        }
        accepted += usize::from(parse(&String::from_iter(text)).is_ok());
    }
    assert!((100..9000).contains(&accepted), "{accepted}");
}
