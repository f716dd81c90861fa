//! The limits that a search reached, and the spread of its answers.

use maud::{Markup, html};

use crate::input::LimitReach;
use crate::report::escape::escaped;
use crate::report::numbers::{counted, percent};
use crate::report::wording::short_name;
use crate::workflow::{ProblemResult, SearchSummary, SolutionResult};

/// Of the widest search. The others ended early, or were held to small inputs.
pub fn coverage(problem: &ProblemResult, solutions: &[&SolutionResult]) -> Markup {
    let searches = solutions.iter().rev().filter_map(|solution| Some((solution, solution.search.as_ref()?)));
    let ends = |search: &SearchSummary| {
        search
            .limits
            .iter()
            .map(|limit| u32::from(limit.reached_least) + u32::from(limit.reached_greatest))
            .sum::<u32>()
    };
    let widest = searches.max_by_key(|(_, search)| (ends(search), search.cases));
    let Some((solution, search)) = widest.filter(|(_, search)| search.cases > 0) else { return html! {} };
    let source = html! {
        span.faint { (counted(search.cases, "generated case")) " for " (short_name(problem, solution)) }
    };
    html! {
        div.columns {
            @if !search.limits.is_empty() {
                div {
                    h3 { "Limits reached " (source) }
                    table.limits { @for limit in &search.limits { (limit_row(limit)) } }
                }
            }
            @if !search.answers.is_empty() {
                div { h3 { "Spread of answers" } table.answers { (answer_rows(search)) } }
            }
        }
    }
}

fn limit_row(limit: &LimitReach) -> Markup {
    let end = |bound: &str, is_reached: bool, seen: &Option<String>| {
        let class = if is_reached { "good" } else { "open" };
        html! {
            td {
                span.badge.(class) { (if is_reached { "✓ " } else { "✗ " }) (escaped(bound)) }
                @if !is_reached {
                    " " small { @match seen { Some(seen) => { "got to " (escaped(seen)) }, None => "never occurred" } }
                }
            }
        }
    };
    html! {
        tr {
            th scope="row" { code { (escaped(&limit.name)) } }
            @if limit.is_choice {
                (end("", limit.is_reached(), &None)) td {}
            } @else {
                (end(&limit.least, limit.reached_least, &limit.seen_least))
                (end(&limit.greatest, limit.reached_greatest, &limit.seen_greatest))
            }
        }
    }
}

fn answer_rows(search: &SearchSummary) -> Markup {
    let answered = search.cases.saturating_sub(search.unanswered);
    let others = answered.saturating_sub(search.answers.iter().map(|answer| answer.count).sum());
    let row = |label: Markup, count: u64| {
        let width = format!("width:{:.1}%", 100.0 * count as f64 / answered.max(1) as f64);
        html! {
            tr title=(counted(count, "case")) {
                th scope="row" { (label) }
                td { span.meter { i style=(width) {} } }
                td { (percent(count as f64, answered as f64)) }
            }
        }
    };
    html! {
        @for answer in &search.answers {
            @let label = if answer.answer.is_empty() { "(nothing)".to_owned() } else { escaped(&answer.answer) };
            (row(html! { code { (label) } }, answer.count))
        }
        @if others > 0 { (row(html! { span.faint { "all others" } }, others)) }
    }
}
