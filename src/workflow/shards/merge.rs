//! Reads shards' results, and makes sure that they are all of one run, each once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::join::join;
use crate::problem::{files_under, read_text, shown};
use crate::workflow::{Event, Events, Extent, Report, SCHEMA, SetupError, Shard};

const MISSING_NAMED: usize = 10;

pub struct Part {
    name: String,
    shard: Shard,
    pub report: Report,
}

/// A folder stands for the `.json` files under it.
pub fn merge(paths: &[PathBuf], no_skip: bool) -> Result<Report, SetupError> {
    let mut parts = Vec::new();
    for path in paths {
        let mut files = if path.is_dir() { files_under(path)? } else { vec![path.clone()] };
        files.retain(|file| file == path || file.extension().is_some_and(|ending| ending == "json"));
        if files.is_empty() {
            return Err(SetupError::Merge(format!("there is no .json file in {}", shown(path))));
        }
        for file in files {
            parts.push(Part::read(&file)?);
        }
    }
    if let Some(part) = parts.iter().find(|part| part.report.interrupted) {
        return Err(SetupError::Merge(format!(
            "{} is of a shard that was interrupted; run it again",
            part.name
        )));
    }
    refuse_strangers(&parts)?;
    refuse_gaps(&parts)?;
    parts.sort_by_key(|part| part.shard.index);
    let mut report = join(parts.into_iter().map(|part| part.report).collect(), Extent::Whole);
    report.refuse_skips(no_skip);
    report.aggregate();
    Ok(report)
}

/// Sends the events that a run with this result would have sent, up to its end.
pub fn replay(report: &Report, events: &dyn Events) {
    for problem in &report.problems {
        events.emit(Event::ProblemStarted(problem));
        problem.warnings.iter().for_each(|warning| events.emit(Event::Warning(warning)));
        let (references, others) = problem.solutions.iter().partition::<Vec<_>, _>(|it| it.reference);
        references.into_iter().chain(others).for_each(|it| events.emit(Event::Judged(problem, it)));
        events.emit(Event::ProblemFinished(problem));
    }
}

impl Part {
    pub fn read(path: &Path) -> Result<Self, SetupError> {
        let name = shown(path);
        let text = read_text(path).map_err(|error| SetupError::Merge(error.to_string()))?;
        let fault = match serde_json::from_str::<Report>(&text) {
            _ if text.trim().is_empty() => "is empty: its shard did not finish".to_owned(),
            Err(error) => format!("is not the output of --format json: {error}"),
            Ok(Report { schema: 0, .. }) => "is not the output of --format json".to_owned(),
            Ok(Report { schema, .. }) if schema != SCHEMA => {
                format!("has schema {schema}, and this refute reads {SCHEMA}")
            }
            Ok(report @ Report { shard: Some(shard), .. }) if (1..=shard.count).contains(&shard.index) => {
                return Ok(Self { name, shard, report });
            }
            Ok(Report { error: Some(error), .. }) => format!("is of a run that failed: {}", error.message),
            Ok(_) => "is not of a shard: it was made without --shard".to_owned(),
        };
        Err(SetupError::Merge(format!("{name} {fault}")))
    }

    /// Why it cannot be of the same run as `other`.
    fn difference_from(&self, other: &Self) -> Option<String> {
        let (ours, theirs) = (&self.report, &other.report);
        if ours.command != theirs.command {
            return Some(format!("it is of `{}`, not `{}`", ours.command, theirs.command));
        }
        if self.shard.count != other.shard.count {
            return Some(format!("it is one of {} shards, not of {}", self.shard.count, other.shard.count));
        }
        if ours.seed != theirs.seed {
            return Some(format!("its seed is {}, not {}", ours.seed, theirs.seed));
        }
        let is_cut_off = ours.interrupted || theirs.interrupted;
        let mut pairs = ours.problems.iter().zip(&theirs.problems);
        if (ours.problems.len() != theirs.problems.len() && !is_cut_off)
            || pairs.clone().any(|(a, b)| a.id != b.id)
        {
            return Some("it has other problems".to_owned());
        }
        let (problem, _) = pairs.find(|(left, right)| {
            let sources = [left, right].map(|problem| {
                problem.solutions.iter().map(|it| (&it.path, &it.source_fingerprint)).collect::<Vec<_>>()
            });
            let is_partial = is_cut_off || left.error.is_some() || right.error.is_some();
            let are_both_judged = !is_partial && sources.iter().all(|sources| !sources.is_empty());
            left.fingerprint != right.fingerprint || (are_both_judged && sources[0] != sources[1])
        })?;
        Some(format!("problem {} has other sources, cases, settings or flags in it", problem.id))
    }
}

pub fn refuse_strangers(parts: &[Part]) -> Result<(), SetupError> {
    let mut seen: BTreeMap<u64, &Part> = BTreeMap::new();
    for part in parts {
        let (name, first) = (&part.name, &parts[0]);
        if let Some(why) = part.difference_from(first) {
            return Err(SetupError::Merge(format!("{name} is not of the same run as {}: {why}", first.name)));
        }
        if let Some(twin) = seen.insert(part.shard.index, part) {
            return Err(SetupError::Merge(format!(
                "shard {} is repeated: {} and {name}",
                part.shard, twin.name
            )));
        }
    }
    Ok(())
}

/// Call it once no shard is there twice.
fn refuse_gaps(parts: &[Part]) -> Result<(), SetupError> {
    let count = parts.first().map_or(0, |part| part.shard.count);
    let missing = (1..=count).filter(|&index| parts.iter().all(|part| part.shard.index != index));
    let named: Vec<String> =
        missing.take(MISSING_NAMED).map(|index| Shard { index, count }.to_string()).collect();
    Err(SetupError::Merge(match (count - parts.len() as u64, named.join(", ")) {
        (0, _) => return Ok(()),
        (1, named) => format!("shard {named} is missing"),
        (all, named) if all <= MISSING_NAMED as u64 => format!("shards {named} are missing"),
        (all, named) => format!("{all} shards are missing, among them {named}"),
    }))
}
