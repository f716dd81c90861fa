//! Compiles a description to an input validator in C++ that needs nothing but the standard library.
//!
//! It accepts exactly what `input::validate` does; the tests hold the two together.

mod expression;
mod statement;
#[cfg(test)]
mod tests;

pub use expression::c_string;

use crate::problem::Convention;
use crate::spec::Spec;

const RUNTIME: &str = concat!(
    include_str!("values.hpp"),
    include_str!("patterns.hpp"),
    include_str!("reader.hpp"),
    include_str!("lists.hpp"),
    include_str!("shapes.hpp"),
    include_str!("geometry.hpp")
);

pub fn source(spec: &Spec, convention: Convention) -> String {
    // A backslash at the end of a line would carry the comment on to the next.
    let quoted = |line: &str| {
        format!("//     {}\n", line.replace(char::is_control, " ").trim_end_matches(['\\', ' ']))
    };
    let description: String = spec.text().trim().lines().map(quoted).collect();
    let (valid, invalid) = if convention == Convention::Icpc { (42, 43) } else { (0, 3) };
    format!(
        "// An input validator, in C++17, that refute made from this description:\n//\n{description}//\n\
         // It exits with {valid} if its standard input is valid, and else with {invalid}. The rules are at the end.\n\n\
         {RUNTIME}\n// ---- This problem\n\n{}\n\
         int main() {{ return validate_standard_input(read_input, {valid}, {invalid}); }}\n",
        statement::function(spec, "read_input")
    )
}
