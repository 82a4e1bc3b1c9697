//! The words that rows of the program table are written in, there in kebab case.

/// What an operand or an option means. Options of the roles from `Flag` on take no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Data that names no file.
    Text,
    /// A path whose names are shown or that only has to exist.
    List,
    Read,
    /// A path that may be read or changed. The role of everything that an unlisted program is given.
    Use,
    /// A path that is changed, and keeps its contents or does not exist yet.
    Modify,
    /// A file whose contents are replaced.
    Write,
    Delete,
    /// The directory that the program works in.
    Chdir,
    /// The directory that things are copied or unpacked into.
    Target,
    /// Text. As an option it stands in for a first operand of the same role.
    Pattern,
    /// A file that is read, and stands in for a first operand that is a pattern or code.
    PatternFile,
    /// A file of code in the program's language. The words after it are the script's own.
    Script,
    /// Code in the program's language. As an option it stands in for the first operand.
    Code,
    /// The name of a module that runs as a program, with the remaining words.
    Module,
    /// A library that is loaded into the program.
    Loader,
    /// Inline shell code.
    Shell,
    /// A command line in one string. One plain command is just that; anything more is inline shell.
    Command,
    /// The remaining words are a command. `NAME=value` may come before it.
    Run,
    /// The remaining words, joined by spaces, are a `Command`.
    Joined,
    /// The program that a container runs, before the words of the command.
    Entrypoint,
    /// Makes the program run something that cannot be known.
    Unknown,
    /// `NAME=value` for the environment of what is run.
    Env,
    Url,
    /// `[user@]host[:port]`.
    Host,
    /// Text to send, or `@file`, or `name=@file`, `name=<file` and `name@file`.
    Data,
    /// A file that is read and sent.
    Upload,
    Sql,
    SqlFile,
    /// `host:container[:mode]`.
    Volume,
    /// `type=bind,source=…`.
    Mount,
    /// Only files with a name like this are read.
    Include,
    /// Files and directories with a name or path like this are skipped.
    Exclude,
    ExcludeDir,
    /// ripgrep's `--glob`, which also reaches hidden and ignored files.
    Glob,
    /// A type of file as ripgrep names it.
    FileType,
    Depth,
    /// Stands for each input item in the command.
    Placeholder,
    /// `Key=value` as in `ssh_config`.
    SshOption,
    /// `key=value` as in git's settings.
    GitSetting,
    /// The name of a git remote, or a URL.
    Remote,
    /// A git revision, `REV:path`, or a path that is read.
    Revision,
    /// A module that is loaded. Anything more than a name and a list of imports is code.
    Import,
    /// Two words of text.
    Pair,
    /// A name, then a file that is read.
    NamedFile,
    /// A path that may be read or changed, then where it appears.
    Bind,
    /// A file, or `-`, that lists more operands.
    OperandList,
    /// What grep does with a directory. Unless that is to read or skip it, `-r` is implied.
    DirectoryAction,
    /// A path that is read. Of a directory, only its JSON and YAML files are.
    Manifests,
    /// What is added to the name of a changed file to name its backup.
    Suffix,
    /// A directory whose files the copies may be hard links to.
    LinkSource,
    /// An archive that is unpacked, into the first operand if there is one.
    Archive,
    /// A file, or `-`, with one of the program's options on each line.
    OptionFile,
    /// A package whose program of the same name is run, with the words that follow.
    Package,
    /// A container image. One that is named after a program, and given a subcommand of it, runs that.
    Image,
    /// A setting of a coding agent. One that concerns hooks `Weakens`.
    AgentSetting,

    Flag,
    Recursive,
    /// Hidden files are read too.
    Hidden,
    /// Ignored files are read too.
    NoIgnore,
    /// Once `NoIgnore`, twice `Hidden` as well.
    Unrestricted,
    /// Links are followed.
    Follow,
    /// Files that would be read are modified.
    InPlace,
    /// Files that would be written are modified.
    Append,
    /// The output is the names of the files that are read.
    Names,
    /// Files that would be read are only listed, and there is no pattern.
    ListOnly,
    /// With this, the program runs no command and no code, and its operands are text.
    Inert,
    /// Nothing is changed: paths that would be are only listed.
    DryRun,
    /// Starts a shell, on the command if there is one, else on standard input.
    Login,
    /// The first operand is code, not a script.
    CodeFlag,
    /// Code comes from standard input, whatever the operands.
    Stdin,
    /// A `Joined` command is run as words.
    Exec,
    /// Standard input lists more operands.
    InputList,
    /// Files are unpacked from an archive that cannot be listed.
    Unpacks,
    /// With this, one of this product's commands weakens the guard, or a coding agent may start without it.
    Weakens,
}

