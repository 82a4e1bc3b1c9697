//! Command, MCP and host patterns, whose words are in the syntax of [`wildcard`].

use std::net::Ipv6Addr;

use cyberboar_runtime::shell;
use cyberboar_runtime::wildcard::{self, Token};

/// The words of each pipeline stage.
pub fn command(pattern: &str) -> Result<Vec<Vec<String>>, String> {
    checked(shell::pattern::parse(pattern)?)
}

/// Each command pattern that the braces in a pack's pattern stand for.
pub fn commands(pattern: &str) -> Result<Vec<Vec<Vec<String>>>, String> {
    const MOST_PATTERNS: usize = 1000;
    let stages = shell::pattern::parse_alternatives(pattern)?;
    let count = stages.iter().flatten().fold(1_usize, |count, word| count.saturating_mul(word.len()));
    if count > MOST_PATTERNS {
        return Err(format!("its braces give more than {MOST_PATTERNS} patterns"));
    }
    let nth = |mut rest: usize| {
        let mut pick = |word: &Vec<String>| {
            let picked = word[rest % word.len()].clone();
            rest /= word.len();
            picked
        };
        stages.iter().map(|words| words.iter().map(&mut pick).collect()).collect()
    };
    (0..count).map(nth).map(checked).collect()
}

fn checked(stages: Vec<Vec<String>>) -> Result<Vec<Vec<String>>, String> {
    const MOST_WORDS: usize = 200;
    if stages.iter().map(Vec::len).sum::<usize>() > MOST_WORDS {
        return Err(format!("it has more than {MOST_WORDS} words"));
    }
    for words in &stages {
        let program = words.first().filter(|word| !word.is_empty()).ok_or("it names no program")?;
        if program.contains('/') {
            return Err("a program is matched by its name in any directory; leave out the path".into());
        }
        // A lone `[` is the name of a program.
        words.iter().skip(usize::from(program == "[")).try_for_each(|word| check_wildcards(word))?;
    }
    Ok(stages)
}

/// The server, and the tool unless the rule is for a whole server.
pub fn mcp(pattern: &str) -> Result<(&str, Option<&str>), String> {
    let (server, tool) =
        pattern.split_once('/').map_or((pattern, None), |(server, tool)| (server, Some(tool)));
    [server].into_iter().chain(tool).try_for_each(check_wildcards)?;
    Ok((server, tool))
}

/// The pattern in the form in which hosts are compared: lower case, with no final dot.
pub fn host(pattern: &str) -> Result<String, String> {
    if let Ok(address) = pattern.trim_matches(['[', ']']).parse::<Ipv6Addr>() {
        return Ok(address.to_string());
    }
    let host = pattern.strip_suffix('.').unwrap_or(pattern).to_ascii_lowercase();
    let fault = if host.contains("://") {
        "a rule names a host, whatever the scheme; leave out `://` and what is before it"
    } else if host.contains('/') {
        "a rule names a whole host; leave out the `/` and what follows, and write a range of addresses as `10.0.*`"
    } else if host.contains('@') {
        "a rule names a host, whatever the user; leave out `@` and what is before it"
    } else if host.contains(':') {
        "a rule names a host, whatever the port; leave out `:` and what follows"
    } else if !host.is_ascii() {
        "write an international name in its ASCII form, which starts with `xn--`"
    } else if host.split('.').any(str::is_empty) {
        "a part of the name is empty; for all subdomains write `*.example.com`"
    } else if let Some(c) = wildcard::tokens(&host).find_map(foreign_to_hosts) {
        check_wildcards(&host)?;
        return Err(format!("{c:?} cannot be part of a host name; write one rule for each host"));
    } else {
        return check_wildcards(&host).map(|()| host);
    };
    Err(fault.into())
}

fn foreign_to_hosts(token: Token<'_>) -> Option<char> {
    match token {
        Token::Char(c) if !c.is_ascii_alphanumeric() && !matches!(c, '.' | '-' | '_') => Some(c),
        _ => None,
    }
}

/// Refuses what the shell would quietly take as literal text.
fn check_wildcards(word: &str) -> Result<(), String> {
    let mut rest = word;
    while let Some(token) = wildcard::tokens(rest).next() {
        let escaped = rest.starts_with('\\');
        let len = match token {
            Token::Char('\\') if rest.len() == 1 => {
                return Err("it ends in a `\\` that escapes nothing".into());
            }
            Token::Char('[') if !escaped => {
                return Err("a `[` is empty or not closed; write `\\[` for the character".into());
            }
            Token::Char(c) => c.len_utf8() + usize::from(escaped),
            Token::Any | Token::Star => 1,
            Token::Set(set) => set.len() + 2,
        };
        rest = &rest[len..];
    }
    Ok(())
}
