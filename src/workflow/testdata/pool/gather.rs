//! Fills a pool: the edge cases, a search with feedback, the greatest answers, and the rare ones.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::admission::WeightBudget;
use super::{Origin, Pool};
use crate::input::generate::{Explorer, Generator, Plan};
use crate::workflow::SetupError;
use crate::workflow::source::InputRequest;
use crate::workflow::testdata::weighed_case::{LIGHT, within};

/// The budgets, for a reference in a compiled language.
const EXPLORED: u64 = 4000;
const PROGRAM_RUNS: u64 = 600;
const EDGE_CASE_TOKENS: u64 = 40_000_000;
/// The weight of the inputs that are neither light nor edge cases.
const MIDDLING_WEIGHT: u64 = 3_000_000;
const PROGRAM_WEIGHT: u64 = 100_000_000;

/// Recipes for full size are compared at this size.
const MODEL_TOKENS: u64 = 400;
const MODELS: u64 = 300;
const CLIMB_ROUNDS: usize = 8;
const CLIMB_WIDTH: u64 = 30;
/// For each of the rarest kinds of answer.
const RARE_KINDS: usize = 3;
const RARE_PARENTS: u64 = 40;
const NEIGHBOURS_EACH: usize = 8;
const RARE_ENLARGED: usize = 2;
/// A near miss differs from its parent in at most this many bytes.
const NEAR: usize = 4;

