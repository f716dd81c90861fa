//! refute beside the other stress testers, as ratios within one run. `docs/performance.md` gives the method.

mod floor;
mod peers;
mod process;
mod sheet;
mod subject;
mod workload;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};

use peers::Peer;
use process::{Result, run};
use sheet::{Sheet, Target};
use subject::Refute;
use workload::{LARGE, Language, Size, TINY, Workload};

const TURNS: usize = 5;

#[derive(Parser)]
#[command(bin_name = "cargo bench --bench speed --")]
struct Arguments {
    /// The rows to measure [default: all]
    rows: Vec<Row>,
    /// The refute to measure
    #[arg(long, value_name = "FILE", default_value = env!("CARGO_BIN_EXE_refute"))]
    binary: PathBuf,
    /// About how long each rate is measured for
    #[arg(long, default_value_t = 1.5)]
    seconds: f64,
    /// cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Row {
    Cpp,
    Rust,
    Python,
    Numpy,
    Java,
    Large,
    Edit,
}

impl Row {
    fn facts(self) -> (&'static str, Language, Size) {
        match self {
            Self::Cpp => ("Tiny inputs, C++", Language::Cpp, TINY),
            Self::Rust => ("Tiny inputs, Rust", Language::Rust, TINY),
            Self::Python => ("Tiny inputs, Python", Language::Python, TINY),
            Self::Numpy => ("Tiny inputs, Python with numpy", Language::Numpy, TINY),
            Self::Java => ("Tiny inputs, Java", Language::Java, TINY),
            Self::Large => ("200,000 numbers, C++", Language::Cpp, LARGE),
            Self::Edit => ("From the command to the shrunk counterexample", Language::Cpp, TINY),
        }
    }
}

struct Bench {
    refute: Refute,
    workload: Workload,
    seconds: f64,
}

