//! What the sanitizers and repeated runs say about a failure.

use serde_json::Value;

use crate::support::{Outcome, solution, sum};
use crate::{with_a_case, wrapped};

/// The first number of the input picks the mistake, which saves building each.
const MISTAKES: &str = "#include <cstdio>
#include <vector>
int table[4];
int deeper(int n) { volatile int frame[99] = {n}; return deeper(n + 1) + frame[0]; }
__attribute__((noinline)) int forgets(int n) { if (n > 9) return 1; }
int main() {
    int pick, n;
    scanf(\"%d %d\", &pick, &n);
    std::vector<int> items(3);
    if (pick == 1) printf(\"%d\", n + int(n * pick));
    if (pick == 2) printf(\"%d\", items[n]);
    if (pick == 3) printf(\"%d\", table[n]);
    if (pick == 4) printf(\"%d\", deeper(n));
    if (pick == 5) for (volatile int spins = forgets(n);; spins = 0) {}
    if (pick == 6) printf(\"%d\", n);
}";

#[test]
fn a_failure_in_cpp_is_explained_in_one_line() {
    for (input, finding) in [
        ("1 2147000000", Some("mine.cpp:10: signed overflow: 2147000000 + 2147000000")),
        ("2 3", Some("mine.cpp:11: vector index out of range")),
        ("3 4", Some("mine.cpp:12: index 4 out of bounds for type 'int [4]'")),
        ("4 0", Some("mine.cpp:4: stack overflow")),
        ("5 0", Some("mine.cpp:5: execution reached the end of a value-returning function")),
        ("6 0", None),
    ] {
        let folder = with_a_case(&[("mine.cpp", MISTAKES)]);
        folder.write("t/1.in", input);
        let report = folder.json("test mine.cpp --dir t --time-limit 200ms --memory-limit 32MB", 1);
        let found = solution(&report, "mine.cpp")["counterexample"]["finding"].as_str();
        let found = found.map(|found| found.trim_end_matches(" without returning a value"));
        assert_eq!(found, finding, "on {input}");
    }
}

#[test]
fn sanitize_finds_a_mistake_that_leaves_the_answer_right() {
    let folder = sum::pair("int *seen = calloc(1000, 4); if (((volatile int *)seen)[a] == 12345) return 1;");
    let stress = "stress mine.c --ref right.c --input 'a b: 999..1000' --cases 4";
    folder.refute(stress).exits(0);
    folder.refute(&format!("{stress} --sanitize")).exits(1).says("mine.c:7: read outside an allocated block");
}

#[test]
fn run_shows_the_finding_too() {
    let folder = with_a_case(&[("mine.c", &sum::program("a /= b - 2;"))]);
    folder.refute("run mine.c t/1.in").exits(1).says("mine.c:7: division by zero");
}

#[test]
fn a_crash_under_the_shells_own_stack_limit_says_so() {
    let folder = with_a_case(&[("mine.c", &sum::program("volatile char deep[20 << 20]; deep[0] = 0;"))]);
    let under = |limit: &str| {
        let script = format!("ulimit {limit}; exec \"$@\"");
        Outcome::of(&mut wrapped(&folder, &["sh", "-c", &script, "sh"], "run mine.c t/1.in"))
    };
    under("-S -s 8192").exits(0);
    under("-s 8192").exits(1).says("`ulimit -s` of 8 MB");
}

#[test]
fn only_a_program_whose_output_changes_is_called_non_deterministic() {
    for (first, is_unsteady) in [
        ("a += getpid();", true),
        ("a += (long long)&a;", true),
        ("long time(long *); srand(time(0)); a += rand();", true),
        ("srand(1); a += rand();", false),
    ] {
        let report = with_a_case(&[("mine.c", &sum::program(first))]).json("test mine.c --dir t --fresh", 1);
        let said = &solution(&report, "mine.c")["counterexample"]["non_deterministic"];
        assert_eq!(*said == Value::Bool(true), is_unsteady, "{first}");
    }
}

#[test]
fn sanitize_finds_an_overflow_in_rust_and_a_local_that_was_never_set() {
    let wraps = "fn main() { let most = std::hint::black_box(u8::MAX);\n println!(\"{}\", most + 4); }";
    let unset = sum::program("volatile int unset[9000]; a += unset[4000] != 0;");
    let folder = with_a_case(&[("mine.rs", wraps), ("mine.c", &unset)]);
    folder.refute("test mine.rs mine.c --dir t").exits(0);
    folder.refute("test mine.rs --dir t --sanitize").exits(1).says("mine.rs:2: attempt to add with overflow");
    folder.refute("test mine.c --dir t --sanitize").exits(1);
}

#[test]
fn a_checked_build_runs_warm() {
    let line = format!("stress mine.c --ref right.c {} --cases 20 --sanitize --verbose", sum::INPUT);
    sum::pair("a += 0;").refute(&line).exits(0).says("mine.c ran in fork mode");
}

#[test]
fn sanitizers_that_cannot_start_are_an_error_and_no_verdict() {
    let folder = with_a_case(&[("mine.c", &sum::program(""))]);
    let capped = ["sh", "-c", "ulimit -v 8000000; exec \"$@\"", "sh"];
    let outcome = Outcome::of(&mut wrapped(&folder, &capped, "test mine.c --dir t --sanitize"));
    outcome.exits(2).says("the sanitizers cannot start").says("ulimit -v");
}
