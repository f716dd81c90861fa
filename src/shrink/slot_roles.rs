//! What each slot of a description is for: which count things, and which refer to the things counted.

use crate::spec::{
    Arity, Binary, Count, CountKind, Domain, Expr, Kind, Node, Order, Role, Shape, Slot, Spec, Statement,
    Values, for_each_statement,
};

/// How the items of a sequence go with the units of a number that counts them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ItemFit {
    /// One each, as in `n` and `n - 1`.
    Items,
    /// A run each, as for `n` in `2 * n` and `n * m`.
    Rows,
    /// Every so many, as for `m` in `n * m`.
    Columns,
    /// Each sequence has its own element of a list, as in `k[i]`.
    Listed,
}

/// The values of a slot name positions among those that `counter` counts, the first by `base`.
#[derive(Clone, Copy)]
pub struct Referent {
    pub counter: Slot,
    pub base: i128,
}

#[derive(Clone, Default)]
pub struct SlotRole {
    /// For the slot of a count or of a string: the numbers that set its length.
    pub counted_by: Vec<(Slot, ItemFit)>,
    pub referent: Option<Referent>,
    pub is_counter: bool,
    /// A value, or the choice of a `one of`.
    pub is_editable: bool,
    /// A number whose size is what matters, unlike a label, a letter or a count.
    pub is_quantity: bool,
    /// Its values can all be the same.
    pub may_repeat: bool,
    /// An end of the edges of a graph.
    pub is_end: bool,
    depth: usize,
}

pub struct SlotRoles {
    purposes: Vec<SlotRole>,
    /// By slot, what a `let` stands for, or the upper end of an index.
    definitions: Vec<Option<Expr>>,
    pub has_vars: bool,
}

impl SlotRoles {
    pub fn new(spec: &Spec) -> Self {
        let slots = spec.slots();
        let mut roles = Self {
            purposes: vec![SlotRole::default(); slots.len()],
            definitions: vec![None; slots.len()],
            has_vars: false,
        };
        let mut fields: Vec<&Values> = Vec::new();
        let mut ends = Vec::new();
        for_each_statement(spec.body(), &mut |statement| match statement {
            Statement::Line(line) => line.values().for_each(|values| fields.push(roles.add_field(values))),
            Statement::OneOf(one_of) => {
                let role = &mut roles.purposes[one_of.choice.0];
                (role.is_editable, role.may_repeat) = (true, true);
            }
            Statement::Update(_) => roles.has_vars = true,
            Statement::Let(binding) if !slots[binding.slot.0].merged_from.is_empty() => {}
            Statement::Let(binding) => roles.definitions[binding.slot.0] = Some(binding.value.clone()),
            Statement::Repeat(repeat) => {
                roles.add_count(&repeat.count);
                repeat.slots.iter().for_each(|slot| roles.purposes[slot.0].depth = repeat.depth);
                if let Some(Shape::Graph(graph)) = &repeat.shape {
                    ends.extend(graph.ends.map(|end| (end.slot, graph.simple || graph.connected)));
                }
            }
            Statement::Require(_) | Statement::If(_) => {}
        });
        fields.into_iter().for_each(|values| roles.add_references(spec, values));
        for (end, is_constrained) in ends {
            let role = &mut roles.purposes[end.0];
            (role.is_end, role.may_repeat) = (true, role.may_repeat && !is_constrained);
        }
        for (role, slot) in roles.purposes.iter_mut().zip(slots) {
            let is_number = slot.role == Role::Value && slot.kind != Kind::Text;
            role.is_quantity = is_number && !role.is_counter && role.referent.is_none();
        }
        roles
    }

    pub fn of(&self, slot: Slot) -> &SlotRole {
        &self.purposes[slot.0]
    }

    pub fn slots(&self, wanted: impl Fn(&SlotRole) -> bool) -> Vec<Slot> {
        (0..self.purposes.len()).map(Slot).filter(|&slot| wanted(self.of(slot))).collect()
    }

    fn add_field<'s>(&mut self, values: &'s Values) -> &'s Values {
        for target in &values.targets {
            let role = &mut self.purposes[target.slot.0];
            role.is_editable = true;
            role.may_repeat =
                values.order.is_none_or(|order| order == Order::Sorted) || target.array.is_none();
            target.array.iter().for_each(|count| self.add_count(count));
            if let Domain::String { length, .. } = &values.domain
                && length.low.constant().is_none()
                && length.low.span == length.high.span
            {
                self.add_counters(target.slot, &length.high, ItemFit::Items);
            }
        }
        values
    }

    fn add_count(&mut self, count: &Count) {
        match &count.kind {
            CountKind::Exact(expr) => self.add_counters(count.slot, expr, ItemFit::Items),
            CountKind::Indexed { index, range } => {
                self.add_counters(count.slot, &range.high, ItemFit::Items);
                self.definitions[index.0] = Some(range.high.clone());
            }
            CountKind::Unstated(_) => {}
        }
    }

    fn add_counters(&mut self, counted: Slot, expr: &Expr, fit: ItemFit) {
        let (counter, fit) = match &expr.node {
            &Node::Name { slot, .. } if expr.arity != Arity::List => match self.definitions[slot.0].clone() {
                Some(definition) => return self.add_counters(counted, &definition, fit),
                None => (slot, fit),
            },
            Node::Element(list, _) => match list.name() {
                Some(slot) => (slot, ItemFit::Listed),
                None => return,
            },
            Node::Binary(Binary::Multiply, left, right) => {
                self.add_counters(counted, left, ItemFit::Rows);
                let fit = if left.constant().is_some() { ItemFit::Rows } else { ItemFit::Columns };
                return self.add_counters(counted, right, fit);
            }
            Node::Binary(Binary::Subtract | Binary::Divide, left, _) => {
                return self.add_counters(counted, left, fit);
            }
            Node::Binary(..) => {
                return expr.children().for_each(|child| self.add_counters(counted, child, fit));
            }
            _ => return,
        };
        let counted_by = &mut self.purposes[counted.0].counted_by;
        if counted_by.iter().all(|&(known, _)| known != counter) {
            counted_by.push((counter, fit));
        }
        self.purposes[counter.0].is_counter = true;
    }

    fn add_references(&mut self, spec: &Spec, values: &Values) {
        let Domain::Range { bounds, .. } = &values.domain else { return };
        let Some(counter) =
            self.leading_name(&bounds.high).filter(|&slot| spec.slot(slot).role == Role::Value)
        else {
            return;
        };
        let base = bounds.low.constant().unwrap_or(i128::from(bounds.high.name().is_some())).clamp(0, 1);
        for target in &values.targets {
            let (own, other) = (self.of(target.slot), self.of(counter));
            if !own.is_counter && (other.is_counter || own.depth > other.depth || target.array.is_some()) {
                self.purposes[target.slot.0].referent = Some(Referent { counter, base });
            }
        }
    }

    /// The `n` of `n`, of `n - 1`, and of an index that runs up to either.
    fn leading_name(&self, expr: &Expr) -> Option<Slot> {
        match &expr.node {
            &Node::Name { slot, .. } => self.definitions[slot.0]
                .as_ref()
                .map_or(Some(slot), |definition| self.leading_name(definition)),
            Node::Binary(Binary::Add | Binary::Subtract, left, right) if right.constant().is_some() => {
                self.leading_name(left)
            }
            _ => None,
        }
    }
}
