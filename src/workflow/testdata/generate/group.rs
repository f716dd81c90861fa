//! Chooses the cases of one group, or of a whole set that has no groups.

use std::collections::HashSet;

use super::choice::{Availability, Goal, Pick, choose};
use super::naming::Chosen;
use super::subtasks::{Target, outside, target, with_answer};
use crate::input::LimitReach;
use crate::judge::digest;
use crate::problem::{Expectation, Group, Verdict};
use crate::workflow::SetupError;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::testdata::failing_inputs::FailingInputs;
use crate::workflow::testdata::judge_set::{STOPS_WANTED, SetCase, is_about_time};
use crate::workflow::testdata::mutants::BuiltMutant;
use crate::workflow::testdata::pool::Pool;

use crate::workflow::testdata::pool_run::{PoolRun, PoolRunner, TimeAllowed};

/// How far a mutant has been dealt with, from the worst to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MutantStatus {
    NotToldApart,
    /// An input tells it apart, but there was no room for it.
    Survives,
    Stopped,
}

/// What the groups of one set share.
pub struct Chooser<'a> {
    pub reference: &'a SolutionUnderTest<'a>,
    pub built_solutions: &'a [SolutionUnderTest<'a>],
    pub mutants: &'a [BuiltMutant],
    pub samples: HashSet<u128>,
    pub chosen: Vec<Chosen>,
    pub statuses: Vec<MutantStatus>,
    /// For each solution, how many chosen cases are known to stop it.
    pub stops: Vec<usize>,
    /// The ways in which the clock had a say.
    pub timing: Vec<String>,
    pub missed_limits: Vec<LimitReach>,
    pub pool_size: usize,
    /// For each solution and each of the problem's groups, whether it passes, once that group is chosen.
    pub passes: Vec<Vec<Option<bool>>>,
    pub earlier_groups: Vec<&'a Group>,
    pub missing_answers: Vec<String>,
}

/// One group while it is being chosen.
struct GroupDraft<'a> {
    group: Option<&'a Group>,
    count: usize,
    pool: Pool<'a>,
    shown: Vec<(usize, Goal)>,
    /// The candidates that the clock put forward.
    timed: Vec<usize>,
}

impl<'a> Chooser<'a> {
    /// The last group has to stop whatever solutions the earlier ones have not.
    pub fn add_group(
        &mut self,
        group: Option<&'a Group>,
        count: usize,
        is_last: bool,
    ) -> Result<(), SetupError> {
        let targets =
            self.built_solutions.iter().zip(&self.passes).map(|(it, passes)| target(it, group, passes));
        let targets: Vec<Target> = targets.collect::<Result<_, _>>()?;
        let mut pool = Pool::empty(self.reference, group)?;
        pool.gather(count + self.chosen.len())?;
        let mut shown = outside(&pool, &self.earlier_groups);
        shown.extend(
            group.iter().flat_map(|group| &group.answers).flat_map(|answer| with_answer(&pool, answer)),
        );
        let mut draft = GroupDraft { group, count, pool, shown, timed: Vec::new() };

        let pool_runs = self.show_mutants(&mut draft)?;
        self.show_solutions(&mut draft, &targets, is_last)?;
        let mut picks = self.choose(&draft);
        let known = draft.shown.len();
        self.show_runaways(&mut draft, &pool_runs, &picks)?;
        let time_outs = self.show_slow_solutions(&mut draft, &targets, &picks, is_last)?;
        if draft.shown.len() > known {
            for (index, failing) in time_outs {
                self.show_failing(&mut draft, &self.built_solutions[index], failing);
            }
            picks = self.choose(&draft);
        }
        if let Some(group) = group {
            self.note_subtask(&draft, group, &targets, &picks);
        }
        self.accept(draft, &pool_runs, picks);
        Ok(())
    }

    fn note_subtask(&mut self, draft: &GroupDraft, group: &'a Group, targets: &[Target], picks: &[Pick]) {
        let is_chosen = |place: usize| {
            picks.iter().any(|pick| pick.place == place)
                || self.availability(&draft.pool, place) == Availability::Taken
        };
        let is_met = |goal: Goal| draft.shown.iter().any(|(place, met)| *met == goal && is_chosen(*place));
        let missing = group.answers.iter().filter(|answer| !is_met(Goal::Answer(answer.to_string())));
        let missing: Vec<String> = missing.map(|answer| format!("{answer} (in {})", group.name)).collect();
        let passes = |Target { tested, may_pass }: &Target| match may_pass {
            true => !is_met(Goal::Stop(path_of(tested))),
            false => !tested.expectation_in(Some(&group.name)).must_fail(),
        };
        let passes: Vec<bool> = targets.iter().map(passes).collect();
        let place = self.reference.prepared.problem.place_of(group);
        self.passes.iter_mut().zip(passes).for_each(|(known, passes)| known[place] = Some(passes));
        self.missing_answers.extend(missing);
        self.earlier_groups.push(group);
    }

