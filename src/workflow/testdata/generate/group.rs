//! Chooses the cases of one group, or of a whole set that has no groups.

use std::collections::HashSet;

use super::choice::{Availability, Goal, Pick, choose};
use super::naming::Chosen;
use crate::input::LimitReach;
use crate::judge::digest;
use crate::problem::{Expectation, Group, Verdict};
use crate::workflow::SetupError;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::testdata::examine::{Exhibit, STOPS_WANTED, expectation_in, is_about_time};
use crate::workflow::testdata::hunt::Catch;
use crate::workflow::testdata::mutants::BuiltMutant;
use crate::workflow::testdata::pool::Pool;

use crate::workflow::testdata::walk::{Patience, Walk, Walker};

/// How far a mutant has been dealt with, from the worst to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    NotToldApart,
    /// An input tells it apart, but there was no room for it.
    Survives,
    Stopped,
}

/// What the groups of one set share.
pub struct Chooser<'a> {
    pub reference: &'a SolutionUnderTest<'a>,
    pub contestants: &'a [SolutionUnderTest<'a>],
    pub mutants: &'a [BuiltMutant],
    pub samples: HashSet<u128>,
    pub chosen: Vec<Chosen>,
    pub fates: Vec<Fate>,
    /// For each contestant, how many chosen cases are known to stop it.
    pub stops: Vec<usize>,
    /// The ways in which the clock had a say.
    pub timing: Vec<String>,
    pub missed_limits: Vec<LimitReach>,
    pub pool_size: usize,
}

