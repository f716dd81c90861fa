//! The search on programs that cost what real ones do. `docs/performance.md` gives the method.

#[allow(dead_code, reason = "the speed benchmark uses the rest")]
#[path = "../speed/process.rs"]
mod process;
#[allow(dead_code, reason = "the speed benchmark uses the rest")]
#[path = "../speed/sheet.rs"]
mod sheet;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::Parser;
use serde_json::Value;

use process::{Result, run};
use sheet::{Sheet, Target};

/// The pairs whose solution works for about 0.3 s before it reads.
const WITH_SET_UP: [&str; 2] = ["factorials", "sieve"];

#[derive(Parser)]
#[command(bin_name = "cargo bench --bench costly --")]
struct Arguments {
    /// Only the pairs whose names contain one of these [default: all]
    names: Vec<String>,
    /// The refute to measure
    #[arg(long, value_name = "FILE", default_value = env!("CARGO_BIN_EXE_refute"))]
    binary: PathBuf,
    /// How long each search at full limits lasts
    #[arg(long, default_value_t = 10.0)]
    seconds: f64,
    /// cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

struct Search {
    rate: f64,
    seconds: f64,
    largest_share: f64,
    first_largest: f64,
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let programs = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/costly/programs");
    let mut pairs = programs.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    pairs.sort();
    let (mut sheet, mut ratios) = (Sheet::default(), Vec::new());
    for pair in &pairs {
        let name = pair.file_name().unwrap_or_default().to_string_lossy();
        if !arguments.names.is_empty() && !arguments.names.iter().any(|wanted| name.contains(wanted)) {
            continue;
        }
        println!("{name}");
        let search = |seconds: f64, flags: &[&str]| search(&arguments.binary, pair, seconds, flags);
        let full = search(arguments.seconds, &[])?;
        let small = fs::read_to_string(pair.join("tiny.txt"))?;
        let tiny = search(arguments.seconds / 2.0, &["--where", small.trim()])?;
        sheet::rate("full limits", full.rate);
        sheet::rate("tiny inputs", tiny.rate);
        ratios.push(full.rate / tiny.rate);
        sheet.ratio("full against tiny", full.rate / tiny.rate, Target::AtLeast(0.05));
        sheet.ratio("the largest inputs' share of the time", full.largest_share, Target::AtLeast(0.33));
        sheet.ratio("the first of them, against a second", full.first_largest, Target::Under(1.0));
        sheet.ratio(
            "the search, against --time and 3 s",
            full.seconds / (arguments.seconds + 3.0),
            Target::Under(1.0),
        );
        if WITH_SET_UP.contains(&&*name) {
            let cold =
                search(arguments.seconds / 4.0, &["--where", small.trim(), "--no-checked-build", "--cold"])?;
            sheet.ratio("tiny inputs, against --cold", tiny.rate / cold.rate, Target::AtLeast(100.0));
        }
    }
    ratios.sort_by(f64::total_cmp);
    sheet.ratio(
        "the median pair, full against tiny",
        *ratios.get(ratios.len() / 2).ok_or("no pair has such a name")?,
        Target::AtLeast(0.25),
    );
    println!("\n{} of {} targets met", sheet.targets - sheet.missed, sheet.targets);
    Ok(if sheet.missed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn search(binary: &Path, pair: &Path, seconds: f64, flags: &[&str]) -> Result<Search> {
    let program = |stem: &str| -> Result<PathBuf> {
        let mut files = pair.read_dir()?.flatten().map(|entry| entry.path());
        Ok(files
            .find(|path| path.file_stem().is_some_and(|own| own == stem))
            .ok_or("a program is missing")?)
    };
    let mut command = Command::new(binary);
    command.arg("stress").arg(program("mine")?).arg("--ref").arg(program("reference")?);
    command.arg("--input-file").arg(pair.join("input.spec")).args(["--time", &format!("{seconds}s")]);
    command.args(["--seed", "1", "--format", "json"]).args(flags).current_dir(std::env::temp_dir());
    let report: Value = serde_json::from_str(run(&mut command, 0)?.text())?;
    let figure = |path: &str| {
        let value = report.pointer(&format!("/problems/0/solutions/0/search/{path}"));
        value.and_then(Value::as_f64).unwrap_or(f64::NAN)
    };
    Ok(Search {
        rate: figure("cases") / figure("seconds"),
        seconds: figure("seconds"),
        largest_share: figure("largest_inputs/share"),
        first_largest: figure("largest_inputs/first_at_seconds"),
    })
}
