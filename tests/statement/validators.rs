//! `describe --validator`.

use crate::support::Folder;

/// Inputs have `/` for a line break.
#[track_caller]
fn learns(validator: &str, samples: &[&str], valid: &[&str], invalid: &[&str]) {
    let start = "import sys\nlines = iter(sys.stdin.read().split('\\n'))\nrow = lambda: list(map(int, next(lines).split()))\n";
    let folder = Folder::with(&[("v.py", &format!("{start}{validator}\nassert list(lines) == ['']\n"))]);
    let lines = |text: &str| text.replace('/', "\n") + "\n";
    samples.iter().enumerate().for_each(|(nth, text)| folder.write(&format!("s/{nth}.in"), lines(text)));
    let description = folder.refute("describe --validator v.py s").exits(0).stdout;
    folder.write("a.spec", &description);
    for (text, status) in valid.iter().map(|it| (it, 0)).chain(invalid.iter().map(|it| (it, 1))) {
        folder.write("x.in", lines(text));
        assert_eq!(
            folder.refute("validate --input-file a.spec x.in").status,
            Some(status),
            "{text}\n{description}"
        );
    }
}

#[test]
fn bounds_by_constants_and_by_other_values_are_found() {
    let validator = "n, k = row()\na = row()\nassert 1 <= k <= n <= 300 and len(set(a)) == len(a) == n\n\
                     assert all(-7 <= x <= 123456 for x in a)";
    learns(
        validator,
        &["3 2/4 1 9", "2 1/5 6"],
        &["2 2/123456 -7"],
        &["1 2/1", "2 1/3 3", "1 1/-8", "1 1/123457"],
    );
}

#[test]
fn a_tree_is_found() {
    let validator = "n, = row()\nassert 2 <= n <= 50\nset_of = list(range(n + 1))\nfor _ in range(n - 1):\n    u, v = row()\n    \
                     assert 1 <= u <= n and 1 <= v <= n and set_of[u] != set_of[v]\n    \
                     set_of = [set_of[v] if it == set_of[u] else it for it in set_of]";
    learns(validator, &["4/1 2/2 3/2 4", "2/1 2"], &["3/3 1/2 1"], &["3/1 2/2 1", "1"]);
}

#[test]
fn an_alphabet_and_a_total_are_found() {
    let validator = "t, = row()\nassert 1 <= t <= 9\ntotal = 0\nfor _ in range(t):\n    n, = row()\n    s = next(lines)\n    \
                     total += n\n    assert 1 <= n == len(s) and total <= 10 and set(s) <= set('abz?')";
    learns(
        validator,
        &["2/3/aab/2/ba", "1/4/abab"],
        &["2/9/zzzz????a/1/b"],
        &["2/10/aaaaaaaaaa/1/b", "1/1/c"],
    );
}

#[test]
fn a_sample_that_the_validator_rejects_is_named() {
    let folder = Folder::with(&[("v.py", "assert int(input()) < 5\n"), ("1.in", "7\n")]);
    folder.refute("describe --validator v.py 1.in").exits(2).says("1.in is not a valid input");
}
