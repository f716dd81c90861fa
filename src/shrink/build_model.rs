//! Walks a valid input and builds its [`EditModel`].

use std::collections::HashMap;

use std::rc::Rc;

use super::edit_model::{Axis, Cell, Edges, EditModel, ItemRef, References, Sequence};
use super::slot_roles::{ItemFit, SlotRoles};
use crate::input::Input;
use crate::spec::walk::{self, Supplier};
use crate::spec::{
    Cursor, Domain, Env, EvalError, Expr, Extent, GraphKind, If, Interval, Kind, Line, OneOf, Repeat, Role,
    Shape, Slot, Spec, Statement, Values,
};

/// The limits of a value that has none of its own. Edits can add and subtract such numbers.
const WIDE: Interval = Interval::new(-(1 << 126), 1 << 126);
/// An axis costs memory for each position, even if nothing is there.
const LONGEST_EMPTY_AXIS: i128 = 2_000_000;

pub fn build_model(spec: &Spec, roles: &SlotRoles, input: &Rc<Input>) -> EditModel {
    let slots = spec.slots().len();
    let model = EditModel {
        cells: vec![Vec::new(); slots],
        input: Rc::clone(input),
        firsts: vec![vec![0]; slots],
        limits: vec![Vec::new(); slots],
        holders: vec![Vec::new(); slots],
        sequences: Vec::new(),
        axes: Vec::new(),
    };
    let mut builder = ModelBuilder {
        env: Env::new(spec),
        cursor: Cursor::new(input.columns()),
        input,
        roles,
        model,

        depths: vec![0; slots],
        axes: HashMap::new(),
        holder: None,
        depth: 0,
    };
    // The walk of a valid input fails only when the run is ending. No edit can then be rebuilt from the model.
    if walk::block(&mut builder, spec.body()).is_err() {
        builder.model.axes.clear();
    }
    builder.model
}

struct ModelBuilder<'a> {
    env: Env<'a>,
    cursor: Cursor,
    input: &'a Input,
    roles: &'a SlotRoles,
    model: EditModel,
    /// By slot, the depth of its last value.
    depths: Vec<usize>,
    axes: HashMap<Cell, usize>,
    holder: Option<ItemRef>,
    depth: usize,
}

impl<'a> Supplier<'a> for ModelBuilder<'a> {
    type Stop = ();

    fn env(&mut self) -> &mut Env<'a> {
        &mut self.env
    }

    fn undefined(&self, _: EvalError) {}

    fn line(&mut self, line: &'a Line) -> Result<(), ()> {
        self.fields(line).ok_or(())
    }

    fn one_of(&mut self, one_of: &'a OneOf) -> Result<(), ()> {
        let choice = self.count(one_of.choice, 0, one_of.alternatives.len() - 1);
        walk::alternative(self, one_of, choice)
    }

    fn branch(&mut self, branch: &'a If, choice: usize) -> Result<(), ()> {
        self.count(branch.choice, 0, 1);
        walk::block(self, branch.branch(choice))
    }

    fn require(&mut self, _: &'a Expr, _: bool) -> Result<(), ()> {
        Ok(())
    }

    fn is_known_valid(&self) -> bool {
        true
    }

    fn repeat(&mut self, repeat: &'a Repeat, extent: &Extent) -> Result<(), ()> {
        let sequence = self.counted(repeat.count.slot, extent);
        let (len, outer) = (self.model.sequences[sequence].len, self.holder);
        let firsts: Vec<Cell> = repeat.slots.iter().map(|&slot| self.next_cell(slot)).collect();
        self.depth += 1;
        for round in 0..len {
            self.enter(sequence, round);
            walk::round(self, repeat, extent, round)?;
        }
        (self.depth, self.holder) = (self.depth - 1, outer);
        let lines = repeat.body.iter().filter_map(|statement| match statement {
            Statement::Line(line) => Some(line),
            _ => None,
        });
        let slots = lines.flat_map(Line::values).flat_map(|values| &values.targets).map(|target| target.slot);
        let first_of = |slot| firsts.iter().copied().find(|first| first.slot == slot);
        let columns =
            slots.filter_map(first_of).filter(|first| self.next_cell(first.slot).at == first.at + len);
        self.model.sequences[sequence].columns = columns.collect();
        self.add_graph(repeat, sequence, first_of);
        Ok(())
    }
}

