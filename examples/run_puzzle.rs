//! Loads a puzzle, changes a param, and reads typed results: `cargo run --example run_puzzle`.

use std::time::Duration;

use puzzle::{Diagnostics, Options, Puzzle, Value};

const LEAPER: &str = r#"
    param reach = 2
    input repeat { size: 1..=100 }
    grid blank(size, size)
    start (0, 0)
    goal (size - 1, size - 1)
    moves leaper(1, reach)
    find shortest as join(trail(here), " ")
"#;

pub fn main() -> Result<(), Diagnostics> {
    let mut leaper = Puzzle::from_text("leaper.puzzle", LEAPER)?;
    let options = Options::new().timeout(Duration::from_secs(60));
    for reach in [2, 3] {
        leaper.set("reach", reach)?;
        for outcome in leaper.run("3 4".as_bytes(), &options)?.outcomes() {
            match outcome.answer() {
                Some(Value::Int(jumps)) => {
                    println!("reach {reach}, case {}: {jumps} jumps, {}", outcome.case(), outcome.text())
                }
                _ => println!("reach {reach}, case {}: no way", outcome.case()),
            }
        }
    }
    Ok(())
}
