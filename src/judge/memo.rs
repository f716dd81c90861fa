//! The reference's answers by input, so that it runs once for all candidates.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::{Answer, TimedAnswer};
use crate::problem::Verdict;

const MOST_BYTES: usize = 128 << 20;
const MOST_BYTES_FOR_ONE_SEARCH: usize = 256 << 10;
const ENTRY_OVERHEAD: usize = 96;

/// Tells inputs apart. It is not for use against someone who picks them.
pub fn digest(bytes: &[u8]) -> u128 {
    xxhash_rust::xxh3::xxh3_128(bytes)
}

/// Keeps the earliest answers, since every solution's search starts with the same inputs.
#[derive(Default)]
pub struct AnswerMemo(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    answers: HashMap<u128, TimedAnswer>,
    bytes: usize,
    serves_one_search: bool,
}

impl AnswerMemo {
    /// What the reference would give under a time limit of `limit`, where that is known.
    pub(super) fn recall(&self, digests: &[u128], limit: Duration) -> Vec<Option<TimedAnswer>> {
        let contents = self.lock();
        let holds = |known: &&TimedAnswer| match &known.answer {
            Answer::Failed(failure) if failure.verdict == Verdict::TimeLimit => known.cpu >= limit,
            _ => true,
        };
        digests.iter().map(|digest| contents.answers.get(digest).filter(holds).cloned()).collect()
    }

    pub(super) fn remember(&self, entries: impl IntoIterator<Item = (u128, TimedAnswer)>) {
        let mut contents = self.lock();
        let most_bytes = if contents.serves_one_search { MOST_BYTES_FOR_ONE_SEARCH } else { MOST_BYTES };
        for (digest, timed) in entries {
            let bytes = match &timed.answer {
                Answer::Failed(failure) => {
                    failure.run.stdout.len() + failure.run.stderr.len() + size_of_val(&**failure)
                }
                answer => answer.text().map_or(0, <[u8]>::len),
            };
            if contents.bytes + bytes < most_bytes {
                contents.bytes += bytes + ENTRY_OVERHEAD;
                contents.answers.insert(digest, timed);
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
