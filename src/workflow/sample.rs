//! Generates inputs for people to look at.

use std::collections::HashSet;

use super::{Event, Session, SetupError};
use crate::exec;
use crate::input::generate::{Generator, SourceConstants};
use crate::input::{self};
use crate::judge::{BuiltTool, digest, objection};
use crate::problem::{Problem, clean_case};
use crate::spec::Spec;

/// Tries in a row that give nothing new and valid, before that source is given up.
const PATIENCE: usize = 500;

/// The first landmarks are the least and the greatest inputs.
const ENDS: u64 = 5;

type Inputs<'a> = Box<dyn Iterator<Item = Result<Vec<u8>, SetupError>> + 'a>;

/// Hands `count` inputs to `take`. They are all different, as long as there are that many.
pub fn sample(
    session: &Session,
    problem: &Problem,
    count: u64,
    take: &mut dyn FnMut(&[u8]) -> Result<(), SetupError>,
) -> Result<(), SetupError> {
    let spec = problem.spec_where(&session.options.condition)?;
    let generators = session.tools(problem, "generator", &problem.generators)?;
    let validators = session.tools(problem, "validator", &problem.validators)?;
    let generator = spec.clone().filter(|_| generators.is_empty());
    let generator = generator
        .map(|spec| Generator::new(spec, SourceConstants::default(), problem.input_limit.0))
        .transpose()?;
    let mut inputs: Inputs = match (&spec, &generator) {
        (Some(spec), Some(_)) if session.options.exhaustive => Box::new(input::enumerate(spec).map(Ok)),
        (Some(spec), Some(generator)) => described(spec, generator, session.options.seed, count),
        _ if generators.is_empty() => {
            let advice = "give --input, --input-file or --gen, or set `input` in harness.toml";
            return Err(SetupError::Usage(format!("there is no way to generate inputs: {advice}")));
        }
        _ => from_programs(session, &generators),
    };

    let (mut seen, mut repeats, mut given) = (HashSet::new(), 0, 0);
    let mut refusal = None;
    let mut refused = 0;
    while given < count && refused < PATIENCE && !exec::interrupted() {
        let text = match inputs.next() {
            None => break,
            Some(Err(error @ SetupError::Description(_))) => Err(error),
            Some(text) => Ok(text?),
        };
        let text = match text
            .and_then(|text| check(session, spec.as_ref().filter(|_| generator.is_none()), &validators, text))
        {
            Ok(text) => text,
            Err(error) => {
                if given == 0 && refused == 0 {
                    generator.iter().try_for_each(Generator::prove_satisfiable)?;
                }
                (refusal, refused) = (Some(error), refused + 1);
                continue;
            }
        };
        if !seen.insert(digest(&text)) && repeats < PATIENCE {
            repeats += 1;
            if repeats == PATIENCE {
                session.events.emit(Event::Warning(&format!(
                    "only {given} different inputs were found; the rest repeat"
                )));
            }
            continue;
        }
        take(&text)?;
        (given, refused, repeats) = (given + 1, 0, if repeats == PATIENCE { PATIENCE } else { 0 });
        session.progress("generating", given as f64 / count as f64, "");
    }
    match refusal {
        _ if exec::interrupted() => Err(SetupError::Interrupted),
        Some(error) if refused == PATIENCE => Err(error),
        _ => Ok(()),
    }
}

fn described<'a>(spec: &'a Spec, generator: &'a Generator, seed: u64, count: u64) -> Inputs<'a> {
    // A set of some size should reach the ends of the limits, whatever the seed.
    let ends = generator.edge_cases(seed).into_iter().take((count / 4).min(ENDS) as usize);
    Box::new(ends.chain(generator.samples(seed)).map(|plan| {
        let mut text = Vec::new();
        input::write(spec, &generator.realize(&plan)?, &mut text);
        Ok(text)
    }))
}

fn from_programs<'a>(session: &'a Session, generators: &'a [BuiltTool]) -> Inputs<'a> {
    let seeds = (session.options.seed % 1_000_000_000..).zip(generators.iter().cycle());
    Box::new(seeds.map(|(seed, generator)| {
        Ok(clean_case(generator.generate(session.workers.first(), &[&seed.to_string()])?))
    }))
}

fn check(
    session: &Session,
    spec: Option<&Spec>,
    validators: &[BuiltTool],
    text: Vec<u8>,
) -> Result<Vec<u8>, SetupError> {
    let flaw = match spec.and_then(|spec| input::read(spec, &text).err()) {
        Some(error) => Some(error.to_string()),
        None => objection(validators, session.workers.first(), &text)?,
    };
    flaw.map_or(Ok(text), |flaw| {
        Err(SetupError::Description(format!("no valid input could be generated: {flaw}")))
    })
}