    fn availability(&self, pool: &Pool, place: usize) -> Availability {
        let input = &pool.weighed(place).input;
        match () {
            () if self.chosen.iter().any(|chosen| chosen.weighed.input == *input) => Availability::Taken,
            () if pool.weighed(place).is_light() && self.samples.contains(&digest(input)) => {
                Availability::IfDemanded
            }
            () => Availability::Free,
        }
    }

    fn choose(&self, draft: &GroupDraft) -> Vec<Pick> {
        choose(&draft.pool, &draft.shown, |place| self.availability(&draft.pool, place), draft.count)
    }

    /// Where a mutant runs away depends on the clock, so such a mutant has no say in the first choice.
    fn show_mutants(&mut self, draft: &mut GroupDraft) -> Result<Vec<PoolRun>, SetupError> {
        let pool_runs = draft.pool.run_mutants(&self.mutants.iter().collect::<Vec<_>>(), None)?;
        for (index, pool_run) in
            pool_runs.iter().enumerate().filter(|(_, pool_run)| pool_run.overran.is_none())
        {
            draft.shown.extend(pool_run.failures.iter().map(|&(place, _)| (place, Goal::Mutant(index))));
        }
        if pool_runs.iter().any(|pool_run| pool_run.ran_out) {
            self.timing.push("the mutants are slow, so they ran on only a part of the pool".to_owned());
        }
        Ok(pool_runs)
    }

    fn show_runaways(
        &mut self,
        draft: &mut GroupDraft,
        pool_runs: &[PoolRun],
        picks: &[Pick],
    ) -> Result<(), SetupError> {
        let prepared = self.reference.prepared;
        let mut sequence: Vec<_> =
            picks.iter().map(|pick| (pick.place, draft.pool.weighed(pick.place))).collect();
        sequence.sort_by_key(|(_, weighed)| weighed.weight);
        let runaways: Vec<usize> =
            (0..pool_runs.len()).filter(|&index| pool_runs[index].overran.is_some()).collect();
        let stops = prepared.session.workers.try_map(&runaways, |worker, &index| {
            let mut known =
                pool_runs[index].failures.iter().chain(&pool_runs[index].overran).map(|&(place, _)| place);
            if let Some(place) = known.find(|&place| picks.iter().any(|pick| pick.place == place)) {
                return Ok(Some(place));
            }
            let runner = PoolRunner {
                prepared,
                worker,
                built: &self.mutants[index].built,
                time_allowed: TimeAllowed::Short,
            };
            runner.run(&sequence, |failures| !failures.is_empty()).map(|pool_run| pool_run.first_stop())
        })?;
        for (index, stop) in runaways.into_iter().zip(stops) {
            if stop.is_some() {
                self.statuses[index] = MutantStatus::Stopped;
            } else if let Some(place) = pool_runs[index].first_stop() {
                draft.shown.push((place, Goal::Mutant(index)));
                draft.timed.push(place);
            }
        }
        Ok(())
    }

    fn show_solutions(
        &mut self,
        draft: &mut GroupDraft,
        targets: &[Target],
        is_last: bool,
    ) -> Result<(), SetupError> {
        let (pool, group) = (&draft.pool, draft.group.map(|group| group.name.as_str()));
        let all_failing =
            self.reference.prepared.session.workers.try_map(targets, |worker, Target { tested, .. }| {
                tested.prepared.session.progress(
                    &tested.short_name(),
                    1.0,
                    "looking for inputs that stop it",
                );
                let expectation = tested.expectation_in(group);
                if !expectation.must_fail() || is_about_time(expectation) {
                    return Ok(None);
                }
                let is_free = |place| self.availability(pool, place) != Availability::Taken;
                pool.stoppers(worker, tested, expectation, is_free).map(Some)
            })?;
        for (index, (target @ Target { tested, .. }, failing)) in targets.iter().zip(all_failing).enumerate()
        {
            let expectation = tested.expectation_in(group);
            let Some(mut failing) = failing else {
                draft.show_confirmations(tested, expectation);
                continue;
            };
            if failing.places.is_empty() && self.stops_owed(index, target, draft, is_last) == STOPS_WANTED {
                failing.absorb(draft.pool.search_for_failure(tested, expectation)?);
            }
            if let [only] = failing.places[..] {
                failing.absorb(draft.pool.search_near(tested, expectation, only)?);
            }
            self.show_failing(draft, tested, failing);
        }
        Ok(())
    }

