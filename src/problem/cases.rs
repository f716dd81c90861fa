//! Finds stored cases, under the names that the common tools give them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::ProblemError;
use super::paths::{files_under, is_compiled, natural_order, relative_to, shown};

#[derive(Clone, Debug)]
pub struct StoredCase {
    /// The input's path under the folder of cases.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Input,
    Answer,
    /// An input only if it has an answer, as `01` has in `01.a`.
    Unmarked,
}

/// The cases under `folder`: samples, then regressions, then the rest, each in natural order.
pub fn find_cases(folder: &Path) -> Result<Vec<StoredCase>, ProblemError> {
    pair_cases(folder, files_under(folder)?.into_iter().filter(|path| !is_compilers_output(path)))
}

/// As [`find_cases`], by the names alone of the `paths` under `folder`.
pub fn pair_cases(
    folder: &Path,
    paths: impl Iterator<Item = PathBuf>,
) -> Result<Vec<StoredCase>, ProblemError> {
    let files: Vec<(PathBuf, Role, String)> = paths
        .map(|path| {
            let (role, key) = classify(&relative_to(&path, folder));
            (path, role, key)
        })
        .collect();
    let mut answers: HashMap<&str, &PathBuf> = HashMap::new();
    for (path, _, key) in files.iter().filter(|(_, role, _)| *role == Role::Answer) {
        // Beside `1.ans`, `1.out` is by custom some program's own output.
        if !answers.contains_key(key.as_str())
            || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("ans"))
        {
            answers.insert(key, path);
        }
    }
    let marked: HashSet<&str> =
        files.iter().filter(|file| file.1 == Role::Input).map(|file| file.2.as_str()).collect();
    let mut cases = Vec::new();
    let mut paired = HashSet::new();
    for (path, role, key) in &files {
        let answer = answers.get(key.as_str()).map(|&answer| answer.clone());
        let is_number =
            || path.file_name().is_some_and(|name| name.as_encoded_bytes().iter().all(u8::is_ascii_digit));
        let is_bare_input =
            *role == Role::Unmarked && !marked.contains(key.as_str()) && (answer.is_some() || is_number());
        if *role == Role::Input || is_bare_input {
            paired.insert(key.as_str());
            cases.push(StoredCase { name: relative_to(path, folder), input: path.clone(), answer });
        }
    }
    if let Some((path, ..)) =
        files.iter().find(|(_, role, key)| *role == Role::Answer && !paired.contains(key.as_str()))
    {
        let reason =
            format!("this answer has no input; add {} or remove it", shown(&path.with_extension("in")));
        return Err(ProblemError::file(path, reason));
    }
    cases.sort_by(|left, right| case_order(&left.name, &right.name));
    Ok(cases)
}

/// A compiler's `a.out` is not the answer to `a.in`.
fn is_compilers_output(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "out") && is_compiled(path)
}

/// The order in which stored cases run, by their names.
pub fn case_order(left: &str, right: &str) -> std::cmp::Ordering {
    let rank = |name: &str| match name.split('/').next() {
        Some("samples" | "sample") => 0,
        Some("regressions") => 1,
        _ => 2,
    };
    rank(left).cmp(&rank(right)).then_with(|| natural_order(left, right))
}

/// A file's role, and a key that an input shares with its answer.
fn classify(name: &str) -> (Role, String) {
    let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
    let (above, innermost) = folder.rsplit_once('/').unwrap_or(("", folder));
    let folder_role = role_of_word(innermost);
    let folder = if folder_role.is_some() { above } else { folder };
    let file = strip_ending(file, ".txt");
    let by_ending = file.rsplit_once('.').and_then(|(stem, ending)| {
        let is_answer = ["a", "sol", "ok", "exp"].iter().any(|known| ending.eq_ignore_ascii_case(known));
        let role = if is_answer { Role::Answer } else { role_of_word(ending)? };
        Some((role, stem.to_owned()))
    });
    let by_folder = || (folder_role.unwrap_or(Role::Unmarked), file.to_owned());
    let (role, stem) = by_ending
        .or_else(|| role_before_number(file))
        .or_else(|| role_in_stem(file))
        .unwrap_or_else(by_folder);
    (role, format!("{folder}/{stem}"))
}

