//! The limits of docs/limits.md that only the whole program can show.

use crate::support::Folder;

#[test]
fn a_description_past_a_limit_is_refused_with_the_reason() {
    let nested = |open: &str, inside: &str, close: &str| {
        format!("{}{inside}{}", open.repeat(2000), close.repeat(2000))
    };
    for (description, reason) in [
        (nested("repeat 1 {", "n: 1..2", "}"), "32"),
        (format!("n: 1..{}", nested("(", "2", ")")), "32"),
        (format!("n: 1..2{}", " + 1".repeat(9000)), "200"),
        (format!("n: 1..2 #{}", " ".repeat(70_000)), "65536"),
        ("n: 1e11..1e12; a[n]: 1..9".to_owned(), "256"),
        ("s: pattern(\"(a{1000}){1000000}\")".to_owned(), "pattern"),
    ] {
        let folder = Folder::with(&[("a.spec", &description)]);
        let outcome = folder.refute("sample --input-file a.spec").exits(2).says(reason);
        assert!(outcome.stderr.len() < 2000, "{}", outcome.stderr.len());
    }
}

#[test]
fn an_input_that_promises_more_than_it_holds_is_refused_without_making_room_for_it() {
    let folder = Folder::with(&[("1.in", "1000000000000000\n1 2\n")]);
    for list in ["a[n]: 1..9", "repeat n { a b: 1..9 }", "repeat n - 1 as tree { u v: 1..n }"] {
        folder.refute(&format!("validate --input 'n: 1..1e18; {list}' 1.in")).exits(1).says("1.in");
    }
}

#[test]
fn of_two_long_outputs_only_the_lines_around_the_difference_are_shown() {
    let program = |odd| {
        format!(
            "#include <stdio.h>\nint main(void) {{ for (int i = 0; i < 300000; i++) printf(\"%d\\n\", i < 200000 ? i : i * {odd} % 1009); }}\n"
        )
    };
    let folder = Folder::with(&[("right.c", &program(3)), ("mine.c", &program(5)), ("cases/1.in", "1\n")]);
    let outcome = folder.refute("test mine.c --ref right.c --dir cases").exits(1).says("line 200001");
    assert!(outcome.stdout.len() < 2000, "{}", outcome.stdout);
}
