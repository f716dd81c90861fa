//! The reference's answers by input, so that it runs once for all candidates.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const MOST_BYTES: usize = 32 << 20;
const MOST_BYTES_FOR_ONE_SEARCH: usize = 256 << 10;
const ENTRY_OVERHEAD: usize = 96;

/// Tells inputs apart. It is not for use against someone who picks them.
pub fn digest(bytes: &[u8]) -> u128 {
    xxhash_rust::xxh3::xxh3_128(bytes)
}

/// Keeps the earliest answers, since every candidate's search starts with the same inputs.
#[derive(Default)]
pub struct AnswerMemo(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    answers: HashMap<u128, Arc<[u8]>>,
    bytes: usize,
    serves_one_search: bool,
}

impl AnswerMemo {
    pub(super) fn recall(&self, digests: &[u128]) -> Vec<Option<Arc<[u8]>>> {
        let contents = self.lock();
        digests.iter().map(|digest| contents.answers.get(digest).cloned()).collect()
    }

    pub(super) fn remember<'a>(&self, entries: impl IntoIterator<Item = (u128, &'a Arc<[u8]>)>) {
        let mut contents = self.lock();
        let most_bytes = if contents.serves_one_search { MOST_BYTES_FOR_ONE_SEARCH } else { MOST_BYTES };
        for (digest, answer) in entries {
            if contents.bytes + answer.len() < most_bytes {
                contents.bytes += answer.len() + ENTRY_OVERHEAD;
                contents.answers.insert(digest, Arc::clone(answer));
            }
        }
    }

    /// A search never repeats an input, so only the first few, which shrinking may meet again, are worth keeping.
    pub fn serve_one_search(&self) {
        self.lock().serves_one_search = true;
    }

    pub fn forget_all(&self) {
        let mut contents = self.lock();
        (contents.answers, contents.bytes) = Default::default();
    }

    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
