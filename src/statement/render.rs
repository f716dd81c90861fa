//! Writes a layout and the claims about it as a description.

use super::claims::{Claim, GraphWord};
use super::domains::{Domain, domains};
use super::formula::Formula;
use super::layout::{Item, Rounds, Step};
use super::variables::{Context, Variables};
use crate::input::quoted;
use crate::spec::Order;

struct Renderer<'a> {
    variables: &'a Variables<'a>,
    claims: &'a [&'a Claim],
    domains: Vec<Domain>,
    /// Conditions that the order of a field holds instead.
    absorbed: Vec<String>,
}

/// With a sentence for each guess. `None` if a count names what the layout does not have.
pub fn render(variables: &Variables, claims: &[&Claim]) -> Option<(String, Vec<String>)> {
    let (domains, mut guesses) = domains(variables, claims);
    guesses.extend(claims.iter().filter_map(|claim| match claim {
        Claim::Guess { text, .. } => Some(format!("`{text}` is a guess.")),
        _ => None,
    }));
    let mut renderer = Renderer { variables, claims, domains, absorbed: Vec::new() };
    let (mut lines, mut open): (Vec<String>, Vec<(usize, usize)>) = (Vec::new(), Vec::new());
    for (at, step) in variables.steps.iter().enumerate() {
        let indent = "  ".repeat(open.len());
        match step {
            Step::Line(items) => lines.push(indent + &renderer.line(items, [at, 0])?),
            Step::OneOf(forms) => {
                lines.push(format!("{indent}one of {{"));
                for (choice, items) in forms.iter().enumerate() {
                    lines.push(format!("{indent}  {}", renderer.line(items, [at, choice])?));
                }
                lines.push(indent + "}");
            }
            Step::Open { .. } => {
                open.push((at, lines.len()));
                lines.push(String::new());
            }
            Step::Close => {
                let (block, start) = open.pop()?;
                lines
                    .extend(renderer.conditions(Some(block)).map(|condition| format!("{indent}{condition}")));
                let (indent, body) = ("  ".repeat(open.len()), lines.split_off(start + 1));
                let (head, after) = renderer.head(block, &body)?;
                lines[start] = format!("{indent}{head} {{");
                match &body[..] {
                    [only] => lines[start] += &format!(" {} }}", only.trim_start()),
                    _ => lines.extend(body.into_iter().chain([format!("{indent}}}")])),
                }
                lines.extend(after.into_iter().map(|line| format!("{indent}{line}")));
            }
        }
    }
    lines.extend(renderer.conditions(None).cloned());
    Some((lines.join("\n") + "\n", guesses))
}

fn literal(token: &str) -> String {
    if token.parse::<i64>().is_ok_and(|value| value.to_string() == token) {
        token.into()
    } else {
        quoted(token)
    }
}

