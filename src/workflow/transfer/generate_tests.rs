//! Runs a package's generators: for the cases that it holds only as command lines, and to see which take a seed.

use sha2::{Digest, Sha256};

use crate::exec::{self, Request, Worker};
use crate::judge::{BuiltTool, ToolRole, objection};
use crate::package::{File, GeneratedCase, Package, Staging};
use crate::problem::{Problem, Tool};
use crate::workflow::source::PRINTED_NOTHING;
use crate::workflow::{Session, SetupError};

/// Far beyond those that the packages use, so that a table indexed by the seed shows.
const TRIAL_SEEDS: [&str; 2] = ["1000003", "987654321"];
/// These generators were written for full-size tests, of which a few take as long as thousands of small ones.
const SEARCHED_CASES: i64 = 10;

pub fn leave_out(package: &mut Package) {
    if !package.generated_cases.is_empty() {
        package.omit(
            format!("the generated cases ({})", package.generated_cases.len()),
            "--no-run leaves them out",
        );
    }
}

/// Gives a note on what it made.
pub fn generate_cases(
    session: &Session,
    problem: &Problem,
    staging: &mut Staging,
    package: &mut Package,
) -> Result<Option<String>, SetupError> {
    let generated_cases = std::mem::take(&mut package.generated_cases);
    let (mut made, mut confirmed) = (0, 0);
    // A few at a time, since an input may be large.
    for (round, some) in generated_cases.chunks(session.workers.jobs).enumerate() {
        session.progress(
            "generating",
            (round * session.workers.jobs) as f64 / generated_cases.len() as f64,
            &some[0].case,
        );
        let run = |worker, recipe: &GeneratedCase| {
            let mut input = Vec::new();
            for (place, tool) in [&recipe.generator].into_iter().chain(&recipe.filters).enumerate() {
                let program = built(session, problem, package, tool)?;
                let file = recipe.file.as_deref().filter(|_| place == recipe.filters.len());
                input = program.produce(
                    worker,
                    Request { stdin: &input, collect: file.as_slice(), ..Request::default() },
                )?;
                if input.trim_ascii().is_empty() {
                    return Err(program.error(PRINTED_NOTHING.to_owned()).into());
                }
            }
            Ok(input)
        };
        let inputs: Vec<Result<Vec<u8>, SetupError>> = session.workers.map(some, run);
        for (recipe, input) in some.iter().zip(inputs) {
            let input = match input {
                Ok(input) => input,
                Err(SetupError::Interrupted) => return Err(SetupError::Interrupted),
                Err(error) => {
                    package.omit(format!("the case {}", recipe.case), error.to_string());
                    continue;
                }
            };
            let hash: String = Sha256::digest(&input).iter().map(|byte| format!("{byte:02x}")).collect();
            let is_theirs = recipe.hash.as_ref().map(|stated| *stated == hash);
            if is_theirs == Some(false) {
                package.omit(
                    format!("the very input of {}", recipe.case),
                    "the one generated here has another hash",
                );
            }
            (made, confirmed) = (made + 1, confirmed + usize::from(is_theirs == Some(true)));
            let name = package.place(&format!("cases/{}", recipe.case));
            let answer = recipe
                .answer
                .clone()
                .filter(|_| is_theirs != Some(false))
                .map(|answer| (format!("{name}.out"), answer));
            staging.add([(format!("{name}.in"), File::of(input))].into_iter().chain(answer))?;
        }
    }
    let hashes = if confirmed > 0 { format!("; {confirmed} match its hashes") } else { String::new() };
    Ok((made > 0).then(|| format!("the package's generators made {made} of the cases{hashes}")))
}

/// Keeps, for stress tests, those that turn any seed into a valid input of its own.
pub fn adopt_generators(
    session: &Session,
    problem: &Problem,
    package: &mut Package,
) -> Result<(), SetupError> {
    let candidates = std::mem::take(&mut package.untried_generators);
    if candidates.is_empty() {
        return Ok(());
    }
    session.progress("trying the generators", 0.0, "");
    let validators = session.tools(problem, ToolRole::Validator, &problem.validators).unwrap_or_default();
    let takes_seeds = |worker: Worker, tool: &Tool| {
        let generator = built(session, problem, package, tool).ok()?;
        let [first, second] = TRIAL_SEEDS.map(|seed| generator.generate(worker, &[seed]).ok());
        let is_valid = |input: &[u8]| matches!(objection(&validators, worker, input), Ok(None));
        (first != second && is_valid(&first?) && is_valid(&second?)).then(|| tool.clone())
    };
    let adopted: Vec<Tool> = session.workers.map(&candidates, takes_seeds).into_iter().flatten().collect();
    package.settings.set_tools("generator", &adopted);
    if !adopted.is_empty() {
        package.settings.set("cases", SEARCHED_CASES);
    }
    if exec::interrupted() { Err(SetupError::Interrupted) } else { Ok(()) }
}

fn built(
    session: &Session,
    problem: &Problem,
    package: &Package,
    tool: &Tool,
) -> Result<BuiltTool, SetupError> {
    let program = problem.root.join(package.place("tools")).join(&tool.program);
    session.tool(problem, ToolRole::Generator, &Tool { program, ..tool.clone() })
}
