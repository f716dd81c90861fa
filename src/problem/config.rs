//! A person's own `config.toml`: the layer of settings below every harness.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::document::Document;
use super::path_text::shown;
use super::resolve::Resolver;
use super::settings::{CheckerSetting, HarnessSettings, Origin, Placed, ProblemSettings};
use super::{ProblemError, read_text};
use crate::toolchain::{LanguageSettings, with_home};

#[derive(Default)]
pub struct Config {
    /// `None` if there is none, or it is ignored.
    pub path: Option<PathBuf>,
    pub defaults: ProblemSettings,
    pub languages: BTreeMap<String, LanguageSettings>,
    document: Document,
}

impl Config {
    pub fn find() -> Result<Self, ProblemError> {
        let folder = etcetera::base_strategy::Xdg::new().map(|folders| folders.config_dir().join("refute"));
        folder
            .ok()
            .filter(|folder| folder.join("config.toml").exists())
            .map_or_else(|| Ok(Self::default()), |it| Self::open(&it))
    }

    fn open(folder: &Path) -> Result<Self, ProblemError> {
        let path = folder.join("config.toml");
        let mut document = Document::new(shown(&path), read_text(&path)?);
        let HarnessSettings { mut defaults, problems, mut languages } = document.parse()?;
        let is_of_one_problem = defaults.describes_inputs()
            || defaults.gives_answers()
            || defaults.validator.is_some()
            || defaults.graders.is_some();
        if !problems.is_empty()
            || is_of_one_problem
            || !defaults.groups.is_empty()
            || !defaults.solutions.is_empty()
        {
            let keys = [
                "problems",
                "input",
                "generator",
                "validator",
                "interactor",
                "checker",
                "graders",
                "groups",
                "solutions",
            ];
            let message = "this is a setting of one problem, and not a personal one";
            return Err(document.error_at_key(&keys, message, "move it to harness.toml"));
        }
        // Any fault is met here, where it can be shown in this file.
        Resolver { root: folder, document: &document, settings: &defaults }.problem("")?;
        let checker = defaults.checker.iter_mut().map(|Placed::<CheckerSetting> { origin, .. }| origin);
        let names = defaults.reads.iter_mut().chain(&mut defaults.writes).map(|name| &mut name.origin);
        checker.chain(names).for_each(|origin| *origin = Origin::Flag("no-config"));
        defaults.include_dirs.iter_mut().flatten().for_each(|dir| *dir = folder.join(with_home(dir)));
        languages.values_mut().for_each(|language| language.anchor_at(folder));
        Ok(Self { path: Some(path), defaults, languages, document })
    }

    /// For a fault that shows only once the languages are laid over each other.
    pub fn error_in_language(&self, name: &str, problem: &str) -> ProblemError {
        self.document.error_at_key(&[&format!("languages.{name}"), name], problem, "")
    }
}
