//! Holds the compiled validators to the conformance cases, and to refute's own validation.

use std::fs;
use std::process::Command;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{RUNTIME, statement};
use crate::input::conformance::{spec, suite};
use crate::input::validate;

const MUTANTS_PER_TEXT: usize = 60;

/// Reads "case length", a line end and the text, again and again, and prints 1 for each valid text.
const DRIVER: &str = r#"
int main() {
    for (size_t number, size; std::scanf("%zu %zu", &number, &size) == 2 && std::getchar();) {
        std::string text(size, 0);
        if (std::fread(text.data(), 1, size, stdin) != size) return 1;
        std::putchar(fault_in(text, readers[number]).empty() ? '1' : '0');
    }
}"#;

fn mutant(text: &str, rng: &mut Xoshiro256PlusPlus) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..rng.random_range(1..3) {
        let pool = if bytes.is_empty() || rng.random() { &b"0123459 \n-.az\r\0\xc3\xa9"[..] } else { &bytes };
        let (byte, at) = (pool[rng.random_range(0..pool.len())], rng.random_range(0..=bytes.len()));
        match rng.random_range(0..5) {
            _ if at == bytes.len() => bytes.push(byte),
            0 => drop(bytes.remove(at)),
            1 => bytes.insert(at, byte),
            2 => bytes[at] = byte,
            _ => bytes[at] = bytes[at].wrapping_add(if rng.random() { 1 } else { 255 }),
        }
    }
    bytes
}

#[test]
fn a_compiled_validator_accepts_just_what_refute_does() {
    let cases = suite().cases;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut source, mut trials) = (RUNTIME.to_owned(), Vec::new());
    for (number, case) in cases.iter().enumerate() {
        let spec = spec(&case.description);
        source += &statement::function(&spec, &format!("read{number}"));
        for (texts, is_valid) in [(&case.valid, true), (&case.invalid, false)] {
            for text in texts {
                trials.push((number, text.clone().into_bytes(), is_valid));
                let mutants = (0..MUTANTS_PER_TEXT).map(|_| mutant(text, &mut rng));
                trials.extend(mutants.map(|text| (number, text.clone(), validate(&spec, &text).is_ok())));
            }
        }
    }
    let readers: String = (0..cases.len()).map(|number| format!("read{number}, ")).collect();
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("all.cpp"), format!("{source}void (*readers[])() = {{{readers}}};{DRIVER}")).unwrap();
    let texts = trials
        .iter()
        .map(|(number, text, _)| [format!("{number} {}\n", text.len()).as_bytes(), text].concat());
    fs::write(path("texts"), texts.collect::<Vec<_>>().concat()).unwrap();

    let flags =
        ["-std=gnu++17", "-Wall", "-Wextra", "-Werror", "-D_GLIBCXX_ASSERTIONS", "all.cpp", "-o", "all"];
    let built = Command::new("g++").args(flags).current_dir(&folder).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let run = Command::new(path("all")).stdin(fs::File::open(path("texts")).unwrap()).output().unwrap();
    assert_eq!(run.stdout.len(), trials.len(), "{:?}", run.status);
    for ((number, text, is_valid), verdict) in trials.iter().zip(run.stdout) {
        assert_eq!(
            verdict == b'1',
            *is_valid,
            "{}: {:?}",
            cases[*number].name,
            String::from_utf8_lossy(text)
        );
    }
}
