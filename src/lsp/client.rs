//! What the editor has said that it can take, and what the server offers it in return. The server sends nothing else.

use serde_json::{Value, json};

use super::params::Params;
use super::semantic_tokens;

pub struct Client {
    /// Each is `markdown` or `plaintext`.
    pub hover_format: &'static str,
    pub completion_format: &'static str,
    /// Whether it knows more kinds of completion than the protocol's first version had.
    pub later_completion_kinds: bool,
    pub related_information: bool,
    pub diagnostic_tags: bool,
    pub code_actions: bool,
    pub preferred_actions: bool,
    semantic_tokens: bool,
}

impl Client {
    /// From the parameters of `initialize`. What is absent or malformed is taken for "no".
    pub fn new(params: Params) -> Self {
        let at = |pointer: &str| Params(params.optional("/capabilities/textDocument")).optional(pointer);
        let format = |pointer| if at(pointer)[0] == "markdown" { "markdown" } else { "plaintext" };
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

    /// The result of `initialize`.
    pub fn offer(&self) -> Value {
        const SYNC_WHOLE_TEXT: u8 = 1;
        let mut capabilities = json!({
            "textDocumentSync": { "openClose": true, "change": SYNC_WHOLE_TEXT, "save": true },
            "completionProvider": { "triggerCharacters": ["."] },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "documentFormattingProvider": true,
            "renameProvider": true,
        });
        if self.code_actions {
            capabilities["codeActionProvider"] = true.into();
        }
        if self.semantic_tokens {
            capabilities["semanticTokensProvider"] = json!({ "legend": semantic_tokens::legend(), "full": true });
        }
        json!({ "capabilities": capabilities, "serverInfo": { "name": "puzzle", "version": env!("CARGO_PKG_VERSION") } })
    }
}
