//! The SVG files of `docs/images` are what the command draws today.

use std::fs;

use super::may_rewrite;
use super::page::Page;
use crate::call::{Call, project};

#[test]
fn the_images_are_current() {
    let page = Page::at("docs/pictures.md");
    let tiles = page.blocks().find(|block| block.file == Some("tiles.puzzle")).expect("the page has the puzzle");
    let of_library = |name: &str| Call::new("run --example 1").arg(project(&format!("puzzles/{name}.puzzle")));
    let calls = [
        ("knight-cow", of_library("knight-cow")),
        ("bomberman", of_library("bomberman")),
        ("tiles", Call::new("run tiles.puzzle").file("tiles.puzzle", tiles.text)),
    ];
    for (name, call) in calls {
        let drawn = fs::read_to_string(call.args("--svg a").output().folder.path().join("a")).expect("a picture");
        let path = project(&format!("docs/images/{name}.svg"));
        if may_rewrite() {
            fs::write(&path, &drawn).expect("the image can be written");
        }
        let is_current = fs::read_to_string(path).is_ok_and(|kept| kept == drawn);
        assert!(is_current, "{name}.svg is stale: run `REWRITE=1 cargo test manual`");
    }
}
