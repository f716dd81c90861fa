//! What "smaller" means: fewer tokens, then fewer bytes, then values nearer to zero from left to right.

use crate::input::token_count;

#[derive(Clone)]
pub struct SizedText {
    pub text: Vec<u8>,
    pub tokens: usize,
}

impl SizedText {
    pub fn new(text: Vec<u8>) -> Self {
        Self { tokens: token_count(&text), text }
    }

    /// Whether it has lost over a hundredth of the tokens. Less than that is a creep.
    pub fn has_far_fewer_tokens_than(&self, other: &Self) -> bool {
        self.tokens + other.tokens / 100 < other.tokens
    }

    pub fn is_smaller_than(&self, other: &Self) -> bool {
        let by_size = (self.tokens, self.text.len()).cmp(&(other.tokens, other.text.len()));
        by_size.then_with(|| keys(&self.text).cmp(keys(&other.text))).is_lt()
    }
}

/// Numbers compare by magnitude and then sign, and words by length and then letters.
fn keys(text: &[u8]) -> impl Iterator<Item = (usize, &[u8], bool)> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).map(|token| {
        let digits = token.strip_prefix(b"-").unwrap_or(token);
        if !digits.first().is_some_and(u8::is_ascii_digit) {
            return (token.len(), token, false);
        }
        (digits.iter().take_while(|&&byte| byte != b'.').count(), digits, digits.len() < token.len())
    })
}
