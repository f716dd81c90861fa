//! Sorts the blocks of a statement into its sections, and takes its samples.

use std::collections::VecDeque;

use super::Sample;
use super::markup::Block;
use super::phrases::{GRAMMARS, Phrase};

const HEADINGS: [Phrase; 10] = [
    Phrase::StoryHeading,
    Phrase::InputHeading,
    Phrase::OutputHeading,
    Phrase::ConstraintsHeading,
    Phrase::InteractionHeading,
    Phrase::ExamplesHeading,
    Phrase::SampleInputHeading,
    Phrase::SampleOutputHeading,
    Phrase::SubtasksHeading,
    Phrase::OtherHeading,
];
const LONGEST_HEADING: usize = 40;
const COPY_BUTTONS: [&str; 2] = ["Copy", "복사"];

/// The lines of each. A line of a fenced block starts with a tab.
#[derive(Default)]
pub struct Sections {
    pub title: Option<String>,
    pub story: Vec<String>,
    pub input: Vec<String>,
    pub constraints: Vec<String>,
    pub output: Vec<String>,
    pub has_interaction: bool,
    inputs: Vec<String>,
    outputs: Vec<String>,
}

/// With the number of its language.
fn heading(line: &str) -> Option<(Phrase, usize)> {
    let line = COPY_BUTTONS.iter().fold(line.trim(), |line, button| line.trim_end_matches(button));
    let text = Some(line.trim_matches(['#', '*', ':', '：', ' ', '$', '\u{a0}'])).filter(|text| {
        (2..=LONGEST_HEADING).contains(&text.len()) && !text.starts_with(|first: char| first.is_ascii_digit())
    })?;
    let text = text.to_lowercase();
    GRAMMARS.iter().enumerate().find_map(|(nth, grammar)| {
        Some((HEADINGS.into_iter().find(|&heading| grammar.matches(heading, &text))?, nth))
    })
}

impl Sections {
    /// Of a page that has the statement in several languages, it takes the first that refute knows.
    pub fn of(blocks: &[Block]) -> Self {
        let headings: Vec<_> = blocks
            .iter()
            .map(|block| if let Block::Line(line) = block { heading(line) } else { None })
            .collect();
        let language = headings
            .iter()
            .flatten()
            .filter(|(phrase, _)| *phrase == Phrase::InputHeading)
            .map(|&(_, language)| language)
            .min();
        let (mut sections, mut current, mut is_in_examples) = (Self::default(), Phrase::StoryHeading, false);
        // A table has both of its headings before both of its blocks.
        let (mut due, mut loose) = (VecDeque::new(), Vec::new());
        for (block, heading) in blocks.iter().zip(headings) {
            match (block, heading) {
                (_, Some((phrase, own))) => {
                    sections.take_loose(&mut due, &mut loose);
                    let is_sample = is_in_examples || !sections.output.is_empty();
                    current = match phrase {
                        _ if language.is_some_and(|language| language != own) => Phrase::OtherHeading,
                        Phrase::InputHeading if is_sample && !sections.input.is_empty() => {
                            Phrase::SampleInputHeading
                        }
                        Phrase::OutputHeading if is_sample && !sections.input.is_empty() => {
                            Phrase::SampleOutputHeading
                        }
                        // It heads a column of the subtasks' table, whose limits are not the problem's.
                        Phrase::ConstraintsHeading
                            if current == Phrase::SubtasksHeading && !sections.input.is_empty() =>
                        {
                            current
                        }
                        phrase => phrase,
                    };
                    is_in_examples |= current == Phrase::ExamplesHeading;
                    sections.has_interaction |= current == Phrase::InteractionHeading;
                    due.extend(
                        matches!(current, Phrase::SampleInputHeading | Phrase::SampleOutputHeading)
                            .then_some(current),
                    );
                }
                (Block::Fenced { label, text }, _) => {
                    let labelled =
                        [("input", Phrase::SampleInputHeading), ("output", Phrase::SampleOutputHeading)]
                            .into_iter()
                            .find(|(start, _)| label.starts_with(start));
                    loose.clear();
                    match due.pop_front().or(labelled.map(|(_, phrase)| phrase)) {
                        Some(kind) => {
                            sections.add_sample(kind, text);
                            current = Phrase::OtherHeading;
                        }
                        None => text.lines().for_each(|line| sections.add_line(current, format!("\t{line}"))),
                    }
                }
                (Block::Line(line), _) if !due.is_empty() => {
                    loose.extend((!COPY_BUTTONS.contains(&line.trim())).then_some(line.as_str()))
                }
                (Block::Line(line), _) => {
                    sections.title = sections
                        .title
                        .take()
                        .or(line.strip_prefix("# ").map(|title| title.trim().to_owned()));
                    let text = line.trim().trim_start_matches('>').trim_start();
                    sections.add_line(
                        current,
                        ["- ", "* ", "• ", "・"]
                            .iter()
                            .fold(text, |text, bullet| text.strip_prefix(bullet).unwrap_or(text))
                            .to_owned(),
                    );
                }
            }
        }
        sections.take_loose(&mut due, &mut loose);
        sections
    }

    /// Pasted text has no fences: a sample is the lines under its heading, up to an empty one.
    fn take_loose(&mut self, due: &mut VecDeque<Phrase>, loose: &mut Vec<&str>) {
        let lines: Vec<&str> = loose.drain(..).skip_while(|line| line.trim().is_empty()).collect();
        if let Some(kind) = due.pop_front_if(|_| !lines.is_empty()) {
            let end = lines
                .iter()
                .position(|line| line.trim().is_empty())
                .filter(|_| kind == Phrase::SampleOutputHeading);
            self.add_sample(kind, &lines[..end.unwrap_or(lines.len())].join("\n"));
        }
    }

    fn add_sample(&mut self, kind: Phrase, text: &str) {
        let text: String = text
            .trim_matches('\n')
            .trim_end()
            .lines()
            .map(|line| line.replace('\u{a0}', " ").trim_end().to_owned() + "\n")
            .collect();
        if kind == Phrase::SampleInputHeading { &mut self.inputs } else { &mut self.outputs }.push(text);
    }

    fn add_line(&mut self, section: Phrase, line: String) {
        let lines = match section {
            _ if line.trim().is_empty() => return,
            Phrase::StoryHeading => &mut self.story,
            Phrase::InputHeading => &mut self.input,
            Phrase::ConstraintsHeading => &mut self.constraints,
            Phrase::OutputHeading | Phrase::InteractionHeading => &mut self.output,
            _ => return,
        };
        lines.push(line);
    }

    pub fn samples(&self) -> Vec<Sample> {
        let output = |nth: usize| self.outputs.get(nth).cloned().unwrap_or_default();
        self.inputs
            .iter()
            .enumerate()
            .map(|(nth, input)| Sample { input: input.clone(), output: output(nth) })
            .collect()
    }
}
