//! Mutants of the reference: copies with one small change, which a strong test set tells from it.

mod code;
mod combined_source;
mod lexer;
mod mutant;
mod numbers;
mod operators;
mod plan;
mod statements;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use code::Code;
use combined_source::{CHOICE, CombinedSource, EmbeddedMutant};
use lexer::Dialect;
pub use mutant::Change;
use mutant::Mutant;
use plan::Batch;

use crate::exec;
use crate::problem::{Solution, read_case};
use crate::toolchain::{BuildError, BuildRequest, Built, Flavour};
use crate::workflow::SetupError;
use crate::workflow::prepared_problem::PreparedProblem;
use crate::workflow::session::BuildOrder;

/// How many mutants are built unless `--mutants` says otherwise.
pub const DEFAULT_MUTANTS: usize = 100;
/// The compilations that one batch may take, as those of its mutants that do not compile are found.
const ATTEMPTS: usize = 6;
/// No contest solution is longer, and finding mutants takes more than linear time.
const LARGEST_SOURCE: usize = 100_000;

pub struct BuiltMutant {
    pub change: Change,
    pub built: Arc<Built>,
}

/// At most `most` mutants of the reference that compile, in the order of its source.
pub fn build_mutants(prepared: &PreparedProblem, most: usize) -> Result<Vec<BuiltMutant>, SetupError> {
    let Some(reference) = prepared.problem.reference.as_ref().filter(|_| most > 0) else {
        return Ok(Vec::new());
    };
    let Some(dialect) = Dialect::of(&reference.path).filter(|_| reference.path.is_file()) else {
        prepared.warn(
            "there are no mutants: the reference is not one file of C, C++, Rust, Python or Java".into(),
        );
        return Ok(Vec::new());
    };
    let source = String::from_utf8_lossy(&read_case(&reference.path)?).into_owned();
    if source.len() > LARGEST_SOURCE {
        prepared.warn(format!("there are no mutants: the reference is longer than {LARGEST_SOURCE} bytes"));
        return Ok(Vec::new());
    }
    let code = Code::new(&source, dialect);
    let ranked = plan::ranked(&code);
    let batches = plan::batches(&code, &ranked, most);
    let (builder, done) = (Builder { prepared, reference, code: &code }, AtomicUsize::new(0));
    let built = prepared.session.workers.try_map(&batches, |_, batch| {
        let fraction = done.fetch_add(1, Ordering::Relaxed) as f64 / batches.len() as f64;
        prepared.session.progress(&prepared.problem.id, fraction, "building mutants");
        match batch {
            Batch::Together(embedded) => builder.together(embedded.clone()),
            Batch::Alone(mutant) => builder.alone(mutant),
        }
    })?;
    let mut mutants: Vec<BuiltMutant> = built.into_iter().flatten().collect();
    mutants.sort_by_key(|mutant| mutant.change.line);
    Ok(mutants)
}

struct Builder<'a> {
    prepared: &'a PreparedProblem<'a>,
    reference: &'a Solution,
    code: &'a Code<'a>,
}

impl Builder<'_> {
    fn alone(&self, mutant: &Mutant) -> Result<Vec<BuiltMutant>, SetupError> {
        let source = self.code.text;
        let built = self.compile(&mutant.applied(source, 0..source.len()))?.ok();
        Ok(Vec::from_iter(
            built.map(|built| BuiltMutant { change: mutant.change(source), built: built.into() }),
        ))
    }

    fn together(&self, embedded: Vec<EmbeddedMutant>) -> Result<Vec<BuiltMutant>, SetupError> {
        let extension = self.reference.path.extension().unwrap_or_default().to_string_lossy();
        let (mut waiting, mut mutants) = (vec![embedded], Vec::new());
        for _ in 0..ATTEMPTS {
            let Some(mut embedded) = waiting.pop() else { break };
            let combined = CombinedSource::new(self.code.text, self.code.dialect, &embedded);
            match self.compile(&combined.text)? {
                Ok(program) => mutants.extend(embedded.iter().zip(1..).map(|(entry, number)| BuiltMutant {
                    change: entry.mutant.change(self.code.text),
                    built: program.with_variable(CHOICE, &format!("{number}")).into(),
                })),
                Err(message) => {
                    let blamed = combined.blamed_by(&message, &extension);
                    if blamed.is_empty() && embedded.len() > 1 {
                        waiting.push(embedded.split_off(embedded.len() / 2));
                    } else if blamed.is_empty() {
                        continue;
                    }
                    let innocent =
                        embedded.into_iter().enumerate().filter(|(index, _)| !blamed.contains(index));
                    waiting.push(innocent.map(|(_, entry)| entry).collect());
                    waiting.retain(|embedded| !embedded.is_empty());
                }
            }
        }
        Ok(mutants)
    }

    /// The program, or the compiler's words.
    fn compile(&self, text: &str) -> Result<Result<Built, String>, SetupError> {
        let order = BuildOrder::for_solution(self.prepared.problem, self.reference, Flavour::Normal);
        match self
            .prepared
            .session
            .toolchains
            .build(&BuildRequest { text: Some(text.into()), ..order.request() })
        {
            Ok(built) => Ok(Ok(built)),
            Err(_) if exec::interrupted() => Err(SetupError::Interrupted),
            Err(BuildError::Compile { message }) => Ok(Err(message)),
            Err(error) => Err(SetupError::Toolchain(error.to_string())),
        }
    }
}
