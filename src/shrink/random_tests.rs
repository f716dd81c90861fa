//! Whatever is generated, mutated, enumerated or shrunk from a random well-formed description is valid.

use std::collections::HashSet;
use std::sync::Arc;

use super::shrink;
use super::tests::Predicate;
use crate::fuzzing::{naming, rounds};
use crate::input::generate::{Generator, SourceConstants};
use crate::input::rng::Rng;
use crate::input::{Coverage, enumerate, figure, text_of, token_count, validate};
use crate::spec::{Source, Spec};

const INPUT_LIMIT: u64 = 5000;

#[derive(Default, Clone)]
struct Names {
    /// Small enough to be counts.
    sizes: Vec<String>,
    numbers: Vec<String>,
    arrays: Vec<String>,
    vars: Vec<String>,
    lists: Vec<String>,
}

struct Writer {
    rng: Rng,
    names: Names,
    declared: usize,
}

impl Writer {
    fn any(&mut self, options: &[&str]) -> String {
        self.rng.pick(options).to_owned()
    }

    fn known(&mut self, kind: fn(&Names) -> &Vec<String>) -> Option<String> {
        let names = kind(&self.names);
        names.get(self.rng.below(names.len())).cloned()
    }

    fn fresh(&mut self) -> String {
        self.declared += 1;
        format!("v{}", self.declared)
    }

    fn size(&mut self) -> String {
        let name = self.known(|names| &names.sizes).filter(|_| self.rng.percent(80));
        name.map_or(self.any(&["1", "2", "3", "5"]), |name| name + &self.any(&["", "", "", "-1", "+1", "*2"]))
    }

    fn number(&mut self) -> String {
        let list = self.known(|names| &names.arrays).or(self.known(|names| &names.lists));
        let number = match self.rng.below(6) {
            0 => list.map(|list| format!("{}({list})", self.any(&["sum", "len", "max", "min"]))),
            1 => self.known(|names| &names.vars),
            2 => Some(self.size()),
            3 => None,
            _ => self.known(|names| &names.numbers),
        };
        number.unwrap_or(self.any(&["0", "2", "4", "7", "30"]))
    }

    fn condition(&mut self) -> String {
        let (left, right, sign) =
            (self.number(), self.number(), self.any(&["<=", "<=", ">=", "!=", "<", "=="]));
        match (self.rng.below(10), self.known(|names| &names.arrays), self.known(|names| &names.lists)) {
            (0, ..) => format!("{} or {}", self.condition(), self.condition()),
            (1, ..) => format!("{left} % {} == 0", self.any(&["2", "3", &format!("max({right}, 1)")])),
            (2, Some(array), _) => format!("{array} {sign} {right}"),
            (3, Some(array), _) => self
                .any(&["distinct(_)", "any(_ > 1)", "count(distinct(_)) <= 2", "_[1] > 0"])
                .replace('_', &array),
            (4, _, Some(list)) => format!("{left} {} {list}", self.any(&["in", "not in"])),
            (5, ..) => format!("{left} + {right} {sign} {}", self.number()),
            _ => format!("{left} {sign} {right}"),
        }
    }

    fn field(&mut self) -> String {
        let (size, number) = (self.size(), self.number());
        let (kind, names) =
            (self.rng.below(10), (0..self.rng.pick(&[1, 1, 2])).map(|_| self.fresh()).collect::<Vec<_>>());
        let list = self.known(|names| &names.lists).or(self.known(|names| &names.arrays));
        let domain = match (kind, list) {
            (0..=2, _) => self.any(&["1..4", "0..3", "2..9", "1 | 2 | 4"]),
            (3, _) => self.any(&[
                "\"a\" | \"b\"",
                "string(1..3, \"ab\")",
                "string(_, \"()x\") balanced",
                "string(_, \"()\") balanced",
                "pattern(\"a[bc]{0,2}\")",
            ]),
            (4, _) => {
                self.any(&["2..30 prime", "0..20 step 3", "-3..2", "-1e9..1e9", "-1 | 1.._", "0 | 5..9"])
            }
            (5, _) => "0.0..1.5".into(),
            (6, Some(list)) => format!("in {list}"),
            (7, Some(list)) => format!("1..6 not in {list}"),
            _ => self.any(&["1.._", "0.._", &format!("{number}..{number}+3")]),
        };
        let array = self.rng.percent(35).then(|| self.size());
        let order = if array.is_some() || names.len() > 1 {
            self.any(&["", "", " distinct", " sorted", " increasing", " distinct except 1"])
        } else {
            String::new()
        };
        match (kind, &array) {
            (3 | 5, _) => {}
            (_, Some(_)) => self.names.arrays.extend(names.clone()),
            (0..=2, None) => self.names.sizes.extend(names.clone()),
            _ => {}
        }
        self.names
            .numbers
            .extend(names.iter().filter(|_| array.is_none() && !matches!(kind, 3 | 5)).cloned());
        let targets: Vec<String> = names
            .iter()
            .map(|name| array.as_ref().map_or(name.clone(), |size| format!("{name}[{size}]")))
            .collect();
        format!("{}: {}{order}", targets.join(" "), domain.replace('_', &size))
    }

    fn line(&mut self) -> String {
        if self.rng.percent(25) { format!("{}, {}", self.field(), self.field()) } else { self.field() }
    }

    fn block(&mut self, depth: usize) -> String {
        let outer = self.names.clone();
        let statements: Vec<String> = [self.line()]
            .into_iter()
            .chain((0..self.rng.below(if depth == 0 { 6 } else { 3 })).map(|_| self.statement(depth)))
            .collect();
        let inner = std::mem::replace(&mut self.names, outer);
        self.names.arrays.extend(inner.numbers.into_iter().skip(self.names.numbers.len()));
        statements.join("; ")
    }

