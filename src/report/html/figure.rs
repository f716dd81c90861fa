//! Draws the tree, graph or grid in a counterexample.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use maud::{Markup, html};

use super::layout::{self, Point};
use super::scrolling;
use crate::input::{Figure, FigureEdge};
use crate::report::escape::escaped;
use crate::report::numbers::counted;

const MOST_VERTICES: usize = 80;
const MOST_EDGES: usize = 200;
const MOST_CELLS: usize = 2500;
const LABEL_LETTERS: usize = 24;
const UNIT: f64 = 72.0;
const RADIUS: f64 = 15.0;
const MARGIN: f64 = 26.0;
const LOOP_HEIGHT: f64 = 46.0;
const CELL: f64 = 28.0;
const LETTER_WIDTH: f64 = 8.0;
/// A grid with more kinds of cell than this holds numbers, not terrain.
const COLOURED_KINDS: usize = 8;

pub fn drawing(figure: &Figure) -> Markup {
    let (title, size, picture) = match figure {
        Figure::Graph { directed, tree, vertices, edges } => {
            let noun = if vertices.len() == 1 { "vertex" } else { "vertices" };
            let size = format!("{} {noun}, {}", vertices.len(), counted(edges.len() as u64, "edge"));
            let is_drawn = (1..=MOST_VERTICES).contains(&vertices.len()) && edges.len() <= MOST_EDGES;
            let picture = is_drawn.then(|| graph(vertices, edges, *directed, *tree));
            (if *tree { "As a tree" } else { "As a graph" }, size, picture)
        }
        Figure::Grid { rows } => {
            let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
            let is_drawn = (1..=MOST_CELLS).contains(&(rows.len() * columns));
            ("As a grid", format!("{} × {columns}", rows.len()), is_drawn.then(|| grid(rows, columns)))
        }
    };
    let Some(Picture { corner, size: (width, height), content }) = picture else { return html! {} };
    let view = format!("{:.0} {:.0} {width:.0} {height:.0}", corner.0, corner.1);
    // It shrinks to fit, but only so far that its labels can be read.
    let style = format!("max-width:{width:.0}px;min-width:{:.0}px", width * 0.6);
    html! {
        div.drawing {
            div.bar { h3 { (title) " " span.faint { (size) } } }
            (scrolling(title, html! { svg.figure viewBox=(view) style=(style) role="img" aria-label={ (title) ": " (size) } { (content) } }))
        }
    }
}

struct Picture {
    corner: Point,
    size: Point,
    content: Markup,
}

fn label(text: &str) -> String {
    let more = if text.chars().nth(LABEL_LETTERS).is_some() { "…" } else { "" };
    escaped(&format!("{text:.*}{more}", LABEL_LETTERS))
}

fn widest<'a>(texts: impl Iterator<Item = &'a String>) -> f64 {
    texts.map(|text| label(text).chars().count()).max().unwrap_or(0) as f64 * LETTER_WIDTH
}

fn graph(vertices: &[String], edges: &[FigureEdge], directed: bool, is_tree: bool) -> Picture {
    let count = vertices.len();
    let edges: Vec<&FigureEdge> = edges.iter().filter(|edge| edge.from.max(edge.to) < count).collect();
    let radius = RADIUS.max(widest(vertices.iter()) / 2.0 + 3.0);
    let label_width = widest(edges.iter().map(|edge| &edge.label));
    let unit = (UNIT * radius / RADIUS).max(label_width + 3.0 * radius);
    let places = if is_tree { layout::tree(count, &edges, directed) } else { layout::graph(count, &edges) };
    let places: Vec<Point> = places.iter().map(|(x, y)| ((x * unit).round(), (y * unit).round())).collect();

    let mut bundles: BTreeMap<(usize, usize), Vec<&FigureEdge>> = BTreeMap::new();
    for &edge in &edges {
        bundles.entry((edge.from.min(edge.to), edge.from.max(edge.to))).or_default().push(edge);
    }
    let curves: Vec<(Curve, &FigureEdge)> = (bundles.values())
        .flat_map(|bundle| {
            let vertex = bundle[0].from;
            let free = free_side(vertex, &edges, &places);
            let places = &places;
            (0..bundle.len())
                .map(move |place| (Curve::of(bundle, place, places, radius, free), bundle[place]))
        })
        .collect();
    let extent = |of: fn(&Point) -> f64, margin: f64| {
        let all = || places.iter().chain(curves.iter().map(|(curve, _)| &curve.middle)).map(of);
        let low = all().fold(f64::INFINITY, f64::min) - margin;
        (low, all().fold(f64::NEG_INFINITY, f64::max) + margin - low)
    };
    let margin = MARGIN + radius - RADIUS;
    let (across, down) = (extent(|it| it.0, margin.max(label_width / 2.0 + 4.0)), extent(|it| it.1, margin));
    let content = html! {
        @for (curve, _) in &curves {
            path.edge d=(curve.path) {}
            @if directed { path.arrow d=(curve.arrow) {} }
        }
        @for (curve, edge) in curves.iter().filter(|(_, edge)| !edge.label.is_empty()) {
            text.weight x=(curve.middle.0.round()) y=(curve.middle.1.round()) { (label(&edge.label)) }
        }
        @for (name, (x, y)) in vertices.iter().zip(&places) {
            circle cx=(x) cy=(y) r=(radius) {}
            text x=(x) y=(y) { (label(name)) }
        }
    };
    Picture { corner: (across.0, down.0), size: (across.1, down.1), content }
}

