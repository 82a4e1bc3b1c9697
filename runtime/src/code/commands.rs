//! Carries out the library's rows that run programs and code.

use super::calls::Call;
use super::evaluate::Machine;
use super::text::HOME;
use super::value::{MAX_CHOICES, Shape, Taint, Value};
use super::{Command, Effect, Origin, UNKNOWN, Wildcards};

const SHELLS: [&str; 9] = ["sh", "bash", "zsh", "dash", "ash", "ksh", "csh", "fish", "cmd.exe"];

impl Machine {
    /// A text is a command line, and a list is words. The result is the program's output.
    pub fn run(&mut self, command: &Value, call: &Call) -> Value {
        let mut downloads = false;
        for choice in command.choices() {
            let is_list = matches!(choice.shape, Shape::List(_) | Shape::Many(_));
            let variants = match is_list {
                true if call.is_on("shell") => {
                    let mut words = Vec::new();
                    choice.flatten_into(&mut words);
                    self.join(&Value::list(words), &Value::text(" "))
                        .choices()
                        .iter()
                        .map(|line| vec![line.clone()])
                        .collect()
                }
                _ => self.word_lists(choice),
            };
            for words in variants.iter().filter(|words| !words.is_empty()) {
                downloads |= self.start(words, !is_list || call.is_on("shell"), call);
            }
        }
        Value::unknown(if downloads { Taint::REMOTE } else { Taint::NONE })
    }

    pub fn execute(&mut self, program: usize, call: &Call) -> Value {
        let mut words = Vec::new();
        let given = call.operands.iter().skip(program + 1);
        given
            .filter(|word| !matches!(word.shape, Shape::Map(_) | Shape::Environment))
            .for_each(|word| word.flatten_into(&mut words));
        words.splice(..words.len().min(1), [call.nth(program)]);
        self.run(&Value::list(words), call)
    }

    /// Each list of single words that a value may be.
    fn word_lists(&mut self, value: &Value) -> Vec<Vec<Value>> {
        match &value.shape {
            Shape::Either(choices) => choices.iter().flat_map(|choice| self.word_lists(choice)).collect(),
            Shape::Many(item) => self.word_lists(item),
            Shape::List(items) => items.iter().fold(vec![Vec::new()], |mut lists: Vec<Vec<Value>>, item| {
                let endings = self.word_lists(item);
                if let [ending] = &endings[..] {
                    self.spend(lists.len() * ending.len());
                    lists.iter_mut().for_each(|list| list.extend_from_slice(ending));
                    return lists;
                }
                let pairs = lists.iter().flat_map(|list| endings.iter().map(move |ending| (list, ending)));
                let pairs = pairs.take_while(|(list, ending)| self.spend(1 + list.len() + ending.len()));
                let mut longer: Vec<_> =
                    pairs.take(MAX_CHOICES + 1).map(|(list, ending)| [&list[..], ending].concat()).collect();
                if longer.len() > MAX_CHOICES {
                    longer[MAX_CHOICES] = vec![Value::default()];
                }
                longer
            }),
            _ => vec![vec![value.clone()]],
        }
    }

    /// Returns whether the program is a downloader.
    fn start(&mut self, words: &[Value], is_line: bool, call: &Call) -> bool {
        let (first, wildcards) = words[0].spelling();
        let mut names: Box<dyn Iterator<Item = &str>> = match is_line {
            true => Box::new(first.split_whitespace()),
            false => Box::new(words.iter().map(|word| word.spelling().0)),
        };
        let program = names.next().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
        let input = call.option(&["input", "stdin_data"]);
        let mut code = &words[0];
        if SHELLS.contains(&program) {
            let is_given_work =
                names.any(|word| word == "-c" || !(word.starts_with('-') || word.contains(['<', '>'])));
            self.has_open_shell |= !is_given_work && input.is_none();
            code = if is_given_work { words.last() } else { input }.unwrap_or(code);
        }
        if code.spelling().0.starts_with(UNKNOWN)
            || (code.taint.has_any(Taint::DECODED) && !code.spelling().0.contains(UNKNOWN))
        {
            self.has_open_shell |= code.taint.has_any(Taint::CONNECTION);
            if let Some(origin) = origin(code.taint) {
                self.emit(Effect::Evaluate(origin));
            }
        }
        self.expose(Taint::of(words.iter().chain(input)));
        let command = if is_line {
            Command::Line(shell_line(first, wildcards))
        } else {
            Command::Words(words.iter().map(Value::output).collect())
        };
        let choices = |value: Option<&Value>| match value.filter(|value| value.may_be_true()) {
            Some(value) => value.choices().iter().map(|choice| Some(choice.output())).collect(),
            None => vec![None],
        };
        let (directories, inputs) = (choices(call.option(&["cwd", "chdir"])), choices(input));
        let size: usize = words.iter().map(|word| 1 + word.spelling().0.len() / 32).sum();
        for (directory, input) in
            directories.iter().flat_map(|directory| inputs.iter().map(move |input| (directory, input)))
        {
            if !self
                .spend(size + directory.iter().chain(input).map(|text| text.text.len() / 32).sum::<usize>())
            {
                break;
            }
            let input = input.as_ref().map(|input| input.text.clone());
            self.emit(Effect::Run { command: command.clone(), directory: directory.clone(), input });
        }
        matches!(program, "curl" | "wget")
    }

    /// `eval` and its kin: what is written out is read like the rest.
    pub fn evaluate_text(&mut self, code: &Value) -> Value {
        let results = code.leaves().into_iter().map(|piece| {
            let text = piece.spelling().0;
            if text.contains(UNKNOWN) || piece.taint.has_any(Taint::DECODED) {
                self.inspection.unsure = true;
                self.has_open_shell |= piece.taint.has_any(Taint::CONNECTION);
                self.emit(Effect::Evaluate(origin(piece.taint).unwrap_or(Origin::Other)));
            }
            self.run_source(text)
        });
        Value::either(results.collect::<Vec<_>>())
    }
}

fn origin(taint: Taint) -> Option<Origin> {
    let origins =
        [(Taint::DECODED, Origin::Decoded), (Taint::REMOTE, Origin::Download), (Taint::STDIN, Origin::Stdin)];
    origins.into_iter().find(|(source, _)| taint.has_any(*source)).map(|found| found.1)
}

/// Spells home and wildcards so that a shell reads them as such, whatever quotes they stand in.
fn shell_line(text: &str, wildcards: Wildcards) -> String {
    let (mut line, mut quote, mut escaped) = (String::new(), None, false);
    for c in text.chars() {
        let special = match c {
            _ if HOME.starts_with(c) && quote.is_none() && line.ends_with(' ') => Some("~"),
            _ if HOME.starts_with(c) => Some("\"$HOME\""),
            '*' if wildcards != Wildcards::None => Some("*"),
            '\'' | '"' if !escaped && quote.is_none_or(|quote| quote == c) => {
                quote = quote.xor(Some(c));
                None
            }
            _ => None,
        };
        escaped = c == '\\' && !escaped && quote != Some('\'');
        match special {
            Some(special) => line.extend(quote.into_iter().chain(special.chars()).chain(quote)),
            None => line.push(c),
        }
    }
    line
}
