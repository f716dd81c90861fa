//! What someone meets on an ordinary day: files as they are saved, small mistakes, large files and `--help`.

#[path = "../support/mod.rs"]
mod support;

mod help;
mod limits;
mod names;
mod saved;
mod settings;
mod situations;
mod terminal;
mod watch;

use support::{Folder, sum};

/// Prints its input's two numbers added up, but only if the input is in the strict format.
const FUSSY: &str = "#include <stdio.h>\n#include <string.h>\nint main(void) {\n    char text[99] = \"\", strict[99];\n    \
    int a = 0, b = 0;\n    fread(text, 1, 98, stdin);\n    sscanf(text, \"%d %d\", &a, &b);\n    \
    sprintf(strict, \"%d %d\\n\", a, b);\n    if (strcmp(text, strict)) return 1;\n    printf(\"%d\\n\", a + b);\n}\n";

/// `mine.c`, which is right, and one case in `t/`.
fn folder_of_cases() -> Folder {
    Folder::with(&[("mine.c", &sum::program("")), ("t/1.in", "1 2\n"), ("t/1.out", "3\n")])
}
