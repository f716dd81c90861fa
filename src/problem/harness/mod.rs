//! Finds `harness.toml` and turns its settings into problems.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;

use super::document::Document;
use super::error::nearest;
use super::paths::{is_clutter, natural_order, shown};
use super::settings::{
    ExpectationSettings, HarnessSettings, ProblemSettings, SolutionSettings, ToolSettings, Tools,
};
use super::solutions::{Found, find_solutions};
use super::{Checker, Comparison, Expectation, Group, Problem, ProblemError, Solution, Tool, read_text};
use crate::spec::{Source, Spec};
use crate::toolchain::{LanguageSettings, Toolchains};

pub const HARNESS_FILE: &str = "harness.toml";

pub struct Harness {
    root: PathBuf,
    document: Document,
    settings: HarnessSettings,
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
        Ok(Self { root: root.to_owned(), document, settings })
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

    pub fn problem(&self, id: &str, toolchains: &Toolchains) -> Result<Problem, ProblemError> {
        let solutions_dir = self.root.join("solutions").join(id);
        let own = match self.settings.problems.get(id) {
            Some(settings) => settings.clone(),
            None if is_file_name(id) && solutions_dir.is_dir() => ProblemSettings::default(),
            None => return Err(self.unknown_problem(id)),
        };
        let named: Vec<Spanned<String>> = own.solutions.keys().cloned().collect();
        let settings = own.or(&self.settings.defaults);
        let mut problem = self.resolve(id, &settings)?;
        let found = find_solutions(&solutions_dir, toolchains)?;
        if let Some(key) = named.iter().find(|key| !found.iter().any(|found| found.key == *key.get_ref())) {
            let advice = nearest(key.get_ref(), found.iter().map(|found| found.key.as_str()))
                .map_or_else(String::new, |known| format!("did you mean \"{known}\"?"));
            let message = format!("there is no solution {}", shown(&solutions_dir.join(key.get_ref())));
            return Err(self.document.error(key.span(), &message, &advice));
        }
        for found in found {
            let solution = self.solution(&problem, &found, settings.solutions.get(found.key.as_str()))?;
            if found.is_reference {
                problem.reference = Some(solution);
            } else {
                problem.solutions.push(solution);
            }
        }
        Ok(problem)
    }

    fn unknown_problem(&self, id: &str) -> ProblemError {
        let ids = self.ids();
        let advice = match nearest(id, ids.iter().map(String::as_str)) {
            Some(known) => format!("the nearest is `{known}`"),
            None => format!("start it with `refute init {id}`"),
        };
        ProblemError::file(&self.root.join(HARNESS_FILE), format!("there is no problem `{id}`; {advice}"))
    }

    fn resolve(&self, id: &str, settings: &ProblemSettings) -> Result<Problem, ProblemError> {
        let mut problem = Problem::new(id.to_owned(), self.root.clone());
        let limits = &mut problem.limits;
        limits.cpu = settings.time_limit.map_or(limits.cpu, |time| time.0);
        limits.memory = settings.memory_limit.map_or(limits.memory, |size| size.0);
        limits.output = settings.output_limit.map_or(limits.output, |size| size.0);
        let one_tool = |tool: &Spanned<ToolSettings>| self.tool(&tool.get_ref().0, tool.span());
        let mut problem = Problem {
            title: settings.title.clone(),
            cases_dir: Some(self.root.join("cases").join(id)),
            input_limit: settings.input_limit.map_or(problem.input_limit, |size| size.0),
            bonus: settings.bonus.unwrap_or(problem.bonus),
            spec: self.description(settings)?,
            input_file: settings.input_file.as_ref().map(|file| self.root.join(file.get_ref())),
            checker: settings
                .checker
                .as_ref()
                .map_or(Ok(problem.checker), |checker| self.checker(checker))?,
            generators: self.tools(settings.generator.as_ref())?,
            validators: self.tools(settings.validator.as_ref())?,
            interactor: settings.interactor.as_ref().map(one_tool).transpose()?,
            reads: settings.reads.as_ref().map(|name| self.file_name(name)).transpose()?,
            writes: settings.writes.as_ref().map(|name| self.file_name(name)).transpose()?,
            check_cases: settings.cases,
            commands: settings.commands.clone().unwrap_or_default(),
            include_dirs: settings
                .include_dirs
                .iter()
                .flatten()
                .map(|folder| self.root.join(folder))
                .collect(),
            ..problem
        };
        let mut groups: Vec<_> = settings.groups.iter().collect();
        groups.sort_by_key(|(name, _)| name.span().start);
        for (name, group) in groups {
            let condition = self.condition(&problem, group.condition.as_ref())?;
            let cases = group.cases.map(|cases| cases as usize);
            problem.groups.push(Group { name: self.file_name(name)?, condition, cases });
        }
        Ok(problem)
    }

