//! git commands whose effects depend on more than their words.

use std::path::Path;
use std::rc::Rc;

use super::Call;
use super::environment::Meaning;
use crate::files::{Filter, Ignoring, Naming, Selection, Test, path};
use crate::fold::fold;
use crate::git::{Repository, Status};
use crate::programs::{Invocation, Reader, Role};
use crate::shell::analysis::{Analysed, Analysis, Outcome};
use crate::shell::effects::{Access, Rewrite};
use crate::shell::value::{Arg, Content, UNKNOWN, is_known};
use crate::wildcard;

/// Settings whose value git runs.
const COMMANDS: &str = "core.pager core.editor core.sshcommand core.askpass core.gitproxy core.fsmonitor pager.* \
    sequence.editor diff.external diff.*.command diff.*.textconv difftool.*.cmd mergetool.*.cmd merge.*.driver \
    filter.*.clean filter.*.smudge filter.*.process gpg.program gpg.*.program interactive.difffilter \
    remote.*.uploadpack remote.*.receivepack uploadpack.packobjectshook core.alternaterefscommand \
    browser.*.cmd man.*.cmd trailer.*.cmd trailer.*.command hook.*.command";

/// Settings that make git run or load something less direct.
const LOADERS: &str = "alias.* include.path includeif.* core.hookspath init.templatedir protocol.allow \
    protocol.ext.allow submodule.*.update credential.helper credential.*.helper";

const EDITS: [Status; 3] = [Status::Modified, Status::Missing, Status::Staged];

fn is_among(patterns: &str, key: &str) -> bool {
    patterns.split_whitespace().any(|pattern| wildcard::matches(pattern, &fold(key)))
}

/// `+ref` forces and `:ref` deletes, as the options do.
pub(super) fn imply_push_options(invocation: &mut Invocation) {
    for (mark, option) in [('+', "--force"), (':', "--delete")] {
        if invocation.operands.iter().any(|refspec| refspec.text.len() > 1 && refspec.text.starts_with(mark))
        {
            invocation.imply(option);
        }
    }
    let forces =
        |setting: &Arg| is_among("remote.*.mirror remote.*.mirror=[ty1]* remote.*.push=+*", &setting.text);
    if invocation.has_option("--mirror") || invocation.values(Role::GitSetting).any(forces) {
        invocation.imply("--force");
    }
}

