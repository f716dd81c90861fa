//! The result of `refute doctor`.
