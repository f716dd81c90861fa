//! Languages as data: settings, bonuses, named files, ready programs and missing toolchains.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::support::{Folder, Outcome, solution, sum};
use crate::{verdict_of, with_a_case};

#[test]
fn a_harness_can_add_a_language() {
    let harness = "[languages.awk]\nextensions = ['awk']\nrun = 'awk -f {source}'\n\
                   [languages.copied]\nextensions = 'txt'\ncompile = 'cp {source} {binary}'\nrun = 'sh {binary}'\n";
    let folder = with_a_case(&[
        ("harness.toml", harness),
        ("mine.awk", "{ print $1 + $2 }"),
        ("mine.txt", "read a b; echo $((a + b))"),
    ]);
    assert_eq!([verdict_of(&folder, "mine.awk", ""), verdict_of(&folder, "mine.txt", "")], ["AC", "AC"]);
}

#[test]
fn a_compiler_that_never_ends_is_stopped() {
    let harness =
        "[languages.slow]\nextensions = 'slow'\ncompile = 'sh {source}'\ncompile_seconds = 1\nrun = 'true'\n";
    let folder = with_a_case(&[("harness.toml", harness), ("mine.slow", "sleep 600")]);
    folder.refute("test mine.slow --dir t").exits(1).says("compiling took more than 1 s");
}

#[test]
fn a_bonus_changes_the_limits_of_its_language_alone() {
    let folder = sum::harness();
    folder.write("solutions/sum/mine.py", "table = b'x' * (40 << 20)\nprint(sum(map(int, input().split())))");
    let limits = |settings: &str, status| {
        folder
            .write("harness.toml", format!("{}time_limit = 1\nmemory_limit = 32\n{settings}", sum::HARNESS));
        let report = folder.json("test solutions/sum/mine.py solutions/sum/reference.c", status);
        ["mine.py", "reference.c"].map(|name| {
            let result = solution(&report, name);
            (result["time_limit_ms"].as_f64().unwrap(), result["memory_limit_kib"].as_u64().unwrap() >> 10)
        })
    };
    assert_eq!(limits("", 1), [(1000.0, 32), (1000.0, 32)]);
    assert_eq!(limits("bonus = 'baekjoon'", 0), [(5000.0, 96), (1000.0, 32)]);
    assert_eq!(limits("[languages.python]\nmemory_bonus = '+64'", 0), [(1000.0, 96), (1000.0, 32)]);
}

#[test]
fn a_problem_can_read_and_write_named_files() {
    let named = "#include <stdio.h>\nint main(void) { int a, b; freopen(\"sum.in\", \"r\", stdin);\
                 freopen(\"sum.out\", \"a\", stdout); scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }";
    let folder = sum::harness();
    folder.write("harness.toml", format!("{}reads = 'sum.in'\nwrites = 'sum.out'", sum::HARNESS));
    folder.write("solutions/sum/reference.c", named);
    folder.write("solutions/sum/mine.c", named);
    folder.write("solutions/sum/wrong_answer/to_stdout.sh", "#!/bin/sh\nread a b < sum.in; echo $((a + b))");
    let report = folder.json("check --cases 40", 0);
    assert_eq!(solution(&report, "mine.c")["cases"], 40);
    assert_eq!(
        solution(&report, "to_stdout.sh")["counterexample"]["message"],
        "it did not write the file sum.out"
    );
}

#[test]
fn an_executable_and_a_script_run_as_they_are() {
    let script = "\u{feff}#!/bin/sh\r\nread a b\r\necho $((a + b))\r\n";
    let folder = with_a_case(&[("mine.c", &sum::program("")), ("script", script), ("notes.txt", "3")]);
    assert!(
        Command::new("cc")
            .args(["mine.c", "-o", "a.out"])
            .current_dir(folder.path())
            .status()
            .unwrap()
            .success()
    );
    folder.copy(&folder.path().join("a.out"), "without_the_right_to_execute");
    for file in ["a.out", "without_the_right_to_execute", "script"] {
        assert_eq!(verdict_of(&folder, file, ""), "AC", "{file}");
    }
    folder.refute("test notes.txt --dir t").exits(2).says("not a program in a known language");
}

