//! The build script. The library of puzzles is built into the binary, and Cargo must hear of files that are added to
//! it.

fn main() {
    println!("cargo::rerun-if-changed=puzzles");
}
