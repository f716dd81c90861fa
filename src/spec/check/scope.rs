//! Which names exist at each point of a description, and their slots.

use crate::spec::error::{Fault, fault, nearest};
use crate::spec::limits::MAX_SLOTS;
use crate::spec::parse::syntax::{self, Name};
use crate::spec::{Arity, Kind, Role, Slot, SlotInfo, Span};

#[derive(Debug, Clone)]
pub struct Binding<'a> {
    name: &'a str,
    pub slot: Slot,
    pub kind: Kind,
    pub arity: Arity,
    /// The depth of the `repeat` whose current round it refers to.
    pub depth: usize,
    /// The value of a `let` that depends on nothing.
    pub constant: Option<i128>,
    state: State,
    /// Its block has ended, so a later declaration may take the name.
    is_closed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum State {
    Usable,
    /// It belongs to the field whose domain is being checked.
    BeingRead,
    /// Its branches disagree about what it is.
    Mixed,
    /// A `var` whose block has ended.
    Ended,
}

/// How many names there were at some point.
#[derive(Debug, Clone, Copy)]
pub struct Mark(usize);

pub struct Scope<'a> {
    bindings: Vec<Binding<'a>>,
    slots: Vec<SlotInfo>,
    /// Every name that the description reads, sooner or later.
    read_somewhere: Vec<&'a str>,
    depth: usize,
    /// How many of the bindings in force are indices.
    indices: usize,
}