impl Pool<'_> {
    /// It has at least `least` candidates afterwards, if there are that many valid inputs to be found.
    pub fn gather(&mut self, least: usize) -> Result<(), SetupError> {
        let slowdown = self.reference.cost().slowdown;
        if let Some(generator) = self.source.generator.clone() {
            self.add_edge_cases(&generator)?;
            let explorer = Explorer::new(Arc::clone(&generator), self.source.seed_for("explorer", 0));
            let budget =
                WeightBudget { total: MIDDLING_WEIGHT / slowdown, heaviest: MIDDLING_WEIGHT / slowdown / 16 };
            self.explore(explorer, (EXPLORED / slowdown).max(4 * least as u64), budget)?;
            let models = self.add_models(&generator, MODELS / slowdown)?;
            self.climb_to_great_answers(&generator, &models, CLIMB_WIDTH / slowdown)?;
            self.surround_rare_answers(&generator, RARE_PARENTS / slowdown)?;
        }
        self.run_programs((PROGRAM_RUNS / slowdown).max(2 * least as u64))?;
        self.conclude()
    }

    pub fn admit_plans(&mut self, plans: Vec<Plan>) -> Result<Vec<Option<usize>>, SetupError> {
        self.admit(plans.into_iter().map(InputRequest::Plan).collect(), WeightBudget::UNLIMITED)
    }

    fn add_edge_cases(&mut self, generator: &Generator) -> Result<(), SetupError> {
        let plans =
            within(generator.edge_cases(self.source.seed_for("landmarks", 0)), EDGE_CASE_TOKENS, Plan::size);
        for (rank, place) in self.admit_plans(plans)?.into_iter().flatten().enumerate() {
            self.candidates[place].origin = Origin::EdgeCase(rank);
        }
        Ok(())
    }

    /// Small copies of the inputs of full size.
    fn add_models(&mut self, generator: &Generator, count: u64) -> Result<Vec<usize>, SetupError> {
        let plans = generator.full_size(self.source.seed_for("models", 0)).take(count as usize);
        let requests: Vec<InputRequest> =
            plans.map(|plan| InputRequest::Plan(generator.resized(&plan, MODEL_TOKENS))).collect();
        Ok(self.admit_modestly(requests)?.into_iter().flatten().collect())
    }

    /// Where a few tokens can be heavy, only a few such inputs are taken.
    fn admit_modestly(&mut self, requests: Vec<InputRequest>) -> Result<Vec<Option<usize>>, SetupError> {
        let total = LIGHT * requests.len() as u64;
        self.admit(requests, WeightBudget { total, heaviest: total })
    }

    /// The greatest answers are the ones that overflow, or pass for infinity.
    fn climb_to_great_answers(
        &mut self,
        generator: &Generator,
        models: &[usize],
        width: u64,
    ) -> Result<(), SetupError> {
        let mut highest = Vec::new();
        for measure in 0..2 {
            let height =
                |pool: &Self, place: usize| pool.candidates[place].outline.heights.map(|all| all[measure]);
            let mut best: Vec<usize> =
                models.iter().copied().filter(|&place| height(self, place).is_some()).collect();
            let rank = |pool: &Self, best: &mut Vec<usize>| {
                best.sort_by_key(|&place| (Reverse(height(pool, place)), Reverse(place)));
                best.truncate(3);
            };
            rank(self, &mut best);
            if best.is_empty() || models.iter().all(|&place| measure == 1 && self.is_one_number(place)) {
                break;
            }
            for round in 0..CLIMB_ROUNDS {
                let parents: Vec<usize> = best.iter().copied().cycle().take(width as usize).collect();
                let near = self.neighbours(generator, &parents, &format!("climb {measure} {round}"));
                let requests: Vec<InputRequest> = near
                    .into_iter()
                    .map(|(_, plan)| InputRequest::Plan(generator.resized(&plan, MODEL_TOKENS)))
                    .collect();
                best.extend(self.admit_modestly(requests)?.into_iter().flatten());
                rank(self, &mut best);
            }
            highest.extend(best);
        }
        self.enlarge(generator, &highest)
    }

    fn is_one_number(&self, place: usize) -> bool {
        self.candidates[place].outline.heights.is_none_or(|[first, greatest, _]| first == greatest)
    }

    fn enlarge(&mut self, generator: &Generator, places: &[usize]) -> Result<(), SetupError> {
        let plans = places.iter().filter_map(|&place| self.candidates[place].plan.as_ref());
        self.admit_plans(plans.map(|plan| generator.resized(plan, u64::MAX)).collect()).map(drop)
    }

    /// One for each of `parents` that can have any.
    pub fn neighbours(&self, generator: &Generator, parents: &[usize], purpose: &str) -> Vec<(usize, Plan)> {
        let near = parents.iter().enumerate().filter_map(|(turn, &parent)| {
            let candidate = &self.candidates[parent];
            let seed = self.source.seed_for(purpose, turn);
            // An input from elsewhere has no recipe, and any small one will do to mutate it.
            let plan = candidate.plan.clone().or_else(|| generator.tiny(seed).next())?;
            Some((parent, generator.neighbour(&plan, candidate.values.as_ref()?, seed)))
        });
        near.collect()
    }

    /// A wrong solution most often errs just beside an input whose answer is rare.
    fn surround_rare_answers(&mut self, generator: &Generator, parents_each: u64) -> Result<(), SetupError> {
        let mut holders: BTreeMap<&String, Vec<usize>> = BTreeMap::new();
        for (place, candidate) in self.candidates.iter().enumerate() {
            let is_word = |kind: &&String| !kind.contains("*2^") && candidate.values.is_some();
            candidate
                .outline
                .kinds
                .iter()
                .filter(is_word)
                .for_each(|kind| holders.entry(kind).or_default().push(place));
        }
        let mut rare: Vec<Vec<usize>> =
            holders.into_values().filter(|places| 2 * places.len() <= self.candidates.len()).collect();
        rare.sort_by_key(Vec::len);
        for (turn, mut places) in rare.into_iter().take(RARE_KINDS).enumerate() {
            places.sort_by_key(|&place| Reverse(self.weighed(place).weight));
            if turn == 0 {
                self.enlarge(generator, &places[..places.len().min(RARE_ENLARGED)])?;
            }
            let spaced = places.iter().step_by(places.len().div_ceil(parents_each.max(1) as usize));
            let parents: Vec<usize> = spaced.flat_map(|&place| [place; NEIGHBOURS_EACH]).collect();
            let (parents, requests): (Vec<usize>, Vec<InputRequest>) = self
                .neighbours(generator, &parents, &format!("rare {turn}"))
                .into_iter()
                .filter(|(_, plan)| plan.size() <= LIGHT)
                .map(|(parent, plan)| (parent, InputRequest::Plan(plan)))
                .unzip();
            for (parent, child) in parents.into_iter().zip(self.admit_modestly(requests)?) {
                child
                    .into_iter()
                    .for_each(|child| self.candidates[child].origin = self.origin_of_child(parent, child));
            }
        }
        Ok(())
    }

    fn origin_of_child(&self, parent: usize, child: usize) -> Origin {
        let (old, new) = (&self.weighed(parent).input, &self.weighed(child).input);
        let (mut gone, mut come): (Vec<u8>, Vec<u8>) =
            old.iter().zip(new.iter()).filter(|(old, new)| old != new).unzip();
        let is_near = old.len() == new.len() && gone.len() <= NEAR;
        gone.sort_unstable();
        come.sort_unstable();
        match is_near && self.candidates[parent].outline.key != self.candidates[child].outline.key {
            true if gone == come => Origin::Reordered,
            true => Origin::NearMiss,
            false => Origin::Drawn,
        }
    }

    fn run_programs(&mut self, count: u64) -> Result<(), SetupError> {
        let requests: Vec<InputRequest> = self.source.seeds().take(count as usize).collect();
        let mut weight = 0;
        for (turn, requests) in requests.chunks(16).enumerate() {
            let places = self.admit(requests.to_vec(), WeightBudget::UNLIMITED)?;
            weight += places.into_iter().flatten().map(|place| self.weighed(place).weight).sum::<u64>();
            if weight > PROGRAM_WEIGHT && 32 * turn as u64 >= count.min(PROGRAM_RUNS / 4) {
                break;
            }
        }
        Ok(())
    }
}
