//! The smallest problem there is, and ways of getting it wrong.

use super::Folder;

pub const INPUT: &str = "--input 'a b: 1..1000'";
pub const HARNESS: &str = "[problems.sum]\ninput = 'a b: 1..1000'\ncases = 300\n";

/// A C program that has read `a` and `b`, does `first`, and prints their sum.
pub fn program(first: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main(void) {{\n    long long a, b;\n    \
         if (scanf(\"%lld %lld\", &a, &b) != 2) return 9;\n    {first}\n    printf(\"%lld\\n\", a + b);\n}}\n"
    )
}

/// `right.c`, and `mine.c`, which does `first`.
pub fn pair(first: &str) -> Folder {
    Folder::with(&[("right.c", &program("")), ("mine.c", &program(first))])
}

/// A harness with a reference and one sample.
pub fn harness() -> Folder {
    Folder::with(&[
        ("harness.toml", HARNESS),
        ("solutions/sum/reference.c", &program("")),
        ("cases/sum/samples/1.in", "1 2\n"),
        ("cases/sum/samples/1.out", "3\n"),
    ])
}
