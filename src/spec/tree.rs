//! The checked syntax tree of a description.
//!
//! Every name is resolved to a [`Slot`], and an input holds one column of values for each slot.
//! Counts and choices have slots too, so an input can be walked without evaluating anything.

use super::{Alphabet, Column, Expr, NumberRule, Pattern, Slot, Span, StringRule};

#[derive(Debug, Clone)]
#[expect(
    clippy::large_enum_variant,
    reason = "there are few, and a box would be one more step for each token"
)]
pub enum Statement {
    Line(Line),
    Let(Let),
    Update(Update),
    Require(Require),
    Repeat(Repeat),
    OneOf(OneOf),
    If(If),
}

#[derive(Debug, Clone)]
pub struct Line {
    /// An empty line has none.
    pub fields: Vec<Field>,
    pub span: Span,
}

#[derive(Debug, Clone)]
#[expect(clippy::large_enum_variant, reason = "nearly every field is the large variant")]
pub enum Field {
    /// That very token. It has no column.
    Literal(String),
    Values(Values),
}

/// `l r: 1..n sorted`
#[derive(Debug, Clone)]
pub struct Values {
    pub targets: Vec<Target>,
    /// It can use the index of an array, so it may differ for each element.
    pub domain: Domain,
    pub membership: Option<Membership>,
    pub order: Option<Order>,
    /// The one value to which the order does not apply.
    pub except: Option<Column>,
    pub span: Span,
}

/// `in held` or `not in held`, after a field's domain.
#[derive(Debug, Clone)]
pub struct Membership {
    pub list: Expr,
    pub is_inside: bool,
    /// The field's names are together one item of the list, as in `u v: in edges`.
    pub is_tuple: bool,
}

#[derive(Debug, Clone)]
pub struct Target {
    pub slot: Slot,
    pub array: Option<Count>,
    pub span: Span,
}

/// The length of an array, or the rounds of a `repeat`.
#[derive(Debug, Clone)]
pub struct Count {
    /// Takes the actual number each time.
    pub slot: Slot,
    pub kind: CountKind,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub enum CountKind {
    Exact(Expr),
    /// `1..10`: the input does not state it.
    Unstated(Bounds),
    /// `i in 2..n`
    Indexed {
        index: Slot,
        range: Bounds,
    },
}

/// Both ends are included. `string(n, …)` has `n` at both.
#[derive(Debug, Clone)]
pub struct Bounds {
    pub low: Expr,
    pub high: Expr,
}

#[derive(Debug, Clone)]
pub enum Domain {
    /// With `decimals d`, the ends and the values are integers, counted in units of 10^-d.
    Range {
        bounds: Bounds,
        filter: Filter,
    },
    /// `1 | 2 | 5`, in increasing order.
    Numbers(Vec<i128>),
    /// `-1 | 1..n`
    Ranges(Vec<Bounds>),
    /// `"L" | "R"`, in increasing order.
    Texts(Vec<Vec<char>>),
    String {
        length: Bounds,
        alphabet: Alphabet,
        rule: Option<&'static dyn StringRule>,
    },
    Pattern(Pattern),
    /// Any token of the slot's kind. The field's membership says which.
    Any,
}

/// Which numbers of a range are allowed.
#[derive(Debug, Clone, Copy)]
pub enum Filter {
    All,
    Rule(&'static dyn NumberRule),
    /// Every so many, counted from the lower end.
    Step(i128),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Distinct,
    Sorted,
    Increasing,
}

#[derive(Debug, Clone)]
pub struct Let {
    pub slot: Slot,
    pub value: Expr,
}

/// Declares or changes a `var`.
#[derive(Debug, Clone)]
pub struct Update {
    pub slot: Slot,
    pub action: Action,
    pub span: Span,
}

/// An item has one expression for each part of a tuple. A list in its place stands for each of its elements.
#[derive(Debug, Clone)]
pub enum Action {
    Set(Expr),
    Clear,
    Add(Vec<Expr>),
    Remove(Vec<Expr>),
}

/// A `require`, or a `where` at the end of the description.
#[derive(Debug, Clone)]
pub struct Require {
    pub condition: Expr,
}

#[derive(Debug, Clone)]
pub struct Repeat {
    pub count: Count,
    pub shape: Option<Shape>,
    pub body: Vec<Statement>,
    /// The tokens of the line that ends an unstated count. That line is also the next statement.
    pub terminator: Option<Vec<String>>,
    /// 1 for a `repeat` that is inside no other.
    pub depth: usize,
    /// The slots declared in the body at any depth, other than those of a `var`.
    pub slots: Vec<Slot>,
    /// From `repeat` to the end of the shape.
    pub span: Span,
}

#[derive(Debug, Clone)]
pub enum Shape {
    /// Rounds compare by the `chosen` names in that order, or else by all their tokens.
    Order {
        order: Order,
        chosen: Option<Vec<Slot>>,
    },
    Graph(Box<Graph>),
    /// The corners, counter-clockwise.
    Polygon {
        is_convex: bool,
        coordinates: [End; 2],
    },
    /// Closed intervals that share no point.
    Disjoint([End; 2]),
    /// Independent tests. It rules out no input.
    Cases,
}

#[derive(Debug, Clone)]
pub struct Graph {
    pub kind: GraphKind,
    /// Both are true for a tree.
    pub simple: bool,
    pub connected: bool,
    pub ends: [End; 2],
    /// Can be evaluated before the first round. The ends' own domains may be narrower.
    pub vertices: Bounds,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GraphKind {
    Tree,
    Graph,
    Digraph,
    Dag,
}

/// Where one end of each edge or interval, or one coordinate of each point, is:
/// value `nth` of the `per_round` that a round adds to `slot`.
/// These are 0 and 1 unless the ends are in an array, as in `e[2]: 1..n`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct End {
    pub slot: Slot,
    pub nth: usize,
    pub per_round: usize,
}

#[derive(Debug, Clone)]
pub struct OneOf {
    pub choice: Slot,
    pub alternatives: Vec<Alternative>,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct Alternative {
    pub body: Vec<Statement>,
    /// As for a [`Repeat`].
    pub slots: Vec<Slot>,
    pub span: Span,
}

/// `else if` is an `If` alone in `otherwise`.
#[derive(Debug, Clone)]
pub struct If {
    pub choice: Slot,
    pub condition: Expr,
    pub then: Vec<Statement>,
    pub otherwise: Vec<Statement>,
}

impl Line {
    /// The fields that have names.
    pub fn values(&self) -> impl Iterator<Item = &Values> {
        self.fields.iter().filter_map(|field| match field {
            Field::Values(values) => Some(values),
            Field::Literal(_) => None,
        })
    }
}

impl Alternative {
    pub fn first_line(&self) -> Option<&Line> {
        if let Some(Statement::Line(line)) = self.body.first() { Some(line) } else { None }
    }

