//! `--help` and completion.

use crate::support::Folder;

fn commands(folder: &Folder) -> Vec<String> {
    let help = folder.refute("--help").exits(0).stdout;
    let list = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let names = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).map(str::to_owned).collect()
}

#[test]
fn each_command_has_examples_whose_flags_its_help_lists() {
    let folder = Folder::new();
    let commands = commands(&folder);
    assert!(commands.len() >= 17, "{commands:?}");
    for command in commands {
        let help = folder.refute(&format!("{command} --help")).exits(0).stdout;
        let (flags, examples) =
            help.split_once("\nExample").unwrap_or_else(|| panic!("no example in:\n{help}"));
        let own: Vec<&str> =
            examples.lines().filter(|line| line.contains(&format!("refute {command}"))).collect();
        assert!(!own.is_empty(), "{help}");
        for flag in own.iter().flat_map(|line| line.split([' ', '='])).filter(|word| word.starts_with("--")) {
            assert!(flags.contains(flag), "`{command} --help` does not list {flag}");
        }
    }
}

#[test]
fn help_leaves_out_the_flags_that_a_command_has_no_use_for() {
    let folder = Folder::new();
    for (command, used, unused) in [
        ("sample", "--seed", "--shrink-time"),
        ("validate", "--validator", "--gen"),
        ("run", "--time-limit", "--ref"),
        ("test", "--checker", "--seed"),
        ("stress", "--exhaustive", "--fresh"),
        ("shrink", "--shrink-time", "--exhaustive"),
        ("merge", "--html", "--baseline"),
        ("slow", "--junit", "--slurm"),
        ("completions", "SHELL", "--jobs"),
    ] {
        folder.refute(&format!("{command} --help")).says(used).never_says(unused);
    }
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        Folder::new().refute(&format!("completions {shell}")).exits(0).says("stress").says("shrink-time");
    }
}

#[test]
fn a_file_or_a_problem_in_place_of_a_command_gets_the_command() {
    let folder = crate::support::sum::harness();
    folder.refute("sum").exits(2).says("refute check sum");
    folder.refute("solutions/sum/reference.c").exits(2).says("refute stress solutions/sum/reference.c");
}
