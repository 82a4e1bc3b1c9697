//! `cp`, `mv`, `ln`, `rsync` and their kin: where each source ends up.

use std::path::Path;

use super::Call;
use crate::files::path;
use crate::programs::{Reader, Role, Trait};
use crate::shell::analysis::{Analysed, Analysis, Outcome};
use crate::shell::effects::{Access, FileEffect};
use crate::shell::value::{Arg, UNKNOWN};

impl Analysis<'_> {
    pub(super) fn copy(&mut self, call: &Call) -> Analysed<Outcome> {
        let invocation = &call.invocation;
        let here = Arg::new(".");
        let (sources, destination) =
            match (invocation.values(Role::Target).last(), invocation.operands.as_slice()) {
                (Some(target), sources) => (sources, target),
                (None, [_]) if call.program().reader == Reader::Link => {
                    (invocation.operands.as_slice(), &here)
                }
                (None, [sources @ .., destination])
                    if !(sources.is_empty() || call.name() == "install" && invocation.has_option("-d")) =>
                {
                    (sources, destination)
                }
                (None, only) => {
                    return only
                        .iter()
                        .try_for_each(|word| self.touch(word, Access::Use, None))
                        .map(|()| Outcome::unknown());
                }
            };
        let (destination, is_remote) = self.endpoint(call, destination, true);
        let is_directory = invocation.has(Role::Target)
            || sources.len() > 1
            || sources.iter().any(|s| s.splits)
            || self.is_directory(&destination);
        let replaces_link = call.program().reader == Reader::Link
            && invocation.has_option("--no-dereference")
            && Path::new(&self.absolute(&destination.text)).is_symlink();
        let goes_inside = is_directory && !invocation.has_option("--no-target-directory") && !replaces_link;
        for source in sources {
            let (source, is_from_afar) = self.endpoint(call, source, false);
            self.within(|this| {
                this.frame.remote |= is_from_afar;
                let access = match source_access(call) {
                    Access::MoveAway if destination.text == "/dev/null" => Access::Delete,
                    access => access,
                };
                this.touch(&source, access, this.filter(call))
            })?;
            let is_tree = call.program().reader != Reader::Copy || invocation.has(Role::Recursive);
            self.within(|this| {
                this.frame.remote |= is_remote;
                // `rsync -r a b` makes `b/a` even when there is no `b` yet.
                let goes_inside =
                    goes_inside || is_tree && call.name() == "rsync" && this.is_directory(&source);
                let arrival =
                    if goes_inside { arrival(call, &source, &destination) } else { destination.clone() };
                this.arrive(call, &source, &arrival, is_tree)
            })?;
        }
        Ok(Outcome::unknown())
    }

    fn is_directory(&self, word: &Arg) -> bool {
        let absolute = path::clean(&self.absolute(&word.text));
        let removes = |file: &FileEffect| {
            file.run.is_some_and(|id| self.effects.runs[id].name() == "rmdir")
                && path::clean(&file.path) == absolute
        };
        word.text.ends_with('/')
            || matches!(path::name(&word.text), "." | "..")
            || self.made.iter().any(|made| path::is_within(&absolute, made))
            || self.surroundings.uses_disk
                && Path::new(&absolute).is_dir()
                && !self.effects.files.iter().any(removes)
    }

    /// Takes `host:` off a path, noting the connection.
    fn endpoint(&mut self, call: &Call, word: &Arg, receives: bool) -> (Arg, bool) {
        let remote =
            word.text.split_once(':').filter(|(host, _)| call.is(Trait::Remote) && !host.contains('/'));
        let Some((host, rest)) = remote else { return (word.clone(), false) };
        let (host, file) = rest
            .strip_prefix("//")
            .map_or((host, rest), |url| url.split_at(url.find('/').unwrap_or(url.len())));
        self.connect(host, word, receives);
        let file = path::join(self.surroundings.home, &self.with_home(file.trim_start_matches(':')));
        (word.with_text(file), true)
    }

    fn arrive(&mut self, call: &Call, source: &Arg, arrival: &Arg, is_tree: bool) -> Analysed<()> {
        let invocation = &call.invocation;
        let is_file = source.known().is_some() && Path::new(&self.absolute(&source.text)).is_file();
        let access = match () {
            () if invocation.has(Role::DryRun) => Access::List,
            () if is_tree && !is_file => Access::Replace,
            () if invocation.has_option("--no-clobber") => Access::Modify,
            () => Access::Overwrite,
        };
        if invocation.options.iter().any(|option| option.name.starts_with("--del"))
            && access == Access::Replace
        {
            self.touch(arrival, Access::Delete, self.filter(call))?;
        }
        let mut stream = self.open(source);
        stream.sources.add(call.id..call.id + 1);
        self.note_written(arrival, stream, false);
        self.arrive_below(call, source, arrival, access)?;
        if source_access(call) == Access::Use {
            self.note_link(call, source, arrival);
        }
        for original in invocation.values(Role::LinkSource).filter(|_| arrival.known().is_some()) {
            let directory = invocation.operands.last().map_or(".", |destination| &destination.text);
            let link = path::clean(&self.absolute(directory));
            self.linked.push((link.clone(), path::join(&link, &original.text)));
        }
        Ok(())
    }

    fn note_link(&mut self, call: &Call, source: &Arg, link: &Arg) {
        let (Some(source), Some(link)) = (source.known(), link.known()) else { return };
        let link = path::clean(&self.absolute(link));
        // The text of a symbolic link is read from the directory that the link is in.
        let target = match call.invocation.has_option("-s") && !call.invocation.has_option("--relative") {
            true => path::join(&path::clean(&format!("{link}/..")), source),
            false => self.absolute(source),
        };
        self.linked.push((link, target));
    }

    /// A copied tree writes each of its files over the one of the same name.
    fn arrive_below(&mut self, call: &Call, source: &Arg, arrival: &Arg, access: Access) -> Analysed<()> {
        let merges = access == Access::Replace
            && call.program().reader == Reader::Copy
            && Path::new(&self.absolute(&arrival.text)).is_dir();
        let Some(filter) =
            self.filter(call).filter(|_| merges && source.known().is_some() && self.surroundings.uses_disk)
        else {
            return self.touch(arrival, access, None);
        };
        // The directory itself stays, so only its files matter, provided that they are all on disk by now.
        let from = path::clean(&self.absolute(&source.text));
        let is_settled = !self.has_removed
            && Path::new(&from).is_dir()
            && !self.written.keys().any(|file| path::is_within(&from, file));
        self.touch(arrival, if is_settled { Access::Modify } else { access }, None)?;
        let starts = vec![(self.absolute(&source.text), arrival.text.clone())];
        let selection = crate::files::Selection { starts, filter, naming: crate::files::Naming::Files };
        match selection.names(self.home(), self.search_deadline()) {
            Some(names) => {
                self.touch(&Arg { possible: source.possible, ..Arg::each(names) }, Access::Extract, None)
            }
            None => {
                self.touch(&Arg::new(path::join(&arrival.text, &UNKNOWN.to_string())), Access::Extract, None)
            }
        }
    }
}

