//! A description as it is written, before names and types are checked.

use crate::spec::{Binary, Comparison, GraphKind, NumberRule, Order, Span, StringRule, Unary};

#[derive(Debug, Clone, Copy)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

pub enum Statement<'a> {
    Line(Line<'a>),
    Let(Name<'a>, Term<'a>),
    Var(Name<'a>, Term<'a>),
    /// `var held = [1, 2]`
    VarList(Name<'a>, Vec<Term<'a>>),
    Assign(Name<'a>, Term<'a>),
    Add(Term<'a>, Name<'a>),
    Remove(Term<'a>, Name<'a>, Span),
    Require(Term<'a>),
    Repeat(Box<Repeat<'a>>),
    OneOf(Vec<(Vec<Statement<'a>>, Span)>, Span),
    If(Term<'a>, Vec<Statement<'a>>, Vec<Statement<'a>>),
}

pub struct Line<'a> {
    pub fields: Vec<Field<'a>>,
    pub span: Span,
}

pub enum Field<'a> {
    Literal(Literal),
    Values(Box<Values<'a>>),
}

pub enum Literal {
    Integer(i128),
    Text(String),
}

pub struct Values<'a> {
    pub targets: Vec<Target<'a>>,
    pub domain: Domain<'a>,
    pub membership: Option<Membership<'a>>,
    pub order: Option<Order>,
    pub except: Option<Literal>,
    pub span: Span,
}

#[derive(Clone)]
pub struct Membership<'a> {
    pub list: Term<'a>,
    pub is_inside: bool,
}

pub struct Target<'a> {
    pub name: Name<'a>,
    pub array: Option<Count<'a>>,
    pub span: Span,
}

pub enum Count<'a> {
    Exact(Term<'a>),
    Unstated(Range<'a>),
    Indexed(Name<'a>, Range<'a>),
}

pub struct Range<'a> {
    pub low: Term<'a>,
    pub high: Term<'a>,
}

pub enum Domain<'a> {
    Range {
        range: Range<'a>,
        decimals: Decimals,
        filter: Filter<'a>,
    },
    Choice(Vec<Literal>),
    Ranges(Vec<Range<'a>>, Decimals),
    String {
        length: Range<'a>,
        characters: String,
        span: Span,
        rule: Option<&'static dyn StringRule>,
    },
    Pattern(String, Span),
    /// Only the field's membership is given.
    Any,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Decimals {
    None,
    /// After `decimals`.
    Stated(u32),
    /// By the way an end is written, as in `1.00..6.00`.
    Implied(u32),
}

pub enum Filter<'a> {
    All,
    Rule(&'static dyn NumberRule),
    Step(Term<'a>),
}

pub struct Repeat<'a> {
    pub count: Count<'a>,
    pub shape: Option<Shape<'a>>,
    pub body: Vec<Statement<'a>>,
    pub span: Span,
}

pub enum Shape<'a> {
    Order(Order, Option<Vec<Name<'a>>>),
    Graph { kind: GraphKind, simple: bool, connected: bool },
    Polygon { is_convex: bool },
    Disjoint([Name<'a>; 2]),
    Cases,
}

#[derive(Clone)]
pub struct Term<'a> {
    pub form: Form<'a>,
    pub span: Span,
}

#[derive(Clone)]
pub enum Form<'a> {
    /// In units of 10^-decimals.
    Number {
        value: i128,
        decimals: u32,
    },
    Text(String),
    Name(Name<'a>),
    Unary(Unary, Box<Term<'a>>),
    Binary(Binary, Box<Term<'a>>, Box<Term<'a>>),
    Chain(Box<Term<'a>>, Vec<(Comparison, Term<'a>)>),
    Call(Name<'a>, Vec<Term<'a>>),
    Tuple(Vec<Term<'a>>),
    Member(Box<Term<'a>>, Box<Membership<'a>>),
    Subscript(Box<Term<'a>>, Box<Term<'a>>),
}

impl Range<'_> {
    pub fn span(&self) -> Span {
        self.low.span.to(self.high.span)
    }
}

impl<'a> Term<'a> {
    /// The parts of a tuple, or else itself.
    pub fn item(&self) -> &[Term<'a>] {
        if let Form::Tuple(parts) = &self.form { parts } else { std::slice::from_ref(self) }
    }
}

/// Calls `visit` on each statement at any depth, in the order written.
pub fn for_each_statement<'s, 'a>(body: &'s [Statement<'a>], visit: &mut impl FnMut(&'s Statement<'a>)) {
    for statement in body {
        visit(statement);
        match statement {
            Statement::Repeat(repeat) => for_each_statement(&repeat.body, visit),
            Statement::OneOf(alternatives, _) => {
                alternatives.iter().for_each(|(body, _)| for_each_statement(body, visit))
            }
            Statement::If(_, then, otherwise) => {
                [then, otherwise].into_iter().for_each(|body| for_each_statement(body, visit))
            }
            _ => {}
        }
    }
}

impl Literal {
    pub fn token(&self) -> String {
        match self {
            Self::Integer(value) => value.to_string(),
            Self::Text(text) => text.clone(),
        }
    }
}
