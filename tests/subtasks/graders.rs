use crate::support::{Folder, has, solution};

fn refuted_warm(folder: &Folder, line: &str) {
    let line = format!("{line} --input 'n: -9..9' --seed 1 -v --format json");
    let outcome = folder.refute(&line).exits(1).never_says("ran in cold mode");
    assert_eq!(solution(&outcome.json(), "")["counterexample"]["input"], "-1\n");
}

#[test]
fn a_c_plus_plus_function_is_built_with_the_grader_and_its_header() {
    let main = "#include <cstdio>\n#include \"half.h\"\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", half(n)); }\n";
    let folder = Folder::with(&[
        ("judge/grader.cpp", main),
        ("judge/half.h", "int half(int);\n"),
        ("mine.cpp", "#include \"half.h\"\nint half(int n) { return n >> 1; }\n"),
        ("whole.py", "print(int(int(input()) / 2))\n"),
    ]);
    refuted_warm(&folder, "stress mine.cpp --ref whole.py --grader judge/grader.cpp");
}

#[test]
fn a_python_solution_is_the_module_that_the_grader_imports_even_if_a_file_has_that_name() {
    let folder = Folder::with(&[
        ("grader.py", "import sys, half\nprint(half.half(int(sys.stdin.read())))\n"),
        ("calls.py", "print(half(int(input())))\n"),
        ("half.py", "def half(n): return n >> 1\n"),
        ("ref.py", "def half(n): return int(n / 2)\n"),
    ]);
    refuted_warm(&folder, "stress half.py --ref ref.py --grader grader.py");
    refuted_warm(&folder, "stress half.py --ref ref.py --grader calls.py");
}

#[test]
fn a_java_class_is_built_with_the_grader_and_each_language_has_its_own() {
    let main = "public class Grader { public static void main(String[] a) { \
                System.out.println(Half.of(new java.util.Scanner(System.in).nextInt())); } }";
    let folder = Folder::with(&[
        ("Grader.java", main),
        ("grader.py", "from solution import half\nprint(half(int(input())))\n"),
        ("mine.java", "public class Half { static int of(int n) { return n >> 1; } }"),
        ("Half.java", "public class Half { static int of(int n) { return n / 2; } }"),
        ("ref.py", "def half(n): return int(n / 2)\n"),
    ]);
    if has("javac") {
        refuted_warm(&folder, "stress mine.java --ref ref.py --grader Grader.java --grader grader.py");
    }
}

#[test]
fn an_edit_to_the_grader_reruns_the_solutions() {
    let folder = Folder::with(&[
        ("harness.toml", "[problems.p]\ngraders = ['grader.py']\n"),
        ("grader.py", "import p\nprint(p.f(1))\n"),
        ("solutions/p/a.py", "def f(n): return n\n"),
        ("cases/p/1.in", "1\n"),
        ("cases/p/1.out", "1\n"),
    ]);
    folder.refute("check").exits(0);
    folder.write("grader.py", "import p\nprint(p.f(2))\n");
    folder.refute("check").exits(1);
}
