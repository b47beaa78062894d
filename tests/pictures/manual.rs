//! The pictures of the manual are what the command draws today.

use std::fs;

use super::written;
use crate::call::{Call, project};

/// Each image of `docs/images`, and the puzzle that it shows.
const IMAGES: [(&str, &str); 3] = [
    ("knight-cow.svg", "puzzles/knight-cow.puzzle --example 1"),
    ("bomberman.svg", "puzzles/bomberman.puzzle --example 1"),
    ("tiles.svg", "tiles.puzzle"),
];

/// A call in a folder that has the puzzle which it names: one of `puzzles/`, or one beside the images.
fn call(arguments: &str) -> Call {
    let name = arguments.split(' ').find(|word| word.ends_with(".puzzle")).expect("it names a puzzle");
    let path = project(if name.contains('/') { "" } else { "docs/images" }).join(name);
    Call::new(arguments).file(name, fs::read(path).expect("the puzzle"))
}

#[test]
fn the_images_are_current() {
    for (image, puzzle) in IMAGES {
        let (drawn, path) =
            (written(&call(&format!("run {puzzle} --svg a")).output(), "a"), project("docs/images").join(image));
        if std::env::var_os("REDRAW").is_some() {
            fs::write(&path, &drawn).expect("the image can be written");
        }
        assert!(
            fs::read_to_string(path).is_ok_and(|kept| kept == drawn),
            "{image} is stale: run this test with REDRAW=1"
        );
    }
}

#[test]
fn the_console_blocks_are_current() {
    let manual = fs::read_to_string(project("docs/pictures.md")).expect("the manual");
    let blocks: Vec<_> = manual.split("```console\n$ ").skip(1).filter_map(|rest| rest.split_once("```")).collect();
    assert!(blocks.len() >= 5);
    for (block, _) in blocks {
        let (command, expected) = block.split_once('\n').expect("a command");
        let (feed, arguments) = command.split_once("puzzle ").expect("a call");
        let moves = feed.split('\'').nth(1).unwrap_or_default().replace("\\n", "\n");
        let output = call(arguments).stdin(moves).output();
        let said = output.stdout + &output.stderr;
        assert!(said.trim_end().lines().map(str::trim_end).eq(expected.lines()), "`{command}` says\n{said}");
    }
}
