//! Turns words into effects on files.

use std::path::Path;
use std::rc::Rc;

use super::Call;
use crate::contents::read_regular;
use crate::files::{Filter, path};
use crate::programs::Reader;
use crate::shell::analysis::{Analysed, Analysis, MOST_TEXT};
use crate::shell::effects::{Access, FileEffect};
use crate::shell::value::{Arg, Content, NUMBER, Origin, UNKNOWN, as_wildcard, is_known};

impl Analysis<'_> {
    /// The path from the current directory. A leading unknown part may itself be absolute.
    pub fn absolute(&self, written: &str) -> String {
        if written.starts_with(UNKNOWN) { written.into() } else { path::join(&self.frame.directory, written) }
    }

    /// Notes an access to each path that `word` may be.
    pub fn touch(&mut self, word: &Arg, access: Access, below: Option<Rc<Filter>>) -> Analysed<()> {
        self.has_removed |= matches!(access, Access::Delete | Access::MoveAway | Access::Modify)
            && below.is_some()
            || matches!(access, Access::Delete | Access::MoveAway);
        if matches!(access, Access::Read | Access::Use | Access::Execute) {
            self.take_input(word);
        }
        if matches!(word.origin, Origin::Pipe(_)) {
            return Ok(());
        }
        for written in word.values() {
            if written.contains(UNKNOWN) {
                self.touch_printed_words(word, access, &below)?;
            } else if written.contains(NUMBER) {
                for existing in self.numbered_files(&written) {
                    self.push_file(&existing, true, access, &below)?;
                }
            }
            self.push_file(&written, word.possible, access, &below)?;
        }
        Ok(())
    }

    fn push_file(
        &mut self,
        written: &str,
        possible: bool,
        access: Access,
        below: &Option<Rc<Filter>>,
    ) -> Analysed<()> {
        if written.is_empty() || written.len() > path::LONGEST {
            return Ok(());
        }
        self.spend(1)?;
        let path = self.absolute(written);
        let (has_number, path) = (path.contains(NUMBER), path.replace(NUMBER, "0"));
        let written_from = path.len() - written.len();
        let certain_from = match path.rfind(UNKNOWN) {
            _ if possible => path.len(),
            Some(at) => at + 1,
            None if self.frame.directory_is_possible => written_from,
            None => 0,
        };
        self.push_linked(&path, certain_from > 0, access, below)?;
        let (run, remote) = (self.frame.parent, self.frame.remote);
        let is_new = access == Access::Overwrite && self.state.absent.iter().any(|absent| **absent == path);
        let access = if is_new { Access::Modify } else { access };
        self.effects.files.push(FileEffect {
            access,
            path,
            written_from,
            certain_from,
            has_number,
            below: below.clone(),
            run,
            remote,
            in_script: self.frame.in_script,
        });
        Ok(())
    }

    /// Notes the access under the name that it has behind a link which this line has made.
    fn push_linked(
        &mut self,
        written: &str,
        possible: bool,
        access: Access,
        below: &Option<Rc<Filter>>,
    ) -> Analysed<()> {
        self.spend(self.linked.len())?;
        let takes_link_itself = matches!(access, Access::Delete | Access::MoveAway | Access::Replace);
        let behind = |(link, target): &(String, String)| {
            let ends = written.match_indices('/').map(|(at, _)| at);
            let mut ends = ends.chain((!takes_link_itself).then_some(written.len()));
            let end = ends.find(|&end| path::clean(&written[..end]) == *link)?;
            Some([target, &written[end..]].concat())
        };
        let Some((at, real)) =
            self.linked.iter().enumerate().rev().find_map(|(at, link)| Some((at, behind(link)?)))
        else {
            return Ok(());
        };
        // Each link is followed once, so that a loop of them ends.
        let link = self.linked.remove(at);
        let pushed = self.within(|this| this.push_file(&real, possible, access, below));
        self.linked.insert(at, link);
        pushed
    }

    /// Makes whatever produced the file an input of the current command.
    fn take_input(&mut self, word: &Arg) {
        let is_produced = matches!(word.origin, Origin::Pipe(_)) || !self.written.is_empty();
        if let Some(id) = self.frame.parent.filter(|_| is_produced) {
            let sources = self.open(word).sources;
            self.effects.runs[id].inputs.merge(&sources);
        }
    }

    /// Printed text is a path once it comes back as one, whatever it went through on the way.
    fn touch_printed_words(
        &mut self,
        word: &Arg,
        access: Access,
        below: &Option<Rc<Filter>>,
    ) -> Analysed<()> {
        let upstream = self.effects.upstream(&word.sources);
        self.spend(upstream.len())?;
        let printers = upstream.into_iter().map(|id| &self.effects.runs[id]);
        let printed: Vec<String> = printers
            .filter(|run| matches!(run.invocation.program.reader, Reader::Echo | Reader::Printf))
            .flat_map(|run| run.words[1..].iter().filter_map(Arg::known).map(String::from))
            .collect();
        let access = if access == Access::List { access } else { Access::Read };
        printed.iter().try_for_each(|text| self.push_file(text, false, access, below))
    }

    /// The files whose names fit `written` for some values of its unknown numbers.
    fn numbered_files(&mut self, written: &str) -> Vec<String> {
        let outline = |text: &str| text.replace(|c: char| c.is_ascii_digit() || c == NUMBER || c == '-', "");
        let mut found = self.glob(&as_wildcard(written), false).unwrap_or_else(|| vec![UNKNOWN.into()]);
        found.retain(|name| !is_known(name) || outline(name) == outline(written));
        found
    }

    pub(super) fn looks_like_path(&self, word: &Arg) -> bool {
        !word.text.bytes().all(|byte| byte.is_ascii_alphanumeric())
            || word.text.len() > 2
                && self.surroundings.uses_disk
                && Path::new(&self.absolute(&word.text)).exists()
    }

    /// A word of unknown meaning: it may be a path, hold one after `=` or `@`, or be a URL.
    pub(super) fn anything(&mut self, call: &Call, word: &Arg) -> Analysed<()> {
        let text = &word.text;
        if text == "-" || text.contains('\n') && !Path::new(&self.absolute(text)).exists() {
            return Ok(());
        }
        // A script is read for what it plainly does, and this word only may be a directory that is searched.
        let below = self.filter(call).filter(|_| !self.frame.in_script);
        let after = |marker: char| text.split_once(marker).map(|(_, rest)| rest.to_owned());
        let url_at = text.find("file:").map(|at| &text[at..]);
        let parts = [
            text.starts_with("~/").then(|| text.clone()),
            after('='),
            after('@'),
            url_at.and_then(path::from_file_url),
        ];
        // `id=a,src=FILE`, and `file://FILE` as aws and ffmpeg take it.
        let is_record = text.contains(',') && !text.contains(char::is_whitespace);
        let fields = text.split(',').filter(|_| is_record).filter_map(|field| Some(field.split_once('=')?.1));
        let relative = ["file://", "fileb://", "file:"].iter().find_map(|scheme| text.strip_prefix(scheme));
        for part in parts.into_iter().flatten().chain(fields.chain(relative).map(String::from)) {
            self.touch(&word.with_text(self.with_home(&part)), Access::Use, below.clone())?;
        }
        if text.contains("://")
            && text.starts_with(|c: char| c.is_ascii_alphabetic())
            && url_at.is_none()
            && !text.contains("..")
        {
            if let Some(host) = super::host_of(
                text.split_once('=').map_or(text.as_str(), |(k, v)| if k.contains("://") { text } else { v }),
            ) {
                self.connect(&host, word, false);
            }
            return Ok(());
        }
        self.touch(word, Access::Use, below)
    }

    /// Many programs expand a `~` that the shell has left alone.
    pub(super) fn with_home(&self, text: &str) -> String {
        match path::after_tilde(text) {
            Some(rest) => [self.surroundings.home, rest].concat(),
            None => text.into(),
        }
    }

    /// The text of a file on disk, if it is a regular one of moderate size.
    pub fn file_text(&self, path: &str) -> Option<Arg> {
        self.file_text_by(path, |path| read_regular(path, MOST_TEXT as u64))
    }

    pub(super) fn file_text_by(
        &self,
        path: &str,
        read: fn(&Path) -> std::io::Result<Vec<u8>>,
    ) -> Option<Arg> {
        if !self.surroundings.uses_disk || self.frame.remote || !is_known(path) {
            return None;
        }
        let bytes = read(Path::new(path)).ok()?;
        Some(Arg::new(String::from_utf8_lossy(&bytes).replace(NUMBER, "\0")))
    }

    /// What `content` is as text. Names become one word that goes over them all.
    pub fn text_of(&self, content: &Content) -> Arg {
        match content {
            Content::Nothing => Arg::default(),
            Content::Text(text) => (**text).clone(),
            Content::File(path) => self.file_text(path).unwrap_or_else(Arg::unknown),
            Content::Names { selection, all } => {
                // A listing would show what the line has just put there.
                let gains_files = |start: &str| {
                    let is_new = |file: &FileEffect| {
                        file.access.changes()
                            && path::parent(&file.path) == path::clean(start)
                            && !Path::new(&file.path).exists()
                    };
                    selection.naming == crate::files::Naming::Entries && self.effects.files.iter().any(is_new)
                };
                let is_findable = !selection.starts.iter().any(|(start, _)| gains_files(start))
                    && self.surroundings.uses_disk
                    && selection.starts.iter().all(|(start, _)| is_known(start));
                let names =
                    is_findable.then(|| selection.names(self.home(), self.search_deadline())).flatten();
                names.map_or_else(Arg::unknown, |names| Arg { possible: !all, ..Arg::each(names) })
            }
            Content::Unknown => Arg::unknown(),
        }
    }
}