impl<'a> Scope<'a> {
    pub fn new(description: &[syntax::Statement<'a>]) -> Self {
        let mut read_somewhere = Vec::new();
        syntax::for_each_statement(description, &mut |statement| {
            let syntax::Statement::Line(line) = statement else { return };
            for field in &line.fields {
                if let syntax::Field::Values(values) = field {
                    read_somewhere.extend(values.targets.iter().map(|target| target.name.text));
                }
            }
        });
        Self { bindings: Vec::new(), slots: Vec::new(), read_somewhere, depth: 0, indices: 0 }
    }

    pub fn into_slots(self) -> Vec<SlotInfo> {
        self.slots
    }

    pub fn slot(&self, slot: Slot) -> &SlotInfo {
        &self.slots[slot.0]
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Whether an expression here is evaluated many times.
    pub fn in_loop(&self) -> bool {
        self.depth + self.indices > 0
    }

    pub fn mark(&self) -> Mark {
        Mark(self.bindings.len())
    }

    pub fn hidden_slot(&mut self, name: &str, role: Role, span: Span) -> Result<Slot, Fault> {
        self.new_slot(SlotInfo {
            name: name.into(),
            role,
            kind: Kind::INTEGER,
            span,
            merged_from: Vec::new(),
        })
    }

    fn new_slot(&mut self, info: SlotInfo) -> Result<Slot, Fault> {
        if self.slots.len() >= MAX_SLOTS && info.merged_from.is_empty() {
            let message = format!("a description may have at most {MAX_SLOTS} names, arrays and blocks");
            return fault(info.span, message, "use an array or a `repeat`");
        }
        self.slots.push(info);
        Ok(Slot(self.slots.len() - 1))
    }

    pub fn declare(&mut self, name: Name<'a>, role: Role, kind: Kind, arity: Arity) -> Result<Slot, Fault> {
        let slot = self.hidden_slot(name.text, role, name.span)?;
        self.slots[slot.0].kind = kind;
        self.bind(name, slot, arity)?;
        Ok(slot)
    }

    fn bind(&mut self, name: Name<'a>, slot: Slot, arity: Arity) -> Result<(), Fault> {
        if let Some(earlier) =
            self.bindings.iter().find(|binding| binding.name == name.text && !binding.is_closed)
        {
            let advice = match self.slot(earlier.slot).role {
                Role::Running => format!("to change it, write `{} = …`", name.text),
                _ => "choose another name".into(),
            };
            return fault(name.span, format!("`{}` is declared twice", name.text), advice);
        }
        let (kind, depth, state) = (self.slots[slot.0].kind, self.depth, State::Usable);
        self.bindings.push(Binding {
            name: name.text,
            slot,
            kind,
            arity,
            depth,
            constant: None,
            state,
            is_closed: false,
        });
        Ok(())
    }

    /// Applies to the name just declared.
    pub fn set_constant(&mut self, constant: Option<i128>) {
        if let Some(binding) = self.bindings.last_mut() {
            binding.constant = constant;
        }
    }

    pub fn open_index(&mut self, name: Name<'a>, slot: Slot) -> Result<(), Fault> {
        self.indices += 1;
        self.bind(name, slot, Arity::One)
    }

    /// Ends the indices that were opened between two marks.
    fn close_indices(&mut self, from: Mark, to: Mark) {
        self.indices -= self.bindings.drain(from.0..to.0).count();
    }

    /// Hides the names of a field, which were declared since `field`, while its domain is checked.
    pub fn enter_domain(&mut self, field: Mark) -> Mark {
        self.bindings[field.0..].iter_mut().for_each(|binding| binding.state = State::BeingRead);
        self.mark()
    }

    pub fn leave_domain(&mut self, field: Mark, domain: Mark) {
        self.close_indices(domain, self.mark());
        self.bindings[field.0..].iter_mut().for_each(|binding| binding.state = State::Usable);
    }

    pub fn enter_repeat(&mut self) -> Mark {
        self.depth += 1;
        self.mark()
    }

    /// The names of the body become lists, and the index ends.
    pub fn leave_repeat(&mut self, before: Mark, inside: Mark) {
        self.depth -= 1;
        self.close_since(inside);
        for binding in &mut self.bindings[inside.0..] {
            (binding.arity, binding.depth) = (Arity::List, self.depth);
        }
        self.close_indices(before, inside);
    }

    fn close_since(&mut self, mark: Mark) {
        for binding in &mut self.bindings[mark.0..] {
            (binding.is_closed, binding.constant) = (true, None);
            if matches!(self.slots[binding.slot.0].role, Role::Running | Role::List) {
                binding.state = State::Ended;
            }
        }
    }

    /// Removes the names of one branch, so that the next can declare them again. Of equal ones, it gives the last.
    pub fn take_since(&mut self, mark: Mark) -> Vec<Binding<'a>> {
        self.close_since(mark);
        let all = self.bindings.split_off(mark.0);
        let is_last = |&at: &usize| all[at + 1..].iter().all(|later| later.name != all[at].name);
        (0..all.len()).filter(is_last).map(|at| all[at].clone()).collect()
    }

    /// Makes the names of the branches usable after them. A name that several have gets a slot of its own.
    /// Gives, for each branch, those slots and the names whose values it has to pass on to them.
    pub fn merge(&mut self, branches: &[Vec<Binding<'a>>]) -> Result<Vec<Vec<(Slot, Binding<'a>)>>, Fault> {
        let (start, mut copies) = (self.bindings.len(), vec![Vec::new(); branches.len()]);
        for first in branches.iter().flatten() {
            if self.bindings[start..].iter().any(|merged| merged.name == first.name) {
                continue;
            }
            let own = |(nth, branch): (usize, &Vec<Binding<'a>>)| {
                Some((nth, branch.iter().find(|other| other.name == first.name)?.clone()))
            };
            let all: Vec<(usize, Binding)> = branches.iter().enumerate().filter_map(own).collect();
            let least = if all.len() == branches.len() { Arity::One } else { Arity::Optional };
            let mut merged = Binding {
                arity: all.iter().map(|(_, one)| one.arity).fold(least, Arity::max),
                ..first.clone()
            };
            if all.iter().any(|(_, other)| other.kind != first.kind || other.state != first.state) {
                merged.state = State::Mixed;
            } else if all.len() > 1 && first.state == State::Usable {
                let merged_from = all.iter().map(|(_, source)| source.slot).collect();
                merged.slot = self.new_slot(SlotInfo {
                    role: Role::Derived,
                    merged_from,
                    ..self.slot(first.slot).clone()
                })?;
                all.into_iter().for_each(|(nth, source)| copies[nth].push((merged.slot, source)));
            }
            self.bindings.push(merged);
        }
        Ok(copies)
    }

    pub fn resolve(&self, name: Name) -> Result<&Binding<'a>, Fault> {
        self.resolve_since(name, Mark(0))
    }

    /// Looks only among the names declared since `mark`.
    pub fn resolve_since(&self, Name { text, span }: Name, mark: Mark) -> Result<&Binding<'a>, Fault> {
        let known = &self.bindings[mark.0..];
        let found = known.iter().rfind(|binding| binding.name == text);
        let (message, advice) = match found.map(|binding| (binding, binding.state)) {
            Some((binding, State::Usable)) => return Ok(binding),
            Some((_, State::BeingRead)) => (
                format!("the limits of `{text}` and its neighbours cannot use `{text}`"),
                "give it a field of its own, or add an order such as `sorted`".into(),
            ),
            Some((_, State::Mixed)) => (
                format!("`{text}` is a different kind of value in different branches"),
                "give them different names".into(),
            ),
            Some((_, State::Ended)) => {
                (format!("the `var` `{text}` ended with its block"), "declare it before the block".into())
            }
            None if mark.0 == 0 && self.read_somewhere.contains(&text) => (
                format!("`{text}` is used before it is read"),
                format!("read `{text}` first, or put the condition in a `require` after it"),
            ),
            None => {
                let names: Vec<&str> = known.iter().map(|binding| binding.name).take(12).collect();
                let advice = match nearest(text, known.iter().map(|binding| binding.name)) {
                    Some(name) => format!("did you mean `{name}`?"),
                    None if names.is_empty() => format!("read it first, as in `{text}: 1..100`"),
                    None => format!("the names here are {}", names.join(", ")),
                };
                (format!("there is no name `{text}` here"), advice)
            }
        };
        fault(span, message, advice)
    }
}
