//! Points: what a subtask is worth, and what a solution is expected to score.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Sums of fractions such as 100/3 should still come out whole.
const STEPS_IN_A_POINT: f64 = 1e6;
const MOST_POINTS: f64 = 1e9;
/// With more subtasks in doubt, their combinations are not tried.
const MOST_UNDECIDED: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Points(pub f64);

impl Points {
    pub fn rounded(points: f64) -> Self {
        // Adding zero turns the -0.0 of an empty sum into 0.0.
        Self((points * STEPS_IN_A_POINT).round() / STEPS_IN_A_POINT + 0.0)
    }
}

impl std::iter::Sum for Points {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        Self::rounded(all.map(|points| points.0).sum())
    }
}

impl std::str::FromStr for Points {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.trim().parse().ok().filter(|number| (0.0..=MOST_POINTS).contains(number));
        number
            .map(Self::rounded)
            .ok_or_else(|| format!("points are a number from 0 to {MOST_POINTS:e}, not `{text}`"))
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 {
            (self.0 as i64).serialize(serializer)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        value.as_str().map_or_else(|| value.to_string(), str::to_owned).parse().map_err(de::Error::custom)
    }
}

/// How a subtask's points follow from its cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aggregation {
    /// The least share that any case got.
    #[default]
    Min,
    /// Each case is worth the same part, once the included groups are passed.
    Sum,
}

/// What a checker gave an output.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    /// From 0 to 1.
    Share(f64),
    Points(f64),
}

/// What the number in testlib's `quitp` and `_pc` is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckerPoints {
    /// `quitp` gives a share, or points if it is above 1, and `_pc` a percentage.
    #[default]
    Share,
    Percent,
    Points,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a number of points, or [least, greatest]")]
pub enum ExpectedScore {
    Exactly(Points),
    Between(Points, Points),
    Partial(Partial),
}

/// Some points, and not all.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Partial {
    Partial,
}

impl ExpectedScore {
    pub const PARTIAL: Self = Self::Partial(Partial::Partial);

    pub fn is_exceeded_by(self, score: Points, total: Points) -> bool {
        match self {
            Self::Exactly(greatest) | Self::Between(_, greatest) => score > greatest,
            Self::Partial(_) => score >= total,
        }
    }

    pub fn is_met_by(self, score: Points, total: Points) -> bool {
        let is_enough = match self {
            Self::Exactly(least) | Self::Between(least, _) => score >= least,
            Self::Partial(_) => score.0 > 0.0,
        };
        is_enough && !self.is_exceeded_by(score, total)
    }

    /// Whether a solution with this score passes `subtasks[index]`, where the arithmetic leaves no doubt.
    /// `passes` is what is known of each subtask.
    pub fn implies(self, subtasks: &[Subtask], passes: &[Option<bool>], index: usize) -> Option<bool> {
        let undecided: Vec<usize> = (0..subtasks.len()).filter(|&at| passes[at].is_none()).collect();
        if undecided.len() > MOST_UNDECIDED {
            return None;
        }
        let total = subtasks.iter().map(|subtask| subtask.points).sum();
        let (mut trial, mut outcomes) = (passes.to_vec(), [false; 2]);
        for choice in 0..1_u32 << undecided.len() {
            undecided.iter().enumerate().for_each(|(bit, &at)| trial[at] = Some(choice >> bit & 1 == 1));
            let with =
                |outcome| subtasks.iter().zip(&trial).filter(move |it| *it.1 == Some(outcome)).map(|it| it.0);
            let is_possible =
                with(true).all(|passed| with(false).all(|failed| !passed.includes.contains(&failed.name)));
            if is_possible && self.is_met_by(with(true).map(|subtask| subtask.points).sum(), total) {
                outcomes[usize::from(trial[index] == Some(true))] = true;
            }
        }
        (outcomes[0] != outcomes[1]).then_some(outcomes[1])
    }
}

impl fmt::Display for ExpectedScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(points) => points.fmt(f),
            Self::Between(least, greatest) => write!(f, "{least} to {greatest}"),
            Self::Partial(_) => f.write_str("some, not all"),
        }
    }
}

/// A group of a problem that has points.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Subtask {
    pub name: String,
    #[serde(rename = "max_points")]
    pub points: Points,
    /// Those that it includes through another too.
    pub includes: Vec<String>,
    pub scoring: Aggregation,
}

impl Subtask {
    /// Whether a case that lies in these groups has a say in it.
    pub fn counts(&self, groups: &[String]) -> bool {
        groups.iter().any(|group| *group == self.name || self.includes.contains(group))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_tells_which_subtasks_are_passed_where_only_one_choice_gives_it() {
        let subtask = |name: &str, points, includes: &[&str]| Subtask {
            name: name.to_owned(),
            points: Points(points),
            includes: includes.iter().map(|name| name.to_string()).collect(),
            scoring: Aggregation::Min,
        };
        let subtasks = [subtask("a", 25.0, &[]), subtask("b", 25.0, &[]), subtask("c", 50.0, &["a"])];
        let implied = |score, passes: [Option<bool>; 3]| {
            [0, 1, 2].map(|index| ExpectedScore::Exactly(Points(score)).implies(&subtasks, &passes, index))
        };
        assert_eq!(implied(50.0, [None; 3]), [Some(true), Some(true), Some(false)]);
        assert_eq!(implied(25.0, [None; 3]), [None, None, Some(false)]);
        assert_eq!(implied(25.0, [Some(true), None, None])[1], Some(false));
        assert_eq!(implied(7.0, [None; 3]), [None; 3]);
    }
}
