//! Time and memory against the size of the input, on logarithmic axes, with the limit drawn in.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};

use crate::report::numbers::{grouped, memory, time};
use crate::report::wording::short_name;
use crate::workflow::{Cost, ProblemResult, SolutionResult};

const LEFT: f64 = 58.0;
const RIGHT: f64 = 404.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 222.0;
/// The style sheet has this many colours. Shapes tell series apart where colour cannot.
const COLOURS: usize = 8;
const SHAPES: [&str; 5] = [
    "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "m-3-3h6v6h-6z",
    "m0-4l4 4-4 4-4-4z",
    "m0-4l4 7h-8z",
    "m0 4l4-7h-8z",
];
/// Marks nearer than this are drawn as one, which bounds a plot's size whatever the number of cases.
const MARK_SPACING: f64 = 4.0;
const LINE_STEP: f64 = 24.0;

struct Quantity {
    title: &'static str,
    of: fn(&Cost) -> f64,
    limit: fn(&SolutionResult) -> f64,
    label: fn(f64) -> String,
}

const TIME: Quantity = Quantity {
    title: "CPU time",
    of: |cost| cost.cpu_ms,
    limit: |solution| solution.time_limit_ms(),
    label: |ms| {
        if (0.1..10.0).contains(&ms) { format!("{} ms", (ms * 1000.0).round() / 1000.0) } else { time(ms) }
    },
};
const MEMORY: Quantity = Quantity {
    title: "Peak memory",
    of: |cost| cost.memory_kib as f64 / 1024.0,
    limit: |solution| solution.program().map_or(0, |program| program.memory_limit_kib) as f64 / 1024.0,
    label: |mb| {
        if mb < 1.0 { memory((mb * 1024.0) as u64) } else { format!("{} MB", grouped(mb.round() as u64)) }
    },
};

pub fn plots(problem: &ProblemResult, solutions: &[&SolutionResult]) -> Markup {
    let mut solutions: Vec<&SolutionResult> =
        solutions.iter().copied().filter(|it| costs(it).next().is_some()).collect();
    let count = solutions.len();
    if count > COLOURS {
        solutions.sort_by(|left, right| right.max_cpu_ms().total_cmp(&left.max_cpu_ms()));
        solutions.truncate(COLOURS);
    }
    html! {
        @if !solutions.is_empty() {
            div.plots {
                @if count > COLOURS { p.faint { "The " (COLOURS) " slowest of " (count) " solutions." } }
                div.columns { (plot(&TIME, &solutions)) (plot(&MEMORY, &solutions)) }
                div.legend { @for (series, solution) in solutions.iter().enumerate() {
                    button type="button" data-series=(series) aria-pressed="false" {
                        svg.(colour(series)) viewBox="-5 -5 10 10" aria-hidden="true" { path.marks d={ "M0 0" (shape(series)) } {} }
                        (short_name(problem, solution))
                    }
                } }
            }
        }
    }
}

fn costs(solution: &SolutionResult) -> impl Iterator<Item = &Cost> {
    solution.judged_runs().map(|run| &run.cost).chain(solution.search.iter().flat_map(|search| &search.costs))
}

fn colour(series: usize) -> String {
    format!("c{}", series % COLOURS)
}

fn shape(series: usize) -> &'static str {
    SHAPES[series % SHAPES.len()]
}

