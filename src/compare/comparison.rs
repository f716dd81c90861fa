//! The built-in rules for comparing an output with the answer, as `checker` names them.

use std::fmt;
use std::str::FromStr;

use thiserror::Error;

use super::explain::Mismatch;
use super::plain_rule::{PlainRule, Unit};
use super::rules::PLAIN_RULES;
use super::tokens::{self, LetterCase, TokenRule, Tolerance};

/// A built-in checker.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Comparison {
    /// The same tokens, however they are spaced.
    #[default]
    Tokens,
    Plain(&'static PlainRule),
    /// The same tokens, in either case.
    Caseless,
    /// The same tokens, with numbers within a tolerance.
    Float(Tolerance),
    /// The default output validator of the ICPC package format.
    Icpc(IcpcFlags),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct IcpcFlags {
    pub case_sensitive: bool,
    pub space_change_sensitive: bool,
    pub tolerance: Tolerance,
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum ComparisonError {
    #[error("`{0}` is not a built-in checker; they are {names}", names = Comparison::names())]
    Unknown(String),
    #[error("`{0}` needs a tolerance, such as `{0}{1}1e-6`")]
    MissingTolerance(String, char),
    #[error("`{0}` is not a tolerance; write a number that is not negative, such as 1e-6")]
    BadTolerance(String),
    #[error(
        "`{0}` is not a flag of the ICPC default validator; they are case_sensitive, \
         space_change_sensitive, float_tolerance, float_absolute_tolerance and float_relative_tolerance"
    )]
    UnknownFlag(String),
}

pub fn compare(rule: &Comparison, expected: &[u8], actual: &[u8]) -> Result<(), Mismatch> {
    if expected == actual {
        return Ok(());
    }
    let plain = TokenRule::default();
    let by_tokens = match *rule {
        Comparison::Plain(rule) => return (rule.compare)(expected, actual),
        Comparison::Tokens => plain,
        Comparison::Caseless => TokenRule { case: LetterCase::Ignored, ..plain },
        Comparison::Float(tolerance) => TokenRule { tolerance: tolerance.widened(), ..plain },
        Comparison::Icpc(flags) => TokenRule {
            case: if flags.case_sensitive { LetterCase::Matters } else { LetterCase::AsciiIgnored },
            same_spacing: flags.space_change_sensitive,
            tolerance: flags.tolerance,
        },
    };
    tokens::compare(&by_tokens, expected, actual)
}

impl Comparison {
    /// For a message that lists them.
    pub fn names() -> String {
        let others = ["caseless", "float:1e-6", "float:abs:1e-6", "float:rel:1e-6", "icpc"];
        let names = ["tokens"].into_iter().chain(PLAIN_RULES.iter().map(|rule| rule.name)).chain(others);
        Vec::from_iter(names.map(|name| format!("{name:?}"))).join(", ")
    }

    /// Whether `text` means a built-in checker, well formed or not, rather than a program's path.
    pub fn is_named_by(text: &str) -> bool {
        let name = parts(text)[0];
        matches!(name, "tokens" | "caseless" | "float" | "icpc") || plain_rule(name).is_some()
    }

    pub fn is_exact(&self) -> bool {
        matches!(self, Self::Plain(rule) if rule.exported_as == Some(Unit::TokensAndSpaces))
    }

    /// Advice on a tolerance that lets 0 pass for any number, as `1e6` in place of `1e-6` does.
    pub fn slip(&self) -> Option<String> {
        let (Self::Float(tolerance) | Self::Icpc(IcpcFlags { tolerance, .. })) = self else { return None };
        let is_power_of_ten = |bound: &f64| *bound >= 1e3 && bound.log10().fract() == 0.0;
        let bound = tolerance
            .relative
            .filter(|bound| *bound >= 1.0)
            .or(tolerance.absolute.filter(is_power_of_ten))?;
        let meant = if bound > 1.0 { 1.0 / bound } else { 1e-6 };
        Some(format!(
            "the checker {self} would accept nearly any number; for a small error, write {meant:e} in place of {bound:e}"
        ))
    }
}

fn plain_rule(name: &str) -> Option<&'static PlainRule> {
    PLAIN_RULES.iter().find(|rule| rule.name == name)
}

/// ICPC's flags may follow a space, as they do on its validator's command line.
fn parts(text: &str) -> Vec<&str> {
    let is_flag = |rest: &&str| ["case_", "space_", "float_"].iter().any(|start| rest.starts_with(start));
    match text.strip_prefix("icpc ").map(str::trim).filter(is_flag) {
        Some(flags) => vec!["icpc", flags],
        None => text.split(':').map(str::trim).collect(),
    }
}

impl FromStr for Comparison {
    type Err = ComparisonError;

