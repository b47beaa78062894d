//! Links within the project lead somewhere.

use super::page::Page;
use crate::call::project;
use crate::library::files_in;

fn targets(page: &Page) -> impl Iterator<Item = &str> {
    let outside_code = page.prose().flat_map(|line| line.split('`').step_by(2));
    outside_code.flat_map(|text| text.split("](").skip(1)).filter_map(|rest| rest.split(')').next())
}

/// The fragment that leads to a heading.
fn anchor(heading: &str) -> String {
    let is_kept = |c: &char| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_');
    heading.chars().filter(is_kept).collect::<String>().trim().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_has_its_file_and_its_heading() {
    for page in Page::all() {
        for target in targets(&page).filter(|target| !target.contains("://")) {
            let (file, fragment) = target.split_once('#').unwrap_or((target, ""));
            let path = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let has_heading =
                || Page::read(path.clone()).prose().any(|line| line.starts_with('#') && anchor(line) == fragment);
            assert!(path.exists() && (fragment.is_empty() || has_heading()), "{}: {target}", page.path.display());
        }
    }
}

#[test]
fn the_index_of_the_library_links_to_every_file() {
    let index = Page::at("docs/library.md");
    let linked: Vec<_> = targets(&index).filter_map(|target| target.strip_prefix("../")).map(project).collect();
    for path in files_in(&project("puzzles")) {
        assert!(linked.contains(&path), "docs/library.md lacks {}", path.display());
    }
}
