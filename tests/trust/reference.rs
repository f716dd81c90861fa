//! The reference is a program too, and its faults are not the solution's.

use crate::support::{Folder, sum};
use crate::{LIST, READ, c, python, stress, sum_py};

const INT_SUM: &str =
    r#"int n, s = 0, x; scanf("%d", &n); while (n--) scanf("%d", &x), s += x; printf("%d\n", s);"#;
const DYING_THREAD: &str = "import threading\nf = lambda n: n and f(n - 1) + n\nthreading.Thread(target=lambda: print(f(int(input())))).start()\n";

#[track_caller]
fn assert_unanswered_and_not_blamed(folder: &Folder, arguments: &str) {
    let found = stress(folder, &format!("mine.py {arguments} --cases 300"), 0);
    assert!(found["search"]["unanswered"].as_u64() > Some(0), "{found:#}");
}

#[test]
fn undefined_behaviour_in_the_reference_is_no_answer() {
    let short_array = r#"int n; long long s = 0; scanf("%d", &n); for (int i = 0; i < n; i++) scanf("%d", a + i), a[i % 100] += 0;
for (int i = 0; i < n; i++) s += a[i]; printf("%lld\n", s + b[0]);"#;
    for reference in [
        c("", INT_SUM),
        c("int b[100], a[100], after[200];", &short_array.replace("s + b[0]", "s + b[0] + after[0]")),
    ] {
        let folder = Folder::with(&[("mine.py", &sum_py()), ("ref.c", &reference)]);
        assert_unanswered_and_not_blamed(&folder, &format!("--ref ref.c {LIST}"));
    }
    let shift = c("", r#"int n; scanf("%d", &n); printf("%d\n", 1 << n);"#);
    let folder = Folder::with(&[("mine.py", "print(2 ** int(input()))"), ("ref.c", &shift)]);
    assert_unanswered_and_not_blamed(&folder, "--ref ref.c --input 'n: 1..60'");
}

#[test]
fn a_real_bug_is_still_found_beside_an_unsound_reference() {
    let folder = Folder::with(&[
        ("mine.py", &format!("{READ}print(sum(a) + (a == [2, 1, 2]))")),
        ("ref.c", &c("", INT_SUM)),
    ]);
    let found = stress(&folder, &format!("mine.py --ref ref.c {LIST} --cases 50000"), 1);
    assert_eq!(found["counterexample"]["input"], "3\n2 1 2\n");
}

#[test]
fn a_dead_thread_in_the_reference_is_no_answer() {
    let folder = python("n = int(input())\nprint(n * (n + 1) // 2)", DYING_THREAD);
    assert_unanswered_and_not_blamed(&folder, "--ref ref.py --input 'n: 1..5000'");
}

#[test]
#[ignore = ".ci/steps/verdicts.sh runs it"]
fn gen_stores_no_answer_from_a_dead_thread_or_an_overflow() {
    let overflow = c("", r#"int n; scanf("%d", &n); printf("%d\n", n * (n + 1) / 2);"#);
    for (name, reference) in [("reference.py", DYING_THREAD), ("reference.c", &overflow)] {
        let folder = Folder::with(&[
            ("harness.toml", "[problems.p]\ninput = 'n: 1..1e5'\n"),
            (&format!("solutions/p/{name}"), reference),
        ]);
        folder.refute("gen --cases 8 --mutants 0").exits(0).says("left out");
        let inputs = folder.files("cases/p/generated").into_iter().filter(|name| name.ends_with(".in"));
        let number =
            |name: &str| folder.read(&format!("cases/p/generated/{name}")).trim().parse::<u64>().unwrap();
        let pairs: Vec<_> =
            inputs.map(|name| (number(&name), number(&name.replace(".in", ".out")))).collect();
        assert!(pairs.len() == 8 && pairs.iter().all(|(n, sum)| *sum == n * (n + 1) / 2), "{pairs:?}");
    }
}

#[test]
fn a_reference_that_nearly_always_crashes_is_an_error_with_the_smallest_such_input() {
    let folder =
        python(&format!("{READ}print(a[0])"), "n = int(input())\nprint(sum(int(input()) for _ in range(n)))");
    let error =
        folder.json("stress mine.py --ref ref.py --input 'n: 1..100; a[n]: 1..9' --cases 300", 2)["error"]
            .take();
    assert_eq!((&error["kind"], &error["input"]), (&"reference".into(), &"2\n1 1\n".into()));
    assert!(error["message"].as_str().unwrap().contains("ValueError"));
}

#[test]
fn a_saved_answer_is_doubted_once_the_reference_gives_another() {
    let folder = sum::harness();
    folder.write("solutions/sum/reference.c", sum::program("if (a == 7) a++;"));
    folder.write("solutions/sum/mine.c", sum::program(""));
    folder.refute("stress solutions/sum/mine.c --seed 1").exits(1).says("saved as");
    folder.write("solutions/sum/reference.c", sum::program("a += 0;"));
    for command in ["check", "test solutions/sum/mine.c", "stress solutions/sum/mine.c"] {
        folder.refute(command).exits(2).says("the saved answer cases/sum/regressions/").says("is in doubt");
    }
}
