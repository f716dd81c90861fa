//! The results of `import`, `export`, `init` and `listen`.

use super::escape::{escaped, escaped_lines};
use super::numbers::{counted, memory, time};
use super::output::print;
use super::style::{CAUTION, FAINT, GOOD, STRONG, paint};
use crate::workflow::transfer::{AddedProblem, Contents, ExportFormat, ExportedProblem, Omission};

/// Of a long list of names, this many are shown. The JSON has them all.
const SHOWN_NAMES: usize = 8;

pub fn print_added(added: &AddedProblem) {
    let title = added.title.as_deref().map(|title| format!("  {}", escaped(title))).unwrap_or_default();
    let source =
        added.format.map(|format| paint(FAINT, format!("  from {}", format.title()))).unwrap_or_default();
    print(&format!("{} {}{title}{source}", paint(GOOD, "✓"), paint(STRONG, escaped(&added.id))));
    row("limits", &format!("{} · {}", time(added.time_limit_ms), memory(added.memory_limit_kib)));
    row("cases", &added.stored_cases.to_string());
    row(
        "subtasks",
        &Vec::from_iter(added.subtasks.iter().map(|it| format!("{} ({})", it.name, it.points))).join(", "),
    );
    match &added.interactor {
        Some(interactor) => row("interactor", interactor),
        None => row("checker", &added.checker),
    }
    for (label, tools) in [("validators", &added.validators), ("generators", &added.generators)] {
        row(label, &listed(tools.iter().map(|path| path.rsplit('/').next().unwrap_or(path))));
    }
    row("solutions", &tally(added));
    for reference in added.solutions.iter().filter(|solution| solution.reference) {
        row("reference", reference.from.as_ref().unwrap_or(&reference.path));
    }
    row("input", added.description.as_deref().unwrap_or_default().trim());
    added.notes.iter().for_each(|note| row("note", note));
    print_omissions(&added.omitted);
}

/// What to do with a problem that has just been started.
pub fn print_next_steps(added: &AddedProblem) {
    let id = escaped(&added.id);
    let mut steps = Vec::new();
    if added.drafted {
        steps.push("the limits are guesses: copy the statement's into harness.toml".to_owned());
    } else if added.description.is_none() && added.stored_cases == 0 {
        steps.push(format!(
            "put the samples in cases/{id}/samples/ as 1.in and 1.out, and run `refute init {id}` again"
        ));
    } else if added.description.is_none() {
        steps.push("no description could be drafted: write `input` in harness.toml".to_owned());
    }
    if added.solutions.is_empty() {
        steps.push(format!("write solutions/{id}/mine.cpp, and a brute force beside it as reference.py"));
    }
    row("next", &steps.join("\n"));
}

pub fn print_exported(exported: &ExportedProblem, format: &ExportFormat) {
    let (id, path) = (paint(STRONG, escaped(&exported.id)), escaped(&exported.path));
    print(&format!(
        "{} {id}  written to {path}  {}",
        paint(GOOD, "✓"),
        paint(FAINT, format!("as {}", format.title))
    ));
    let generated = match exported.generated_cases {
        0 => String::new(),
        count => format!(", {count} of them generated for the package"),
    };
    row("cases", &format!("{}{generated}", exported.cases));
    if format.contents != Contents::Cases {
        row("solutions", &exported.solutions.to_string());
    }
    row("try it there", &exported.command.join(" "));
    print_omissions(&exported.omitted);
}

/// Nothing, if there is no text.
fn row(label: &str, text: &str) {
    for (number, line) in escaped_lines(text).lines().enumerate() {
        print(&format!("  {}  {line}", paint(FAINT, format!("{:12}", if number == 0 { label } else { "" }))));
    }
}

/// `5 solutions: 3 AC, 2 WA`
fn tally(added: &AddedProblem) -> String {
    let counts = grouped(added.solutions.iter().map(|solution| (solution.expected, ())));
    let counts: Vec<String> =
        counts.iter().map(|(verdict, some)| format!("{} {verdict}", some.len())).collect();
    counts.join(", ")
}

fn print_omissions(omissions: &[Omission]) {
    if !omissions.is_empty() {
        print(&format!(
            "  {}",
            paint(CAUTION, format!("{} not carried over whole:", counted(omissions.len() as u64, "thing")))
        ));
    }
    for (reason, names) in grouped(omissions.iter().map(|omission| (&*omission.reason, &*omission.what))) {
        let reason = escaped_lines(reason).lines().take(SHOWN_NAMES).collect::<Vec<_>>().join("\n      ");
        print(&format!("    {}\n      {}", escaped(&listed(names.into_iter())), paint(FAINT, reason)));
    }
}

fn listed<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more = names.len().saturating_sub(SHOWN_NAMES);
    let shown = names.take(SHOWN_NAMES).collect::<Vec<_>>().join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}

/// By key, in the order in which the keys first come.
fn grouped<'a, T>(items: impl Iterator<Item = (&'a str, T)>) -> Vec<(&'a str, Vec<T>)> {
    let mut groups: Vec<(&str, Vec<T>)> = Vec::new();
    for (key, item) in items {
        match groups.iter_mut().find(|(own, _)| *own == key) {
            Some((_, group)) => group.push(item),
            None => groups.push((key, vec![item])),
        }
    }
    groups
}
