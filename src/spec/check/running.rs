//! Checks `var`, what changes one, and `in`.

use super::term::{Checked, mistyped};
use super::{Checker, describe};
use crate::spec::error::{Fault, fault};
use crate::spec::parse::syntax::{self, Name, Term};
use crate::spec::{Action, Arity, Expr, Kind, Node, Role, Slot, Span, Statement, Unary, Update};

/// What the items of a `var` list are taken to be. `[]` does not say, and a use may come before the first `add`.
#[derive(Clone, PartialEq)]
pub struct ItemKinds {
    /// One for each part of a tuple.
    pub kinds: Vec<Kind>,
    /// Whether an `add` has shown it.
    pub is_known: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn var(&mut self, name: Name<'a>, term: &Term<'a>) -> Result<Vec<Statement>, Fault> {
        let value = self.term(term)?;
        if value.arity != Arity::One {
            return self.var_list(name, std::slice::from_ref(term));
        }
        let slot = self.scope.declare(name, Role::Running, value.kind, Arity::One)?;
        Ok(vec![Statement::Update(Update { slot, action: Action::Set(value), span: name.span })])
    }

    pub(super) fn var_list(&mut self, name: Name<'a>, items: &[Term<'a>]) -> Result<Vec<Statement>, Fault> {
        let mut width = None;
        syntax::for_each_statement(self.description, &mut |statement| match statement {
            syntax::Statement::Add(item, list)
                if list.text == name.text && list.span.start > name.span.start =>
            {
                width = width.or(Some(item.item().len()));
            }
            _ => {}
        });
        let guess = ItemKinds { kinds: vec![self.reading.default_item; width.unwrap_or(1)], is_known: false };
        let kind = self.reading.lists.entry(name.span).or_insert(guess).kinds[0];
        let inside = self.scope.mark();
        let slot = self.scope.declare(name, Role::List, kind, Arity::List)?;
        let own = self.scope.enter_domain(inside);
        let mut actions = vec![Action::Clear];
        for item in items {
            actions.push(Action::Add(self.added(item, slot)?));
        }
        self.scope.leave_domain(inside, own);
        Ok(actions
            .into_iter()
            .map(|action| Statement::Update(Update { slot, action, span: name.span }))
            .collect())
    }

    pub(super) fn assignment(&mut self, name: Name<'a>, term: &Term<'a>) -> Result<Statement, Fault> {
        let slot = self.var_slot(name, Role::Running)?;
        let (kind, value) = (self.scope.slot(slot).kind, self.term(term)?);
        if value.arity == Arity::List {
            mistyped(&value, describe(kind, Arity::One), "use `sum(…)`, `max(…)` or one element")?;
        }
        let value =
            self.converted(value, kind, "a `var` keeps the kind and the places that it starts with")?;
        Ok(Statement::Update(Update { slot, action: Action::Set(value), span: name.span.to(term.span) }))
    }

    pub(super) fn addition(&mut self, item: &Term<'a>, list: Name<'a>) -> Result<Statement, Fault> {
        let slot = self.var_slot(list, Role::List)?;
        Ok(Statement::Update(Update { slot, action: Action::Add(self.added(item, slot)?), span: item.span }))
    }

    pub(super) fn removal(
        &mut self,
        item: &Term<'a>,
        list: Name<'a>,
        span: Span,
    ) -> Result<Statement, Fault> {
        let slot = self.var_slot(list, Role::List)?;
        let item = self.item(item, &self.item_kinds(slot))?;
        Ok(Statement::Update(Update { slot, action: Action::Remove(item), span }))
    }

    /// `x in held`
    pub(super) fn member(
        &mut self,
        item: &Term<'a>,
        membership: &syntax::Membership<'a>,
        span: Span,
    ) -> Checked {
        let (list, kinds) = self.list(&membership.list)?;
        let item = self.item(item, &kinds)?;
        let arity = item.iter().map(|part| part.arity).fold(Arity::One, Arity::max);
        let is_in = self.expr(Node::Member(item, Box::new(list)), Kind::Truth, arity, span);
        if membership.is_inside { Ok(is_in) } else { self.unary(Unary::Not, is_in, span) }
    }

    /// What follows `in`, and the kinds of its items.
    pub(super) fn list(&mut self, term: &Term<'a>) -> Result<(Expr, Vec<Kind>), Fault> {
        let mut list = self.term_or_any_list(term)?;
        if let Node::List(slot) = list.node {
            return Ok((list, self.item_kinds(slot)));
        }
        if list.arity == Arity::One || list.kind == Kind::Truth {
            let advice = "name an array or a `var` list; for the values of earlier rounds, `add` them to one";
            mistyped(&list, "a list", advice)?;
        }
        list.memo = Some(list.memo.unwrap_or_else(|| self.new_memo()));
        let kinds = vec![list.kind];
        Ok((list, kinds))
    }

    pub(super) fn item_kinds(&self, list: Slot) -> Vec<Kind> {
        self.reading.lists[&self.scope.slot(list).span].kinds.clone()
    }

    fn added(&mut self, item: &Term<'a>, list: Slot) -> Result<Vec<Expr>, Fault> {
        if !self.reading.lists[&self.scope.slot(list).span].is_known {
            let kinds =
                item.item().iter().map(|part| Ok(self.term(part)?.kind)).collect::<Result<Vec<_>, _>>()?;
            self.learn(list, kinds, item.span)?;
        }
        self.item(item, &self.item_kinds(list))
    }

    /// The first `add` or field says what the items are. If they were taken for something else, checking starts again.
    pub(super) fn learn(&mut self, list: Slot, kinds: Vec<Kind>, place: Span) -> Result<(), Fault> {
        let span = self.scope.slot(list).span;
        if self.reading.lists[&span].is_known {
            return Ok(());
        }
        self.reading.has_learnt = kinds != self.item_kinds(list);
        self.reading.lists.insert(span, ItemKinds { kinds, is_known: true });
        if self.reading.has_learnt {
            fault(place, "the kind of this list's items is not known", "")
        } else {
            Ok(())
        }
    }

    fn item(&mut self, item: &Term<'a>, kinds: &[Kind]) -> Result<Vec<Expr>, Fault> {
        if item.item().len() != kinds.len() {
            return wrong_width(item.span, item.item().len(), kinds.len());
        }
        let part = |(part, &kind)| {
            let part = self.term(part)?;
            self.converted(part, kind, "all items of a list are of one kind")
        };
        item.item().iter().zip(kinds).map(part).collect()
    }

    fn converted(&mut self, value: Expr, kind: Kind, advice: &str) -> Checked {
        match (value.kind, kind) {
            (Kind::Number { decimals: own }, Kind::Number { decimals }) if own <= decimals => {
                self.widened(value, decimals)
            }
            (own, _) if own == kind => Ok(value),
            _ => mistyped(&value, describe(kind, Arity::One), advice),
        }
    }

    fn var_slot(&self, name: Name, role: Role) -> Result<Slot, Fault> {
        let text = name.text;
        let declaration = format!("`var {text} = {}`", if role == Role::List { "[]" } else { "0" });
        let slot = match self.scope.resolve(name) {
            Ok(binding) => binding.slot,
            Err(unknown) if unknown.advice.starts_with("did you mean") => return Err(unknown),
            Err(unknown) => {
                let reading = if role == Role::List {
                    String::new()
                } else {
                    format!(", or read it with `{text}: 1..100`")
                };
                return Err(Fault {
                    advice: format!("declare it first with {declaration}{reading}"),
                    ..unknown
                });
            }
        };
        let (message, advice) = match self.scope.slot(slot).role {
            own if own == role => return Ok(slot),
            Role::List => ("is a list", "change it with `add` and `remove`".into()),
            Role::Running => {
                ("is not a list", format!("write `{text} = {text} + …`, or declare it with {declaration}"))
            }
            _ => (
                "is not a `var`, so it cannot change",
                format!("copy it with `var now = {text}`; to compare, write `require {text} == …`"),
            ),
        };
        fault(name.span, format!("`{text}` {message}"), advice)
    }
}

pub fn wrong_width<T>(span: Span, found: usize, wanted: usize) -> Result<T, Fault> {
    let values = |count: usize| if count == 1 { "one value".into() } else { format!("{count} values") };
    let message = format!("this is {}, but each item of the list is {}", values(found), values(wanted));
    fault(span, message, "a pair is written `add (u, v) to edges`, `(u, v) in edges` and `u v: in edges`")
}
