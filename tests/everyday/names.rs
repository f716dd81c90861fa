//! The names and places of files.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use crate::folder_of_cases;
use crate::support::{Folder, solution, sum};

#[test]
fn any_name_will_do_for_a_source_and_a_case() {
    let folder = Folder::new();
    let names = ["내 풀이/D_π.c", "-dash.c", "it's \"mine\" $(x).c", "a;b&c*.c", "@flags.c"];
    names.iter().for_each(|name| folder.write(name, sum::program("")));
    folder.write("-내 예제/예제 1.IN", "1 2\n");
    folder.write("-내 예제/예제 1.OUT", "3\n");
    let arguments = [&["test", "--dir=-내 예제", "-v", "--"], &names[..]].concat();
    let outcome = crate::support::Outcome::of(&mut folder.command(&arguments));
    outcome.exits(0).says("5 solutions passed").says("D_π.c").says("예제 1.IN");
}

#[test]
fn every_extension_of_cpp_is_known_in_either_case() {
    let folder = folder_of_cases();
    let names = ["a.cc", "b.cxx", "c.CPP", "d.c++", "e.C"];
    let source =
        "#include <cstdio>\nint main() { auto three = [] { return 3; }; std::printf(\"%d\\n\", three()); }\n";
    names.iter().for_each(|name| folder.write(name, source));
    folder.refute(&format!("test {} --dir t", names.join(" "))).exits(0).says("5 solutions passed");
}

#[test]
fn clutter_and_loops_among_the_solutions_and_cases_are_passed_over() {
    let folder = sum::harness();
    folder.write("elsewhere/linked.c", sum::program(""));
    for name in
        ["mine.c~", ".mine.c.swp", "#mine.c#", "mine.c.bak", "._mine.c", "__pycache__/a.pyc", "notes.md"]
    {
        folder.write(&format!("solutions/sum/{name}"), "not a program");
        folder.write(&format!("solutions/sum/accepted/{name}"), "not a program");
    }
    folder.write("cases/other/1.in", "5 5\n");
    folder.write("cases/other/1.out", "another problem's answer\n");
    folder.write("cases/sum/samples/1.in~", "old");
    folder.write("cases/sum/a.out", b"\x7fELF");
    for (target, link) in [
        ("../../elsewhere/linked.c", "solutions/sum/linked.c"),
        ("someone@host.1234", "solutions/sum/.#linked.c"),
        ("..", "solutions/sum/accepted/up"),
        ("circle", "solutions/sum/circle"),
        ("..", "cases/sum/up"),
        (".", "cases/sum/samples/here"),
        ("circle", "cases/sum/circle"),
    ] {
        symlink(target, folder.path().join(link)).unwrap();
    }
    let report = folder.json("check sum --cases 5", 0);
    let solutions = report["problems"][0]["solutions"].as_array().unwrap();
    assert!(solutions.iter().all(|found| {
        ["linked.c", "reference.c"].iter().any(|name| found["path"].as_str().unwrap().ends_with(name))
    }));
    assert_eq!(solution(&report, "linked.c")["stored_cases"], 1);
}

#[test]
fn a_broken_link_that_matters_is_named() {
    let folder = folder_of_cases();
    symlink("2.in", folder.path().join("t/2.in")).unwrap();
    folder.write("t/2.out", "3\n");
    folder.refute("test mine.c --dir t").exits(2).says("t/2.in");
}

#[test]
fn names_that_are_not_utf8_keep_their_own_answers() {
    let folder = folder_of_cases();
    for (name, text) in [
        (&b"\xb0\xa1.in"[..], "2 2\n"),
        (b"\xb0\xa1.out", "4\n"),
        (b"\xb0\xa2.in", "2 3\n"),
        (b"\xb0\xa2.out", "5\n"),
    ] {
        std::fs::write(folder.path().join("t").join(OsStr::from_bytes(name)), text).unwrap();
    }
    folder.refute("test mine.c --dir t").exits(0).says("passed 3 stored cases");
}

#[test]
fn cases_run_in_natural_order_under_every_common_naming() {
    for (input, answer) in
        [("#.in", "#.ans"), ("#", "#.a"), ("input#.txt", "output#.txt"), ("in/#.txt", "out/#.txt")]
    {
        let folder = Folder::with(&[("mine.c", &sum::program(""))]);
        for (number, sum) in [("1", "3\n"), ("9", "9\n"), ("10", "10\n")] {
            folder.write(&format!("t/{}", input.replace('#', number)), "1 2\n");
            folder.write(&format!("t/{}", answer.replace('#', number)), sum);
        }
        let report = folder.json("test mine.c --dir t", 1);
        assert_eq!(solution(&report, "mine.c")["counterexample"]["expected"], "9\n", "{input}");
    }
}

#[test]
fn a_lone_answer_or_no_case_at_all_is_never_a_pass() {
    let folder = folder_of_cases();
    folder.write("empty/README.md", "");
    folder.refute("test mine.c --dir empty").exits(2).says("no ");
    folder.refute("test mine.c --dir missing").exits(2).says("missing");
    folder.write("t/2.out", "4\n");
    folder.refute("test mine.c --dir t").exits(2).says("t/2.out: this answer has no input");
    folder.write("lone/1.in", "1 2\n");
    folder.refute("test mine.c --dir lone").exits(2).says("has no stored answer");

    let bare =
        Folder::with(&[("harness.toml", "[problems.sum]\n"), ("solutions/sum/mine.c", &sum::program(""))]);
    bare.refute("check").exits(2);
}
