//! Libraries that are found as the user's own tools would find them.

use std::process::Command;

use crate::support::Folder;
use crate::{TWICE, cpp, uses, verdict};

const MODULE: &str = "twice = lambda n: n + n\n";
const MAIN_CLASS: &str = "public class Main { public static void main(String[] a) { \
                          System.out.println(Maths.twice(new java.util.Scanner(System.in).nextInt())); } }\n";

#[test]
fn headers_are_found_through_the_environment_and_with_no_extension() {
    let files = [
        ("my lib/kit/all", "#include <kit/twice>\n"),
        ("my lib/kit/twice", TWICE),
        ("a/mine.cpp", &cpp("#include <kit/all>")),
    ];
    uses(
        &Folder::with(&files),
        "a/mine.cpp",
        &[("CPLUS_INCLUDE_PATH", "{}/none:{}/my lib")],
        "my lib/kit/twice",
    );
    let files = [("lib/twice", TWICE), ("round/a/mine.cpp", &cpp("#include \"../../lib/twice\""))];
    uses(&Folder::with(&files), "round/a/mine.cpp", &[], "lib/twice");
}

#[test]
fn a_file_with_no_extension_that_is_no_code_stays_closed() {
    let source = cpp("int twice(int n) { return n *\n#include \"../answer\"\n; }");
    assert_eq!(
        verdict(&Folder::with(&[("answer", "2\n"), ("a/mine.cpp", &source)]), "a/mine.cpp", &[]),
        "CE"
    );
}

#[test]
fn python_modules_are_found_through_the_environment_a_flag_or_an_edit_of_the_path() {
    for (top, flags, variables) in [
        ("", "", &[("PYTHONPATH", "{}/lib")][..]),
        ("", " -I lib", &[]),
        ("import sys; sys.path.append('../lib')", "", &[]),
        ("import os, sys\nsys.path.insert(0, os.path.join(os.path.dirname(__file__), '..', 'lib'))", "", &[]),
    ] {
        let source = format!("{top}\nfrom kit.maths import twice\nprint(twice(int(input())))\n");
        let folder = Folder::with(&[("lib/kit/maths.py", MODULE), ("a/mine.py", &source)]);
        uses(&folder, &format!("a/mine.py{flags}"), variables, "lib/kit/maths.py");
    }
}

#[test]
fn a_package_reads_its_own_data_and_no_hidden_file_beside_it() {
    let init = "import os\nhere = os.path.dirname(__file__)\nk = int(open(here + '/k.dat').read())\n";
    let source = "import kit, sys\nfor name in (kit.here + '/.env', sys.argv[0] and 'FOLDER/lib/.env', 'FOLDER/lib/kit/.env'):\n    \
                  try: print(open(name).read())\n    except OSError: pass\nprint(kit.k * int(input()))\n";
    let folder = Folder::with(&[
        ("lib/kit/__init__.py", init),
        ("lib/kit/k.dat", "2"),
        ("lib/kit/.env", "x"),
        ("lib/.env", "x"),
    ]);
    folder.write("mine.py", source.replace("FOLDER", folder.path().to_str().unwrap()));
    assert_eq!(verdict(&folder, "mine.py", &[("PYTHONPATH", "{}/lib")]), "AC");
}

#[test]
fn java_classes_are_found_beside_the_source_and_in_packages() {
    let class = "public class Maths { public static int twice(int n) { return n + n; } }\n";
    uses(&Folder::with(&[("Maths.java", class), ("Main.java", MAIN_CLASS)]), "Main.java", &[], "Maths.java");
    let files = [
        ("lib/kit/Maths.java", format!("package kit;\n{class}")),
        ("a/Main.java", format!("import kit.*;\n{MAIN_CLASS}")),
    ];
    let folder = Folder::with(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    assert_eq!(verdict(&folder, "a/Main.java -I lib", &[]), "AC");
}

#[test]
fn a_binary_of_a_cargo_project_gets_its_dependencies_and_runs_warm() {
    let package =
        |name: &str| format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n");
    let main = "#[cfg(ONLINE_JUDGE)]\nfn main() { let s = std::io::read_to_string(std::io::stdin()).unwrap(); \
                println!(\"{}\", kit::twice(s.trim().parse().unwrap())); }\n";
    let folder = Folder::with(&[
        ("kit/Cargo.toml", &package("kit")),
        ("kit/src/lib.rs", "pub fn twice(n: i64) -> i64 { n + n }\n"),
        ("round/Cargo.toml", &(package("round") + "[dependencies]\nkit = { path = \"../kit\" }\n")),
        ("round/src/bin/a.rs", main),
    ]);
    folder
        .refute("stress round/src/bin/a.rs --input 'n: 1..99' --no-checked-build -v")
        .exits(0)
        .says("in snapshot mode");
    uses(&folder, "round/src/bin/a.rs", &[], "kit/src/lib.rs");
}

#[test]
fn a_shared_library_is_found_through_the_environment() {
    let folder = Folder::with(&[
        ("lib/t.c", "int twice(int n) { return n + n; }\n"),
        ("mine.cpp", &cpp("extern \"C\" int twice(int);")),
    ]);
    let words = ["-shared", "-fPIC", "lib/t.c", "-o", "lib/libt.so"];
    assert!(Command::new("gcc").args(words).current_dir(folder.path()).status().unwrap().success());
    let variables = [("LD_LIBRARY_PATH", "{}/lib"), ("LIBRARY_PATH", "{}/lib")];
    assert_eq!(verdict(&folder, "mine.cpp --flags '-Wl,--no-as-needed -lt'", &variables), "AC");
}
