//! Searches for the layout that fits every sample and departs least from what the clauses say.

use super::fit::{Run, SampleLines};
use super::{Clause, Item, Rounds, Step};
use crate::spec::Binary;
use crate::statement::formula::{Formula, Name};

/// Lines of samples that the search may read in all.
const MOST_WORK: usize = 150_000;
/// A layout that departs further than this says more about the samples than about the statement.
const MOST_COST: u32 = 30;
/// From this cost on, a layout is partly a guess.
pub const DOUBTFUL_COST: u32 = 6;
const MOST_SINGLES: usize = 12;

type Options<T> = Vec<(u32, T)>;

struct Search<'a, 's> {
    clauses: &'a [Clause],
    samples: &'a [SampleLines<'s>],
    steps: Vec<Step>,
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
                let cost = cost
                    + 4 * u32::from(
                        search.clauses[0].has_last_line && !search.steps.iter().any(Step::has_last_line),
                    );
                if cost < search.bound
                    && search.runs().is_some_and(|rests| rests.iter().all(|rest| rest.is_empty()))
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
                for (of_lines, lines) in self.contents(clause, next, rounds.as_ref(), &ahead, &tails) {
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

    fn is_declared(&self, item: &Item) -> bool {
        item.name.as_ref().is_some_and(|name| {
            self.items().any(|other| other.is_same_value(name) && other.is_indexed == item.is_indexed)
        })
    }

    /// The single values that can be counts here, those that count nothing yet first.
    fn sizes(&self) -> Options<Formula> {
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

    /// `ahead` has the next line of each sample, and `tails` all that are left.
    fn contents(
        &self,
        clause: &Clause,
        nth: usize,
        rounds: Option<&Rounds>,
        ahead: &[Vec<&str>],
        tails: &[Vec<&str>],
    ) -> Options<Vec<Step>> {
        let own = |items: Vec<Item>| {
            Vec::from_iter(items.into_iter().map(|item| Item {
                sentence: clause.sentence,
                clause: nth,
                ..item
            }))
        };
        let said = clause.lines.first().map_or(&[][..], Vec::as_slice);
        let is_repeated = rounds.is_some();
        let mut first = self.line_readings(clause, rounds, ahead, false);
        if said.iter().chain(&clause.spare).any(|item| !item.is_bounded)
            && said.iter().chain(&clause.spare).any(|item| item.is_bounded)
        {
            first.extend(self.line_readings(clause, rounds, ahead, true));
        }
        if !clause.is_certain
            && clause.counts.contains(&Formula::Integer(said.len() as i128))
            && said.iter().any(|item| self.is_declared(item))
        {
            first.insert(0, (0, said.to_vec()));
        }
        if is_repeated && !clause.is_certain && said.iter().any(|item| item.length.is_some()) {
            first.push((1, said.iter().map(|item| Item { length: None, ..item.clone() }).collect()));
        }
        let later = || clause.lines.iter().skip(1).map(|items| Step::Line(own(items.clone())));
        let mut options: Options<Vec<Step>> = first
            .into_iter()
            .map(|(cost, items)| (cost, [Step::Line(own(items))].into_iter().chain(later()).collect()))
            .collect();
        if is_repeated && !clause.is_certain {
            if clause.alternatives.len() > 1 {
                options.insert(
                    0,
                    (0, vec![Step::OneOf(clause.alternatives.iter().cloned().map(own).collect())]),
                );
            }
            options.extend(forms_in(tails).map(|forms| {
                (
                    5 + forms.len() as u32 / 2
                        + 4 * u32::from(clause.counts.iter().any(|count| count.integer().is_none())),
                    vec![Step::OneOf(forms.into_iter().map(own).collect())],
                )
            }));
        }
        options
    }

    fn line_readings(
        &self,
        clause: &Clause,
        rounds: Option<&Rounds>,
        ahead: &[Vec<&str>],
        takes_only_bounded: bool,
    ) -> Options<Vec<Item>> {
        let said = clause.lines.first().map_or(&[][..], Vec::as_slice);
        let (mut options, has_words) =
            (Vec::new(), ahead.iter().flatten().any(|token| token.parse::<f64>().is_err()));
        let joined = |items: &[Item]| {
            Vec::from_iter(
                items
                    .iter()
                    .map(|item| Item { is_joined: item.is_joined != item.length.is_some(), ..item.clone() }),
            )
        };
        let with_length = |items: &[Item], length: &Formula| {
            let mut items = items.to_vec();
            items
                .last_mut()
                .into_iter()
                .for_each(|last| (last.length, last.is_indexed) = (Some(length.clone()), true));
            items
        };
        if clause.is_certain {
            let readings = [said.to_vec()]
                .into_iter()
                .chain(clause.other_lengths.iter().map(|length| with_length(said, length)));
            readings.for_each(|items| options.extend([(1, joined(&items)), (0, items)]));
            let prose = said.iter().enumerate().map(|(nth, item)| Item {
                is_prose: nth + 1 == said.len() && item.length.is_none(),
                ..item.clone()
            });
            options.extend(has_words.then(|| (4, prose.collect())));
        }
        let doubt = if clause.is_certain { 8 } else { 0 };
        let fresh = said
            .iter()
            .chain(&clause.spare)
            .filter(|item| !self.is_declared(item) && (item.is_bounded || !takes_only_bounded));
        let named = fresh.fold(Vec::new(), |mut named: Vec<Item>, item| {
            named.extend(
                (!named.iter().any(|other| {
                    other.name == item.name
                        || item
                            .name
                            .as_ref()
                            .is_some_and(|name| other.is_indexed && other.is_same_value(name))
                }))
                .then(|| item.clone()),
            );
            named
        });
        let own = said
            .iter()
            .filter(|item| !self.is_declared(item) && (item.is_bounded || !takes_only_bounded))
            .count();
        let has_bounded = named.iter().any(|item| item.is_bounded);
        // A number that has no limit is more likely to be a word of the story than a value.
        let unbounded = |len: usize| {
            u32::from(has_bounded && !has_words && named.iter().take(len).any(|item| !item.is_bounded))
        };
        let anonymous = |place: usize| Item {
            name: Some(Name::plain(&format!("?{}.{place}", self.steps.len()))),
            ..Item::default()
        };
        let padded = |len: usize| {
            Vec::from_iter(
                (0..len).map(|place| named.get(place).cloned().unwrap_or_else(|| anonymous(place))),
            )
        };
        let departure = |len: usize| {
            doubt
                + unbounded(len)
                + if len > named.len() { 1 + 2 * u32::from(own > 0) } else { u32::from(len != own) }
        };
        let widths: Vec<usize> = ahead.iter().map(Vec::len).collect();
        let is_stated = |len: usize| clause.counts.contains(&Formula::Integer(len as i128));
        for len in 1..=named.len().max(widths.first().copied().unwrap_or(0).min(MOST_SINGLES)) {
            let items = padded(len);
            let says_array = clause.counts.iter().any(|count| count.integer().is_none())
                && items.iter().all(|item| item.length.is_none());
            let cost = if is_stated(len) {
                doubt
                    + unbounded(len)
                    + u32::from(len > named.len() && own > 0)
                    + 2 * u32::from(len > named.len() + 4)
            } else {
                // Several unnamed values are more likely an array whose length the samples hardly vary.
                let most_unnamed = if rounds.is_none() || clause.is_grid { 1 } else { 3 };
                departure(len) + u32::from(says_array) + u32::from(len > named.len() + most_unnamed) * 2
            };
            if items.iter().any(|item| item.length.is_some()) {
                options.push((cost + 1, joined(&items)));
            }
            if len <= 3 && len <= named.len() + 2 {
                let mut lengths: Options<Formula> = clause
                    .counts
                    .iter()
                    .filter(|count| count.integer().is_none_or(|count| count > 3))
                    .map(|count| (0, count.clone()))
                    .collect();
                let mut sizes = self.sizes();
                sizes.sort_by_key(
                    |(_, size)| matches!(rounds, Some(Rounds::Counted { count, .. }) if count == size),
                );
                lengths.extend(
                    items[..len - 1].iter().filter_map(|item| Some((1, Formula::Name(item.name.clone()?)))),
                );
                lengths.extend(sizes.iter().flat_map(|(_, size)| {
                    [
                        (1, size.clone()),
                        (4, size.clone().plus(-1)),
                        (5, size.clone().with(Binary::Multiply, Formula::Integer(2))),
                    ]
                }));
                // The rows of a triangle.
                lengths.extend(rounds.filter(|_| len == 1).map(|_| (3, Formula::Name(Name::plain("i")))));
                lengths.extend(
                    widths
                        .first()
                        .filter(|&&width| width > 4 && len == 1)
                        .map(|&width| (4, Formula::Integer(width as i128))),
                );
                let is_plural = items[len - 1].is_indexed || len > named.len() || clause.is_grid;
                for (extra, length) in lengths {
                    let (cost, items) = (
                        departure(len) + extra + if is_plural { 0 } else { 2 },
                        with_length(&items, &length),
                    );
                    options.extend(clause.is_unspaced.then(|| (cost, joined(&items))));
                    options.push((cost, items));
                }
            }
            options.push((cost, items));
        }
        let is_wide = widths.iter().any(|&width| width > 1);
        if is_wide || clause.has_spaces {
            options.extend(has_words.then(|| {
                (
                    if clause.has_spaces { 2 * u32::from(!is_wide && rounds.is_none()) } else { 7 },
                    vec![Item { is_prose: true, length: None, ..padded(1).remove(0) }],
                )
            }));
        }
        options.sort_by_key(|(cost, _)| *cost);
        options
    }
}

/// Lines whose first token tells how many more they have.
fn forms_in(lines: &[Vec<&str>]) -> Option<Vec<Vec<Item>>> {
    let mut forms: Vec<(&str, usize)> = Vec::new();
    for line in lines {
        match forms.iter().find(|(tag, _)| *tag == line[0]) {
            Some((_, len)) if *len != line.len() => break,
            Some(_) => {}
            None if forms.len() == 8
                || line.len() > MOST_SINGLES
                || line[0].parse::<i64>().is_ok_and(|tag| !(0..10).contains(&tag)) =>
            {
                break;
            }
            None => forms.push((line[0], line.len())),
        }
    }
    forms.sort_unstable();
    let form = |&(tag, len): &(&str, usize)| {
        let values = (1..len).map(|place| Item::named(&Name::plain(&format!("?{tag}.{place}"))));
        [Item { literal: Some(tag.into()), ..Item::default() }].into_iter().chain(values).collect()
    };
    (forms.len() > 1).then(|| forms.iter().map(form).collect())
}
