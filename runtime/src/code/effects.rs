//! Carries out the library's rows that touch files and the network.

use super::Language::{JavaScript, Perl, Python, Ruby};
use super::calls::Call;
use super::evaluate::Machine;
use super::library::{At, Depth, Does, If};
use super::text::{self, MAX_SUM, spelled};
use super::value::{Shape, Taint, Value};
use super::{Effect, Text, UNKNOWN, Wildcards};

/// Keywords that can stand in for an operand.
const PATH: &[&str] = &[
    "path",
    "file",
    "filename",
    "name",
    "src",
    "top",
    "pathname",
    "database",
    "root_dir",
    "filepath_or_buffer",
];
const DESTINATION: &[&str] = &["dst", "target"];
const PEER: &[&str] = &["url", "hostname", "host", "address", "PeerAddr", "PeerHost"];
const BODY: &[&str] = &["data", "json", "body", "files", "content"];

impl Depth {
    fn is_recursive(self, call: &Call) -> bool {
        match self {
            Depth::Flat => false,
            Depth::Recursive => true,
            // Options that we cannot see may hold it.
            Depth::Optional => {
                call.is_on("recursive")
                    || matches!(call.operands[..], [_, Value { shape: Shape::Unknown, .. }])
            }
        }
    }
}

impl Machine {
    /// Records what `does` does to the world and gives its result, unless it only computes.
    pub fn effect(&mut self, does: &Does, call: &mut Call) -> Option<Value> {
        let path = |at| self.path(call, at);
        let directory = |at| call.at(at, PATH).unwrap_or_else(|| Value::text("."));
        match *does {
            Does::Property(row) => return self.steps(row, call),
            Does::When(If::Operands(count), row) if call.operands.len() == count => {
                return self.steps(row, call);
            }
            Does::When(If::Option(names), row) if call.option(names).is_some() => {
                return self.steps(row, call);
            }
            Does::When(If::Throwaway, row) if call.nth(0).as_text().is_some_and(is_throwaway) => {
                return self.steps(row, call);
            }
            Does::When(If::NothingFrom(at), row) if call.has_nothing_from(at) => {
                return self.steps(row, call);
            }
            Does::Named => {
                if let Some(name) = call.nth(0).as_text() {
                    call.operands[0] = self.global(name);
                }
                return None;
            }
            Does::Read(at) => return Some(self.read(&path(at))),
            Does::ReadTree(at) => self.each(&directory(at), |path| Effect::Read { path, recursive: true }),
            Does::ReadArguments => {
                self.read(&Value::list(self.arguments.clone()));
                return Some(Value::unknown(if self.arguments.is_empty() {
                    Taint::STDIN
                } else {
                    Taint::FILE
                }));
            }
            Does::Write(at) | Does::Alter(at) => {
                let appends = call
                    .option(&["flag", "flags", "mode"])
                    .is_some_and(|mode| mode.spelling().0.starts_with('a'));
                self.write(&path(at), matches!(does, Does::Write(_)) && !appends);
                self.inspection.has_output |= !call.has_nothing_from(1);
                self.expose(call.taint());
            }
            Does::Open => return Some(self.open(&path(At::Nth(0)), call.at(At::Nth(1), &["mode", "flags"]))),
            Does::OpenHandle => return Some(self.open_handle(call)),
            Does::Delete(at, depth) => {
                let recursive = depth.is_recursive(call);
                self.each(&path(at), |path| Effect::Delete { path, recursive });
            }
            Does::Move | Does::Copy(_) => return Some(self.transfer(does, call)),
            Does::ChangeDirectory => self.each(&path(At::Nth(0)), Effect::ChangeDirectory),
            Does::ListNames(at, depth) => {
                let recursive = depth.is_recursive(call);
                self.each(&directory(at), |path| Effect::List { path, recursive });
                return Some(Value::many(everything(recursive)));
            }
            Does::ListPaths(depth) => {
                return Some(Value::many(self.list(directory(At::From(0)), depth.is_recursive(call), None)));
            }
            Does::Walk => {
                let directories =
                    self.list(directory(At::Nth(0)), true, Some(spelled("**", Wildcards::All, Taint::NONE)));
                let names = Value::many(everything(false));
                return Some(Value::many(Value::list(vec![directories, names.clone(), names])));
            }
            Does::Glob => return Some(self.glob(&path(At::Nth(0)), call)),
            Does::GlobBelow(depth) => {
                let levels = Value::text(if depth.is_recursive(call) { "**" } else { "" });
                let pattern =
                    self.combine(&[call.nth(0), levels, call.nth(1)], text::append_component, MAX_SUM);
                return Some(self.matches(&pattern, Wildcards::All));
            }
            _ => return self.outside_effect(does, call),
        }
        Some(Value::default())
    }