    fn from_str(text: &str) -> Result<Self, ComparisonError> {
        let parts = parts(text);
        let float = |absolute, relative| Comparison::Float(Tolerance { absolute, relative });
        Ok(match parts[..] {
            ["tokens"] => Comparison::Tokens,

            ["caseless"] => Comparison::Caseless,
            ["float"] | ["float", "abs" | "rel"] => {
                return Err(ComparisonError::MissingTolerance(parts.join(":"), ':'));
            }
            ["float", bound] => float(Some(parse_bound(bound)?), Some(parse_bound(bound)?)),
            ["float", "abs", bound] => float(Some(parse_bound(bound)?), None),
            ["float", "rel", bound] => float(None, Some(parse_bound(bound)?)),
            ["icpc"] => Comparison::Icpc(IcpcFlags::default()),
            ["icpc", flags] => Comparison::Icpc(flags.parse()?),
            _ => Comparison::Plain(
                plain_rule(text.trim()).ok_or_else(|| ComparisonError::Unknown(text.to_owned()))?,
            ),
        })
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Comparison::Tokens => out.write_str("tokens"),
            Comparison::Plain(rule) => out.write_str(rule.name),
            Comparison::Caseless => out.write_str("caseless"),
            Comparison::Float(tolerance) => match (tolerance.absolute, tolerance.relative) {
                (Some(bound), None) => write!(out, "float:abs:{bound:e}"),
                (None, Some(bound)) => write!(out, "float:rel:{bound:e}"),
                (bound, _) => write!(out, "float:{:e}", bound.unwrap_or(0.0)),
            },
            Comparison::Icpc(flags) if *flags == IcpcFlags::default() => out.write_str("icpc"),
            Comparison::Icpc(flags) => write!(out, "icpc:{flags}"),
        }
    }
}

impl FromStr for IcpcFlags {
    type Err = ComparisonError;

    fn from_str(text: &str) -> Result<Self, ComparisonError> {
        let mut flags = IcpcFlags::default();
        let mut words = text.split_whitespace();
        while let Some(flag) = words.next() {
            let mut bound = || match words.next() {
                Some(word) => parse_bound(word).map(Some),
                None => Err(ComparisonError::MissingTolerance(flag.to_owned(), ' ')),
            };
            match flag {
                "case_sensitive" => flags.case_sensitive = true,
                "space_change_sensitive" => flags.space_change_sensitive = true,
                "float_absolute_tolerance" => flags.tolerance.absolute = bound()?,
                "float_relative_tolerance" => flags.tolerance.relative = bound()?,
                "float_tolerance" => {
                    let both = bound()?;
                    flags.tolerance = Tolerance { absolute: both, relative: both };
                }
                _ => return Err(ComparisonError::UnknownFlag(flag.to_owned())),
            }
        }
        Ok(flags)
    }
}

impl fmt::Display for IcpcFlags {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut words = Vec::new();
        words.extend(self.case_sensitive.then(|| "case_sensitive".to_owned()));
        words.extend(self.space_change_sensitive.then(|| "space_change_sensitive".to_owned()));
        let Tolerance { absolute, relative } = self.tolerance;
        if absolute == relative {
            words.extend(absolute.map(|bound| format!("float_tolerance {bound:e}")));
        } else {
            words.extend(absolute.map(|bound| format!("float_absolute_tolerance {bound:e}")));
            words.extend(relative.map(|bound| format!("float_relative_tolerance {bound:e}")));
        }
        out.write_str(&words.join(" "))
    }
}

fn parse_bound(text: &str) -> Result<f64, ComparisonError> {
    text.parse()
        .ok()
        .filter(|bound: &f64| bound.is_finite() && *bound >= 0.0)
        .ok_or_else(|| ComparisonError::BadTolerance(text.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_is_shown_as_it_is_written() {
        for name in [
            "tokens",
            "lines",
            "exact",
            "caseless",
            "float:1e-6",
            "float:abs:1.5e-6",
            "float:rel:1e-9",
            "icpc",
            "icpc:case_sensitive space_change_sensitive float_tolerance 5e-1",
            "icpc:float_absolute_tolerance 1e-2 float_relative_tolerance 1e-3",
        ] {
            assert!(Comparison::is_named_by(name));
            assert_eq!(name.parse::<Comparison>().unwrap().to_string(), name);
        }
    }

    #[test]
    fn the_flags_of_icpc_may_follow_a_space() {
        assert_eq!("icpc case_sensitive".parse::<Comparison>().unwrap().to_string(), "icpc:case_sensitive");
    }

    #[test]
    fn a_malformed_rule_is_an_error_and_not_a_path() {
        for name in ["float", "float:abs", "float:-1", "float:nan", "icpc:loose", "icpc:float_tolerance"] {
            assert!(Comparison::is_named_by(name));
            assert!(name.parse::<Comparison>().is_err(), "{name}");
        }
        assert!(!Comparison::is_named_by("tokens.cpp"));
        assert!(!Comparison::is_named_by("icpc finals/check.cpp"));
        assert!(!Comparison::is_named_by("float/check.py"));
    }
}
