//! Works out which problem a command is about, from the harness, the files and the flags.

use std::path::{Path, PathBuf};

use super::context::Context;
use crate::problem::{Checker, Comparison, Convention, Problem, Solution, Tool, located, read_text, shown};
use crate::spec::{Source, Spec};
use crate::workflow::{SetupError, Subject};

/// The id of a problem that only flags describe.
const UNNAMED: &str = "problem";

/// Whether a command can do without a problem from the harness.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Problem,
    /// Limits and a checker will do, as for one run or a folder of cases.
    Nothing,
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
            if !self.toolchains.recognises(&file) {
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
                    Subject { problem: self.problem(id.as_deref())?, solutions: Vec::new() },
                ));
            }
            for (_, Subject { problem, solutions }) in subjects.iter_mut().filter(|(known, _)| *known == id) {
                let known =
                    problem.solutions.iter().chain(&problem.reference).find(|known| known.path == file);
                solutions.push(known.cloned().unwrap_or_else(|| Solution::new(file.clone())));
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
        let flags = self.flags;
        let Some(harness) = self.harness.as_ref().filter(|_| id.is_none() && !flags.describe_inputs()) else {
            return Ok(id.map(str::to_owned));
        };
        let by_place =
            file.and_then(|file| harness.id_of(file)).or_else(|| harness.id_of(&self.working_dir.join("_")));
        if by_place.is_some() || need == Need::Nothing {
            return Ok(by_place);
        }
        match <[String; 1]>::try_from(harness.ids()) {
            Ok([only]) => Ok(Some(only)),
            Err(_) if flags.validator.is_some() || flags.reference.is_some() => Ok(None),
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
        let mut problem = match id {
            Some(id) => self.required_harness()?.problem(id, &self.toolchains)?,
            None => Problem::new(UNNAMED.to_owned(), self.working_dir.clone()),
        };
        let limits = &mut problem.limits;
        limits.cpu = flags.time_limit.unwrap_or(limits.cpu);
        limits.memory = flags.memory_limit.unwrap_or(limits.memory);
        limits.output = flags.output_limit.unwrap_or(limits.output);
        problem.input_limit = flags.input_limit.unwrap_or(problem.input_limit);
        problem.bonus = flags.bonus.unwrap_or(problem.bonus);
        if let Some(text) = &flags.input {
            problem.spec = Some(Spec::parse(Source::new("--input", text))?);
        }
        if let Some(path) = &flags.input_file {
            problem.spec = Some(Spec::parse(Source::new(shown(path), read_text(path)?))?);
        }
        if let Some(path) = &flags.reference {
            problem.reference = Some(Solution::new(located(path)?));
        }
        if let Some(text) = &flags.checker {
            problem.checker = checker(text)?;
        }
        if let Some(text) = &flags.generator {
            problem.generators = vec![tool(text)?];
        }
        if let Some(text) = &flags.validator {
            problem.validators = vec![tool(text)?];
        }
        if let Some(text) = &flags.interactor {
            problem.interactor = Some(tool(text)?);
        }
        if flags.condition.is_some() && problem.spec.is_none() {
            return Err(SetupError::Usage(
                "--where needs a description of the input: give --input".to_owned(),
            ));
        }
        Ok(problem)
    }
}

fn checker(text: &str) -> Result<Checker, SetupError> {
    if Comparison::is_named_by(text) {
        return text
            .parse()
            .map(Checker::BuiltIn)
            .map_err(|error| SetupError::Usage(format!("--checker: {error}")));
    }
    let rules = "the built-in checkers are tokens, lines, exact, caseless, float:1e-6 and icpc";
    tool(text)
        .map(Checker::Program)
        .map_err(|error| SetupError::Usage(format!("--checker: {error}; {rules}")))
}

/// `FILE`, `icpc=FILE` or `'FILE ARGUMENTS'`. The words are split here; no shell sees them.
fn tool(text: &str) -> Result<Tool, SetupError> {
    let (convention, text) = match text.split_once('=').filter(|_| !Path::new(text).exists()) {
        Some(("icpc", rest)) => (Convention::Icpc, rest),
        Some(("testlib", rest)) => (Convention::Testlib, rest),
        _ => (Convention::Testlib, text),
    };
    let words = shlex::split(text).filter(|_| !Path::new(text).exists()).unwrap_or_default();
    let (program, args) = words.split_first().map_or((text, &[][..]), |(program, args)| (program, args));
    Ok(Tool { convention, args: args.to_vec(), ..Tool::new(located(Path::new(program))?) })
}
