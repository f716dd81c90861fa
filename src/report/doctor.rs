//! The result of `refute doctor`.

use serde::Serialize;

use super::escape::escaped;
use super::numbers::counted;
use super::output::{print, print_error};
use super::style::{BAD, CAUTION, FAINT, GOOD, STRONG, paint};
use crate::exec::{ByteSize, Feature};
use crate::toolchain::{CacheStatus, LanguageStatus};
use crate::workflow::ErrorReport;

#[derive(Serialize)]
pub struct DoctorReport {
    pub version: &'static str,
    pub kernel: String,
    pub jobs: usize,
    pub languages: Vec<LanguageStatus>,
    pub backend: &'static str,
    pub cannot_enforce: Vec<&'static str>,
    pub sandbox: Vec<Feature>,
    pub cache: CacheStatus,
    /// Why no program can be built or run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<ErrorReport>,
}

pub fn print_doctor_report(report: &DoctorReport) {
    let DoctorReport { version, kernel, jobs, languages, backend, cannot_enforce, sandbox, cache, error } =
        report;
    print(&format!("refute {version} on {}, {}", escaped(kernel), counted(*jobs as u64, "job")));
    print_section("Languages", languages.iter().map(language_row).collect());
    let lacking = cannot_enforce.iter().map(|what| Row {
        mark: mark(false),
        name: "lacks".to_owned(),
        text: (*what).to_owned(),
    });
    print_section(
        &format!("Sandbox and limits, on the {backend} back end"),
        sandbox.iter().map(feature_row).chain(lacking).collect(),
    );
    print_section("Cache", vec![cache_row(cache)]);
    if let Some(error) = error {
        print_error(&error.message);
    }
}

struct Row {
    mark: String,
    name: String,
    text: String,
}

fn print_section(title: &str, rows: Vec<Row>) {
    print(&format!("\n{}", paint(STRONG, title)));
    let width = rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0);
    for Row { mark, name, text } in rows {
        print(&format!("  {mark} {name:<width$}  {text}"));
    }
}

fn mark(is_well: bool) -> String {
    if is_well { paint(GOOD, "✓") } else { paint(BAD, "✗") }
}

fn language_row(language: &LanguageStatus) -> Row {
    let shown = |text: &Option<String>| escaped(text.as_deref().unwrap_or_default());
    let (mark, text) = match &language.install {
        Some(_) => {
            (paint(FAINT, "-"), paint(FAINT, format!("not found: install {}", shown(&language.install))))
        }
        None if !language.found => (mark(false), escaped(shown_first_line(&language.error))),
        None if language.version.is_none() => (mark(true), paint(FAINT, shown(&language.path))),
        None => {
            (mark(true), format!("{}  {}", shown(&language.version), paint(FAINT, shown(&language.path))))
        }
    };
    let caution = if language.unconfined { paint(CAUTION, "  unconfined") } else { String::new() };
    Row { mark, name: escaped(&language.title), text: text + &caution }
}

fn shown_first_line(text: &Option<String>) -> &str {
    text.as_deref().and_then(|text| text.lines().next()).unwrap_or_default()
}

fn feature_row(feature: &Feature) -> Row {
    let verb = if feature.available { "protects" } else { "missing: nothing protects" };
    let text = format!("{verb} {}", feature.protects);
    Row { mark: mark(feature.available), name: feature.name.to_owned(), text }
}

fn cache_row(cache: &CacheStatus) -> Row {
    let text = format!("holds {} of at most {}", ByteSize(cache.bytes), ByteSize(cache.bound_bytes));
    Row { mark: mark(cache.error.is_none()), name: escaped(&cache.path), text }
}
