//! The completions in real shells, and the man page.

use crate::sandbox::Sandbox;

const CASES: [(&str, &str); 7] = [
    ("check --ser", "--serial"),
    ("doc", "doctor"),
    ("evidence ve", "verify"),
    ("apply --rem", "--remove"),
    ("apply --write --agent gem", "gemini-cli"),
    ("check pol", "policy.yaml"),
    ("completions z", "zsh"),
];

fn with_script(shell: &str) -> Sandbox {
    let sandbox = Sandbox::new("{}");
    sandbox.write("../script", sandbox.run(&format!("completions {shell}")).ok());
    sandbox
}

#[test]
fn bash_completes_commands_flags_and_values() {
    let sandbox = with_script("bash");
    for (typed, expected) in CASES.into_iter().chain([("apply --scope = m", "managed")]) {
        let line = format!(
            ". ../script; COMP_WORDS=(cyberboar {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _cyberboar; echo \"${{COMPREPLY[@]}}\""
        );
        assert_eq!(sandbox.shell(&line, "").ok().trim(), expected);
    }
    sandbox.run("completions powershell").fails(2, "unknown shell");
}

#[test]
fn zsh_completes_commands_flags_and_values() {
    let sandbox = with_script("zsh");
    sandbox.write(
        "../.zshrc",
        "autoload compinit; compinit -uD; . ~/script; cyberboar() { print -r -- $@ >> ~/typed }\n",
    );
    let keys: String =
        CASES.iter().map(|(typed, _)| format!("zpty -w z $'cyberboar {typed}\\t'; ")).collect();
    sandbox.write(
        "../drive",
        format!(
            "zmodload zsh/zpty; zpty z zsh -di; {keys} zpty -w z exit; zpty -r z >/dev/null; cat ~/typed"
        ),
    );
    let typed = sandbox.shell("TERM=xterm zsh -f ../drive", "").ok();
    let completed: Vec<_> =
        typed.lines().map(|line| line.rsplit(' ').next().unwrap().trim_end_matches('=')).collect();
    assert_eq!(completed, CASES.map(|(_, expected)| expected));
}

#[test]
fn fish_completes_commands_flags_and_values() {
    let sandbox = with_script("fish");
    for (typed, expected) in CASES {
        let offers = sandbox
            .shell(&format!("fish --no-config -c 'source ../script; complete -C \"cyberboar {typed}\"'"), "")
            .ok();
        assert_eq!(
            offers.lines().map(|offer| offer.split('\t').next().unwrap()).collect::<Vec<_>>(),
            [expected]
        );
    }
}

#[test]
fn the_man_page_is_sound_and_has_every_flag() {
    let sandbox = Sandbox::new("{}");
    let ran = sandbox.shell("\"$CYBERBOAR\" man | groff -man -ww -Tascii -P-cbou -rLL=300n", "");
    assert_eq!((ran.status, &*ran.stderr), (0, ""));
    for command in ["hook", "apply", "evidence verify"] {
        for line in sandbox.run(&format!("help {command}")).ok().lines() {
            for part in line.trim_start_matches("usage: ").split("  ").map(str::trim) {
                assert!(ran.stdout.contains(part), "{part}");
            }
        }
    }
}