    fn statement(&mut self, depth: usize) -> String {
        let (name, other, number, size) = (self.fresh(), self.fresh(), self.number(), self.size());
        match (
            self.rng.below(if depth < 2 { 16 } else { 9 }),
            self.known(|names| &names.vars),
            self.known(|names| &names.lists),
        ) {
            (0 | 1, ..) => format!("require {}", self.condition()),
            (2, ..) => {
                self.names.numbers.push(name.clone());
                format!("let {name} = {number} + 1")
            }
            (3, Some(var), _) => format!("{var} = {var} + {number}"),
            (3, ..) => {
                self.names.vars.push(name.clone());
                format!("var {name} = {number}")
            }
            (4 | 5, _, Some(list)) => format!("add {number} to {list}"),
            (6, _, Some(list)) => format!("{name}: in {list}; remove {name} from {list}"),
            (4..=6, ..) => {
                self.names.lists.push(name.clone());
                format!("var {name} = [{number}]")
            }
            (9 | 10, ..) => format!(
                "repeat {size}{} {{ {} }}",
                self.any(&["", "", " as distinct", " as sorted", " as cases"]),
                self.block(depth + 1)
            ),
            (11, ..) => {
                self.names.sizes.push(name.clone());
                let body = self.block(depth + 1);
                self.names.sizes.pop();
                format!("repeat {name} in 1..{size} {{ {body} }}")
            }
            (12, ..) => {
                let shape = self.any(&[
                    "graph",
                    "simple graph",
                    "dag",
                    "connected digraph",
                    "tree",
                    "convex polygon",
                    "simple polygon",
                    &format!("disjoint({name}, {other})"),
                ]);
                format!("repeat {size} as {shape} {{ {name} {other}: 1..{} }}", self.size() + "+2")
            }
            (13, ..) => format!(
                "repeat {size} {{ one of {{ {{ 1, {} }}; {{ 2, {} }}; {{ \"\"; 3 }} }} }}",
                self.block(depth + 1),
                self.block(depth + 1)
            ),
            (14, ..) => format!(
                "if {} {{ {} }} else {{ {} }}",
                self.condition(),
                self.block(depth + 1),
                self.block(depth + 1)
            ),
            (15, ..) => {
                self.names.numbers.push(name.clone());
                format!("one of {{ \"p\", {name}: 0..3; \"q\", {name}: 2..{size}+2 }}")
            }
            (7, ..) if let Some(array) = self.known(|names| &names.arrays) => {
                let sign = self.any(&[">", "<=", "!="]);
                format!(
                    "repeat {name} in 2..len({array}) {{ require {array}[{name}-1] {sign} {array}[{name}] }}"
                )
            }
            _ => self.line(),
        }
    }
}

/// Whether it gave any input.
fn holds_for(spec: &Spec, seed: u64) -> bool {
    let valid = |text: &[u8]| {
        validate(spec, text)
            .unwrap_or_else(|error| panic!("{error} in {:?}", text.escape_ascii().to_string()))
    };
    let mut inputs = enumerate(spec).plain(12, None);
    let listed: HashSet<Vec<u8>> = inputs.by_ref().take(20).collect();
    let mut coverage = Coverage::new(spec);
    listed.iter().for_each(|text| coverage.record(spec, &valid(text)));
    let Ok(generator) = Generator::new(spec.clone(), SourceConstants::default(), INPUT_LIMIT) else {
        assert!(listed.is_empty(), "it was refused, but has inputs");
        return false;
    };
    let mut last = None;
    for plan in generator.tiny(seed).take(2).chain(generator.samples(seed).take(2)) {
        let Ok(input) = generator.realize(&plan) else { break };
        let mutated = generator.realize(&generator.neighbour(&plan, &Arc::new(input.clone()), seed));
        for input in mutated.into_iter().chain([input]) {
            let text = text_of(spec, &input);
            assert!(
                valid(&text) == input && text.len() as u64 <= INPUT_LIMIT,
                "{:?}",
                text.escape_ascii().to_string()
            );
            assert!(
                !inputs.finished() || listed.contains(&text),
                "{:?} was not enumerated",
                text.escape_ascii().to_string()
            );
            coverage.record(spec, &input);
            figure(spec, &input);
            last = Some((input, text));
        }
    }
    assert!(coverage.is_within_ends(), "an input is beyond what the analysis allows");
    let Some((input, text)) = last else { return false };
    let fails = |candidate: &str| 2 * token_count(candidate.as_bytes()) >= token_count(&text);
    let mut oracle = Predicate::new(Some(spec), std::str::from_utf8(&text).unwrap(), &fails);
    (oracle.effort, oracle.most_questions) = (12, 15);
    shrink(spec, None, input, &mut oracle);
    true
}

#[test]
fn every_input_of_a_random_description_is_valid() {
    let first: u64 = std::env::var("REFUTE_FUZZ_FROM").map_or(0, |seed| seed.parse().unwrap());
    let (count, mut with_inputs) = (rounds(250), 0);
    for seed in first..first + count as u64 {
        let description = Writer { rng: Rng::new(seed), names: Names::default(), declared: 0 }.block(0);
        naming((seed, &description), || match Spec::parse(Source::new("--input", &description)) {
            Ok(spec) => with_inputs += usize::from(holds_for(&spec, seed)),
            Err(error) => assert!(error.to_string().contains('^'), "{error}"),
        });
    }
    assert!(with_inputs > count / 2, "{with_inputs} of {count}");
}
