//! Finds the ends of each range, and the limits on totals.

use super::hypothesis::{FieldKind, Hypothesis, Relation};
use super::questions::{LARGEST_INPUT, Questions, Reply};
use super::render::{description, number};
use crate::spec::{Expr, Slot};

/// A validator that accepts this has no limit worth the name.
const UNLIMITED: i128 = 10i128.pow(20);
/// In tokens. Few problems limit a total to more.
const LARGEST_TOTAL: u64 = 2_500_000;

/// Widens each range of `learnt`, with the other values as in `context`. It gives the ends that were not found.
pub fn widen(context: &Hypothesis, learnt: &mut Hypothesis, questions: &Questions) -> Vec<String> {
    let mut guesses = Vec::new();
    for slot in Vec::from_iter(learnt.fields.keys().copied().filter(|&slot| learnt.has_range(slot))) {
        let field = learnt.fields[&slot].clone();
        let mut ask = |value: i128| match field.kind {
            FieldKind::Text { .. } if value < 1 => Reply::Impossible,
            _ if field.is_size && value < 0 => Reply::Impossible,
            _ => ask_pinned(context, learnt, (slot, value), questions),
        };
        let (high, is_high_found) = greatest(field.range.1, &mut ask);
        let (low, is_low_found) = greatest(-field.range.0, &mut |value| ask(-value));
        learnt.set_range(slot, (-low, high));
        for (end, _) in [("upper", is_high_found), ("lower", is_low_found)].iter().filter(|end| !end.1) {
            guesses.push(format!("No {end} limit of `{}` was found.", field.name));
        }
    }
    guesses
}

fn ask_pinned(
    context: &Hypothesis,
    learnt: &Hypothesis,
    (slot, value): (Slot, i128),
    questions: &Questions,
) -> Reply {
    let mut near = Hypothesis { pinned: Some(slot), is_flexible: true, ..context.clone() };
    near.set_range(slot, (value, value));
    let is_related = |&&(other, is_on_line): &&(Slot, bool)| {
        let names = |expr: &str| expr.split([' ', '(']).any(|word| word == learnt.fields[&other].name);
        let bounds = |it: &Relation| matches!(it, Relation::Bound { slot: own, expr, .. } if *own == slot && names(expr));
        is_on_line || learnt.relations.iter().any(bounds)
    };
    let scope = &learnt.fields[&slot].scope;
    let moved = |others: &mut dyn Iterator<Item = &(Slot, bool)>, to: i128| {
        let mut moved = near.clone();
        for (other, _) in others {
            let (low, high) = learnt.fields[other].range;
            moved.set_range(*other, (to.clamp(low, high), to.clamp(low, high)));
        }
        description(&moved)
    };
    // Where the values before it leave no room for this one, they are moved too.
    let reply = questions.ask(&description(&near), LARGEST_INPUT);
    if reply != Reply::Impossible {
        return reply;
    }
    let mut contexts =
        Vec::from([value, value + 1, value - 1].map(|to| moved(&mut scope.iter().filter(is_related), to)));
    contexts.push(moved(&mut scope.iter(), 1));
    contexts.dedup();
    let mut replies = contexts.iter().map(|text| questions.ask(text, LARGEST_INPUT));
    replies.find(|reply| *reply != Reply::Impossible).unwrap_or(Reply::Impossible)
}

/// The greatest accepted value from `known` on, and whether the next is known to be refused.
/// Limits are mostly round, so it fixes one digit at a time, and looks just above each.
fn greatest(mut known: i128, ask: &mut dyn FnMut(i128) -> Reply) -> (i128, bool) {
    let mut above = None;
    loop {
        match ask(known + 1) {
            Reply::Accepted if known < UNLIMITED => known += 1,
            reply => return (known, matches!(reply, Reply::Rejected | Reply::Impossible)),
        }
        while above.is_none() {
            let next = if known < 0 { 0 } else { 10i128.pow(known.max(1).ilog10() + 1) };
            match ask(next) {
                Reply::Accepted if next >= UNLIMITED => return (next, false),
                Reply::Accepted => known = next,
                Reply::TooLarge => return (known, false),
                // Many limits are one below a power of ten.
                _ if next - 1 > known && next <= 10_000 && ask(next - 1) == Reply::Accepted => {
                    return (next - 1, true);
                }
                _ => above = Some(next),
            }
        }
        let mut refused = above.unwrap_or(known + 1);
        if known > 0 && known == 10i128.pow(known.ilog10()) && ask(known + 1) != Reply::Accepted {
            return (known, true);
        }
        let unit = 10i128.pow((refused - known - 1).max(1).ilog10());
        loop {
            let (first, last) = (known.div_euclid(unit) + 1, (refused - 1).div_euclid(unit));
            if first > last {
                break;
            }
            let middle = (first + last).div_euclid(2) * unit;
            if ask(middle) == Reply::Accepted { known = middle } else { refused = middle }
        }
        above = Some(refused);
    }
}

/// Limits on the product of two sizes, and on a size over all rounds.
pub fn add_totals(learnt: &mut Hypothesis, questions: &Questions) {
    for (&slot, field) in learnt.fields.clone().iter().filter(|(_, it)| it.is_size && it.array.is_none()) {
        let amount = match field.kind {
            FieldKind::Count => continue,
            FieldKind::Text { .. } => format!("len({})", field.name),
            _ => field.name.clone(),
        };
        let before =
            field.scope.last().filter(|&&(other, is_on_line)| is_on_line && learnt.fields[&other].is_size);
        if let Some(&(other, _)) = before
            && let Some(total) = product_limit(learnt, slot, other, questions)
        {
            let condition = format!("{} * {amount} <= {}", learnt.fields[&other].name, number(total));
            learnt.relations.push(Relation::Require { after: slot, condition });
        }
        let repeat = learnt.repeats().into_iter().find(|repeat| field.blocks == [repeat.count.slot]);
        if let Some(repeat) = repeat
            && let Some(rounds) = Expr::name(repeat.count.high())
            && let Some(total) = product_limit(learnt, slot, rounds, questions)
        {
            let condition = format!("sum({amount}) <= {}", number(total));
            learnt.relations.push(Relation::Require { after: repeat.count.slot, condition });
        }
    }
}

/// With `full` at its greatest, how far its product with `other` can go, if `other` cannot reach its own.
fn product_limit(learnt: &Hypothesis, full: Slot, other: Slot, questions: &Questions) -> Option<i128> {
    let (most, (low, high)) = (learnt.fields[&full].range.1, learnt.fields.get(&other)?.range);
    let mut context = Hypothesis { pinned: Some(full), is_flexible: true, ..learnt.least() };
    context.set_range(full, (most, most));
    let mut ask = |value: i128| {
        context.set_range(other, (value, value));
        if value > high { Reply::TooLarge } else { questions.ask(&description(&context), LARGEST_TOTAL) }
    };
    if ask(high) == Reply::Accepted || ask(low.max(1)) != Reply::Accepted {
        return None;
    }
    let (reached, is_found) = greatest(low.max(1), &mut ask);
    (is_found && ask(reached + 1) == Reply::Rejected).then(|| reached * most)
}
