//! The progress bar on stderr. In a pipe there is none, or a line now and then.

use std::io::IsTerminal;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use super::escape::escaped;

const STEPS: u64 = 1000;
const TEMPLATE: &str = "{spinner} {prefix} {bar:24} {wide_msg}";
const TICK: Duration = Duration::from_millis(120);

const LOG_INTERVAL: Duration = Duration::from_secs(3);

pub struct Progress {
    pub is_shown: bool,
    pub is_logged: bool,
    last_logged: Mutex<Option<Instant>>,
    /// It exists only while there is progress to show.
    bar: Mutex<Option<ProgressBar>>,
    /// Text that stands above the bar, and goes with it.
    held: Mutex<Option<ProgressBar>>,
    screen: MultiProgress,
}

impl Progress {
    pub fn new() -> Self {
        Self {
            is_shown: std::io::stderr().is_terminal(),
            is_logged: false,
            last_logged: Mutex::default(),
            bar: Mutex::default(),
            held: Mutex::default(),
            screen: MultiProgress::new(),
        }
    }

    /// Shows lines that are already escaped, until the next [`Self::clear_for`].
    pub fn hold(&self, text: String) {
        if let (true, Ok(style)) = (self.is_shown, ProgressStyle::with_template("{msg}")) {
            let held = self.screen.add(ProgressBar::new(0).with_style(style));
            held.set_message(if console::colors_enabled_stderr() {
                text
            } else {
                anstream::adapter::strip_str(&text).to_string()
            });
            *self.held.lock().unwrap_or_else(PoisonError::into_inner) = Some(held);
        }
    }

    pub fn show(&self, task: &str, fraction: f64, detail: &str) {
        if !self.is_shown {
            return self.log(task, detail);
        }
        let mut bar = self.bar.lock().unwrap_or_else(PoisonError::into_inner);
        let bar = bar.get_or_insert_with(|| {
            let style =
                ProgressStyle::with_template(TEMPLATE).unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = self.screen.add(ProgressBar::new(STEPS).with_style(style.progress_chars("━╸─")));
            bar.enable_steady_tick(TICK);
            bar
        });
        bar.set_prefix(escaped(task));
        bar.set_message(escaped(detail));
        bar.set_position((fraction * STEPS as f64) as u64);
    }

    fn log(&self, task: &str, detail: &str) {
        let mut last = self.last_logged.lock().unwrap_or_else(PoisonError::into_inner);
        if self.is_logged && last.is_none_or(|last| last.elapsed() >= LOG_INTERVAL) {
            *last = Some(Instant::now());
            super::output::print_aside(&escaped(&format!("{task}: {detail}")));
        }
    }

    /// Takes the bar off the screen, and keeps it off while `print` lasts.
    pub fn clear_for(&self, print: impl FnOnce()) {
        let mut bar = self.bar.lock().unwrap_or_else(PoisonError::into_inner);
        for bar in
            bar.take().into_iter().chain(self.held.lock().unwrap_or_else(PoisonError::into_inner).take())
        {
            bar.finish_and_clear();
        }
        print();
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear_for(|| {});
    }
}
