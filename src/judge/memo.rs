//! The reference's answers by input, so that it runs once for all candidates.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const MOST_BYTES: usize = 32 << 20;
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
}

impl AnswerMemo {
    pub(super) fn recall(&self, digests: &[u128]) -> Vec<Option<Arc<[u8]>>> {
        let contents = self.lock();
        digests.iter().map(|digest| contents.answers.get(digest).cloned()).collect()
    }

    pub(super) fn remember<'a>(&self, entries: impl IntoIterator<Item = (u128, &'a Arc<[u8]>)>) {
        let mut contents = self.lock();
        for (digest, answer) in entries {
            if contents.bytes + answer.len() < MOST_BYTES {
                contents.bytes += answer.len() + ENTRY_OVERHEAD;
                contents.answers.insert(digest, Arc::clone(answer));
            }
        }
    }

    pub fn forget_all(&self) {
        *self.lock() = Contents::default();
    }

    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
