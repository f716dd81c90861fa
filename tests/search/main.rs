//! The main job: the shipped harness, the search, and the inputs that it makes.

mod course;
mod inputs;
mod reference;
mod shipped;
#[path = "../support/mod.rs"]
mod support;
mod timeouts;

use serde_json::Value;

/// The result of the first solution.
fn first(report: &Value) -> &Value {
    &report["problems"][0]["solutions"][0]
}

/// A C program that prints the sum of `n` numbers, and does `fault` before it adds each `value`.
fn list_sum(fault: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{\n    long long n, value, sum = 0;\n    \
         scanf(\"%lld\", &n);\n    for (int i = 0; i < n && scanf(\"%lld\", &value); i++) {{\n        \
         {fault};\n        sum += value;\n    }}\n    printf(\"%lld\\n\", sum);\n}}\n"
    )
}

const LIST: &str = "--input 'n: 1..2e4; a[n]: -1e9..1e9'";

fn lists(reference_fault: &str, own_fault: &str) -> support::Folder {
    support::Folder::with(&[("right.c", &list_sum(reference_fault)), ("mine.c", &list_sum(own_fault))])
}
