//! Proposes relations between values, and gives up each one that a valid input breaks.

use std::collections::BTreeSet;

use super::hypothesis::{Field, FieldKind, Hypothesis, Relation};
use super::questions::{Questions, inputs, parsed};
use super::render::description;
use crate::input::rng::Rng;
use crate::input::{Input, quoted, read, text_of};
use crate::spec::{Repeat, Slot, Spec, Statement};

const INPUTS_PER_TEST: usize = 60;
const EXPLORING_ROUNDS: usize = 30;
/// Of the values before a field, only the nearest are likely to limit it.
const NEAREST: usize = 5;
const GRAPHS: [&str; 8] = [
    "tree",
    "simple connected dag",
    "simple connected graph",
    "simple graph",
    "simple dag",
    "connected graph",
    "dag",
    "simple digraph",
];

struct Belief {
    relation: Relation,
    /// It accepts every input of the layout that has the relation.
    checker: Spec,
    /// Whether any input broke it and kept the others.
    was_broken: bool,
}

pub struct Believed(Vec<Belief>);

impl Believed {
    pub fn in_samples(observed: &Hypothesis, samples: &[&[u8]]) -> Self {
        let mut loose = observed.clone();
        for field in loose.fields.values_mut() {
            let wide = 10i128.pow(24);
            field.range = if field.is_size { (0, 1_000_000_000) } else { (-wide, wide) };
        }
        let belief = |relation: Relation| {
            loose.relations = vec![relation.clone()];
            let belief = Belief { checker: parsed(&description(&loose))?, relation, was_broken: false };
            samples.iter().all(|sample| belief.holds_in(sample)).then_some(belief)
        };
        Self(candidates(observed).into_iter().filter_map(belief).collect())
    }

    /// Most coincidences fall to a change of one number in a sample, which needs no generating.
    pub fn try_small_changes(&mut self, observed: &Hypothesis, samples: &[Input], questions: &Questions) {
        let integers = || observed.fields.iter().filter(|(_, field)| field.is_integer());
        for sample in samples.iter().take(NEAREST) {
            let seen = integers().flat_map(|(&slot, _)| sample.numbers(slot).iter().take(2));
            let values: BTreeSet<i128> =
                seen.flat_map(|&value| [value - 1, value, value + 1, 2 * value + 1]).collect();
            for (&slot, _) in integers().filter(|(_, field)| !field.is_size) {
                for (at, &value) in (0..sample.numbers(slot).len().min(2))
                    .flat_map(|at| values.iter().map(move |it| (at, it)))
                {
                    let mut changed = sample.clone();
                    changed.column_mut(slot).numbers_mut()[at] = value;
                    self.learn_from(&text_of(observed.layout, &changed), questions);
                }
            }
        }
    }

    fn learn_from(&mut self, input: &[u8], questions: &Questions) {
        if questions.accepts(input) {
            self.0.retain(|belief| belief.holds_in(input));
        }
    }

    /// Goes on while relations fall, since one may have hidden another.
    pub fn test(&mut self, hypothesis: &mut Hypothesis, questions: &Questions) {
        self.explore(hypothesis, questions);
        loop {
            let before = self.relations();
            for relation in &before {
                self.test_one(hypothesis, relation, questions);
            }
            if self.0.len() == before.len() {
                return hypothesis.relations = before;
            }
        }
    }

    /// Few samples leave so many coincidences that none can be broken alone, so it drops many at once.
    fn explore(&mut self, hypothesis: &Hypothesis, questions: &Questions) {
        let mut rng = Rng::new(1);
        for round in (0..EXPLORING_ROUNDS).take_while(|_| !questions.is_over()) {
            let mut wider =
                Hypothesis { relations: self.relations(), is_flexible: true, ..hypothesis.clone() };
            wider.relations.retain(|_| round > 0 && rng.pick(&[true, false]));
            for field in wider.fields.values_mut().filter(|field| field.is_integer()) {
                field.range = (field.range.0 - rng.pick(&[0, 0, 1]), field.range.1 + rng.pick(&[0, 1, 3]));
            }
            for input in inputs(&description(&wider), INPUTS_PER_TEST / 6) {
                self.learn_from(&input, questions);
            }
        }
    }

    pub fn drop_implied(mut self, hypothesis: &mut Hypothesis) {
        self.0.retain(|belief| belief.was_broken);
        hypothesis.relations = self.relations();
    }

    fn relations(&self) -> Vec<Relation> {
        self.0.iter().map(|belief| belief.relation.clone()).collect()
    }

    fn test_one(&mut self, hypothesis: &Hypothesis, tested: &Relation, questions: &Questions) {
        let Some(at) = self.0.iter().position(|belief| belief.relation == *tested) else { return };
        if questions.is_over() {
            return self.0[at].was_broken = true;
        }
        let mut without = Hypothesis { relations: self.relations(), is_flexible: true, ..hypothesis.clone() };
        without.relations.retain(|other| !competes(other, tested));
        let mut descriptions = vec![description(&without)];
        match tested {
            // The samples' own values may all lie on one side of it.
            Relation::Bound { slot, is_high, expr } => {
                let expr = format!("{expr} {} 1", if *is_high { '+' } else { '-' });
                without.relations.insert(0, Relation::Bound { slot: *slot, is_high: !is_high, expr });
            }
            Relation::Require { after, .. } if without.fields.get(after).is_some_and(Field::is_integer) => {
                let (low, high) = without.fields[after].range;
                without.set_range(*after, (low - 1, high + 1));
            }
            _ => {}
        }
        descriptions.push(description(&without));
        descriptions.dedup();
        for input in descriptions.iter().flat_map(|text| inputs(text, INPUTS_PER_TEST)) {
            if !self.0[at].holds_in(&input) {
                self.0[at].was_broken = true;
                if questions.accepts(&input) {
                    return self.0.retain(|belief| belief.holds_in(&input));
                }
            }
        }
    }
}

