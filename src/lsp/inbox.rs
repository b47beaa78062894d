//! The editor's messages in their order, with a view of those that wait, so that a request can be seen to be cancelled.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{Receiver, channel};

use lsp_server::{Connection, Message, RequestId};

use crate::host::threads;

pub struct Inbox {
    arriving: Receiver<Message>,
    waiting: VecDeque<Message>,
}

impl Inbox {
    /// The connection reads a message only when the last has been taken, so a thread takes each as it comes.
    pub fn new(connection: &Connection) -> io::Result<Self> {
        let (messages, (sender, arriving)) = (connection.receiver.clone(), channel());
        threads::spawn(move || _ = messages.iter().try_for_each(|message| sender.send(message).ok()))?;
        Ok(Self { arriving, waiting: VecDeque::new() })
    }

    pub fn try_next(&mut self) -> Option<Message> {
        self.waiting.pop_front().or_else(|| self.arriving.try_recv().ok())
    }

    /// Gives nothing once the editor has gone.
    pub fn wait(&mut self) -> Option<Message> {
        self.waiting.pop_front().or_else(|| self.arriving.recv().ok())
    }

    pub fn has_cancelled(&mut self, request: &RequestId) -> bool {
        self.waiting.extend(self.arriving.try_iter());
        let id = serde_json::json!(request);
        self.waiting.iter().any(|message| match message {
            Message::Notification(it) => it.method == "$/cancelRequest" && it.params["id"] == id,
            _ => false,
        })
    }
}
