//! The time since a run began. In a browser it comes from `performance.now`.

use std::sync::Arc;
use std::time::Duration;

#[derive(Clone)]
pub struct Clock(Arc<dyn Fn() -> Duration + Send + Sync>);

impl Clock {
    /// The system's clock, from now on.
    pub fn start() -> Self {
        cfg_select! {
            // `web_time` needs the glue of `wasm-bindgen`, which the playground does without.
            all(target_arch = "wasm32", feature = "playground") => {
                let started = super::browser::now();
                Self::driven_by(move || super::browser::now().saturating_sub(started))
            }
            _ => {
                let started = web_time::Instant::now();
                Self::driven_by(move || started.elapsed())
            }
        }
    }

    /// A clock that shows whatever `elapsed` says.
    pub fn driven_by(elapsed: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        Self(Arc::new(elapsed))
    }

    pub fn elapsed(&self) -> Duration {
        (self.0)()
    }
}
