//! How many wrong solutions a generated set stops, beside uniform random cases, and whether `slow` finds the
//! time-outs. `docs/performance.md` gives the method.

mod corpus;
mod uniform;
mod workbench;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};

use corpus::{Problem, name_of};
use workbench::Workbench;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const CASES: usize = 50;
const BLIND_TARGET_PERCENT: usize = 85;

#[derive(Parser)]
#[command(bin_name = "cargo bench --bench testdata --")]
struct Arguments {
    /// Only the problems whose names contain one of these [default: all]
    problems: Vec<String>,
    /// What to measure [default: all]
    #[arg(long = "part", value_delimiter = ',')]
    parts: Vec<Part>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The refute to measure
    #[arg(long, value_name = "FILE", default_value = env!("CARGO_BIN_EXE_refute"))]
    binary: PathBuf,
    /// cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    /// Cases whose every number is uniform within its limits
    Uniform,
    /// `gen`, with only the reference in the harness
    Blind,
    /// `gen`, with the wrong solutions in the harness too
    Sighted,
    /// `slow --time 30s`
    Slow,
}

#[derive(Default)]
struct Tally {
    found: usize,
    /// What got through, by name.
    missed: Vec<String>,
    /// Of those, the ones that `stress` cannot refute either.
    excused: usize,
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let parts = if arguments.parts.is_empty() { Part::value_variants() } else { &arguments.parts };
    let mut problems = corpus::problems()?;
    problems.retain(|problem| {
        arguments.problems.is_empty() || arguments.problems.iter().any(|word| problem.name.contains(word))
    });
    if problems.is_empty() {
        return Err("no problem has such a name".into());
    }
    let (binary, mut is_met) = (arguments.binary.canonicalize()?, true);
    for &part in parts {
        println!("\n{}", part.title());
        let mut tally = Tally::default();
        for problem in problems.iter().filter(|problem| !part.solutions(problem).is_empty()) {
            part.measure(&Workbench::new(&binary, problem, arguments.seed)?, &mut tally)?;
        }
        is_met &= part.conclude(&tally);
    }
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Part {
    fn title(self) -> String {
        match self {
            Self::Uniform => format!("Wrong solutions stopped by {CASES} uniform random cases"),
            Self::Blind => format!("Wrong solutions stopped by {CASES} cases made without sight of them"),
            Self::Sighted => format!("Wrong solutions stopped by {CASES} cases made with sight of them"),
            Self::Slow => "Slow solutions that `slow --time 30s` takes past the limit".to_owned(),
        }
    }

    fn solutions(self, problem: &Problem) -> &[PathBuf] {
        if self == Self::Slow { &problem.slow } else { &problem.wrong }
    }

    fn measure(self, bench: &Workbench, tally: &mut Tally) -> Result<()> {
        let (problem, solutions) = (bench.problem, self.solutions(bench.problem));
        let note = match self {
            Self::Uniform => bench.store(uniform::inputs(&problem.name, bench.seed)?.take(CASES))?,
            Self::Blind => bench.generate(CASES, &[])?,
            Self::Sighted => bench.generate(CASES, solutions)?,
            Self::Slow => String::new(),
        };
        let found = if self == Self::Slow { bench.time_outs(solutions)? } else { bench.stops(solutions)? };
        let mut marks = Vec::new();
        for (solution, found) in solutions.iter().zip(found) {
            tally.found += usize::from(found.is_some());
            if found.is_none() {
                tally.missed.push(format!("{}/{}", problem.name, name_of(solution)));
                tally.excused += usize::from(self == Self::Sighted && !bench.stress_refutes(solution)?);
            }
            marks.push(found.unwrap_or_else(|| "PASSES".to_owned()));
        }
        println!("  {:<22}{:<18}{note}", problem.name, marks.join(" "));
        Ok(())
    }

    /// Prints the total, and says whether the target is met.
    fn conclude(self, Tally { found, missed, excused }: &Tally) -> bool {
        let all = found + missed.len();
        missed.iter().for_each(|name| println!("  passes: {name}"));
        let (is_met, target) = match self {
            Self::Uniform => (true, None),
            Self::Blind => {
                (100 * found >= BLIND_TARGET_PERCENT * all, Some(format!("at least {BLIND_TARGET_PERCENT}%")))
            }
            Self::Sighted => {
                (missed.len() == *excused, Some(format!("the {} that stress refutes", all - excused)))
            }
            Self::Slow => (missed.is_empty(), Some("all".to_owned())),
        };
        let verdict =
            target.map(|target| format!("    {} {target}", if is_met { "met:" } else { "MISSED:" }));
        let percent = 100.0 * *found as f64 / all.max(1) as f64;
        println!("  {found} of {all} ({percent:.0}%){}", verdict.unwrap_or_default());
        is_met
    }
}
