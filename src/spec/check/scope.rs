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
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum State {
    Usable,
    /// It belongs to the field whose domain is being checked.
    BeingRead,
    /// Its branches disagree about what it is.
    Mixed,
}

/// How many names there were at some point.
#[derive(Debug, Clone, Copy)]
pub struct Mark(usize);

pub struct Scope<'a> {
    bindings: Vec<Binding<'a>>,
    slots: Vec<SlotInfo>,
    /// The slots that another branch may take up again.
    named: Vec<Slot>,
    /// Every name that the description reads, sooner or later.
    read_somewhere: Vec<&'a str>,
    depth: usize,
    /// How many of the bindings in force are indices.
    indices: usize,
}

impl<'a> Scope<'a> {
    pub fn new(description: &[syntax::Statement<'a>]) -> Self {
        let mut read_somewhere = Vec::new();
        collect_names(description, &mut read_somewhere);
        Self {
            bindings: Vec::new(),
            slots: Vec::new(),
            named: Vec::new(),
            read_somewhere,
            depth: 0,
            indices: 0,
        }
    }

    pub fn into_slots(self) -> Vec<SlotInfo> {
        self.slots
    }

    pub fn kind(&self, slot: Slot) -> Kind {
        self.slots[slot.0].kind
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
        self.new_slot(SlotInfo { name: name.into(), role, kind: Kind::INTEGER, span })
    }

    fn new_slot(&mut self, info: SlotInfo) -> Result<Slot, Fault> {
        if self.slots.len() == MAX_SLOTS {
            let message = format!("a description may have at most {MAX_SLOTS} names, arrays and blocks");
            return fault(info.span, message, "use an array or a `repeat`");
        }
        self.slots.push(info);
        Ok(Slot(self.slots.len() - 1))
    }

    pub fn declare(&mut self, name: Name<'a>, role: Role, kind: Kind, arity: Arity) -> Result<Slot, Fault> {
        let is_same = |info: &SlotInfo| (&*info.name, info.role, info.kind) == (name.text, role, kind);
        let slot = match self.named.iter().find(|slot| is_same(&self.slots[slot.0])) {
            Some(&shared) => shared,
            None => self.new_slot(SlotInfo { name: name.text.into(), role, kind, span: name.span })?,
        };
        self.named.push(slot);
        self.bind(name, slot, arity)?;
        Ok(slot)
    }

    fn bind(&mut self, name: Name<'a>, slot: Slot, arity: Arity) -> Result<(), Fault> {
        if self.bindings.iter().any(|binding| binding.name == name.text) {
            return fault(name.span, format!("`{}` is declared twice", name.text), "choose another name");
        }
        let (kind, depth) = (self.slots[slot.0].kind, self.depth);
        self.bindings.push(Binding {
            name: name.text,
            slot,
            kind,
            arity,
            depth,
            constant: None,
            state: State::Usable,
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
        for binding in &mut self.bindings[inside.0..] {
            (binding.arity, binding.depth, binding.constant) = (Arity::List, self.depth, None);
        }
        self.close_indices(before, inside);
    }

    /// Removes the names of one branch, so that the next can declare them again.
    pub fn take_since(&mut self, mark: Mark) -> Vec<Binding<'a>> {
        self.bindings.split_off(mark.0)
    }

    pub fn merge(&mut self, branches: Vec<Vec<Binding<'a>>>) {
        let start = self.bindings.len();
        for binding in branches.iter().flatten() {
            if let Some(merged) = self.bindings[start..].iter_mut().find(|merged| merged.name == binding.name)
            {
                merged.arity = merged.arity.max(binding.arity);
                if merged.slot != binding.slot || binding.state == State::Mixed {
                    merged.state = State::Mixed;
                }
                continue;
            }
            let in_all = branches.iter().all(|branch| branch.iter().any(|other| other.name == binding.name));
            let arity = if in_all { binding.arity } else { binding.arity.max(Arity::Optional) };
            self.bindings.push(Binding { arity, constant: None, ..binding.clone() });
        }
    }

    pub fn resolve(&self, name: Name) -> Result<&Binding<'a>, Fault> {
        self.resolve_since(name, Mark(0))
    }

    /// Looks only among the names declared since `mark`.
    pub fn resolve_since(&self, Name { text, span }: Name, mark: Mark) -> Result<&Binding<'a>, Fault> {
        let known = &self.bindings[mark.0..];
        match known.iter().find(|binding| binding.name == text) {
            Some(binding) if binding.state == State::Usable => Ok(binding),
            Some(binding) if binding.state == State::BeingRead => {
                let advice = "give it a field of its own, or add an order such as `sorted`";
                fault(span, format!("the limits of `{text}` and its neighbours cannot use `{text}`"), advice)
            }
            Some(_) => {
                let message = format!("`{text}` is a different kind of value in different branches");
                fault(span, message, "give them different names")
            }
            None if mark.0 == 0 && self.read_somewhere.contains(&text) => {
                let advice = format!("read `{text}` first, or put the condition in a `require` after it");
                fault(span, format!("`{text}` is used before it is read"), advice)
            }
            None => {
                let names: Vec<&str> = known.iter().map(|binding| binding.name).take(12).collect();
                let advice = match nearest(text, known.iter().map(|binding| binding.name)) {
                    Some(name) => format!("did you mean `{name}`?"),
                    None if names.is_empty() => format!("read it first, as in `{text}: 1..100`"),
                    None => format!("the names here are {}", names.join(", ")),
                };
                fault(span, format!("there is no name `{text}` here"), advice)
            }
        }
    }
}

fn collect_names<'a>(body: &[syntax::Statement<'a>], names: &mut Vec<&'a str>) {
    fn of_line<'a>(line: &syntax::Line<'a>, names: &mut Vec<&'a str>) {
        for field in &line.fields {
            if let syntax::Field::Values(values) = field {
                names.extend(values.targets.iter().map(|target| target.name.text));
            }
        }
    }
    for statement in body {
        match statement {
            syntax::Statement::Line(line) => of_line(line, names),
            syntax::Statement::OneOf(lines, _) => lines.iter().for_each(|line| of_line(line, names)),
            syntax::Statement::Repeat(repeat) => collect_names(&repeat.body, names),
            syntax::Statement::If(_, then, otherwise) => {
                collect_names(then, names);
                collect_names(otherwise, names);
            }
            syntax::Statement::Let(..) | syntax::Statement::Require(_) => {}
        }
    }
}
