//! `puzzle completions`: a script that teaches a shell the commands and flags.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Call;
use super::console::Console;
use crate::diagnostic::Result;

/// Print a completion script for a shell
#[derive(Args)]
#[command(after_help = "Example:\n  puzzle completions bash > ~/.local/share/bash-completion/completions/puzzle")]
pub struct Completions {
    /// The shell to write for
    shell: Shell,
}

impl Completions {
    pub fn execute(self, console: &Console) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Call::command(), "puzzle", &mut script);
        console.result(String::from_utf8_lossy(&script).trim_end());
        Ok(())
    }
}
