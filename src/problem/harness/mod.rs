//! Finds `harness.toml` and turns its settings into problems.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::document::Document;
use super::error::nearest;
use super::path_text::shown;
use super::paths::{is_clutter, is_file_name, natural_order};
use super::resolve::Resolver;
use super::settings::{HarnessSettings, ProblemSettings};
use super::solutions::find_solutions;
use super::{Problem, ProblemError, read_text};
use crate::toolchain::{LanguageSettings, Toolchains};

pub const HARNESS_FILE: &str = "harness.toml";

pub struct Harness {
    root: PathBuf,
    document: Document,
    settings: HarnessSettings,
    language_settings: String,
}

impl Harness {
    /// The harness in `start` or the nearest folder above it.
    pub fn find(start: &Path) -> Result<Option<Self>, ProblemError> {
        let holds_one = |folder: &&Path| folder.join(HARNESS_FILE).symlink_metadata().is_ok();
        start.ancestors().find(holds_one).map(Self::open).transpose()
    }

    pub fn open(root: &Path) -> Result<Self, ProblemError> {
        let path = root.join(HARNESS_FILE);
        let mut document = Document::new(shown(&path), read_text(&path)?);
        let mut settings = document.parse()?;
        settings.languages.values_mut().for_each(|language| language.anchor_at(root));
        if let Some(id) = settings.problems.keys().find(|id| !is_file_name(id)) {
            return Err(ProblemError::file(
                &path,
                format!("the problem id `{id}` cannot be the name of a folder"),
            ));
        }
        Ok(Self {
            root: root.to_owned(),
            language_settings: document.language_settings(),
            document,
            settings,
        })
    }

    /// Lays a person's own defaults under those that it has.
    pub fn over(mut self, personal: &ProblemSettings) -> Self {
        self.settings.defaults = self.settings.defaults.over(personal);
        self
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn languages(&self) -> &BTreeMap<String, LanguageSettings> {
        &self.settings.languages
    }

    /// The problems in the settings, and those that have only a folder of solutions.
    pub fn ids(&self) -> Vec<String> {
        let folders = self.root.join("solutions").read_dir().into_iter().flatten().flatten();
        let mut ids: Vec<String> = folders
            .filter(|entry| entry.path().is_dir())
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| !is_clutter(name))
            .chain(self.settings.problems.keys().cloned())
            .collect();
        ids.sort_by(|left, right| natural_order(left, right));
        ids.dedup();
        ids
    }

    /// The problem of a file under `solutions/<id>/` or `cases/<id>/`.
    pub fn id_of(&self, file: &Path) -> Option<String> {
        let mut parts = file.strip_prefix(&self.root).ok()?.iter();
        let (top, id) = (parts.next()?, parts.next()?.to_str()?);
        ((top == "solutions" || top == "cases") && parts.next().is_some()).then(|| id.to_owned())
    }

    /// The problem's table, laid over `[defaults]`.
    pub fn settings_of(&self, id: &str) -> ProblemSettings {
        self.settings.problems.get(id).cloned().unwrap_or_default().over(&self.settings.defaults)
    }

    pub fn problem(&self, id: &str, toolchains: &Toolchains) -> Result<Problem, ProblemError> {
        self.resolve(id, &self.settings_of(id), toolchains)
    }

    /// The problem, with each setting that `flags` have in the place of its own.
    pub fn problem_under(
        &self,
        id: &str,
        flags: &ProblemSettings,
        toolchains: &Toolchains,
    ) -> Result<Problem, ProblemError> {
        let problem = self.resolve(id, &flags.clone().over(&self.settings_of(id)), toolchains)?;
        // A flag may stand in for a setting that is broken.
        let own = flags.affects_cases().then(|| self.problem(id, toolchains).ok()).flatten();
        Ok(Problem { without_flags: own.map(Box::new), ..problem })
    }

    fn resolve(
        &self,
        id: &str,
        settings: &ProblemSettings,
        toolchains: &Toolchains,
    ) -> Result<Problem, ProblemError> {
        let (solutions_dir, own) = (self.root.join("solutions").join(id), self.settings.problems.get(id));
        if own.is_none() && !(is_file_name(id) && solutions_dir.is_dir()) {
            return Err(self.unknown_problem(id));
        }
        let resolver = Resolver { root: &self.root, document: &self.document, settings };
        let has_language = |key: &str| settings.solutions.get(key).is_some_and(|it| it.language.is_some());
        let mut problem = resolver.problem(id)?;
        let (found, skipped) = find_solutions(&solutions_dir, toolchains, &has_language)?;
        let mut named = own.into_iter().flat_map(|own| own.solutions.keys());
        if let Some(key) = named.find(|key| !found.iter().any(|found| found.key == *key.get_ref())) {
            let path = solutions_dir.join(key.get_ref());
            let advice = match skipped.iter().find(|skipped| skipped.path == path) {
                Some(skipped) => skipped.reason.clone(),
                None => nearest(key.get_ref(), found.iter().map(|found| found.key.as_str()))
                    .map_or_else(String::new, |known| format!("did you mean \"{known}\"?")),
            };
            return Err(self.document.error(
                key.span(),
                &format!("there is no solution {}", shown(&path)),
                &advice,
            ));
        }
        for found in found {
            let solution = resolver.solution(&problem, &found)?;
            match &problem.reference {
                _ if !found.is_reference => problem.solutions.push(solution),
                // `--ref` may name the harness's own, which keeps its settings.
                Some(given) if given.path != solution.path => {}
                _ => problem.reference = Some(solution),
            }
        }
        let (cases_dir, language_settings) =
            (self.root.join("cases").join(id), self.language_settings.clone());
        Ok(Problem { cases_dir: Some(cases_dir), language_settings, skipped, ..problem })
    }

    fn unknown_problem(&self, id: &str) -> ProblemError {
        let ids = self.ids();
        let advice = match nearest(id, ids.iter().map(String::as_str)) {
            Some(known) => format!("the nearest is `{known}`"),
            None => format!("start it with `refute init {id}`"),
        };
        ProblemError::file(&self.root.join(HARNESS_FILE), format!("there is no problem `{id}`; {advice}"))
    }
}

#[cfg(test)]
mod tests;