impl Belief {
    fn holds_in(&self, input: &[u8]) -> bool {
        read(&self.checker, input).is_ok()
    }
}

fn competes(left: &Relation, right: &Relation) -> bool {
    match (left, right) {
        (Relation::Order { slot: left, .. }, Relation::Order { slot: right, .. })
        | (Relation::Shape { block: left, .. }, Relation::Shape { block: right, .. }) => left == right,
        _ => left == right,
    }
}

fn candidates(observed: &Hypothesis) -> Vec<Relation> {
    let mut all: Vec<Relation> =
        observed.repeats().into_iter().flat_map(|repeat| shapes(observed, repeat)).collect();
    for (&slot, field @ Field { name, .. }) in &observed.fields {
        let require = |condition: String| Relation::Require { after: slot, condition };
        if field.is_integer() {
            all.extend(bounds(observed, slot));
        }
        match &field.kind {
            FieldKind::Count => {}
            _ if field.array.is_some() => {
                let words = ["increasing", "distinct", "sorted"].into_iter();
                all.extend(words.map(|word| Relation::Order { slot, word }));
            }
            FieldKind::Number { decimals: 0 } => {
                all.extend((0..2).map(|rest| require(format!("{name} % 2 == {rest}"))));
                let before = field.scope.last().filter(|(_, is_on_line)| *is_on_line);
                all.extend(
                    before.map(|(other, _)| require(format!("{name} != {}", observed.fields[other].name))),
                );
            }
            FieldKind::Text { alphabet, length } => {
                if alphabet.iter().all(char::is_ascii_digit) {
                    all.push(require(format!("{name}[1] != \"0\" or len({name}) == 1")));
                }
                let after = field.blocks.last().copied().filter(|_| length.is_some()).unwrap_or(slot);
                let marks =
                    alphabet.iter().filter(|_| alphabet.len() <= 8).map(|mark| quoted(&mark.to_string()));
                for (mark, test) in marks.flat_map(|mark| ["== 1", ">= 1"].map(|test| (mark.clone(), test))) {
                    all.push(Relation::Require { after, condition: format!("count({name}, {mark}) {test}") });
                }
            }
            _ => {}
        }
    }
    all
}

fn bounds(observed: &Hypothesis, slot: Slot) -> Vec<Relation> {
    let field = &observed.fields[&slot];
    let (mut highs, mut lows, mut previous) = (Vec::new(), Vec::new(), None);
    for &(other, is_on_line) in field.scope.iter().rev().take(NEAREST) {
        let Field { name, is_size, .. } = &observed.fields[&other];
        highs.extend([format!("{name} - 1"), name.clone()]);
        if is_on_line || field.array.is_none() {
            lows.extend([format!("{name} + 1"), name.clone()]);
        }
        if is_on_line && field.is_size {
            highs.push(format!("{name} * ({name} - 1) / 2"));
            lows.push(format!("{name} - 1"));
        }
        if *is_size {
            highs.extend([format!("{name} + 1"), format!("2 * {name}")]);
            highs.extend(previous.replace(name).map(|next| format!("{name} * {next}")));
        }
    }
    let highs = highs.into_iter().map(|expr| (true, expr));
    let all = highs.chain(lows.into_iter().map(|expr| (false, expr)));
    all.map(|(is_high, expr)| Relation::Bound { slot, is_high, expr }).collect()
}

fn shapes(observed: &Hypothesis, repeat: &Repeat) -> Vec<Relation> {
    let [Statement::Line(line)] = &repeat.body[..] else { return Vec::new() };
    let slots: Vec<Slot> =
        line.values().flat_map(|values| &values.targets).map(|target| target.slot).collect();
    let shape =
        |text: String, column, vertices| Relation::Shape { block: repeat.count.slot, text, column, vertices };
    let is_single =
        |slot: &&Slot| observed.fields[*slot].is_integer() && observed.fields[*slot].array.is_none();
    let mut all = Vec::new();
    if let [from, to, ..] = slots[..]
        && [from, to].iter().all(|end| is_single(&end))
    {
        for (size, _) in observed.fields[&from].scope.iter().take(NEAREST) {
            let name = &observed.fields[size].name;
            for range in [format!("1..{name}"), format!("0..{name} - 1")] {
                all.extend(
                    GRAPHS.map(|text| shape(text.to_owned(), None, Some(([from, to], range.clone())))),
                );
            }
        }
    }
    for (order, slot) in ["increasing", "distinct", "sorted"]
        .iter()
        .flat_map(|order| slots.iter().filter(is_single).map(move |slot| (order, slot)))
    {
        let column = Some(*slot).filter(|_| *order != "sorted");
        all.push(shape(format!("{order}({})", observed.fields[slot].name), column, None));
    }
    all.push(shape("distinct".to_owned(), None, None));
    all
}
