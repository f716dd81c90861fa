//! The back end that uses only POSIX. `.ci/steps/portable.sh` runs the whole suite of verdicts on it.

use crate::support::{Folder, Outcome};
use crate::{TWICE, cpp, verdict};

const PORTABLE: [(&str, &str); 1] = [("REFUTE_BACKEND", "portable")];

#[test]
fn it_is_named_forks_and_holds_programs_to_their_limits() {
    let folder = Folder::with(&[
        ("a.cpp", &cpp(TWICE)),
        ("loop.py", "while True: pass\n"),
        ("sleep.py", "import time\ntime.sleep(60)\n"),
        ("grow.py", "kept = []\nwhile True: kept.append(b'x' * 100000)\n"),
    ]);
    let run = |words: &str| Outcome::of(folder.command(&shlex::split(words).unwrap()).envs(PORTABLE));
    run("doctor").says("portable back end").says("lacks");
    run("stress a.cpp --input 'n: 1..99' --no-checked-build -v")
        .exits(0)
        .says("in fork mode")
        .says("no sandbox");
    for (line, expected) in [
        ("a.cpp", "AC"),
        ("loop.py --time-limit 0.3s", "TLE"),
        ("sleep.py --time-limit 0.3s", "TLE"),
        ("grow.py", "MLE"),
    ] {
        assert_eq!(verdict(&folder, line, &PORTABLE), expected);
    }
}
