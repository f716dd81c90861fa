//! Every program under `fixtures/verdicts` and `fixtures/submissions` gets the verdict of its folder.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Folder, Outcome, REPOSITORY, sum};

const FOLDERS: [(&str, &str); 7] = [
    ("accepted", "AC"),
    ("wrong_answer", "WA"),
    ("time_limit_exceeded", "TLE"),
    ("memory_limit_exceeded", "MLE"),
    ("output_limit_exceeded", "OLE"),
    ("run_time_error", "RE"),
    ("compile_error", "CE"),
];
const SEARCH: &str = "--ref right.c --seed 1 --no-shrink --fresh --format json \
                      --time-limit 1s --memory-limit 256MB --output-limit 16MB";

fn programs(corpus: &str) -> Vec<(PathBuf, &'static str)> {
    let root = Path::new(REPOSITORY).join("tests/fixtures").join(corpus);
    let of_folder = |(folder, verdict)| {
        fs::read_dir(root.join(folder)).into_iter().flatten().map(move |file| (file.unwrap().path(), verdict))
    };
    FOLDERS.into_iter().flat_map(of_folder).collect()
}

fn assert_verdicts(programs: &[(PathBuf, &str)], flags: &str) {
    let folder = Folder::with(&[("right.c", &sum::program(""))]);
    let words = shlex::split(&format!("stress {} {SEARCH} {flags}", sum::INPUT)).unwrap();
    let report = Outcome::of(folder.command(&words).args(programs.iter().map(|(path, _)| path))).json();
    assert!(report["error"].is_null(), "{}", report["error"]);
    let results = report["problems"][0]["solutions"].as_array().unwrap();
    let (mut judged, mut wrong) = (0, Vec::new());
    for (path, expected) in programs {
        let result = results.iter().find(|result| result["path"] == path.to_str().unwrap());
        let result = result.unwrap_or_else(|| panic!("no {} in {report:#}", path.display()));
        match result["verdict"].as_str().unwrap() {
            verdict if verdict == *expected => judged += 1,
            _ => wrong.push(format!("{result:#}")),
        }
    }
    assert!(wrong.is_empty() && judged > 0, "with {flags}:\n{}", wrong.join("\n"));
}

/// Each failure here is also seen cold, when it is confirmed.
#[test]
#[ignore = ".ci/steps/verdicts.sh runs it"]
fn programs_get_their_verdicts_warm_on_four_jobs() {
    assert_verdicts(&programs("verdicts"), "--cases 12 --jobs 4");
}

#[test]
fn right_programs_are_accepted_cold_on_one_job() {
    let mut programs = programs("verdicts");
    programs.retain(|(_, verdict)| *verdict == "AC");
    assert_verdicts(&programs, "--cases 1 --cold --jobs 1");
}

#[test]
#[ignore = ".ci/steps/verdicts.sh runs it"]
fn programs_get_their_verdicts_forked_and_cold() {
    for flags in ["--no-snapshot --jobs 1", "--cold --jobs 4"] {
        assert_verdicts(&programs("verdicts"), &format!("--cases 4 {flags}"));
    }
}

fn assert_submissions_with_extensions(extensions: &[&str]) {
    let mut programs = programs("submissions");
    programs.retain(|(path, _)| extensions.iter().any(|wanted| path.extension().unwrap() == *wanted));
    assert_verdicts(&programs, "--cases 2 --jobs 2");
}

#[test]
#[ignore = ".ci/steps/verdicts.sh runs it"]
fn submissions_in_other_common_languages_get_their_verdicts() {
    assert_submissions_with_extensions(&["rs", "py", "java", "js", "mjs", "sh", "pl"]);
}

#[test]
#[ignore = ".ci/steps/verdicts.sh runs it"]
fn submissions_in_c_and_cpp_get_their_verdicts() {
    assert_submissions_with_extensions(&["c", "cpp"]);
}

#[test]
#[ignore = ".ci/steps/toolchains.sh runs it"]
fn submissions_in_go_and_pypy_get_their_verdicts() {
    assert_submissions_with_extensions(&["go", "pypy"]);
}

#[test]
#[ignore = ".ci/steps/kotlin.sh runs it"]
fn submissions_in_kotlin_get_their_verdicts() {
    assert_submissions_with_extensions(&["kt"]);
}
