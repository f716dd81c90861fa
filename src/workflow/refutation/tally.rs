//! Counts what a search has covered, in bounded memory.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::trial::{CaseOutcome, SolutionRun};
use crate::judge::digest;
use crate::workflow::loaded_case::AnsweredInput;
use crate::workflow::results::{AnswerCount, Cost, SearchSummary};
use crate::workflow::source::ValidInput;
use crate::workflow::timings::Timings;

const MOST_ANSWERS: usize = 4096;
const ANSWERS_REPORTED: usize = 8;
/// So many answers are kept to try a checker on.
const SAMPLES: usize = 8;
const LARGEST_SAMPLE: usize = 2000;
const SIZE_CLASSES_PER_DOUBLING: f64 = 3.0;

#[derive(Default)]
pub struct Tally {
    pub cases: u64,
    unanswered: u64,
    /// Runs of the solution that came to a verdict.
    pub judged: u64,
    /// Those of them that had an answer.
    pub compared: u64,
    /// The length of the longest list or text in an input that the solution got through.
    pub greatest_scale: u64,
    pub has_seen_output: bool,
    /// Small inputs with different answers.
    pub samples: Vec<AnsweredInput>,
    tokens: Option<(usize, usize)>,
    answers: HashMap<u64, AnswerCount>,
    timings: Timings,
    costs: BTreeMap<u32, Cost>,
}

impl Tally {
    pub fn add(&mut self, input: &ValidInput, ran: &CaseOutcome) {
        self.cases += 1;
        let (least, greatest) = self.tokens.unwrap_or((ran.tokens, ran.tokens));
        self.tokens = Some((least.min(ran.tokens), greatest.max(ran.tokens)));
        let has_run = !matches!(ran.solution, SolutionRun::NotRun | SolutionRun::CutShort);
        self.judged += u64::from(has_run);
        self.greatest_scale = self.greatest_scale.max(if has_run { ran.measure.scale } else { 0 });
        match ran.answer.text() {
            Some(answer) => {
                let known = self.answers.len();
                self.add_answer(answer.trim_ascii());
                self.compared += u64::from(has_run);
                self.has_seen_output |= !answer.trim_ascii().is_empty();
                let is_small = input.text.len().max(answer.len()) <= LARGEST_SAMPLE;
                if self.answers.len() > known && is_small && self.samples.len() < SAMPLES {
                    self.samples.push((Arc::clone(&input.text), answer.into()));
                }
            }
            None => self.unanswered += 1,
        }
        if let Some(cost) = ran.cost {
            self.add_cost(cost);
        }
    }

    pub fn summary(&self) -> SearchSummary {
        let mut answers: Vec<AnswerCount> = self.answers.values().cloned().collect();
        answers
            .sort_by(|left, right| right.count.cmp(&left.count).then_with(|| left.answer.cmp(&right.answer)));
        answers.truncate(ANSWERS_REPORTED);
        let (least_tokens, greatest_tokens) = self.tokens.unwrap_or_default();
        SearchSummary {
            cases: self.cases,
            unanswered: self.unanswered,
            least_tokens,
            greatest_tokens,
            answers,
            distinct_answers: self.answers.len(),
            cpu_quantiles_ms: self.timings.quantiles(),
            costs: self.costs.values().copied().collect(),
            ..SearchSummary::default()
        }
    }

    fn add_answer(&mut self, answer: &[u8]) {
        let (key, has_room) = (digest(answer) as u64, self.answers.len() < MOST_ANSWERS);
        match self.answers.get_mut(&key) {
            Some(known) => known.count += 1,
            None if has_room => drop(self.answers.insert(key, AnswerCount::new(answer, 1))),
            None => {}
        }
    }

    fn add_cost(&mut self, cost: Cost) {
        let class = ((cost.input_bytes + 1) as f64).log2() * SIZE_CLASSES_PER_DOUBLING;
        let worst = self.costs.entry(class as u32).or_insert(cost);
        let slower = if cost.cpu_ms > worst.cpu_ms { cost } else { *worst };
        *worst = Cost { memory_kib: worst.memory_kib.max(cost.memory_kib), ..slower };
        self.timings.add(cost.cpu_ms);
    }
}
