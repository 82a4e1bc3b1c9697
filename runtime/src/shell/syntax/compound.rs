//! Commands that start with a reserved word or a parenthesis.

use super::cursor::Parser;
use super::{Arm, Command, CommandKind, List, Parsed, Pipeline, Statement, Word};

impl Parser<'_> {
    pub fn compound_command(&mut self) -> Parsed<Option<Command>> {
        let Some(kind) = self.compound_kind()? else { return Ok(None) };
        self.count_word()?;
        let mut redirects = Vec::new();
        loop {
            self.skip_blanks();
            if !self.redirect(&mut redirects)? {
                return Ok(Some(Command { kind, redirects }));
            }
        }
    }

    fn compound_kind(&mut self) -> Parsed<Option<CommandKind>> {
        let bash = self.is_bash();
        Ok(Some(match self.peek() {
            Some(b'(') => self.parenthesised()?,
            Some(b'{') if self.eat_word("{") => CommandKind::Group(self.body("}", "an unclosed `{`")?),
            Some(b'[') if bash && self.eat_word("[[") => self.test()?,
            Some(b'i') if self.eat_word("if") => self.conditional()?,
            Some(b'w' | b'u') if self.eat_word("while") || self.eat_word("until") => {
                let condition = self.body("do", "a loop without `do`")?;
                CommandKind::Loop { condition, body: self.body("done", "a loop without `done`")? }
            }
            Some(b'f' | b's') if self.eat_word("for") || self.eat_word("select") => self.for_loop()?,
            Some(b'c') if self.eat_word("case") => self.case()?,
            Some(b'c') if self.eat_word("coproc") => self.nested(Self::coprocess)?,
            Some(b'f') if self.eat_word("function") => {
                let name = self.name("a function without a name")?;
                self.skip_blanks();
                self.eat_empty_parentheses();
                self.function_body(name)?
            }
            _ => return Ok(None),
        }))
    }

    /// A list that is not empty, and the word that closes it.
    fn body(&mut self, closer: &str, problem: &'static str) -> Parsed<List> {
        let list = self.commands()?;
        self.expect_word(closer, problem)?;
        Ok(list)
    }

    fn commands(&mut self) -> Parsed<List> {
        let list = self.list()?;
        self.require(!list.is_empty(), "a missing command")?;
        Ok(list)
    }

    fn name(&mut self, problem: &'static str) -> Parsed<String> {
        self.skip_blanks();
        match self.word()?.as_ref().and_then(Word::bare) {
            Some(name) => Ok(name.into()),
            None => self.fail(problem),
        }
    }

    fn parenthesised(&mut self) -> Parsed<CommandKind> {
        if self.is_bash()
            && let Some(expression) = self.double_parentheses()?
        {
            return Ok(CommandKind::Arithmetic(expression));
        }
        self.eat("(");
        let list = self.commands()?;
        self.expect(")", "an unclosed `(`")?;
        Ok(CommandKind::Subshell(list))
    }

    fn conditional(&mut self) -> Parsed<CommandKind> {
        let mut branches = Vec::new();
        loop {
            branches.push((self.body("then", "an `if` without `then`")?, self.commands()?));
            if !self.eat_word("elif") {
                break;
            }
        }
        let otherwise = if self.eat_word("else") { self.commands()? } else { List::new() };
        self.expect_word("fi", "an `if` without `fi`")?;
        Ok(CommandKind::If { branches, otherwise })
    }

    fn for_loop(&mut self) -> Parsed<CommandKind> {
        self.skip_blanks();
        if let Some(header) = self.double_parentheses()? {
            let stages = vec![Command { kind: CommandKind::Arithmetic(header), redirects: Vec::new() }];
            let first = Pipeline { negated: false, timed: false, stages };
            let condition =
                vec![Statement { first, rest: Vec::new(), background: false, starts_line: false }];
            return Ok(CommandKind::Loop { condition, body: self.for_body()? });
        }
        let name = self.name("a `for` without a variable")?;
        self.skip_lines()?;
        let words = if self.eat_word("in") { Some(self.words()?) } else { None };
        Ok(CommandKind::For { name, words, body: self.for_body()? })
    }

    fn for_body(&mut self) -> Parsed<List> {
        self.skip_blanks();
        self.eat(";");
        self.skip_lines()?;
        if self.eat_word("{") {
            return self.body("}", "an unclosed `{`");
        }
        self.expect_word("do", "a loop without `do`")?;
        self.body("done", "a loop without `done`")
    }

    fn case(&mut self) -> Parsed<CommandKind> {
        let mut words = vec![self.required_word("a `case` without a word")?];
        self.skip_lines()?;
        self.expect_word("in", "a `case` without `in`")?;
        let mut arms = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat_word("esac") {
                return Ok(CommandKind::Case { words, arms });
            }
            self.eat("(");
            loop {
                words.push(self.required_word("a `case` without a pattern or `esac`")?);
                self.skip_blanks();
                if !self.eat("|") {
                    break;
                }
            }
            self.expect(")", "a `case` pattern without `)`")?;
            let body = self.list()?;
            let falls_through = self.eat(";;&") || self.eat(";&");
            let closed = falls_through || self.eat(";;") || self.sees_word("esac");
            self.require(closed, "a `case` without `esac`")?;
            arms.push(Arm { body, falls_through });
        }
    }

    fn test(&mut self) -> Parsed<CommandKind> {
        let mut words: Vec<Word> = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat_word("]]") {
                return Ok(CommandKind::Test(words));
            }
            if words.last().and_then(Word::bare) == Some("=~") {
                words.push(self.regex_word()?);
            } else if let Some(word) = self.word()? {
                words.push(word);
            } else if !["&&", "||", "(", ")", "<", ">"].iter().any(|operator| self.eat(operator)) {
                return self.fail("an unclosed `[[`");
            }
        }
    }

    fn coprocess(&mut self) -> Parsed<CommandKind> {
        self.skip_blanks();
        let mut command = self.compound_command()?;
        if command.is_none() {
            // The first word is a name only if a compound command follows it.
            let start = self.at;
            self.take_while(super::is_name_byte);
            if self.eat(" ") || self.eat("\t") {
                self.skip_blanks();
                command = self.compound_command()?;
            }
            if command.is_none() {
                self.at = start;
            }
        }
        Ok(CommandKind::Coprocess(Box::new(command.map_or_else(|| self.command(), Ok)?)))
    }
}
