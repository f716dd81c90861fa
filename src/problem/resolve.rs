//! Turns layered settings into a problem, with errors that point at the line or the flag at fault.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Expectation;
use super::document::Document;
use super::error::ProblemError;
use super::model::{Checker, Group, Problem, Solution, Tool};
use super::path_text::shown;
use super::paths::{is_file_name, located};
use super::scoring::ExpectedScore;
use super::settings::{
    self, CheckerSetting, ExpectationSettings, Origin, Placed, ProblemSettings, SolutionSettings, Tools,
};
use super::solutions::FoundSolution;
use super::text::read_text;
use crate::compare::Comparison;
use crate::exec::Limits;
use crate::spec::{Source, Spec};

pub struct Resolver<'a> {
    pub root: &'a Path,
    pub document: &'a Document,
    pub settings: &'a ProblemSettings,
}

/// A problem that only `settings` describe, outside any harness.
pub fn problem_of_flags(id: &str, root: &Path, settings: &ProblemSettings) -> Result<Problem, ProblemError> {
    Resolver { root, document: &Document::default(), settings }.problem(id)
}

impl Resolver<'_> {
    /// The problem, without the solutions of its folder.
    pub fn problem(&self, id: &str) -> Result<Problem, ProblemError> {
        let ProblemSettings {
            title,
            input,
            input_file,
            generator,
            validator,
            input_limit,
            reference,
            time_limit,
            memory_limit,
            output_limit,
            bonus,
            checker,
            interactor,
            reads,
            writes,
            graders,
            checker_points,
            first_failure_decides,
            cases,
            commands,
            include_dirs,
            statement,
            solutions: _,
            groups,
        } = self.settings;
        let file_name = |name: &Placed<String>| self.file_name(&name.value, &name.origin);
        let mut problem = Problem {
            id: id.to_owned(),
            title: title.clone(),
            root: self.root.to_owned(),
            cases_dir: None,
            limits: Limits {
                cpu: time_limit.unwrap_or(settings::DEFAULT_TIME_LIMIT).0,
                memory: memory_limit.unwrap_or(settings::DEFAULT_MEMORY_LIMIT).0,
                output: output_limit.unwrap_or(settings::DEFAULT_OUTPUT_LIMIT).0,
            },
            input_limit: input_limit.unwrap_or(settings::DEFAULT_INPUT_LIMIT).0,
            bonus: bonus.unwrap_or_default(),
            spec: self.description(input.as_ref(), input_file.as_ref())?,
            input_file: input_file.as_ref().map(|file| self.root.join(&file.value)),
            checker: checker
                .as_ref()
                .map_or(Ok(Checker::BuiltIn(Comparison::Tokens)), |it| self.checker(it))?,
            generators: self.tools(generator.as_ref())?,
            validators: self.tools(validator.as_ref())?,
            interactor: interactor.as_ref().map(|tool| self.tool(&tool.value.0, &tool.origin)).transpose()?,
            reads: reads.as_ref().map(file_name).transpose()?,
            writes: writes.as_ref().map(file_name).transpose()?,
            check_cases: cases.map(|count| count.0),
            commands: commands.clone().unwrap_or_default(),
            include_dirs: include_dirs.iter().flatten().map(|folder| self.root.join(folder)).collect(),
            language_settings: String::new(),
            groups: Vec::new(),
            checker_points: checker_points.unwrap_or_default(),
            graders: (graders
                .iter()
                .flat_map(|it| it.value.iter().map(|file| self.existing(file, &it.origin))))
            .collect::<Result<_, _>>()?,
            first_failure_decides: first_failure_decides.unwrap_or_default(),
            reference: reference.as_deref().map(located).transpose()?.map(Solution::new),
            solutions: Vec::new(),
            skipped: Vec::new(),
            names: BTreeMap::new(),
            without_flags: None,
            statement: statement.clone(),
        };
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|(name, _)| name.span().start);
        for (name, group) in groups {
            problem.groups.push(Group {
                name: self.file_name(name.get_ref(), &Origin::Harness(name.span()))?,
                condition: self.condition(&problem, group.condition.as_ref())?,
                cases: group.cases.map(|count| count.0 as usize),
                points: group.points,
                scoring: group.scoring.unwrap_or_default(),
                includes: self.included_by(name.get_ref())?,
                answers: group.answers.clone().unwrap_or_default(),
                validator_args: group.validator_args.clone(),
            });
        }
        Ok(problem)
    }

    /// The groups that this one includes, and those that they do.
    fn included_by(&self, name: &str) -> Result<Vec<String>, ProblemError> {
        let groups = &self.settings.groups;
        let (mut reached, mut next) = (vec![name.to_owned()], 0);
        while let Some(group) = reached.get(next).and_then(|name| groups.get(name.as_str())) {
            for Placed { value, origin } in group.includes.iter().flatten() {
                if !groups.contains_key(value.as_str()) {
                    let known =
                        super::error::nearest(value, groups.keys().map(|name| name.get_ref().as_str()));
                    let advice = known.map(|known| format!("did you mean \"{known}\"?")).unwrap_or_default();
                    return Err(self.error(origin, "there is no such group", &advice));
                }
                reached.extend((!reached.contains(value)).then(|| value.clone()));
            }
            next += 1;
        }
        Ok(reached.split_off(1))
    }

    fn score(
        &self,
        problem: &Problem,
        Placed { value, origin }: &Placed<ExpectedScore>,
    ) -> Result<ExpectedScore, ProblemError> {
        let total = problem.total_points();
        match *value {
            _ if !problem.has_points() => {
                Err(self.error(origin, "the problem has no points", "give its groups `points`"))
            }
            ExpectedScore::Between(least, greatest) if least > greatest => {
                Err(self.error(origin, "no score lies in this range", "write [least, greatest]"))
            }
            ExpectedScore::Exactly(least) | ExpectedScore::Between(least, _) if least > total => Err(self
                .error(
                    origin,
                    "no solution can score this",
                    &format!("the groups have {total} points in all"),
                )),
            score => Ok(score),
        }
    }

    pub fn solution(&self, problem: &Problem, found: &FoundSolution) -> Result<Solution, ProblemError> {
        let SolutionSettings { condition, expect, allow, language, entrypoint, score, cases, groups } =
            self.settings.solutions.get(found.key.as_str()).cloned().unwrap_or_default();
        let mut group_expectations = BTreeMap::new();
        for (name, expectation) in groups {
            if !problem.groups.iter().any(|group| group.name == *name.get_ref()) {
                let advice = format!("declare it as [problems.{}.groups.{}]", problem.id, name.get_ref());
                return Err(self.document.error(name.span(), "there is no such group", &advice));
            }
            group_expectations.insert(name.into_inner(), expectation.or(Expectation::default()));
        }
        let is_partial = found.expectation == Expectation::partial();
        let score = score.map(|score| self.score(problem, &score)).transpose()?;
        let score = score.or((is_partial && problem.has_points()).then_some(ExpectedScore::PARTIAL));
        let usual = match score {
            None if is_partial => {
                Expectation { expect: super::Verdict::RUN_FAILURES.to_vec(), allow: Vec::new() }
            }
            Some(score)
                if expect.is_none()
                    && found.expectation.must_pass()
                    && score != ExpectedScore::Exactly(problem.total_points()) =>
            {
                Expectation::partial()
            }
            _ => found.expectation.clone(),
        };
        Ok(Solution {
            path: found.path.clone(),
            expectation: ExpectationSettings { expect, allow }.or(usual),
            entrypoint,
            score,
            group_expectations,
            condition: self.condition(problem, condition.as_ref())?,
            language,
            check_cases: cases.map(|count| count.0),
            closed: Vec::new(),
        })
    }

    fn error(&self, origin: &Origin, message: &str, advice: &str) -> ProblemError {
        match origin {
            Origin::Harness(span) => self.document.error(span.clone(), message, advice),
            Origin::Flag(flag) => ProblemError::Flag { flag, reason: format!("{message}; {advice}") },
        }
    }

    fn source(&self, text: &Placed<String>) -> Source {
        match &text.origin {
            Origin::Harness(span) => self.document.source(&text.value, span.clone()),
            Origin::Flag(flag) => Source::new(format!("--{flag}"), &text.value),
        }
    }

    fn description(
        &self,
        text: Option<&Placed<String>>,
        file: Option<&Placed<PathBuf>>,
    ) -> Result<Option<Spec>, ProblemError> {
        let source = match (text, file) {
            (None, None) => return Ok(None),
            (Some(text), None) => self.source(text),
            (None, Some(file)) => {
                let path = self.existing(&file.value, &file.origin)?;
                Source::new(shown(&path), read_text(&path)?)
            }
            (Some(_), Some(file)) => {
                return Err(self.error(&file.origin, "both `input` and `input_file` are set", "keep one"));
            }
        };
        Ok(Some(Spec::parse(source)?))
    }

    fn condition(
        &self,
        problem: &Problem,
        text: Option<&Placed<String>>,
    ) -> Result<Option<Source>, ProblemError> {
        let Some(text) = text else { return Ok(None) };
        let source = self.source(text);
        // A description from a flag may have other names, which matters only where the condition is used.
        let origins = [
            self.settings.input.as_ref().map(|it| &it.origin),
            self.settings.input_file.as_ref().map(|it| &it.origin),
        ];
        let is_from_flag = origins.iter().any(|origin| matches!(origin, Some(Origin::Flag(_))));
        if !is_from_flag && problem.spec_where([&source])?.is_none() {
            let advice = "describe the input in this problem's `input`";
            return Err(self.error(&text.origin, "`where` needs an input description", advice));
        }
        Ok(Some(source))
    }

    fn checker(&self, Placed { value, origin }: &Placed<CheckerSetting>) -> Result<Checker, ProblemError> {
        match value {
            CheckerSetting::BuiltIn(rule) => rule
                .parse()
                .map(Checker::BuiltIn)
                .map_err(|error| self.error(origin, &format!("{error}"), "")),
            CheckerSetting::Program(tool) if !self.root.join(&tool.program).exists() => {
                let message = format!("`{}` is neither a built-in checker nor a file", shown(&tool.program));
                let advice = format!("the built-in ones are {}", Comparison::names());
                Err(self.error(origin, &message, &advice))
            }
            CheckerSetting::Program(tool) => self.tool(tool, origin).map(Checker::Program),
        }
    }

    fn tools(&self, setting: Option<&Placed<Tools>>) -> Result<Vec<Tool>, ProblemError> {
        let Some(Placed { value, origin }) = setting else { return Ok(Vec::new()) };
        value.0.iter().map(|tool| self.tool(tool, origin)).collect()
    }

    fn tool(&self, tool: &Tool, origin: &Origin) -> Result<Tool, ProblemError> {
        Ok(Tool { program: self.existing(&tool.program, origin)?, ..tool.clone() })
    }

    fn existing(&self, path: &Path, origin: &Origin) -> Result<PathBuf, ProblemError> {
        let path = self.root.join(path);
        match origin {
            // A pipe, such as the shell's `<(…)`, has no folder to resolve.
            Origin::Flag(_) if path.exists() && !path.is_file() && !path.is_dir() => Ok(path),
            Origin::Flag(_) => located(&path),
            Origin::Harness(_) if path.exists() => Ok(path),
            Origin::Harness(_) => {
                let message = format!("there is no file {}", shown(&path));
                Err(self.error(origin, &message, "paths are relative to harness.toml"))
            }
        }
    }

    fn file_name(&self, name: &str, origin: &Origin) -> Result<String, ProblemError> {
        if is_file_name(name) {
            return Ok(name.to_owned());
        }
        Err(self.error(origin, "this cannot be the name of a file", "write a name with no `/`"))
    }
}
