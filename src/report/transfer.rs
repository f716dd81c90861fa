//! The results of `import`, `export`, `init` and `listen`.

use super::figures::{counted, memory, time};
use super::harmless::{harmless, harmless_lines};
use super::output::print;
use super::style::{CAUTION, FAINT, GOOD, STRONG, paint};
use crate::workflow::transfer::{AddedProblem, Departure, Omission, Target};

/// Of a long list of names, this many are shown. The JSON has them all.
const SHOWN_NAMES: usize = 8;

pub fn print_arrival(arrival: &AddedProblem) {
    let title = arrival.title.as_deref().map(|title| format!("  {}", harmless(title))).unwrap_or_default();
    let source =
        arrival.format.map(|format| paint(FAINT, format!("  from {}", format.title()))).unwrap_or_default();
    print(&format!("{} {}{title}{source}", paint(GOOD, "✓"), paint(STRONG, harmless(&arrival.id))));
    row("limits", &format!("{} · {}", time(arrival.time_limit_ms), memory(arrival.memory_limit_kib)));
    row("cases", &arrival.stored_cases.to_string());
    match &arrival.interactor {
        Some(interactor) => row("interactor", interactor),
        None => row("checker", &arrival.checker),
    }
    for (label, tools) in [("validators", &arrival.validators), ("generators", &arrival.generators)] {
        row(label, &listed(tools.iter().map(|path| path.rsplit('/').next().unwrap_or(path))));
    }
    row("solutions", &tally(arrival));
    for reference in arrival.solutions.iter().filter(|solution| solution.reference) {
        row("reference", reference.from.as_ref().unwrap_or(&reference.path));
    }
    row("input", arrival.description.as_deref().unwrap_or_default().trim());
    arrival.notes.iter().for_each(|note| row("note", note));
    print_omissions(&arrival.omitted);
}

/// What to do with a problem that has just been started.
pub fn print_next_steps(arrival: &AddedProblem) {
    let id = harmless(&arrival.id);
    let mut steps = Vec::new();
    if arrival.drafted {
        steps.push("the limits are guesses: copy the statement's into harness.toml".to_owned());
    } else if arrival.description.is_none() && arrival.stored_cases == 0 {
        steps.push(format!(
            "put the samples in cases/{id}/samples/ as 1.in and 1.out, and run `refute init {id}` again"
        ));
    } else if arrival.description.is_none() {
        steps.push("no description could be drafted: write `input` in harness.toml".to_owned());
    }
    if arrival.solutions.is_empty() {
        steps.push(format!("write solutions/{id}/mine.cpp, and a brute force beside it as reference.py"));
    }
    row("next", &steps.join("\n"));
}

pub fn print_departure(departure: &Departure) {
    let format = match departure.format {
        Target::Icpc => "an ICPC package",
        Target::Polygon => "a Polygon package",
        Target::Oj => "cases for online-judge-tools",
    };
    let (id, path) = (paint(STRONG, harmless(&departure.id)), harmless(&departure.path));
    print(&format!("{} {id}  written to {path}  {}", paint(GOOD, "✓"), paint(FAINT, format!("as {format}"))));
    let generated = match departure.generated_cases {
        0 => String::new(),
        count => format!(", {count} of them generated for the package"),
    };
    row("cases", &format!("{}{generated}", departure.cases));
    if departure.format != Target::Oj {
        row("solutions", &departure.solutions.to_string());
    }
    row("try it there", &departure.command.join(" "));
    print_omissions(&departure.omitted);
}

/// Nothing, if there is no text.
fn row(label: &str, text: &str) {
    for (number, line) in harmless_lines(text).lines().enumerate() {
        print(&format!("  {}  {line}", paint(FAINT, format!("{:12}", if number == 0 { label } else { "" }))));
    }
}

/// `5 solutions: 3 AC, 2 WA`
fn tally(arrival: &AddedProblem) -> String {
    let counts = grouped(arrival.solutions.iter().map(|solution| (solution.expected, ())));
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
        let reason = harmless_lines(reason).lines().take(SHOWN_NAMES).collect::<Vec<_>>().join("\n      ");
        print(&format!("    {}\n      {}", harmless(&listed(names.into_iter())), paint(FAINT, reason)));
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
