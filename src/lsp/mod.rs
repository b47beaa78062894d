//! The language server: the protocol around `service::editor`.
//!
//! It works on one thread, and checks only when no message waits or a request needs the result, so a burst of keystrokes
//! costs one check.

mod client;
mod document;
mod inbox;
mod place;
mod semantic_tokens;
mod workspace;

use gen_lsp_types as lsp;
use lsp::{Notification as _, Request as _};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::diagnostic::{Code, Diagnostic, Result};
use client::Client;
use document::Document;
use inbox::Inbox;
use workspace::Workspace;

#[derive(PartialEq)]
pub enum Ending {
    /// The editor said `shutdown`, or went away.
    Orderly,
    /// It said `exit` alone, for which the protocol asks status 1.
    Abrupt,
}

/// Serves one editor on standard input and output, until it says to stop or goes away.
pub fn serve() -> Result<Ending> {
    let (connection, threads) = Connection::stdio();
    // A server that failed may not wait for its reader, which is blocked on the input.
    let ending = Server::greet(connection)?.run()?;
    threads.join().map_err(broken)?;
    Ok(ending)
}

fn broken(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Code::BadCall, format!("the talk with the editor broke down: {error}"))
        .with_help("`puzzle lsp` is for an editor to start; to check a file yourself, run `puzzle check FILE`")
}

fn capabilities(client: &Client) -> lsp::ServerCapabilities {
    let sync = lsp::TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(lsp::TextDocumentSyncKind::Full),
        save: Some(true.into()),
        ..Default::default()
    };
    let completion = lsp::CompletionOptions { trigger_characters: Some(vec![".".into()]), ..Default::default() };
    let highlighting = lsp::SemanticTokensOptions {
        legend: semantic_tokens::legend(),
        range: None,
        full: Some(true.into()),
        work_done_progress_options: Default::default(),
    };
    lsp::ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(completion),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        document_formatting_provider: Some(true.into()),
        rename_provider: Some(true.into()),
        code_action_provider: client.code_actions.then(|| true.into()),
        semantic_tokens_provider: client.semantic_tokens.then(|| highlighting.into()),
        ..Default::default()
    }
}

struct Server {
    connection: Connection,
    inbox: Inbox,
    client: Client,
    workspace: Workspace,
}

