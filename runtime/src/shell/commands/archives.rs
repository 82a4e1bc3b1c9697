//! Archives and patches, which write the files that they name inside.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Call;
use crate::contents::envelope::{self, Header};
use crate::contents::{MemberKind, Unlistable, archive_members, patched_paths};
use crate::files::path;
use crate::programs::{Invocation, Role};
use crate::shell::analysis::{Analysed, Analysis, AnalysisError, Outcome};
use crate::shell::effects::{Access, Run};
use crate::shell::value::{Arg, Content, Sources, Stream, UNKNOWN};

impl Analysis<'_> {
    pub(super) fn tar(&mut self, call: &Call) -> Analysed<Outcome> {
        let words = with_dashes(call);
        let invocation = Rc::new(Invocation::parse(call.program(), &words, &mut || false));
        self.effects.runs[call.id].invocation = invocation.clone();
        let call = &Call { id: call.id, words, invocation: invocation.clone() };
        self.options(call)?;
        for action in invocation
            .options
            .iter()
            .filter(|option| option.name.starts_with("--checkpoint-a"))
            .filter_map(|o| o.value.as_ref())
        {
            if let Some(command) = action.text.strip_prefix("exec=") {
                self.plain_command(call.name(), &action.with_text(command))?;
            }
        }
        let archive = invocation.value("--file").filter(|file| file.text != "-");
        let directory =
            invocation.values(Role::Target).fold(".".to_owned(), |all, next| path::join(&all, &next.text));
        let adds = ["--append", "--update"].iter().any(|name| invocation.has_option(name));
        if adds || invocation.has_option("--create") {
            return self.pack(call, archive, &directory, adds);
        }
        archive.iter().try_for_each(|archive| self.touch(archive, Access::Read, None))?;
        if invocation.has_option("--extract") && !invocation.has_option("--to-stdout") {
            let strip =
                invocation.value("--strip-components").map_or(Some(0), |count| count.text.parse().ok());
            let is_as_listed =
                !invocation.has_option("--transform") && !invocation.has_option("--absolute-names");
            self.unpack(call, archive, &directory, strip.filter(|_| is_as_listed))?;
        }
        Ok(Outcome::unknown())
    }

    fn pack(&mut self, call: &Call, archive: Option<&Arg>, directory: &str, adds: bool) -> Analysed<Outcome> {
        let invocation = &call.invocation;
        if let Some(archive) = archive {
            self.touch(archive, if adds { Access::Modify } else { Access::Overwrite }, None)?;
            self.note_written(
                archive,
                Stream { content: Content::Unknown, sources: Sources::of(call.id..call.id + 1) },
                adds,
            );
        }
        let listed = invocation
            .value("--files-from")
            .map(|list| if list.text == "-" { self.frame.stdin.clone() } else { self.open(list) });
        let listed = listed.map(|stream| self.items(&stream, true));
        let access = if invocation.has_option("--remove-files") { Access::Delete } else { Access::Read };
        // `-C` holds for the files after it, so with one at the end, or several, each place counts.
        let targets: Vec<_> = invocation.values(Role::Target).collect();
        let first_file = call.words.iter().position(|word| Some(word) == invocation.operands.first());
        let is_simple = targets.len() == 1
            && call.words.iter().position(|word| word.text.ends_with(&targets[0].text)) <= first_file;
        let mut places = vec![directory];
        places.extend(
            targets
                .iter()
                .map(|target| target.text.as_str())
                .chain(["."])
                .filter(|_| !is_simple && !targets.is_empty()),
        );
        for place in places {
            self.within(|this| {
                this.frame.directory = this.absolute(place).into();
                invocation
                    .operands
                    .iter()
                    .chain(&listed)
                    .try_for_each(|file| this.touch(file, access, this.filter(call)))
            })?;
        }
        Ok(Outcome::unknown())
    }

    pub(super) fn compress(&mut self, call: &Call) -> Analysed<Outcome> {
        const SUFFIXES: &str = "gz z Z bz bz2 xz lzma zst br lz4";
        let invocation = &call.invocation;
        if ["--stdout", "--list", "--test"].iter().any(|name| invocation.has_option(name)) {
            return self.operands(call);
        }
        for file in &invocation.operands {
            let unpacked = match invocation.value("--suffix") {
                Some(suffix) => file.text.strip_suffix(&suffix.text),
                None => file.text.rsplit_once('.').and_then(|(stem, suffix)| {
                    SUFFIXES.split(' ').any(|known| known == suffix).then_some(stem)
                }),
            };
            unpacked
                .into_iter()
                .try_for_each(|name| self.touch(&file.with_text(name), Access::Modify, None))?;
            if let Some(suffix) = invocation.value("--suffix").filter(|_| unpacked.is_none()) {
                self.touch(&Arg::join([file, suffix], ""), Access::Modify, None)?;
            }
            if invocation.has(Role::Recursive) && !invocation.has_option("--keep") {
                self.touch(file, Access::MoveAway, self.filter(call))?;
            }
        }
        self.operands(call)
    }

    pub(super) fn unzip(&mut self, call: &Call) -> Analysed<Outcome> {
        let invocation = &call.invocation;
        let Some(archive) = invocation.operands.first() else { return Ok(Outcome::unknown()) };
        self.touch(archive, Access::Read, None)?;
        let only_shows = |name: &&str| invocation.option(name).is_some_and(|o| o.role() == Some(Role::Flag));
        if !["-l", "-t", "-p", "-v", "-c", "-z", "-Z"].iter().any(only_shows) {
            let directory = invocation.values(Role::Target).last().map_or(".", |target| &target.text);
            let with_suffix = archive.with_text(format!("{}.zip", archive.text));
            let archive =
                if Path::new(&self.absolute(&with_suffix.text)).is_file() { &with_suffix } else { archive };
            self.unpack(
                call,
                Some(archive),
                directory,
                Some(if invocation.has_option("-j") || call.program().name() == "7z e" {
                    usize::MAX
                } else {
                    0
                }),
            )?;
        }
        Ok(Outcome::unknown())
    }

    /// `python -m zipfile -e ARCHIVE [DIRECTORY]`
    pub(super) fn unpack_named(&mut self, call: &Call, archive: &Arg) -> Analysed<()> {
        self.touch(archive, Access::Read, None)?;
        let directory = call.invocation.operands.first().map_or(".", |directory| &directory.text);
        self.unpack(call, Some(archive), directory, Some(0))
    }

    pub(super) fn unpack_unlisted(&mut self, call: &Call) -> Analysed<()> {
        if call.invocation.has(Role::ListOnly) {
            return Ok(());
        }
        self.extract(".", vec![UNKNOWN.into()], Access::Extract)
    }

    /// `strip` is how many leading components names lose, or `None` if they change in other ways.
    fn unpack(
        &mut self,
        call: &Call,
        archive: Option<&Arg>,
        directory: &str,
        strip: Option<usize>,
    ) -> Analysed<()> {
        let stream = archive.map_or(self.frame.stdin.clone(), |archive| self.open(archive));
        let members = match (&stream.content, strip) {
            (Content::File(file), Some(_)) if self.surroundings.uses_disk && !self.frame.remote => {
                archive_members(Path::new(&**file), self.search_deadline())
            }
            _ => Err(Unlistable::TooLarge),
        };
        let names = match members {
            // A link in the archive can lead later members anywhere.
            Ok(members) if members.iter().all(|member| stays_inside(&member.kind)) => {
                let written = members.iter().filter(|member| member.kind != MemberKind::Directory);
                written
                    .filter_map(|member| strip_components(&member.path.to_string_lossy(), strip.unwrap_or(0)))
                    .collect()
            }
            // Nothing before it in the line can have made the archive, so the command will fail.
            Err(Unlistable::Missing)
                if self.effects.runs[..call.id]
                    .iter()
                    .all(|run| run.invocation.program.reader != crate::programs::Reader::Table) =>
            {
                Vec::new()
            }
            _ if strip == Some(0) && self.is_plain_download(&stream, directory) => {
                let named = call.invocation.operands.iter().map(|member| member.text.clone());
                named
                    .filter(|name| name != directory && archive.is_none_or(|archive| archive.text != *name))
                    .collect()
            }
            _ => vec![UNKNOWN.into()],
        };
        self.extract(directory, names, Access::Extract)
    }

    /// A download that is unpacked in plain sight, in a workspace or in `/tmp`, is no more suspect than a clone.
    fn is_plain_download(&self, archive: &Stream, directory: &str) -> bool {
        let (effects, place) = (&self.effects, path::clean(&self.absolute(directory)));
        let is_in_sight = |root: &PathBuf| {
            let rest = root.to_str().and_then(|root| path::below(root, &place));
            rest.is_some_and(|rest| !rest.split('/').any(|name| name.starts_with('.')))
        };
        let makers = effects.upstream(&archive.sources);
        // `gh release download` and `npm pack` choose the file's name themselves.
        let fetches = |run: &Run| run.words.iter().any(|word| matches!(&*word.text, "download" | "pack"));
        let is_fetched = match &archive.content {
            Content::File(file) if makers.is_empty() => {
                !Path::new(&**file).exists() && effects.runs.iter().any(fetches)
            }
            _ => effects
                .connections
                .iter()
                .filter_map(|connection| connection.run)
                .any(|run| makers.contains(&run)),
        };
        self.surroundings.trusts_downloads
            && is_fetched
            && place != self.surroundings.home
            && (place == "/tmp" || self.surroundings.workspaces.iter().any(is_in_sight))
    }

    fn extract(&mut self, directory: &str, names: Vec<String>, access: Access) -> Analysed<()> {
        self.touch(&Arg::new(directory), Access::List, None)?;
        let paths = names.iter().map(|name| path::join(directory, name.trim_start_matches('/')));
        paths.into_iter().try_for_each(|path| self.touch(&Arg::new(path), access, None))
    }

    /// `apply_patch`, with the patch as its operand or on standard input.
    pub(super) fn envelope(&mut self, call: &Call) -> Analysed<Outcome> {
        let patch = call.words.get(1).cloned().unwrap_or_else(|| self.text_of(&self.frame.stdin.content));
        if patch.text.starts_with(UNKNOWN) {
            self.touch(&Arg::unknown(), Access::Extract, None)?;
        }
        for section in
            envelope::sections(&patch.text).map_err(|_| AnalysisError::TooComplex("its patch is too long"))?
        {
            let access = if section.header == Header::Delete { Access::Delete } else { Access::Modify };
            self.touch(&patch.with_text(envelope::trim(section.path)), access, None)?;
        }
        Ok(Outcome::unknown())
    }

    /// `patch`, `git apply` and `git am`.
    pub(super) fn patch(&mut self, call: &Call) -> Analysed<Outcome> {
        let invocation = &call.invocation;
        let is_git = !invocation.parents.is_empty();
        let (target, files) =
            invocation.operands.split_at(if is_git { 0 } else { invocation.operands.len().min(1) });
        let files: Vec<&Arg> =
            files.iter().chain(invocation.value("--input")).filter(|file| file.text != "-").collect();
        files.iter().try_for_each(|file| self.touch(file, Access::Read, None))?;
        if invocation.has(Role::DryRun)
            || ["--check", "--dry-run", "--stat", "--numstat"].iter().any(|name| invocation.has_option(name))
                && !invocation.has_option("--apply")
        {
            return Ok(Outcome::unknown());
        }
        if let Some(target) = target.first() {
            return self.touch(target, Access::Modify, None).map(|()| Outcome::unknown());
        }
        let mut contents: Vec<Content> = files.iter().map(|file| self.open(file).content).collect();
        contents.extend(files.is_empty().then(|| self.frame.stdin.content.clone()));
        let strip: Option<usize> = invocation.value("-p").and_then(|count| count.text.parse().ok());
        let mut names = Vec::new();
        for content in contents {
            let is_missing = matches!(&content, Content::File(file) if !Path::new(&**file).exists());
            let text = if is_missing { Arg::default() } else { self.text_of(&content) };
            names.extend(text.text.starts_with(UNKNOWN).then(|| UNKNOWN.to_string()));
            for named in patched_paths(&text.text) {
                // Without `-p`, patch tries the name with and without its directories.
                let counts =
                    strip.map_or(if is_git { vec![1] } else { vec![0, 1, usize::MAX] }, |count| vec![count]);
                names.extend(counts.iter().filter_map(|count| {
                    strip_components(&named.path, count.saturating_sub(named.unprefixed.into()))
                }));
            }
        }
        let prefix = invocation.value("--directory").filter(|_| is_git).map_or(".", |prefix| &prefix.text);
        // git reads the paths from the top of the repository.
        let top = self
            .repository()
            .filter(|_| is_git)
            .map(|repository| path::join(&repository.root().to_string_lossy(), prefix));
        let (unknown, known): (Vec<_>, Vec<_>) = names.into_iter().partition(|name| name.contains(UNKNOWN));
        self.extract(top.as_deref().unwrap_or(prefix), unknown, Access::Extract)?;
        self.extract(top.as_deref().unwrap_or(prefix), known, Access::Modify).map(|()| Outcome::unknown())
    }
}

