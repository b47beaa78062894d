//! The time since a run began. In a browser it comes from `performance.now`.

use std::sync::Arc;
use std::time::Duration;

#[derive(Clone)]
pub struct Clock(Arc<dyn Fn() -> Duration + Send + Sync>);

impl Clock {
    /// The system's clock, from now on.
    pub fn start() -> Self {
        let started = web_time::Instant::now();
        Self::driven_by(move || started.elapsed())
    }

    /// A clock that shows whatever `elapsed` says.
    pub fn driven_by(elapsed: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        Self(Arc::new(elapsed))
    }

    pub fn elapsed(&self) -> Duration {
        (self.0)()
    }
}
