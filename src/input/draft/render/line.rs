//! Writes the fields of a line.

use super::role::ValueRole;
use super::{Guesses, Renderer};
use crate::input::draft::column::{TokenColumn, vertices};
use crate::input::draft::domain::{self, quoted, round_above};
use crate::input::draft::outline::{DraftCount, Var, rows_of};

/// So many values have to stay within a size before that is taken for their limit.
const ENOUGH_VALUES: usize = 3;

/// A target and its domain.
type Field = (String, String);

impl Renderer<'_> {
    pub(super) fn line(&mut self, at: usize, singles: usize, array: Option<DraftCount>) {
        let columns = TokenColumn::of_line(self.fit, at);
        let edges = vertices(self.fit, at).filter(|_| self.guesses == Guesses::Structure);
        let is_row = rows_of(self.fit.steps, at).is_some();
        let mut fields: Vec<Field> = Vec::new();
        for (nth, column) in columns[..singles].iter().enumerate() {
            let var = Var { step: at, nth };
            let role = self.roles.of(var);
            let domain = match edges {
                Some((size, base)) if nth < 2 => self.names.places(size, base),
                _ if role.is_some() => domain::numbers(column).unwrap_or_default(),
                _ => self.domain(column, is_row && nth == 0 && singles > 1),
            };
            let is_text = !domain.contains("..") || domain.starts_with("string");
            let preferred = match (role, edges) {
                (Some(role), _) => role.names(),
                (_, Some(_)) if nth < 3 => ["u from", "v to", "w cost"][nth],
                _ if domain.starts_with('"') => "kind word",
                _ if is_text && is_row && singles == 1 && column.stated_length().is_some() => "row",
                _ if is_text => "s t word",
                _ if is_row => "x y z w c d e f",
                _ if self.fit.steps.len() == 1 && singles == 1 => "n",
                _ if columns.len() > 1 && self.roles.of(Var { nth: 0, ..var }).is_some() => "k x y z",
                _ => "a b c d e f g",
            };
            let name = self.names.declare(var, preferred);
            if preferred == "row" {
                self.require_unique_marks(at, &name, column);
            }
            fields.push((name, domain));
        }
        if edges.is_none() && is_row {
            self.order_last_pair(&mut fields, &columns[..singles]);
        }
        fields.extend(array.map(|count| self.array(&columns[singles], count, is_row)));
        self.put(&joined(fields));
    }

    pub(super) fn kinds(&mut self, at: usize) {
        self.put("one of {  # add the kinds that the samples lack");
        for (tag, columns) in TokenColumn::of_kinds(self.fit, at) {
            // Each name is declared once, so that alternatives may differ in kind.
            let field = |column| (self.names.fresh("x y z a b c d e f g"), self.domain(column, false));
            let mut fields: Vec<Field> = columns.iter().map(field).collect();
            self.order_last_pair(&mut fields, &columns);
            let tag = tag.integer().map_or_else(|| quoted(tag.text), |tag| tag.to_string());
            let rest = if fields.is_empty() { String::new() } else { format!(", {}", joined(fields)) };
            self.put(&format!("  {tag}{rest}"));
        }
        self.put("}");
    }

    fn array(&mut self, column: &TokenColumn, count: DraftCount, is_row: bool) -> Field {
        let name = self.names.fresh(if is_row { "row a b" } else { "a b c d" });
        let lengths = || column.cells.iter().map(|(tokens, _)| tokens.len());
        let length = match count {
            DraftCount::Round => self.blocks.last().map(|block| block.index.clone()),
            _ => self.names.count(count),
        };
        let length =
            length.unwrap_or_else(|| format!("1..{}", round_above(lengths().max().unwrap_or(1) as i128)));
        let mut domain = self.domain(column, false);
        let lists =
            column.cells.iter().map(|(tokens, _)| tokens.iter().map(|token| token.integer()).collect());
        let lists: Option<Vec<Vec<i128>>> = lists.collect();
        if let Some(lists) = lists.filter(|_| self.guesses == Guesses::Structure) {
            let are_parents =
                |list: &Vec<i128>| list.iter().zip(1..).all(|(&parent, last)| (1..=last).contains(&parent));
            let size = count.offset();
            if let Some((size, -1)) = size.filter(|_| lists.iter().all(are_parents)) {
                let (index, size) = (self.names.fresh("i j"), self.names.plus(size, 0));
                return (format!("{name}[{index} in 2..{size}]"), format!("1..{index}-1"));
            }
            let full = size
                .filter(|&(_, plus)| plus == 0)
                .and_then(|(size, _)| Some((size, column.base_within(size)?)));
            match (domain::order(&lists, full.is_some()), full) {
                (Some(order), Some((size, base))) => {
                    domain = format!("{} {order}", self.names.places(size, base))
                }
                (Some(order), None) => domain = format!("{domain} {order}"),
                (None, _) => {}
            }
        }
        (format!("{name}[{length}]"), domain)
    }

    fn domain(&self, column: &TokenColumn, leads_line: bool) -> String {
        if let Some((var, plus)) = column.stated_length() {
            return domain::string(column, Some(self.names.plus(var, plus)));
        }
        let numbers = || self.places(column).or_else(|| domain::numbers(column));
        numbers()
            .or_else(|| domain::choice(column, leads_line))
            .unwrap_or_else(|| domain::string(column, None))
    }

    /// `1..n`, if the values look like places in something of that size.
    fn places(&self, column: &TokenColumn) -> Option<String> {
        let values = column.integers().filter(|_| self.guesses == Guesses::Structure)?;
        (values.len() >= ENOUGH_VALUES && values.iter().any(|&value| value > 1)).then_some(())?;
        let is_size = |var: &&Var| matches!(self.roles.of(**var), Some(ValueRole::Size));
        column
            .scope
            .iter()
            .filter(is_size)
            .find_map(|&size| Some(self.names.places(size, column.base_within(size)?)))
    }

    /// `l r: 1..n sorted`
    fn order_last_pair(&mut self, fields: &mut Vec<Field>, columns: &[TokenColumn]) {
        let [.., first, second] = columns else { return };
        let Some((left, right)) = first.integers().zip(second.integers()) else { return };
        let is_range = left.len() > 1 && left.iter().zip(&right).all(|(left, right)| left <= right);
        let size = first.scope.iter().find(|&&size| {
            self.roles.of(size) == Some(ValueRole::Size)
                && [first, second].iter().all(|end| end.base_within(size) == Some(1))
        });
        if let Some(&size) = size.filter(|_| is_range && self.guesses == Guesses::Structure) {
            fields.truncate(fields.len() - 2);
            fields.push((
                ["l", "r"].map(|name| self.names.fresh(name)).join(" "),
                format!("{} sorted", self.names.places(size, 1)),
            ));
        }
    }
}

/// Neighbours with the same domain share it.
fn joined(mut fields: Vec<Field>) -> String {
    fields.dedup_by(|(name, domain), (names, shared)| {
        let is_shared = domain == shared && !domain.ends_with("sorted") && !domain.ends_with("distinct");
        if is_shared {
            *names += &format!(" {name}");
        }
        is_shared
    });
    fields.iter().map(|(names, domain)| format!("{names}: {domain}")).collect::<Vec<_>>().join(", ")
}
