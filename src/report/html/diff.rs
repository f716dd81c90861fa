//! Numbered lines of text, alone or two side by side.

use maud::{Markup, html};

use crate::report::excerpt::{Excerpt, Line};
use crate::report::numbers::counted;

pub fn listing(excerpt: &Excerpt) -> Markup {
    html! {
        table.text {
            colgroup { (number_column(excerpt)) col; }
            @if excerpt.lines.is_empty() { tr { (nothing()) } }
            @for place in 0..excerpt.lines.len() { tr { (cells(excerpt, Some(place), "")) } }
            @if excerpt.lines_after > 0 { tr { (gap(excerpt.lines_after)) } }
        }
    }
}

pub fn side_by_side(expected: &Excerpt, actual: &Excerpt) -> Markup {
    let side = |excerpt: &Excerpt, place, row: usize, class| {
        if row == 0 && excerpt.lines.is_empty() { nothing() } else { cells(excerpt, place, class) }
    };
    let mut rows = aligned(&expected.lines, &actual.lines);
    rows.resize(rows.len().max(1), (None, None));
    html! {
        table.text.diff {
            colgroup { (number_column(expected)) col; (number_column(actual)) col; }
            thead { tr { th scope="colgroup" colspan="2" { "Expected" } th scope="colgroup" colspan="2" { "Got" } } }
            tbody {
                @if expected.lines_before + actual.lines_before > 0 {
                    tr { (gap(expected.lines_before)) (gap(actual.lines_before)) }
                }
                @for (row, (left, right)) in rows.into_iter().enumerate() {
                    tr { (side(expected, left, row, "right")) (side(actual, right, row, "wrong")) }
                }
                @if expected.lines_after + actual.lines_after > 0 {
                    tr { (gap(expected.lines_after)) (gap(actual.lines_after)) }
                }
            }
        }
    }
}

/// Places in each side, row by row. A line that only one side has faces an empty cell.
fn aligned(left: &[Line], right: &[Line]) -> Vec<(Option<usize>, Option<usize>)> {
    let (mut rows, mut next) = (Vec::new(), (0, 0));
    while next.0 < left.len() || next.1 < right.len() {
        let differs = (left.get(next.0).map(|line| line.differs), right.get(next.1).map(|line| line.differs));
        let takes_left = differs.0.is_some() && differs != (Some(false), Some(true));
        let takes_right = differs.1.is_some() && differs != (Some(true), Some(false));
        rows.push((takes_left.then_some(next.0), takes_right.then_some(next.1)));
        next = (next.0 + usize::from(takes_left), next.1 + usize::from(takes_right));
    }
    rows
}

fn number_column(excerpt: &Excerpt) -> Markup {
    let digits = (excerpt.lines_before + excerpt.lines.len()).to_string().len();
    html! { col style={ "width:" (digits + 2) "ch" }; }
}

fn cells(excerpt: &Excerpt, place: Option<usize>, class_if_different: &str) -> Markup {
    let Some(place) = place else { return html! { td.absent colspan="2" {} } };
    let line = &excerpt.lines[place];
    let (before, token, after) = line.parts();
    html! {
        td.number { (excerpt.lines_before + place + 1) }
        td class=[(line.differs || line.mark.is_some()).then_some(class_if_different)] {
            (before) @if line.mark.is_some() { mark { (token) } } (after)
        }
    }
}

fn gap(lines: usize) -> Markup {
    html! { td.gap colspan="2" { @if lines > 0 { "⋯ " (counted(lines as u64, "more line")) } } }
}

fn nothing() -> Markup {
    html! { td.gap colspan="2" { "(nothing)" } }
}
