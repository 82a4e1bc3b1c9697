//! Claude Code's transcripts: a line for each message, with the directory that it was written in.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::call::Call;
use crate::agents::CLAUDE_CODE;

#[derive(Default)]
pub struct Transcript {
    /// Where the session started.
    project: Option<String>,
    /// A resumed session repeats earlier messages under their ids.
    seen: HashSet<String>,
}

#[derive(Deserialize)]
struct Message {
    #[serde(default)]
    content: Value,
}

impl Transcript {
    pub fn start_file(&mut self) {
        self.project = None;
    }

    pub fn read(
        &mut self,
        kind: &str,
        cwd: String,
        id: Option<String>,
        message: Option<&RawValue>,
    ) -> serde_json::Result<Vec<Call>> {
        let project = self.project.get_or_insert_with(|| cwd.clone());
        let Some(message) = message.filter(|_| kind == "assistant") else { return Ok(Vec::new()) };
        let Message { content: Value::Array(blocks) } = serde_json::from_str(message.get())? else {
            return Ok(Vec::new());
        };
        let call = |mut block: Value| {
            let input = block.get_mut("input")?.take();
            let tool = block["name"].as_str().filter(|_| block["type"] == "tool_use")?;
            Some(Call::of_tool(CLAUDE_CODE, tool, input, &cwd, project))
        };
        let calls: Vec<_> = blocks.into_iter().filter_map(call).collect();
        let is_repeated = !calls.is_empty() && id.is_some_and(|id| !self.seen.insert(id));
        Ok(if is_repeated { Vec::new() } else { calls })
    }
}
