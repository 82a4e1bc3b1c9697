//! Lists, pipelines and simple commands.

use std::rc::Rc;

use super::cursor::Parser;
use super::{Command, CommandKind, Connector, List, Parsed, Pipeline, Statement};

/// Reserved words that end a list.
const CLOSERS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];

impl Parser<'_> {
    pub fn script(&mut self) -> Parsed<List> {
        let list = self.list()?;
        let finished = self.peek().is_none();
        self.require(finished, "an unexpected word or operator")?;
        Ok(list)
    }

    /// Reads statements up to whatever cannot start one.
    pub fn list(&mut self) -> Parsed<List> {
        let mut list = List::new();
        self.nested(|parser| parser.statements(&mut list))?;
        Ok(list)
    }

    pub fn statements(&mut self, list: &mut List) -> Parsed<()> {
        loop {
            let starts_line = self.skip_lines()?;
            if self.at_list_end() {
                return Ok(());
            }
            let mut statement = self.statement(starts_line)?;
            self.skip_blanks();
            statement.background = self.eat("&");
            let goes_on = statement.background
                || self.sees("\n")
                || !self.sees(";;") && !self.sees(";&") && self.eat(";");
            list.push(statement);
            if !goes_on {
                return Ok(());
            }
        }
    }

    fn at_list_end(&mut self) -> bool {
        match self.peek() {
            None | Some(b')' | b';') => true,
            Some(b't' | b'e' | b'f' | b'd' | b'}') => CLOSERS.iter().any(|word| self.sees_word(word)),
            Some(_) => false,
        }
    }

    fn statement(&mut self, starts_line: bool) -> Parsed<Statement> {
        let first = self.pipeline()?;
        let mut rest = Vec::new();
        loop {
            self.skip_blanks();
            let connector = if self.eat("&&") {
                Connector::And
            } else if self.eat("||") {
                Connector::Or
            } else {
                return Ok(Statement { first, rest, background: false, starts_line });
            };
            self.skip_lines()?;
            rest.push((connector, self.pipeline()?));
        }
    }

    fn pipeline(&mut self) -> Parsed<Pipeline> {
        let mut pipeline = Pipeline { negated: false, timed: false, stages: Vec::new() };
        loop {
            self.skip_blanks();
            if self.eat_word("!") {
                pipeline.negated = !pipeline.negated;
            } else if self.eat_time() {
                pipeline.timed = true;
            } else {
                break;
            }
        }
        if (pipeline.timed || pipeline.negated) && matches!(self.peek(), None | Some(b'\n' | b';')) {
            return self.count_word().map(|()| pipeline);
        }
        loop {
            pipeline.stages.push(self.command()?);
            self.skip_blanks();
            if self.sees("||") || !(self.eat("|&") || self.eat("|")) {
                return Ok(pipeline);
            }
            self.skip_lines()?;
        }
    }

    /// With options that the reserved word lacks, `time` is left to be read as the program.
    fn eat_time(&mut self) -> bool {
        let start = self.at;
        if !self.eat_word("time") {
            return false;
        }
        for option in ["-p", "--"] {
            self.skip_blanks();
            self.eat_word(option);
        }
        self.skip_blanks();
        let is_program = self.sees("-");
        if is_program {
            self.at = start;
        }
        !is_program
    }

    pub fn command(&mut self) -> Parsed<Command> {
        let misplaced = self.at_list_end();
        self.require(!misplaced, "a missing command")?;
        match self.compound_command()? {
            Some(command) => Ok(command),
            None => self.simple_command(),
        }
    }

    fn simple_command(&mut self) -> Parsed<Command> {
        let (mut assignments, mut words, mut redirects) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            self.skip_blanks();
            if self.redirect(&mut redirects)? {
                continue;
            }
            let word = if words.is_empty() { self.leading_word()? } else { self.word()? };
            match word {
                Some(word) if words.is_empty() && word.is_assignment() => assignments.push(word),
                Some(word) => words.push(word),
                None => break,
            }
        }
        if let [name] = words.as_slice()
            && let Some(name) = name.bare()
            && assignments.is_empty()
            && redirects.is_empty()
            && self.eat_empty_parentheses()
        {
            return Ok(Command { kind: self.function_body(name.into())?, redirects });
        }
        self.require(assignments.len() + words.len() + redirects.len() > 0, "a missing command")?;
        Ok(Command { kind: CommandKind::Simple { assignments, words }, redirects })
    }

    pub fn eat_empty_parentheses(&mut self) -> bool {
        let start = self.at;
        let found = self.eat("(") && {
            self.skip_blanks();
            self.eat(")")
        };
        if !found {
            self.at = start;
        }
        found
    }

    pub fn function_body(&mut self, name: String) -> Parsed<CommandKind> {
        self.skip_lines()?;
        match self.nested(Self::compound_command)? {
            Some(body) => Ok(CommandKind::Function { name, body: Rc::new(body) }),
            None => self.fail("a function without a body"),
        }
    }
}