struct Curve {
    path: String,
    arrow: String,
    middle: Point,
}

impl Curve {
    /// Edges between the same two vertices bow away from each other, and loops nest on the `free` side.
    fn of(bundle: &[&FigureEdge], place: usize, places: &[Point], radius: f64, free: Point) -> Self {
        let edge = bundle[place];
        let (from, to) = (places[edge.from], places[edge.to]);
        let (first_pull, last_pull) = if edge.from == edge.to {
            let height = radius + LOOP_HEIGHT + 26.0 * place as f64;
            let pull = |side: f64| {
                (from.0 + height * (free.0 - side * free.1), from.1 + height * (free.1 + side * free.0))
            };
            (pull(-0.6), pull(0.6))
        } else {
            let side = if edge.from < edge.to { 1.0 } else { -1.0 };
            let bow = side * 30.0 * (place as f64 - (bundle.len() - 1) as f64 / 2.0);
            let (along_x, along_y) = direction(from, to);
            let pull = |share: f64| {
                (
                    from.0 + (to.0 - from.0) * share - along_y * bow,
                    from.1 + (to.1 - from.1) * share + along_x * bow,
                )
            };
            (pull(1.0 / 3.0), pull(2.0 / 3.0))
        };
        let rim = |centre: Point, pull: Point| {
            let (x, y) = direction(centre, pull);
            (centre.0 + x * radius, centre.1 + y * radius)
        };
        let (start, end, (back_x, back_y)) =
            (rim(from, first_pull), rim(to, last_pull), direction(to, last_pull));
        let barb = |side: f64| (end.0 + 9.0 * back_x - side * back_y, end.1 + 9.0 * back_y + side * back_x);
        let halfway =
            |of: fn(Point) -> f64| (of(start) + 3.0 * (of(first_pull) + of(last_pull)) + of(end)) / 8.0;
        let at = |(x, y): Point| format!("{x:.1} {y:.1}");
        Self {
            path: format!("M{}C{} {} {}", at(start), at(first_pull), at(last_pull), at(end)),
            arrow: format!("M{}L{}L{}z", at(end), at(barb(4.0)), at(barb(-4.0))),
            middle: (halfway(|it| it.0), halfway(|it| it.1)),
        }
    }
}

/// The direction from a vertex that is farthest from all of its edges.
fn free_side(vertex: usize, edges: &[&FigureEdge], places: &[Point]) -> Point {
    let links = edges.iter().filter(|edge| (edge.from == vertex) != (edge.to == vertex));
    let taken = links.map(|edge| direction(places[vertex], places[edge.from + edge.to - vertex]));
    let crowding = |side: &Point| taken.clone().map(|it| it.0 * side.0 + it.1 * side.1).fold(-1.0, f64::max);
    let sides = (0..12).map(|hour| (f64::from(hour) * TAU / 12.0).sin_cos()).map(|(x, y)| (x, -y));
    sides.min_by(|left, right| crowding(left).total_cmp(&crowding(right))).unwrap_or((0.0, -1.0))
}

fn direction(from: Point, to: Point) -> Point {
    let length = (to.0 - from.0).hypot(to.1 - from.1).max(1e-6);
    ((to.0 - from.0) / length, (to.1 - from.1) / length)
}

fn grid(rows: &[Vec<String>], columns: usize) -> Picture {
    let width = CELL.max(widest(rows.iter().flatten()) + 10.0);
    let mut kinds: Vec<&String> = rows.iter().flatten().collect();
    kinds.sort();
    kinds.dedup();
    let class = |cell: &String| match (cell.as_str(), kinds.binary_search(&cell)) {
        ("#", _) => "wall".to_owned(),
        ("." | "0", _) | (_, Err(_)) => "floor".to_owned(),
        _ if kinds.len() > COLOURED_KINDS => "floor".to_owned(),
        (_, Ok(kind)) => format!("tile c{kind}"),
    };
    let content = html! {
        @for (row, cells) in rows.iter().enumerate() {
            @for (column, cell) in cells.iter().enumerate() {
                @let (x, y) = (column as f64 * width, row as f64 * CELL);
                g class=(class(cell)) {
                    rect x=(x + 1.0) y=(y + 1.0) width=(width - 2.0) height=(CELL - 2.0) rx="4" {}
                    text x=(x + width / 2.0) y=(y + CELL / 2.0) { (label(cell)) }
                }
            }
        }
    };
    Picture {
        corner: (-8.0, -8.0),
        size: (columns as f64 * width + 16.0, rows.len() as f64 * CELL + 16.0),
        content,
    }
}