/// `tar xzf FILE` as `tar -x -z -f FILE`.
fn with_dashes(call: &Call) -> Vec<Arg> {
    let Some(letters) = call
        .words
        .get(1)
        .filter(|word| word.text.len() < 32 && word.text.chars().all(|c| c.is_ascii_alphabetic()))
    else {
        return call.words.clone();
    };
    let (mut words, mut rest) = (call.words[..1].to_vec(), call.words[2..].iter().cloned());
    for letter in letters.text.chars() {
        let option = format!("-{letter}");
        let takes_value = call.invocation.spec(&option).is_some_and(|spec| spec.role.takes_value());
        words.push(Arg::new(option));
        words.extend(takes_value.then(|| rest.next()).flatten());
    }
    words.extend(rest);
    words
}

fn stays_inside(kind: &MemberKind) -> bool {
    !matches!(kind, MemberKind::Symlink(target) if target.is_absolute() || target.iter().all(|part| part == ".." || part == ".") || target.iter().any(|part| part.len() > 2 && part.as_encoded_bytes()[0] == b'.'))
}

/// `usize::MAX` keeps only the last component.
fn strip_components(name: &str, count: usize) -> Option<String> {
    if count >= usize::MAX - 1 {
        return Some(path::name(name).into());
    }
    let kept: Vec<&str> = name.split('/').filter(|component| !component.is_empty()).skip(count).collect();
    (!kept.is_empty()).then(|| kept.join("/"))
}