    fn description(&self, settings: &ProblemSettings) -> Result<Option<Spec>, ProblemError> {
        let source = match (&settings.input, &settings.input_file) {
            (None, None) => return Ok(None),
            (Some(text), None) => self.document.source(text),
            (None, Some(file)) => {
                let path = self.existing(file.get_ref(), file.span())?;
                Source::new(shown(&path), read_text(&path)?)
            }
            (Some(_), Some(file)) => {
                return Err(self.document.error(
                    file.span(),
                    "both `input` and `input_file` are set",
                    "keep one",
                ));
            }
        };
        Ok(Some(Spec::parse(source)?))
    }

    fn condition(
        &self,
        problem: &Problem,
        text: Option<&Spanned<String>>,
    ) -> Result<Option<Source>, ProblemError> {
        let Some(text) = text else { return Ok(None) };
        let source = self.document.source(text);
        if problem.spec_where([&source])?.is_none() {
            let advice = "describe the input in this problem's `input`";
            return Err(self.document.error(text.span(), "`where` needs an input description", advice));
        }
        Ok(Some(source))
    }

    fn solution(
        &self,
        problem: &Problem,
        found: &Found,
        settings: Option<&SolutionSettings>,
    ) -> Result<Solution, ProblemError> {
        let settings = settings.cloned().unwrap_or_default();
        let mut group_expectations = BTreeMap::new();
        for (name, expectation) in settings.groups {
            if !problem.groups.iter().any(|group| group.name == *name.get_ref()) {
                let advice =
                    format!("declare it as [problems.{}.groups.{name}]", problem.id, name = name.get_ref());
                return Err(self.document.error(name.span(), "there is no such group", &advice));
            }
            group_expectations.insert(name.into_inner(), expectation.or(Expectation::default()));
        }
        let general = ExpectationSettings { expect: settings.expect, allow: settings.allow };
        Ok(Solution {
            path: found.path.clone(),
            expectation: general.or(found.expectation.clone()),
            group_expectations,
            condition: self.condition(problem, settings.condition.as_ref())?,
            language: settings.language,
            check_cases: settings.cases,
        })
    }

    fn checker(&self, setting: &Spanned<ToolSettings>) -> Result<Checker, ProblemError> {
        let tool = &setting.get_ref().0;
        let name = tool.program.to_string_lossy();
        if Comparison::is_named_by(&name) {
            let refused = |error| self.document.error(setting.span(), &format!("{error}"), "");
            return name.parse().map(Checker::BuiltIn).map_err(refused);
        }
        if !self.root.join(&tool.program).exists() {
            let message = format!("`{name}` is neither a built-in checker nor a file");
            let advice =
                "write \"tokens\", \"lines\", \"exact\", \"caseless\", \"float:1e-6\", \"icpc\" or a path";
            return Err(self.document.error(setting.span(), &message, advice));
        }
        self.tool(tool, setting.span()).map(Checker::Program)
    }

    fn tools(&self, setting: Option<&Spanned<Tools>>) -> Result<Vec<Tool>, ProblemError> {
        let Some(setting) = setting else { return Ok(Vec::new()) };
        setting.get_ref().0.iter().map(|tool| self.tool(tool, setting.span())).collect()
    }

    fn tool(&self, tool: &Tool, span: Range<usize>) -> Result<Tool, ProblemError> {
        Ok(Tool { program: self.existing(&tool.program, span)?, ..tool.clone() })
    }

    fn existing(&self, path: &Path, span: Range<usize>) -> Result<PathBuf, ProblemError> {
        let path = self.root.join(path);
        if path.exists() {
            return Ok(path);
        }
        let message = format!("there is no file {}", shown(&path));
        Err(self.document.error(span, &message, "paths are relative to harness.toml"))
    }

    fn file_name(&self, name: &Spanned<String>) -> Result<String, ProblemError> {
        if is_file_name(name.get_ref()) {
            return Ok(name.get_ref().clone());
        }
        Err(self.document.error(name.span(), "this cannot be the name of a file", "write a name with no `/`"))
    }
}

fn is_file_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains(['/', '\0'])
}

#[cfg(test)]
mod tests;
