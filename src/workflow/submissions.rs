//! `--submissions`: makes each entry a solution that can use no other.

use std::path::{Path, PathBuf};

use super::{SetupError, Subject};
use crate::exec;
use crate::package::{SubmittedEntry, read_submissions};
use crate::problem::{SkippedSolution, Solution, shown};
use crate::toolchain::Toolchains;

impl Subject {
    /// Each is copied to a folder of its own in the cache, and keeps its name in the results.
    pub fn add_submissions(
        &mut self,
        place: &Path,
        toolchains: &Toolchains,
        language: Option<&String>,
    ) -> Result<(), SetupError> {
        exec::hide_from_programs(place);
        let entries = read_submissions(place)?;
        if entries.is_empty() {
            return Err(SetupError::Usage(format!("there are no submissions in {}", shown(place))));
        }
        let others = self.problem.reference.iter().chain(&self.problem.solutions).map(|it| it.path.as_path());
        let closed: Vec<PathBuf> = others
            .chain([place, toolchains.cache().root()])
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        for SubmittedEntry { name, files } in entries {
            let copied = files.and_then(|files| copy(&files, toolchains));
            let is_program = |path: &PathBuf| language.is_some() || toolchains.recognises(path);
            let unknown = || "it holds no program in a known language".to_owned();
            let path = match copied.and_then(|path| Some(path).filter(is_program).ok_or_else(unknown)) {
                Ok(path) => {
                    let solution = Solution::new(path.clone());
                    self.solutions.push(Solution {
                        closed: closed.clone(),
                        language: language.cloned(),
                        ..solution
                    });
                    path
                }
                Err(reason) => {
                    self.skipped.push(SkippedSolution { path: place.join(&name), reason });
                    place.join(&name)
                }
            };
            self.problem.names.insert(path, name);
        }
        Ok(())
    }
}

fn copy(files: &[(String, Vec<u8>)], toolchains: &Toolchains) -> Result<PathBuf, String> {
    let (first, _) = files.first().ok_or("it is empty")?;
    let borrowed: Vec<(&str, &[u8])> =
        files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).collect();
    let folder = toolchains.cache().save_files(&borrowed).map_err(|error| error.to_string())?;
    Ok(folder.join(first.split('/').next().unwrap_or(first)))
}
