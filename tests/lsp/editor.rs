//! An editor's side of the protocol, spoken over the pipes of a real `puzzle lsp`.

use std::io::BufReader;
use std::process::{Child, ChildStdout};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

use crate::call::Call;

/// Long enough for any machine; it only keeps a server that says nothing from hanging the tests.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Editor {
    server: Child,
    messages: Receiver<Message>,
    /// The URI of the folder that the server runs in, which lasts as long as the call.
    root: String,
    _call: Call,
    /// Each report of diagnostics so far.
    pub reports: Vec<Value>,
    /// The server's capabilities.
    pub offers: Value,
    counter: i32,
}

impl Editor {
    /// Starts a server in a folder with these files, for an editor that can take all that it has.
    pub fn start(files: &[(&str, &str)]) -> Self {
        let capabilities = json!({
            "hover": { "contentFormat": ["markdown", "plaintext"] },
            "publishDiagnostics": { "relatedInformation": true, "tagSupport": { "valueSet": [1] } },
            "codeAction": { "codeActionLiteralSupport": {} },
            "semanticTokens": {},
        });
        Self::with_capabilities(files, capabilities)
    }

    pub fn with_capabilities(files: &[(&str, &str)], capabilities: Value) -> Self {
        let call = files.iter().fold(Call::new("lsp"), |call, (path, text)| call.file(path, text));
        let mut command = call.command();
        let folder = command.get_current_dir().unwrap().to_string_lossy().replace('\\', "/");
        let mut server = command.spawn().unwrap();
        let messages = listen(server.stdout.take().unwrap());
        let root = format!("file:///{}", folder.trim_start_matches('/'));
        let mut editor =
            Self { server, messages, root, _call: call, reports: Vec::new(), offers: Value::Null, counter: 0 };
        let greeting =
            editor.request("initialize", json!({ "capabilities": { "textDocument": capabilities } })).unwrap();
        assert_eq!(greeting["serverInfo"]["name"], "puzzle");
        editor.offers = greeting["capabilities"].clone();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, file: &str) -> String {
        if file.contains(':') { file.to_owned() } else { format!("{}/{file}", self.root) }
    }

    pub fn open(&mut self, file: &str, text: &str) {
        let document = json!({ "uri": self.uri(file), "languageId": "puzzle", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn change(&mut self, file: &str, text: &str) {
        self.counter += 1;
        let document = json!({ "uri": self.uri(file), "version": self.counter });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
    }

    pub fn close(&mut self, file: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(file) } }));
    }

    /// The diagnostics of a file, once the server has dealt with all that was sent.
    pub fn diagnostics(&mut self, file: &str) -> Vec<Value> {
        self.ask("hover", file, (0, 0));
        let report = self.reports.iter().rfind(|report| report["uri"] == self.uri(file)).expect("a report");
        report["diagnostics"].as_array().unwrap().clone()
    }

    pub fn ask(&mut self, what: &str, file: &str, at: (u32, u32)) -> Value {
        self.ask_with(what, file, at, json!({ "context": { "diagnostics": [] } })).unwrap()
    }

    pub fn ask_with(
        &mut self,
        what: &str,
        file: &str,
        (line, character): (u32, u32),
        mut params: Value,
    ) -> Result<Value, ResponseError> {
        let at = json!({ "line": line, "character": character });
        params["textDocument"] = json!({ "uri": self.uri(file) });
        params["range"] = json!({ "start": at, "end": at });
        params["position"] = at;
        self.request(&format!("textDocument/{what}"), params)
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.begin(method, params);
        self.response()
    }

    /// Sends a request, and gives its id.
    pub fn begin(&mut self, method: &str, params: Value) -> i32 {
        self.counter += 1;
        self.send(Request::new(self.counter.into(), method.into(), params).into());
        self.counter
    }

    /// That to the last request.
    pub fn response(&mut self) -> Result<Value, ResponseError> {
        loop {
            if let Message::Response(response) = self.receive() {
                assert_eq!(response.id, self.counter.into());
                return response.response_result;
            }
        }
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params).into());
    }

    pub fn receive(&mut self) -> Message {
        let message = self.messages.recv_timeout(PATIENCE).expect("the server answers");
        if let Message::Notification(report) = &message {
            self.reports.push(report.params.clone());
        }
        message
    }

    /// Closes the server's input, and gives its exit status.
    pub fn leave(mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

fn listen(output: ChildStdout) -> Receiver<Message> {
    let (sender, receiver) = channel();
    let mut output = BufReader::new(output);
    let messages = std::iter::from_fn(move || Message::read(&mut output).ok().flatten());
    std::thread::spawn(move || messages.into_iter().try_for_each(|message| sender.send(message).ok()));
    receiver
}
