//! What a statement says of how answers are judged.

use super::formula::Formula;
use super::phrases::{GRAMMARS, Grammar, Phrase};
use super::sections::Sections;
use super::sentence::{Part, sentences};

/// The limits stand at the top of a page, after its menus.
const HEAD_BYTES: usize = 3000;

#[derive(Default, Clone)]
pub struct Judging {
    pub time_limit_ms: Option<u64>,
    pub memory_limit_kib: Option<u64>,
    /// Such as `0.000001`.
    pub tolerance: Option<String>,
    pub ignores_case: bool,
    pub several_answers: bool,
    pub interactive: bool,
}

impl Judging {
    pub fn of(sections: &Sections, grammar: &Grammar) -> Self {
        let story = sections.story.join("\n").to_lowercase();
        let output = sections.output.join("\n").to_lowercase();
        let head = &story[..story.floor_char_boundary(HEAD_BYTES)];
        let limit = |phrase| {
            let captures = GRAMMARS
                .iter()
                .flat_map(|grammar| grammar.regexes(phrase))
                .find_map(|regex| regex.captures(head))?;
            Some((
                captures["x"].parse::<f64>().ok().filter(|&amount| amount > 0.0 && amount < 1e7)?,
                captures["y"].chars().next()?,
            ))
        };
        let about_error =
            sections.output.iter().filter(|line| grammar.matches(Phrase::Tolerance, &line.to_lowercase()));
        let parts = about_error.flat_map(|line| sentences(line, grammar)).flat_map(|sentence| sentence.parts);
        let formulas = parts.flat_map(|part| {
            if let Part::Chain(chain) = part { chain.groups.concat() } else { Vec::from_iter(part.formula()) }
        });
        Self {
            time_limit_ms: limit(Phrase::TimeLimit)
                .map(|(amount, unit)| (amount * if unit == 'm' { 1.0 } else { 1000.0 }).ceil() as u64),
            memory_limit_kib: limit(Phrase::MemoryLimit).map(|(amount, unit)| {
                (amount * 1024f64.powi("kmg".find(unit).unwrap_or(1) as i32)).ceil() as u64
            }),
            tolerance: { formulas }.find_map(|formula| {
                if let Formula::Decimal(digits) = formula {
                    Some(digits).filter(|it| it.starts_with("0.0"))
                } else {
                    None
                }
            }),
            ignores_case: grammar.matches(Phrase::AnyCase, &output),
            several_answers: grammar.matches(Phrase::AnyAnswer, &output),
            interactive: sections.has_interaction || grammar.matches(Phrase::Interactive, head),
        }
    }
}
