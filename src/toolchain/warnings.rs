//! The compiler's warnings that can explain a wrong answer or a crash.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Turns on those of [`RELEVANT`] that are off by default. gcc and clang both take these.
pub const WARNING_FLAGS: [&str; 5] =
    ["-Wreturn-type", "-Wuninitialized", "-Warray-bounds", "-Wformat", "-Wsequence-point"];

/// Parts of the options' names, so that `uninitialized` covers `maybe-uninitialized` too.
const RELEVANT: &[&str] = &[
    "return-type",
    "uninitialized",
    "array-bounds",
    "overflow",
    "shift-",
    "-by-zero",
    "aggressive-loop",
    "return-local-addr",
    "return-stack-address",
    "sequence-point",
    "unsequenced",
    "constant-conversion",
    "-Wformat=",
    "-Wformat]",
];
const MOST_WARNINGS: usize = 20;

/// It is shown as `mine.cpp:7: 'best' may be used uninitialized`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CompilerWarning {
    /// As `mine.cpp:7`.
    place: String,
    message: String,
}

impl CompilerWarning {
    /// Whether it is about the line of a sanitizer's finding.
    pub fn is_at(&self, finding: &str) -> bool {
        finding.strip_prefix(&self.place).is_some_and(|rest| rest.starts_with(':'))
    }
}

impl fmt::Display for CompilerWarning {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.place, self.message)
    }
}

/// Leaves out those in the system's headers, whose paths are absolute.
pub fn parse_warnings(output: &str) -> Vec<CompilerWarning> {
    let parse = |line: &str| {
        let (place, text) = line.split_once(": warning: ")?;
        let (message, option) = text.split_at(text.rfind(" [-W")?);
        // `main()` with no type is a habit that does no harm.
        let is_relevant =
            RELEVANT.iter().any(|name| option.contains(name)) && !message.contains("with no type");
        let place = place.rsplit_once(':')?.0.to_owned();
        (is_relevant && !place.starts_with('/'))
            .then(|| CompilerWarning { place, message: message.replace(['‘', '’'], "'") })
    };
    let mut warnings: Vec<CompilerWarning> = output.lines().filter_map(parse).take(MOST_WARNINGS).collect();
    warnings.dedup();
    warnings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_warnings_about_faults_in_the_users_files_are_kept() {
        let output = "a.cpp:7:9: warning: ‘x’ may be used uninitialized [-Wmaybe-uninitialized]\n\
                      a.cpp:8:1: warning: ignoring return value of ‘scanf’ [-Wunused-result]\n\
                      /usr/include/v.h:1:2: warning: array subscript 3 [-Warray-bounds]\n";
        let [warning] = &parse_warnings(output)[..] else { panic!("expected one") };
        assert_eq!(warning.to_string(), "a.cpp:7: 'x' may be used uninitialized");
        assert!(warning.is_at("a.cpp:7: signed overflow") && !warning.is_at("a.cpp:71: signed overflow"));
    }
}
