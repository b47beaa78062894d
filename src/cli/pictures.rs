//! The pictures and the reasons of `puzzle run`: their flags, and where each goes.

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::flags::Observing;
use super::output_file::OutputFile;
use super::puzzle_args::PuzzleArgs;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::service::Program;
use crate::service::inspect::{Inspection, InspectionOptions, Observation};
use crate::service::render::collection::SearchCollection;
use crate::service::render::why;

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
        let replays = self.html.as_ref().map(|_| Vec::new());
        let options =
            InspectionOptions { scene, log: self.why, replays, limit: self.observing.limit(), keeps_paths: false };
        (scene || self.why).then(|| Inspection::new(options))
    }

    /// It fails if a file could not be written.
    pub fn writer(&self, problem: &PuzzleArgs, program: &Program) -> Result<PictureWriter<'_>> {
        let checked = |path: &PathBuf| OutputFile::new(path, self.force, &problem.files());
        let (svg, html) = (self.svg.as_ref().map(checked).transpose()?, self.html.as_ref().map(checked).transpose()?);
        if svg.as_ref().zip(html.as_ref()).is_some_and(|(svg, html)| svg.is_same_as(html)) {
            return Err(
                Diagnostic::new(Code::BadCall, "`--svg` and `--html` name one file").with_help("give each its own")
            );
        }
        Ok(PictureWriter { flags: self, svg, html, searches: SearchCollection::new(program, &problem.name()) })
    }
}

pub struct PictureWriter<'a> {
    flags: &'a PictureFlags,
    svg: Option<OutputFile>,
    html: Option<OutputFile>,
    searches: SearchCollection,
}

impl PictureWriter<'_> {
    pub fn add(&mut self, observation: Observation, console: &Console) {
        let (caption, observation) = self.searches.add(observation);
        if let Some(scene) = observation.scene.as_ref().filter(|_| self.flags.show) {
            console.draw(caption.clone(), scene);
        }
        if let Some(log) = &observation.log {
            console.aside(&why::render(caption, observation, log));
        }
    }

    /// Writes the files. A run that has failed leaves them alone, unless it had something to show by then.
    pub fn close(self, inspection: &Inspection, console: &Console) -> Result<()> {
        if self.searches.is_empty() && console.has_failed() {
            return Ok(());
        }
        let note = self.searches.note(inspection);
        note.iter().for_each(|note| console.note(note));
        let svg = self.svg.as_ref().map(|file| file.write(&self.searches.svg(note.as_deref())));
        let html = self.html.as_ref().map(|file| file.write(&self.searches.page(note.as_deref()).to_html()));
        svg.into_iter().chain(html).collect()
    }
}
