//! Programs that work in their author's terminal, with their own libraries, settings and languages.

mod habits;
mod languages;
mod libraries;
mod portable;
#[path = "../support/mod.rs"]
mod support;

use support::{Folder, Outcome, solution};

const TWICE: &str = "inline int twice(int n) { return n + n; }\n";

fn cpp(top: &str) -> String {
    format!(
        "#include <cstdio>\n{top}\nint main() {{ int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }}\n"
    )
}

/// Of the program that `line` starts with, on a problem that doubles a number. `{}` in a variable is the folder.
#[track_caller]
fn verdict(folder: &Folder, line: &str, variables: &[(&str, &str)]) -> String {
    folder.write("ref.py", "print(2 * int(input()))\n");
    let whole = format!(
        "stress {line} --ref ref.py --input 'n: 1..1000' --cases 20 --no-checked-build --no-shrink --format json"
    );
    let mut command = folder.command(&shlex::split(&whole).unwrap());
    command.envs(
        variables.iter().map(|(name, value)| (name, value.replace("{}", folder.path().to_str().unwrap()))),
    );
    let report = Outcome::of(&mut command).json();
    let result = solution(&report, line.split(' ').next().unwrap());
    println!("{} {}", result["message"], result["counterexample"]["stderr"]);
    result["verdict"].as_str().unwrap().to_owned()
}

/// It passes, and fails once `+` in the library's file has become `*`.
#[track_caller]
fn uses(folder: &Folder, line: &str, variables: &[(&str, &str)], library: &str) {
    assert_eq!(verdict(folder, line, variables), "AC");
    folder.write(library, folder.read(library).replace('+', "*"));
    assert_eq!(verdict(folder, line, variables), "WA");
}
