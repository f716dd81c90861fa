//! Ends runs from outside: on Ctrl-C and SIGTERM, so that what is known can still be printed, and at a deadline.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use rustix::time::{ClockId, clock_gettime};

use super::ExecError;

const NEVER: i64 = -1;
const INTERRUPTED_STATUS: i32 = 130;
/// One Ctrl-C can arrive twice, from the terminal and from a wrapper such as `timeout`.
const SECOND_SIGNAL_AFTER_MILLIS: i64 = 300;

static FIRST_SIGNAL_MILLIS: AtomicI64 = AtomicI64::new(NEVER);
static CANCELLED: AtomicBool = AtomicBool::new(false);
static IGNORING_INTERRUPTS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static DEADLINE: RefCell<Option<Deadline>> = const { RefCell::new(None) };
}

/// A time at which one thread's runs end with [`ExecError::Interrupted`]. Any thread may bring it forward.
#[derive(Clone, Default)]
pub struct Deadline(Arc<Mutex<Option<Instant>>>);

impl Deadline {
    pub fn new(time: Option<Instant>) -> Self {
        Self(Arc::new(Mutex::new(time)))
    }

    pub fn advance_to(&self, time: Instant) {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *known = Some(known.map_or(time, |known| known.min(time)));
    }

    pub fn has_passed(&self) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).is_some_and(|time| Instant::now() >= time)
    }

    /// Holds the runs that `work` makes on this thread to it. A compiler is a run too.
    pub fn enforce<R>(&self, work: impl FnOnce() -> R) -> R {
        let outer = DEADLINE.replace(Some(self.clone()));
        let result = work();
        DEADLINE.set(outer);
        result
    }
}

/// From now on SIGINT and SIGTERM end all runs with [`ExecError::Interrupted`]. A later one exits at once.
pub fn catch_interrupts() {
    for signal in [libc::SIGINT, libc::SIGTERM] {
        // SAFETY: the handler only reads the clock, touches an atomic and calls `_exit`.
        unsafe { libc::signal(signal, on_signal as extern "C" fn(i32) as libc::sighandler_t) };
    }
}

/// Ends all runs as Ctrl-C would, or lets new ones go on.
pub fn set_cancelled(is_cancelled: bool) {
    CANCELLED.store(is_cancelled, Ordering::SeqCst);
}

pub fn interrupted() -> bool {
    has_signal() || CANCELLED.load(Ordering::Relaxed)
}

pub fn has_signal() -> bool {
    FIRST_SIGNAL_MILLIS.load(Ordering::Relaxed) != NEVER
}

/// While `work` lasts, runs go on although an interrupt has come, on every thread.
pub fn despite_interrupt<R>(work: impl FnOnce() -> R) -> R {
    IGNORING_INTERRUPTS.fetch_add(1, Ordering::SeqCst);
    let result = work();
    IGNORING_INTERRUPTS.fetch_sub(1, Ordering::SeqCst);
    result
}

/// Fails after Ctrl-C, or past the deadline of this thread.
pub fn check() -> Result<(), ExecError> {
    let is_late = DEADLINE.with_borrow(|deadline| deadline.as_ref().is_some_and(Deadline::has_passed));
    if is_late || (interrupted() && IGNORING_INTERRUPTS.load(Ordering::SeqCst) == 0) {
        Err(ExecError::Interrupted)
    } else {
        Ok(())
    }
}

extern "C" fn on_signal(_signal: i32) {
    let time = clock_gettime(ClockId::Monotonic);
    let now = time.tv_sec * 1000 + time.tv_nsec / 1_000_000;
    let earlier = FIRST_SIGNAL_MILLIS.compare_exchange(NEVER, now, Ordering::Relaxed, Ordering::Relaxed);
    if earlier.is_err_and(|first| now - first >= SECOND_SIGNAL_AFTER_MILLIS) {
        // SAFETY: `_exit` may be called in a signal handler. The supervisors clean up after us.
        unsafe { libc::_exit(INTERRUPTED_STATUS) };
    }
}
