//! Works out which problem a command is about, from the harness, the files and the flags.

use std::path::{Path, PathBuf};

use super::context::Context;
use crate::problem::{Problem, Solution, located, problem_of_flags, shown};
use crate::workflow::{SetupError, Subject};

/// The id of a problem that only flags describe.
const UNNAMED: &str = "problem";

/// What a command takes from the harness's only problem, unless flags give it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// Limits and a checker will do, as for one run or a folder of cases.
    Nothing,
    Inputs,
    InputsAndAnswers,
}

/// Files named on the command line, and the id that may stand among them.
pub struct Named {
    pub id: Option<String>,
    pub files: Vec<PathBuf>,
}

impl Context<'_> {
    /// The named problems of the harness, or all of them.
    pub fn problems(&self, ids: &[String]) -> Result<Vec<Problem>, SetupError> {
        let harness = self.required_harness()?;
        let mut wanted: Vec<String> = Vec::new();
        for id in ids.iter().chain(&self.flags.problem) {
            // Tab completion gives `solutions/11871/`.
            let by_folder =
                || harness.id_of(&located(Path::new(id)).ok().filter(|path| path.is_dir())?.join("_"));
            let id = by_folder().unwrap_or_else(|| id.clone());
            if !wanted.contains(&id) {
                wanted.push(id);
            }
        }
        let ids = if wanted.is_empty() { harness.ids() } else { wanted };
        if ids.is_empty() {
            return Err(SetupError::Configuration(
                "the harness has no problems; start one with `refute init ID`".to_owned(),
            ));
        }
        ids.iter().map(|id| self.problem(Some(id))).collect()
    }

    /// Takes a problem's id out of positional arguments that are otherwise files.
    pub fn named(&self, arguments: &[PathBuf]) -> Result<Named, SetupError> {
        let ids = self.harness.as_ref().map(|harness| harness.ids()).unwrap_or_default();
        let mut named = Named { id: self.flags.problem.clone(), files: Vec::new() };
        for argument in arguments {
            let word = argument.to_string_lossy();
            let is_known = ids.iter().any(|id| *id == word) && !argument.is_file();
            let looks_like_id = !ids.is_empty() && !word.contains(['.', '/']) && !argument.exists();
            if named.id.is_none() && (is_known || looks_like_id) {
                named.id = Some(word.into_owned());
            } else {
                named.files.push(located(argument)?);
            }
        }
        Ok(named)
    }

    /// The problem that `file` belongs to, unless `id` or the flags name another.
    pub fn problem_for(
        &self,
        id: Option<&str>,
        file: Option<&Path>,
        need: Need,
    ) -> Result<Problem, SetupError> {
        self.problem(self.id_for(id, file, need)?.as_deref())
    }

    /// The same, or else the entries of `submissions`, beside which only a problem's id may be named.
    pub fn subjects_or(
        &self,
        arguments: &[PathBuf],
        submissions: Option<&Path>,
        need: Need,
    ) -> Result<Vec<Subject>, SetupError> {
        let Some(place) = submissions else { return self.subjects(arguments, need) };
        let Named { id, files } = self.named(arguments)?;
        if !files.is_empty() {
            return Err(SetupError::Usage("give either solutions or --submissions".to_owned()));
        }
        let problem = self.problem_for(id.as_deref(), None, need)?;
        let mut subject = Subject { problem, solutions: Vec::new(), skipped: Vec::new() };
        subject.add_submissions(place, &self.toolchains, self.flags.language.as_ref())?;
        Ok(vec![subject])
    }

    /// The named solutions, grouped by their problems.
    pub fn subjects(&self, arguments: &[PathBuf], need: Need) -> Result<Vec<Subject>, SetupError> {
        let Named { id, files } = self.named(arguments)?;
        if files.is_empty() {
            self.problem(id.as_deref())?;
            return Err(SetupError::Usage(
                "name a solution's file; `refute check` tries all of a problem's".to_owned(),
            ));
        }
        let mut subjects: Vec<(Option<String>, Subject)> = Vec::new();
        for file in files {
            if self.flags.language.is_none() && !self.toolchains.recognises(&file) {
                let advice = "`refute doctor` lists the languages, and [languages] in harness.toml adds one";
                return Err(SetupError::Usage(format!(
                    "{} is not a program in a known language; {advice}",
                    shown(&file)
                )));
            }
            let id = self.id_for(id.as_deref(), Some(&file), need)?;
            if !subjects.iter().any(|(known, _)| *known == id) {
                subjects.push((
                    id.clone(),
                    Subject {
                        problem: self.problem(id.as_deref())?,
                        solutions: Vec::new(),
                        skipped: Vec::new(),
                    },
                ));
            }
            for (_, Subject { problem, solutions, .. }) in
                subjects.iter_mut().filter(|(known, _)| *known == id)
            {
                let known =
                    problem.solutions.iter().chain(&problem.reference).find(|known| known.path == file);
                let solution = known.cloned().unwrap_or_else(|| Solution::new(file.clone()));
                solutions.push(Solution {
                    language: self.flags.language.clone().or(solution.language),
                    ..solution
                });
            }
        }
        Ok(subjects.into_iter().map(|(_, subject)| subject).collect())
    }

    /// `None` is a problem that only the flags describe.
    fn id_for(
        &self,
        id: Option<&str>,
        file: Option<&Path>,
        need: Need,
    ) -> Result<Option<String>, SetupError> {
        let settings = &self.flags.settings;
        let Some(harness) = self.harness.as_ref().filter(|_| id.is_none()) else {
            return Ok(id.map(str::to_owned));
        };
        let by_place =
            file.and_then(|file| harness.id_of(file)).or_else(|| harness.id_of(&self.working_dir.join("_")));
        let needs_more = match need {
            Need::Nothing => false,
            Need::Inputs => !settings.describes_inputs(),
            Need::InputsAndAnswers => !settings.describes_inputs() || !settings.gives_answers(),
        };
        if by_place.is_some() || !needs_more {
            return Ok(by_place);
        }
        match <[String; 1]>::try_from(harness.ids()) {
            Ok([only]) => Ok(Some(only)),
            Err(_)
                if settings.describes_inputs()
                    || settings.validator.is_some()
                    || settings.reference.is_some() =>
            {
                Ok(None)
            }
            Err(ids) => {
                let known = ids.iter().take(10).cloned().collect::<Vec<_>>().join(", ");
                Err(SetupError::Usage(format!(
                    "which problem? Name it with --problem ID ({known}), or describe it with --input"
                )))
            }
        }
    }

    /// A problem of the harness, or else a bare one, with the flags' changes.
    fn problem(&self, id: Option<&str>) -> Result<Problem, SetupError> {
        let flags = self.flags;
        let problem = match id {
            Some(id) => self.required_harness()?.problem_under(id, &flags.settings, &self.toolchains)?,
            None => problem_of_flags(
                UNNAMED,
                &self.working_dir,
                &flags.settings.clone().over(&self.config.defaults),
            )?,
        };
        if flags.condition.is_some() && problem.spec.is_none() {
            return Err(SetupError::Usage(
                "--where needs a description of the input: give --input".to_owned(),
            ));
        }
        Ok(problem)
    }
}