/// One group while it is being chosen.
struct Draft<'a> {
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
        let mut spec = self.reference.spec.clone();
        if let Some(condition) = group.and_then(|group| group.condition.clone()) {
            spec = spec.map(|spec| spec.narrowed(condition)).transpose()?;
        }
        let mut pool = Pool::empty(self.reference, spec)?;
        pool.gather(count + self.chosen.len())?;
        let mut draft = Draft { group, count, pool, shown: Vec::new(), timed: Vec::new() };

        let walks = self.show_mutants(&mut draft)?;
        self.show_solutions(&mut draft, is_last)?;
        let mut picks = self.choose(&draft);
        let known = draft.shown.len();
        self.show_runaways(&mut draft, &walks, &picks)?;
        let time_outs = self.show_slow_solutions(&mut draft, &picks, is_last)?;
        if draft.shown.len() > known {
            for (index, catch) in time_outs {
                self.show_catch(&mut draft, &self.contestants[index], catch);
            }
            picks = self.choose(&draft);
        }
        self.accept(draft, &walks, picks);
        Ok(())
    }

    fn availability(&self, pool: &Pool, place: usize) -> Availability {
        let input = &pool.specimen(place).input;
        match () {
            () if self.chosen.iter().any(|chosen| chosen.specimen.input == *input) => Availability::Taken,
            () if pool.specimen(place).is_light() && self.samples.contains(&digest(input)) => {
                Availability::IfDemanded
            }
            () => Availability::Free,
        }
    }

    fn choose(&self, draft: &Draft) -> Vec<Pick> {
        choose(&draft.pool, &draft.shown, |place| self.availability(&draft.pool, place), draft.count)
    }

    /// Where a mutant runs away depends on the clock, so such a mutant has no say in the first choice.
    fn show_mutants(&mut self, draft: &mut Draft) -> Result<Vec<Walk>, SetupError> {
        let walks = draft.pool.walk_mutants(&self.mutants.iter().collect::<Vec<_>>(), None)?;
        for (index, walk) in walks.iter().enumerate().filter(|(_, walk)| walk.overran.is_none()) {
            draft.shown.extend(walk.failures.iter().map(|&(place, _)| (place, Goal::Mutant(index))));
        }
        if walks.iter().any(|walk| walk.ran_out) {
            self.timing.push("the mutants are slow, so they ran on only a part of the pool".to_owned());
        }
        Ok(walks)
    }

    fn show_runaways(&mut self, draft: &mut Draft, walks: &[Walk], picks: &[Pick]) -> Result<(), SetupError> {
        let prepared = self.reference.prepared;
        let mut route: Vec<_> =
            picks.iter().map(|pick| (pick.place, draft.pool.specimen(pick.place))).collect();
        route.sort_by_key(|(_, specimen)| specimen.weight);
        let runaways: Vec<usize> = (0..walks.len()).filter(|&index| walks[index].overran.is_some()).collect();
        let stops = prepared.session.workers.try_map(&runaways, |worker, &index| {
            let mut known =
                walks[index].failures.iter().chain(&walks[index].overran).map(|&(place, _)| place);
            if let Some(place) = known.find(|&place| picks.iter().any(|pick| pick.place == place)) {
                return Ok(Some(place));
            }
            let walker =
                Walker { prepared, worker, built: &self.mutants[index].built, patience: Patience::Short };
            walker.walk(&route, |failures| !failures.is_empty()).map(|walk| walk.first_stop())
        })?;
        for (index, stop) in runaways.into_iter().zip(stops) {
            if stop.is_some() {
                self.fates[index] = Fate::Stopped;
            } else if let Some(place) = walks[index].first_stop() {
                draft.shown.push((place, Goal::Mutant(index)));
                draft.timed.push(place);
            }
        }
        Ok(())
    }

    fn show_solutions(&mut self, draft: &mut Draft, is_last: bool) -> Result<(), SetupError> {
        let (pool, group) = (&draft.pool, draft.group.map(|group| group.name.as_str()));
        let catches =
            self.reference.prepared.session.workers.try_map(self.contestants, |worker, tested| {
                let expectation = expectation_in(tested.solution, group);
                if !expectation.must_fail() || is_about_time(expectation) {
                    return Ok(None);
                }
                let is_free = |place| self.availability(pool, place) != Availability::Taken;
                pool.stoppers(worker, tested, expectation, is_free).map(Some)
            })?;
        for (index, (tested, catch)) in self.contestants.iter().zip(catches).enumerate() {
            let expectation = expectation_in(tested.solution, group);
            let Some(mut catch) = catch else {
                draft.show_confirmations(tested, expectation);
                continue;
            };
            if catch.places.is_empty() && self.stops_owed(index, draft, is_last) == STOPS_WANTED {
                catch.absorb(draft.pool.hunt(tested, expectation)?);
            }
            if let [only] = catch.places[..] {
                catch.absorb(draft.pool.hunt_near(tested, expectation, only)?);
            }
            self.show_catch(draft, tested, catch);
        }
        Ok(())
    }

    /// The clock chooses a case only if those chosen without it let a slow solution through.
    /// It gives the picks that stop the other slow contestants, which a second choice must not lose.
    fn show_slow_solutions(
        &mut self,
        draft: &mut Draft,
        picks: &[Pick],
        is_last: bool,
    ) -> Result<Vec<(usize, Catch)>, SetupError> {
        let (group, mut time_outs) = (draft.group.map(|group| group.name.as_str()), Vec::new());
        for (index, tested) in self.contestants.iter().enumerate() {
            let owed = self.stops_owed(index, draft, is_last);
            let is_caught = draft.shown.iter().any(|(_, goal)| *goal == Goal::Stop(path_of(tested)));
            if owed == 0 || is_caught || !expectation_in(tested.solution, group).expects(Verdict::TimeLimit) {
                continue;
            }
            let exhibit = |pick: &Pick| Exhibit {
                name: String::new(),
                group,
                specimen: draft.pool.specimen(pick.place),
            };
            let stops = tested.examine(&picks.iter().map(exhibit).collect::<Vec<_>>())?.stops;
            let mut catch =
                Catch { places: stops.iter().map(|&stop| picks[stop].place).collect(), by_the_clock: true };
            if stops.len() < owed {
                catch.absorb(draft.pool.hunt_slowness(tested, owed)?);
                self.show_catch(draft, tested, catch);
            } else {
                time_outs.push((index, catch));
            }
        }
        Ok(time_outs)
    }

    /// How many cases of this group have to stop a contestant.
    fn stops_owed(&self, index: usize, draft: &Draft, is_last: bool) -> usize {
        let solution = self.contestants[index].solution;
        match draft.group.and_then(|group| solution.group_expectations.get(&group.name)) {
            Some(own) if own.must_fail() => STOPS_WANTED,
            None if is_last && solution.expectation.must_fail() => {
                STOPS_WANTED.saturating_sub(self.stops[index])
            }
            _ => 0,
        }
    }

    fn show_catch(&mut self, draft: &mut Draft, tested: &SolutionUnderTest, catch: Catch) {
        draft.shown.extend(catch.places.iter().map(|&place| (place, Goal::Stop(path_of(tested)))));
        if catch.by_the_clock {
            self.timing
                .push(format!("the search for inputs that stop {} was led by the clock", path_of(tested)));
            draft.timed.extend(catch.places);
        }
    }

    fn accept(&mut self, draft: Draft, walks: &[Walk], picks: Vec<Pick>) {
        let Draft { group, count, pool, shown, timed } = draft;
        let times_met = |goal: Goal| {
            picks
                .iter()
                .filter(|pick| shown.iter().any(|(place, met)| *place == pick.place && *met == goal))
                .count()
        };
        for (index, walk) in walks.iter().enumerate().filter(|(_, walk)| walk.first_stop().is_some()) {
            let is_taken = |&(place, _): &(usize, _)| self.availability(&pool, place) == Availability::Taken;
            let is_stopped = times_met(Goal::Mutant(index)) > 0 || walk.failures.iter().any(is_taken);
            self.fates[index] =
                self.fates[index].max(if is_stopped { Fate::Stopped } else { Fate::Survives });
        }
        for (stops, tested) in self.stops.iter_mut().zip(self.contestants) {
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
        if let Some((coverage, spec)) = coverage.zip(pool.source.spec.as_ref()) {
            let missed = coverage
                .limits(spec)
                .into_iter()
                .filter(|limit| !limit.reached_least || !limit.reached_greatest);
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

impl Draft<'_> {
    /// A brute force is of use only if some cases are within its reach.
    fn show_confirmations(&mut self, tested: &SolutionUnderTest, expectation: &Expectation) {
        if expectation.must_pass() && tested.solution.condition.is_some() {
            let is_in_reach = |&place: &usize| {
                let specimen = self.pool.specimen(place);
                specimen.is_light() && tested.may_run_on(&specimen.input)
            };
            let places = (0..self.pool.candidates.len()).filter(is_in_reach);
            self.shown.extend(places.map(|place| (place, Goal::Confirmed(path_of(tested)))));
        }
    }
}

impl Catch {
    fn absorb(&mut self, other: Self) {
        self.places.extend(other.places);
        self.by_the_clock |= other.by_the_clock;
    }
}

fn path_of(tested: &SolutionUnderTest) -> String {
    tested.prepared.problem.name_of(&tested.solution.path)
}
