//! Follows each page as a reader would, saving its files and typing its commands.

use std::fs;
use std::os::unix::fs::symlink;

use tempfile::TempDir;

use super::may_rewrite;
use super::page::{Block, Page};
use crate::call::{project, shell};

/// The last line of an output that is cut short.
const AND_SO_ON: &str = "…";
/// The units of the figures that differ from run to run.
const UNITS: [&str; 5] = ["ms", "s", "KB", "MB", "GB"];

struct Reader {
    folder: TempDir,
    failures: Vec<String>,
}

impl Reader {
    fn new() -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder");
        for shared in ["puzzles", "benches"] {
            symlink(project(shared), folder.path().join(shared)).expect("a new link");
        }
        Self { folder, failures: Vec::new() }
    }

    fn follow(&mut self, page: &Page) {
        let (mut rewritten, mut copied) = (String::new(), 0);
        for block in page.blocks() {
            match (block.language, block.file) {
                ("console", _) => {
                    rewritten += &page.text[copied..block.start];
                    rewritten += &self.type_commands(&block);
                    copied = block.start + block.text.len();
                }
                (_, Some(file)) if file.contains('/') => self.compare_quote(&block, file),
                ("rust" | "diff", _) => self.fail(&block, "name the file that this block quotes"),
                ("puzzle", None) => self.save(&block, "unnamed.puzzle", true),
                (_, Some(file)) => {
                    self.save(&block, file, block.language == "puzzle" && block.text.contains("\nexample "))
                }
                (_, None) => {}
            }
        }
        rewritten += &page.text[copied..];
        if rewritten != page.text {
            fs::write(&page.path, rewritten).expect("the page can be written");
        }
    }

    fn save(&mut self, block: &Block, file: &str, is_tested: bool) {
        fs::write(self.folder.path().join(file), block.text).expect("a new file");
        if is_tested {
            // A test that passes keeps its warnings to itself.
            let (succeeded, said) = self.run(&format!("puzzle check {file} && puzzle test {file}"));
            if !succeeded || said.contains("warning[") {
                self.fail(block, &said);
            }
        }
    }

    /// The block as it should now be written.
    fn type_commands(&mut self, block: &Block) -> String {
        let Some(commands) = block.text.strip_prefix("$ ") else { panic!("{}: no `$ ` comes first", block.place) };
        let mut current = String::new();
        for exchange in commands.strip_suffix('\n').unwrap_or(commands).split("\n$ ") {
            let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
            let said = self.run(command).1;
            if is_shown_as(&said, shown) {
                current += &format!("$ {exchange}\n");
            } else if may_rewrite() {
                current += &format!("$ {command}\n");
                current.extend(said.trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]));
            } else {
                current += &format!("$ {exchange}\n");
                self.fail(block, &format!("`{command}` says\n{said}"));
            }
        }
        current
    }

    fn compare_quote(&mut self, block: &Block, file: &str) {
        let Ok(text) = fs::read_to_string(project(file)) else { return self.fail(block, "there is no such file") };
        let kept = block.text.split_inclusive('\n').filter(|line| !line.starts_with('+'));
        let quote = match block.language {
            "diff" => kept.map(|line| line.strip_prefix([' ', '-']).unwrap_or(line)).collect(),
            _ => block.text.to_owned(),
        };
        if !text.contains(&quote) {
            self.fail(block, &format!("{file} does not have these lines"));
        }
    }

    /// Whether the command succeeds, and both of its streams as a terminal would mingle them.
    fn run(&self, command: &str) -> (bool, String) {
        let output = shell(&format!("exec 2>&1\n{command}"), self.folder.path());
        (output.status.success(), String::from_utf8(output.stdout).expect("UTF-8"))
    }

    fn fail(&mut self, block: &Block, why: &str) {
        self.failures.push(format!("{}: {why}", block.place));
    }
}

fn is_shown_as(said: &str, shown: &str) -> bool {
    let [said, shown] = [said, shown].map(|text| text.trim_end().lines().map(steady).collect::<Vec<_>>());
    match shown.split_last() {
        Some((last, first)) if last == AND_SO_ON => said.starts_with(first),
        _ => said == shown,
    }
}

/// A line without its times and sizes, or the spacing that their widths decide.
fn steady(line: &str) -> String {
    let words: Vec<_> = line.split_whitespace().collect();
    let is_figure =
        |at: usize| words[at].parse::<f64>().is_ok() && words.get(at + 1).is_some_and(|unit| UNITS.contains(unit));
    let is_steady = |at: &usize| !is_figure(*at) && !at.checked_sub(1).is_some_and(is_figure);
    let kept: Vec<_> = (0..words.len()).filter(is_steady).map(|at| words[at]).collect();
    let is_heading_of_figures = words.ends_with(&["time", "memory"]);
    if kept.len() < words.len() || is_heading_of_figures { kept.join(" ") } else { line.trim_end().to_owned() }
}

#[test]
fn every_example_does_what_its_page_says() {
    let follow = |page: &Page| {
        let mut reader = Reader::new();
        reader.follow(page);
        reader.failures
    };
    let failures: Vec<_> = Page::all().iter().flat_map(follow).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn each_kind_of_stale_block_is_caught() {
    let stale = [
        "puzzle\nprint 1\nexample => \"2\"",
        "puzzle\nprint 1",
        "puzzle\nlet idle = 1\nprint 1\nexample => \"1\"",
        "console\n$ echo 1 2 ms\n2 2 ms",
        "console\n$ echo 1\n2\n…",
        "rust\nfn main() {}",
        "rust src/main.rs\nfn absent() {}",
        "diff src/main.rs\n fn absent() {}\n+fn added() {}",
    ];
    for block in stale.iter().filter(|block| !(may_rewrite() && block.starts_with("console"))) {
        let mut reader = Reader::new();
        reader.follow(&Page { path: reader.folder.path().join("a.md"), text: format!("# A\n```{block}\n```\n") });
        assert_eq!(reader.failures.len(), 1, "{block}");
    }
}
