//! Says which values break a `require`.

use super::fault::{Problem, quoted};
use crate::spec::{Arity, Column, Env, Expr, Kind, Node, Reduce, show_number};

pub fn unmet<'s>(env: &Env, condition: &'s Expr) -> Problem<'s> {
    let broken =
        condition.conjuncts().into_iter().find(|part| env.holds(part) == Ok(false)).unwrap_or(condition);
    Problem::Unmet { condition: broken, facts: facts(env, broken) }
}

/// Such as "`sum(n)` is 7" and "`p[3]` is 25".
fn facts(env: &Env, condition: &Expr) -> Vec<String> {
    let truths = match &condition.node {
        Node::Reduce(Reduce::All, truths) => truths,
        _ => condition,
    };
    let element =
        env.values(truths).ok().and_then(|truths| truths.numbers().iter().position(|&truth| truth == 0));
    let mut facts = Vec::new();
    collect_facts(env, truths, element.unwrap_or(0), &mut facts);
    facts.dedup();
    facts
}

fn collect_facts(env: &Env, expr: &Expr, element: usize, facts: &mut Vec<String>) {
    match &expr.node {
        Node::Constant(_) | Node::Text(_) => {}
        Node::Member(item, _) => facts.extend(item.iter().filter_map(|part| fact(env, part, element))),
        Node::Unary(..) | Node::Binary(..) if expr.kind == Kind::Truth => {
            expr.children().for_each(|child| collect_facts(env, child, element, facts));
        }
        _ if expr.kind == Kind::Truth => {}
        _ => facts.extend(fact(env, expr, element)),
    }
}

fn fact(env: &Env, expr: &Expr, element: usize) -> Option<String> {
    let written = env.spec().excerpt(expr.span);
    let (name, at) = match (expr.arity, expr.name()) {
        (Arity::One | Arity::Optional, _) => (written.into(), 0),
        (Arity::List, Some(_)) => (format!("{written}[{}]", element + 1), element),
        (Arity::List, None) => (format!("({written})[{}]", element + 1), element),
    };
    let value = match env.values(expr).ok().filter(|values| at < values.len())? {
        Column::Numbers(numbers) => show_number(numbers[at], expr.kind.decimals()),
        Column::Texts(texts) => quoted(&texts.get(at).iter().collect::<String>()),
    };
    Some(format!("`{name}` is {value}"))
}
