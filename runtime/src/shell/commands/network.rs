//! The hosts that a command connects to.

use std::net::Ipv4Addr;

use super::Call;
use super::environment::Meaning;
use crate::files::path;
use crate::fold::fold;
use crate::programs::{Reader, Role, Trait};
use crate::shell::analysis::{Analysed, Analysis};
use crate::shell::effects::{Access, Connection};
use crate::shell::value::{Arg, Content, Sources, Stream, UNKNOWN};

/// The host of a URL or of `[user@]host[:port or path]`, as network rules spell it.
pub fn host_of(address: &str) -> Option<String> {
    let address = address.trim().replace(['\t', '\n', '\r'], "");
    let is_scheme = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "+-.:".contains(c));
    let rest = match address.split_once(":/") {
        Some((scheme, rest))
            if rest.starts_with('/') && is_scheme(scheme) || matches!(scheme, "http" | "https") =>
        {
            rest.trim_start_matches('/')
        }
        _ => &address,
    };
    let authority = rest.split(['/', '?', '#']).next()?;
    // Programs disagree on where a backslash ends the host.
    if authority.contains('\\') {
        return Some(UNKNOWN.into());
    }
    let host = authority.rsplit('@').next()?;
    let host = match host.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next()?,
        None => host.split(':').next()?,
    };
    // curl expands braces and ranges in a URL itself.
    if host.contains(['{', '[']) {
        return Some(UNKNOWN.into());
    }
    let decoded = percent_encoding::percent_decode_str(host).decode_utf8_lossy();
    let host = fold(&unicode_normalization::UnicodeNormalization::nfkc(&*decoded).collect::<String>())
        .replace('。', ".");
    let host = host.trim_end_matches('.');
    (!host.is_empty())
        .then(|| numeric_address(host).map_or_else(|| host.into(), |address| address.to_string()))
}

/// `0x7f.1` and `2130706433` are other ways to write `127.0.0.1`.
fn numeric_address(host: &str) -> Option<Ipv4Addr> {
    let number = |part: &str| match part.strip_prefix("0x") {
        Some(hex) => u32::from_str_radix(hex, 16).ok(),
        None => u32::from_str_radix(part, if part.starts_with('0') { 8 } else { 10 }).ok(),
    };
    let parts: Vec<u32> = host.split('.').map(number).collect::<Option<_>>()?;
    let (last, leading) = parts.split_last()?;
    if leading.len() > 3
        || leading.iter().any(|&part| part > 255)
        || u64::from(*last) >> (32 - 8 * leading.len()) != 0
    {
        return None;
    }
    Some(leading.iter().zip([24, 16, 8]).fold(*last, |all, (part, shift)| all | part << shift).into())
}

/// curl expands `{a,b}` and `[a-z]` itself, so from the first of them on a path is unknown.
pub(super) fn without_sets(file: &Arg) -> Arg {
    match file.text.split_once(['{', '[']) {
        Some((fixed, _)) => file.with_text(format!("{fixed}{UNKNOWN}")),
        None => file.clone(),
    }
}

