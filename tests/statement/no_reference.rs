//! Tests that are run alone, and `--compare`.

use crate::support::{Folder, solution};

const TESTS: &str = "--input 't: 1..50; repeat t { n: 1..20; a[n]: 1..20 }' --seed 1 --cases 400";

fn for_each_test(before: &str, body: &str) -> String {
    format!(
        "{before}\nfor case in range(int(input())):\n    n = int(input())\n    a = list(map(int, input().split()))\n    {body}\n"
    )
}

#[test]
fn state_that_is_not_reset_is_shown_on_two_tests() {
    for (before, body) in [
        ("total = 0", "total += sum(a); print(total)"),
        ("seen = set()", "seen.update(a); print(len(seen))"),
        ("best = 0", "best = max(best, *a); print(f'Case #{case + 1}: {best}')"),
        ("kept = []", "kept += a; print(*sorted(kept))"),
        ("cell = [0] * 22", "cell[:n] = a; print(sum(cell[:n + 1]))"),
    ] {
        let folder = Folder::with(&[("mine.py", &for_each_test(before, body))]);
        let report = folder.json(&format!("stress mine.py {TESTS}"), 1);
        assert!(
            solution(&report, "mine.py")["counterexample"]["input"].as_str().unwrap().starts_with("2\n"),
            "{body}"
        );
        assert!(report["problems"][0]["warnings"].to_string().contains("assumed"));
    }
}

#[test]
fn right_programs_pass_however_they_frame_their_answers() {
    for source in [
        for_each_test("", "print(f'Case #{case + 1}:', sum(a))"),
        for_each_test("print('Totals:')", "print(sum(a))"),
        for_each_test("", "print('---\\n' * (case > 0) + str(sum(a)))"),
        for_each_test("", "print(sum(a))") + "print('END')\n",
        for_each_test("import random\nrandom.seed(1)", "print(random.choice(a))"),
        for_each_test("rows = []", "rows.append(sum(a))") + "print(*sorted(rows))\n",
        for_each_test("rows = []", "rows.append(sum(a))") + "print(max(rows))\n",
    ] {
        Folder::with(&[("mine.py", &source)]).refute(&format!("stress mine.py {TESTS}")).exits(0);
    }
}

#[test]
fn rounds_are_tests_only_where_the_description_says_so() {
    let folder = Folder::with(&[(
        "mine.py",
        "s = 0\nfor _ in range(int(input())):\n    s += int(input())\n    print(s)\n",
    )]);
    folder.refute("stress mine.py --input 'q: 1..9; repeat q { x: 1..9 }' --cases 200").exits(0);
    folder.refute("stress mine.py --input 'q: 1..9; repeat q as cases { x: 1..9 }' --cases 200").exits(1);
}

#[test]
fn compare_blames_the_minority_or_both_of_two() {
    let programs = [("a.py", "len(set(a))"), ("b.py", "n"), ("c.py", "len(a)")];
    let folder = Folder::new();
    programs
        .iter()
        .for_each(|(name, answer)| folder.write(name, for_each_test("", &format!("print({answer})"))));
    let verdicts = |names: &str, status| {
        let report = folder.json(&format!("stress {names} --compare {TESTS}"), status);
        names
            .split(' ')
            .map(|name| solution(&report, name)["verdict"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(verdicts("a.py b.py c.py", 1), "WA AC AC");
    assert_eq!(verdicts("a.py b.py", 1), "WA WA");
    assert_eq!(verdicts("b.py c.py", 0), "AC AC");
    folder.refute(&format!("stress a.py --compare {TESTS}")).exits(2).says("two or more");
}
