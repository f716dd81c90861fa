//! The text of a problem's statement to a description of its input. It does no I/O.
//!
//! `markup` and `sections` find the parts of the text. `lexer`, `parser` and `phrases` read its formulas and
//! sentences. `layout` fits its lines to the samples, `claims` says what it asks of each value, and `describe`
//! keeps the claims that the samples meet.

mod claims;
mod describe;
mod digit_strings;
mod domains;
mod formula;
mod judging;
mod labels;
mod layout;
mod lexer;
mod markup;
mod nouns;
mod parser;
mod phrases;
mod render;
mod sections;
mod sentence;
#[cfg(test)]
mod tests;
mod variables;

pub use judging::Judging;

use crate::spec::printable;

pub const MAX_BYTES: usize = 5 << 20;
/// Of the text about the input, once the markup is gone.
const MAX_SECTION_BYTES: usize = 64 << 10;

#[derive(Clone, serde::Serialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

#[derive(Clone)]
pub struct Statement {
    pub title: Option<String>,
    /// `None` if none fits the samples. It starts with comments on the sentences that it does not hold, and on its guesses.
    pub description: Option<String>,
    pub samples: Vec<Sample>,
    pub judging: Judging,
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("it is larger than {} MB, which no statement is", MAX_BYTES >> 20)]
    TooLarge,
    #[error("it is a PDF; copy its text into a file, and pass that")]
    Pdf,
    #[error("its elements are nested too deeply")]
    TooDeep,
    #[error(
        "it has no section about the input; if it is a login page, save the problem's page from your browser and pass the file"
    )]
    NoInputSection,
    #[error("its sections about the input are longer than {} KB", MAX_SECTION_BYTES >> 10)]
    TooLong,
}

/// `known` serve as the samples if the text has none.
pub fn read(text: &str, known: &[Sample]) -> Result<Statement, Refusal> {
    if text.starts_with("%PDF") {
        return Err(Refusal::Pdf);
    }
    if text.len() > MAX_BYTES {
        return Err(Refusal::TooLarge);
    }
    let sections = sections::Sections::of(&markup::blocks(text).map_err(|markup::TooDeep| Refusal::TooDeep)?);
    let about_input = [&sections.input[..], &sections.constraints].concat().join(" ");
    if sections.input.is_empty() && !sections.has_interaction {
        return Err(Refusal::NoInputSection);
    }
    if about_input.len() > MAX_SECTION_BYTES {
        return Err(Refusal::TooLong);
    }
    let (grammar, samples) = (phrases::Grammar::of(&about_input), sections.samples());
    let samples = if samples.is_empty() { known.to_vec() } else { samples };
    let judging = Judging::of(&sections, grammar);
    // The samples of an interactive problem are dialogues, and what its interactor reads is not stated.
    let described =
        (!judging.interactive).then(|| describe::describe(&sections, &samples, grammar)).flatten();
    let description = described.map(|describe::Described { description, unread, mut guesses }| {
        guesses.extend(
            samples.is_empty().then(|| "The statement has no sample to check the layout with.".into()),
        );
        let unread = unread.iter().map(|sentence| sentence.split_whitespace().collect::<Vec<_>>().join(" "));
        crate::input::with_remarks(&description, &Vec::from_iter(unread), &guesses)
    });
    Ok(Statement { title: sections.title.as_deref().map(printable), description, samples, judging })
}
