//! Damaged packages are read or refused, and never reach outside their own folders.

use std::io::{Cursor, Write};

use super::detect::find;
use super::source::PackageFiles;
use super::tree::{File, Tree, is_plain};
use super::{Package, archive, read_request};
use crate::fuzzing::{Mutator, naming, rounds};

type Files = &'static [(&'static str, &'static str)];

const TASK: &str = r#"{"name": "A. Sum", "url": "https://example.com/a", "timeLimit": 1000, "memoryLimit": 256,
    "srcPath": "/w/a.cpp", "input": {"type": "file", "fileName": "a.in"}, "tests": [{"input": "1", "output": "2"}]}"#;

const ICPC: Files = &[
    (
        "problem.yaml",
        "problem_format_version: 2025-09\nname: {en: Sum}\ntype: [pass-fail]\nconstants: {n: 5, m: {value: 1}}\n\
         limits:\n  time_limit: 1.5\n  memory: 256\n",
    ),
    (
        "data/secret/g/test_group.yaml",
        "output_validator_args: [a, \"{{n}}\"]\ninput_validator_args: {v: [x]}\n",
    ),
    ("data/secret/g/1.in", "1\n"),
    ("data/secret/g/1.ans", "1\n"),
    ("input_validators/v.py", "{{m.value}}"),
    ("output_validator/check.cpp", ""),
    ("include/cpp/a.h", ""),
    ("submissions/accepted/a.cpp", ""),
    ("submissions/other/b.py", "# @EXPECTED_RESULTS@: CORRECT, TIMELIMIT\n"),
    ("submissions/submissions.yaml", "other/*.{py,c}:\n  required: [TLE]\n  secret/g: {permitted: [AC]}\n"),
];
const DOMJUDGE: Files = &[
    ("domjudge-problem.ini", "name = 'Sum'\ntimelimit = \"2\"\n"),
    ("problem.yaml", "validator_flags: float_tolerance 1e-6\nlimits: {time_multiplier: 2}\n"),
    ("data/sample/1.in", "1\n"),
];
const POLYGON: Files = &[
    (
        "problem.xml",
        r#"<problem short-name="sum"><names><name value="A &amp; B&#33;"/></names><judging input-file="a.in">
        <testset name="tests"><time-limit>1000</time-limit><memory-limit>1048576</memory-limit>
        <input-path-pattern>tests/%02d</input-path-pattern><tests><test sample="true"/><test cmd="gen 1" group="1"/>
        </tests></testset></judging><files><resources><file path="files/testlib.h"/></resources><executables>
        <executable><source path="files/gen.cpp"/></executable></executables></files><assets><checker>
        <source path="files/gen.cpp"/></checker><solutions><solution tag="main"><source path="a.py" type="python.2"/>
        </solution></solutions></assets></problem>"#,
    ),
    ("tests/01", "1\n"),
    ("files/gen.cpp", ""),
    ("files/testlib.h", ""),
    ("a.py", ""),
];
const TESTCASE_AC: Files = &[
    (
        "metadata.yaml",
        "title: Sum\nexternalLink: x\ntimeLimitMs: 1000\nmemoryLimitMb: 8\ncodes: {correct.py: pypy3}\n",
    ),
    ("correct.py", ""),
    ("singlegen_1.py", ""),
    ("sample_1.in", "1\n"),
];
const LIBRARY_CHECKER: Files = &[
    (
        "info.toml",
        "timelimit = 2.0\nchecker = 'checker.cpp'\n[[tests]]\nname = 'a.cpp'\nnumber = 2\n\
         [[solutions]]\nname = 'b.cpp'\nexpect = 'RE'\nfunction = true\n[params]\nN = 5\n",
    ),
    ("checker.cpp", ""),
    ("gen/a.cpp", ""),
    ("grader/grader.cpp", ""),
    ("sol/correct.cpp", "#include \"b.cpp\"\n"),
    ("sol/b.cpp", ""),
];
const EXPORTED: Files = &[
    (
        "refute/manifest.json",
        r#"{"version": 1, "id": "p", "files": {"cases/a/1.in": "test/1.in", "tools/g.py": "g"}, "derived": [], "stated": {}}"#,
    ),
    (
        "refute/harness.toml",
        "[defaults]\ncases = 5\n[problems.p]\ngenerator = ['g.py', { program = 'g.py' }]\ncommands = ['./g.py 1']\n\
         solutions.'a.c'.where = 'n < 3'\n",
    ),
    ("test/1.in", "1\n"),
    ("test/2.in", "2\n"),
    ("g", ""),
];
const CPH: Files = &[(".cph/.a.cpp_0.prob", TASK), ("a.cpp", "")];
const PACKAGES: [Files; 7] = [ICPC, DOMJUDGE, POLYGON, TESTCASE_AC, LIBRARY_CHECKER, EXPORTED, CPH];