    fn outside_effect(&mut self, does: &Does, call: &Call) -> Option<Value> {
        let is_connection = |at| call.at(at, &[]).is_some_and(|value| value.taint.has_any(Taint::CONNECTION));
        match *does {
            Does::Run(at) => {
                return Some(
                    self.run(&call.at(at, &["args", "cmd", "command"]).unwrap_or_else(|| self.topic()), call),
                );
            }
            Does::Execute(program) => return Some(self.execute(program, call)),
            Does::Evaluate(at) => return call.at(at, &[]).map(|code| self.evaluate_text(&code)),
            Does::Opaque => self.inspection.unsure = true,
            Does::EmptyStore => self.emit(Effect::EmptyStore),
            Does::Sql(at) => {
                let sql = call.at(at, &["sql", "query", "text", "statement"]).unwrap_or_default();
                for text in sql.choices().iter().filter(|choice| matches!(choice.shape, Shape::Text(..))) {
                    self.emit(Effect::Sql(text.output().text));
                }
            }
            Does::ThrowawaySql => {
                let attaches = |sql: &Value| sql.spelling().0.to_lowercase().contains("attach");
                self.has_attached |= call.nth(0).choices().iter().any(attaches);
                if self.has_attached {
                    self.outside_effect(&Does::Sql(At::Nth(0)), call);
                }
            }
            Does::Fetch(at) => return Some(self.connect(call.at(at, PEER), call, false)),
            Does::Post(at) => return Some(self.connect(call.at(at, PEER), call, true)),
            Does::Request => {
                let sends = !matches!(call.nth(0).as_text(), Some("GET" | "get" | "HEAD" | "head"));
                return Some(self.connect(call.at(At::Nth(1), PEER), call, sends));
            }
            Does::Socket => {
                self.has_socket = true;
                return Some(Value::unknown(Taint::CONNECTION | Taint::REMOTE));
            }
            // Databases have a `connect` too.
            Does::Dial(at)
                if matches!(at, At::Nth(0))
                    || is_connection(At::Nth(0))
                    || (self.has_socket && self.language == JavaScript) =>
            {
                let address = call.at(at, PEER).unwrap_or_else(|| Value::text("localhost"));
                let host = address.for_each_choice(|choice| {
                    if matches!(choice.shape, Shape::List(_)) { choice.nth(0) } else { choice.clone() }
                });
                return Some(self.connect(Some(host), call, false));
            }
            Does::Send(at) if is_connection(at) && call.operands.len() > 1 => {
                self.each(&self.peer.clone(), |peer| Effect::Connect { target: peer.text, sends: true });
                self.expose(call.taint());
            }
            Does::Print if Taint::of(&call.operands).has_any(Taint::CREDENTIAL) => {
                self.emit(Effect::DumpEnvironment { filters: Vec::new() });
            }
            Does::Print => {
                self.inspection.has_output |= !call.has_nothing_from(usize::from(call.operands.len() > 1));
                self.expose(call.taint());
            }
            _ => {}
        }
        None
    }

