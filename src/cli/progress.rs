//! The line on standard error that shows a long search at work. indicatif draws it only on a terminal.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::budget::{Progress, Watcher, memory_in_use};
use crate::report::stats;

/// A run that ends sooner shows nothing.
const DELAY: Duration = Duration::from_secs(1);
const INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone, Default)]
pub struct ProgressLine(Arc<Mutex<Option<ProgressBar>>>);

impl ProgressLine {
    /// What keeps the line up to date, if anyone can see it.
    pub fn watcher(&self) -> Option<Watcher> {
        if !io::stderr().is_terminal() {
            return None;
        }
        let (line, started) = (self.clone(), Instant::now());
        let last = Mutex::new((started, 0));
        Some(Box::new(move |progress: Progress| {
            let Ok(mut last) = last.try_lock() else { return };
            let (since, states_before) = (last.0.elapsed(), last.1);
            if since < INTERVAL {
                return;
            }
            *last = (Instant::now(), progress.states);
            if started.elapsed() >= DELAY {
                // The count starts again with each search.
                let fresh = progress.states.checked_sub(states_before).unwrap_or(progress.states);
                line.show(stats::progress(progress, (fresh as f64 / since.as_secs_f64()) as u64, memory_in_use()));
            }
        }))
    }

    /// Clears the line until the next report.
    pub fn hide(&self) {
        if let Some(bar) = self.0.lock().ok().and_then(|mut bar| bar.take()) {
            bar.finish_and_clear();
        }
    }

    fn show(&self, text: String) {
        let style = || ProgressStyle::with_template("{spinner} {wide_msg}").expect("the template is well formed");
        if let Ok(mut bar) = self.0.lock() {
            let bar = bar.get_or_insert_with(|| ProgressBar::new_spinner().with_style(style()));
            bar.set_message(text);
            bar.tick();
        }
    }
}
