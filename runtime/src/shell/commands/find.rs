//! `find`: which files its expression selects, and what it does with them.

use std::rc::Rc;

use super::Call;
use super::xargs::substitute;
use crate::files::{Filter, Naming, Selection, Test, path};
use crate::shell::analysis::{Analysed, Analysis, AnalysisError, Outcome};
use crate::shell::effects::{Access, RunKind};
use crate::shell::syntax::MAX_NESTING;
use crate::shell::value::{Arg, Content, Origin, UNKNOWN};

/// Tests that take a value and say nothing about names.
const WITH_VALUE: &str = "-amin -anewer -atime -cmin -cnewer -ctime -context -files0-from -fstype -gid -group -ilname \
    -inum -iregex -links -lname -mmin -mtime -newer -perm -regex -regextype -samefile -size -uid -used -user -xtype";

enum Action<'a> {
    /// Prints the name, or else something made from it.
    Print {
        is_name: bool,
    },
    Delete,
    Write(&'a Arg),
    Run {
        words: &'a [Arg],
        in_directory: bool,
        together: bool,
    },
}

/// Reads the expression. Only the action numbered `chosen` selects anything.
struct Expression<'a> {
    words: &'a [Arg],
    chosen: usize,
    actions: Vec<Action<'a>>,
    filter: Filter,
    /// `-prune` has no effect when directories come after their contents.
    is_depth_first: bool,
    has_unknown_words: bool,
    depth: u32,
}

impl Analysis<'_> {
    pub(super) fn find(&mut self, call: &Call) -> Analysed<Outcome> {
        let is_leading = |word: &&Arg| {
            matches!(&*word.text, "-H" | "-L" | "-P" | "-E" | "-x" | "-s" | "--")
                || word.text.starts_with("-O")
        };
        let (leading, words) =
            call.words[1..].split_at(call.words[1..].iter().take_while(is_leading).count());
        let is_start = |word: &&Arg| !word.text.starts_with('-') && !matches!(&*word.text, "(" | "!");
        let (starts, words) = words.split_at(words.iter().take_while(is_start).count());
        let here = [Arg::new(".")];
        let starts = if starts.is_empty() { &here } else { starts };
        starts.iter().try_for_each(|start| self.touch(start, Access::List, None))?;
        let follows_links = leading.iter().any(|word| word.text == "-L");
        let (mut output, mut chosen) = (Content::Nothing, 0);
        loop {
            self.spend(words.len())?;
            let mut expression = Expression::read(words, chosen, follows_links)?;
            let names = self.found(starts, std::mem::take(&mut expression.filter));
            match expression.actions.get(chosen) {
                Some(action) => output = output.then(self.act(action, names)?),
                None if chosen == 0 => return Ok(Outcome::printing(names)),
                None => return Ok(Outcome::printing(output)),
            }
            chosen += 1;
        }
    }

    fn found(&self, starts: &[Arg], filter: Filter) -> Content {
        let all = starts.iter().all(|start| !start.possible) && !self.frame.directory_is_possible;
        let spelled = starts.iter().flat_map(Arg::values);
        let starts = spelled.map(|start| (self.absolute(&start), start.into_owned())).collect();
        Content::Names {
            selection: Rc::new(Selection { starts, filter: Rc::new(filter), naming: Naming::Everything }),
            all,
        }
    }

    fn act(&mut self, action: &Action<'_>, names: Content) -> Analysed<Content> {
        match *action {
            Action::Print { is_name: true } => return Ok(names),
            Action::Print { is_name: false } => return Ok(Content::Unknown),
            Action::Write(file) => self.touch(file, Access::Overwrite, None)?,
            Action::Delete => self.touch(&self.text_of(&names), Access::Delete, None)?,
            Action::Run { words: [], .. } => {}
            Action::Run { words, in_directory, together } => {
                let mut item = Arg { splits: together, ..self.text_of(&names) };
                return self.within(|this| {
                    if in_directory {
                        item = item.map(|name| path::join(&this.frame.directory, name));
                        this.frame.directory = UNKNOWN.to_string().into();
                    }
                    this.spawn(substitute(words, "{}", &item), RunKind::Program).map(|_| Content::Unknown)
                });
            }
        }
        Ok(Content::Nothing)
    }
}

impl<'a> Expression<'a> {
    fn read(words: &'a [Arg], chosen: usize, follows_links: bool) -> Analysed<Self> {
        let is_depth_first = words.iter().any(|word| matches!(&*word.text, "-depth" | "-d" | "-delete"));
        let filter = Filter { follows_links, ..Filter::default() };
        let mut this = Self {
            words,
            chosen,
            actions: Vec::new(),
            filter,
            is_depth_first,
            has_unknown_words: false,
            depth: 0,
        };
        let mut tests = Vec::new();
        // After a `,` or a stray `)` evaluation starts afresh.
        while !this.words.is_empty() {
            let test = this.alternatives()?;
            let test = if this.actions.is_empty() && this.words.is_empty() {
                Test::All(vec![test, Test::Select])
            } else {
                test
            };
            tests.push(Test::Any(vec![test, Test::Always(true)]));
            this.words.split_off_first();
        }
        this.filter.test = (!tests.is_empty() && !this.has_unknown_words).then_some(Test::All(tests));
        Ok(this)
    }

