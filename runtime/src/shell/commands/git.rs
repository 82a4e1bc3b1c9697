//! git's settings, aliases and remotes.

use super::Call;
use super::environment::Meaning;
use crate::fold::fold;
use crate::git::Repository;
use crate::programs::{Invocation, Reader, Role};
use crate::shell::analysis::{Analysed, Analysis, Outcome};
use crate::shell::value::{Arg, UNKNOWN, is_known};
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
}
