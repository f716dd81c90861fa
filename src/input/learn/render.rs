//! Writes a hypothesis as a description.

use super::hypothesis::{FieldKind, Hypothesis, Relation};
use crate::input::quoted;
use crate::spec::{Count, Field, Line, Slot, Statement, show_number};

pub fn description(hypothesis: &Hypothesis) -> String {
    block(hypothesis, hypothesis.layout.body()).join("\n") + "\n"
}

/// `2e5` for 200000.
pub fn number(value: i128) -> String {
    let digits = value.to_string();
    let start = digits.trim_end_matches('0');
    match digits.len() - start.len() {
        zeros @ 5.. => format!("{start}e{zeros}"),
        _ => digits,
    }
}

fn block(hypothesis: &Hypothesis, body: &[Statement]) -> Vec<String> {
    let inner = |body| block(hypothesis, body).into_iter().map(|line| format!("  {line}"));
    let requires = |slots: Vec<Slot>| {
        hypothesis.relations.iter().filter_map(move |relation| match relation {
            Relation::Require { after, condition } if slots.contains(after) => {
                Some(format!("require {condition}"))
            }
            _ => None,
        })
    };
    let mut lines = Vec::new();
    for statement in body {
        match statement {
            Statement::Line(own) => {
                lines.push(line(hypothesis, own));
                lines.extend(requires(own.values().flat_map(|it| &it.targets).map(|it| it.slot).collect()));
            }
            Statement::Repeat(repeat) => {
                let shape = match hypothesis.shape_of(repeat.count.slot) {
                    Some(Relation::Shape { text, .. }) => format!(" as {text}"),
                    _ => String::new(),
                };
                lines.push(format!("repeat {}{shape} {{", count(hypothesis, &repeat.count)));
                lines.extend(
                    inner(&repeat.body).chain(["}".to_owned()]).chain(requires(vec![repeat.count.slot])),
                );
            }
            Statement::OneOf(one_of) => {
                lines.push("one of {".to_owned());
                for alternative in &one_of.alternatives {
                    lines.push(match &block(hypothesis, &alternative.body)[..] {
                        [only] => format!("  {only}"),
                        all => format!("  {{ {} }}", all.join("; ")),
                    });
                }
                lines.push("}".to_owned());
            }
            _ => {}
        }
    }
    lines
}

fn count(hypothesis: &Hypothesis, count: &Count) -> String {
    if hypothesis.fields.contains_key(&count.slot) {
        return range(hypothesis, count.slot);
    }
    hypothesis.layout.excerpt(count.span).to_owned()
}

fn line(hypothesis: &Hypothesis, line: &Line) -> String {
    let of_field = |field: &Field| match field {
        Field::Literal(token) => {
            vec![if token.parse::<i128>().is_ok() { token.clone() } else { quoted(token) }]
        }
        Field::Values(values) => Vec::from_iter(values.targets.iter().map(|target| {
            let length = target.array.as_ref().map(|array| format!("[{}]", count(hypothesis, array)));
            let order = order_of(hypothesis, target.slot).map(|word| format!(" {word}"));
            let (name, domain) = (&hypothesis.fields[&target.slot].name, domain(hypothesis, target.slot));
            format!("{name}{}: {domain}{}", length.unwrap_or_default(), order.unwrap_or_default())
        })),
    };
    line.fields.iter().flat_map(of_field).collect::<Vec<_>>().join(", ")
}

fn order_of(hypothesis: &Hypothesis, wanted: Slot) -> Option<&'static str> {
    hypothesis.relations.iter().find_map(|relation| match relation {
        Relation::Order { slot, word } if *slot == wanted => Some(*word),
        _ => None,
    })
}