    fn eat(&mut self, spellings: &[&str]) -> bool {
        let found = self.words.first().is_some_and(|word| spellings.contains(&&*word.text));
        self.words = &self.words[usize::from(found)..];
        found
    }

    fn alternatives(&mut self) -> Analysed<Test> {
        let mut any = Vec::new();
        loop {
            let mut all = Vec::new();
            while self.words.first().is_some_and(|word| !matches!(&*word.text, "-o" | "-or" | ")" | ",")) {
                if !self.eat(&["-a", "-and"]) {
                    all.push(self.term()?);
                }
            }
            any.push(Test::All(all));
            if !self.eat(&["-o", "-or"]) {
                return Ok(Test::Any(any));
            }
        }
    }

    fn term(&mut self) -> Analysed<Test> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(AnalysisError::TooComplex("it nests too deeply"));
        }
        let test = if self.eat(&["!", "-not"]) {
            Test::Not(Box::new(self.term()?))
        } else if self.eat(&["("]) {
            let inner = self.alternatives()?;
            self.has_unknown_words |= !self.eat(&[")"]);
            inner
        } else {
            self.primary()
        };
        self.depth -= 1;
        Ok(test)
    }

    fn primary(&mut self) -> Test {
        let Some(word) = self.words.split_off_first() else { return Test::Perhaps };
        let name = word.text.as_str();
        match name {
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" | "-iwholename" => {
                let case_blind = name.starts_with("-i");
                match self.value().and_then(Arg::known).map(String::from) {
                    Some(pattern) if name.ends_with("name") && !name.contains("whole") => {
                        Test::Name { pattern, case_blind }
                    }
                    Some(pattern) => Test::Path { pattern, case_blind },
                    None => Test::Perhaps,
                }
            }
            "-type" => match self.value().map(|kind| kind.text.as_str()) {
                Some("f") => Test::IsFile,
                Some("d") => Test::IsDirectory,
                Some("l") => Test::IsLink,
                _ => Test::Perhaps,
            },
            "-maxdepth" | "-mindepth" => {
                let depth = self.value().and_then(|depth| depth.text.parse().ok());
                if name == "-maxdepth" {
                    self.filter.max_depth = depth
                } else {
                    self.filter.min_depth = depth.unwrap_or(0)
                }
                Test::Always(true)
            }
            "-follow" => {
                self.filter.follows_links = true;
                Test::Always(true)
            }
            "-prune" if !self.is_depth_first => Test::Prune,
            "-prune" | "-true" | "-depth" | "-d" | "-xdev" | "-mount" | "-daystart" | "-noleaf" => {
                Test::Always(true)
            }
            "-print" | "-print0" => self.action(Action::Print { is_name: true }),
            "-ls" => self.action(Action::Print { is_name: false }),
            "-printf" => {
                let is_name = self.value().is_some_and(|format| matches!(&*format.text, r"%p\n" | r"%p\0"));
                self.action(Action::Print { is_name })
            }
            "-delete" => Test::All(vec![self.action(Action::Delete), Test::Perhaps]),
            "-fprint" | "-fprint0" | "-fls" | "-fprintf" => {
                let file = self.value();
                (name == "-fprintf").then(|| self.value());
                file.map_or(Test::Perhaps, |file| self.action(Action::Write(file)))
            }
            "-exec" | "-execdir" | "-ok" | "-okdir" => self.command(name.ends_with("dir")),
            _ if name.starts_with("-newer") || WITH_VALUE.split_whitespace().any(|known| known == name) => {
                self.has_unknown_words |= name == "-files0-from";
                self.value();
                Test::Perhaps
            }
            _ => {
                self.has_unknown_words |= word.known().is_none() || matches!(word.origin, Origin::Glob(_));
                Test::Perhaps
            }
        }
    }

    fn value(&mut self) -> Option<&'a Arg> {
        self.words.split_off_first()
    }

    fn command(&mut self, in_directory: bool) -> Test {
        let all = self.words;
        let is_end = |at: &usize| {
            all[*at].text == ";" || all[*at].text == "+" && *at > 0 && all[at - 1].text.contains("{}")
        };
        let end = (0..all.len()).find(is_end).unwrap_or(all.len());
        self.words = all.get(end + 1..).unwrap_or_default();
        Test::All(vec![
            self.action(Action::Run {
                words: &all[..end],
                in_directory,
                together: all.get(end).is_some_and(|word| word.text == "+"),
            }),
            Test::Perhaps,
        ])
    }

    fn action(&mut self, action: Action<'a>) -> Test {
        self.actions.push(action);
        if self.actions.len() == self.chosen + 1 { Test::Select } else { Test::Always(true) }
    }
}
