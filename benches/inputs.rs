//! How the time and memory of generating and validating grow with the input. It needs GNU time.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};

use clap::Parser;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// `N` stands for the size.
const SHAPES: [(&str, &str); 8] = [
    ("Numbers", "n: N..N; a[n]: 1..1e9"),
    ("Distinct numbers", "n: N..N; a[n]: 1..1e9 distinct"),
    ("Distinct points", "n: N..N; repeat n as distinct { x y: 1..1e9 }"),
    ("Tree", "n: N..N; repeat n-1 as tree { u v: 1..n }"),
    (
        "Dense simple graph",
        "n: 2..1e4, m: N..N; require n * n <= 3 * m; repeat m as simple graph { u v: 1..n }",
    ),
    ("Tests with a total", "t: 1..1e4; repeat t { n: 1..N; a[n]: 1..1e9 }; require sum(n) == N"),
    ("Plain lines", "q: N..N; repeat q { k: 1..2, x: 1..1e9 }"),
    (
        "Operations on a list",
        "q: N..N; a[q/2]: 1..1e9 distinct; var held = a; repeat q { one of { \
         { 1, x: 1..1e9 not in held; add x to held }; { 2, x: in held; remove x from held } } }",
    ),
];

const SEEDS: u64 = 10;

#[derive(Parser)]
#[command(bin_name = "cargo bench --bench inputs --")]
struct Arguments {
    #[arg(long, default_value_t = 200_000)]
    size: u64,
    /// The refute to measure
    #[arg(long, value_name = "FILE", default_value = env!("CARGO_BIN_EXE_refute"))]
    binary: String,
    /// cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, Default)]
struct Cost {
    milliseconds: f64,
    megabytes: f64,
}

fn main() -> Result<()> {
    let Arguments { size, binary: refute, .. } = Arguments::parse();
    println!("| Shape | Generate {size} | Ten times as many | Validate {size} | Ten times as many |");
    println!("|---|---|---|---|---|");
    for (name, shape) in SHAPES {
        let [small, large] =
            [size, 10 * size].map(|size| measure(&refute, &shape.replace('N', &size.to_string())));
        print!("| {name} |");
        for (small, large) in small?.into_iter().zip(large?) {
            let (time, memory) = (large.milliseconds / small.milliseconds, large.megabytes / small.megabytes);
            print!(
                " {:.0} ms, {:.0} MB | {time:.1}× time, {memory:.1}× memory |",
                small.milliseconds, small.megabytes
            );
        }
        println!();
    }
    Ok(())
}

/// The mean cost of `sample`, and of `validate` on what it gave.
fn measure(refute: &str, description: &str) -> Result<[Cost; 2]> {
    let (folder, mut costs) = (tempfile::tempdir()?, [Cost::default(); 2]);
    for seed in 1..=SEEDS {
        let (seed, input) = (seed.to_string(), File::create(folder.path().join("1.in"))?);
        let steps =
            [(&["sample", "--seed", &seed][..], input.into()), (&["validate", "1.in"], Stdio::null())];
        for (total, (words, stdout)) in costs.iter_mut().zip(steps) {
            let cost = timed(&[&[refute], words, &["--input", description]].concat(), folder.path(), stdout)?;
            total.milliseconds += cost.milliseconds / SEEDS as f64;
            total.megabytes += cost.megabytes / SEEDS as f64;
        }
    }
    Ok(costs)
}

fn timed(words: &[&str], folder: &Path, stdout: Stdio) -> Result<Cost> {
    let started = std::time::Instant::now();
    let output =
        Command::new("time").args(["-f", "%M"]).args(words).current_dir(folder).stdout(stdout).output()?;
    let (milliseconds, said) = (started.elapsed().as_secs_f64() * 1000.0, String::from_utf8(output.stderr)?);
    if !output.status.success() {
        return Err(format!("{words:?} failed:\n{said}").into());
    }
    Ok(Cost { milliseconds, megabytes: said.lines().last().unwrap_or_default().parse::<f64>()? / 1024.0 })
}
