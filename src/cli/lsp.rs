//! `puzzle lsp`: the language server, for an editor to start.

use clap::Args;

use super::console::{Console, Status};
use crate::diagnostic::Result;
use crate::lsp::{SessionEnd, serve};

/// Serve an editor on standard input and output, by the Language Server Protocol
#[derive(Args)]
#[command(after_help = "Example, as the command that an editor starts:\n  puzzle lsp")]
pub struct Lsp {
    /// Some editors add this unasked. There is no other channel, so it changes nothing
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub fn execute(self, console: &Console) -> Result<()> {
        if serve()? == SessionEnd::Abrupt {
            console.raise(Status::Failed);
        }
        Ok(())
    }
}