impl Analysis<'_> {
    pub fn connect(&mut self, host: &str, address: &Arg, sends: bool) {
        if let Some(host) =
            host_of(host).filter(|_| !host.contains("::")).or_else(|| (!host.is_empty()).then(|| host.into()))
        {
            self.effects.connections.push(Connection {
                host,
                address: address.clone(),
                sends,
                run: self.frame.parent,
            });
        }
    }

    pub(super) fn address(&mut self, call: &Call, role: Role, value: &Arg) -> Analysed<()> {
        let invocation = &call.invocation;
        let is_body = |option: &crate::programs::Given| {
            option.role() == Some(Role::Data) && !matches!(&*option.name, "-H" | "--header")
        };
        let sends = invocation.options.iter().any(is_body)
            || invocation.has(Role::Upload)
            || call.program().reader == Reader::GitPush
            || call.is(Trait::SendsInput) && self.frame.stdin.content != Content::Nothing;
        for text in value.values() {
            let addresses =
                if role == Role::Remote { self.remote_urls(call, &text) } else { vec![text.into_owned()] };
            for address in addresses {
                let is_local = role == Role::Remote && !address.contains([':', UNKNOWN])
                    || address.starts_with(['/', '.']);
                match path::from_file_url(&address) {
                    Some(file) => self.touch(
                        &without_sets(&value.with_text(file)),
                        if sends { Access::Use } else { Access::Read },
                        Some(Default::default()),
                    )?,
                    None if is_local => self.touch(&value.with_text(address), Access::List, None)?,
                    None => {
                        let host = host_of(&address).unwrap_or_default();
                        self.connect(&host, &value.with_text(address), sends);
                    }
                }
            }
        }
        Ok(())
    }

    /// Notes what a downloader saves when it is not told a file's name.
    pub(super) fn downloads(&mut self, call: &Call) -> Analysed<()> {
        let invocation = &call.invocation;
        let directory = invocation.values(Role::Target).last().map_or(".", |target| &target.text);
        if invocation.has(Role::Target) && call.program().operand_role(0) == Role::Url {
            for file in invocation.values(Role::Write) {
                self.apply(call, Role::Write, &file.with_text(path::join(directory, &file.text)))?;
            }
        }
        if !(call.is(Trait::SavesDownload) && !invocation.has(Role::Write)
            || invocation.has_option("--remote-name")
            || invocation.has_option("--remote-name-all"))
        {
            return Ok(());
        }
        for url in invocation.operands.iter().chain(invocation.values(Role::Url)) {
            let name = path::name(url.text.split(['?', '#']).next().unwrap_or_default());
            let file = url.with_text(path::join(directory, name));
            self.note_written(
                &file,
                Stream { content: Content::Unknown, sources: Sources::of(call.id..call.id + 1) },
                false,
            );
            if file.known().is_some() {
                self.touch(&file, Access::Modify, None)?;
            }
        }
        Ok(())
    }

    /// Data to send, which may name a file as `@file`, `name=@file`, `name=<file` or `name@file`.
    pub(super) fn data(&mut self, value: &Arg) -> Analysed<()> {
        let text = &value.text;
        let is_name = |name: &str| {
            name.trim_end_matches(['=', ':']).chars().all(|c| c.is_alphanumeric() || "_-.[]".contains(c))
        };
        let file = text
            .split_once('@')
            .or(text.split_once("=<"))
            .filter(|(name, _)| is_name(name))
            .map(|(_, file)| file);
        // A form field may name several files, with commas between.
        let several = file.filter(|list| list.contains(',')).into_iter().flat_map(|list| list.split(','));
        let files = file.into_iter().chain(several).filter_map(|file| file.split(';').next());
        files
            .map(|file| file.trim_matches('"'))
            .filter(|file| *file != "-")
            .try_for_each(|file| self.touch(&value.with_text(self.with_home(file)), Access::Read, None))
    }

    /// `-o Key=value` or `-o 'Key value'`.
    pub(super) fn ssh_option(&mut self, call: &Call, option: &Arg) -> Analysed<()> {
        let (key, value) =
            option.text.trim_start().split_once(['=', ' ', '\t']).unwrap_or((&option.text, ""));
        let value = option.with_text(value.trim_start_matches(['=', ' ', '\t']));
        match &*fold(key) {
            "proxycommand" | "localcommand" | "knownhostscommand" if value.text != "none" => {
                self.setting(key, Meaning::Command, &value)
            }
            "remotecommand" => self.launching(call, |this| this.plain_command(key, &value)).map(drop),
            "pkcs11provider" | "securitykeyprovider" => self.setting(key, Meaning::Loader, &value),
            "hostname" | "proxyjump" => self.address(call, Role::Host, &value),
            "identityfile" | "certificatefile" => {
                self.touch(&value.with_text(self.with_home(&value.text)), Access::Read, None)
            }
            _ if key.contains(UNKNOWN) => self.unknown_command(),
            _ => Ok(()),
        }
    }
}