impl Server {
    fn greet(connection: Connection) -> Result<Self> {
        let (id, params) = connection.initialize_start().map_err(broken)?;
        let (inbox, client) = (Inbox::new(&connection), Client::new(&params));
        let server_info = lsp::ServerInfo { name: "puzzle".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        let greeting = lsp::InitializeResult { capabilities: capabilities(&client), server_info: Some(server_info) };
        let server = Self { connection, inbox, client, workspace: Workspace::default() };
        server.send(Response::new_ok(id, greeting))?;
        Ok(server)
    }

    fn run(mut self) -> Result<Ending> {
        let mut is_shut_down = false;
        while let Some(message) = self.next_message()? {
            match message {
                Message::Request(request) if is_shut_down => {
                    self.send(refusal(&request, ErrorCode::InvalidRequest, "the server has been shut down"))?;
                }
                Message::Request(request) if request.method == lsp::ShutdownRequest::METHOD.as_str() => {
                    is_shut_down = true;
                    self.send(Response::new_ok(request.id, ()))?;
                }
                Message::Request(request) => {
                    if !self.inbox.has_cancelled(&request.id) {
                        self.publish()?;
                    }
                    let response = match self.inbox.has_cancelled(&request.id) {
                        true => refusal(&request, ErrorCode::RequestCanceled, "the request was cancelled"),
                        false => self.respond(&request),
                    };
                    self.send(response)?;
                }
                Message::Notification(exit) if exit.method == lsp::ExitNotification::METHOD.as_str() => {
                    return Ok(if is_shut_down { Ending::Orderly } else { Ending::Abrupt });
                }
                Message::Notification(notification) => self.note(&notification)?,
                Message::Response(_) => {}
            }
        }
        Ok(Ending::Orderly)
    }

    fn next_message(&mut self) -> Result<Option<Message>> {
        if let Some(message) = self.inbox.try_next() {
            return Ok(Some(message));
        }
        self.publish()?;
        Ok(self.inbox.wait())
    }

    /// Checks the files that may have changed.
    fn publish(&mut self) -> Result<()> {
        for (uri, version) in self.workspace.refresh() {
            let diagnostics = self.document(&uri).map(Document::diagnostics).unwrap_or_default();
            self.send_diagnostics(lsp::PublishDiagnosticsParams { uri, version: Some(version), diagnostics })?;
        }
        Ok(())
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
        use lsp::LspRequestMethod as Method;
        match Method::from(request.method.as_str()) {
            Method::TextDocumentHover => answer(request, |at| Ok(self.at(&at, |file, offset| file.hover(offset)))),
            Method::TextDocumentDefinition => {
                answer(request, |at| Ok(self.at(&at, |file, offset| file.definition(offset))))
            }
            Method::TextDocumentCompletion => {
                answer(request, |at| Ok(self.at(&at, |file, offset| file.completions(offset))))
            }
            Method::TextDocumentReferences => answer(request, |asked: lsp::ReferenceParams| {
                let (at, with_definition) = (&asked.text_document_position_params, asked.context.include_declaration);
                Ok(self.at(at, |document, offset| document.references(offset, with_definition)))
            }),
            Method::TextDocumentRename => answer(request, |asked: lsp::RenameParams| {
                let (at, name) = (&asked.text_document_position_params, &asked.new_name);
                self.at(at, |document, offset| self.rename(document, offset, name)).transpose()
            }),
            Method::TextDocumentCodeAction => answer(request, |asked: lsp::CodeActionParams| {
                Ok(self.document(&asked.text_document.uri).map(|document| document.quick_fixes(&asked)))
            }),
            Method::TextDocumentFormatting => answer(request, |asked: lsp::DocumentFormattingParams| {
                Ok(self.workspace.format(&asked.text_document.uri))
            }),
            Method::TextDocumentSemanticTokensFull => answer(request, |asked: lsp::SemanticTokensParams| {
                Ok(self.workspace.analysis(&asked.text_document.uri).map(semantic_tokens::all))
            }),
            _ => refusal(request, ErrorCode::MethodNotFound, "this server does not do that"),
        }
    }

    fn rename(&self, document: Document, offset: usize, name: &str) -> Answer<lsp::WorkspaceEdit> {
        let spans = self.workspace.with_loader(|loader, budget| document.analysis.rename(offset, name, loader, budget));
        Ok(document.edit(&spans?, name))
    }

    fn document<'a>(&'a self, uri: &'a lsp::Uri) -> Option<Document<'a>> {
        Some(Document { analysis: self.workspace.analysis(uri)?, uri, client: &self.client })
    }

    /// Nothing is known of a file that is not open.
    fn at<'a, T>(
        &'a self,
        asked: &'a lsp::TextDocumentPositionParams,
        work: impl FnOnce(Document<'a>, usize) -> T,
    ) -> Option<T> {
        self.document(&asked.text_document.uri).map(|document| work(document, document.offset(asked.position)))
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

/// A result, or a sentence for the user on why there is none.
type Answer<T> = std::result::Result<T, String>;

fn answer<P: DeserializeOwned, T: Serialize>(request: &Request, work: impl FnOnce(P) -> Answer<T>) -> Response {
    match P::deserialize(&request.params).map(work) {
        Ok(Ok(result)) => Response::new_ok(request.id.clone(), result),
        Ok(Err(reason)) => refusal(request, ErrorCode::RequestFailed, &reason),
        Err(error) => refusal(request, ErrorCode::InvalidParams, &error.to_string()),
    }
}

fn refusal(request: &Request, code: ErrorCode, reason: &str) -> Response {
    Response::new_err(request.id.clone(), code as i32, reason.to_owned())
}
