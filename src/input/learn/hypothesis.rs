//! What is believed of each value of a layout.

use std::collections::{BTreeMap, BTreeSet};

use crate::input::Input;
use crate::spec::{
    Count, CountKind, Domain, Expr, Kind, Repeat, Slot, Spec, Statement, Target, Values, for_each_statement,
};

#[derive(Clone)]
pub struct Hypothesis<'s> {
    pub layout: &'s Spec,
    /// Also the counts that the input does not state.
    pub fields: BTreeMap<Slot, Field>,
    /// The strongest first. Of those that compete for one place in the text, only the first is written.
    pub relations: Vec<Relation>,
    /// The one field that must keep to its range. The others give way to their relations.
    pub pinned: Option<Slot>,
    /// Whether ranges give way at all, which they do in the inputs that are made to ask with.
    pub is_flexible: bool,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub kind: FieldKind,
    /// Of a number in its units, of a text's length, or of a count.
    pub range: (i128, i128),
    /// The length of an array, as written.
    pub array: Option<String>,
    /// The `repeat`s around it, outermost first, by the slots of their counts.
    pub blocks: Vec<Slot>,
    /// The single integers that it can use, and whether each is on its line.
    pub scope: Vec<(Slot, bool)>,
    /// Whether the input's size grows with it.
    pub is_size: bool,
}

#[derive(Clone)]
pub enum FieldKind {
    Number {
        decimals: u32,
    },
    /// With the expression of its length, if the input states that.
    Text {
        alphabet: BTreeSet<char>,
        length: Option<String>,
    },
    Words(String),
    Count,
}

#[derive(Clone, PartialEq)]
pub enum Relation {
    Bound {
        slot: Slot,
        is_high: bool,
        expr: String,
    },
    Order {
        slot: Slot,
        word: &'static str,
    },
    /// `column` is the one that it orders, and `vertices` the range of the first two columns.
    Shape {
        block: Slot,
        text: String,
        column: Option<Slot>,
        vertices: Option<([Slot; 2], String)>,
    },
    /// It stands after the line of that field, or after the `repeat` with that count.
    Require {
        after: Slot,
        condition: String,
    },
}

impl<'s> Hypothesis<'s> {
    /// No wider than the samples.
    pub fn observed(layout: &'s Spec, samples: &[Input]) -> Self {
        let mut observer = Observer { layout, samples, fields: BTreeMap::new(), sizes: Vec::new() };
        observer.block(layout.body(), &[], Vec::new());
        let Observer { mut fields, sizes, .. } = observer;
        fields.iter_mut().for_each(|(slot, field)| field.is_size |= sizes.contains(slot));
        Self { layout, fields, relations: Vec::new(), pinned: None, is_flexible: false }
    }

    /// With each size as small as it can be without being empty.
    pub fn least(&self) -> Self {
        let mut least = self.clone();
        for Field { range: (low, high), .. } in least.fields.values_mut().filter(|field| field.is_size) {
            *high = (*low).max(1).min(*high);
            *low = *high;
        }
        least
    }

    pub fn set_range(&mut self, slot: Slot, range: (i128, i128)) {
        self.fields.entry(slot).and_modify(|field| field.range = range);
    }

    pub fn repeats(&self) -> Vec<&'s Repeat> {
        let mut all = Vec::new();
        for_each_statement(self.layout.body(), &mut |statement| {
            if let Statement::Repeat(repeat) = statement {
                all.push(repeat);
            }
        });
        all
    }

    pub fn shape_of(&self, wanted: Slot) -> Option<&Relation> {
        self.relations.iter().find(|it| matches!(it, Relation::Shape { block, .. } if *block == wanted))
    }

    /// The range of vertices, if the field is an end of an edge.
    pub fn vertices_of(&self, slot: Slot) -> Option<&str> {
        match self.shape_of(*self.fields[&slot].blocks.last()?)? {
            Relation::Shape { vertices: Some((ends, range)), .. } if ends.contains(&slot) => Some(range),
            _ => None,
        }
    }

    /// Whether it has a range of its own to learn.
    pub fn has_range(&self, slot: Slot) -> bool {
        let is_stated =
            matches!(self.fields[&slot].kind, FieldKind::Words(_) | FieldKind::Text { length: Some(_), .. });
        !is_stated && self.vertices_of(slot).is_none()
    }

    pub fn fixed_numbers(&self) -> usize {
        let is_fixed = |(slot, field): &(&Slot, &Field)| {
            self.has_range(**slot)
                && field.range.0 == field.range.1
                && !matches!(field.kind, FieldKind::Text { .. })
        };
        self.fields.iter().filter(is_fixed).count()
    }

    /// What no question can settle.
    pub fn untested_parts(&self) -> Vec<String> {
        let of_field = |field: &Field| match field.kind {
            FieldKind::Words(_) => Some(format!("The words of `{}` are those of the samples.", field.name)),
            FieldKind::Number { decimals: 1.. } => {
                Some(format!("The number of decimal places of `{}` is that of the samples.", field.name))
            }
            _ => None,
        };
        let mut parts: Vec<String> = self.fields.values().filter_map(of_field).collect();
        for_each_statement(self.layout.body(), &mut |statement| {
            if let Statement::OneOf(_) = statement {
                parts.push("The kinds of lines are those of the samples.".to_owned());
            }
        });
        parts
    }
}