fn role_of_word(word: &str) -> Option<Role> {
    match word.to_ascii_lowercase().as_str() {
        "in" | "input" | "inputs" => Some(Role::Input),
        "out" | "output" | "outputs" | "ans" | "answer" | "answers" | "expected" => Some(Role::Answer),
        _ => None,
    }
}

/// `task.in.1a`
fn role_before_number(file: &str) -> Option<(Role, String)> {
    let (rest, number) =
        file.rsplit_once('.').filter(|(_, end)| end.starts_with(|first: char| first.is_ascii_digit()))?;
    let (stem, word) = rest.rsplit_once('.')?;
    Some((role_of_word(word)?, format!("{stem}.*.{number}")))
}

/// `input1`, `out_02` and `test3-input`: the role, and the name without the word that gives it.
fn role_in_stem(stem: &str) -> Option<(Role, String)> {
    let is_separator = |letter: char| !letter.is_alphabetic();
    let has_extension = stem.rsplit_once('.').is_some_and(|(_, ending)| ending.contains(char::is_alphabetic));
    if has_extension {
        return None;
    }
    let (first, last) = (stem.split(is_separator).next()?, stem.rsplit(is_separator).next()?);
    let leading = role_of_word(first).map(|role| (role, format!("*{}", &stem[first.len()..])));
    leading
        .or_else(|| role_of_word(last).map(|role| (role, format!("{}*", &stem[..stem.len() - last.len()]))))
}

fn strip_ending<'a>(name: &'a str, ending: &str) -> &'a str {
    let split = name.len().checked_sub(ending.len()).and_then(|at| name.split_at_checked(at));
    split.filter(|(_, end)| end.eq_ignore_ascii_case(ending)).map_or(name, |(stem, _)| stem)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(names: &[&str]) -> Result<Vec<String>, ProblemError> {
        let folder = tempfile::tempdir().unwrap();
        for name in names {
            crate::problem::write_new(&folder.path().join(name), b"1\n").unwrap();
        }
        let answer = |case: &StoredCase| case.answer.as_ref().map(|path| relative_to(path, folder.path()));
        let cases = find_cases(folder.path())?;
        Ok(cases.iter().map(|case| format!("{} {}", case.name, answer(case).unwrap_or_default())).collect())
    }

    #[test]
    fn every_common_naming_is_paired() {
        for (input, answer) in [
            ("1.in", "1.out"),
            ("1.IN", "1.ANS"),
            ("a.in", "a.out"),
            ("1.in", "1.sol"),
            ("task.in.1a", "task.out.1a"),
            ("01", "01.a"),
            ("input1.txt", "output1.txt"),
            ("input.txt", "output.txt"),
            ("1.in.txt", "1.out.txt"),
            ("case_1_input.txt", "case_1_output.txt"),
            ("in/x.txt", "out/x.txt"),
            ("in/x", "out/x"),
            ("in/x_00.in", "out/x_00.out"),
            ("input/input00.txt", "output/output00.txt"),
        ] {
            assert_eq!(
                pairs(&[input, answer, "README.md", "input.spec", "1.in~"]).unwrap(),
                [format!("{input} {answer}")]
            );
        }
    }

    #[test]
    fn samples_come_first_and_numbers_are_in_order() {
        let found =
            pairs(&["generated/10.in", "generated/9.in", "regressions/f.in", "samples/1.in"]).unwrap();
        assert_eq!(found, ["samples/1.in ", "regressions/f.in ", "generated/9.in ", "generated/10.in "]);
    }

    #[test]
    fn an_answer_without_an_input_is_an_error() {
        assert!(
            pairs(&["1.in", "1.out", "2.out"])
                .unwrap_err()
                .to_string()
                .contains("2.out: this answer has no input")
        );
    }
}
