//! Checks each action and turns it into effects.

use std::path::Path;
use std::rc::Rc;

use super::findings::{Finding, Likelihood, Topic};
use super::places::invalid;
use super::{Failure, Judge, Judged, Scope};
use crate::files::{Filter, Ignoring, path};
use crate::shell::{self, Access, AnalysisError, Arg, Connection, Effects, FileEffect, RunKind, Shown};
use crate::{Action, Builtin, Change, Decision, Fault, List, McpCall, Rule, Search, ShellCall};

impl Judge<'_> {
    pub(super) fn action(&mut self, action: &Action<'_>) -> Judged {
        self.scope = Scope::Tool;
        match action {
            Action::Shell(call) => self.shell(call),
            Action::Read(path) => self.tool_access(path, Access::Read, Some(Filter::following_links())),
            Action::Search(search) => {
                self.tool_access(&search.path, Access::Read, Some(self.search_filter(search)))
            }
            Action::List(path) => self.tool_access(path, Access::List, None),
            Action::Delete(path) => self.tool_access(path, Access::Delete, Some(Filter::default())),
            Action::Write { path, change } => self.write(path, change),
            Action::Fetch(url) => self.fetch(url),
            Action::Query(text) => self.query(text),
            Action::Mcp(call) => self.mcp(call),
        }
    }

    fn shell(&mut self, call: &ShellCall<'_>) -> Judged {
        self.scope = Scope::Shell;
        self.places.require_sound()?;
        require_text(&call.command, "command")?;
        let effects = shell::analyse(&call.command, self.surroundings(call.state))?;
        if effects.runs.iter().all(|run| run.kind == RunKind::Declaration) && effects.files.is_empty() {
            let rule = Rule::Builtin(Builtin::NoCommand);
            let finding = Finding::new(Decision::Allow, Topic::Command, rule, Likelihood::Certain);
            self.findings.offer(finding, || "the line runs no command".into());
        }
        self.effects(&effects)?;
        self.command_secrets(&call.command, &effects);
        let leaves =
            !effects.connections.is_empty() || effects.files.iter().any(|file| file.access.changes());
        if leaves { self.personal_numbers(&call.command) } else { Ok(()) }
    }

    fn write(&mut self, path: &str, change: &Change<'_>) -> Judged {
        self.places.require_sound()?;
        let access = if matches!(change, Change::Edits(_)) { Access::Modify } else { Access::Overwrite };
        let effects = Effects { files: vec![self.tool_file(path, access, None)?], ..Effects::default() };
        self.effects(&effects)?;
        self.written_secrets(Path::new(&effects.files[0].path), change);
        self.text_secrets(path, "the file's name");
        match change {
            Change::Unknown => Ok(()),
            Change::Content(content) => self.personal_numbers(content),
            Change::Edits(edits) => edits.iter().try_for_each(|edit| self.personal_numbers(&edit.new)),
        }
    }

    fn tool_access(&mut self, path: &str, access: Access, below: Option<Filter>) -> Judged {
        self.places.require_sound()?;
        let files = vec![self.tool_file(path, access, below)?];
        self.effects(&Effects { files, ..Effects::default() })
    }

    pub(super) fn tool_file(
        &self,
        written: &str,
        access: Access,
        below: Option<Filter>,
    ) -> Judged<FileEffect> {
        require_text(written, "path")?;
        let path = match path::after_tilde(written) {
            Some(rest) => [self.places.home, rest].concat(),
            None if written.starts_with('~') => {
                return Err(invalid("the path starts with another user's home; write it in full"));
            }
            None => path::join(self.places.cwd, written),
        };
        let written_from = if path.ends_with(written) { path.len() - written.len() } else { 0 };
        Ok(FileEffect { written_from, below: below.map(Rc::new), ..FileEffect::certain(access, path) })
    }

    fn search_filter(&self, search: &Search<'_>) -> Filter {
        Filter {
            ignoring: if search.honours_ignore_files { Ignoring::AsRipgrep } else { Ignoring::Nothing },
            globs: search.globs.iter().map(|glob| (glob.to_string(), false)).collect(),
            globs_directory: self.places.cwd.into(),
            ..Filter::default()
        }
    }

    fn fetch(&mut self, url: &str) -> Judged {
        require_text(url, "URL")?;
        if let Some(file) = path::from_file_url(url.trim()) {
            return self.tool_access(&file, Access::Read, Some(Filter::following_links()));
        }
        let host = shell::host_of(url).ok_or_else(|| invalid("the URL names no host"))?;
        let connections = vec![Connection { host, address: Arg::new(url), sends: false, run: None }];
        self.effects(&Effects { connections, ..Effects::default() })?;
        self.text_secrets(url, "the URL");
        self.personal_numbers(url)
    }

    fn mcp(&mut self, call: &McpCall<'_>) -> Judged {
        for (name, naming) in [(&call.server, call.server_naming), (&call.tool, call.tool_naming)] {
            match name.as_deref() {
                Some(name) if name.contains('/') => return Err(invalid("an MCP name holds a `/`")),
                Some(name) if !naming.cut => require_text(name, "MCP name")?,
                _ => {}
            }
        }
        let matches = self.image.match_mcp(call)?;
        let lists =
            [(List::McpDeny, matches.deny), (List::McpAsk, matches.ask), (List::McpAllow, matches.allow)];
        let finding = lists
            .into_iter()
            .find_map(|(list, index)| Some(Finding::listed(Topic::Mcp, list, index?, Likelihood::Certain)))
            .or_else(|| self.is_closed(List::McpAllow).then(|| Finding::uncovered(Topic::Mcp)));
        if let Some(finding) = finding {
            let [server, tool] = [&call.server, &call.tool].map(|name| Shown(name.as_deref().unwrap_or("*")));
            self.findings.offer(finding, || format!("the MCP tool {server}/{tool}"));
        }
        self.arguments(call, call.arguments.unwrap_or(&serde_json::Value::Null))
    }
}

fn require_text(text: &str, what: &str) -> Judged {
    match text {
        "" => Err(invalid(&format!("the {what} is empty"))),
        _ if text.contains('\0') => Err(invalid(&format!("the {what} holds a NUL character"))),
        _ => Ok(()),
    }
}

impl From<AnalysisError> for Failure {
    fn from(error: AnalysisError) -> Self {
        let (fault, advice) = match error {
            AnalysisError::Syntax(_) => (Fault::Unparseable, "correct it and try again"),
            AnalysisError::TooComplex(_) => (Fault::TooComplex, "split it into simpler commands"),
            AnalysisError::Deadline => (Fault::Deadline, "split it into simpler commands"),
        };
        Self::new(fault, format!("the command is blocked because {}; {advice}", Shown(&error.to_string())))
    }
}
