//! Searches for the layout that fits every sample and departs least from what the clauses say.

use super::fit::{Run, SampleLines, observe};
use super::{Clause, Item, MOST_SINGLES, Rounds, Step};
use crate::statement::formula::Formula;

/// Lines of samples that the search may read in all. Making a reading of a line counts as two.
const MOST_WORK: usize = 110_000;
/// A layout that departs further than this says more about the samples than about the statement.
const MOST_COST: u32 = 30;
/// From this cost on, a layout is partly a guess.
pub const DOUBTFUL_COST: u32 = 6;
pub type Options<T> = Vec<(u32, T)>;

pub struct Search<'a, 's> {
    clauses: &'a [Clause],
    samples: &'a [SampleLines<'s>],
    pub(super) steps: Vec<Step>,
    best: Option<Vec<Step>>,
    /// Only cheaper layouts are of interest.
    bound: u32,
    work: usize,
}

/// With whether it is partly a guess.
pub fn best_layout(clauses: &[Clause], samples: &[SampleLines]) -> Option<(Vec<Step>, bool)> {
    let mut search = Search { clauses, samples, steps: Vec::new(), best: None, bound: 0, work: 0 };
    for bound in [1, 4, 8, 12, 18, MOST_COST] {
        search.bound = bound;
        search.extend(0, 0, false);
        if let Some(best) = search.best.take() {
            return Some((best, search.bound >= DOUBTFUL_COST));
        }
    }
    None
}