impl ModelBuilder<'_> {
    /// `n - 1` pairs of positions among `n` are taken for a tree, whether the description says so or not.
    fn add_graph(
        &mut self,
        repeat: &Repeat,
        sequence: usize,
        first_of: impl Fn(Slot) -> Option<Cell>,
    ) -> Option<()> {
        let Sequence { len, ref columns, .. } = self.model.sequences[sequence];
        let (ends, graph) = match (&repeat.shape, &columns[..]) {
            (Some(Shape::Graph(graph)), _)
                if graph.ends.iter().all(|end| self.env.spec().slot(end.slot).role == Role::Value) =>
            {
                let [from, to] =
                    graph.ends.map(|end| Some((first_of(end.slot)?.plus(end.nth), end.per_round)));
                ([from?, to?], Some(graph))
            }
            (None, &[from, to, ..]) => ([(from, 1), (to, 1)], None),
            _ => return None,
        };
        let [from, to] = ends.map(|(first, _)| self.roles.of(first.slot).referent);
        let (from, to) = (from?, to?);
        let axis = self.latest_axis(from.counter).filter(|_| from.counter == to.counter)?;
        let edges = Edges {
            sequence,
            ends,
            base: from.base,
            allows_loops: graph.is_some_and(|graph| !graph.simple && graph.kind != GraphKind::Dag),
            allows_repeats: graph.is_some_and(|graph| !graph.simple),
            is_directed: graph.is_some_and(|graph| graph.kind.is_directed()),
        };
        let positions = self.model.axes[axis].len;
        let is_sound = self.model.edges(&edges).as_flattened().iter().all(|&end| end < positions);
        (is_sound && (graph.is_some() || len + 1 == positions))
            .then(|| self.model.axes[axis].graphs.push(edges))
    }

    fn fields(&mut self, line: &Line) -> Option<()> {
        for (values, target) in
            line.values().flat_map(|values| values.targets.iter().map(move |target| (values, target)))
        {
            let Some(array) = &target.array else {
                self.value(values, target.slot, None)?;
                continue;
            };
            let extent = self.env.extent(array).ok()?;
            let (sequence, first, outer) =
                (self.counted(array.slot, &extent), self.next_cell(target.slot), self.holder);
            let (len, mut limits) = (self.model.sequences[sequence].len, None);
            for element in 0..len {
                self.enter(sequence, element);
                self.env.begin_element(&extent, element);
                let known = limits.filter(|_| array.index().is_none());
                limits = Some(self.value(values, target.slot, known)?);
            }
            self.holder = outer;
            if self.next_cell(target.slot) == first.plus(len) {
                self.model.sequences[sequence].columns.push(first);
            }
        }
        Some(())
    }

    fn value(&mut self, values: &Values, slot: Slot, known: Option<Interval>) -> Option<Interval> {
        let is_text = self.env.spec().slot(slot).kind == Kind::Text;
        let limits = match (&values.domain, known) {
            (_, Some(known)) => known,
            (Domain::Texts(options), _) => Interval::of_counts(0, options.len() - 1),
            (domain, _) if is_text => character_limits(domain),
            (Domain::Any, _) => WIDE,
            (domain, _) => domain.members(&self.env).ok()?.range,
        };
        let (input, first) = (self.input, self.next_cell(slot));
        let at = self.cursor.take(input.columns(), slot, 1);
        self.env.column_mut(slot).extend_from(input.column(slot), at.clone());
        self.depths[slot.0] = self.depth;
        let text = || input.texts(slot).get(at.start);
        let Interval { low: least, high: most } = match &values.domain {
            _ if !is_text => {
                self.push(slot, limits, [input.numbers(slot)[at.start]]);
                self.add_reference(first);
                return Some(limits);
            }
            Domain::Texts(options) => {
                self.push(slot, limits, [options.iter().position(|option| option == text())? as i128]);
                return Some(limits);
            }
            domain => domain.members(&self.env).ok()?.range,
        };
        self.push(slot, limits, text().iter().map(|&character| character as i128));

        let sequence = Sequence {
            slot,
            first: first.at,
            len: text().len(),
            is_text: true,
            columns: vec![first],
            axis: None,
        };
        self.add_sequence(sequence, at.start, (least < most).then_some(least.max(0) as usize));
        Some(limits)
    }

    fn next_cell(&self, slot: Slot) -> Cell {
        Cell { slot, at: self.model.cells[slot.0].len() }
    }

    fn push(&mut self, slot: Slot, limits: Interval, values: impl IntoIterator<Item = i128>) {
        let (cells, runs) = (&mut self.model.cells[slot.0], &mut self.model.limits[slot.0]);
        if runs.last().is_none_or(|&(_, last)| last != limits) {
            runs.push((cells.len(), limits));
        }
        cells.extend(values);
    }

    fn count(&mut self, slot: Slot, least: usize, most: usize) -> usize {
        let count = self.cursor.count(self.input.columns(), slot);
        self.push(slot, Interval { low: least as i128, high: most as i128 }, [count as i128]);
        count
    }

    fn enter(&mut self, sequence: usize, item: usize) {
        if self.model.sequences[sequence].axis.is_some() {
            self.holder = Some(ItemRef { sequence: sequence as u32, item: item as u32 });
        }
    }

    fn counted(&mut self, slot: Slot, extent: &Extent) -> usize {
        let (nth, len) = (self.next_cell(slot).at, self.count(slot, extent.least, extent.most));
        let first = self.model.firsts[slot.0][nth];
        let sequence = Sequence { slot, first, len, is_text: false, columns: Vec::new(), axis: None };
        self.model.firsts[slot.0].push(first + len);
        self.env.push_count(slot, len);
        self.add_sequence(sequence, nth, (extent.least < extent.most).then_some(extent.least))
    }

    /// It is the `nth` of its slot. `least` is given if the input does not state its length.
    fn add_sequence(&mut self, mut sequence: Sequence, nth: usize, least: Option<usize>) -> usize {
        let index = self.model.sequences.len();
        let mut axes = Vec::new();
        if let Some(least) = least {
            let name = Cell { slot: sequence.slot, at: nth };
            axes.push((self.add_axis(name, false, sequence.len, least, self.depth), ItemFit::Items));
        }
        for &(counter, fit) in &self.roles.of(sequence.slot).counted_by {
            let listed = Cell { slot: counter, at: nth };
            axes.extend(match fit {
                ItemFit::Listed
                    if !self.model.has(listed) || self.model.value(listed) != sequence.len as i128 =>
                {
                    None
                }
                ItemFit::Listed => self.stated_axis(listed).map(|axis| (axis, ItemFit::Items)),
                _ => self.latest_axis(counter).map(|axis| (axis, fit)),
            });
        }
        for (axis, fit) in axes {
            self.model.axes[axis].members.push((index, fit));
            sequence.axis = sequence.axis.or((self.model.axes[axis].len == sequence.len).then_some(axis));
        }
        self.model.sequences.push(sequence);
        index
    }

    fn latest_axis(&mut self, counter: Slot) -> Option<usize> {
        self.stated_axis(Cell { slot: counter, at: self.next_cell(counter).at.checked_sub(1)? })
    }

    fn stated_axis(&mut self, name: Cell) -> Option<usize> {
        // The same axis is mostly asked for many times in a row.
        let mut recent = self.model.axes.iter().enumerate().rev().take(4);
        if let Some(known) = recent
            .find(|(_, axis)| axis.name == name)
            .map(|(nth, _)| nth)
            .or_else(|| self.axes.get(&name).copied())
        {
            return Some(known);
        }
        let len = self.model.value(name);
        let is_short = len <= LONGEST_EMPTY_AXIS
            || self.input.columns().iter().any(|column| column.len() as i128 >= len / 2);
        let len = usize::try_from(len).ok().filter(|_| is_short)?;
        let least = self.model.limits(name).low.max(0) as usize;
        let axis = self.add_axis(name, true, len, least, self.depths[name.slot.0]);
        self.axes.insert(name, axis);
        Some(axis)
    }

    fn add_axis(&mut self, name: Cell, is_stated: bool, len: usize, least: usize, depth: usize) -> usize {
        let (members, references, graphs) = (Vec::new(), Vec::new(), Vec::new());
        self.model.axes.push(Axis { name, is_stated, len, least, depth, members, references, graphs });
        self.model.axes.len() - 1
    }

    fn add_reference(&mut self, Cell { slot, at }: Cell) -> Option<()> {
        let referent = self.roles.of(slot).referent?;
        self.model.holders[slot.0].push(self.holder);
        let axis = self.latest_axis(referent.counter)?;
        let runs = &mut self.model.axes[axis].references;
        match runs.iter_mut().rfind(|run| run.slot == slot).filter(|run| run.cells.end == at) {
            Some(run) => run.cells.end += 1,
            None => runs.push(References { slot, cells: at..at + 1, base: referent.base }),
        }
        Some(())
    }
}

pub fn character_limits(domain: &Domain) -> Interval {
    domain.characters().unwrap_or(Interval::new('!' as i128, char::MAX as i128))
}
