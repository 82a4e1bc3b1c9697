//! Variables and settings that make a later program run or load something.

use crate::programs::{Given, Invocation, Trait};
use crate::shell::analysis::{Analysed, Analysis};
use crate::shell::value::{Arg, Stream, UNKNOWN};
use crate::wildcard;

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    /// A command line that is run.
    Command,
    /// Names code that is loaded, or settings that could.
    Loader,
    /// Options, of which these load code.
    Options(&'static [&'static str]),
}

const NODE_OPTIONS: Meaning =
    Meaning::Options(&["-r", "--require", "--import", "--loader", "--experimental-loader", "-e", "--eval"]);

const VARIABLES: [(&str, Meaning); 36] = [
    ("PAGER", Meaning::Command),
    ("*_PAGER", Meaning::Command),
    ("MANPAGER", Meaning::Command),
    ("EDITOR", Meaning::Command),
    ("*_EDITOR", Meaning::Command),
    ("VISUAL", Meaning::Command),
    ("BROWSER", Meaning::Command),
    ("*_ASKPASS", Meaning::Command),
    ("GIT_SSH", Meaning::Command),
    ("GIT_SSH_COMMAND", Meaning::Command),
    ("GIT_PROXY_COMMAND", Meaning::Command),
    ("GIT_EXTERNAL_DIFF", Meaning::Command),
    ("RSYNC_RSH", Meaning::Command),
    ("PROMPT_COMMAND", Meaning::Command),
    ("CARGO_TARGET_*_RUNNER", Meaning::Command),
    ("LESSOPEN", Meaning::Loader),
    ("LESSCLOSE", Meaning::Loader),
    ("LD_PRELOAD", Meaning::Loader),
    ("LD_AUDIT", Meaning::Loader),
    ("DYLD_INSERT_LIBRARIES", Meaning::Loader),
    ("BASH_ENV", Meaning::Loader),
    ("BASH_FUNC_*", Meaning::Loader),
    ("BASH_CMDS", Meaning::Loader),
    ("BASH_ALIASES", Meaning::Loader),
    ("ZDOTDIR", Meaning::Loader),
    ("GIT_CONFIG_*", Meaning::Loader),
    ("GIT_EXEC_PATH", Meaning::Loader),
    ("PYTHONSTARTUP", Meaning::Loader),
    ("NODE_OPTIONS", NODE_OPTIONS),
    ("npm_config_node_options", NODE_OPTIONS),
    ("NPM_CONFIG_NODE_OPTIONS", NODE_OPTIONS),
    ("PERL5OPT", Meaning::Options(&["-M", "-m", "-d"])),
    ("RUBYOPT", Meaning::Options(&["-r"])),
    ("TAR_OPTIONS", Meaning::Options(&["-I", "--use", "--to-command", "--checkpoint-action"])),
    ("PS4", Meaning::Options(&["$(", "`"])),
    ("RIPGREP_CONFIG_PATH", Meaning::Loader),
];

impl Analysis<'_> {
    /// An agent's row names its variables. `RAILS_ENV=test` says what `--environment test` would, unless the line
    /// also names a database.
    pub(super) fn imply_environment(&self, invocation: &mut Invocation) {
        if invocation.program.has(Trait::Agent) {
            let set =
                invocation.program.variables().filter(|name| self.state.variables.contains_key(&name[1..]));
            set.for_each(|name| invocation.imply(name));
        }
        let name = match invocation.program.name() {
            "rails" | "rake" => "RAILS_ENV",
            "mix" => "MIX_ENV",
            _ => return,
        };
        let variables = &self.state.variables;
        if let Some(variable) = variables.get(name).filter(|variable| variable.exported)
            && let [value] = &variable.values[..]
            && !variables.contains_key("DATABASE_URL")
        {
            let value = value.first().cloned();
            invocation.options.push(Given { spec: None, name: "--environment".into(), value });
        }
    }

    /// `NAME=value` as a word of `env` and its kin.
    pub(super) fn environment_word(&mut self, word: &Arg) -> Analysed<()> {
        let Some((name, value)) = word.text.split_once('=') else { return Ok(()) };
        if !crate::shell::syntax::is_name(name) {
            return self.environment_setting(name, &word.with_text(value));
        }
        self.assign(word)?;
        self.state.variable(name).exported = true;
        Ok(())
    }

    pub fn environment_setting(&mut self, name: &str, value: &Arg) -> Analysed<()> {
        match name {
            "GLOBIGNORE" | "BASHOPTS" => {
                (self.state.dot_glob, self.state.case_blind_glob) =
                    (true, name == "BASHOPTS" || self.state.case_blind_glob)
            }
            // These only switch settings off.
            "GIT_CONFIG_NOSYSTEM" => return Ok(()),
            _ if name.contains(UNKNOWN) => {
                self.unknown_code("a variable with an unknown name", &value.sources)
            }
            _ => {}
        }
        match VARIABLES.iter().find(|(pattern, _)| wildcard::matches(pattern, name)) {
            Some(&(_, meaning)) => self.setting(name, meaning, value),
            None => Ok(()),
        }
    }

    pub(super) fn setting(&mut self, name: &str, meaning: Meaning, value: &Arg) -> Analysed<()> {
        if matches!(&*value.text, "" | "/dev/null") {
            return Ok(());
        }
        match meaning {
            Meaning::Command => self.within(|this| {
                (this.frame.stdin, this.frame.guessed) = (Stream::default(), true);
                this.plain_command(name, value).map(drop)
            })?,
            Meaning::Loader => self.opaque_code(name, &value.sources),
            Meaning::Options(loading) => {
                let loads = |word: &str| {
                    loading.iter().any(|option| {
                        word.trim_start_matches('"').starts_with(option)
                            || !option.starts_with('-') && word.contains(option)
                    })
                };
                if value.text.contains(UNKNOWN) || value.text.split_whitespace().any(loads) {
                    self.opaque_code(name, &value.sources);
                }
            }
        }
        Ok(())
    }
}