    /// What Perl's functions work on when given nothing.
    pub fn topic(&self) -> Value {
        self.variables.get("$_").filter(|_| self.language == Perl).cloned().unwrap_or_default()
    }

    fn path(&self, call: &Call, at: At) -> Value {
        call.at(at, if matches!(at, At::Nth(1)) { DESTINATION } else { PATH }).unwrap_or_else(|| self.topic())
    }

    fn each(&mut self, paths: &Value, effect: impl Fn(Text) -> Effect) {
        // A number is a file descriptor.
        for path in paths.leaves().into_iter().filter(|path| !matches!(path.shape, Shape::Number(_))) {
            if self.spend_on_text(path.spelling().0) {
                self.emit(effect(path.output()));
            }
        }
    }

    /// Notes that data of this origin leaves the program.
    pub fn expose(&mut self, taint: Taint) {
        if taint.has_any(Taint::ENVIRONMENT) {
            self.emit(Effect::DumpEnvironment { filters: self.environment_filters.clone() });
        }
    }

    fn read(&mut self, paths: &Value) -> Value {
        let mut taint = Taint::NONE;
        for path in paths.leaves() {
            taint = taint
                | match path.spelling().0 {
                    "0" | "/dev/stdin" => Taint::STDIN,
                    ":memory:" => Taint::NONE,
                    url if url.starts_with("http://") || url.starts_with("https://") => {
                        self.connect(Some(path.clone()), &Call::default(), false).taint
                    }
                    // An open stream, given in place of a path.
                    "\0" if path.taint.has_any(Taint::STDIN) && self.language == JavaScript => Taint::STDIN,
                    _ => {
                        self.each(path, |path| Effect::Read { path, recursive: false });
                        Taint::FILE
                    }
                };
        }
        Value::unknown(taint)
    }

    fn write(&mut self, paths: &Value, replaces: bool) {
        self.each(paths, |path| Effect::Write { path, replaces });
    }

    fn open(&mut self, path: &Value, mode: Option<Value>) -> Value {
        if self.language == Ruby
            && let Some(line) = path.as_text().and_then(|text| text.strip_prefix('|'))
        {
            return self.run(&Value::text(line), &Call::default());
        }
        let mode = mode.unwrap_or_else(|| Value::text("r"));
        mode.for_each_choice(|mode| {
            let letters = match &mode.shape {
                Shape::Text(text, _) if !text.contains(UNKNOWN) => {
                    text.split([':', '|']).next().unwrap_or_default()
                }
                Shape::Global(flag) if flag.ends_with("RDONLY") => "r",
                _ => "rw",
            };
            let replaces = letters.contains('w') || letters == ">";
            if replaces || letters.contains(['a', 'x', '+', '>']) {
                self.write(path, replaces);
            }
            let only_writes = letters.starts_with(['w', 'a', 'x', '>']) && !letters.contains('+');
            if only_writes { Value::default() } else { self.read(path) }
        })
    }

    fn open_handle(&mut self, call: &Call) -> Value {
        let target = call.at(At::From(2), &[]);
        call.nth(1).for_each_choice(|choice| {
            let (text, wildcards) = choice.spelling();
            let text = text.trim();
            let (mode, rest) =
                text.split_at(text.len() - text.trim_start_matches(['+', '<', '>', '|', '-']).len());
            let inline = spelled(rest.trim_end_matches('|').trim(), wildcards, choice.taint);
            let target = target.as_ref().unwrap_or(&inline);
            if rest.starts_with('&') {
                Value::default()
            } else if mode.contains('|') || rest.ends_with('|') {
                self.run(target, &Call::default())
            } else {
                let letters = match mode {
                    ">" => "w",
                    ">>" => "a",
                    "+>" => "w+",
                    "+<" | "+>>" => "r+",
                    _ if call.operands.len() > 2 && text.starts_with(UNKNOWN) => "rw",
                    _ => "r",
                };
                self.open(target, Some(Value::text(letters)))
            }
        })
    }

