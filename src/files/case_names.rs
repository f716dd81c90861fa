//! The words by which judges and editors mark a file as an input or an answer.

use std::ops::Range;
use std::path::Path;

const INPUT_WORDS: [&str; 5] = ["in", "inp", "input", "inputs", "stdin"];
/// A program's own output is often saved under one of these too.
const OUTPUT_WORDS: [&str; 4] = ["out", "output", "outputs", "stdout"];
const ANSWER_WORDS: [&str; 4] = ["ans", "answer", "answers", "expected"];
/// These mean an answer only as an extension.
const ANSWER_ENDINGS: [&str; 4] = ["a", "sol", "ok", "exp"];
/// Other tools use these extensions for other things as well.
const RARE_ANSWER_ENDINGS: [&str; 7] = ["ou", "oup", "res", "cor", "corr", "correct", "expect"];
const SOURCE_ENDINGS: [&str; 14] =
    ["c", "cc", "cpp", "cs", "cxx", "go", "hs", "java", "js", "kt", "pas", "py", "rb", "rs"];
const DATA_ENDINGS: [&str; 2] = [".txt", ".dat"];

/// In rising order of trust, where two files claim to answer one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Input,
    Output,
    Answer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    Sure,
    /// The word may be there by chance, so it counts only if the file has a partner.
    Possible,
}

/// What the name of one file says.
pub struct CaseName {
    pub role: Option<(Role, Certainty)>,
    /// An input shares one of these with its answer. The first is the strictest.
    pub keys: [String; 3],
}

/// Whether a path, from some folder, is named as an input or an answer is.
pub fn is_case_file(path: &Path) -> bool {
    CaseName::of(&path.to_string_lossy()).role.is_some()
}

/// Whether it has no extension, or one of those that plain data has.
pub fn is_data_name(name: &str) -> bool {
    let file = data_stem(name.rsplit('/').next().unwrap_or(name));
    !file.rsplit_once('.').is_some_and(|(_, ending)| ending.starts_with(char::is_alphabetic))
}

/// Whether it has the extension of a language that contests commonly take.
pub fn is_source_name(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| is_among(ending, &SOURCE_ENDINGS))
}

pub fn without_gzip_ending(name: &str) -> &str {
    strip_ending(name, ".gz")
}

impl CaseName {
    /// `name` is a path under the folder of cases, with `/` between its parts.
    pub fn of(name: &str) -> Self {
        let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
        let (file, folders) = (data_stem(file), Vec::from_iter(folder.split('/')));
        let (role, stem) = match by_ending(file).or_else(|| by_word(file)) {
            Some((role, certainty, stem)) => (Some((role, certainty)), stem),
            None => (by_folder(&folders, file), file.to_owned()),
        };
        let neutral = folders.iter().map(|folder| without_role_words(folder)).filter(|it| !it.is_empty());
        let neutral = neutral.collect::<Vec<_>>().join("/");
        let bare = without_role_words(data_stem(&stem)).to_lowercase();
        let keys = [format!("{folder}/{stem}"), format!("{neutral}/{stem}"), format!("{neutral}/{bare}")];
        Self { role, keys }
    }
}

fn data_stem(file: &str) -> &str {
    DATA_ENDINGS.iter().fold(without_gzip_ending(file), |name, ending| strip_ending(name, ending))
}

fn is_among(word: &str, known: &[&str]) -> bool {
    known.iter().any(|known| word.eq_ignore_ascii_case(known))
}

fn role_of_word(word: &str) -> Option<Role> {
    [(&INPUT_WORDS[..], Role::Input), (&OUTPUT_WORDS, Role::Output), (&ANSWER_WORDS, Role::Answer)]
        .into_iter()
        .find_map(|(words, role)| is_among(word, words).then_some(role))
}

