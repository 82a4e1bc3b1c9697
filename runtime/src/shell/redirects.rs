//! The effects of redirections, and where they lead a command's input and output.

use super::analysis::{Analysed, Analysis, Outcome};
use super::effects::Access;
use super::syntax::{Redirect, RedirectKind, Word};
use super::value::{Arg, Content, Origin, Sources, Stream};

/// A file that takes a command's standard output.
struct Sink {
    target: Arg,
    appends: bool,
}

impl Analysis<'_> {
    /// Analyses `command` under `redirects`. The caller restores the frame.
    pub fn redirected(
        &mut self,
        redirects: &[Redirect],
        command: impl FnOnce(&mut Self) -> Analysed<Outcome>,
    ) -> Analysed<Outcome> {
        let (mut sinks, first_file) = (Vec::new(), self.effects.files.len());
        let (mut hides_output, first_connection) = (false, self.effects.connections.len());
        for redirect in redirects {
            hides_output |= self.redirect(redirect, &mut sinks)?;
        }
        let (first_run, last_file) = (self.effects.runs.len(), self.effects.files.len());
        let connections = first_connection..self.effects.connections.len();
        let (before, readers) = (self.state.clone(), std::mem::take(&mut self.output_readers));
        let mut outcome = command(self)?;
        let runs = first_run..self.effects.runs.len();
        for file in &mut self.effects.files[first_file..last_file] {
            file.run = runs.clone().next().or(file.run);
        }
        for connection in &mut self.effects.connections[connections] {
            connection.run = runs.clone().next().or(connection.run);
        }
        // A redirection can fail, and even a command that cannot fail fails with it.
        if self.effects.files[first_file..last_file].iter().any(|file| file.path != "/dev/null") {
            let mut failed = self.failure_state(&mut outcome);
            failed.join(&before);
            outcome.on_failure = Some(failed);
        }
        self.feed_process_substitutions(readers, runs.clone());
        for Sink { target, appends } in &sinks {
            self.note_written(
                target,
                Stream { content: outcome.output.clone(), sources: Sources::of(runs.clone()) },
                *appends,
            );
        }
        if hides_output {
            outcome.output = outcome.output.perhaps();
        }
        Ok(outcome)
    }

    /// True if standard output goes elsewhere.
    fn redirect(&mut self, redirect: &Redirect, sinks: &mut Vec<Sink>) -> Analysed<bool> {
        let is_output = redirect.descriptor.is_none_or(|descriptor| descriptor == 1);
        match &redirect.kind {
            RedirectKind::Read(word) => self.redirect_input(redirect, word, Access::Read)?,
            RedirectKind::ReadWrite(word) => self.redirect_input(redirect, word, Access::Modify)?,
            RedirectKind::Write(word) | RedirectKind::Append(word) | RedirectKind::CopyOutput(word) => {
                let appends = matches!(redirect.kind, RedirectKind::Append(_));
                let copies = matches!(redirect.kind, RedirectKind::CopyOutput(_));
                for target in self.targets(word)? {
                    if !(copies && is_descriptor(&target.text)) {
                        self.redirect_file(
                            &target,
                            if appends { Access::Modify } else { Access::Overwrite },
                        )?;
                        sinks.extend(is_output.then_some(Sink { target, appends }));
                    }
                }
                return Ok(is_output);
            }
            RedirectKind::CopyInput(word) => {
                self.expand_text(word)?;
                self.feed(
                    redirect,
                    Stream { content: Content::Unknown, sources: self.frame.stdin.sources.clone() },
                );
            }
            RedirectKind::HereString(word) => {
                let mut text = self.expand_text(word)?;
                text.text.push('\n');
                self.feed_text(redirect, text);
            }
            RedirectKind::HereDocument(body) => {
                self.has_here_document = true;
                let text = body.get().map_or_else(|| Ok(Arg::default()), |word| self.expand_text(word))?;
                self.feed_text(redirect, text);
            }
        }
        Ok(false)
    }

    /// bash wants one word, but zsh opens every one.
    fn targets(&mut self, word: &Word) -> Analysed<Vec<Arg>> {
        self.expand_words(std::slice::from_ref(word))
    }

    fn redirect_input(&mut self, redirect: &Redirect, word: &Word, access: Access) -> Analysed<()> {
        for source in self.targets(word)? {
            self.redirect_file(&source, access)?;
            let stream = self.open(&source);
            self.feed(redirect, stream);
        }
        Ok(())
    }

    fn redirect_file(&mut self, file: &Arg, access: Access) -> Analysed<()> {
        // The shell itself makes a connection for these.
        match file.text.strip_prefix("/dev/tcp/").or_else(|| file.text.strip_prefix("/dev/udp/")) {
            Some(address) => {
                self.connect(address.split('/').next().unwrap_or(address), file, access.changes());
                Ok(())
            }
            None => self.touch(file, access, None),
        }
    }

    fn feed_text(&mut self, redirect: &Redirect, text: Arg) {
        self.effects.texts.push(text.text.clone());
        self.feed(redirect, Stream { sources: text.sources.clone(), content: Content::text(text) });
    }

    fn feed(&mut self, redirect: &Redirect, mut stream: Stream) {
        // zsh joins all of a command's inputs, and another descriptor may be copied to this one.
        stream.sources.merge(&self.frame.stdin.sources);
        if redirect.descriptor.is_none_or(|descriptor| descriptor == 0) {
            self.frame.stdin = stream;
        } else {
            self.frame.stdin.sources = stream.sources;
        }
    }

    /// What reading `file` gives.
    pub fn open(&mut self, file: &Arg) -> Stream {
        if let Origin::Pipe(content) = &file.origin {
            return Stream { content: (**content).clone(), sources: file.sources.clone() };
        }
        let path = self.absolute(&file.text);
        match self.written.get(&crate::files::path::clean(&path)) {
            _ if matches!(&*path, "/dev/stdin" | "/dev/fd/0") => self.frame.stdin.clone(),
            _ if path == "/dev/null" => {
                Stream { content: Content::text(Arg::default()), ..Stream::default() }
            }
            Some(stream) => stream.clone(),
            None if super::is_known(&path) => {
                Stream { content: Content::File(path.into()), ..Stream::default() }
            }
            None => Stream { content: Content::Unknown, ..Stream::default() },
        }
    }

    /// Remembers what a file is given, for the commands that read or run it later in the line.
    pub fn note_written(&mut self, file: &Arg, mut stream: Stream, appends: bool) {
        if file.text.starts_with("/dev/") && !file.text.starts_with("/dev/shm/") {
            return;
        }
        let path = crate::files::path::clean(&self.absolute(&file.text));
        // The command may not run, so what an earlier one wrote may still be there.
        let earlier = self.written.remove(&path);
        if let Some(earlier) = &earlier {
            stream.sources.merge(&earlier.sources);
        }
        stream.content = match earlier.map(|earlier| earlier.content) {
            Some(earlier) if appends => earlier.then(stream.content),
            Some(earlier) if earlier != stream.content && earlier != Content::Unknown => {
                earlier.then(stream.content)
            }
            None if appends => {
                self.file_text(&path).map_or(Content::Nothing, Content::text).then(stream.content)
            }
            _ => stream.content,
        };
        self.written.insert(path, stream);
    }

    /// Makes the command's output the input of each `>(…)` among its words and redirections.
    fn feed_process_substitutions(&mut self, readers: Sources, writers: std::ops::Range<usize>) {
        for reader in readers.runs() {
            self.effects.runs[reader].inputs.add(writers.clone());
        }
    }
}

fn is_descriptor(text: &str) -> bool {
    text.trim_end_matches('-').chars().all(|c| c.is_ascii_digit() || c == super::NUMBER)
}
