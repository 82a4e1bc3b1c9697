//! What a client's message is. Whatever a server might read differently is refused.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::members::resembles;

const TOOL_CALL: &str = "tools/call";
const RESOURCE_READ: &str = "resources/read";

pub enum Message<'a> {
    Call(Call<'a>),
    /// Any other request or notification.
    Other {
        method: &'a str,
    },
    Response,
}

/// A request that the policy governs.
#[derive(Clone, Serialize, Deserialize)]
pub struct Call<'a> {
    pub id: Option<Cow<'a, Value>>,
    /// A resource is read without one.
    pub tool: Option<Cow<'a, str>>,
    /// For a resource, its URI.
    pub arguments: Option<Cow<'a, Value>>,
}

impl Call<'_> {
    pub fn method(&self) -> &'static str {
        if self.tool.is_some() { TOOL_CALL } else { RESOURCE_READ }
    }
}

pub fn parse(line: &[u8]) -> Result<Value, String> {
    // White space to JSON, but the end of a message to a server that reads universal newlines.
    if memchr::memchr(b'\r', line.trim_ascii_end()).is_some() {
        return Err("it has a carriage return inside".into());
    }
    crate::agents::unambiguous(line).map_err(|error| format!("it cannot be read as JSON: {error}"))
}

pub fn classify(message: &Value) -> Result<Message<'_>, String> {
    let fields = object(Some(message), "it", &["id", "method", "params", "result", "error"])?;
    let is_response = fields.contains_key("result") || fields.contains_key("error");
    let method = match fields.get("method") {
        None if is_response => return Ok(Message::Response),
        Some(Value::String(method)) if !is_response => method,
        _ => return Err("it is not exactly one of a request, a notification and a response".into()),
    };
    let id = fields.get("id");
    if id.is_some_and(|id| !id.is_string() && !id.is_number()) {
        return Err("its id is neither text nor a number".into());
    }
    let params = |keys| object(fields.get("params"), "params", keys);
    let (tool, arguments) = match &**method {
        TOOL_CALL => {
            let params = params(&["name", "arguments"])?;
            let name = params.get("name").and_then(Value::as_str).filter(|name| is_plain(name));
            let arguments = params.get("arguments").filter(|arguments| !arguments.is_null());
            if arguments.is_some_and(|arguments| !arguments.is_object()) {
                return Err("its arguments are not an object".into());
            }
            (Some(name.ok_or("it does not plainly name a tool")?), arguments)
        }
        RESOURCE_READ => {
            (None, Some(params(&["uri"])?.get("uri").filter(|uri| uri.is_string()).ok_or("it names no URI")?))
        }
        _ => {
            return match [TOOL_CALL, RESOURCE_READ].into_iter().find(|known| resembles(method, known)) {
                Some(known) => Err(format!("its method could be taken for {known}")),
                None => Ok(Message::Other { method }),
            };
        }
    };
    let (id, arguments) = (id.map(Cow::Borrowed), arguments.map(Cow::Borrowed));
    Ok(Message::Call(Call { id, tool: tool.map(Cow::Borrowed), arguments }))
}

fn is_plain(name: &str) -> bool {
    !name.is_empty() && name.trim() == name && !name.contains(char::is_control)
}

fn object<'a>(value: Option<&'a Value>, what: &str, keys: &[&str]) -> Result<&'a Map<String, Value>, String> {
    let fields = value.and_then(Value::as_object).ok_or_else(|| format!("{what} is not an object"))?;
    let mut strangers = fields.keys().filter(|name| !keys.contains(&name.as_str()));
    match strangers.find_map(|name| keys.iter().find(|key| resembles(name, key))) {
        Some(key) => Err(format!("another key could be taken for {key}")),
        None => Ok(fields),
    }
}
