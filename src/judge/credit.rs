//! The part of the points that a checker or an interactor gives, in each convention.

use crate::problem::{CheckerPoints, Credit};

/// In the order in which [`from_files`] takes them.
pub const ICPC_SCORE_FILES: [&str; 2] = ["feedback/score.txt", "feedback/score_multiplier.txt"];

/// An error is the text that is no score.
pub fn from_files(files: &[Option<Vec<u8>>]) -> Result<Option<Credit>, String> {
    let kinds: [fn(f64) -> Credit; 2] = [Credit::Points, Credit::Share];
    let Some((bytes, kind)) = files.iter().zip(kinds).find_map(|(file, kind)| Some((file.as_ref()?, kind)))
    else {
        return Ok(None);
    };
    let text = String::from_utf8_lossy(bytes);
    number(text.trim()).map(|number| Some(kind(number))).ok_or_else(|| format!("{:.40}", text.trim()))
}

/// testlib's `_pc(n)` exits with `n`, which may be any other status too, so only its words tell.
pub fn from_partially_correct(stderr: &str, unit: CheckerPoints) -> Option<Credit> {
    let rest = stderr.lines().find_map(|line| line.strip_prefix("partially correct ("))?;
    let number = number(rest.split_once(')')?.0)?;
    Some(if unit == CheckerPoints::Points { Credit::Points(number) } else { Credit::Share(number / 100.0) })
}

/// What testlib's `quitp` prints.
pub fn from_points(stderr: &str, unit: CheckerPoints) -> Option<Credit> {
    let rest = stderr.lines().find_map(|line| line.strip_prefix("points ")).unwrap_or(stderr);
    let number = number(rest.split_whitespace().next()?)?;
    Some(match unit {
        CheckerPoints::Percent => Credit::Share(number / 100.0),
        CheckerPoints::Share if number <= 1.0 => Credit::Share(number),
        CheckerPoints::Share | CheckerPoints::Points => Credit::Points(number),
    })
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0)
}
