//! Workflow commands that put each failure on its file.

use std::path::{Path, PathBuf};

use super::without_old_orders;
use crate::problem::{HARNESS_FILE, Verdict, relative_to};
use crate::report::escape::{escaped, escaped_lines};
use crate::report::failure_text::plain_account;
use crate::report::wording::{doubted, errors, failed, sentence, shown_failures};
use crate::toolchain::without_dots;
use crate::workflow::{Report, SolutionResult};

/// GitHub shows no more errors than this for a step, and as many warnings.
const MOST_OF_A_KIND: usize = 10;

/// One command to a line. Paths in `report` are relative to `root`.
pub fn annotations(report: &Report, root: &Path) -> String {
    let of_errors = errors(report).into_iter().map(|message| {
        let place = line_in(HARNESS_FILE, message).map(|line| (in_workspace(root, HARNESS_FILE), line));
        command("error", place, "refute could not judge", &escaped_lines(message))
    });
    let of_failures = failed(report).map(|(_, solution)| {
        let is_the_fault = !solution.expectation.permits(solution.verdict());
        let what = if is_the_fault { solution.verdict().in_words() } else { "not as expected" };
        let title = format!("{}: {what}", escaped(&solution.path));
        command("error", Some(place(root, solution)), &title, &plain_account(solution))
    });
    let skipped = report.solutions().filter(|solution| solution.verdict() == Verdict::Skipped);
    let of_skips = skipped.map(|it| command("warning", Some(place(root, it)), "not judged", &sentence(it)));
    let of_doubts = doubted(report).map(|solution| {
        let what =
            if solution.undefined_behaviour.is_some() { "undefined behaviour" } else { "inconclusive" };
        let title = format!("{}: {what}", escaped(&solution.path));
        command("warning", Some(place(root, solution)), &title, &plain_account(solution))
    });
    within_limit("error", of_errors.chain(of_failures).collect())
        + &within_limit("warning", of_doubts.chain(of_skips).collect())
}

/// The last that is shown counts the rest.
fn within_limit(level: &str, mut commands: Vec<String>) -> String {
    if commands.len() > MOST_OF_A_KIND {
        let more = commands.drain(MOST_OF_A_KIND - 1..).count();
        commands.push(command(
            level,
            None,
            &format!("and {more} more"),
            "the step's summary and its log show them all",
        ));
    }
    commands.concat()
}

fn command(level: &str, place: Option<(String, u32)>, title: &str, message: &str) -> String {
    let data =
        |text: &str| without_old_orders(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let place = place.map(|(file, line)| format!("file={},line={line},", property(&escaped(&file))));
    format!("::{level} {}title={}::{}\n", place.unwrap_or_default(), property(title), data(message))
}

/// The line that the compiler, a sanitizer or a traceback names, or else the first.
fn place(root: &Path, solution: &SolutionResult) -> (String, u32) {
    let message = solution.message();
    let words = shown_failures(solution).flat_map(|found| found.finding.iter().chain([&found.stderr]));
    let finding = solution.undefined_behaviour.iter().map(|found| &found.finding);
    let uses = solution.program().into_iter().flat_map(|program| &program.uses);
    let in_text = |text: &String| {
        let mut files = uses.clone().chain([&solution.path]);
        let by_name =
            || files.find_map(|path| Some((path.clone(), line_in(path.rsplit('/').next()?, text)?)));
        first_error(root, &solution.path, text).or_else(by_name)
    };
    let found = message.iter().chain(words).chain(finding).find_map(in_text);
    let (path, line) = found.unwrap_or_else(|| (solution.path.clone(), 1));
    (in_workspace(root, &path), line)
}

/// A compiler names a header from the solution's folder, or from one above it.
fn first_error(root: &Path, solution: &str, text: &str) -> Option<(String, u32)> {
    let mut parts = text.lines().find(|line| line.contains(" error: "))?.split(':');
    let (name, line) = (parts.next()?, parts.next()?.parse().ok()?);
    let mut places =
        Path::new(solution).ancestors().skip(1).map(|folder| without_dots(&root.join(folder).join(name)));
    Some((relative_to(&places.find(|path| path.starts_with(root) && path.is_file())?, root), line))
}

/// From `name:12`, on a line that says `error` if there is one, or from Python's last `name", line 12`.
fn line_in(name: &str, text: &str) -> Option<u32> {
    let number = |line: &str, marker: &str| {
        let (_, after) = line.split_once(&format!("{name}{marker}"))?;
        after.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
    };
    let by_error = text.lines().filter(|line| line.contains("error")).chain(text.lines());
    let in_traceback = || text.lines().rev().find_map(|line| number(line, "\", line "));
    by_error.into_iter().find_map(|line| number(line, ":")).or_else(in_traceback)
}

/// GitHub wants paths from the top of the repository, where the harness need not be.
fn in_workspace(root: &Path, path: &str) -> String {
    let workspace = std::env::var_os("GITHUB_WORKSPACE").and_then(|it| PathBuf::from(it).canonicalize().ok());
    let whole = root.join(path);
    workspace
        .filter(|top| whole.starts_with(top))
        .map_or_else(|| path.to_owned(), |top| relative_to(&whole, &top))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_of_an_error_is_preferred_to_that_of_a_warning() {
        assert_eq!(
            line_in("a.c", "a.c: In function 'main':\na.c:2:1: warning: x\na.c:7:3: error: y"),
            Some(7)
        );
        assert_eq!(
            line_in("a.py", "File \"a.py\", line 9, in <module>\nFile \"a.py\", line 4, in f"),
            Some(4)
        );
        assert_eq!(line_in("a.c", "segmentation fault"), None);
    }
}