    /// The literal that it starts with.
    pub fn tag(&self) -> Option<&str> {
        if let Field::Literal(token) = self.first_line()?.fields.first()? { Some(token) } else { None }
    }
}

impl Shape {
    /// The two values of each round that it is about, unless it is about whole rounds.
    pub fn pair(&self) -> Option<[End; 2]> {
        match self {
            Self::Graph(graph) => Some(graph.ends),
            Self::Polygon { coordinates: ends, .. } | Self::Disjoint(ends) => Some(*ends),
            Self::Order { .. } | Self::Cases => None,
        }
    }
}

impl Domain {
    /// Such a string runs to the end of its line.
    pub fn has_spaces(&self) -> bool {
        matches!(self, Self::String { alphabet, .. } if alphabet.has_space())
    }

    /// Its ranges of numbers or of lengths, as far as expressions give them.
    pub fn bounds(&self) -> &[Bounds] {
        match self {
            Self::Range { bounds, .. } | Self::String { length: bounds, .. } => std::slice::from_ref(bounds),
            Self::Ranges(ranges) => ranges,
            _ => &[],
        }
    }

    /// Whether its limits use a name for which `test` holds.
    pub fn uses(&self, test: &impl Fn(Slot) -> bool) -> bool {
        self.bounds().iter().any(|bounds| bounds.low.uses(test) || bounds.high.uses(test))
    }
}

impl Count {
    pub fn index(&self) -> Option<Slot> {
        if let CountKind::Indexed { index, .. } = self.kind { Some(index) } else { None }
    }

    /// The expression of the greatest count, or of the last index.
    pub fn high(&self) -> &Expr {
        match &self.kind {
            CountKind::Exact(high) => high,
            CountKind::Unstated(bounds) | CountKind::Indexed { range: bounds, .. } => &bounds.high,
        }
    }
}

impl GraphKind {
    pub fn is_directed(self) -> bool {
        matches!(self, Self::Digraph | Self::Dag)
    }
}

impl Order {
    pub fn word(self) -> &'static str {
        match self {
            Self::Distinct => "distinct",
            Self::Sorted => "sorted",
            Self::Increasing => "increasing",
        }
    }
}

impl If {
    pub fn branch(&self, choice: usize) -> &[Statement] {
        if choice == 0 { &self.then } else { &self.otherwise }
    }
}

/// Calls `visit` on each statement at any depth, in the order written.
pub fn for_each_statement<'a>(body: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in body {
        visit(statement);
        match statement {
            Statement::Repeat(repeat) => for_each_statement(&repeat.body, visit),
            Statement::OneOf(one_of) => {
                one_of
                    .alternatives
                    .iter()
                    .for_each(|alternative| for_each_statement(&alternative.body, visit));
            }
            Statement::If(branch) => {
                for_each_statement(&branch.then, visit);
                for_each_statement(&branch.otherwise, visit);
            }
            _ => {}
        }
    }
}

/// Calls `visit` on each field that has names, at any depth, in the order written.
pub fn for_each_field<'a>(body: &'a [Statement], visit: &mut impl FnMut(&'a Values)) {
    for_each_statement(body, &mut |statement| {
        if let Statement::Line(line) = statement {
            line.values().for_each(&mut *visit);
        }
    });
}

/// Whether the block reads a line, at any depth.
pub fn has_line(body: &[Statement]) -> bool {
    let mut found = false;
    for_each_statement(body, &mut |statement| found |= matches!(statement, Statement::Line(_)));
    found
}
