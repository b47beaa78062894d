//! The engine of the playground. It answers requests in JSON, and keeps nothing from one to the next. The page that
//! sends them is in `playground/`, where `src/protocol.ts` describes both directions.

mod board;
mod editor;
#[cfg(target_arch = "wasm32")]
mod exports;
mod game;
mod puzzle_and_input;
mod run;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::service::library;
use puzzle_and_input::PuzzleAndInput;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Request {
    Library,
    Analyse { text: String },
    Hover { text: String, offset: usize },
    Complete { text: String, offset: usize },
    Run { problem: PuzzleAndInput, strategies: Vec<String> },
    Board { problem: PuzzleAndInput, case: usize },
    Play { problem: PuzzleAndInput, case: usize, moves: Vec<usize>, hint: bool },
}

/// Takes each message to the page, as JSON.
type Outbox = fn(&str);

/// Sends any number of `event` messages, and then one `reply`.
#[cfg_attr(not(target_arch = "wasm32"), expect(dead_code, reason = "only a browser sends requests"))]
fn serve(request: &[u8], outbox: Outbox) {
    match serde_json::from_slice(request) {
        Ok(Request::Library) => reply(outbox, &puzzles()),
        Ok(Request::Analyse { text }) => reply(outbox, &editor::analyse(&text)),
        Ok(Request::Hover { text, offset }) => reply(outbox, &editor::hover(&text, offset)),
        Ok(Request::Complete { text, offset }) => reply(outbox, &editor::complete(&text, offset)),
        Ok(Request::Run { problem, strategies }) => run::run(&problem, &strategies, outbox),
        Ok(Request::Board { problem, case }) => reply(outbox, &board::board(&problem, case)),
        Ok(Request::Play { problem, case, moves, hint }) => reply(outbox, &game::play(&problem, case, &moves, hint)),
        Err(error) => send(outbox, "failure", &error.to_string()),
    }
}

fn puzzles() -> Vec<Value> {
    let puzzle =
        |entry: library::Entry| json!({ "folder": entry.folder(), "name": entry.name(), "text": entry.text_at_top() });
    library::puzzles().into_iter().map(puzzle).collect()
}

fn reply(outbox: Outbox, body: &impl Serialize) {
    send(outbox, "reply", body);
}

fn send(outbox: Outbox, kind: &str, body: &impl Serialize) {
    outbox(&serde_json::to_string(&(kind, body)).expect("every key is a string"));
}
