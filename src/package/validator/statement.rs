//! Statements as C++.

use super::expression::{
    alphabet, braced, c_string, characters, condition, integer, item, names, pattern, range, searchable,
    value, variable,
};
use crate::spec::{
    Action, Column, Count, CountKind, Domain, End, Field, Filter, Kind, Line, OneOf, Repeat, Role, Shape,
    Slot, Span, Spec, Statement, Values,
};

/// A function that reads a whole input.
pub fn function(spec: &Spec, name: &str) -> String {
    let mut writer = Writer { spec, code: String::new(), depth: 0, constants: 0 };
    writer.nested(&format!("void {name}() {{"), "}", |writer| {
        for slot in (0..spec.slots().len()).map(Slot).filter(|&slot| is_named(spec, slot)) {
            let info = spec.slot(slot);
            writer.say(&format!(
                "Name {}{{{}, {}}};",
                variable(spec, slot),
                c_string(&info.name),
                info.kind == Kind::Text
            ));
        }
        spec.slots_with(Role::List).for_each(|slot| writer.say(&format!("List {};", variable(spec, slot))));
        writer.block(spec.body());
    });
    writer.code
}

/// Counts and choices have slots too, which no expression can name.
fn is_named(spec: &Spec, slot: Slot) -> bool {
    matches!(spec.slot(slot).role, Role::Value | Role::Derived | Role::Running)
}

struct Writer<'s> {
    spec: &'s Spec,
    code: String,
    depth: usize,
    constants: usize,
}

