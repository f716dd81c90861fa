//! `--junit`: a test suite for each problem, and a test case for each solution.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::escape::{escaped, escaped_lines};
use super::failure_text::plain_account;
use super::wording::{Grade, in_order, problem_name, sentence};
use crate::workflow::{ErrorKind, ErrorReport, Report, SolutionResult};

struct Suite {
    name: String,
    class: String,
    tests: Vec<Test>,
}

/// Its texts are escaped, and so hold none of the controls that XML cannot carry.
struct Test {
    name: String,
    is_file: bool,
    seconds: f64,
    outcome: Outcome,
    kind: String,
    message: String,
    details: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Passed,
    Failure,
    Error,
    Skipped,
}

pub fn junit(report: &Report) -> io::Result<Vec<u8>> {
    let suites = suites(report);
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let all = suites.iter().flat_map(|suite| &suite.tests);
    let name = format!("refute {}", escaped(&report.command));
    xml.create_element("testsuites").with_attributes(pairs(&totals(name, all))).write_inner_content(
        |xml| {
            for Suite { name, class, tests } in &suites {
                xml.create_element("testsuite")
                    .with_attributes(pairs(&totals(name.clone(), tests.iter())))
                    .write_inner_content(|xml| tests.iter().try_for_each(|test| test.write(class, xml)))?;
            }
            Ok(())
        },
    )?;
    Ok([xml.into_inner(), vec![b'\n']].concat())
}

fn suites(report: &Report) -> Vec<Suite> {
    let of_problems = report.problems.iter().map(|problem| {
        let tests =
            in_order(problem).into_iter().map(Test::of).chain(problem.error.iter().map(Test::of_error));
        Suite { name: problem_name(problem), class: escaped(&problem.id), tests: tests.collect() }
    });
    // A run that did not reach its end must not read as one that passed.
    let interruption = ErrorReport::new(ErrorKind::Interrupted, "the run was interrupted".into());
    let is_its_own =
        |error: &&_| !report.problems.iter().any(|problem| problem.error.as_ref() == Some(*error));
    let own_error = report.error.as_ref().filter(is_its_own).or(report.interrupted.then_some(&interruption));
    let tests = own_error.into_iter().map(Test::of_error).collect();
    let of_run = Suite { name: "refute".to_owned(), class: "refute".to_owned(), tests };
    of_problems.chain([of_run]).filter(|suite| !suite.tests.is_empty()).collect()
}

fn totals<'a>(name: String, tests: impl Iterator<Item = &'a Test> + Clone) -> [(&'static str, String); 6] {
    let count = |outcome| tests.clone().filter(|test| test.outcome == outcome).count().to_string();
    [
        ("name", name),
        ("tests", tests.clone().count().to_string()),
        ("failures", count(Outcome::Failure)),
        ("errors", count(Outcome::Error)),
        ("skipped", count(Outcome::Skipped)),
        ("time", format!("{:.3}", tests.clone().fold(0.0, |sum, test| sum + test.seconds))),
    ]
}

fn pairs<'a>(attributes: &'a [(&'static str, String)]) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes.iter().map(|(name, value)| (*name, value.as_str()))
}

impl Test {
    fn of(solution: &SolutionResult) -> Self {
        let message = sentence(solution);
        Self {
            name: escaped(&solution.path),
            is_file: true,
            seconds: solution.seconds,
            outcome: match Grade::of(solution) {
                Grade::Bad => Outcome::Failure,
                // The format has no outcome of its own for a test that proved nothing.
                Grade::Open | Grade::Inconclusive => Outcome::Skipped,
                Grade::Good | Grade::Warned => Outcome::Passed,
            },
            kind: solution.verdict().to_string(),
            // GitLab shows the text and not the attribute, so the text repeats it.
            details: plain_account(solution),
            message,
        }
    }

    fn of_error(error: &ErrorReport) -> Self {
        Self {
            name: "set-up".to_owned(),
            is_file: false,
            seconds: 0.0,
            outcome: Outcome::Error,
            kind: format!("{:?}", error.kind).to_lowercase(),
            message: escaped(error.message.lines().next().unwrap_or_default()),
            details: escaped_lines(&error.message),
        }
    }

    fn write(&self, class: &str, xml: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let time = format!("{:.3}", self.seconds);
        let file = self.is_file.then_some(("file", self.name.as_str()));
        let attributes =
            [("classname", class), ("name", &self.name), ("time", &time)].into_iter().chain(file);
        let (kind, message) = (("type", self.kind.as_str()), ("message", self.message.as_str()));
        let (tag, of_outcome) = match self.outcome {
            Outcome::Passed => ("system-out", vec![]),
            Outcome::Failure => ("failure", vec![kind, message]),
            Outcome::Error => ("error", vec![kind, message]),
            Outcome::Skipped => ("skipped", vec![message]),
        };
        // Jenkins and GitLab read this as an order to attach a file.
        let text = self.details.replace("[[ATTACHMENT|", "[\\x5bATTACHMENT|");
        xml.create_element("testcase").with_attributes(attributes).write_inner_content(|xml| {
            xml.create_element(tag)
                .with_attributes(of_outcome)
                .write_text_content(BytesText::new(&text))
                .map(drop)
        })?;
        Ok(())
    }
}