#[test]
fn a_library_or_an_interpreter_that_cannot_be_reached_is_an_error_and_no_verdict() {
    let folder = with_a_case(&[("mine.c", &sum::program("")), ("empty.c", ""), ("real/shell", "exit 0")]);
    let root = folder.path().display();
    for words in ["-shared empty.c -o libown.so", "mine.c -o a.out -Wl,--no-as-needed -L. -lown"] {
        assert!(
            Command::new("cc").args(words.split(' ')).current_dir(folder.path()).status().unwrap().success()
        );
    }
    folder.refute("test a.out --dir t").exits(2).says("libown.so: cannot open");

    folder.write(
        "shim",
        format!("#!/bin/sh\nset -e; cat {root}/real/shell >&2; [ $1 = --version ] || exec sh $1"),
    );
    fs::set_permissions(folder.path().join("shim"), Permissions::from_mode(0o755)).unwrap();
    folder.write("script", format!("#!{root}/shim\necho 3"));
    assert_eq!(verdict_of(&folder, "script", "--no-sandbox"), "AC");
    if folder.json("doctor", 0)["sandbox"][0]["available"] == true {
        folder.refute("test script --dir t").exits(2).says("needs files that the sandbox hides");
    }
}

/// A `PATH` with rustc and the linker that it needs, and nothing else.
fn only_rust() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let on_path = |name| -> Option<PathBuf> {
        std::env::split_paths(&std::env::var_os("PATH")?)
            .map(|bin| bin.join(name))
            .find(|path| path.is_file())
    };
    for name in ["cc", "as", "ld"] {
        symlink(on_path(name).unwrap(), folder.path().join(name)).unwrap();
    }
    let sysroot = Outcome::of(Command::new("rustc").args(["--print", "sysroot"])).stdout;
    symlink(Path::new(sysroot.trim()).join("bin/rustc"), folder.path().join("rustc")).unwrap();
    folder
}

#[test]
fn with_only_rust_the_shipped_harness_runs_and_says_what_it_skipped() {
    let (folder, path) = (Folder::shipped(), only_rust());
    let refute = |words: &[&str]| Outcome::of(folder.command(words).env("PATH", path.path()));
    refute(&["check", "2600"]).exits(0).says("apt install default-jdk-headless").says("apt install python3");
    refute(&["check", "2600", "--no-skip"]).exits(2);
    refute(&["test", "solutions/11871/accepted/grundy.cpp"]).exits(2).says("apt install g++");

    let report = refute(&["doctor", "--format", "json"]).exits(0).json();
    let languages = report["languages"].as_array().unwrap();
    let found = languages.iter().filter(|language| language["found"] == true);
    assert_eq!(found.map(|language| &language["name"]).collect::<Vec<_>>(), ["c", "rust"]);
    refute(&["doctor"]).exits(0).says("not found: install Node.js").says("Landlock");
}

#[test]
fn doctor_fails_where_nothing_can_be_built() {
    let folder = Folder::with(&[("file", "")]);
    let mut command = folder.command(&["doctor", "--format", "json"]);
    let report =
        Outcome::of(command.env("REFUTE_CACHE_DIR", folder.path().join("file/cache"))).exits(2).json();
    assert!(report["error"]["message"].as_str().unwrap().contains("cannot write to the build cache"));
}

#[test]
fn an_answer_that_depends_on_the_order_of_a_python_set_fails_the_same_way_in_every_mode() {
    let folder =
        Folder::with(&[("mine.py", "input()\nprint(*{'a', 'b'})"), ("right.py", "input()\nprint('a b')")]);
    let line = "stress mine.py --ref right.py --input 'n: 1..1000' --seed 1 --cases 60 --jobs 1 --no-shrink";
    let found = ["", "--no-snapshot", "--cold"].map(|mode| {
        solution(&folder.json(&format!("{line} {mode}"), 1), "mine.py")["counterexample"]["input"].clone()
    });
    assert!(found[0].is_string() && found.iter().all(|input| *input == found[0]), "{found:?}");
}

#[test]
fn endless_queries_to_a_slow_interactor_are_a_timeout() {
    let judge = "#include <stdio.h>\n#include <unistd.h>\nint main(void) {\
                 while (getchar() != EOF) { usleep(10000); puts(\"0\"); fflush(stdout); } return 1; }";
    let folder =
        with_a_case(&[("judge.c", judge), ("mine.sh", "#!/bin/sh\nwhile echo; do read reply; done")]);
    assert_eq!(verdict_of(&folder, "mine.sh", "--interactor judge.c --time-limit 300ms"), "TLE");
}