fn source_access(call: &Call) -> Access {
    match call.program().reader {
        _ if call.invocation.has(Role::DryRun) => Access::List,
        Reader::Move => Access::MoveAway,
        // A link is another way to change what it leads to.
        Reader::Link => Access::Use,
        _ if call.invocation.has_option("--remove-source-files") => Access::MoveAway,
        _ if call.name() == "cp"
            && (call.invocation.has_option("-l") || call.invocation.has_option("-s")) =>
        {
            Access::Use
        }
        _ => Access::Read,
    }
}

/// Where `source` lands inside `directory`.
fn arrival(call: &Call, source: &Arg, directory: &Arg) -> Arg {
    let keeps_path = call.invocation.has_option("--parents") || call.invocation.has_option("--relative");
    let name = |text: &str| match () {
        () if keeps_path => text.trim_start_matches('/').to_owned(),
        // To rsync, `src/` means what is in it.
        () if text.ends_with('/') && call.name() == "rsync" => String::new(),
        () => path::name(text).to_owned(),
    };
    let name = if source.text.contains(UNKNOWN) && source.values().len() == 1 {
        source.with_text(name(&source.text))
    } else {
        source.map(name)
    };
    let mut arrival = Arg { splits: false, ..directory.with_text(directory.text.trim_end_matches('/')) };
    arrival.text.push('/');
    arrival.append(&name);
    arrival
}