impl Writer<'_> {
    fn say(&mut self, line: &str) {
        self.code += &format!("{}{line}\n", "    ".repeat(self.depth));
    }

    fn nested(&mut self, opening: &str, closing: &str, inside: impl FnOnce(&mut Self)) {
        self.say(opening);
        self.depth += 1;
        inside(self);
        self.depth -= 1;
        self.say(closing);
    }

    /// Declares something that is costly to make, and gives its name.
    fn constant(&mut self, expression: &str) -> String {
        self.constants += 1;
        self.say(&format!("static const auto allowed{} = {expression};", self.constants));
        format!("allowed{}", self.constants)
    }

    fn rule(&self, span: Span) -> String {
        c_string(self.spec.excerpt(span))
    }

    fn block(&mut self, body: &[Statement]) {
        let spec = self.spec;
        for statement in body {
            match statement {
                Statement::Line(line) => self.line(line),
                Statement::Let(binding) => self.say(&format!(
                    "{}.let({});",
                    variable(spec, binding.slot),
                    value(spec, &binding.value)
                )),
                Statement::Update(update) => self.say(&format!(
                    "{}.{};",
                    variable(spec, update.slot),
                    match &update.action {
                        Action::Set(new) => format!("push(single({}))", value(spec, new)),
                        Action::Clear => "clear()".into(),
                        Action::Add(parts) => format!("add({})", item(spec, parts)),
                        Action::Remove(parts) => format!("remove({})", item(spec, parts)),
                    }
                )),
                Statement::Require(require) => {
                    self.say(&format!(
                        "require({}, {});",
                        condition(spec, &require.condition),
                        self.rule(require.condition.span)
                    ));
                }
                Statement::Repeat(repeat) => self.repeat(repeat),
                Statement::OneOf(one_of) => self.one_of(one_of),
                Statement::If(branch) => {
                    self.nested(&format!("if ({}) {{", condition(spec, &branch.condition)), "}", |writer| {
                        writer.block(&branch.then)
                    });
                    if !branch.otherwise.is_empty() {
                        self.nested("else {", "}", |writer| writer.block(&branch.otherwise));
                    }
                }
            }
        }
    }

    fn line(&mut self, line: &Line) {
        for (nth, field) in line.fields.iter().enumerate() {
            match field {
                Field::Values(values) => self.values(values, &line.fields[nth + 1..]),
                Field::Literal(token) => self.say(&match token.parse() {
                    Ok(number) => format!("literal({}, false, {});", c_string(token), integer(number)),
                    Err(_) => format!(
                        "literal({}, true, constant({}));",
                        c_string(token),
                        characters(token.chars())
                    ),
                }),
            }
        }
        self.say("end_line();");
    }

    fn values(&mut self, values: &Values, later: &[Field]) {
        if values.order.is_some() || values.membership.is_some() {
            self.say("field.clear();");
        }
        for target in &values.targets {
            let call =
                self.reading(&values.domain, target.slot, if target.array.is_some() { &[] } else { later });
            self.say(&match &target.array {
                Some(count) => format!("elements({}, [&] {{ {call}; }});", self.count(count)),
                None => format!("{call};"),
            });
        }
        let (spec, rule) = (self.spec, self.rule(values.span));
        let are_texts: Vec<String> = values
            .targets
            .iter()
            .map(|target| (spec.slot(target.slot).kind == Kind::Text).to_string())
            .collect();
        if let Some(membership) = &values.membership {
            let parts = braced(are_texts[..if membership.is_tuple { are_texts.len() } else { 1 }].to_vec());
            self.say(&format!(
                "field_in({}, {}, {parts}, {rule});",
                searchable(spec, &membership.list),
                membership.is_inside
            ));
        }
        if let Some(order) = values.order {
            let spared = braced(values.except.iter().map(|spared| match spared {
                Column::Numbers(numbers) => integer(numbers[0]),
                Column::Texts(texts) => format!("constant({})", characters(texts.get(0).iter().copied())),
            }));
            self.say(&format!("field_is({order:?}, {}, std::vector<Int>{spared}, {rule});", are_texts[0]));
        }
    }

    /// The call that reads one value.
    fn reading(&mut self, domain: &Domain, slot: Slot, later: &[Field]) -> String {
        let spec = self.spec;
        let (name, decimals) = (variable(spec, slot), spec.slot(slot).kind.decimals());
        let later = format!("{{{}, {}}}", !later.is_empty(), later.iter().map(least_tokens).sum::<usize>());
        match domain {
            Domain::Range { bounds, filter: Filter::All } => {
                format!("number({name}, {decimals}, {})", range(spec, bounds))
            }
            Domain::Range { bounds, filter: Filter::Rule(rule) } => {
                format!(
                    "require(({})(number({name}, 0, {})), {})",
                    rule.cpp(),
                    range(spec, bounds),
                    c_string(rule.word())
                )
            }
            Domain::Ranges(ranges) => format!(
                "number_within({name}, {decimals}, {})",
                braced(ranges.iter().map(|bounds| range(spec, bounds)))
            ),
            Domain::Any if spec.slot(slot).kind == Kind::Text => format!("text_among({name}, {{}})"),
            Domain::Any => format!("number({name}, {decimals}, {{LEAST, GREATEST}})"),
            Domain::Range { bounds, filter: Filter::Step(step) } => {
                format!("number({name}, {decimals}, {}, {})", range(spec, bounds), integer(*step))
            }
            Domain::Numbers(options) => {
                let options = self
                    .constant(&format!("std::vector<Int>{}", braced(options.iter().copied().map(integer))));
                format!("number_among({name}, {decimals}, {options})")
            }
            Domain::Texts(options) => {
                let options = braced(options.iter().map(|option| characters(option.iter().copied())));
                format!("text_among({name}, {})", self.constant(&format!("std::vector<Text>{options}")))
            }
            Domain::String { length, alphabet: members, rule } => {
                format!(
                    "string_of({name}, {}, {later}, {}, {})",
                    range(spec, length),
                    self.constant(&alphabet(members)),
                    rule.map_or("nullptr", |rule| rule.cpp())
                )
            }
            Domain::Pattern(whole) => {
                let (shortest, longest) = whole.lengths;
                format!(
                    "matching({name}, {{{shortest}, {longest}}}, {later}, {})",
                    self.constant(&pattern(&whole.root))
                )
            }
        }
    }

    fn count(&self, count: &Count) -> String {
        match &count.kind {
            CountKind::Exact(expr) => format!("exactly({})", value(self.spec, expr)),
            CountKind::Unstated(bounds) => format!("between({})", range(self.spec, bounds)),
            CountKind::Indexed { index, range: bounds } => {
                format!("indexed({}, {})", variable(self.spec, *index), range(self.spec, bounds))
            }
        }
    }

    fn repeat(&mut self, repeat: &Repeat) {
        let (spec, depth) = (self.spec, repeat.depth);
        let add_pair = |ends: &[End; 2]| {
            let [first, second] =
                ends.map(|End { slot, nth, .. }| format!("{}.list({depth})[{nth}]", variable(spec, slot)));
            format!("add({first}, {second})")
        };
        let (declaration, after_round, holds) = match &repeat.shape {
            Some(Shape::Disjoint(ends)) => {
                (format!("Pairs shape{depth};"), add_pair(ends), format!("shape{depth}.are_disjoint()"))
            }
            Some(Shape::Polygon { is_convex, coordinates }) => (
                format!("Pairs shape{depth};"),
                add_pair(coordinates),
                format!("shape{depth}.form_polygon({is_convex})"),
            ),
            None | Some(Shape::Cases) => return self.rounds(repeat, None),
            Some(Shape::Order { order, chosen }) => (
                format!("RoundKeys shape{depth};"),
                chosen.as_ref().map_or("add_round()".to_owned(), |chosen| {
                    format!("add_names({depth}, {})", names(spec, chosen.iter().copied()))
                }),
                format!("is_in({order:?}, std::move(shape{depth}.keys))"),
            ),
            Some(Shape::Graph(graph)) => (
                format!("Edges shape{depth}{{{}}};", range(spec, &graph.vertices)),
                add_pair(&graph.ends),
                format!("shape{depth}.form({:?}, {}, {})", graph.kind, graph.simple, graph.connected),
            ),
        };
        self.nested("{", "}", |writer| {
            writer.say(&declaration);
            writer.rounds(repeat, Some(format!("shape{depth}.{after_round};")));
            writer.say(&format!("require({holds}, {});", writer.rule(repeat.span)));
        });
    }

    fn rounds(&mut self, repeat: &Repeat, after_round: Option<String>) {
        let inside = names(self.spec, repeat.slots.iter().copied().filter(|&slot| is_named(self.spec, slot)));
        let terminator = braced(repeat.terminator.iter().flatten().map(|token| c_string(token)));
        let opening =
            format!("rounds({}, {}, {inside}, {terminator}, [&] {{", self.count(&repeat.count), repeat.depth);
        self.nested(&opening, "});", |writer| {
            writer.block(&repeat.body);
            after_round.iter().for_each(|line| writer.say(line));
        });
    }

    fn one_of(&mut self, one_of: &OneOf) {
        self.nested("do {", "} while (false);", |writer| {
            for alternative in &one_of.alternatives {
                let spec = writer.spec;
                let guard = alternative
                    .tag()
                    .map(|tag| format!("starts_with({}) && ", c_string(tag)))
                    .unwrap_or_default();
                let own = alternative.slots.iter().copied().filter(|&slot| is_named(spec, slot));
                let changed = names(spec, own.chain(spec.slots_with(Role::Running)));
                writer.nested(&format!("if ({guard}fits({changed}, [&] {{"), "})) break;", |writer| {
                    writer.block(&alternative.body)
                });
            }
            writer.say("fail(\"the line fits none of its alternatives\");");
        });
    }
}

fn least_tokens(field: &Field) -> usize {
    match field {
        Field::Literal(_) => 1,
        Field::Values(values) if values.domain.is_spelled() => 0,
        Field::Values(values) => values.targets.iter().filter(|target| target.array.is_none()).count(),
    }
}
