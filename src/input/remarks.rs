//! The comments in which a description that refute wrote says what it lacks. Reports repeat them until they are deleted.

use crate::spec::printable;

const UNREAD: &str = "# Not held: ";
const GUESSED: &str = "# Guessed: ";

/// `unread` are sentences of the statement, and `guesses` refute's own.
pub fn with_remarks(description: &str, unread: &[String], guesses: &[String]) -> String {
    let comment = |start: &str, text: &String| format!("{start}{}\n", printable(&text.replace('\n', " ")));
    let unread = unread.iter().map(|text| comment(UNREAD, text));
    unread.chain(guesses.iter().map(|text| comment(GUESSED, text))).chain([description.to_owned()]).collect()
}

pub fn unread_in(description: &str) -> impl Iterator<Item = &str> {
    description.lines().filter_map(|line| line.trim().strip_prefix(UNREAD))
}

pub fn guesses_in(description: &str) -> impl Iterator<Item = &str> {
    description.lines().filter_map(|line| line.trim().strip_prefix(GUESSED))
}