    fn transfer(&mut self, does: &Does, call: &Call) -> Value {
        let (sources, destination) = (self.path(call, At::Nth(0)), self.path(call, At::Nth(1)));
        for to in destination.leaves() {
            if !self.spend((1 + sources.weight) * (1 + to.spelling().0.len() / 32)) {
                break;
            }
            self.each(&sources, |from| match does {
                Does::Copy(depth) => {
                    Effect::Copy { from, to: to.output(), recursive: depth.is_recursive(call) }
                }
                _ => Effect::Move { from, to: to.output() },
            });
        }
        destination
    }

    /// Gives the paths that `pattern`, or else any name, has below the directory.
    fn list(&mut self, directories: Value, recursive: bool, pattern: Option<Value>) -> Value {
        self.each(&directories, |path| Effect::List { path, recursive });
        let directory = Value::either(directories.leaves().into_iter().cloned());
        self.combine(
            &[directory, pattern.unwrap_or_else(|| everything(recursive))],
            text::append_component,
            MAX_SUM,
        )
    }

    fn glob(&mut self, patterns: &Value, call: &Call) -> Value {
        let mut pattern = Value::either(patterns.leaves().into_iter().cloned());
        if self.language == Perl {
            pattern = pattern.for_each_choice(|choice| {
                let words = choice.spelling().0.split_whitespace();
                Value::either(
                    words.map(|word| Value::text(word).map_text(|word| Some(text::expand_home(word)))),
                )
            });
        }
        if let Some(base) = call.option(&["root_dir", "cwd", "base"]) {
            pattern = self.combine(&[base.clone(), pattern], text::resolve_component, MAX_SUM);
        }
        let flagged = self.language != Python
            && call.operands.iter().skip(1).any(|flags| !matches!(flags.shape, Shape::Map(_)));
        let shows_hidden = flagged || call.is_on("include_hidden") || call.is_on("dot");
        self.matches(&pattern, if shows_hidden { Wildcards::All } else { Wildcards::Visible })
    }

    fn matches(&mut self, patterns: &Value, wildcards: Wildcards) -> Value {
        Value::many(patterns.for_each_choice(|pattern| {
            let (text, inherited) = pattern.spelling();
            let Some(first) = text.find(['*', '?', '[', '{']) else { return pattern.clone() };
            let directory = text[..first].rfind('/').map_or(".", |slash| &text[..slash.max(1)]);
            let recursive = text[first..].contains('/') || text.contains("**");
            self.each(&Value::text(directory), |path| Effect::List { path, recursive });
            spelled(text, wildcards.max(inherited), pattern.taint)
        }))
    }

    fn connect(&mut self, target: Option<Value>, call: &Call, posts: bool) -> Value {
        let target = target.unwrap_or_default();
        let carries_data =
            (call.taint() | target.taint).has_any(Taint::FILE | Taint::ENVIRONMENT | Taint::STDIN);
        let sends = posts || carries_data || call.option(BODY).is_some_and(Value::may_be_true);
        self.expose(call.taint());
        for choice in target.leaves() {
            match choice.spelling().0.strip_prefix("file://") {
                Some(path) => drop(self.read(&Value::text(path))),
                None => self.each(choice, |target| Effect::Connect { target: target.text, sends }),
            }
        }
        self.peer = target;
        Value::unknown(Taint::REMOTE | Taint::CONNECTION)
    }
}

fn everything(recursive: bool) -> Value {
    spelled(if recursive { "**/*" } else { "*" }, Wildcards::All, Taint::NONE)
}

fn is_throwaway(database: &str) -> bool {
    database == ":memory:"
        || database.strip_prefix("/tmp/").is_some_and(|rest| rest.starts_with(text::TEMPORARY))
            && !database.contains("..")
}
