//! The parameters of a message. Each is read by its JSON pointer, and one that is missing or malformed refuses the
//! request.

use lsp_server::{ErrorCode, ResponseError};
use serde_json::Value;

use super::place::Position;

pub type Handled<T = Value> = Result<T, ResponseError>;

pub fn refusal(code: ErrorCode, reason: &str) -> ResponseError {
    ResponseError { code: code as i32, message: reason.to_owned(), data: None }
}

#[derive(Clone, Copy)]
pub struct Params<'a>(pub &'a Value);

impl<'a> Params<'a> {
    /// Null if there is none.
    pub fn optional(self, pointer: &str) -> &'a Value {
        self.0.pointer(pointer).unwrap_or(&Value::Null)
    }

    pub fn text(self, pointer: &str) -> Handled<&'a str> {
        self.optional(pointer).as_str().ok_or_else(|| invalid(pointer))
    }

    pub fn uri(self) -> Handled<&'a str> {
        self.text("/textDocument/uri")
    }

    pub fn position(self, pointer: &str) -> Handled<Position> {
        let part = |name: &str| usize::try_from(self.optional(pointer)[name].as_u64()?).ok();
        let (line, character) = part("line").zip(part("character")).ok_or_else(|| invalid(pointer))?;
        Ok(Position { line, character })
    }
}

fn invalid(pointer: &str) -> ResponseError {
    refusal(ErrorCode::InvalidParams, &format!("the parameter `{pointer}` is missing or malformed"))
}
