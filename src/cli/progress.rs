//! The line on standard error that shows a long search at work. indicatif draws it only on a terminal.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::budget::{Progress, Watcher};
use crate::host::memory;
use crate::service::render::stats;

/// A run that ends sooner shows nothing.
const DELAY: Duration = Duration::from_secs(1);
const INTERVAL: Duration = Duration::from_millis(100);

/// The rate of the search in hand. It is an average, since the count stands still while a table grows.
struct SearchRate {
    updated: Instant,
    began: Instant,
    states: u64,
}

impl SearchRate {
    /// In states a second.
    fn update(&mut self, states: u64) -> u64 {
        // The count starts again with each search.
        if states < self.states || self.states == 0 {
            self.began = self.updated;
        }
        (self.updated, self.states) = (Instant::now(), states);
        (states as f64 / self.began.elapsed().as_secs_f64()) as u64
    }
}

#[derive(Clone, Default)]
pub struct ProgressLine(Arc<Mutex<Option<ProgressBar>>>);

impl ProgressLine {
    /// What keeps the line up to date, if anyone can see it.
    pub fn watcher(&self) -> Option<Watcher> {
        if !io::stderr().is_terminal() {
            return None;
        }
        let (line, started) = (self.clone(), Instant::now());
        let rate = Mutex::new(SearchRate { updated: started, began: started, states: 0 });
        Some(Box::new(move |progress: Progress| {
            let Some(mut rate) = rate.try_lock().ok().filter(|rate| rate.updated.elapsed() >= INTERVAL) else { return };
            let rate = rate.update(progress.states);
            if started.elapsed() >= DELAY {
                line.show(stats::progress(progress, rate, memory::usage().resident));
            }
        }))
    }

    /// Clears the line until the next report.
    pub fn hide(&self) {
        if let Some(bar) = self.0.lock().ok().and_then(|mut bar| bar.take()) {
            bar.finish_and_clear();
        }
    }

    pub fn show(&self, text: String) {
        let style = || ProgressStyle::with_template("{spinner} {wide_msg}").expect("the template is well formed");
        if let Ok(mut bar) = self.0.lock() {
            let bar = bar.get_or_insert_with(|| ProgressBar::new_spinner().with_style(style()));
            bar.set_message(text);
            bar.tick();
        }
    }
}
