use super::*;
use crate::fuzzing::{Mutator, naming, rounds};

const EVERY_KEY: &str = r#"[defaults]
time_limit = "1.5 sec"
memory_limit = 256
cases = "1,000"

[problems.a]
title = "합"
output_limit = "64MB"
input = '''
n: 1..100
p[n]: 1..n distinct
'''
checker = "float:1e-6"
generator = [".", { program = ".", convention = "icpc", args = ["1"] }]
reads = "a.in"
groups.small = { where = "n <= 5\tand \u0070 < 3", cases = 10 }

[problems.b]
input = "x: 1..9; y: 1..x"
commands = ["gen 1"]
solutions."b.py" = { expect = ["TLE"], allow = "WA", groups.small.expect = ["AC"] }

[languages.cpp]
"#;

#[test]
fn damaged_settings_are_taken_or_refused() {
    let mut mutator = Mutator::new([EVERY_KEY]);
    let mut taken = 0;
    for _ in 0..rounds(3000) {
        let text = mutator.mutated_text(EVERY_KEY);
        naming(&text, || {
            let mut document = Document::new(HARNESS_FILE.to_owned(), text.clone());
            let settings = match document.parse() {
                Ok(settings) => settings,
                Err(error) => return assert!(error.to_string().contains("--> harness.toml:")),
            };
            let resolves = |(id, own): (&String, &ProblemSettings)| {
                let (root, settings) =
                    (Path::new(env!("CARGO_MANIFEST_DIR")), &own.clone().over(&settings.defaults));
                Resolver { root, document: &document, settings }.problem(id).is_ok()
            };
            taken += settings.problems.iter().filter(|&problem| resolves(problem)).count();
        });
    }
    assert!(taken > 300, "{taken}");
}
