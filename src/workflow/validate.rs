//! Validates input files strictly, and mends their formatting.

use std::path::PathBuf;

use serde::Serialize;

use super::prepared_problem::PreparedProblem;
use super::source::tidy_input;
use super::{Event, Session, SetupError};
use crate::exec::Worker;
use crate::input;
use crate::judge::{BuiltTool, objection};
use crate::package::{CaseFile, StoredCase, find_cases, holds_cases};
use crate::problem::{Problem, case_text, edit_as_asked, is_utf16, shown};
use crate::spec::Spec;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FixMode {
    Leave,
    /// Rewrite a file whose only faults are in its formatting.
    Fix,
}

#[derive(Serialize)]
pub struct Validation {
    pub path: String,
    /// As the file is now, after any mending.
    pub valid: bool,
    pub fixed: bool,
    /// Whether `--fix` would make it valid.
    pub fixable: bool,
    #[serde(flatten)]
    pub fault: Option<Fault>,
}

#[derive(Serialize)]
pub struct Fault {
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub message: String,
}

/// With no `files`, the problem's stored cases. The answers in a folder are held to plain text too.
pub fn validate(
    session: &Session,
    problem: &Problem,
    files: &[PathBuf],
    fix_mode: FixMode,
) -> Result<Vec<Validation>, SetupError> {
    let inspector_in = |group| {
        let spec = problem.spec_where(&session.options.condition)?;
        Ok::<_, SetupError>(FileValidator { spec, validators: session.validators(problem, group)?, fix_mode })
    };
    let (inspector, mut of_groups) = (inspector_in(None)?, std::collections::BTreeMap::new());
    for group in problem.groups.iter().filter(|group| group.validator_args.is_some()) {
        of_groups.insert(&group.name, inspector_in(Some(group))?);
    }
    if inspector.spec.is_none() && inspector.validators.is_empty() {
        let advice = "give --input, --input-file or --validator, or set `input` in harness.toml";
        return Err(SetupError::Usage(format!("there is nothing to validate against: {advice}")));
    }
    let mut found =
        if files.is_empty() { PreparedProblem::cases_of(problem, None)? } else { Default::default() };
    for path in files {
        if holds_cases(path) {
            let inner = find_cases(path)?;
            found.cases.extend(inner.cases);
            found.unused.extend(inner.unused);
        } else {
            found.cases.push(StoredCase {
                name: shown(path),
                input: CaseFile::on_disk(path.clone()),
                answer: None,
            });
        }
    }
    found.unused.iter().for_each(|file| session.events.emit(Event::Warning(&file.to_string())));
    let cases = found.cases;
    if cases.is_empty() {
        return Err(SetupError::Usage("there are no stored cases; name the files to validate".to_owned()));
    }
    let results = session.workers.try_map(&cases, |worker, case| {
        let inspector =
            problem.group_of(&case.name).and_then(|it| of_groups.get(&it.name)).unwrap_or(&inspector);
        let answer = case.answer.as_ref().map(|file| inspector.answer(file)).transpose()?;
        Ok::<_, SetupError>([Some(inspector.input(worker, &case.input)?), answer.flatten()])
    })?;
    crate::exec::check_interrupt()?;
    Ok(results.into_iter().flatten().flatten().collect())
}

struct FileValidator {
    spec: Option<Spec>,
    validators: Vec<BuiltTool>,
    fix_mode: FixMode,
}

impl FileValidator {
    fn input(&self, worker: Worker, file: &CaseFile) -> Result<Validation, SetupError> {
        let bytes = file.read_raw()?;
        let Some(fault) = self.fault(worker, &bytes)? else {
            return Ok(Validation {
                path: shown(&file.path),
                valid: true,
                fixed: false,
                fixable: false,
                fault: None,
            });
        };
        let cleaned = case_text(bytes, &file.path)?;
        let (mended, _) =
            tidy_input(self.spec.as_ref(), if self.spec.is_some() { cleaned } else { trimmed(&cleaned) });
        match self.fault(worker, &mended)? {
            None => self.mend(file, &mended, fault),
            Some(deeper) => {
                // A value out of range matters more than the line ends before it.
                let lenient = self.spec.as_ref().and_then(|spec| input::read(spec, &mended).err());
                let fault = lenient.map_or(deeper, located);
                Ok(Validation {
                    path: shown(&file.path),
                    valid: false,
                    fixed: false,
                    fixable: false,
                    fault: Some(fault),
                })
            }
        }
    }

    /// Only an answer that has a fault is reported.
    fn answer(&self, file: &CaseFile) -> Result<Option<Validation>, SetupError> {
        let bytes = file.read_raw()?;
        let cleaned = case_text(bytes.clone(), &file.path)?;
        let message = match &bytes[..] {
            bytes if *bytes == cleaned => return Ok(None),
            bytes if is_utf16(bytes) => "the answer is UTF-16, not UTF-8",
            [0xef, 0xbb, 0xbf, ..] => "the answer starts with a byte-order mark (BOM)",
            bytes if bytes.contains(&b'\r') => "the answer has CR in its line ends (CRLF)",
            _ => "the answer has a non-breaking space",
        };
        self.mend(file, &cleaned, Fault { line: None, column: None, message: message.to_owned() }).map(Some)
    }

    fn mend(&self, file: &CaseFile, mended: &[u8], fault: Fault) -> Result<Validation, SetupError> {
        let fixed = self.fix_mode == FixMode::Fix && file.is_plain();
        if fixed {
            edit_as_asked(&file.path, mended)?;
        }
        let fixable = !fixed && file.is_plain();
        Ok(Validation { path: shown(&file.path), valid: fixed, fixed, fixable, fault: Some(fault) })
    }

    fn fault(&self, worker: Worker, bytes: &[u8]) -> Result<Option<Fault>, SetupError> {
        if is_utf16(bytes) {
            return Ok(Some(Fault {
                line: Some(1),
                column: Some(1),
                message: "the file is UTF-16, not UTF-8".to_owned(),
            }));
        }
        if let Some(error) = self.spec.as_ref().and_then(|spec| input::validate(spec, bytes).err()) {
            return Ok(Some(located(error)));
        }
        Ok(objection(&self.validators, worker, bytes)?.map(|message| Fault {
            line: None,
            column: None,
            message,
        }))
    }
}

fn located(error: input::ReadError) -> Fault {
    Fault { line: Some(error.line), column: Some(error.column), message: error.message }
}

/// Without trailing spaces or blank lines at the end: all that can be mended with no description.
fn trimmed(text: &[u8]) -> Vec<u8> {
    let lines = text.trim_ascii_end().split(|&byte| byte == b'\n');
    lines.map(<[u8]>::trim_ascii_end).collect::<Vec<_>>().join(&b'\n')
}
