//! The progress bar on stderr. In a pipe there is none.

use std::io::IsTerminal;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::harmless::harmless;

const STEPS: u64 = 1000;
const TEMPLATE: &str = "{spinner} {prefix} {bar:24} {wide_msg}";
const TICK: Duration = Duration::from_millis(120);

pub struct Progress {
    pub is_shown: bool,
    /// It exists only while there is progress to show.
    bar: Mutex<Option<ProgressBar>>,
}

impl Progress {
    pub fn new() -> Self {
        Self { is_shown: std::io::stderr().is_terminal(), bar: Mutex::default() }
    }

    pub fn show(&self, task: &str, fraction: f64, detail: &str) {
        if !self.is_shown {
            return;
        }
        let mut bar = self.bar.lock().unwrap_or_else(PoisonError::into_inner);
        let bar = bar.get_or_insert_with(|| {
            let style =
                ProgressStyle::with_template(TEMPLATE).unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::new(STEPS).with_style(style.progress_chars("━╸─"));
            bar.enable_steady_tick(TICK);
            bar
        });
        bar.set_prefix(harmless(task));
        bar.set_message(harmless(detail));
        bar.set_position((fraction * STEPS as f64) as u64);
    }

    /// Takes the bar off the screen, and keeps it off while `print` lasts.
    pub fn clear_for(&self, print: impl FnOnce()) {
        let mut bar = self.bar.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(bar) = bar.take() {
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