impl Field {
    pub fn is_integer(&self) -> bool {
        matches!(self.kind, FieldKind::Number { decimals: 0 })
    }
}

struct Observer<'a> {
    layout: &'a Spec,
    samples: &'a [Input],
    fields: BTreeMap<Slot, Field>,
    sizes: Vec<Slot>,
}

impl Observer<'_> {
    fn block(&mut self, body: &[Statement], blocks: &[Slot], mut scope: Vec<(Slot, bool)>) {
        for statement in body {
            match statement {
                Statement::Line(line) => {
                    for (values, target) in
                        line.values().flat_map(|it| it.targets.iter().map(move |one| (it, one)))
                    {
                        target.array.iter().for_each(|count| self.count(count, blocks));
                        let field = self.field(values, target, blocks, &scope);
                        scope.extend(
                            (field.is_integer() && field.array.is_none()).then_some((target.slot, true)),
                        );
                        self.fields.insert(target.slot, field);
                    }
                    scope.iter_mut().for_each(|(_, is_on_line)| *is_on_line = false);
                }
                Statement::Repeat(repeat) => {
                    self.count(&repeat.count, blocks);
                    self.block(&repeat.body, &[blocks, &[repeat.count.slot]].concat(), scope.clone());
                }
                Statement::OneOf(one_of) => {
                    one_of.alternatives.iter().for_each(|it| self.block(&it.body, blocks, scope.clone()));
                }
                _ => {}
            }
        }
    }

    fn count(&mut self, count: &Count, blocks: &[Slot]) {
        self.note_sizes(count.high());
        if let CountKind::Unstated(_) = count.kind {
            let field = Field {
                name: "a count that the input does not state".to_owned(),
                kind: FieldKind::Count,
                range: self.range(count.slot),
                array: None,
                blocks: blocks.to_vec(),
                scope: Vec::new(),
                is_size: true,
            };
            self.fields.insert(count.slot, field);
        }
    }

    fn note_sizes(&mut self, expr: &Expr) {
        self.sizes.extend(expr.parts().into_iter().filter_map(Expr::name));
    }

    fn field(&mut self, values: &Values, target: &Target, blocks: &[Slot], scope: &[(Slot, bool)]) -> Field {
        let (slot, info) = (target.slot, self.layout.slot(target.slot));
        let alphabet = self.samples.iter().flat_map(|sample| sample.texts(slot).chars()).copied().collect();
        let kind = match (&values.domain, info.kind) {
            (_, Kind::Number { decimals }) => FieldKind::Number { decimals },
            (Domain::Texts(words), _) if words.iter().any(|word| word.len() > 1) => {
                let quoted = words.iter().map(|word| crate::input::quoted(&String::from_iter(word)));
                FieldKind::Words(quoted.collect::<Vec<_>>().join(" | "))
            }
            (Domain::String { length, .. }, _) if length.high.uses(&|_| true) => {
                self.note_sizes(&length.high);
                FieldKind::Text { alphabet, length: Some(self.layout.excerpt(length.high.span).to_owned()) }
            }
            _ => FieldKind::Text { alphabet, length: None },
        };
        Field {
            name: info.name.clone(),
            is_size: matches!(kind, FieldKind::Text { length: None, .. }),
            kind,
            range: self.range(slot),
            array: target.array.as_ref().map(|count| self.layout.excerpt(count.high().span).to_owned()),
            blocks: blocks.to_vec(),
            scope: scope.to_vec(),
        }
    }

    fn range(&self, slot: Slot) -> (i128, i128) {
        let columns = self.samples.iter().map(|sample| sample.column(slot));
        let seen = columns.flat_map(|column| (0..column.len()).map(|at| column.get(at).extent()));
        seen.map(|value| (value, value))
            .reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)))
            .unwrap_or((1, 1))
    }
}