fn domain(hypothesis: &Hypothesis, slot: Slot) -> String {
    let field = &hypothesis.fields[&slot];
    match &field.kind {
        FieldKind::Words(words) => words.clone(),
        FieldKind::Text { alphabet, length } => {
            let mut rest = alphabet.clone();
            let mut text = String::new();
            for class in ['a'..='z', 'A'..='Z', '0'..='9'] {
                if class.clone().all(|member| rest.contains(&member)) {
                    rest.retain(|member| !class.contains(member));
                    text.extend([*class.start(), '-', *class.end()]);
                }
            }
            // A dash stands for itself only at the end.
            let dash = rest.take(&'-');
            text.extend(rest.into_iter().chain(dash));
            format!(
                "string({}, {})",
                length.clone().unwrap_or_else(|| range(hypothesis, slot)),
                quoted(&text)
            )
        }
        &FieldKind::Number { decimals: decimals @ 1.. } => {
            let [low, high] = [field.range.0, field.range.1].map(|end| show_number(end, decimals));
            format!("{low}..{high} decimals {decimals}")
        }
        _ => hypothesis.vertices_of(slot).map_or_else(|| range(hypothesis, slot), str::to_owned),
    }
}

/// How many different values the field needs, if they must all differ.
fn values_needed(hypothesis: &Hypothesis, slot: Slot) -> Option<String> {
    let field = &hypothesis.fields[&slot];
    if order_of(hypothesis, slot).is_some_and(|word| word != "sorted") {
        return field.array.clone();
    }
    let block = *field.blocks.last()?;
    let is_column =
        matches!(hypothesis.shape_of(block)?, Relation::Shape { column: Some(own), .. } if *own == slot);
    let repeat = hypothesis.repeats().into_iter().find(|repeat| is_column && repeat.count.slot == block)?;
    Some(match hypothesis.fields.get(&block) {
        Some(unstated) => number(unstated.range.1),
        None => hypothesis.layout.excerpt(repeat.count.high().span).to_owned(),
    })
}

fn range(hypothesis: &Hypothesis, wanted: Slot) -> String {
    let bounds = |side: bool| {
        let mut all = Vec::from_iter(hypothesis.relations.iter().filter_map(|relation| match relation {
            Relation::Bound { slot, is_high, expr } if (*slot, *is_high) == (wanted, side) => {
                Some(expr.clone())
            }
            _ => None,
        }));
        // Of `n - 1`, `n` and `n + 1`, the first says all.
        let (mut seen, offsets) = (std::collections::BTreeSet::new(), [' ', '+', '-', '1']);
        all.retain(|expr| {
            let base = expr.split_once(' ').filter(|(_, rest)| rest.trim_matches(offsets).is_empty());
            let base = base.map_or(&**expr, |(name, _)| name).to_owned();
            seen.insert(base)
        });
        // Generating gets slow with many, and those left out only make a question less likely to be valid.
        all.truncate(if hypothesis.is_flexible { 2 } else { usize::MAX });
        all
    };
    let call = |name: &str, first: String, rest: &[String]| match rest {
        [] => first,
        _ => format!("{name}({first}, {})", rest.join(", ")),
    };
    let ((low, high), lows, highs) = (hypothesis.fields[&wanted].range, bounds(false), bounds(true));
    let (mut from, mut to) = (number(low), number(high));
    if hypothesis.is_flexible {
        if let Some(needed) = values_needed(hypothesis, wanted) {
            // A pinned end stays, and the values spread away from it, towards the samples' own.
            match hypothesis.pinned == Some(wanted) && high > 1 {
                true => from = format!("min({from}, {to} - ({needed}) + 1)"),
                false => to = format!("max({to}, {from} + ({needed}) - 1)"),
            }
        }
        if hypothesis.pinned != Some(wanted) {
            (from, to) = (call("min", from, &highs), call("max", to, &lows));
        }
        return format!("{}..{}", call("max", from, &lows), call("min", to, &highs));
    }
    // A constant adds nothing to a value whose own limit is no wider.
    let is_implied = |exprs: &[String], is_within: &dyn Fn((i128, i128)) -> bool| {
        let offsets = [("", 0), (" - 1", -1), (" + 1", 1)];
        hypothesis.fields.values().any(|other| {
            offsets.iter().any(|(text, offset)| {
                exprs.contains(&format!("{}{text}", other.name))
                    && is_within((other.range.0 + offset, other.range.1 + offset))
            })
        })
    };
    let end = |name, constant, exprs: &[String], is_implied| match exprs {
        [first, rest @ ..] if is_implied => call(name, first.clone(), rest),
        _ => call(name, constant, exprs),
    };
    format!(
        "{}..{}",
        end("max", from, &lows, is_implied(&lows, &|other| other.0 >= low)),
        end("min", to, &highs, is_implied(&highs, &|other| other.1 <= high))
    )
}
