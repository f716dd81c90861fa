//! `harness.toml` as people write it.

use crate::support::sum;

#[test]
fn times_sizes_and_counts_are_taken_as_statements_spell_them() {
    let folder = sum::harness();
    for (settings, shown) in [
        ("time_limit = '2 sec'\nmemory_limit = '256 megabytes'\ncases = '1,000'", "2 s · 256 MB"),
        ("time_limit = '1000 ms'\nmemory_limit = '1GiB'\ncases = 1e3", "1 s · 1 GB"),
        (
            "time_limit = 1.5\nmemory_limit = 64\n[problems.sum.solutions.'reference.c']\nallow = 'TLE'",
            "1.5 s · 64 MB",
        ),
    ] {
        folder.write("harness.toml", format!("[problems.sum]\n{settings}\n"));
        folder.refute("test solutions/sum/reference.c").exits(0).says(shown);
    }
}

#[test]
fn a_mistake_is_shown_with_its_place_and_what_to_write() {
    let folder = sum::harness();
    for (settings, place, advice) in [
        ("timelimit = 2", "2:1", "did you mean `time_limit`?"),
        ("time_limit = 2s", "2:14", "text goes in quotes: \"2s\""),
        ("time_limit = '1,5 s'", "2:14", "such as `2s`"),
        ("memory_limit = 268435456", "2:16", "a bare number is MB"),
        ("title = “Sum”", "2:9", "straight quotes"),
        ("input = \"a: 1..9\nb: 1..9\"", "2:17", "between '''"),
        ("input = '''\n1 ≤ n ≤ 100\n'''", "3:1", "write `n: 1..100`"),
        ("input = 'a b: 1..n'", "2:18", "`n`"),
        ("input_file = 'sum.spec'", "2:14", "paths are relative to harness.toml"),
        ("checker = 'token'", "2:11", "\"tokens\""),
        ("```", "2:1", "Markdown fence"),
        ("[problems.sum.solutions.reference.c]", "2:35", "write `\"reference.c\"`"),
        ("[problems.sum.solutions.'referense.c']", "2:25", "did you mean \"reference.c\"?"),
        ("[problems.sum.solutions.'reference.c']\nexpect = ['TL']", "3:11", "did you mean `TLE`?"),
    ] {
        folder.write("harness.toml", format!("[problems.sum]\n{settings}\n"));
        folder.refute("check").exits(2).says(&format!("harness.toml:{place}")).says(advice);
    }
}
