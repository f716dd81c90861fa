//! The checked build, which is part of every search of C, C++ and Rust.

use crate::support::Folder;
use crate::{c, stress, sum_py};

const SHORT_ARRAY: &str = r#"int n, t = 0; scanf("%d", &n);
for (int i = 1; i <= n; i++) scanf("%d", s + i), t += s[i];
printf("%d\n", t);"#;
const SEARCH: &str = "--ref ref.py --input 'n: 1..101; a[n]: 1..9' --cases 400";

fn with_mine(name: &str, source: &str) -> Folder {
    Folder::with(&[(name, source), ("ref.py", &sum_py())])
}

#[test]
fn an_array_one_too_short_is_reported_and_shrunk_although_the_output_is_right() {
    let folder = with_mine("mine.c", &c("int s[101];", SHORT_ARRAY));
    let found = stress(&folder, &format!("mine.c {SEARCH}"), 0)["undefined_behaviour"].take();
    assert!(found["finding"].as_str().unwrap().starts_with("mine.c:6"), "{found}");
    assert_eq!(found["input"], format!("101\n{}\n", ["1"; 101].join(" ")));
    folder.refute(&found["again"].as_str().unwrap()["refute ".len()..]).exits(1);

    folder.refute(&format!("stress mine.c {SEARCH}")).exits(0).says("! mine.c").never_says("✓");
    assert!(
        stress(&folder, &format!("mine.c {SEARCH} --no-checked-build"), 0)["undefined_behaviour"].is_null()
    );
    assert_eq!(stress(&folder, &format!("mine.c {SEARCH} --sanitize"), 1)["verdict"], "RE");
}

#[test]
fn an_overflow_that_cancels_is_reported_in_c_and_in_rust() {
    let in_c = c("", r#"int a, b; scanf("%d %d", &a, &b); int s = a + b; printf("%d\n", s - b);"#);
    let in_rust = "fn main() {\n let line = std::io::stdin().lines().next().unwrap().unwrap();\n \
        let v: Vec<i32> = line.split(' ').map(|x| x.parse().unwrap()).collect();\n println!(\"{}\", v[0] + v[1] - v[1]);\n}\n";
    for (name, source) in [("mine.c", &*in_c), ("mine.rs", in_rust)] {
        let folder = Folder::with(&[(name, source), ("ref.py", "print(input().split()[0])")]);
        let found = stress(&folder, &format!("{name} --ref ref.py --input 'a b: 1..2e9' --cases 400"), 0);
        assert!(found["undefined_behaviour"]["finding"].as_str().unwrap().contains("overflow"), "{found}");
    }
}

#[test]
fn the_checked_build_gets_the_same_inputs_whatever_the_number_of_jobs() {
    let folder = with_mine("mine.c", &c("int s[101];", SHORT_ARRAY));
    let [one, three] =
        [1, 3].map(|jobs| stress(&folder, &format!("mine.c {SEARCH} --no-shrink --jobs {jobs}"), 0));
    assert_eq!(one["undefined_behaviour"]["input"], three["undefined_behaviour"]["input"]);
    assert_eq!(one["search"]["checked"], three["search"]["checked"]);
}

#[test]
fn a_warning_that_bears_on_a_failure_is_shown() {
    let body = r#"int n, x, s; scanf("%d", &n); while (n--) scanf("%d", &x), s += x; printf("%d\n", s + 1);"#;
    let found = stress(&with_mine("mine.c", &c("", body)), &format!("mine.c {SEARCH}"), 1);
    assert!(found["counterexample"]["compiler_warnings"].to_string().contains("uninitialized"), "{found:#}");
}

#[test]
fn sanitizers_that_cannot_start_are_mentioned_once_and_change_no_verdict() {
    let folder = with_mine("mine.c", &c("int s[102];", SHORT_ARRAY)).with_own_cache();
    let mut command = std::process::Command::new("bash");
    command.args([
        "-c",
        "ulimit -v 8000000; exec \"$@\"",
        "-",
        env!("CARGO_BIN_EXE_refute"),
        "stress",
        "mine.c",
    ]);
    command
        .args(shlex::split(SEARCH).unwrap())
        .current_dir(folder.path())
        .env("REFUTE_CACHE_DIR", folder.cache());
    let outcome = crate::support::Outcome::of(&mut command).exits(0);
    assert_eq!(
        outcome.stderr.matches("undefined behaviour is not looked for").count(),
        1,
        "{}",
        outcome.stderr
    );
}