impl Analysis<'_> {
    pub(super) fn repository(&self) -> Option<Repository> {
        let is_here = self.surroundings.uses_disk && !self.frame.remote && is_known(&self.frame.directory);
        let directory = std::fs::canonicalize(&*self.frame.directory).ok().filter(|_| is_here)?;
        Repository::discover(&directory, self.home(), self.surroundings.deadline)
    }

    /// `git -c key=value`
    pub(super) fn git_setting(&mut self, setting: &Arg) -> Analysed<()> {
        let (key, value) = setting.text.split_once('=').unwrap_or((&setting.text, ""));
        let value = setting.with_text(value);
        if matches!(&*value.text, "" | "true" | "false" | "/dev/null") && !key.contains(UNKNOWN) {
            Ok(())
        } else if is_among(COMMANDS, key) {
            self.setting(key, Meaning::Command, &value)
        } else if let Some(code) = value.text.strip_prefix('!').filter(|_| is_among(LOADERS, key)) {
            self.shell_code(key, &value.with_text(code), &[]).map(drop)
        } else if key.contains(UNKNOWN) || is_among(LOADERS, key) {
            self.unknown_command()
        } else {
            Ok(())
        }
    }

    pub(super) fn git_config(&mut self, call: &Call) -> Analysed<Outcome> {
        let invocation = &call.invocation;
        let operands = invocation.operands.as_slice();
        let only_reads = invocation
            .options
            .iter()
            .any(|option| option.name.starts_with("--get") || option.name.starts_with("--unset"));
        let ([_, key, value, ..] | [key, value, ..]) =
            (if operands.first().is_some_and(|word| word.text == "set") {
                operands
            } else {
                &operands[..operands.len().min(2)]
            })
        else {
            return Ok(Outcome::unknown());
        };
        let is_harmless = matches!(&*value.text, "" | "true" | "false" | "store" | "cache" | "osxkeychain");
        if only_reads || is_harmless {
            return Ok(Outcome::unknown());
        }
        self.git_setting(&Arg::join([key, value], "="))?;
        // Unlike `-c`, this lasts: it is code for every later git command.
        if is_among("alias.* core.sshcommand", &key.text) {
            self.opaque_code("git config", &value.sources);
        }
        Ok(Outcome::unknown())
    }

    /// `git NAME` where the name has no row: an alias, or a program of its own.
    pub(super) fn git_alias(&mut self, call: &Call) -> Analysed<Outcome> {
        let Some(name) = call.invocation.operands.first() else { return Ok(Outcome::unknown()) };
        let at = call.words.iter().rposition(|word| word == name).unwrap_or(0);
        let given = call
            .invocation
            .values(Role::GitSetting)
            .find_map(|s| s.text.strip_prefix(&format!("alias.{}=", name.text)).map(String::from));
        let stored = || Some(self.repository()?.alias(&name.text).ok()??.to_owned());
        let Some(body) = given.or_else(stored) else {
            let operands = &call.invocation.operands[1..];
            return operands
                .iter()
                .try_for_each(|word| self.anything(call, word))
                .map(|()| Outcome::unknown());
        };
        let key = format!("git alias {}", name.text);
        if self.calls.contains(&key) {
            return Ok(Outcome::unknown());
        }
        self.calls.push(key);
        let code = body.strip_prefix('!').map_or_else(|| format!("git {body}"), String::from);
        let outcome = self.child_shell(&[], |this| this.alias_code(&code, call.words[at + 1..].into()));
        self.calls.pop();
        outcome
    }

    /// The URLs behind a remote's name. They are looked up only if something asks for hosts.
    pub(super) fn remote_urls(&self, call: &Call, remote: &str) -> Vec<String> {
        let repository = self.surroundings.wants_hosts.then(|| self.repository()).flatten();
        let urls = repository.filter(|_| is_known(remote)).map(|repository| match call.program().reader {
            Reader::GitPush => repository.push_urls(remote),
            _ => repository.fetch_url(remote).map(|url| vec![url]),
        });
        urls.map_or_else(|| vec![remote.into()], |urls| urls.unwrap_or_else(|_| vec![UNKNOWN.into()]))
    }

    /// A `git push`, `pull` or `fetch` that names no remote uses the branch's own.
    pub(super) fn default_remote(&mut self, call: &Call) -> Analysed<()> {
        let Some(repository) = self.surroundings.wants_hosts.then(|| self.repository()).flatten() else {
            return Ok(());
        };
        let branch = repository.current_branch().ok().flatten().unwrap_or_default();
        let keys = [
            format!("branch.{branch}.pushremote"),
            "remote.pushdefault".into(),
            format!("branch.{branch}.remote"),
        ];
        let keys = &keys[if call.program().reader == Reader::GitPush { 0 } else { 2 }..];
        let remote = keys.iter().find_map(|key| repository.setting(key).ok().flatten()).unwrap_or("origin");
        self.address(call, Role::Remote, &Arg::new(remote))
    }

    /// An operand of `git show` and its kin: `REV:path`, a path, or a revision.
    pub(super) fn revision(&mut self, word: &Arg) -> Analysed<()> {
        let in_tree = word.text.split_once(':').map(|(_, rest)| match rest.as_bytes() {
            [b'0'..=b'3', b':', ..] => &rest[2..],
            _ => rest,
        });
        match in_tree {
            Some(file) if file.is_empty() || file.starts_with(['/', '(', '!', '^']) => Ok(()),
            Some(file) if file.starts_with("./") || file.starts_with("../") => {
                self.touch(&word.with_text(file), Access::Read, None)
            }
            Some(file) => self.touch(&word.with_text(path::join(&self.top(), file)), Access::Read, None),
            // What git itself prints into this place is a commit.
            None if !word.sources.is_empty()
                && word.sources.runs().all(|id| self.effects.runs[id].name() == "git")
                && word.origin == Default::default()
                && word.known().is_none() =>
            {
                Ok(())
            }
            None if word.known().is_some_and(|text| {
                !text.contains(['.', '/']) || text.contains("..") && !text.contains("../")
            }) && !Path::new(&self.absolute(&word.text)).exists() =>
            {
                Ok(())
            }
            None => self.touch(word, Access::Read, None),
        }
    }

    /// The top of the working tree, or the current directory if there is none.
    pub(super) fn top(&self) -> String {
        self.repository()
            .map_or_else(|| self.frame.directory.to_string(), |r| r.root().to_string_lossy().into())
    }

    /// A path as git takes it: wildcards cross directories, and `:/` starts from the top.
    pub(super) fn pathspec(&mut self, word: &Arg, access: Access, below: Option<Rc<Filter>>) -> Analysed<()> {
        let text = word.text.as_str();
        if text.starts_with(":!") || text.starts_with(":^") || text.starts_with(":(exclude") {
            return Ok(());
        }
        if let Some(magic) = text.strip_prefix(':') {
            let rest = magic.strip_prefix('/').unwrap_or("");
            return self.pathspec(&word.with_text(path::join(&self.top(), rest)), access, below);
        }
        let has_wildcard = word.known().is_some() && text.contains(['*', '?', '[']);
        if has_wildcard && access == Access::Delete {
            let names = self.git_files(std::slice::from_ref(word), true);
            return self.touch(&self.text_of(&names), access, None);
        }
        let Some(filter) = below.as_deref().filter(|_| has_wildcard) else {
            return self.touch(word, access, below);
        };
        let test = Test::selecting(Test::path(format!("*{}", text.trim_start_matches("./"))), Vec::new());
        self.touch(&word.with_text("."), access, Some(Rc::new(Filter { test: Some(test), ..filter.clone() })))
    }

    /// The files below the current directory that `paths` may select; all of them if there are no paths.
    fn git_files(&self, paths: &[Arg], all: bool) -> Content {
        let is_below = |text: &str| !text.starts_with([':', '/']) && !text.contains("..");
        if !paths.iter().all(|path| path.known().is_some_and(is_below)) || self.repository().is_none() {
            return Content::Unknown;
        }
        let cleaned = paths.iter().map(|word| path::clean(&format!("/{}", word.text)));
        let tests =
            cleaned.flat_map(|path| [format!(".{path}"), format!(".{}/*", path.trim_end_matches('/'))]);
        let wanted = Test::Any(tests.map(Test::path).collect());
        let test = (!paths.is_empty()).then(|| Test::selecting(wanted, Vec::new()));
        let filter = Rc::new(Filter { ignoring: Ignoring::Untracked, test, ..Filter::default() });
        let starts = vec![(self.frame.directory.to_string(), ".".into())];
        Content::Names { selection: Rc::new(Selection { starts, filter, naming: Naming::Files }), all }
    }

    pub(super) fn git_ls_files(&mut self, call: &Call) -> Analysed<Outcome> {
        let invocation = &call.invocation;
        self.operands(call)?;
        // Other options change which repository is listed, or how.
        let is_plain = |name: &str| ["-z", "-c", "--cached", "-m", "--modified"].contains(&name);
        Ok(Outcome::printing(match invocation.options.iter().all(|option| is_plain(&option.name)) {
            true => self.git_files(&invocation.operands, false),
            false => Content::Unknown,
        }))
    }

    fn rewrite(
        &mut self,
        call: &Call,
        paths: Option<&[Arg]>,
        undoes: &[Status],
        revision: Option<&Arg>,
    ) -> Analysed<Outcome> {
        paths.into_iter().flatten().try_for_each(|path| self.touch(path, Access::List, None))?;
        // No repository that is found from here says what another working tree would get.
        if call.invocation.has_option("--work-tree") || self.state.variables.contains_key("GIT_WORK_TREE") {
            self.touch(&Arg::unknown(), Access::Extract, None)?;
        }
        // git's own wildcards and magic are taken for the whole tree.
        let is_plain = |paths: &&[Arg]| {
            paths
                .iter()
                .flat_map(Arg::values)
                .all(|p| is_known(&p) && !p.starts_with(':') && !p.contains(['*', '?', '[']))
        };
        let paths = paths.filter(is_plain).map(|paths| {
            paths.iter().flat_map(Arg::values).map(|p| path::clean(&self.absolute(&p))).collect()
        });
        let revision = revision.map(|word| word.text.clone()).filter(|text| text != "HEAD");
        let keeps = call.program().reader == Reader::GitStash;
        self.has_removed = true;
        self.effects.rewrites.push(Rewrite {
            paths,
            directory: self.frame.directory.clone(),
            undoes: undoes.into(),
            revision,
            keeps,
            run: call.id,
        });
        Ok(Outcome::unknown())
    }

    pub(super) fn git_clean(&mut self, call: &Call) -> Analysed<Outcome> {
        let invocation = &call.invocation;
        let undoes: &[Status] = match () {
            () if invocation.has_option("--dry-run") => return Ok(Outcome::unknown()),
            () if invocation.has_option("-X") => &[Status::Ignored],
            () if invocation.has_option("-x") => &[Status::Untracked, Status::Ignored],
            () => &[Status::Untracked],
        };
        let here = [Arg::new(".")];
        self.rewrite(
            call,
            Some(if invocation.operands.is_empty() { &here } else { &invocation.operands }),
            undoes,
            None,
        )
    }

    pub(super) fn git_stash(&mut self, call: &Call) -> Analysed<Outcome> {
        let invocation = &call.invocation;
        let (verb, rest) =
            invocation.operands.split_first().map_or(("push", &[][..]), |(verb, rest)| (&verb.text, rest));
        let mut undoes = EDITS.to_vec();
        undoes.extend(
            ["--include-untracked", "--all"]
                .iter()
                .any(|name| invocation.has_option(name))
                .then_some(Status::Untracked),
        );
        undoes.extend(invocation.has_option("--all").then_some(Status::Ignored));
        match verb {
            "list" | "show" | "drop" | "clear" | "create" | "store" => Ok(Outcome::unknown()),
            // What this very line stashed has been judged already.
            "pop" | "apply" | "branch" if self.effects.rewrites.iter().any(|rewrite| rewrite.keeps) => {
                Ok(Outcome::unknown())
            }
            "pop" | "apply" | "branch" => {
                let entry =
                    rest.last().filter(|_| verb != "branch" || rest.len() > 1).map_or("0", |word| &word.text);
                let revision =
                    if entry.parse::<u32>().is_ok() { format!("stash@{{{entry}}}") } else { entry.into() };
                self.rewrite(call, None, &[], Some(&Arg::new(revision)))
            }
            "push" => self.rewrite(call, Some(rest).filter(|paths| !paths.is_empty()), &undoes, None),
            _ => self.rewrite(call, None, &undoes, None),
        }
    }

    pub(super) fn git_reset(&mut self, call: &Call) -> Analysed<Outcome> {
        let (invocation, revision) = (&call.invocation, call.invocation.operands.first());
        match () {
            () if invocation.has_option("--hard") => self.rewrite(call, None, &EDITS, revision),
            () if invocation.has_option("--merge") || invocation.has_option("--keep") => {
                self.rewrite(call, None, &[], revision)
            }
            () => Ok(Outcome::unknown()),
        }
    }

    pub(super) fn git_checkout(&mut self, call: &Call) -> Analysed<Outcome> {
        let (invocation, operands) = (&call.invocation, call.invocation.operands.as_slice());
        let after_separator = call.words.iter().rev().position(|word| word.text == "--");
        let is_path = |word: &Arg| {
            word.text.contains('*')
                || word.known().is_some()
                    && Path::new(&self.absolute(&word.text)).exists()
                    && !self.repository().is_some_and(|r| r.is_revision(&word.text).unwrap_or(false))
        };
        let paths = match (after_separator, operands) {
            (Some(count), _) => count.min(operands.len()),
            (None, [first, ..]) if is_path(first) => operands.len(),
            (None, _) => operands.len().saturating_sub(1),
        };
        let (revision, paths) = operands.split_at(operands.len() - paths);
        let is_forced = invocation.has_option("--force") || invocation.has_option("--discard-changes");
        match (revision.first(), paths) {
            (_, []) if is_forced => self.rewrite(call, None, &EDITS, None),
            (_, []) => Ok(Outcome::unknown()),
            (None, paths) => self.rewrite(call, Some(paths), &EDITS[..2], None),
            (revision, paths) => self.rewrite(call, Some(paths), &EDITS, revision),
        }
    }

    pub(super) fn git_restore(&mut self, call: &Call) -> Analysed<Outcome> {
        let invocation = &call.invocation;
        let (staged, worktree) = (invocation.has_option("--staged"), invocation.has_option("--worktree"));
        if staged && !worktree {
            return Ok(Outcome::unknown());
        }
        let paths = Some(invocation.operands.as_slice()).filter(|paths| !paths.is_empty());
        self.rewrite(call, paths, if staged { &EDITS } else { &EDITS[..2] }, invocation.value("--source"))
    }
}
