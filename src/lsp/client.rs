//! What the editor has said that it can take. The server sends nothing else.

use gen_lsp_types::MarkupKind;
use serde_json::Value;

pub struct Client {
    pub hover_format: MarkupKind,
    pub completion_format: MarkupKind,
    /// Whether it knows more kinds of completion than the protocol's first version had.
    pub later_completion_kinds: bool,
    pub related_information: bool,
    pub diagnostic_tags: bool,
    pub code_actions: bool,
    pub preferred_actions: bool,
    pub semantic_tokens: bool,
}

impl Client {
    /// From the parameters of `initialize`. What is absent or malformed is taken for "no".
    pub fn new(params: &Value) -> Self {
        let at = |path: &str| params["capabilities"]["textDocument"].pointer(path).unwrap_or(&Value::Null);
        let format = |path| match at(path)[0].as_str() {
            Some("markdown") => MarkupKind::Markdown,
            _ => MarkupKind::PlainText,
        };
        Self {
            hover_format: format("/hover/contentFormat"),
            completion_format: format("/completion/completionItem/documentationFormat"),
            later_completion_kinds: at("/completion/completionItemKind/valueSet").is_array(),
            related_information: *at("/publishDiagnostics/relatedInformation") == true,
            diagnostic_tags: at("/publishDiagnostics/tagSupport").is_object(),
            code_actions: at("/codeAction/codeActionLiteralSupport").is_object(),
            preferred_actions: *at("/codeAction/isPreferredSupport") == true,
            semantic_tokens: at("/semanticTokens").is_object(),
        }
    }
}
