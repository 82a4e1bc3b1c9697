//! Gives each option and operand the effect that its role in the program table stands for.

use std::rc::Rc;

use super::Call;
use crate::files::{Naming, Selection, path};
use crate::programs::{Given, Language, Role, Trait, WordKind};
use crate::shell::analysis::{Analysed, Analysis, Outcome};
use crate::shell::effects::{Access, RunKind};
use crate::shell::value::{Arg, Content, NUMBER, Sources, Stream};

impl Analysis<'_> {
    pub(super) fn options(&mut self, call: &Call) -> Analysed<()> {
        // A directory on another machine is entered only by the command that runs there.
        if !call.is(Trait::Remote) {
            self.enter_directories(call)?;
        }
        for Given { spec, name, value } in &call.invocation.options {
            match (spec, value) {
                (Some(spec), Some(value)) => self.apply(call, spec.role, value)?,
                (Some(spec), None) if spec.role == Role::Unknown => self.unknown_command()?,
                (Some(spec), None) if spec.role == Role::Unpacks => self.unpack_unlisted(call)?,
                (Some(spec), None) if spec.role == Role::InputList => {
                    self.operand_list(call, &Arg::new("-"))?
                }
                // What is installed goes there; nothing below it is read.
                (None, Some(value)) if name == "--prefix" => self.touch(value, Access::Use, None)?,
                // In `-xyz` the letters are more likely options than a path, unless there is such a file.
                (None, Some(value)) if name.starts_with("--") || self.looks_like_path(value) => {
                    self.apply(call, Role::Use, value)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// More operands, one a line, in a file or on standard input.
    fn operand_list(&mut self, call: &Call, list: &Arg) -> Analysed<()> {
        let mut stream = if list.text == "-" { self.frame.stdin.clone() } else { self.open(list) };
        self.file_option(call, Role::OperandList, list)?;
        if let Content::File(_) = stream.content {
            stream.content = Content::text(self.text_of(&stream.content));
        }
        let (items, role) = (self.items(&stream, true), call.invocation.operand_role(usize::MAX / 2));
        items.values().into_iter().try_for_each(|item| self.apply(call, role, &items.with_text(item)))
    }

    pub(super) fn enter_directories(&mut self, call: &Call) -> Analysed<()> {
        for directory in call.invocation.values(Role::Chdir) {
            self.touch(directory, Access::List, None)?;
            self.frame.directory = self.absolute(&directory.text).into();
            self.frame.directory_is_possible |= directory.possible;
        }
        // Started outside the working tree that it is given, git works from that tree's top.
        if let Some(tree) = call.invocation.value("--work-tree") {
            let top = path::clean(&self.absolute(&tree.text));
            if tree.known().is_some() && !path::is_within(&top, &path::clean(&self.frame.directory)) {
                self.frame.directory = top.into();
            }
        }
        Ok(())
    }

    pub(super) fn operands(&mut self, call: &Call) -> Analysed<Outcome> {
        let invocation = &call.invocation;
        // These options say what the operands are.
        if invocation.has(Role::Archive) || invocation.has(Role::Package) {
            return Ok(Outcome::unknown());
        }
        let mut paths = Vec::new();
        for (position, operand) in invocation.operands.iter().enumerate() {
            let (role, rest) = (invocation.operand_role(position), &invocation.operands[position..]);
            match role {
                Role::Run | Role::Joined => return self.launch(call, role, rest),
                Role::Script => return self.script(call, rest),
                Role::Code => return self.code_operand(call, rest),
                Role::Chdir => {
                    self.touch(operand, Access::List, None)?;
                    self.frame.directory = self.absolute(&operand.text).into();
                }
                _ => self.apply(call, role, operand)?,
            }
            // Unquoted, it may hold the next operand too.
            if operand.splits
                && matches!(role, Role::Pattern | Role::Text)
                && is_path(invocation.operand_role(position + 1))
            {
                self.apply(call, invocation.operand_role(position + 1), operand)?;
            }
            paths.extend(is_path(role).then_some(operand));
        }
        if invocation.operands.is_empty() && invocation.operand_role(0) == Role::Remote {
            self.default_remote(call)?;
        }
        self.implicit(call)?;
        if invocation.has_option("--show-toplevel") && invocation.operands.is_empty() {
            return Ok(Outcome::printing(Content::text(Arg::new(self.top()))));
        }
        let takes_directory = paths.is_empty() && self.takes_working_directory(call);
        let here =
            Arg::new(if takes_directory && invocation.program.name() == "git add" { ":/" } else { "." });
        if takes_directory {
            self.apply(call, invocation.operand_role(usize::MAX / 2), &here)?;
            paths.push(&here);
        }
        if let Some(host) =
            invocation.parents.iter().chain([&invocation.program]).find_map(|row| row.service())
        {
            let sends = invocation.has(Role::Upload)
                || invocation.operand_role(1) == Role::Upload
                || invocation.has(Role::Data);
            self.connect(host, &Arg::new(host), sends);
        }
        self.without_command(call)?;
        self.sql_input(call)?;
        self.downloads(call)?;
        Ok(Outcome::printing(self.output(call, &paths)))
    }

    /// What the row says that the program does without being told.
    fn implicit(&mut self, call: &Call) -> Analysed<()> {
        let invocation = &call.invocation;
        if let Some(file) = call
            .program()
            .shows()
            .filter(|_| !invocation.has_option("--env-file") && !invocation.has(Role::ListOnly))
        {
            let file = self.with_home(file);
            if self.surroundings.uses_disk && std::path::Path::new(&self.absolute(&file)).is_file() {
                self.touch(&Arg { possible: true, ..Arg::new(file) }, Access::Read, None)?;
            }
        }
        let mut words: Vec<Arg> = call.program().runs().map(Arg::new).collect();
        if !words.is_empty() {
            let others = call
                .words
                .iter()
                .zip(&invocation.kinds)
                .skip(1)
                .filter(|(_, kind)| **kind == WordKind::Other);
            words.extend(others.map(|(word, _)| word.clone()).skip_while(|word| word.text == "--"));
            self.spawn(words, RunKind::Implied)?;
        }
        Ok(())
    }

    fn takes_working_directory(&self, call: &Call) -> bool {
        let invocation = &call.invocation;
        let searches_input = call.program().operand_role(0) == Role::Pattern
            && self.frame.stdin.content != Content::Nothing
            && !invocation.has(Role::Recursive);
        if call.is(Trait::GitIgnores) && !call.is(Trait::DefaultsToCwd) {
            return invocation.has_option("--all") || invocation.has_option("--update");
        }
        call.is(Trait::DefaultsToCwd)
            && !searches_input
            && (!call.is(Trait::Shallow) || call.is(Trait::PrintsNames) || invocation.has(Role::Recursive))
    }

    fn output(&mut self, call: &Call, paths: &[&Arg]) -> Content {
        let invocation = &call.invocation;
        let lists = call.is(Trait::PrintsNames) || invocation.has(Role::ListOnly);
        if (lists || invocation.has(Role::Names))
            && !paths.is_empty()
            && paths.iter().all(|p| p.known().is_some())
        {
            let is_flat = lists && call.is(Trait::Shallow);
            let mut filter = self.filter(call).map(Rc::unwrap_or_clone).unwrap_or_default();
            if is_flat {
                (filter.max_depth, filter.skips_hidden) = (
                    Some(1),
                    !invocation.has(Role::Hidden)
                        && !invocation.has_option("-a")
                        && !invocation.has_option("-A"),
                );
            }
            let naming = match () {
                () if is_flat && invocation.has_option("-d") => {
                    return Content::text(Arg::join(paths.iter().copied(), "\n"));
                }
                () if is_flat && invocation.has(Role::Recursive) => return Content::Unknown,
                () if is_flat => Naming::Entries,
                () => Naming::Files,
            };
            let starts = paths.iter().map(|path| (self.absolute(&path.text), path.text.clone())).collect();
            return Content::Names {
                selection: Rc::new(Selection { starts, filter: Rc::new(filter), naming }),
                all: is_flat,
            };
        }
        match &self.frame.stdin.content {
            _ if call.is(Trait::PrintsNumber) && paths.is_empty() => Content::text(Arg::new(NUMBER)),
            _ if call.is(Trait::PrintsWord) => {
                Content::text(Arg { possible: true, ..Arg::new(format!("word{NUMBER}")) })
            }
            Content::Names { selection, .. }
                if call.is(Trait::Filter) && paths.is_empty() && !invocation.has_option("-o") =>
            {
                let mut filter = (*selection.filter).clone();
                filter.sieves.extend(super::reach::sieve(call));
                let (starts, naming) = (selection.starts.clone(), selection.naming);
                Content::Names {
                    selection: Rc::new(Selection { starts, filter: Rc::new(filter), naming }),
                    all: false,
                }
            }
            _ => Content::Unknown,
        }
    }

    pub(super) fn apply(&mut self, call: &Call, role: Role, value: &Arg) -> Analysed<()> {
        if call.program().language == Language::Javascript && role == Role::Read {
            self.data_url(call, value);
        }
        match role {
            Role::OperandList => self.operand_list(call, value),
            Role::OptionFile => self.option_file(call, value),
            Role::Archive => self.unpack_named(call, value),
            Role::Package | Role::Image => self.packaged_program(call, role, value),
            Role::Manifests if value.text == "-" => Ok(()),
            Role::Manifests => self.touch(value, Access::Read, Some(super::reach::manifests(call))),
            Role::List | Role::LinkSource => self.touch(value, Access::List, None),
            Role::Read | Role::Modify | Role::Write | Role::Delete => self.path(call, role, value),
            Role::Use | Role::Bind => self.anything(call, value),
            Role::NamedFile => self.touch(value, Access::Read, None),
            Role::Import => {
                if !value.text.chars().all(|c| c.is_ascii_alphanumeric() || "_:=,-.".contains(c)) {
                    self.opaque_code(call.name(), &value.sources);
                }
                Ok(())
            }
            Role::PatternFile | Role::Loader | Role::Upload => self.file_option(call, role, value),
            Role::Script => self.script(call, std::slice::from_ref(value)).map(drop),
            Role::Code => self.code_option(call, value),
            Role::Shell => self.launching(call, |this| this.shell_code(call.name(), value, &[])).map(drop),
            Role::Command => self.command_option(call, value),
            Role::Unknown => self.unknown_command(),
            Role::Env => self.environment_word(value),
            Role::Url | Role::Host | Role::Remote => self.address(call, role, value),
            Role::Data => self.data(value),
            Role::Sql => self.sql_word(call, value),
            Role::SqlFile => self.sql_file(call, value),
            Role::Volume | Role::Mount => self.mount(role, value),
            Role::SshOption => self.ssh_option(call, value),
            Role::GitSetting => self.git_setting(value),
            Role::Revision if call.invocation.has(Role::NoIgnore) => self.path(call, Role::Read, value),
            Role::Revision => self.revision(value),
            _ => Ok(()),
        }
    }

    fn path(&mut self, call: &Call, role: Role, value: &Arg) -> Analysed<()> {
        let invocation = &call.invocation;
        let is_operand = !invocation
            .options
            .iter()
            .any(|option| option.value.as_ref().is_some_and(|v| std::ptr::eq(v, value)));
        let access = match role {
            Role::Read if is_operand && invocation.has(Role::ListOnly) => Access::List,
            Role::Read if is_operand && invocation.has(Role::InPlace) => Access::Modify,
            Role::Read => Access::Read,
            _ if invocation.has(Role::DryRun) => Access::List,
            Role::Write if !invocation.has(Role::Append) => Access::Overwrite,
            Role::Delete => Access::Delete,
            _ => Access::Modify,
        };
        if value.text == "-" && access != Access::Delete {
            return Ok(());
        }
        if role == Role::Write && access != Access::List {
            let content = if call.program().name() == "tee" {
                self.frame.stdin.content.clone()
            } else {
                Content::Unknown
            };
            self.note_written(
                value,
                Stream { content, sources: Sources::of(call.id..call.id + 1) },
                access == Access::Modify,
            );
        }
        let below = if role == Role::Write || access == Access::List { None } else { self.filter(call) };
        if call.is(Trait::GitIgnores) || call.is(Trait::Tracked) {
            return self.pathspec(value, access, below);
        }
        self.touch(value, access, below)
    }

    fn file_option(&mut self, call: &Call, role: Role, value: &Arg) -> Analysed<()> {
        if role == Role::Loader {
            self.opaque_code(call.name(), &value.sources);
        }
        if value.text == "-" {
            Ok(())
        } else if role == Role::Upload && call.program().operand_role(0) == Role::Url {
            self.touch(&super::network::without_sets(value), Access::Read, self.filter(call))
        } else {
            self.touch(value, Access::Read, self.filter(call).filter(|_| role == Role::Upload))
        }
    }
}

fn is_path(role: Role) -> bool {
    matches!(role, Role::List | Role::Read | Role::Use | Role::Modify | Role::Write | Role::Delete)
}