fn plot(quantity: &Quantity, solutions: &[&SolutionResult]) -> Markup {
    let points = |solution| {
        costs(solution)
            .map(|cost| (cost.input_bytes.max(1) as f64, (quantity.of)(cost)))
            .filter(|(_, y)| *y > 0.0)
    };
    let all = || solutions.iter().flat_map(|solution| points(solution));
    let mut limits: Vec<f64> =
        solutions.iter().map(|solution| (quantity.limit)(solution)).filter(|it| *it > 0.0).collect();
    limits.sort_by(f64::total_cmp);
    limits.dedup();
    let across = Axis::over(all().map(|(x, _)| x), (LEFT, RIGHT));
    let up = Axis::over(all().map(|(_, y)| y).chain(limits.iter().copied()), (BOTTOM, TOP));
    html! {
        div {
            h3 { (quantity.title) " " span.faint { "by the size of the input" } }
            svg.plot viewBox="0 0 420 246" role="img" aria-label={ (quantity.title) " by the size of the input" } {
                @for tick in up.ticks() {
                    path.rule d=(format!("M{LEFT} {}H{RIGHT}", up.at(tick))) {}
                    text.y x=(LEFT - 8.0) y=(up.at(tick) + 4.0) { ((quantity.label)(tick)) }
                }
                @for tick in across.ticks().into_iter().filter(|tick| *tick >= 1.0) {
                    path.rule d=(format!("M{} {TOP}V{}", across.at(tick), BOTTOM + 4.0)) {}
                    text.x x=(across.at(tick)) y=(BOTTOM + 18.0) { (bytes(tick)) }
                }
                @for (place, &limit) in limits.iter().enumerate() {
                    path.limit d=(format!("M{LEFT} {}H{RIGHT}", up.at(limit))) {}
                    text.limit x=(LEFT + 4.0 + 110.0 * (place % 3) as f64) y=(up.at(limit) + 14.0) { "limit " ((quantity.label)(limit)) }
                }
                @for (series, solution) in solutions.iter().enumerate() {
                    (trace(series, points(solution).map(|(x, y)| (across.at(x), up.at(y)))))
                }
            }
        }
    }
}

/// The marks of one solution, and a line through the highest at each size.
fn trace(series: usize, points: impl Iterator<Item = (f64, f64)>) -> Markup {
    let (mut taken, mut marks, mut highest) = (BTreeSet::new(), String::new(), BTreeMap::new());
    for (x, y) in points {
        if taken.insert(((x / MARK_SPACING) as i32, (y / MARK_SPACING) as i32)) {
            marks += &format!("M{x} {y}{}", shape(series));
        }
        let top = highest.entry((x / LINE_STEP) as i32).or_insert((x, y));
        *top = if y < top.1 { (x, y) } else { *top };
    }
    let line: Vec<String> = highest.values().map(|(x, y)| format!("{x},{y}")).collect();
    html! { g.(colour(series)) data-series=(series) { polyline points=(line.join(" ")) {} path.marks d=(marks) {} } }
}

fn bytes(count: f64) -> String {
    match count {
        ..999.0 => format!("{count:.0} B"),
        ..999e3 => format!("{:.0} kB", count / 1e3),
        _ => format!("{:.0} MB", count / 1e6),
    }
}

/// A logarithmic scale, from powers of ten to pixels.
struct Axis {
    powers: (f64, f64),
    pixels: (f64, f64),
}

impl Axis {
    fn over(values: impl Iterator<Item = f64>, pixels: (f64, f64)) -> Self {
        let widen = |(low, high): (f64, f64), power: f64| (low.min(power), high.max(power));
        let (low, high) = values.map(f64::log10).fold((12.0, -3.0), widen);
        let (low, high) = (low.min(high).max(-3.0), high.min(12.0));
        let margin = ((high - low) * 0.05).max((0.7 - (high - low)) / 2.0);
        Self { powers: (low - margin, high + margin), pixels }
    }

    fn at(&self, value: f64) -> f64 {
        let share = (value.log10() - self.powers.0) / (self.powers.1 - self.powers.0);
        (self.pixels.0 + share.clamp(0.0, 1.0) * (self.pixels.1 - self.pixels.0)).round()
    }

    fn ticks(&self) -> Vec<f64> {
        let (low, high) = self.powers;
        let steps: &[f64] = if high - low < 2.2 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let powers = (low.floor() as i32..=high.ceil() as i32).step_by(if high - low > 7.5 { 2 } else { 1 });
        let ticks = powers.flat_map(|power| steps.iter().map(move |step| step * 10f64.powi(power)));
        ticks.filter(|tick| (low..=high).contains(&tick.log10())).collect()
    }
}
