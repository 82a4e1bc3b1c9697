//! The messages that the proxy writes itself.

use serde_json::{Value, json};

pub const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
/// Outside the range that JSON-RPC and MCP reserve.
pub const REFUSED: i32 = -31403;

/// From revision 2026-07-28 on, each request carries these, and a server sends no requests.
pub fn own_capabilities(request: &Value) -> Option<&Value> {
    request["params"]["_meta"].get("io.modelcontextprotocol/clientCapabilities")
}

pub fn error(id: &Value, code: i32, reason: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": format!("cyberboar: {reason}")}})
}

/// A tool's failure is a result, so that the model gets to read it. A notification gets no answer.
pub fn refusal(request: &Value, reason: &str) -> Option<Value> {
    let id = request.get("id")?;
    // The result of a call that asks for a task would have to be a task.
    if request["method"] != "tools/call" || request["params"].get("task").is_some() {
        return Some(error(id, REFUSED, reason));
    }
    let mut result =
        json!({"content": [{"type": "text", "text": format!("cyberboar: {reason}")}], "isError": true});
    if own_capabilities(request).is_some() {
        result["resultType"] = "complete".into();
    }
    Some(json!({"jsonrpc": "2.0", "id": id, "result": result}))
}

/// The question has a field, because some clients accept an empty form without showing it.
pub fn question(request: &Value, key: &str, text: &str) -> Value {
    let field = json!({"type": "boolean", "title": "Let this call through", "default": false});
    let schema = json!({"type": "object", "properties": {"approve": field}, "required": ["approve"]});
    let mut question =
        json!({"method": "elicitation/create", "params": {"message": text, "requestedSchema": schema}});
    if own_capabilities(request).is_some() {
        let result = json!({"resultType": "input_required", "inputRequests": {key: question}});
        return json!({"jsonrpc": "2.0", "id": request["id"], "result": result});
    }
    question["jsonrpc"] = "2.0".into();
    question["id"] = key.into();
    question
}

pub fn withdrawal(key: &str) -> Value {
    json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": key}})
}
