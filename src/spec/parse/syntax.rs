//! A description as it is written, before names and types are checked.

use crate::spec::{Binary, Comparison, GraphKind, Order, Span, Unary};

#[derive(Debug, Clone, Copy)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

pub enum Statement<'a> {
    Line(Line<'a>),
    Let(Name<'a>, Term<'a>),
    Require(Term<'a>),
    Repeat(Repeat<'a>),
    OneOf(Vec<Line<'a>>, Span),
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
    pub order: Option<Order>,
    pub span: Span,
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
    Range { range: Range<'a>, decimals: Option<u32>, filter: Filter<'a> },
    Choice(Vec<Literal>),
    String { length: Range<'a>, characters: String, span: Span },
    Pattern(String, Span),
}

pub enum Filter<'a> {
    All,
    Prime,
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
    Subscript(Box<Term<'a>>, Box<Term<'a>>),
}

impl Range<'_> {
    pub fn span(&self) -> Span {
        self.low.span.to(self.high.span)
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
