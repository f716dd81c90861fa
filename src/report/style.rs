//! The terminal's colours. They are stripped on output where they are not wanted.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use super::wording::Standing;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn style_of(standing: Standing) -> Style {
    match standing {
        Standing::Bad => BAD,
        Standing::Open | Standing::Warned | Standing::Inconclusive => CAUTION,
        Standing::Good => GOOD,
    }
}

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}
