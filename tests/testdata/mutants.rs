//! Mutants of a real reference in each language: the sum of two numbers, or 0 from 700 on.

use crate::support::{Folder, has};
use crate::{holes, outcome};

/// Only a sum of exactly 700 tells `<` from `<=`.
fn the_boundary_is_found(name: &str, source: &str) {
    let folder = Folder::with(&[
        ("harness.toml", "[problems.sum]\ninput = 'a: 680..720, b: 1..2'\ntime_limit = 10"),
        (&format!("solutions/sum/{name}"), source),
        ("cases/sum/small.in", "680 2\n"),
        ("cases/sum/large.in", "720 2\n"),
    ]);
    let audit = outcome(&folder, "audit --mutants 14 --fix", 0);
    let survivors = holes(&audit, "mutant_survives");
    let boundary = survivors.iter().find(|hole| hole["mutant"]["after"].as_str().unwrap().contains("<= 700"));
    assert_eq!(boundary.unwrap_or_else(|| panic!("{audit:#}"))["counterexample"]["input"], "698 2\n");
    assert!(audit["mutants"]["stopped"].as_u64().unwrap() >= 2, "{audit:#}");
    assert!(folder.files("cases/sum/regressions").len() >= 2);
}

const C: &str = "#include <stdio.h>\nint main(void) {\n    long long a, b;\n    scanf(\"%lld %lld\", &a, &b);\n    \
                 long long sum = a + b;\n    printf(\"%lld\\n\", sum < 700 ? sum : 0);\n}\n";

#[test]
fn c() {
    the_boundary_is_found("reference.c", C);
}

#[test]
fn cpp() {
    the_boundary_is_found("reference.cpp", C);
}

#[test]
fn rust() {
    let source = "fn main() {\n    let text = std::io::read_to_string(std::io::stdin()).unwrap();\n    \
                  let (a, b) = text.trim().split_once(' ').unwrap();\n    \
                  let sum = a.parse::<usize>().unwrap() + b.parse::<usize>().unwrap();\n    \
                  println!(\"{}\", if sum < 700 { sum } else { 0 });\n}\n";
    the_boundary_is_found("reference.rs", source);
}

#[test]
fn python() {
    if has("python3") {
        the_boundary_is_found(
            "reference.py",
            "a, b = map(int, input().split())\ns = a + b\nprint(s if s < 700 else 0)\n",
        );
    }
}

#[test]
fn java() {
    let source = "public class Main {\n  public static void main(String[] args) {\n    \
                  java.util.Scanner in = new java.util.Scanner(System.in);\n    \
                  int sum = in.nextInt() + in.nextInt();\n    System.out.println(sum < 700 ? sum : 0);\n  }\n}\n";
    if has("javac") {
        the_boundary_is_found("reference.java", source);
    }
}

#[test]
fn gen_stops_every_mutant_that_can_be_told_apart_and_the_rest_are_no_holes() {
    let folder = Folder::with(&[
        ("harness.toml", "[problems.sum]\ninput = 'a: 680..720, b: 1..2'"),
        ("solutions/sum/reference.c", &C.replace("long long sum", "if (a < 0) a = 5;\n    long long sum")),
    ]);
    folder.refute("gen --cases 8").exits(0);
    let audit = outcome(&folder, "audit", 0);
    assert_eq!(audit["mutants"]["score"], 1.0);
    let alike = audit["not_told_apart"].as_array().unwrap();
    assert!(alike.iter().any(|change| change["after"] == "if (a <= 0) a = 5;"), "{audit:#}");
}