/// `1.in`, `A.in1`, `task.in.1a` and `I.1`, each with the name that is left without the mark.
fn by_ending(file: &str) -> Option<(Role, Certainty, String)> {
    let (stem, ending) = file.rsplit_once('.')?;
    let (word, number) = ending.split_at(ending.find(|it: char| !it.is_alphabetic()).unwrap_or(ending.len()));
    if word.is_empty() {
        let (stem, word) = stem.rsplit_once('.').unwrap_or(("", stem));
        let (role, certainty) = match word {
            "I" | "i" => (Role::Input, Certainty::Possible),
            "O" | "o" => (Role::Output, Certainty::Possible),
            word => (role_of_word(word)?, Certainty::Sure),
        };
        return Some((role, certainty, format!("{stem}.*.{number}")));
    }
    let (role, certainty) = match role_of_word(word) {
        Some(role) => (role, Certainty::Sure),
        None if is_among(ending, &ANSWER_ENDINGS) => (Role::Output, Certainty::Sure),
        None if is_among(word, &RARE_ANSWER_ENDINGS) || is_among(word, &ANSWER_ENDINGS) => {
            (Role::Output, Certainty::Possible)
        }
        None => return None,
    };
    Some((role, certainty, if number.is_empty() { stem.to_owned() } else { format!("{stem}.*.{number}") }))
}

/// `input1`, `test3-input` and `mine_input0`, each with a `*` in the place of the mark.
fn by_word(file: &str) -> Option<(Role, Certainty, String)> {
    let marks = role_marks(file);
    let is_at_an_end = |(span, _): &&(Range<usize>, Role)| span.start == 0 || span.end == file.len();
    let mark = marks.iter().find(is_at_an_end).or(marks.last()).filter(|_| is_data_name(file))?;
    let (before, after) = (&file[..mark.0.start], &file[mark.0.end..]);
    let stands_apart = !before.ends_with(char::is_alphabetic) && !after.starts_with(char::is_alphabetic);
    let certainty = if is_at_an_end(&mark) && stands_apart { Certainty::Sure } else { Certainty::Possible };
    Some((mark.1, certainty, format!("{before}*{after}")))
}

/// `in/x`, `in/large/x.txt` and `test_outputs/x.txt`.
fn by_folder(folders: &[&str], file: &str) -> Option<(Role, Certainty)> {
    if let Some(role) = folders.last().and_then(|folder| role_of_word(folder)) {
        return Some((role, Certainty::Sure));
    }
    let marked = folders.iter().rev().find_map(|folder| Some((folder, role_marks(folder).pop()?.1)));
    let (folder, role) = marked.filter(|_| is_data_name(file))?;
    // Build tools write to a folder named `out` too.
    let is_sure = role_of_word(folder) == Some(Role::Input);
    Some((role, if is_sure { Certainty::Sure } else { Certainty::Possible }))
}

/// The words of a name that give a role. `expected_output` is one mark.
fn role_marks(name: &str) -> Vec<(Range<usize>, Role)> {
    let mut marks: Vec<(Range<usize>, Role)> = Vec::new();
    for span in words(name) {
        let Some(role) = role_of_word(&name[span.clone()]) else { continue };
        match marks.last_mut() {
            Some((last, Role::Answer)) if role == Role::Output && span.start <= last.end + 1 => {
                last.end = span.end;
            }
            _ => marks.push((span, role)),
        }
    }
    marks
}

/// Runs of letters, split also where a capital follows a small letter.
fn words(name: &str) -> Vec<Range<usize>> {
    let (mut words, mut previous) = (Vec::<Range<usize>>::new(), ' ');
    for (at, letter) in name.char_indices() {
        let continues = previous.is_alphabetic() && !(previous.is_lowercase() && letter.is_uppercase());
        match words.last_mut() {
            _ if !letter.is_alphabetic() => {}
            Some(word) if continues => word.end = at + letter.len_utf8(),
            _ => words.push(at..at + letter.len_utf8()),
        }
        previous = letter;
    }
    words
}

fn without_role_words(name: &str) -> String {
    let mut name = name.to_owned();
    role_marks(&name).into_iter().rev().for_each(|(span, _)| name.replace_range(span, " "));
    let parts = name.split(|letter: char| !letter.is_alphanumeric()).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join(" ")
}

fn strip_ending<'a>(name: &'a str, ending: &str) -> &'a str {
    let split = name.len().checked_sub(ending.len()).and_then(|at| name.split_at_checked(at));
    split.filter(|(_, end)| end.eq_ignore_ascii_case(ending)).map_or(name, |(stem, _)| stem)
}
