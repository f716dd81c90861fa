//! How many wrong solutions `stress` refutes, and how small its counterexamples are.
//! `docs/performance.md` gives the method.

mod corpus;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::Parser;
use serde_json::Value;

use corpus::{Kind, Size, Subject};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const REFUTED_TARGET_PERCENT: usize = 95;
const MINIMAL_TARGET_PERCENT: usize = 90;

#[derive(Parser)]
#[command(bin_name = "cargo bench --bench bugs --")]
struct Arguments {
    /// Only the programs whose `problem/file` contains one of these [default: all]
    names: Vec<String>,
    /// A folder of problems, laid out as benches/problems is
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/problems"))]
    corpus: PathBuf,
    #[arg(long, value_delimiter = ',', default_value = "1,2,3")]
    seeds: Vec<u64>,
    /// Only the wrong or only the correct programs
    #[arg(long)]
    only: Option<Kind>,
    /// The refute to measure
    #[arg(long, value_name = "FILE", default_value = env!("CARGO_BIN_EXE_refute"))]
    binary: PathBuf,
    /// For `refute stress`, in place of `--time 10s`
    #[arg(long, allow_hyphen_values = true, value_delimiter = ' ', default_value = "--time 10s")]
    flags: Vec<String>,
    /// cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Default)]
struct Tally {
    wrong: usize,
    refuted: usize,
    /// Those of the refuted for which a smallest counterexample is known.
    compared: usize,
    minimal: usize,
    invalid: usize,
    correct: usize,
    falsely_refuted: usize,
    seconds_to_find: Vec<f64>,
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let mut subjects = corpus::subjects(&arguments.corpus.canonicalize()?)?;
    subjects.retain(|subject| {
        arguments.only.is_none_or(|kind| kind == subject.kind)
            && (arguments.names.is_empty() || arguments.names.iter().any(|name| subject.name.contains(name)))
    });
    let mut tallies = Vec::new();
    for &seed in &arguments.seeds {
        let mut tally = Tally::default();
        for subject in &subjects {
            let finding = measure(&arguments, subject, seed, &mut tally)?;
            println!("seed {seed}  {:<52} {finding}", subject.name);
        }
        tallies.push(tally);
    }
    println!("\n| Seed | Refuted | Median time to find | Minimal | Invalid | Correct ones refuted |");
    println!("|---|---|---|---|---|---|");
    for (seed, tally) in arguments.seeds.iter().zip(&mut tallies) {
        tally.seconds_to_find.sort_by(f64::total_cmp);
        let median = tally.seconds_to_find.get(tally.refuted / 2).unwrap_or(&f64::NAN);
        let Tally { wrong, refuted, compared, minimal, invalid, correct, falsely_refuted, .. } = *tally;
        println!(
            "| {seed} | {refuted} of {wrong} | {median:.2} s | {minimal} of {compared} | {invalid} | {falsely_refuted} of {correct} |"
        );
    }
    Ok(if tallies.iter().all(Tally::meets_targets) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Tally {
    fn meets_targets(&self) -> bool {
        self.refuted * 100 >= self.wrong * REFUTED_TARGET_PERCENT
            && self.minimal * 100 >= self.compared * MINIMAL_TARGET_PERCENT
            && self.invalid + self.falsely_refuted == 0
    }
}

/// Counts the outcome, and gives it in words.
fn measure(arguments: &Arguments, subject: &Subject, seed: u64, tally: &mut Tally) -> Result<String> {
    let (reference, seed) = (subject.problem.join("reference.cpp"), seed.to_string());
    let mut words: Vec<&OsStr> = vec!["stress".as_ref(), subject.program.as_ref()];
    words.extend(["--ref".as_ref(), reference.as_os_str(), "--seed".as_ref(), seed.as_ref()]);
    words.extend(arguments.flags.iter().map(OsStr::new));
    let report = refute(arguments, subject, &words)?;
    let result = &report["problems"][0]["solutions"][0];
    let (verdict, cases) = (result["verdict"].as_str().unwrap_or_default(), &result["cases"]);
    let seconds = result["search"]["seconds"].as_f64().ok_or_else(|| format!("no search in {report:#}"))?;
    let searched = format!("{verdict:<3} {:>7} cases {seconds:5.2} s", cases.to_string());
    let input = result["counterexample"]["input"].as_str();
    if subject.kind == Kind::Correct {
        tally.correct += 1;
        tally.falsely_refuted += usize::from(input.is_some());
        return Ok(format!("{searched}{}", if input.is_some() { "  FALSELY REFUTED" } else { "" }));
    }
    tally.wrong += 1;
    let Some(input) = input else { return Ok(format!("{searched}  MISSED")) };
    let (found, known) = (Size::of(input), subject.smallest_known()?);
    let is_minimal = known.map(|known| found.tokens <= known.tokens && found.bytes <= 2 * known.bytes);
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, input)?;
    let is_valid = refute(arguments, subject, &["validate".as_ref(), file.path().as_ref()])?["ok"] == true;
    tally.refuted += 1;
    tally.compared += usize::from(known.is_some());
    tally.minimal += usize::from(is_minimal == Some(true));
    tally.invalid += usize::from(!is_valid);
    tally.seconds_to_find.push(seconds);
    Ok(format!(
        "{searched}  {found}{}{}{}",
        known.map(|known| format!(" (known: {known})")).unwrap_or_default(),
        if is_minimal == Some(false) { "  LARGER" } else { "" },
        if is_valid { "" } else { "  INVALID" }
    ))
}

fn refute(arguments: &Arguments, subject: &Subject, words: &[&OsStr]) -> Result<Value> {
    let folder = tempfile::tempdir()?;
    let mut command = Command::new(arguments.binary.canonicalize()?);
    command.args(words).args(["--format", "json", "--input-file"]).arg(subject.problem.join("input.spec"));
    command.env("REFUTE_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    let output = command.current_dir(&folder).env_remove("GITHUB_ACTIONS").output()?;
    if !matches!(output.status.code(), Some(0 | 1)) {
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        return Err(format!("{command:?} ended with {}\n{said:.2000}", output.status).into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}
