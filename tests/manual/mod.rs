//! The README and the pages of `docs/` say what the product does today.
//!
//! The words after a fence decide what becomes of a block. Each page is followed from the top, in an empty folder in
//! which `puzzles/` and `benches/` are the project's.
//!
//! | Fence | The block |
//! | --- | --- |
//! | `puzzle` | Must pass its own `example` lines, of which it needs one. |
//! | `puzzle a.puzzle`, `text a.txt` | Is saved under that name. If it is a `puzzle`, any `example` lines must pass. |
//! | `console` | Has commands after `$ `, each followed by what it prints on both streams. |
//! | `LANGUAGE PATH`, for a file of the project | Must be a run of that file's lines. |
//! | `diff PATH` | Must still apply to that file. |
//! | `rust` | Is refused without a PATH, since nothing would compile it. |
//! | any other | Is passed over. `explain` runs those of `docs/errors.md`. |
//!
//! In a command's output, times and sizes of memory match any others, and a last line of `…` matches the rest.
//! `REWRITE=1 cargo test manual` brings outputs, images and `docs/builtins.md` up to date.

#[cfg(all(unix, feature = "jit"))]
mod examples;
mod images;
mod links;
mod page;

fn may_rewrite() -> bool {
    std::env::var_os("REWRITE").is_some()
}
