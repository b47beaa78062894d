//! The puzzles and the standard rules that are built into the binary.

use std::borrow::Cow;
use std::cell::RefCell;
use std::path::Path;

use include_dir::{Dir, File, include_dir};

use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result, Source, shown};
pub use crate::syntax::standard::rules as standard_rules;
use crate::syntax::token::{Kind, tokens};
use crate::syntax::tree::StatementKind;
use crate::syntax::{self, Loaded, Loader};
use crate::text::with_plain_line_ends;

static LIBRARY: Dir = include_dir!("$CARGO_MANIFEST_DIR/puzzles");
/// The folder of the files that are only ever used by others.
const RULES: &str = "rules";

#[derive(Clone, Copy)]
pub struct Entry(&'static File<'static>);

/// What can be copied: the puzzles at the top, then those of each folder.
pub fn puzzles() -> Vec<Entry> {
    let mut folders = vec![&LIBRARY];
    let mut entries = Vec::new();
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs().filter(|inner| inner.path() != Path::new(RULES)));
        entries.extend(folder.files().filter(|file| file.path().extension() == Some("puzzle".as_ref())).map(Entry));
    }
    entries.sort_by_key(|entry| (entry.folder(), entry.name()));
    entries
}

impl Entry {
    /// From the top of the library, with `/` between its parts.
    pub fn path(self) -> &'static str {
        self.0.path().to_str().expect("the library's names are UTF-8")
    }

    /// Empty at the top.
    pub fn folder(self) -> &'static str {
        self.path().rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn name(self) -> &'static str {
        self.path().rsplit('/').next().unwrap_or_default().trim_end_matches(".puzzle")
    }

    pub fn text(self) -> Cow<'static, str> {
        with_plain_line_ends(self.0.contents_utf8().expect("the library is UTF-8"))
    }

    /// Its text, with the path of each `use` as it would be at the top of the library.
    pub fn text_at_top(self) -> String {
        let original = self.text();
        let (mut text, tokens) = (original.to_string(), tokens(&original).collect::<Vec<_>>());
        for [keyword, _, path] in tokens.array_windows().rev() {
            if keyword.is("use") && path.kind == Kind::Characters {
                text.replace_range(path.range(), &resolve(self.path(), path.text));
            }
        }
        text
    }

    /// Its title, and every file that it uses, itself or through another.
    pub fn read(self) -> (Option<String>, Vec<Self>) {
        let used = Used::default();
        let (tree, _) = syntax::parse(&Source::new(self.path(), self.text()), &used, &Budget::default());
        let title = tree.statements.into_iter().find_map(|statement| match statement.kind {
            StatementKind::Title(title) => Some(title),
            _ => None,
        });
        (title, used.0.into_inner())
    }
}

/// The path from the top of the library that a `use` in the file `from` names.
fn resolve(from: &str, path: &str) -> String {
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in path.split('/') {
        match part {
            "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Loads from the library, where there are no other files.
pub struct Files;

impl Loader for Files {
    fn load(&self, from: &Source, path: &str) -> Result<Loaded> {
        let name = resolve(&from.name, path);
        let file = LIBRARY.get_file(&name).ok_or_else(|| {
            Diagnostic::new(Code::UnreadableFile, format!("the library has no file `{}`", shown(&name)))
                .with_help("only the library's files can be used here, so paste the statements in")
        })?;
        Ok(Loaded { name, text: Entry(file).text().into_owned() })
    }

    fn identity(&self, source: &Source) -> String {
        source.name.clone()
    }
}

/// Loads from the library, and remembers what.
#[derive(Default)]
struct Used(RefCell<Vec<Entry>>);

impl Loader for Used {
    fn load(&self, from: &Source, path: &str) -> Result<Loaded> {
        let (loaded, mut used) = (Files.load(from, path)?, self.0.borrow_mut());
        if used.iter().all(|known| known.path() != loaded.name) {
            used.extend(LIBRARY.get_file(&loaded.name).map(Entry));
        }
        Ok(loaded)
    }

    fn identity(&self, source: &Source) -> String {
        source.name.clone()
    }
}