impl Role {
    pub fn takes_value(self) -> bool {
        self < Self::Flag
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    /// Options end at the first operand.
    Ordered,
    /// Long options may have one dash, and short ones cannot be grouped.
    Words,
    /// Goes into directories only with a `Recursive` option.
    Shallow,
    /// Follows links in directories without being told to.
    Follows,
    SkipsHidden,
    /// Skips what `.gitignore`, `.ignore` and `.rgignore` name.
    Ignores,
    /// Skips what git ignores and does not track.
    GitIgnores,
    /// Reads only what git tracks.
    Tracked,
    /// Of what git tracks, it reads only what has changed.
    SkipsUnchanged,
    DockerIgnores,
    /// Given no path, it takes the working directory. If shallow, only when recursive.
    DefaultsToCwd,
    /// Its output is the names in the directories that it is given.
    PrintsNames,
    /// Without files, its output is some of its input's lines.
    Filter,
    /// Its output is only numbers.
    PrintsNumber,
    /// Its output is one word that names nothing protected: a user, a machine, a hash.
    PrintsWord,
    /// What it runs, runs on another machine or in a container.
    Remote,
    /// What it runs starts in the home directory.
    StartsAtHome,
    /// Given no command, it starts a shell on standard input.
    OpensShell,
    /// Given no command, it runs what is fed to its standard input as shell code.
    FeedsShell,
    /// Given no script or code, it runs its standard input.
    Interpreter,
    /// It runs its standard input whatever its operands are.
    Interactive,
    /// Even one plain command counts as inline shell code.
    AlwaysShell,
    /// What it runs, runs in the calling shell.
    Builtin,
    /// What it runs gets more words from standard input.
    AppendsInput,
    /// It reads SQL from standard input.
    SqlClient,
    /// Given no `Write` option, it saves a download under the URL's last part.
    SavesDownload,
    /// It sends its standard input to the host.
    SendsInput,
    /// It is one of this product's commands that weaken the guard.
    WeakensGuard,
    /// It installs and removes programs.
    ManagesPrograms,
    /// It runs what is fed to its standard input, in its own language.
    FeedsCode,
    /// Projects keep a launcher of this name among their own files, as `./gradlew` and `bin/rails` are.
    InProject,
    /// It is one of this product's commands that print its log or its state.
    ShowsState,
    /// It ends the processes that it is given by name.
    Kills,
    /// It is a coding agent. Its options include variables of the environment, written `$NAME`.
    Agent,
    /// A word `@FILE` stands for the words in that file.
    ResponseFiles,
}

impl Trait {
    pub const fn set(mut traits: &[Self]) -> u64 {
        let mut set = 0;
        while let [first, rest @ ..] = traits {
            set |= 1 << *first as u32;
            traits = rest;
        }
        set
    }
}

/// Code that reads a program's words where roles cannot describe them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// Roles alone.
    Table,
    /// A command of the shell that changes the shell's own state.
    ShellBuiltin,
    Echo,
    Printf,
    Cat,
    /// `pwd`, `mktemp`, `dirname`, `basename`, `realpath`, `which`, `date` and `seq`.
    Printer,
    Mkdir,
    Find,
    Fd,
    /// `gzip` and its kin, which put a file of another name in each operand's place.
    Compress,
    Awk,
    Sed,
    /// Sources, then a destination; either may be `host:path` if the program is remote.
    Copy,
    Move,
    Link,
    Tar,
    Unzip,
    Patch,
    Dd,
    Socat,
    Chmod,
    /// Perl's `rename`, and that of util-linux.
    Rename,
    /// `apply_patch`, which some agents offer as a command.
    Envelope,
    /// The program has a small language that can name files and commands, as m4 and yq do.
    Embedded,
    /// GNU parallel: a command, then inputs after `:::`.
    Parallel,
    GitClean,
    GitStash,
    GitReset,
    /// `git checkout` and `git switch`.
    GitCheckout,
    GitRestore,
    GitConfig,
    GitPush,
    GitLsFiles,
    GitDiff,
    GitReadTree,
    GitSparseCheckout,
    /// `git` itself, for subcommands without a row, which may be aliases.
    Git,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Bash,
    /// `sh`, which may be dash or bash.
    Posix,
    Python,
    Javascript,
    Ruby,
    Perl,
    Php,
    Other,
}
