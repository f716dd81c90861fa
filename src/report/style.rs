//! The terminal's colours. They are stripped on output where they are not wanted.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use super::wording::Grade;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn style_of(grade: Grade) -> Style {
    match grade {
        Grade::Bad => BAD,
        Grade::Open | Grade::Warned | Grade::Inconclusive => CAUTION,
        Grade::Good => GOOD,
    }
}

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}
