//! The language server: the protocol around `service::editor`.
//!
//! It works on one thread, and checks only when no message waits or a request needs the result, so a burst of
//! keystrokes costs one check.

mod client;
mod document;
mod inbox;
mod params;
mod place;
mod semantic_tokens;
mod workspace;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, json};

use crate::diagnostic::{Code, Diagnostic, Result};
use client::Client;
use document::Document;
use inbox::Inbox;
use params::{Handled, Params, refusal};
use workspace::Workspace;

#[derive(PartialEq)]
pub enum SessionEnd {
    /// The editor said `shutdown`, or went away.
    Orderly,
    /// It said `exit` alone, for which the protocol asks status 1.
    Abrupt,
}

/// Serves one editor on standard input and output, until it says to stop or goes away.
pub fn serve() -> Result<SessionEnd> {
    let (connection, threads) = Connection::stdio();
    // A server that failed may not wait for its reader, which is blocked on the input.
    let exit = Server::initialize(connection)?.run()?;
    threads.join().map_err(broken)?;
    Ok(exit)
}

fn broken(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Code::BadCall, format!("the connection to the editor failed: {error}"))
        .with_help("`puzzle lsp` is for an editor to start; to check a file yourself, run `puzzle check FILE`")
}

struct Server {
    connection: Connection,
    inbox: Inbox,
    client: Client,
    workspace: Workspace,
}

impl Server {
    fn initialize(connection: Connection) -> Result<Self> {
        let (id, params) = connection.initialize_start().map_err(broken)?;
        let (inbox, client) = (Inbox::new(&connection).map_err(broken)?, Client::new(Params(&params)));
        let server = Self { connection, inbox, client, workspace: Workspace::default() };
        server.reply(id, Ok(server.client.offer()))?;
        Ok(server)
    }

    fn run(mut self) -> Result<SessionEnd> {
        let mut is_shut_down = false;
        while let Some(message) = self.next_message()? {
            match message {
                Message::Request(request) if is_shut_down => {
                    self.reply(request.id, Err(refusal(ErrorCode::InvalidRequest, "the server has been shut down")))?;
                }
                Message::Request(request) if request.method == "shutdown" => {
                    is_shut_down = true;
                    self.reply(request.id, Ok(Value::Null))?;
                }
                Message::Request(request) => {
                    if !self.inbox.has_cancelled(&request.id) {
                        self.check()?;
                    }
                    let answer = match self.inbox.has_cancelled(&request.id) {
                        true => Err(refusal(ErrorCode::RequestCanceled, "the request was cancelled")),
                        false => self.answer(&request),
                    };
                    self.reply(request.id, answer)?;
                }
                Message::Notification(exit) if exit.method == "exit" => {
                    return Ok(if is_shut_down { SessionEnd::Orderly } else { SessionEnd::Abrupt });
                }
                Message::Notification(notification) => self.note(&notification)?,
                Message::Response(_) => {}
            }
        }
        Ok(SessionEnd::Orderly)
    }

    fn next_message(&mut self) -> Result<Option<Message>> {
        if let Some(message) = self.inbox.try_next() {
            return Ok(Some(message));
        }
        self.check()?;
        Ok(self.inbox.wait())
    }

    /// Checks the files that may have changed.
    fn check(&mut self) -> Result<()> {
        while let Some((uri, version)) = self.workspace.check_next() {
            let diagnostics = self.document(&uri).map(Document::diagnostics).unwrap_or_default();
            self.publish(json!({ "uri": uri, "version": version, "diagnostics": diagnostics }))?;
        }
        Ok(())
    }

    /// The protocol has no way to refuse a notification, so one that is malformed is ignored.
    fn note(&mut self, notification: &Notification) -> Result<()> {
        let params = Params(&notification.params);
        let Ok(uri) = params.uri() else { return Ok(()) };
        let text = match notification.method.as_str() {
            "textDocument/didOpen" => params.optional("/textDocument/text").as_str(),
            "textDocument/didChange" => {
                let last = params.optional("/contentChanges").as_array().and_then(|changes| changes.last());
                last.filter(|change| change["range"].is_null()).and_then(|whole| whole["text"].as_str())
            }
            "textDocument/didSave" => {
                self.workspace.touch();
                None
            }
            "textDocument/didClose" => {
                self.workspace.close(uri);
                return self.publish(json!({ "uri": uri, "diagnostics": [] }));
            }
            _ => None,
        };
        if let Some((text, version)) = text.zip(params.optional("/textDocument/version").as_i64()) {
            self.workspace.set(uri, version, text);
        }
        Ok(())
    }

    /// Nothing is known of a file that is not open.
    fn answer<'a>(&'a self, request: &'a Request) -> Handled {
        let answer: fn(Document<'a>, Params) -> Handled = match request.method.as_str() {
            "textDocument/codeAction" => Document::quick_fixes,
            "textDocument/completion" => Document::completions,
            "textDocument/definition" => Document::definition,
            "textDocument/formatting" => Document::formatting,
            "textDocument/hover" => Document::hover,
            "textDocument/references" => Document::references,
            "textDocument/rename" => Document::rename,
            "textDocument/semanticTokens/full" => Document::highlights,
            _ => return Err(refusal(ErrorCode::MethodNotFound, "this server does not do that")),
        };
        let params = Params(&request.params);
        self.document(params.uri()?).map_or(Ok(Value::Null), |document| answer(document, params))
    }

    fn document<'a>(&'a self, uri: &'a str) -> Option<Document<'a>> {
        let Self { client, workspace, .. } = self;
        Some(Document { analysis: workspace.analysis(uri)?, uri, client, workspace })
    }

    fn publish(&self, params: Value) -> Result<()> {
        self.send(Notification { method: "textDocument/publishDiagnostics".into(), params }.into())
    }

    fn reply(&self, id: RequestId, answer: Handled) -> Result<()> {
        self.send(Response { id, response_result: answer }.into())
    }

    fn send(&self, message: Message) -> Result<()> {
        self.connection.sender.send(message).map_err(broken)
    }
}
