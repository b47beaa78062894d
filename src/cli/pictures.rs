//! The pictures and the reasons of `puzzle run`: their flags, and where each goes.

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::destination::Destination;
use super::flags::Observing;
use super::problem::Problem;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::service::Program;
use crate::service::inspect::{Inspection, InspectionOptions, MAX_SEARCHES, MAX_SEARCHES_A_PRINT, Observation};
use crate::service::render::columns::one_line;
use crate::service::render::picture::{self, Picture, SizeLimit, svg, terminal};
use crate::service::render::stats::grouped;
use crate::service::render::{replay, why};
use crate::vocabulary::Cases;

const TITLE_LENGTH: usize = 80;

#[derive(Args)]
#[command(next_help_heading = "Pictures and reasons")]
pub struct PictureFlags {
    /// Draw each search after its result
    #[arg(long, conflicts_with = "json")]
    show: bool,
    /// Write the pictures to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write a page that replays the searches to this file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Let `--svg` and `--html` replace a file
    #[arg(long)]
    force: bool,
    /// Count how often each rule's moves were taken and cancelled, on standard error
    #[arg(long)]
    why: bool,
    #[command(flatten)]
    observing: Observing,
}

impl PictureFlags {
    /// `None` if nothing is to be shown.
    pub fn inspection(&self) -> Option<Inspection> {
        let scene = self.show || self.svg.is_some() || self.html.is_some();
        let record = self.why || self.html.is_some();
        (scene || record)
            .then(|| Inspection::new(InspectionOptions { scene, record, max_states: self.observing.max_states() }))
    }

    /// It fails if a file could not be written.
    pub fn writer(&self, problem: &Problem, program: &Program) -> Result<PictureWriter<'_>> {
        let vetted = |path: &PathBuf| Destination::new(path, self.force, &problem.files());
        let (svg, html) = (self.svg.as_ref().map(vetted).transpose()?, self.html.as_ref().map(vetted).transpose()?);
        if svg.as_ref().zip(html.as_ref()).is_some_and(|(svg, html)| svg.is_same_as(html)) {
            return Err(
                Diagnostic::new(Code::BadCall, "`--svg` and `--html` name one file").with_help("give each its own")
            );
        }
        let title = one_line(&program.title.clone().unwrap_or_else(|| problem.name()), TITLE_LENGTH);
        let has_cases = program.input.as_ref().is_some_and(|input| input.cases != Cases::One);
        Ok(PictureWriter { picture_flags: self, title, has_cases, svg, html, kept: Vec::new(), has_seen: false })
    }
}

pub struct PictureWriter<'a> {
    picture_flags: &'a PictureFlags,
    title: String,
    has_cases: bool,
    svg: Option<Destination>,
    html: Option<Destination>,
    /// For the files, each with its caption.
    kept: Vec<(String, Observation)>,
    has_seen: bool,
}

impl PictureWriter<'_> {
    pub fn add(&mut self, observation: Observation, console: &Console) {
        let caption = picture::caption(&observation, self.has_cases);
        if let Some(scene) = observation.scene.as_ref().filter(|_| self.picture_flags.show) {
            let screen = console.screen();
            console.report(&terminal::render(&picture::compose(caption.clone(), scene, screen.room()), screen));
        }
        if let Some(record) = observation.record.as_ref().filter(|_| self.picture_flags.why) {
            console.aside(&why::render(&caption, &observation, record));
        }
        self.has_seen = true;
        if self.svg.is_some() || self.html.is_some() {
            self.kept.push((caption, observation));
        }
    }

    /// Writes the files. A run that has failed leaves them alone, unless it had something to show by then.
    pub fn close(self, inspection: &Inspection, console: &Console) -> Result<()> {
        if !self.has_seen && console.has_failed() {
            return Ok(());
        }
        let note = match inspection.skipped() {
            _ if !self.has_seen => Some("no search was run, so there is nothing to show".to_owned()),
            0 => None,
            more => Some(format!(
                "at most {MAX_SEARCHES} searches are shown, and {MAX_SEARCHES_A_PRINT} for one `print`; that leaves out {}",
                grouped(more as u64)
            )),
        };
        note.iter().for_each(|note| console.note(note));
        let svg =
            self.svg.as_ref().map(|file| file.write(&svg::render(&self.title, &self.pictures(), note.as_deref())));
        let html = self.html.as_ref().map(|file| file.write(&replay::render(&self.title, &self.kept, note.as_deref())));
        svg.into_iter().chain(html).collect()
    }

    fn pictures(&self) -> Vec<Picture> {
        let room = SizeLimit { squares: svg::ROOM.squares / self.kept.len().max(1), ..svg::ROOM };
        let picture = |(caption, observation): &(String, Observation)| {
            Some(picture::compose(caption.clone(), observation.scene.as_ref()?, room))
        };
        self.kept.iter().filter_map(picture).collect()
    }
}
