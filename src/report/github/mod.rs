//! What GitHub Actions shows of a run, and what it must not take for an order.

mod annotations;
mod summary;

use std::borrow::Cow;

pub use annotations::annotations;
pub use summary::step_summary;

pub fn is_github_actions() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// The runner obeys a line that starts with `::`, however indented, and `##[` anywhere in a line.
pub(super) fn defused(text: &str) -> Cow<'_, str> {
    let defuse = |line: &str| {
        let plain = anstream::adapter::strip_str(line).to_string();
        let is_order = plain.trim_start().starts_with("::");
        match (is_order, plain.contains("##[")) {
            (false, false) => line.to_owned(),
            (false, true) => without_old_orders(&plain),
            (true, _) => without_old_orders(&plain.replacen("::", "\\x3a:", 1)),
        }
    };
    if is_github_actions() {
        text.split('\n').map(defuse).collect::<Vec<_>>().join("\n").into()
    } else {
        text.into()
    }
}

fn without_old_orders(text: &str) -> String {
    text.replace("##[", "##\\x5b")
}
