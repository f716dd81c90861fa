//! Counts what a search has covered, in bounded memory.

use std::collections::{BTreeMap, HashMap};

use super::batch::Ran;
use crate::judge::digest;
use crate::workflow::timings::Timings;
use crate::workflow::{AnswerCount, Cost, SearchSummary};

const MOST_ANSWERS: usize = 4096;
const ANSWERS_REPORTED: usize = 8;
const ANSWER_EXCERPT: usize = 40;
const SIZE_CLASSES_PER_DOUBLING: f64 = 3.0;

#[derive(Default)]
pub struct Tally {
    pub cases: u64,
    unanswered: u64,
    tokens: Option<(usize, usize)>,
    answers: HashMap<u64, AnswerCount>,
    timings: Timings,
    costs: BTreeMap<u32, Cost>,
}

impl Tally {
    pub fn add(&mut self, ran: &Ran) {
        self.cases += 1;
        let (least, greatest) = self.tokens.unwrap_or((ran.tokens, ran.tokens));
        self.tokens = Some((least.min(ran.tokens), greatest.max(ran.tokens)));
        match &ran.answer {
            Some(answer) => self.add_answer(answer.trim_ascii()),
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
            None if has_room => {
                let start = String::from_utf8_lossy(&answer[..answer.len().min(ANSWER_EXCERPT)]);
                let words = start.split_whitespace().collect::<Vec<_>>().join(" ");
                let answer = if answer.len() > ANSWER_EXCERPT { words + "…" } else { words };
                self.answers.insert(key, AnswerCount { answer, count: 1 });
            }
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
