//! Reads what a player enters. On a terminal an arrow key counts at once, without Enter.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Stdin};

use console::{Key, Term};

use super::MOVES;
use crate::cli::console::Console;
use crate::cli::watchdog::Watched;
use crate::diagnostic::{Result, shown};
use crate::text;

const PROMPT: &str = "move (an arrow key, a label, a #number or row,col), undo, restart, hint or quit> ";
/// In bytes. The rest of a longer line is taken for another.
const MAX_LINE: u64 = 1 << 16;
const END_OF_FILE: char = '\u{4}';

pub enum PlayerInput {
    /// Without the blanks around it.
    Line(String),
    /// `up`, `right`, `down` or `left`.
    Arrow(&'static str),
}

pub struct Prompt<'a> {
    console: &'a Console,
    lines: BufReader<Watched<Stdin>>,
}

impl<'a> Prompt<'a> {
    pub fn new(console: &'a Console) -> Self {
        Self { console, lines: BufReader::new(Watched(io::stdin())) }
    }

    /// `None` when nobody is left to play.
    pub fn ask(&mut self) -> Result<Option<PlayerInput>> {
        self.write(PROMPT);
        let has_keys = io::stdin().is_terminal() && io::stdout().is_terminal();
        let reply = if has_keys { self.read_keys() } else { self.read_line() };
        Ok(reply.map_err(|error| text::unreadable(MOVES, &error))?.filter(|_| !self.console.is_closed()))
    }

    fn read_line(&mut self) -> io::Result<Option<PlayerInput>> {
        let mut line = Vec::new();
        let is_over = self.lines.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)? == 0;
        let line = String::from_utf8_lossy(&line).trim().to_owned();
        // Only a terminal shows what is typed.
        if is_over || !io::stdin().is_terminal() {
            self.write(&format!("{}\n", shown(&line)));
        }
        Ok((!is_over).then_some(PlayerInput::Line(line)))
    }

    fn read_keys(&self) -> io::Result<Option<PlayerInput>> {
        let (terminal, mut line) = (Term::stdout(), String::new());
        let reply = loop {
            let arrow = match terminal.read_key()? {
                Key::ArrowUp => "up",
                Key::ArrowRight => "right",
                Key::ArrowDown => "down",
                Key::ArrowLeft => "left",
                Key::Enter => break Some(PlayerInput::Line(line.trim().to_owned())),
                Key::Char(END_OF_FILE) | Key::CtrlC => break None,
                Key::Backspace => {
                    let erased = line.pop().map_or(0, |c| console::measure_text_width(&c.to_string()));
                    terminal.clear_chars(erased)?;
                    continue;
                }
                Key::Char(c) if !c.is_control() && line.len() < MAX_LINE as usize => {
                    line.push(c);
                    self.write(&c.to_string());
                    continue;
                }
                _ => continue,
            };
            if line.is_empty() {
                self.write(arrow);
                break Some(PlayerInput::Arrow(arrow));
            }
        };
        self.write("\n");
        Ok(reply)
    }

    fn write(&self, text: &str) {
        self.console.report(text);
        self.console.flush();
    }
}
