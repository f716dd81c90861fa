//! However long a search lasts, refute holds no more descriptors, and no more memory than its stated bound.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use crate::support::{Outcome, sum};
use crate::wrapped;

const SEARCH: &str = "stress mine.c --ref right.c --input 'a b: 1..10^9' --seed 1";

#[test]
fn no_way_of_running_leaks_a_descriptor() {
    // A file ends the snapshots, and a child that is left behind ends a fork server.
    for (first, flags) in
        [("", ""), ("fopen(\"notes\", \"w\");", ""), ("if (a % 2 && !fork()) pause();", ""), ("", "--cold")]
    {
        let few_descriptors = ["sh", "-c", "ulimit -n 100; exec \"$@\"", "sh"];
        let line = format!("{SEARCH} --jobs 1 --cases 120 {flags}");
        Outcome::of(&mut wrapped(&sum::pair(first), &few_descriptors, &line)).exits(0);
    }
}

/// Resident MB and open descriptors.
fn holdings(process: u32) -> Option<(u64, usize)> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kib: u64 = status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()?;
    Some((kib >> 10, fs::read_dir(format!("/proc/{process}/fd")).ok()?.count()))
}

#[test]
#[ignore = ".ci/steps/verdicts.sh runs it"]
fn over_a_million_runs_memory_and_descriptors_stay_within_their_bounds() {
    const BOUND_MB: u64 = 100;
    let folder = sum::pair("");
    let mut command = folder.command(&shlex::split(&format!("{SEARCH} --jobs 2 --cases 500000")).unwrap());
    let mut refute = command.stdout(Stdio::null()).spawn().unwrap();
    let mut seen = Vec::new();
    while refute.try_wait().unwrap().is_none() {
        seen.extend(holdings(refute.id()));
        std::thread::sleep(Duration::from_millis(100));
    }
    assert!(refute.wait().unwrap().success());
    let tenths: Vec<_> = seen.chunks(seen.len().div_ceil(10)).filter_map(|part| part.iter().max()).collect();
    println!("MB and descriptors in each tenth of the search: {tenths:?}");
    let most_descriptors = |part: &[(u64, usize)]| part.iter().map(|&(_, open)| open).max();
    let (early, late) = seen.split_at(seen.len() / 2);
    assert!(most_descriptors(late) <= most_descriptors(early).map(|open| open + 4));
    assert!(seen.iter().all(|&(resident, _)| resident < BOUND_MB));
}
