//! The slowest input that was found, and how the time grows towards it.

use crate::report::escape::escaped;
use crate::report::numbers::{grouped, percent, time};
use crate::workflow::Slowest;

const BAR_COLUMNS: f64 = 30.0;

/// Labels and their texts.
pub fn slowest_rows(slowest: &Slowest, limit_ms: f64) -> Vec<(&'static str, String)> {
    let took =
        |cpu_ms, over_limit| if over_limit { format!("over {}", time(limit_ms)) } else { time(cpu_ms) };
    let against = if slowest.over_limit {
        "the time limit".to_owned()
    } else {
        format!("{} of the limit of {}", percent(slowest.cpu_ms, limit_ms), time(limit_ms))
    };
    let (purpose, measure) = (escaped(&slowest.purpose), escaped(&slowest.measure));
    let mut rows =
        vec![("slowest", format!("{}, {against}, on {purpose}", took(slowest.cpu_ms, slowest.over_limit)))];
    rows.extend(slowest.saved.iter().map(|path| ("saved as", escaped(path))));
    if slowest.growth.len() > 1 {
        let law = slowest.exponent.map(|exponent| format!(", about as {measure}^{exponent:.1}"));
        rows.push(("growth", format!("time by {measure}{}", law.unwrap_or_default())));
        let longest = slowest.growth.iter().map(|step| step.cpu_ms).fold(f64::MIN_POSITIVE, f64::max);
        rows.extend(slowest.growth.iter().map(|step| {
            let bar = "█".repeat((BAR_COLUMNS * step.cpu_ms / longest).round() as usize);
            let row = format!("{:>11} {:>10}  {bar}", grouped(step.size), took(step.cpu_ms, step.over_limit));
            ("", row.trim_end().to_owned())
        }));
    }
    rows
}
