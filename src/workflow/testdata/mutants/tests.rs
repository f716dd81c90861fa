use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn changed_lines(source: &str, dialect: Dialect) -> Vec<String> {
    plan::ranked(&Code::new(source, dialect)).iter().map(|mutant| mutant.change(source).after).collect()
}

#[track_caller]
fn assert_made(source: &str, dialect: Dialect, lines: &[&str]) {
    let made = changed_lines(source, dialect);
    for line in lines {
        assert!(made.iter().any(|made| made == line), "{line:?} is not among {made:#?}");
    }
}

#[test]
fn comments_strings_and_type_arguments_are_left_alone() {
    let cpp = "// a < 1\n#include <map>\nmap<pair<A, B>, C<3>> *m; auto s = R\"x(\" + 1)x\"; /* 2 */ char c = '\\'';";
    let rust = "fn f<'a>(x: &'a Vec<Option<T>>) -> char { g::<T>(r#\"\" < 1\"#, |y| y) ; '\"' }";
    assert_eq!(changed_lines(cpp, Dialect::C), [""; 0]);
    assert_eq!(changed_lines(rust, Dialect::Rust).len(), 1, "only the call can be left out");
    assert_eq!(changed_lines("'''a < 1\n' + 2'''  # 3\n", Dialect::Python), [""; 0]);
}

#[test]
fn every_language_has_each_kind_of_slip() {
    let c = "int f() {\nlong long s = 1e18;\nif (a < b)\ns += a % M;\n}";
    let lines =
        ["int s = 1e18;", "long long s = 1e12;", "if (a <= b)", "if (0)", "s += a ;", "s = a % M;", ";"];
    assert_made(c, Dialect::C, &lines);
    let rust = "fn f(n: u64) {\nfor i in 1..=n {\ng(i ^ 2_u64);\n}\n}";
    assert_made(rust, Dialect::Rust, &["fn f(n: u32) {", "for i in 1..n {", "g(i | 2_u64);", "g(i ^ 3u64);"]);
    let python = "for i in range(n):\n    if a and i >= 2:\n        a.sort()\n";
    let lines = ["for i in range(n - 1):", "if a or i >= 2:", "if a and i > 2:", "if False:", "pass"];
    assert_made(python, Dialect::Python, &lines);
    let java = "class A { void f() {\nlong s = 0;\ns += 1L * Math.max(a, b);\n} }";
    assert_made(
        java,
        Dialect::Java,
        &["int s = 0;", "s += 1 * Math.max(a, b);", "s += 1L * Math.min(a, b);"],
    );
}

#[test]
fn the_budget_bounds_the_mutants_and_keeps_every_kind() {
    let source = format!("int main() {{ {} }}", "{ long long a = 5000; if (a < 2) a = a + 1; }".repeat(200));
    let code = Code::new(&source, Dialect::C);
    let ranked = plan::ranked(&code);
    let [Batch::Together(embedded)] = &plan::batches(&code, &ranked, 12)[..] else {
        panic!("one batch will do")
    };
    let kinds: std::collections::BTreeSet<_> = embedded.iter().map(|entry| entry.mutant.kind).collect();
    assert_eq!((embedded.len(), kinds.len()), (12, 6));
}

#[test]
fn a_rust_body_that_returns_a_closure_is_never_copied_into_a_branch() {
    let code = Code::new("fn f() -> impl Fn(u8) -> u8 { |x| x + 1 }\nfn g() -> u8 { 1 }", Dialect::Rust);
    let movable =
        statements::statements(&code).movable.into_iter().map(|tokens| &code.text[code.span(tokens)]);
    assert_eq!(movable.collect::<Vec<_>>(), ["{ 1 }"]);
}

#[test]
fn an_error_is_blamed_on_the_copy_that_it_points_at() {
    let source = "int main() {\n  f(a < b);\n  g(a + b);\n}\n";
    let code = Code::new(source, Dialect::C);
    let ranked = plan::ranked(&code);
    let [Batch::Together(embedded)] = &plan::batches(&code, &ranked, 100)[..] else {
        panic!("one batch will do")
    };
    let combined = CombinedSource::new(source, Dialect::C, embedded);
    let line = combined.text.lines().position(|line| line.contains("a - b")).unwrap() + 1;
    let blamed = combined.blamed_by(&format!("a.c:1:1: warning: x\na.c:{line}:9: error: y"), "c");
    let changes: Vec<_> = blamed.iter().map(|&index| embedded[index].mutant.change(source).after).collect();
    assert_eq!(changes, ["g(a - b);"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_text_makes_the_search_for_mutants_panic(
        pieces in prop::collection::vec(prop::sample::select(
            "if else for do switch case fn try f x 예 1 1e 0x 2. long ( ( ) ) { { } } [ ] ; ; : < > = % ' \" \\ # // .. | \n"
                .split(' ').collect::<Vec<_>>()), 0..60),
    ) {
        let source = format!("f() {{ {} }}", pieces.join(" "));
        for dialect in [Dialect::C, Dialect::Rust, Dialect::Python, Dialect::Java] {
            let code = Code::new(&source, dialect);
            let ranked = plan::ranked(&code);
            for mutant in &ranked {
                prop_assert!(mutant.change(&source).line >= 1);
            }
            for batch in plan::batches(&code, &ranked, 50) {
                if let Batch::Together(embedded) = batch {
                    prop_assert!(CombinedSource::new(&source, dialect, &embedded).text.len() > source.len());
                }
            }
        }
    }
}