impl Renderer<'_> {
    fn conditions(&self, wanted: Option<usize>) -> impl Iterator<Item = &String> {
        let own = self.claims.iter().enumerate().filter(|(nth, claim)| !self.claims[..*nth].contains(claim));
        own.filter_map(move |(_, claim)| {
            if let Claim::Condition { block, text } | Claim::Guess { block, text } = claim {
                (*block == wanted && !self.absorbed.contains(text)).then_some(text)
            } else {
                None
            }
        })
    }

    /// A count before the value numbered `before`. A list of counts gives that of the current round.
    fn count(
        &self,
        count: &Formula,
        first: Option<&Formula>,
        has_index: bool,
        before: usize,
    ) -> Option<String> {
        let write = |formula: &Formula| {
            self.variables.write(formula, Context { before: Some(before), ..Context::default() })
        };
        let written = write(count)?;
        if let [list] = written
            .plain
            .iter()
            .chain(&written.whole)
            .filter(|&&nth| self.variables.all[nth].is_array())
            .collect::<Vec<_>>()[..]
        {
            return Some(format!("{}[i]", self.variables.all[*list].name));
        }
        let first = first.and_then(Formula::integer).unwrap_or(1);
        Some(if has_index {
            format!("i in {first}..{}", write(&count.clone().plus(first - 1))?.text)
        } else {
            written.text
        })
    }

    fn line(&mut self, items: &[Item], [step, choice]: [usize; 2]) -> Option<String> {
        let mut fields: Vec<(String, Option<(usize, Domain)>)> = Vec::new();
        for (place, item) in items.iter().enumerate() {
            let Some(nth) = self.variables.all.iter().position(|own| own.place == [step, choice, place])
            else {
                fields.push((literal(item.literal.as_ref()?), None));
                continue;
            };
            let (own, mut domain) = (&self.variables.all[nth], self.domains[nth].clone());
            let mut target = own.name.clone();
            if let Some(length) = item.length.as_ref().filter(|_| own.is_array()) {
                target += &format!(
                    "[{}]",
                    self.count(
                        length,
                        item.first.as_ref(),
                        domain.has_index && self.variables.rows_of(nth).is_none(),
                        nth
                    )?
                );
                let orders: Vec<Order> = self
                    .claims
                    .iter()
                    .filter_map(|claim| {
                        if let Claim::Order(list, order) = claim {
                            (*list == nth).then_some(*order)
                        } else {
                            None
                        }
                    })
                    .collect();
                domain.words.extend(strongest(&orders).map(Order::word));
            }
            match fields.last_mut() {
                Some((names, Some((last, shared))))
                    if !own.is_array()
                        && !names.contains('[')
                        && let Some(joint) = self.joint(*last, shared, nth, names.contains(' ')) =>
                {
                    (*names, *last, *shared) = (format!("{names} {target}"), nth, joint);
                }
                _ => fields.push((target, Some((nth, domain)))),
            }
        }
        Some(
            fields
                .iter()
                .map(|(names, domain)| {
                    domain.as_ref().map_or(names.clone(), |(_, domain)| format!("{names}: {}", domain.text()))
                })
                .collect::<Vec<_>>()
                .join(", "),
        )
    }

    /// The domain of neighbours that can share one, with the order that they have.
    fn joint(&mut self, last: usize, shared: &Domain, next: usize, is_several: bool) -> Option<Domain> {
        let (own, names) =
            (self.domains[next].clone(), [last, next].map(|nth| self.variables.all[nth].name.clone()));
        let apart = [
            format!("require {} != {}", names[0], names[1]),
            format!("require {} != {}", names[1], names[0]),
        ];
        let is_apart = self
            .claims
            .iter()
            .any(|claim| matches!(claim, Claim::Condition { text, .. } if apart.contains(text)));
        let is_in_order = shared.words.iter().any(|word| ["sorted", "increasing", "distinct"].contains(word));
        let with = |order: Order| Domain { words: vec![order.word()], ..shared.clone() };
        if own == *shared && (is_several || !is_apart || !own.words.is_empty()) {
            return Some(own);
        }
        if is_several
            || is_in_order
            || !own.words.is_empty()
            || !shared.words.is_empty()
            || own.ends[1] != shared.ends[1]
            || own.is_range() != shared.is_range()
        {
            return None;
        }
        let other_lows: Vec<&String> =
            own.ends[0].iter().filter(|low| !shared.ends[0].contains(low)).collect();
        let order = match &other_lows[..] {
            [] if own == *shared => Order::Distinct,
            [low] if own.is_range() && **low == format!("{}+1", names[0]) => Order::Increasing,
            [low] if own.is_range() && **low == names[0] => {
                if is_apart {
                    Order::Increasing
                } else {
                    Order::Sorted
                }
            }
            _ => return None,
        };
        self.absorbed.extend(apart);
        Some(with(order))
    }

    /// With the lines that follow the block.
    fn head(&self, block: usize, body: &[String]) -> Option<(String, Vec<String>)> {
        let Step::Open { rounds, are_cases } = &self.variables.steps[block] else { return None };
        let inside: Vec<usize> = (0..self.variables.all.len())
            .filter(|&nth| self.variables.all[nth].path.contains(&block))
            .collect();
        let uses_index = |line: &String| {
            !line.contains("i in ")
                && self.variables.all.iter().all(|own| own.name != "i")
                && line.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == "i")
                && !line.starts_with(&"  ".repeat(self.variables.all[inside[0]].path.len() + 1))
        };
        let (count, mut after) = match rounds {
            Rounds::Counted { count, first } => (
                self.count(
                    count,
                    first.as_ref(),
                    !inside.is_empty() && body.iter().any(uses_index),
                    *inside.first()?,
                )?,
                Vec::new(),
            ),
            Rounds::Until(last) => (
                "1..100".into(),
                Vec::from_iter(
                    last.as_ref().map(|line| line.split(' ').map(literal).collect::<Vec<_>>().join(", ")),
                ),
            ),
        };
        let mut orders: Vec<(Vec<usize>, Vec<Order>)> = Vec::new();
        for claim in self.claims {
            if let Claim::RoundOrder { block: own, order, keys } = claim
                && *own == block
            {
                match orders.iter_mut().find(|(known, _)| known == keys) {
                    Some((_, known)) => known.push(*order),
                    None => orders.push((keys.clone(), vec![*order])),
                }
            }
        }
        let has = |word: GraphWord| self.claims.contains(&&Claim::Graph(block, word));
        let are_edges_distinct = orders.iter().any(|(keys, _)| inside.len() > 1 && keys[..] == inside[..2]);
        let (is_ordered, is_apart) =
            (body[0].contains("increasing"), body[0].contains("distinct") || has(GraphWord::NoLoops));
        let is_simple = has(GraphWord::Simple)
            || has(GraphWord::NoRepeatedEdges)
            || (are_edges_distinct && (is_ordered || is_apart));
        let is_directed = has(GraphWord::Directed)
            || (are_edges_distinct
                && !is_ordered
                && !has(GraphWord::Simple)
                && !has(GraphWord::NoRepeatedEdges));
        let kind = if has(GraphWord::Acyclic) && has(GraphWord::Directed) {
            "dag"
        } else if is_directed {
            "digraph"
        } else {
            "graph"
        };
        let graph = match () {
            () if has(GraphWord::Tree) => Some("tree".into()),
            () if self.claims.contains(&&Claim::Polygon(block)) => Some("convex polygon".into()),
            () if [GraphWord::Simple, GraphWord::NoRepeatedEdges, GraphWord::Connected]
                .into_iter()
                .any(has)
                || kind == "dag" =>
            {
                Some(format!(
                    "{}{}{kind}",
                    if is_simple { "simple " } else { "" },
                    if has(GraphWord::Connected) { "connected " } else { "" }
                ))
            }
            () => None,
        };
        let names = |keys: &[usize]| {
            keys.iter().map(|&key| self.variables.all[key].name.as_str()).collect::<Vec<_>>().join(", ")
        };
        orders.sort_by_key(|(keys, _)| std::cmp::Reverse(keys.len()));
        let mut orders = orders.iter().filter_map(|(keys, orders)| Some((keys, strongest(orders)?)));
        let shape = graph
            .or_else(|| orders.next().map(|(keys, order)| format!("{}({})", order.word(), names(keys))))
            .or(are_cases.then(|| "cases".into()));
        for (keys, order) in orders.filter(|(keys, _)| keys.len() == 1) {
            let (name, sign) = (names(keys), if order == Order::Sorted { "<=" } else { "<" });
            after.push(if order == Order::Distinct {
                format!("require distinct({name})")
            } else {
                format!("repeat i in 2..len({name}) {{ require {name}[i-1] {sign} {name}[i] }}")
            });
        }
        if has(GraphWord::NoLoops) && !is_simple && !has(GraphWord::Tree) && inside.len() > 1 {
            after.push(format!("require {}", names(&inside[..2]).replace(", ", " != ")));
        }
        Some((
            format!("repeat {count}{}", shape.map(|shape| format!(" as {shape}")).unwrap_or_default()),
            after,
        ))
    }
}

fn strongest(orders: &[Order]) -> Option<Order> {
    let is_increasing = orders.contains(&Order::Increasing)
        || (orders.contains(&Order::Sorted) && orders.contains(&Order::Distinct));
    if is_increasing { Some(Order::Increasing) } else { orders.first().copied() }
}
