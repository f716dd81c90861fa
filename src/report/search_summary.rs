//! What a search that found nothing did cover, in a few lines.

use super::escape::escaped;
use super::numbers::{counted, grouped, percent, time};
use crate::input::LimitReach;
use crate::workflow::{Ending, SearchSummary};

const ANSWERS_SHOWN: usize = 4;

/// The claim that the search supports.
pub fn claim(search: &SearchSummary) -> String {
    let cases = counted(search.cases, "generated case");
    let took = time(search.seconds * 1000.0);
    match search.ending {
        Ending::Exhausted if search.unanswered == 0 => {
            format!("finished: all {} agreed, in {took}", counted(search.cases, "valid input"))
        }
        Ending::Exhausted => {
            let unanswered = grouped(search.unanswered);
            format!(
                "finished: no failure on all {}, {unanswered} of them with no answer to compare",
                counted(search.cases, "valid input")
            )
        }
        Ending::Interrupted => format!("interrupted, with no failure in {cases}"),
        _ => format!("no failure in {cases}, in {took}"),
    }
}

/// Labels and their texts.
pub fn rows(search: &SearchSummary) -> Vec<(&'static str, String)> {
    if search.cases == 0 {
        return Vec::new();
    }
    let (least, greatest) =
        (grouped(search.least_tokens as u64), counted(search.greatest_tokens as u64, "token"));
    let is_one_size = search.least_tokens == search.greatest_tokens;
    let mut rows = vec![("sizes", if is_one_size { greatest } else { format!("{least} to {greatest}") })];
    let (reached, missed): (Vec<&LimitReach>, _) = search
        .limits
        .iter()
        .filter(|limit| !limit.is_choice || !limit.is_reached())
        .partition(|limit| limit.is_reached());
    if !reached.is_empty() {
        let names: Vec<&str> = reached.iter().map(|limit| limit.name.as_str()).collect();
        rows.push(("limits", format!("reached both ends of {}", escaped(&names.join(", ")))));
    }
    rows.extend(missed.into_iter().map(|limit| ("missed", escaped(&limit.shortfall()))));
    if !search.answers.is_empty() {
        rows.push(("answers", spread(search)));
    }
    rows
}

fn spread(search: &SearchSummary) -> String {
    let answered = (search.cases.saturating_sub(search.unanswered)) as f64;
    let shares = search.answers.iter().take(ANSWERS_SHOWN).map(|answer| {
        let text = if answer.answer.is_empty() { "(nothing)".to_owned() } else { escaped(&answer.answer) };
        format!("{} {text}", percent(answer.count as f64, answered))
    });
    let others = search.distinct_answers.saturating_sub(ANSWERS_SHOWN) as u64;
    let others = (others > 0).then(|| format!("at least {}", counted(others, "other")));
    shares.chain(others).collect::<Vec<_>>().join(" · ")
}
