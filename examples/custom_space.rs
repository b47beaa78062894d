//! Searches a Rust type with no `.puzzle` file at all: `cargo run --example custom_space`.

use puzzle::{Diagnostic, Moves, Search, Space};

/// Stacks of five pancakes, top first. A move turns over the top few.
struct Pancakes;

type Stack = [u8; 5];

impl Space for Pancakes {
    type State = Stack;

    fn moves(&self, stack: &Stack, moves: &mut Moves<'_, Stack>) {
        for count in 2..=stack.len() {
            let mut flipped = *stack;
            flipped[..count].reverse();
            moves.push(flipped);
        }
    }

    fn is_goal(&self, stack: &Stack) -> bool {
        stack.is_sorted()
    }

    /// A flip separates only one pair of neighbours, and each pair that is not next in size must be separated.
    fn estimate(&self, stack: &Stack) -> Option<u64> {
        Some(stack.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) > 1).count() as u64)
    }
}

pub fn main() -> Result<(), Diagnostic> {
    let search = Search::new(&Pancakes, [[2, 4, 1, 5, 3]]);
    if let Some(route) = search.shortest()? {
        println!("{} flips", route.cost());
        route.states().iter().for_each(|stack| println!("{stack:?}"));
    }
    let distances = search.distances()?;
    let farthest = distances.last().map_or(0, |&(_, flips)| flips);
    println!("{} stacks, none more than {farthest} flips away", distances.len());
    Ok(())
}
