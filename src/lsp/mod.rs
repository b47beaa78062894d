//! The language server. It checks each open file as `puzzle check` would, and never searches.
//!
//! It has one thread, and checks only when no message waits or a request needs the result, so a burst of keystrokes
//! costs one check.

mod analysis;

mod diagnostics;
mod glossary;
mod names;
mod place;
mod symbols;
mod workspace;

use gen_lsp_types as lsp;
use lsp::{Notification as _, Request as _};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::Serialize;

use crate::diagnostic::{Code, Diagnostic, Result};
use analysis::Analysis;
use workspace::Workspace;

/// Serves one editor on standard input and output, until it says to stop or goes away.
pub fn serve() -> Result<()> {
    let (connection, threads) = Connection::stdio();
    let served = Server { connection, workspace: Workspace::default() }.run();
    // A server that failed may not wait for its reader, which is blocked on the input.
    served.and_then(|()| threads.join().map_err(broken))
}

fn broken(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Code::BadCall, format!("the talk with the editor broke down: {error}"))
        .with_help("`puzzle lsp` is for an editor to start; to check a file yourself, run `puzzle check FILE`")
}

fn capabilities() -> lsp::ServerCapabilities {
    let sync = lsp::TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(lsp::TextDocumentSyncKind::Full),
        save: Some(true.into()),
        ..Default::default()
    };
    let completion = lsp::CompletionOptions { trigger_characters: Some(vec![".".into()]), ..Default::default() };
    lsp::ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(completion),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        code_action_provider: Some(true.into()),
        ..Default::default()
    }
}

struct Server {
    connection: Connection,
    workspace: Workspace,
}

impl Server {
    fn run(mut self) -> Result<()> {
        let server_info = lsp::ServerInfo { name: "puzzle".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        let greeting = lsp::InitializeResult { capabilities: capabilities(), server_info: Some(server_info) };
        let (id, _) = self.connection.initialize_start().map_err(broken)?;
        self.send(Response::new_ok(id, greeting))?;
        let mut is_shut_down = false;
        while let Some(message) = self.next_message()? {
            match message {
                Message::Request(request) if is_shut_down => {
                    self.send(refusal(&request, ErrorCode::InvalidRequest, "the server has been shut down"))?;
                }
                Message::Request(request) => {
                    is_shut_down = request.method == lsp::ShutdownRequest::METHOD.as_str();
                    self.publish()?;
                    self.send(self.respond(&request))?;
                }
                Message::Notification(exit) if exit.method == lsp::ExitNotification::METHOD.as_str() => {
                    return if is_shut_down { Ok(()) } else { Err(broken("`exit` came before `shutdown`")) };
                }
                Message::Notification(notification) => self.note(&notification)?,
                Message::Response(_) => {}
            }
        }
        Ok(())
    }

    fn next_message(&mut self) -> Result<Option<Message>> {
        if let Ok(message) = self.connection.receiver.try_recv() {
            return Ok(Some(message));
        }
        self.publish()?;
        Ok(self.connection.receiver.recv().ok())
    }

    /// Checks the files that may have changed.
    fn publish(&mut self) -> Result<()> {
        self.workspace.refresh().into_iter().try_for_each(|report| self.send_diagnostics(report))
    }

    fn note(&mut self, notification: &Notification) -> Result<()> {
        if let Some(opened) = read::<lsp::DidOpenTextDocumentNotification>(notification) {
            let lsp::TextDocumentItem { uri, version, text, .. } = opened.text_document;
            self.workspace.set(uri, version, text);
        } else if let Some(changed) = read::<lsp::DidChangeTextDocumentNotification>(notification) {
            use lsp::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument as Whole;
            let document = changed.text_document;
            if let Some(Whole(whole)) = changed.content_changes.into_iter().next_back() {
                self.workspace.set(document.text_document_identifier.uri, document.version, whole.text);
            }
        } else if let Some(closed) = read::<lsp::DidCloseTextDocumentNotification>(notification) {
            let uri = closed.text_document.uri;
            self.workspace.close(&uri);
            self.send_diagnostics(lsp::PublishDiagnosticsParams { uri, version: None, diagnostics: Vec::new() })?;
        } else if read::<lsp::DidSaveTextDocumentNotification>(notification).is_some() {
            self.workspace.touch();
        }
        Ok(())
    }

    fn respond(&self, request: &Request) -> Response {
        match lsp::LspRequestMethod::from(request.method.as_str()) {
            lsp::LspRequestMethod::Shutdown => Response::new_ok(request.id.clone(), ()),
            lsp::LspRequestMethod::TextDocumentHover => self.at_position(request, |file, at, _| names::hover(file, at)),
            lsp::LspRequestMethod::TextDocumentDefinition => self.at_position(request, names::definition),
            lsp::LspRequestMethod::TextDocumentCompletion => {
                self.at_position(request, |file, at, _| names::complete(file, at))
            }
            lsp::LspRequestMethod::TextDocumentCodeAction => answer(request, |asked: lsp::CodeActionParams| {
                let uri = &asked.text_document.uri;
                self.workspace.analysis(uri).map(|analysis| diagnostics::quick_fixes(analysis, uri, asked.range))
            }),
            _ => refusal(request, ErrorCode::MethodNotFound, "this server does not do that"),
        }
    }

    fn at_position<T: Serialize>(&self, request: &Request, work: fn(&Analysis, usize, &lsp::Uri) -> T) -> Response {
        answer(request, |asked: lsp::TextDocumentPositionParams| {
            let analysis = self.workspace.analysis(&asked.text_document.uri)?;
            Some(work(analysis, place::offset(&analysis.source.text, asked.position), &asked.text_document.uri))
        })
    }

    fn send_diagnostics(&self, report: lsp::PublishDiagnosticsParams) -> Result<()> {
        self.send(Notification::new(lsp::PublishDiagnosticsNotification::METHOD.into(), report))
    }

    fn send(&self, message: impl Into<Message>) -> Result<()> {
        self.connection.sender.send(message.into()).map_err(broken)
    }
}

/// The parameters of a notification, if it is of this kind. The protocol has no way to refuse one that is malformed.
fn read<N: lsp::Notification>(notification: &Notification) -> Option<N::Params> {
    let params = Some(&notification.params).filter(|_| notification.method == N::METHOD.as_str())?;
    serde::Deserialize::deserialize(params).ok()
}

fn answer<P: serde::de::DeserializeOwned, T: Serialize>(request: &Request, work: impl FnOnce(P) -> T) -> Response {
    match P::deserialize(&request.params) {
        Ok(params) => Response::new_ok(request.id.clone(), work(params)),
        Err(error) => refusal(request, ErrorCode::InvalidParams, &error.to_string()),
    }
}

fn refusal(request: &Request, code: ErrorCode, reason: &str) -> Response {
    Response::new_err(request.id.clone(), code as i32, reason.to_owned())
}
