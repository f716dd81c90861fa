//! JUnit, GitHub's annotations and summary, and the page. Users' text stays text in each.

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::support::{Folder, Outcome};
use crate::{WRONG_ON_SEVEN, team, write_solution};

const ODD_NAME: &str = "<b>\"a,b\"|`c`\x1b[2J\n::error::name.c";
const ODD_OUTPUT: &str = r#"const char *odd = "::error::output\n ::stop-commands::x\n##[error]old\n```\n</failure>]]><script>"
    "\033[2J\033]0;title\a\r::error::again\377\357\277\277%0A\n"; fputs(odd, stdout); fputs(odd, stderr); putchar(0);"#;

fn on_github(folder: &Folder, line: &str) -> Outcome {
    let mut command = folder.command(&shlex::split(line).unwrap());
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", folder.path().join("summary.md"));
    Outcome::of(command.env("GITHUB_WORKSPACE", folder.path().parent().unwrap()))
}

/// The names of the elements, in order. It fails on XML that is not well formed.
fn elements(xml: &str) -> Vec<String> {
    let (mut reader, mut names) = (Reader::from_str(xml), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => {
                assert!(tag.attributes().all(|attribute| attribute.is_ok()));
                names.push(String::from_utf8_lossy(tag.name().as_ref().as_ref()).into_owned());
            }
            Event::Eof => return names,
            _ => {}
        }
    }
}

fn orders(log: &str) -> Vec<&str> {
    log.lines().filter(|line| line.trim_start().starts_with("::") || line.contains("##[")).collect()
}

#[test]
fn junit_has_a_test_for_each_solution_and_the_diff_in_each_failure() {
    let folder = team(&[("seven.c", WRONG_ON_SEVEN), ("wrong_answer/seven.c", WRONG_ON_SEVEN)]);
    folder.refute("check --cases 0 --junit new/j.xml").exits(1);
    let xml = folder.read("new/j.xml");
    let tests = "testcase system-out testcase failure testcase system-out";
    assert_eq!(elements(&xml).join(" "), format!("testsuites testsuite {tests}"));
    assert!(xml.contains(r#"<testsuite name="sum" tests="3" failures="1" errors="0" skipped="0""#), "{xml}");
    let failure = xml.split("<failure").nth(1).unwrap().split("</failure>").next().unwrap();
    let words = failure.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(words.contains(r#"type="WA""#) && words.contains("input 7 70 expected 77 got 78"), "{words}");
}

#[test]
fn a_broken_harness_replaces_the_reports_of_an_earlier_run() {
    let folder = team(&[]);
    folder.refute("check --cases 0 --junit j.xml --html r.html").exits(0);
    folder.write("harness.toml", "[problems.sum]\ntime_limt = 1\n");
    on_github(&folder, "check --junit j.xml --html r.html").exits(2).says("harness.toml,line=2,");
    assert_eq!(elements(&folder.read("j.xml")), ["testsuites", "testsuite", "testcase", "error"]);
    assert!(["r.html", "summary.md"].iter().all(|name| folder.read(name).contains("time_limt")));
}

#[test]
fn a_report_that_cannot_be_written_is_refused_before_the_run() {
    let folder = team(&[]);
    folder.refute("check --html cases").exits(2).says("it is a folder").never_says("reference.c");
    folder.refute("check --junit harness.toml/j.xml").exits(2).says("cannot write").never_says("reference.c");
    folder.refute("check --html solutions/sum/reference.c").exits(2).says("is not a page that refute wrote");
    assert_eq!(folder.read("solutions/sum/reference.c"), crate::support::sum::program(""));
    folder.refute("validate --baseline base.json").exits(2).says("`validate` takes no --baseline");
    folder.refute("validate --junit j.xml").exits(0).says("`validate` writes no --junit");
}

#[test]
fn github_gets_an_annotation_on_each_failing_file_and_a_summary_unasked() {
    let folder = team(&[("seven.c", WRONG_ON_SEVEN), ("broken.c", "not C")]);
    let top = folder.path().file_name().unwrap().to_str().unwrap();
    let as_text = on_github(&folder, "check --cases 0").exits(1);
    let places: Vec<&str> =
        orders(&as_text.stdout).iter().map(|it| it.split(",title").next().unwrap()).collect();
    let place = |rest: &str| format!("::error file={top}/solutions/sum/{rest}");
    assert_eq!(places, [place("broken.c,line=7"), place("seven.c,line=1")]);
    let summary = folder.read("summary.md");
    assert!(summary.contains("2 of 3 solutions not as expected") && summary.contains("7 70"), "{summary}");

    let as_json = on_github(&folder, "check --cases 0 --format json").exits(1);
    assert_eq!((as_json.json()["ok"].as_bool(), orders(&as_json.stderr).len()), (Some(false), 2));
    assert!(folder.read("summary.md").starts_with(&summary));
    assert!(orders(&folder.refute("check --cases 0").stdout).is_empty());
}

#[test]
fn what_a_program_prints_and_a_file_is_named_stays_text_everywhere() {
    let folder = team(&[]);
    write_solution(&folder, ODD_NAME, ODD_OUTPUT);
    let Outcome { stdout, stderr, .. } =
        on_github(&folder, "check --cases 0 --junit j.xml --html r.html").exits(1);
    let (xml, page, summary) = (folder.read("j.xml"), folder.read("r.html"), folder.read("summary.md"));
    for text in [&stdout, &xml, &page, &summary] {
        let is_raw = |letter: char| (letter.is_control() && letter != '\n') || letter == '\u{ffff}';
        assert!(text.contains("\\x1b[2J") && !text.contains(is_raw), "{text}");
    }
    let log = stdout + &stderr;
    assert!(matches!(orders(&log)[..], [only] if only.starts_with("::error file=") && !only.contains("##[")));
    assert_eq!(elements(&xml).len(), 6);
    assert_eq!((page.matches("<script").count(), page.matches("<b>&quot;").count()), (1, 0));
    assert_eq!(summary.lines().filter(|line| line.starts_with("````")).count(), 2, "{summary}");

    let as_json = on_github(&folder, "check --cases 0 --format json").exits(1);
    assert!(orders(&as_json.stdout).is_empty());
    assert!(crate::solutions(&as_json.json()).any(|it| it["path"].as_str().unwrap().ends_with(ODD_NAME)));
}
