//! Extra time and memory for slower languages.

use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::exec::{ByteSize, Limits};

/// A judge's table of bonuses: the harness key `bonus`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "String", rename_all = "lowercase")]
pub enum BonusPreset {
    #[default]
    None,
    Baekjoon,
}

impl FromStr for BonusPreset {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.to_ascii_lowercase().as_str() {
            "none" => Ok(Self::None),
            "baekjoon" | "boj" => Ok(Self::Baekjoon),
            _ => Err(format!("there is no bonus preset `{name}`: write \"none\" or \"baekjoon\"")),
        }
    }
}

impl TryFrom<String> for BonusPreset {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

/// `factor` times a limit, plus `extra` seconds or megabytes. Written `2x+1`, `3x` or `+16`.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Bonus {
    factor: f64,
    extra: f64,
}

/// Keeps every limit with its bonus far from overflow.
const GREATEST_TERM: f64 = 1e6;

impl Bonus {
    const NONE: Self = Self::new(1.0, 0.0);

    const fn new(factor: f64, extra: f64) -> Self {
        Self { factor, extra }
    }

    fn parse(text: &str) -> Option<Self> {
        let text = text.replace(' ', "").to_ascii_lowercase();
        let (factor, extra) = text.split_once('+').unwrap_or((&text, "0"));
        let factor = if factor.is_empty() { "1" } else { factor.strip_suffix('x')? };
        let extra = extra.strip_suffix("mb").or(extra.strip_suffix('s')).unwrap_or(extra);
        let bonus = Self::new(factor.parse().ok()?, extra.parse().ok()?);
        let in_range = |term| (0.0..=GREATEST_TERM).contains(&term);
        (bonus.factor > 0.0 && in_range(bonus.factor) && in_range(bonus.extra)).then_some(bonus)
    }

    fn of_time(self, limit: Duration) -> Duration {
        Duration::try_from_secs_f64(limit.as_secs_f64() * self.factor + self.extra).unwrap_or(limit)
    }

    fn of_memory(self, limit: ByteSize) -> ByteSize {
        ByteSize((limit.0 as f64 * self.factor + self.extra * ByteSize::mib(1).0 as f64) as u64)
    }
}

impl TryFrom<String> for Bonus {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text)
            .ok_or_else(|| format!("`{text}` is not a bonus: write it like \"2x+1\", \"3x\" or \"+16\""))
    }
}

impl BonusPreset {
    /// The time bonus and the memory bonus of a built-in language.
    fn of(self, language: &str) -> (Bonus, Bonus) {
        let bonus = Bonus::new;
        match (self, language) {
            (Self::Baekjoon, "rust") => (Bonus::NONE, bonus(1.0, 16.0)),
            (Self::Baekjoon, "java" | "kotlin") => (bonus(2.0, 1.0), bonus(2.0, 16.0)),
            (Self::Baekjoon, "python" | "python2") => (bonus(3.0, 2.0), bonus(2.0, 32.0)),
            (Self::Baekjoon, "pypy") => (bonus(3.0, 2.0), bonus(2.0, 128.0)),
            (Self::Baekjoon, "javascript") => (bonus(3.0, 2.0), bonus(2.0, 0.0)),
            (Self::Baekjoon, "go") => (bonus(1.0, 2.0), bonus(1.0, 512.0)),
            _ => (Bonus::NONE, Bonus::NONE),
        }
    }
}

/// The bonuses of one language. Its own settings come before a preset's.
#[derive(Debug, Clone, Default)]
pub struct Bonuses {
    pub time: Option<Bonus>,
    pub memory: Option<Bonus>,
    /// The built-in language that a preset takes this one for.
    pub counts_as: String,
}

impl Bonuses {
    /// The checks cost time and memory that are not the program's.
    pub fn for_sanitizers() -> Self {
        Self { time: Some(Bonus::new(10.0, 1.0)), memory: Some(Bonus::new(4.0, 0.0)), ..Self::default() }
    }

    pub fn apply(&self, limits: Limits, preset: BonusPreset) -> Limits {
        let (time, memory) = preset.of(&self.counts_as);
        Limits {
            cpu: self.time.unwrap_or(time).of_time(limits.cpu),
            memory: self.memory.unwrap_or(memory).of_memory(limits.memory),
            ..limits
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMITS: Limits =
        Limits { cpu: Duration::from_secs(2), memory: ByteSize(256 << 20), output: ByteSize(1 << 20) };

    #[test]
    fn baekjoon_gives_python_thrice_the_time_and_two_seconds() {
        let python = Bonuses { counts_as: "python".into(), ..Bonuses::default() };
        let limits = python.apply(LIMITS, BonusPreset::Baekjoon);
        assert_eq!((limits.cpu, limits.memory), (Duration::from_secs(8), ByteSize::mib(544)));
        assert_eq!(python.apply(LIMITS, BonusPreset::None).cpu, LIMITS.cpu);
    }

    #[test]
    fn a_languages_own_bonus_comes_before_the_presets() {
        let java = Bonuses { time: Bonus::parse("1.5x + 0.5s"), memory: None, counts_as: "java".into() };
        let limits = java.apply(LIMITS, BonusPreset::Baekjoon);
        assert_eq!((limits.cpu, limits.memory), (Duration::from_millis(3500), ByteSize::mib(528)));
    }

    #[test]
    fn a_bonus_without_one_meaning_is_refused() {
        for text in ["2", "x", "0x", "-1x", "2x+-1", "nanx", "1e99x", "2x+"] {
            assert_eq!(Bonus::parse(text), None, "{text}");
        }
    }
}
