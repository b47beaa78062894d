use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::{Inspection, InspectionOptions, StateLimit};
use crate::budget::Budget;
use crate::diagnostic::Source;
use crate::host::clock::Clock;
use crate::run::{Engine, Event, Options, run};
use crate::service::render::collection::SearchCollection;
use crate::service::{self, library};

/// The results of a puzzle with their pictures, and how often the run read the clock, which measures its work.
fn inspected(text: &str, engine: Engine, keeps_paths: bool) -> (String, usize) {
    let (mut budget, readings) = (Budget::default(), Arc::new(AtomicUsize::new(0)));
    let program = service::load(&Source::new("main", text), &[], &library::Files, &budget).0.expect(text);
    let counter = Arc::clone(&readings);
    budget.clock = Clock::driven_by(move || {
        counter.fetch_add(1, Relaxed);
        Duration::ZERO
    });
    let (replays, limit) = (Some(Vec::new()), StateLimit { states: 10, reason: "" });
    let inspection = Inspection::new(InspectionOptions { scene: true, log: false, replays, limit, keeps_paths });
    let options = Options { engine, inspection: Some(&inspection), ..Options::default() };
    let (mut results, mut searches) = (String::new(), SearchCollection::new(&program, ""));
    run(&program, None, &options, &budget, &mut |event| {
        if let Event::Outcome(outcome) = event {
            results += &format!("{} {}\n", outcome.text, outcome.path.is_some());
            outcome.observations.into_iter().for_each(|observation| _ = searches.add(observation.expect(text)));
        }
        ControlFlow::Continue(())
    })
    .expect(text);
    (results + &searches.svg(None) + &searches.page(None).to_html(), readings.load(Relaxed))
}

#[test]
fn a_path_that_is_kept_at_once_gives_the_same_results_and_pictures() {
    let finds =
        "find shortest  find shortest as path  find any as here  find longest  find count  find shortest within 1
                 print (find shortest using dijkstra) + 1";
    for state in ["", "state n: 0..2 = 0  move turn { n = 1 - n }"] {
        let text = format!("grid \"S..\\n..G\"  start 'S'  goal 'G'  moves orthogonal  {state}\n{finds}");
        for engine in [Engine::Fastest, Engine::Reference] {
            assert!(inspected(&text, engine, true).0 == inspected(&text, engine, false).0, "{engine:?}: {text}");
        }
    }
}

#[test]
fn a_path_that_is_kept_at_once_spares_the_second_search() {
    let text = "state x: 0..40000 = 1  moves 2 * x, 2 * x + 1  goal x == 39999  find shortest";
    let [once, twice] = [true, false].map(|keeps_paths| inspected(text, Engine::Reference, keeps_paths).1);
    assert!(3 * once < 2 * twice, "{once} and {twice}");
}