impl<'s> Search<'_, 's> {
    fn runs(&mut self) -> Option<Vec<&[Vec<&'s str>]>> {
        self.work += self.samples.iter().map(|sample| sample.0.len() + 5).sum::<usize>();
        (self.work < MOST_WORK).then_some(())?;
        self.samples.iter().map(|sample| Some(&sample.0[Run::of(&self.steps, sample, None)?.at..])).collect()
    }

    fn with(&mut self, steps: Vec<Step>, then: impl FnOnce(&mut Self)) {
        let len = self.steps.len();
        self.steps.extend(steps);
        then(self);
        self.steps.truncate(len);
    }

    /// `is_open`: the rest of the input is the rounds of a block that has begun.
    fn extend(&mut self, next: usize, cost: u32, is_open: bool) {
        let Some(rests) = (cost < self.bound).then(|| self.runs()).flatten() else { return };
        let ahead: Vec<Vec<&'s str>> = rests.iter().filter_map(|rest| rest.first().cloned()).collect();
        let left = rests.first().map_or(0, |rest| rest.len());
        let tails: Vec<Vec<&'s str>> = rests.iter().flat_map(|rest| rest.iter().take(100).cloned()).collect();
        if next >= self.clauses.len() && !matches!(self.steps.last(), None | Some(Step::Open { .. })) {
            self.with(Vec::from_iter(is_open.then_some(Step::Close)), |search| {
                if search.runs().is_some_and(|rests| rests.iter().all(|rest| rest.is_empty()))
                    && let cost = cost + search.final_cost()
                    && cost < search.bound
                {
                    (search.best, search.bound) = (Some(search.steps.clone()), cost);
                }
            });
        }
        let unsaid = Clause {
            sentence: self.clauses.get(next.saturating_sub(1)).map_or(0, |clause| clause.sentence),
            ..Clause::default()
        };
        let said = self.clauses.get(next);
        if !is_open {
            for (extra, rounds) in self.case_counts(next) {
                let are_cases = extra == 0 || matches!(rounds, Rounds::Until(Some(_)));
                self.with(vec![Step::Open { rounds, are_cases }], |search| {
                    search.extend(next, cost + extra, true)
                });
            }
        }
        // The number of tests may go without saying.
        let unsaid_cost = if self.steps.is_empty() && said.is_some_and(|it| it.starts_test && !it.gives_tests)
        {
            1
        } else {
            7
        };
        let unopened = said.map_or(0, |clause| {
            if is_open {
                0
            } else {
                u32::from(clause.opens_cases.is_some()) * 9
                    + u32::from(clause.starts_test && clause.rows.is_empty())
                        * if next > 0 { 1 } else { 3 * u32::from(!clause.gives_tests) }
            }
        });
        for (clause, after, extra) in
            said.map(|clause| (clause, next + 1, unopened)).into_iter().chain([(&unsaid, next, unsaid_cost)])
        {
            if cost + extra >= self.bound || (ahead.is_empty() && !self.samples.is_empty() && after == next) {
                continue;
            }
            for (of_rows, rounds) in self.row_counts(clause, left, is_open) {
                if cost + extra + of_rows >= self.bound || self.work >= MOST_WORK {
                    continue;
                }
                let contents = self.contents(clause, next, rounds.as_ref(), &ahead, &tails);
                self.work += 2 * contents.len();
                for (of_lines, lines) in contents {
                    let cost = cost + extra + of_rows + of_lines;
                    let are_cases = !is_open
                        && next > 0
                        && after >= self.clauses.len()
                        && self.clauses[..next].iter().any(|clause| clause.gives_tests);
                    let steps = match rounds.clone() {
                        _ if cost >= self.bound => continue,
                        Some(rounds) => {
                            [vec![Step::Open { rounds, are_cases }], lines, vec![Step::Close]].concat()
                        }
                        None => lines,
                    };
                    self.with(steps, |search| search.extend(after, cost, is_open));
                }
            }
        }
        if let Some(clause) = said {
            let has_new_names = clause.lines.iter().flatten().any(|item| !self.is_declared(item));
            let skipped = match (clause.is_certain, clause.is_doubtful, has_new_names) {
                (true, ..) => 12,
                (_, true, has_new_names) => u32::from(has_new_names),
                (.., true) => 6,
                _ => 2,
            };
            self.extend(next + 1, cost + skipped, is_open);
        }
    }

    fn items(&self) -> impl DoubleEndedIterator<Item = &Item> {
        self.steps.iter().flat_map(|step| if let Step::Line(items) = step { &items[..] } else { &[] })
    }

    pub(super) fn is_declared(&self, item: &Item) -> bool {
        self.items().any(|other| other.is_same_item(item) && other.is_indexed == item.is_indexed)
    }

    /// Rows may use the names of earlier rows again.
    pub(super) fn is_new(&self, item: &Item, clause: &Clause) -> bool {
        let has_it = |rows: &[Step]| matches!(rows, [Step::Open { .. }, Step::Line(items), Step::Close] if items.iter().any(|it| it.name == item.name));
        !self.is_declared(item) || (!clause.rows.is_empty() && self.steps.windows(3).any(has_it))
    }

    /// Of a layout that is complete, for what it leaves out or adds.
    fn final_cost(&self) -> u32 {
        let lacks_last_line = self.clauses[0].has_last_line && !self.steps.iter().any(Step::has_last_line);
        let observed = observe(&self.steps, self.samples);
        let is_invented = |(step, items): &(usize, &Step)| {
            let Step::Line(items) = items else { return false };
            items
                .first()
                .and_then(|it| self.clauses.get(it.clause))
                .is_none_or(|it| !it.is_certain && it.rows.is_empty() && it.counts.is_empty())
                && observed.get(&[*step, 0, 0]).is_none_or(|seen| seen.iter().all(Vec::is_empty))
        };
        let invented = self.steps.iter().enumerate().filter(is_invented).count() as u32;
        4 * u32::from(lacks_last_line) + if self.samples.is_empty() { 0 } else { 3 * invented }
    }

    /// The single values that can be counts here, those that count nothing yet first.
    pub(super) fn sizes(&self) -> Options<Formula> {
        let (mut names, mut starts) = (Vec::new(), Vec::new());
        for step in &self.steps {
            match step {
                Step::Line(items) => names.extend(
                    items.iter().filter(|item| item.length.is_none()).filter_map(|item| item.name.clone()),
                ),
                Step::Open { are_cases, .. } => {
                    // The number of tests counts nothing within one.
                    names.truncate(if *are_cases && names.len() == 1 { 0 } else { names.len() });
                    starts.push(names.len());
                }
                Step::Close => names.truncate(starts.pop().unwrap_or(0)),
                Step::OneOf(_) => {}
            }
        }
        let opened = self.steps.iter().filter_map(|step| {
            if let Step::Open { rounds: Rounds::Counted { count, .. }, .. } = step {
                Some(count)
            } else {
                None
            }
        });
        let used: Vec<&Formula> =
            opened.chain(self.items().filter_map(|item| item.length.as_ref())).collect();
        let mut sizes: Options<Formula> = names
            .into_iter()
            .map(Formula::Name)
            .map(|size| (u32::from(used.contains(&&size)), size))
            .collect();
        sizes.sort_by_key(|(cost, _)| *cost);
        sizes.truncate(6);
        sizes
    }

    fn case_counts(&self, next: usize) -> Options<Rounds> {
        let counted = |count| Rounds::Counted { count, first: None };
        let said = self.clauses.get(next);
        if let Some(count) = said.and_then(|clause| clause.opens_cases.clone()) {
            return vec![(0, counted(count))];
        }
        if self.steps.is_empty() {
            let is_said = self.clauses[0].has_last_line;
            let last = self.samples.first().and_then(|sample| sample.0.last()).filter(|line| {
                is_said || line.iter().all(|token| ["0", "-1", "#", "END", "end", ".", "*"].contains(token))
            });
            return last
                .map(|line| (if is_said { 0 } else { 3 }, Rounds::Until(Some(line.join(" ")))))
                .into_iter()
                .chain([(9, Rounds::Until(None))])
                .collect();
        }
        if said.is_some_and(|clause| {
            self.sizes().iter().any(|(_, size)| clause.rows.contains(size)) && next + 1 == self.clauses.len()
        }) {
            return Vec::new();
        }
        let are_tests = self.steps.len() == 1
            && self.clauses.iter().any(|clause| clause.gives_tests || clause.starts_test);
        self.sizes()
            .into_iter()
            .enumerate()
            .map(|(nth, (used, size))| (if are_tests && nth == 0 { 0 } else { 5 + used }, counted(size)))
            .collect()
    }

    fn row_counts(&self, clause: &Clause, lines_left: usize, is_open: bool) -> Options<Option<Rounds>> {
        let counted = |count: Formula| Some(Rounds::Counted { count, first: clause.first_row.clone() });
        let mut options: Options<_> = clause.rows.iter().map(|count| (0, counted(count.clone()))).collect();
        let is_plural = clause.is_row
            || clause
                .lines
                .iter()
                .flatten()
                .next()
                .is_some_and(|item| item.is_indexed && item.length.is_none());
        let (once, guessed) = match (clause.rows.is_empty(), is_plural) {
            _ if clause.is_certain => (if clause.rows.is_empty() { 0 } else { 12 }, 8),
            (false, _) => (if is_open { 1 } else { 6 }, 6),
            (true, true) => (1, 1),
            (true, false) => (0, if clause.counts.is_empty() { 4 } else { 2 }),
        };
        options.push((once, None));
        options.extend(
            clause
                .counts
                .iter()
                .filter(|count| clause.rows.is_empty() && count.integer().is_none())
                .map(|count| (1, counted(count.clone()))),
        );
        options.extend(
            clause
                .lines
                .iter()
                .flatten()
                .filter(|_| clause.rows.is_empty() && !clause.is_certain)
                .filter_map(|item| Some((1, counted(item.length.clone()?)))),
        );
        for (used, size) in self.sizes() {
            options.extend([(guessed + used, counted(size.clone())), (guessed + 2, counted(size.plus(-1)))]);
        }
        if !is_open && lines_left > 1 {
            let last =
                self.samples[0].0.last().filter(|_| self.clauses[0].has_last_line && !self.steps.is_empty());
            options.extend(last.map(|line| (guessed.min(2), Some(Rounds::Until(Some(line.join(" ")))))));
            options.extend([
                (
                    guessed + if lines_left > MOST_SINGLES { 8 } else { 4 },
                    counted(Formula::Integer(lines_left as i128)),
                ),
                (guessed + 7, Some(Rounds::Until(None))),
            ]);
        }
        options
    }
}
