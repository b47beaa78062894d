//! Imports run one way: a module of `src/` names only itself and those before it.

use std::fs;
use std::path::Path;

use crate::call::project;
use crate::library::files_in;

const ORDER: &str = "host diagnostic budget value format vocabulary text search syntax builtins program check eval input \
                     job engine run stress render service api lsp cli playground trials";

fn rank(module: &str) -> Option<usize> {
    ORDER.split(' ').position(|known| known == module)
}

fn first_name(path: &str) -> &str {
    path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or("")
}

/// The first name of a path or, in `{a::{b, c}, d}`, of each path.
fn first_names(path: &str) -> Vec<&str> {
    let (mut names, mut depth) = (vec![first_name(path)], 0);
    for (place, c) in path.char_indices() {
        depth += i32::from(c == '{') - i32::from(c == '}');
        match (c, depth) {
            (_, ..=0) => break,
            ('{' | ',', 1) => names.push(first_name(&path[place + 1..])),
            _ => {}
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

/// What a file names at the root of the crate and may not. That includes the root's own exports, which come last of
/// all.
fn forbidden(file: &Path, text: &str) -> Vec<String> {
    let module = file.with_extension("");
    let parts: Vec<_> = module.iter().filter_map(|part| part.to_str()).filter(|&part| part != "mod").collect();
    let own = rank(parts[0]).unwrap_or_else(|| panic!("`{}` has no place in the order", parts[0]));
    let code: String =
        text.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(|it| [it, "\n"]).collect();
    let roots = ["crate::".into(), "super::".repeat(parts.len())];
    let names = roots.iter().flat_map(|root| code.split(root.as_str()).skip(1)).flat_map(first_names);
    names.filter(|name| rank(name).is_none_or(|its| its > own)).map(String::from).collect()
}

#[test]
fn no_module_names_a_later_one() {
    let source = project("src");
    for path in files_in(&source).iter().filter(|path| path.extension().is_some_and(|ending| ending == "rs")) {
        let file = path.strip_prefix(&source).expect("it is in the folder");
        // A test may call on any stage to make its example.
        let is_test = file.iter().any(|part| part == "tests" || part == "tests.rs");
        if !is_test && !["lib.rs", "main.rs", "build.rs"].map(Path::new).contains(&file) {
            let names = forbidden(file, &fs::read_to_string(path).expect("a text file"));
            assert!(names.is_empty(), "src/{} names {names:?}, which come later", file.display());
        }
    }
}

#[test]
fn a_later_module_is_seen_however_it_is_named() {
    let cases: [(&str, &str, &[&str]); 6] = [
        ("eval/expr.rs", "use crate::value::Value;\nuse crate::eval::Scope;\n// crate::cli", &[]),
        ("eval/expr.rs", "use crate::run::Options;", &["run"]),
        ("eval/expr.rs", "use crate::{\n  value::{Cell, Grid},\n  input, cli::Flags,\n};", &["input", "cli"]),
        ("eval/expr.rs", "use super::Frame;\nfn f() { super::super::engine::walk() }", &["engine"]),
        ("eval/mod.rs", "use super::api;", &["api"]),
        ("budget.rs", "fn f(_: crate::Puzzle) {}", &["Puzzle"]),
    ];
    for (file, text, expected) in cases {
        assert_eq!(forbidden(Path::new(file), text), expected, "{text}");
    }
}

/// The files of `src/` that are not tests and in whose code any of `words` stands.
fn files_with(words: &[&str]) -> Vec<String> {
    let source = project("src");
    let has_word = |path: &Path| {
        let text = fs::read_to_string(path).expect("a text file");
        let mut code = text.lines().take_while(|line| *line != "mod tests {");
        code.any(|line| !line.trim_start().starts_with("//") && words.iter().any(|word| line.contains(word)))
    };
    let files = files_in(&source).into_iter().filter(|path| path.extension() == Some("rs".as_ref()) && has_word(path));
    let names = files.map(|path| path.strip_prefix(&source).expect("it is in the folder").to_owned());
    let names = names.map(|name| name.to_string_lossy().replace('\\', "/"));
    names.filter(|name| !name.contains("tests") && !name.starts_with("trials/") && name != "check/manual.rs").collect()
}

#[test]
fn only_the_host_and_the_command_ask_the_system() {
    let mut files = files_with(&["Instant", "std::fs", "sysinfo", "memory_stats", "stacker", "ThreadPoolBuilder"]);
    files.retain(|name| !name.starts_with("host/") && !name.starts_with("cli/"));
    assert_eq!(files, [""; 0]);
}

#[test]
fn the_front_ends_reach_the_stages_through_the_service_layer() {
    let stages = ["syntax", "check", "program", "eval", "input", "job", "engine", "run", "stress", "render"];
    let paths = stages.map(|stage| format!("crate::{stage}"));
    let mut files = files_with(&paths.each_ref().map(String::as_str));
    files.retain(|name| ["cli/", "lsp/", "playground/"].iter().any(|folder| name.starts_with(folder)));
    assert_eq!(files, [""; 0]);
}

#[test]
fn every_built_in_file_gets_plain_line_ends() {
    assert_eq!(files_with(&["include_str!"]), ["text/embedded.rs"]);
    assert_eq!(files_with(&["contents_utf8"]), ["service/library.rs"]);
}
