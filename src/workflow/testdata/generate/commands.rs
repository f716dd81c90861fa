//! The cases that hand-written generators add, one for each command line.

use super::naming::{Chosen, slug};
use crate::input;
use crate::judge::{Answer, Startup, ToolRole, objection};
use crate::problem::{Problem, Tool, clean_case};
use crate::workflow::prepared_problem::PreparedProblem;
use crate::workflow::source::PRINTED_NOTHING;
use crate::workflow::testdata::weighed_case::{WeighedCase, Weigher};
use crate::workflow::{ReferenceError, SetupError};

/// The program and its arguments. The first word is a path, or the bare name of one of the problem's generators.
pub fn tool_of(problem: &Problem, line: &str) -> Result<Tool, SetupError> {
    let refusal =
        |why: String| SetupError::Configuration(format!("the command `{line}` of {} {why}", problem.id));
    let words = shlex::split(line).ok_or_else(|| refusal("has a quote that is not closed".to_owned()))?;
    let (first, args) = words.split_first().ok_or_else(|| refusal("is empty".to_owned()))?;
    let path = problem.root.join(first);
    let is_named = |tool: &&Tool| {
        tool.program == path
            || [tool.program.file_name(), tool.program.file_stem()].contains(&Some(first.as_ref()))
    };
    let tool = match problem.generators.iter().find(is_named) {
        Some(known) => known.clone(),
        None if path.exists() => Tool::new(path),
        None => {
            return Err(refusal(format!("names {first}, which is not there; paths start at harness.toml")));
        }
    };
    Ok(Tool { args: args.to_vec(), ..tool })
}

/// Each goes to the first of `groups` whose `where` it meets.
pub fn run_commands(
    prepared: &PreparedProblem,
    groups: &[&crate::problem::Group],
) -> Result<Vec<Chosen>, SetupError> {
    let (problem, session) = (prepared.problem, prepared.session);
    let scale = problem.spec.as_ref().map(Weigher::new).unwrap_or_default();
    let group_specs: Vec<_> =
        groups.iter().map(|group| problem.spec_where(&group.condition)).collect::<Result<_, _>>()?;
    let mut cases: Vec<Chosen> = Vec::new();
    for (index, line) in problem.commands.iter().enumerate() {
        session.progress(&problem.id, index as f64 / problem.commands.len() as f64, line);
        let (tool, worker) = (tool_of(problem, line)?, session.workers.first());
        let program = session.tool(problem, ToolRole::Generator, &tool)?;
        let fault = |what: String| SetupError::from(program.error(format!("as `{line}` {what}")));
        let text = clean_case(program.generate(worker, &[])?);
        if text.trim_ascii().is_empty() {
            return Err(fault(PRINTED_NOTHING.to_owned()));
        }
        if clean_case(program.generate(worker, &[])?) != text {
            return Err(fault("gives another input each time; seed it from its arguments".to_owned()));
        }
        let values = problem.spec.as_ref().map(|spec| input::read(spec, &text)).transpose();
        let values = values.map_err(|error| fault(format!("gives an invalid input: {error}")))?;
        let text = problem
            .spec
            .as_ref()
            .zip(values.as_ref())
            .map_or(text, |(spec, values)| input::text_of(spec, values));
        if let Some(objection) = prepared.jury.objection(worker, &text)? {
            return Err(fault(format!("gives an invalid input: {objection}")));
        }
        if let Some(earlier) = cases.iter().find(|earlier| *earlier.weighed.input == *text) {
            prepared.warn(format!("`{line}` is left out: it gives the same input as {}", earlier.reasons[0]));
            continue;
        }
        let answer = match prepared.jury.answer(worker, &text, Startup::Cold)? {
            Answer::Failed(failure) => {
                let (name, place, how) = (
                    prepared.reference_name(),
                    format!("the input of `{line}`"),
                    prepared.reference_summary(&failure),
                );
                return Err(ReferenceError::FailsOn { name, place, how }.into());
            }
            Answer::Given(answer) => Some(answer),
            Answer::NoReference => None,
        };
        let fits = |spec: &Option<_>| {
            spec.as_ref().zip(values.as_ref()).is_none_or(|(spec, values)| input::satisfies(spec, values))
        };
        let mut group = None;
        for (own, spec) in groups.iter().zip(&group_specs) {
            if group.is_none()
                && fits(spec)
                && objection(prepared.validators_in(Some(own)), worker, &text)?.is_none()
            {
                group = Some(own.name.clone());
            }
        }
        let stem = tool.program.file_stem().unwrap_or_default().display();
        let weight = scale.weigh(&text, values.as_ref());
        cases.push(Chosen {
            name: String::new(),
            group,
            purpose: slug(&format!("{stem} {}", tool.args.join(" "))),
            reasons: vec![format!("`{line}`")],
            by_the_clock: false,
            weighed: WeighedCase { input: text.into(), answer, weight, cpu: Default::default() },
        });
    }
    Ok(cases)
}
