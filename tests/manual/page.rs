//! A page of the manual, and its fenced blocks.

use std::fs;
use std::path::PathBuf;

use crate::call::project;

pub struct Page {
    pub path: PathBuf,
    pub text: String,
}

#[cfg_attr(not(all(unix, feature = "jit")), expect(dead_code, reason = "only `examples` reads every field"))]
pub struct Block<'a> {
    /// The first word after the fence.
    pub language: &'a str,
    /// The second, if it has an extension: the file that the block is, or quotes.
    pub file: Option<&'a str>,
    pub text: &'a str,
    /// The offset of `text` in the page.
    pub start: usize,
    /// The page and the line, for a failure.
    pub place: String,
}

impl Page {
    /// `path` is from the top of the project.
    pub fn at(path: &str) -> Self {
        Self::read(project(path))
    }

    pub fn read(path: PathBuf) -> Self {
        Self { text: fs::read_to_string(&path).expect("a page"), path }
    }

    /// The README, and each page of `docs/`.
    pub fn all() -> Vec<Self> {
        let docs = fs::read_dir(project("docs")).expect("a folder").map(|entry| entry.expect("an entry").path());
        let pages = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
        pages.chain([project("README.md")]).map(Self::read).collect()
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block<'_>> {
        let fences: Vec<_> = self.text.match_indices("\n```").map(|(at, _)| at + 1).collect();
        assert!(fences.len() % 2 == 0, "{} leaves a block open", self.path.display());
        (0..fences.len()).step_by(2).map(move |index| {
            let (open, close) = (fences[index], fences[index + 1]);
            let (info, text) = self.text[open + 3..close].split_once('\n').expect("a fence has its own line");
            let (language, rest) = info.split_once(' ').unwrap_or((info, ""));
            let place = format!("{}:{}", self.path.display(), self.text[..open].lines().count() + 1);
            Block { language, file: rest.contains('.').then_some(rest), text, start: close - text.len(), place }
        })
    }

    /// The lines outside the blocks.
    pub fn prose(&self) -> impl Iterator<Item = &str> {
        self.text.split("\n```").step_by(2).flat_map(str::lines)
    }
}
