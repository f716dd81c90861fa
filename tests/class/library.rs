//! A harness that verifies a library.

use crate::support::{Folder, Outcome, solution};

const SUM: &str = "#pragma once\ninline int sum(int a, int b) {\n    return a + b;\n}\n";

fn library() -> Folder {
    let main = |top: &str, answer: &str| {
        format!(
            "#include <cstdio>\n{top}\nint main() {{ int n; scanf(\"%d\", &n); printf(\"%d\\n\", {answer}); }}\n"
        )
    };
    Folder::with(&[
        ("harness.toml", "[defaults]\ninclude_dirs = ['lib']\n"),
        ("lib/sum.hpp", SUM),
        ("lib/unused.hpp", "// Nothing uses it.\n"),
        ("solutions/a/a.cpp", &main("#include <sum.hpp>", "sum(n, n)")),
        ("solutions/b/b.cpp", &main("", "2 * n")),
        ("cases/a/1.in", "1000000000\n"),
        ("cases/a/1.out", "2000000000\n"),
        ("cases/b/1.in", "2\n"),
        ("cases/b/1.out", "4\n"),
    ])
}

#[test]
fn reports_say_what_verifies_each_file_and_quiet_ones_only_what_lacks() {
    let folder = library();
    folder.refute("check").exits(0).says("lib/sum.hpp  verified by a");
    let quiet = folder
        .refute("check --quiet")
        .exits(0)
        .says("lib/unused.hpp  verified by no problem")
        .never_says("sum.hpp");
    assert!(quiet.stdout.lines().count() <= 4, "{}", quiet.stdout);
}

#[test]
fn an_annotation_points_into_the_header() {
    let folder = library();
    for fault in ["a + b + b", "a + c"] {
        folder.write("lib/sum.hpp", SUM.replace("a + b", fault));
        Outcome::of(folder.command(&["check", "a"]).env("GITHUB_ACTIONS", "true"))
            .exits(1)
            .says("::error file=lib/sum.hpp,line=3,");
    }
}

#[test]
fn a_baseline_measures_again_only_what_an_edit_reaches() {
    let folder = library().with_own_cache();
    folder.refute("check --save-baseline base.json").exits(0);
    folder.write("lib/sum.hpp", SUM.replace("a + b", "b + a"));
    let report = folder.json("check --baseline base.json", 0);
    assert!(solution(&report, "a.cpp")["reused"] == false && solution(&report, "b.cpp")["reused"] == true);
}

#[test]
fn a_failure_comes_with_a_command_that_opens_it_in_gdb() {
    let folder = library();
    folder.write("lib/sum.hpp", SUM.replace("a + b", "a"));
    folder.write("bin/gdb", "#!/bin/sh\necho \"$3\"; grep -c debug_info \"$4\"\n");
    std::fs::set_permissions(
        folder.path().join("bin/gdb"),
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    let report = folder.json("check a", 1);
    let words =
        shlex::split(solution(&report, "a.cpp")["counterexample"]["debug"].as_str().unwrap()).unwrap();
    let path = format!("{}/bin:{}", folder.path().display(), std::env::var("PATH").unwrap());
    Outcome::of(folder.command(&words[1..]).env("PATH", path)).exits(0).says("start < ");
}
