//! The result of `refute run`: the program's output on stdout, and all else on stderr.

use std::io::{self, IsTerminal};

use super::escape::{escaped, escaped_lines};
use super::failure_text::text_rows;
use super::numbers::{memory, time};
use super::output::{print, print_aside, print_bytes};
use super::style::{BAD, CAUTION, FAINT, GOOD, paint};
use crate::problem::Verdict;
use crate::workflow::SingleRun;

pub fn print_single_run(run: &SingleRun) -> io::Result<()> {
    if !io::stdout().is_terminal() {
        print_bytes(&run.output)?;
    } else if !run.output.is_empty() {
        print(&escaped_lines(&run.stdout));
    }
    if !run.stderr.is_empty() {
        print_aside(&escaped_lines(&run.stderr));
    }
    let (name, message) = (escaped(&run.path), run.message.as_deref().unwrap_or_default());
    let cost = format!("{} CPU · {} wall · {}", time(run.cpu_ms), time(run.wall_ms), memory(run.memory_kib));
    print_aside(&match run.verdict {
        Verdict::Accepted => format!("{} {name}  {}", paint(GOOD, "✓"), paint(FAINT, cost)),
        Verdict::CompileError => {
            format!("{} {name}  compile error\n\n{}", paint(BAD, "✗"), text_rows(message).join("\n"))
        }
        verdict => format!(
            "{} {name}  {}: {}  {}",
            paint(BAD, "✗"),
            verdict.in_words(),
            escaped(message),
            paint(FAINT, cost)
        ),
    });
    if let Some(finding) = &run.finding {
        print_aside(&format!("  {}", paint(CAUTION, escaped(finding))));
    }
    Ok(())
}
