//! The result of `refute validate`.

use super::escape::{escaped, escaped_lines};
use super::numbers::counted;
use super::output::print;
use super::style::{BAD, GOOD, paint};
use crate::workflow::Validation;

pub fn print_validations(files: &[Validation]) {
    for (file, fault) in files.iter().filter_map(|file| Some((file, file.fault.as_ref()?))) {
        let place = fault
            .line
            .zip(fault.column)
            .map(|(line, column)| format!(":{line}:{column}"))
            .unwrap_or_default();
        let sign = if file.fixed { paint(GOOD, "fixed") } else { paint(BAD, "✗") };
        print(&format!("{sign} {}{place}: {}", escaped(&file.path), escaped_lines(&fault.message)));
    }
    let all = counted(files.len() as u64, "file");
    let invalid = files.iter().filter(|file| !file.valid).count();
    print(&match files.iter().filter(|file| file.fixable).count() {
        _ if invalid == 0 => paint(GOOD, format!("✓ {all} valid")),
        0 => paint(BAD, format!("✗ {invalid} of {all} invalid")),
        fixable => paint(BAD, format!("✗ {invalid} of {all} invalid; --fix mends {fixable}")),
    });
}
