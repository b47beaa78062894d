//! The searches of one run, gathered to be drawn together as one SVG file or one page.

use super::columns::one_line;
use super::picture::{self, SizeLimit, svg};
use super::replay::Page;
use super::stats::grouped;
use crate::format::Cases;
use crate::program::Program;
use crate::run::inspect::{Inspection, MAX_SEARCHES, MAX_SEARCHES_A_PRINT, Observation};

const TITLE_LENGTH: usize = 80;

pub struct SearchCollection {
    title: String,
    has_cases: bool,
    /// Each with its caption.
    observations: Vec<(String, Observation)>,
}

impl SearchCollection {
    /// `name` stands in for the title of a puzzle that has none.
    pub fn new(program: &Program, name: &str) -> Self {
        let title = one_line(program.title.as_deref().unwrap_or(name), TITLE_LENGTH);
        let has_cases = program.input.as_ref().is_some_and(|input| input.cases != Cases::One);
        Self { title, has_cases, observations: Vec::new() }
    }

    /// Gives the observation back, with its caption.
    pub fn add(&mut self, observation: Observation) -> &(String, Observation) {
        self.observations.push((picture::caption(&observation, self.has_cases), observation));
        &self.observations[self.observations.len() - 1]
    }

    pub fn is_empty(&self) -> bool {
        self.observations.is_empty()
    }

    /// What the pictures leave out, if anything.
    pub fn note(&self, inspection: &Inspection) -> Option<String> {
        match inspection.skipped() {
            _ if self.is_empty() => Some("no search was run, so there is nothing to show".to_owned()),
            0 => None,
            more => Some(format!(
                "at most {MAX_SEARCHES} searches are shown, and {MAX_SEARCHES_A_PRINT} for one `print`; that leaves out {}",
                grouped(more as u64)
            )),
        }
    }

    pub fn svg(&self, note: Option<&str>) -> String {
        let limit = SizeLimit { squares: svg::SIZE_LIMIT.squares / self.observations.len().max(1), ..svg::SIZE_LIMIT };
        let picture = |(caption, observation): &(String, Observation)| {
            Some(picture::compose(caption.clone(), observation.scene.as_ref()?, limit))
        };
        svg::render(&self.title, &self.observations.iter().filter_map(picture).collect::<Vec<_>>(), note)
    }

    pub fn page<'a>(&'a self, note: Option<&'a str>) -> Page<'a> {
        Page::new(&self.title, &self.observations, note)
    }
}
