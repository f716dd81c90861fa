//! Generates inputs for people to look at.

use std::collections::HashSet;

use super::source::{InputRequest, InputSource};
use super::{Event, Session, SetupError};
use crate::exec;
use crate::input;
use crate::input::generate::SourceConstants;
use crate::judge::{ToolRole, digest};
use crate::problem::Problem;

/// Tries in a row that give nothing new and valid, before the source is given up.
const MOST_FRUITLESS: usize = 500;
/// The first edge cases are the least and the greatest inputs.
const ENDS: u64 = 12;
/// Fewer inputs than this are not expected to reach every limit.
const ENOUGH_FOR_LIMITS: u64 = 100;

/// Hands `count` inputs to `take`. They are all different, as long as there are that many.
pub fn sample(
    session: &Session,
    problem: &Problem,
    count: u64,
    take: &mut dyn FnMut(&[u8]) -> Result<(), SetupError>,
) -> Result<(), SetupError> {
    let spec = problem.spec_where(&session.options.condition)?;
    let generators = session.tools(problem, ToolRole::Generator, &problem.generators)?;
    let validators = session.tools(problem, ToolRole::Validator, &problem.validators)?;
    let source = InputSource::new(
        problem,
        spec,
        (&generators, &validators),
        SourceConstants::default(),
        session.options.seed,
    )?;
    let generator = source.generator.as_ref().filter(|_| generators.is_empty());
    let requests: Box<dyn Iterator<Item = InputRequest>> = match generator {
        Some(generator) if session.options.exhaustive => {
            Box::new(input::enumerate(generator.spec()).map(|text| InputRequest::Text(text.into())))
        }
        Some(generator) => {
            // A set of some size should reach the ends of the limits, whatever the seed.
            let ends = generator.edge_cases(source.seed).into_iter().take((count / 4).min(ENDS) as usize);
            Box::new(ends.chain(generator.samples(source.seed)).map(InputRequest::Plan))
        }
        None if generators.is_empty() => return Err(source.failure()),
        None => Box::new(source.seeds()),
    };

    let mut coverage = generator
        .filter(|generator| {
            count >= ENOUGH_FOR_LIMITS && !session.options.exhaustive && !generator.is_capped()
        })
        .map(|generator| input::Coverage::new(generator.spec()));
    let (mut seen, mut repeats, mut refused, mut given) = (HashSet::new(), 0, 0, 0);
    for request in requests {
        if given == count || exec::interrupted() {
            break;
        }
        let Some(input) = source.make(session.workers.first(), &request)? else {
            if given == 0 && refused == 0 {
                generator.iter().try_for_each(|generator| generator.prove_satisfiable())?;
            }
            refused += 1;
            if refused == MOST_FRUITLESS {
                return Err(source.failure());
            }
            continue;
        };
        if !seen.insert(digest(&input.text)) && repeats < MOST_FRUITLESS {
            repeats += 1;
            if repeats == MOST_FRUITLESS {
                session.events.emit(Event::Warning(&format!(
                    "only {given} different inputs were found; the rest repeat"
                )));
            }
            continue;
        }
        take(&input.text)?;
        if let (Some(coverage), Some(spec), Some(values)) = (&mut coverage, &source.spec, &input.values) {
            coverage.record(spec, values);
        }
        (given, refused, repeats) = (given + 1, 0, if repeats == MOST_FRUITLESS { repeats } else { 0 });
        session.progress("generating", given as f64 / count as f64, "");
    }
    exec::check_interrupt()?;
    let missed = coverage.iter().flat_map(input::Coverage::limits).filter(input::LimitReach::is_far_short);
    for warning in source.size_note().into_iter().chain(missed.map(|limit| limit.shortfall())) {
        session.events.emit(Event::Warning(&warning));
    }
    Ok(())
}