/// Rates in cases a second.
struct Field {
    shell_loop: f64,
    fastest: f64,
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let rows = if arguments.rows.is_empty() { Row::value_variants() } else { &arguments.rows };
    println!("{}", machine()?);
    for peer in Peer::ALL {
        if let Some(install) = peer.missing() {
            println!("{} is not on the PATH, and is left out; install it with `{install}`", peer.name());
        }
    }
    let mut sheet = Sheet::default();
    for &row in rows {
        let (title, language, size) = row.facts();
        println!("\n{title}");
        if let Some(missing) = language.missing() {
            println!("  left out: {missing} is not installed");
            continue;
        }
        let folder = tempfile::tempdir()?;
        let bench = Bench {
            refute: Refute { binary: arguments.binary.canonicalize()?, cache: folder.path().join("cache") },
            workload: Workload::new(folder.path().join("work"), language, size)?,
            seconds: arguments.seconds,
        };
        match row {
            Row::Cpp | Row::Rust => bench.native(&mut sheet)?,
            Row::Python => bench.hosted(&mut sheet, 8.0, 8.0)?,
            Row::Numpy => bench.numpy(&mut sheet)?,
            Row::Java => bench.hosted(&mut sheet, 100.0, 50.0)?,
            Row::Large => bench.large(&mut sheet)?,
            Row::Edit => bench.edit(&mut sheet)?,
        }
    }
    println!("\n{} of {} targets met", sheet.targets - sheet.missed, sheet.targets);
    Ok(if sheet.missed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Bench {
    fn native(&self, sheet: &mut Sheet) -> Result<()> {
        let field = self.field()?;
        let mut driver = floor::driver(&self.refute, &self.workload, 2.0 * self.seconds)?;
        let (mut warm, mut floor) = (Vec::new(), Vec::new());
        // In turn, since a shared machine changes its speed from one moment to the next.
        for _ in 0..TURNS {
            warm.push(self.refute.search(&self.workload, &format!("--time {}s", 2.0 * self.seconds))?.rate);
            floor.push(floor::rate(&mut driver)?);
        }
        let [warm, floor] = [warm, floor].map(median);
        sheet::rate("refute", warm);
        sheet::rate("floor", floor);
        sheet.ratio("against the shell loop", warm / field.shell_loop, Target::AtLeast(100.0));
        sheet.ratio("against the fastest peer", warm / field.fastest, Target::AtLeast(30.0));
        sheet.ratio("against the floor", warm / floor, Target::AtLeast(0.6));
        if self.workload.language != Language::Cpp {
            return Ok(());
        }
        let alone = self.search("refute --jobs 1", "--jobs 1", 2.0)?;
        let pair = self.search("refute --jobs 2", "--jobs 2", 2.0)?;
        sheet.ratio("two jobs against one", pair / alone, Target::AtLeast(1.7));
        let forked = self.search("refute --no-snapshot", "--no-snapshot", 1.0)?;
        sheet.ratio("fork server against the shell loop", forked / field.shell_loop, Target::AtLeast(15.0));
        self.search("refute --cold", "--cold", 1.0)?;
        if Peer::Stressed.missing().is_none() {
            self.workload.build_plainly("-static")?;
            let linked_statically = Peer::Stressed.rate(&self.workload, self.seconds)?;
            sheet::rate("stressed, with all linked statically", linked_statically);
            sheet.ratio("against that", warm / linked_statically, Target::None);
        }
        Ok(())
    }

    /// A host takes a while to start and to warm up, so it runs for longer: 9 s is near `stress`'s default.
    fn hosted(&self, sheet: &mut Sheet, over_peers: f64, over_cold: f64) -> Result<()> {
        let field = self.field()?;
        let warm =
            self.search("refute", "", if self.workload.language == Language::Java { 6.0 } else { 3.0 })?;
        let cold = self.search("refute --cold", "--cold", 1.0)?;
        sheet.ratio("against the fastest peer", warm / field.fastest, Target::AtLeast(over_peers));
        sheet.ratio("against --cold", warm / cold, Target::AtLeast(over_cold));
        Ok(())
    }

    fn numpy(&self, sheet: &mut Sheet) -> Result<()> {
        self.refute.build(&self.workload)?;
        let (warm, cold) = (self.search("refute", "", 3.0)?, self.search("refute --cold", "--cold", 1.0)?);
        sheet.ratio("against --cold", warm / cold, Target::AtLeast(8.0));
        Ok(())
    }

    fn large(&self, sheet: &mut Sheet) -> Result<()> {
        let field = self.field()?;
        let search = self.refute.search(&self.workload, &format!("--time {}s", 3.0 * self.seconds))?;
        sheet::rate("refute", search.rate);
        sheet.ratio("against the fastest peer", search.rate / field.fastest, Target::AtLeast(1.0));
        sheet.ratio("refute's own share of the CPU time", search.own_share, Target::Under(0.25));
        Ok(())
    }

    fn edit(&self, sheet: &mut Sheet) -> Result<()> {
        let (source, workload) = (include_str!("programs/edited.cpp"), &self.workload);
        workload.write("edited.cpp", source)?;
        sheet::seconds("with an empty cache", self.refute.refute(workload, "edited.cpp")?);
        self.refute.wait_for_background_builds()?;
        let (mut edited, mut plain) = (Vec::new(), Vec::new());
        for edit in 0..TURNS {
            workload.write("edited.cpp", &format!("{source}int edit{edit};\n"))?;
            edited.push(self.refute.refute(workload, "edited.cpp")?);
            self.refute.wait_for_background_builds()?;
            plain.push(run(&mut workload.command("g++", "-O2 edited.cpp -o edited"), 0)?.seconds);
        }
        let [edited, plain] = [edited, plain].map(median);
        sheet::seconds("after an edit", edited);
        sheet::seconds("g++ -O2 alone", plain);
        sheet.ratio("after an edit, against g++ -O2", edited / plain, Target::Under(0.5));
        Ok(())
    }

    /// Builds everything, and measures the peers.
    fn field(&self) -> Result<Field> {
        self.workload.build_plainly("")?;
        self.refute.build(&self.workload)?;
        let mut field = Field { shell_loop: f64::NAN, fastest: f64::NAN };
        for peer in Peer::ALL.into_iter().filter(|peer| peer.missing().is_none()) {
            let rate = peer.rate(&self.workload, self.seconds)?;
            sheet::rate(peer.name(), rate);
            field.fastest = field.fastest.max(rate);
            if peer == Peer::ShellLoop {
                field.shell_loop = rate;
            }
        }
        Ok(field)
    }

    fn search(&self, name: &str, flags: &str, length: f64) -> Result<f64> {
        let rate =
            self.refute.search(&self.workload, &format!("--time {}s {flags}", length * self.seconds))?.rate;
        sheet::rate(name, rate);
        Ok(rate)
    }
}

fn machine() -> Result<String> {
    let description = std::fs::read_to_string("/proc/cpuinfo")?;
    let model = description.lines().find_map(|line| line.strip_prefix("model name")?.split(": ").nth(1));
    let (cores, system) = (std::thread::available_parallelism()?, rustix::system::uname());
    let release = system.release().to_string_lossy();
    let version = release.split('-').next().unwrap_or_default();
    Ok(format!("{cores} cores of {}, Linux {version}", model.unwrap_or("an unnamed processor")))
}

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}
