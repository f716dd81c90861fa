//! Whatever looks like a case or a program is used, or is named with the reason.

use std::io::Write;

use crate::support::sum::{INPUT, harness, pair, program};
use crate::support::{Folder, solution};
use crate::warnings;

const ELF: &[u8] = b"\x7fELF\x02\x01\x01";

/// `mine.c` passes `t/1.in`, and fails on `7 1`.
fn with_one_case() -> Folder {
    let folder = pair("if (a == 7) a++;");
    folder.write("t/1.in", "1 2\n");
    folder.write("t/1.out", "3\n");
    folder
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn gzipped(text: &str) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

#[test]
fn cases_of_every_naming_run_beside_a_usual_pair() {
    for (input, answer) in [
        ("mine_input0.txt", "mine_output0.txt"),
        ("in/large/x.txt", "out/large/x.txt"),
        ("2.in.gz", "2.out.gz"),
        ("SUM.INP", "SUM.OUT"),
        ("A.in1", "A.out1"),
    ] {
        let folder = with_one_case();
        for (name, text) in [(input, "7 1\n"), (answer, "8\n")] {
            folder
                .write(&format!("t/{name}"), if name.ends_with(".gz") { gzipped(text) } else { text.into() });
        }
        let report = folder.json("test mine.c --dir t", 1);
        assert_eq!(solution(&report, "mine.c")["counterexample"]["case"], input);
        assert_eq!(folder.json("import t --problem p", 0)["problems"][0]["stored_cases"], 2);
    }
}

#[test]
fn what_looks_like_a_case_and_cannot_be_run_is_named() {
    let folder = with_one_case();
    let strays = ["big.txt", "my_input_notes.txt", "3.in.xz", "broken.zip"];
    strays.iter().for_each(|name| folder.write(&format!("t/{name}"), "7 1\n"));
    folder.write("t/README.txt", "The tests.\n");
    let said = warnings(&folder.json("test mine.c --dir t", 0));
    assert!(strays.iter().all(|name| said.contains(name)) && !said.contains("README"), "{said}");
}

#[test]
fn a_zip_works_wherever_a_folder_does() {
    let folder = with_one_case();
    let archive = zipped(&[("tests/1.in", "7 1\n"), ("tests/1.ans", "8\n")]);
    folder.write("cases.zip", &archive);
    folder.refute("test mine.c --dir cases.zip").exits(1).says("tests/1.in");
    folder.refute(&format!("validate {INPUT} cases.zip")).exits(0);
    folder
        .refute(&format!("audit {INPUT} --ref right.c --dir cases.zip --mutants 0 --cases 5"))
        .says("1 case");
    folder.write("t/more.zip", &archive);
    folder.refute("test mine.c --dir t").exits(1).says("more.zip/tests/1.in");
    folder.refute("init p cases.zip").exits(0);
    assert_eq!([folder.read("cases/p/samples/1.in"), folder.read("cases/p/samples/1.out")], ["7 1\n", "8\n"]);
}

#[test]
fn init_pairs_files_as_every_command_does() {
    let files = [
        ("1.IN", "3\n"),
        ("1.OUT", "6\n"),
        ("2.in", "4\n"),
        ("2.sol", "8\n"),
        ("a.in", "5\n"),
        ("a.c", "int a;"),
    ];
    let folder = Folder::with(&files);
    folder.write("a.out", ELF);
    folder.refute("init p 1.IN 1.OUT 2.in a.c a.in a.out").exits(0).says("a.out");
    let stored = folder.files("cases/p/samples");
    assert_eq!(stored, ["1.in", "1.out", "2.in", "2.out", "3.in"]);
    assert_eq!(
        String::from_iter(stored.iter().map(|name| folder.read(&format!("cases/p/samples/{name}")))),
        "3\n6\n4\n8\n5\n"
    );
}

#[test]
fn of_two_answers_that_differ_neither_is_chosen_in_silence() {
    let folder = with_one_case();
    folder.write("t/1.sol", "3\r\n");
    assert_eq!(warnings(&folder.json("test mine.c --dir t", 0)), "[]");
    folder.write("t/1.sol", "4\n");
    folder.refute("test mine.c --dir t").exits(2).says("t/1.out").says("t/1.sol");
    folder.write("t/1.ans", "3\n");
    folder.refute("test mine.c --dir t").exits(0).says("t/1.sol is not used: it differs from t/1.ans");
}

#[test]
fn a_program_that_cannot_be_run_is_listed_as_skipped() {
    let folder = harness();
    let unknown = ["accepted/mine.pas", "mine.c.txt", "wrong_answer/project/main.d", "pasted.txt"];
    unknown.iter().for_each(|name| folder.write(&format!("solutions/sum/{name}"), program("")));
    for name in ["mine.c", "notes.md", "lib.h"] {
        folder.write(&format!("solutions/sum/{name}"), program(""));
    }
    let report = folder.json("check --cases 0", 0);
    for name in ["mine.pas", "mine.c.txt", "project", "pasted.txt"] {
        assert_eq!(solution(&report, name)["verdict"], "SKIPPED");
    }
    assert_eq!(report["problems"][0]["solutions"].as_array().unwrap().len(), 6);
    folder.refute("check --cases 0 --no-skip").exits(2).says("mine.pas").says("rename it to mine.c");
    folder.write("harness.toml", "[problems.sum.solutions.'pasted.txt']\nlanguage = 'c'\n");
    assert_eq!(solution(&folder.json("check", 0), "pasted.txt")["verdict"], "AC");
}

#[test]
fn a_compiled_program_in_a_package_is_no_solution() {
    let source = program("");
    let folder = Folder::with(&[
        ("p/problem.yaml", "name: P\n"),
        ("p/data/secret/1.in", "1 2\n"),
        ("p/data/secret/1.ans", "3\n"),
        ("p/submissions/accepted/sum.c", &source),
    ]);
    folder.write("p/submissions/accepted/sum", ELF);
    folder.refute("import p --time-limit 1s").exits(0).says("compiled program");
    assert_eq!(folder.files("solutions"), ["p/reference.c"]);
}
