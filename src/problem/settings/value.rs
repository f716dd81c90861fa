//! The values of settings, read in the same way from TOML and from flags.

use std::ffi::OsStr;
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use toml::Spanned;

use crate::exec::ByteSize;
use crate::problem::ProblemError;
use crate::problem::units::{parse_count, parse_duration, parse_size};

pub trait FromFlag: Sized {
    fn from_flag(text: &OsStr, flag: &'static str) -> Result<Self, String>;

    /// What the flag means when it is given again.
    fn followed_by(self, later: Self) -> Self {
        later
    }
}

pub fn parse_flag<T: FromFlag>(flag: &'static str, texts: Vec<&OsStr>) -> Result<Option<T>, ProblemError> {
    let values: Result<Vec<T>, String> = texts.into_iter().map(|text| T::from_flag(text, flag)).collect();
    Ok(values.map_err(|reason| ProblemError::Flag { flag, reason })?.into_iter().reduce(T::followed_by))
}

/// A value, and where it was written, for errors that point at it.
#[derive(Clone)]
pub struct Placed<T> {
    pub value: T,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    Harness(Range<usize>),
    Flag(&'static str),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Placed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let spanned = Spanned::<T>::deserialize(deserializer)?;
        Ok(Self { origin: Origin::Harness(spanned.span()), value: spanned.into_inner() })
    }
}

impl<T: Serialize> Serialize for Placed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value.serialize(serializer)
    }
}

impl<T: FromFlag> FromFlag for Placed<T> {
    fn from_flag(text: &OsStr, flag: &'static str) -> Result<Self, String> {
        Ok(Self { value: T::from_flag(text, flag)?, origin: Origin::Flag(flag) })
    }

    fn followed_by(self, later: Self) -> Self {
        Self { value: self.value.followed_by(later.value), ..self }
    }
}

impl FromFlag for String {
    fn from_flag(text: &OsStr, _: &'static str) -> Result<Self, String> {
        text.to_str().map(str::to_owned).ok_or_else(|| "the text is not UTF-8".to_owned())
    }
}

impl FromFlag for PathBuf {
    fn from_flag(text: &OsStr, _: &'static str) -> Result<Self, String> {
        std::path::absolute(text).map_err(|error| error.to_string())
    }
}

impl FromFlag for Vec<PathBuf> {
    fn from_flag(text: &OsStr, flag: &'static str) -> Result<Self, String> {
        Ok(vec![PathBuf::from_flag(text, flag)?])
    }

    fn followed_by(self, later: Self) -> Self {
        [self, later].concat()
    }
}

#[derive(Clone, Copy)]
pub struct Time(pub Duration);

#[derive(Clone, Copy)]
pub struct Size(pub ByteSize);

#[derive(Clone, Copy, Serialize)]
pub struct Count(pub u64);

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.subsec_nanos() {
            0 => write!(f, "{}s", self.0.as_secs()),
            _ => write!(f, "{}ms", self.0.as_micros() as f64 / 1000.0),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ByteSize(bytes) = self.0;
        if bytes % (1 << 20) == 0 { write!(f, "{}MB", bytes >> 20) } else { write!(f, "{bytes}B") }
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Serialize for Size {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

macro_rules! read_with {
    ($($type:ident: $parse:ident),*) => {$(
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any(Quantity($parse)).map(Self)
            }
        }

        impl FromFlag for $type {
            fn from_flag(text: &OsStr, _: &'static str) -> Result<Self, String> {
                $parse(&text.to_string_lossy()).map(Self)
            }
        }
    )*};
}

read_with!(Time: parse_duration, Size: parse_size, Count: parse_count);

/// Reads a bare number and a text with a unit through the same parser.
struct Quantity<T>(fn(&str) -> Result<T, String>);

impl<T> Visitor<'_> for Quantity<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, or a text such as \"2s\" or \"256MB\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        self.0(text).map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
}