    /// The clock chooses a case only if those chosen without it let a slow solution through.
    /// It gives the picks that stop the other slow solutions, which a second choice must not lose.
    fn show_slow_solutions(
        &mut self,
        draft: &mut GroupDraft,
        targets: &[Target],
        picks: &[Pick],
        is_last: bool,
    ) -> Result<Vec<(usize, FailingInputs)>, SetupError> {
        let (group, mut time_outs) = (draft.group.map(|group| group.name.as_str()), Vec::new());
        for (index, target @ Target { tested, .. }) in targets.iter().enumerate() {
            let owed = self.stops_owed(index, target, draft, is_last);
            let is_caught = draft.shown.iter().any(|(_, goal)| *goal == Goal::Stop(path_of(tested)));
            if owed == 0 || is_caught || !tested.expectation_in(group).expects(Verdict::TimeLimit) {
                continue;
            }
            let set_case = |pick: &Pick| SetCase {
                name: String::new(),
                group,
                subtasks: &[],
                weighed: draft.pool.weighed(pick.place),
            };
            let stops = tested.judge_on_set(&picks.iter().map(set_case).collect::<Vec<_>>())?.stops;
            let mut failing = FailingInputs {
                places: stops.iter().map(|&stop| picks[stop].place).collect(),
                by_the_clock: true,
            };
            if stops.len() < owed {
                failing.absorb(draft.pool.search_for_timeouts(tested, owed)?);
                self.show_failing(draft, tested, failing);
            } else {
                time_outs.push((index, failing));
            }
        }
        Ok(time_outs)
    }

    /// How many cases of this group have to stop a solution.
    fn stops_owed(
        &self,
        index: usize,
        Target { tested, may_pass }: &Target,
        draft: &GroupDraft,
        is_last: bool,
    ) -> usize {
        let solution = tested.solution;
        match draft.group.and_then(|group| tested.group_expectations.get(&group.name)) {
            _ if *may_pass => 0,
            Some(own) if own.must_fail() => STOPS_WANTED,
            None if is_last && solution.expectation.must_fail() => {
                STOPS_WANTED.saturating_sub(self.stops[index])
            }
            _ => 0,
        }
    }

    fn show_failing(&mut self, draft: &mut GroupDraft, tested: &SolutionUnderTest, failing: FailingInputs) {
        draft.shown.extend(failing.places.iter().map(|&place| (place, Goal::Stop(path_of(tested)))));
        if failing.by_the_clock {
            self.timing
                .push(format!("the search for inputs that stop {} was led by the clock", path_of(tested)));
            draft.timed.extend(failing.places);
        }
    }

    fn accept(&mut self, draft: GroupDraft, pool_runs: &[PoolRun], picks: Vec<Pick>) {
        let GroupDraft { group, count, pool, shown, timed } = draft;
        let times_met = |goal: Goal| {
            picks
                .iter()
                .filter(|pick| shown.iter().any(|(place, met)| *place == pick.place && *met == goal))
                .count()
        };
        for (index, pool_run) in
            pool_runs.iter().enumerate().filter(|(_, pool_run)| pool_run.first_stop().is_some())
        {
            let is_taken = |&(place, _): &(usize, _)| self.availability(&pool, place) == Availability::Taken;
            let is_stopped = times_met(Goal::Mutant(index)) > 0 || pool_run.failures.iter().any(is_taken);
            self.statuses[index] = self.statuses[index].max(if is_stopped {
                MutantStatus::Stopped
            } else {
                MutantStatus::Survives
            });
        }
        for (stops, tested) in self.stops.iter_mut().zip(self.built_solutions) {
            *stops += times_met(Goal::Stop(path_of(tested)));
        }
        let (group, prepared) = (group.map(|group| group.name.clone()), self.reference.prepared);
        if picks.len() < count {
            let whose =
                group.as_ref().map_or_else(|| "the set".to_owned(), |name| format!("the group {name}"));
            prepared.warn(format!(
                "{whose} has {} cases and not {count}: no more different inputs were found",
                picks.len()
            ));
        }
        let earlier = (0..pool.candidates.len())
            .filter(|&place| self.availability(&pool, place) == Availability::Taken);
        let coverage = pool.coverage(picks.iter().map(|pick| pick.place).chain(earlier));
        if let Some(coverage) = coverage {
            let missed = coverage.limits().into_iter().filter(|limit| !limit.is_reached());
            let within = group.as_ref().map(|name| format!(" (in {name})")).unwrap_or_default();
            self.missed_limits
                .extend(missed.map(|limit| LimitReach { name: format!("{}{within}", limit.name), ..limit }));
        }
        self.timing.extend(pool.timing.clone());
        self.pool_size += pool.candidates.len();
        self.chosen.extend(
            picks.iter().map(|pick| Chosen::new(&pool, pick, group.clone(), timed.contains(&pick.place))),
        );
    }
}

impl GroupDraft<'_> {
    /// A brute force is of use only if some cases are within its reach.
    fn show_confirmations(&mut self, tested: &SolutionUnderTest, expectation: &Expectation) {
        if expectation.must_pass() && tested.solution.condition.is_some() {
            let is_in_reach = |&place: &usize| {
                let weighed = self.pool.weighed(place);
                weighed.is_light() && tested.may_run_on(&weighed.input)
            };
            let places = (0..self.pool.candidates.len()).filter(is_in_reach);
            self.shown.extend(places.map(|place| (place, Goal::Confirmed(path_of(tested)))));
        }
    }
}

impl FailingInputs {
    fn absorb(&mut self, other: Self) {
        self.places.extend(other.places);
        self.by_the_clock |= other.by_the_clock;
    }
}

fn path_of(tested: &SolutionUnderTest) -> String {
    tested.prepared.problem.name_of(&tested.solution.path)
}