fn mutator() -> Mutator {
    let parts = PACKAGES.iter().flat_map(|files| files.iter()).flat_map(|(name, text)| [*name, *text]);
    Mutator::new(parts.chain(["../", "/", "..\\"]))
}

/// Gives how many problems were read.
fn read(tree: &Tree) -> usize {
    let packages = find(&PackageFiles { tree, name: "p", location: None }, 0).unwrap_or_default();
    packages.iter().for_each(assert_contained);
    packages.len()
}

fn assert_contained(package: &Package) {
    let cases = package.generated_cases.iter().map(|recipe| format!("cases/{}.in", recipe.case));
    for name in package.files.files.keys().cloned().chain(cases) {
        let place = package.place(&name);
        assert!(is_plain(&place) && place.split('/').nth(1) == Some(&package.id), "{place}");
    }
    let settings: toml::Table = package.harness_text().parse().unwrap();
    assert!(settings.keys().eq(["problems"]), "{settings}");
    assert!(settings["problems"].as_table().unwrap().keys().eq([&package.id]), "{settings}");
}

fn tree_of<T: AsRef<[u8]>>(files: impl Iterator<Item = (String, T)>) -> Tree {
    let plain = files.filter(|(name, _)| is_plain(name));
    Tree { files: plain.map(|(name, text)| (name, File::of(text))).collect(), ..Tree::default() }
}

#[test]
fn damaged_files_and_names_are_read_or_refused() {
    let mut mutator = mutator();
    for files in PACKAGES {
        assert_eq!(read(&tree_of(files.iter().map(|(name, text)| ((*name).to_owned(), text)))), 1);
        let mut taken = 0;
        for round in 0..rounds(400) {
            let (name, text) = if round % 2 == 0 { files[0] } else { *mutator.pick(files) };
            let damaged = match round % 4 {
                1 => (mutator.mutated_text(name), text.into()),
                _ => (name.to_owned(), mutator.mutated(text.as_bytes())),
            };
            let others = files.iter().filter(|file| file.0 != name);
            let others = others.map(|(name, text)| ((*name).to_owned(), text.as_bytes()));
            let tree = tree_of(others.chain([(damaged.0.clone(), &damaged.1[..])]));
            naming((&damaged.0, String::from_utf8_lossy(&damaged.1)), || taken += read(&tree));
        }
        assert!(taken > 40, "{taken} of {}", files[0].0);
    }
}

#[test]
fn a_damaged_request_is_read_or_refused() {
    let (mut mutator, mut taken) = (mutator(), 0);
    for _ in 0..rounds(500) {
        let body = mutator.mutated_text(TASK);
        naming(&body, || taken += read_request(body.as_bytes()).inspect(assert_contained).iter().count());
    }
    assert!(taken > 40, "{taken}");
}

#[test]
fn a_damaged_archive_is_read_or_refused() {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    for (name, text) in DOMJUDGE {
        writer.start_file(*name, options).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.add_symlink("data/secret", "sample", options).unwrap();
    let whole = writer.finish().unwrap().into_inner();
    let (file, mut mutator, mut taken) = (tempfile::NamedTempFile::new().unwrap(), mutator(), 0);
    let places: Vec<usize> = (0..whole.len()).collect();
    for _ in 0..rounds(400) {
        let mut damaged = whole.clone();
        for _ in 0..*mutator.pick(&[1, 2, 5]) {
            damaged[*mutator.pick(&places)] = *mutator.pick(&[0, 1, b'.', b'/', 0x7f, 0xff]);
        }
        std::fs::write(&file, &damaged).unwrap();
        naming(&damaged, || taken += archive::read(file.path()).map_or(0, |tree| read(&tree)));
    }
    assert!(taken > 40, "{taken}");
}
