//! Drafts a description from sample inputs.
/// A description that accepts all of `samples`, with its limits marked as guesses.
pub fn draft(_samples: &[&[u8]]) -> Option<String> {
    None
}
