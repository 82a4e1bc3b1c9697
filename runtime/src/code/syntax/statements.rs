//! Reads blocks, branches, loops and imports.

use super::tokens::Kind;
use super::{Node, Operator, Parser};
use crate::code::Language::{JavaScript, Perl, Php, Python, Ruby};

impl Parser<'_> {
    pub fn indent(&self) -> usize {
        self.tokens.get(self.at).map_or(0, |token| token.indent)
    }

    pub fn statements(&mut self, ends: impl Fn(&Self) -> bool) -> Node {
        self.enclosed(false, |parser| {
            let mut statements = Vec::new();
            while !parser.at_end() && !ends(parser) {
                let start = parser.at;
                if !parser.eat(";") {
                    statements.push(parser.nested(Self::statement));
                    if parser.at == start {
                        parser.skip();
                    }
                }
            }
            Node::Block(statements)
        })
    }

    fn statement(&mut self) -> Node {
        let (word, indent) = (self.peek(), self.indent());
        match (self.language, word) {
            (Ruby, "if" | "unless" | "case" | "begin") => self.simple(),
            (_, "if" | "while" | "else")
            | (Ruby | Perl, "unless" | "until")
            | (Python, "elif" | "except" | "finally")
            | (JavaScript, "catch" | "finally" | "switch") => self.branches(),
            (_, "foreach") if self.written_in == Php => self.php_foreach(),
            (_, "echo" | "print") if self.written_in == Php => {
                self.at += 1;
                Node::call("echo", vec![self.list(Self::expression)])
            }
            (_, "for") | (Perl, "foreach") => self.repetition(),
            (Python | Ruby, "def") | (JavaScript, "function") | (Perl, "sub") => self.definition(),
            (Python | JavaScript, "async") | (JavaScript, "export" | "static") => {
                self.at += 1;
                Node::Nothing
            }
            (Python, "import" | "from") => self.python_import(),
            (JavaScript, "import") if !matches!(self.peek_at(1), "(" | ".") => self.javascript_import(),
            (JavaScript | Perl, "{") => self.body(indent),
            (Python, "with" | "try" | "class") | (JavaScript, "try" | "do") | (Perl, "BEGIN" | "END") => {
                self.at += 1;
                let head = if matches!(self.peek(), ":" | "{") {
                    Node::Nothing
                } else {
                    self.list(Self::expression)
                };
                let body = self.body(indent);
                Node::Block(vec![
                    head,
                    if word == "try" { Node::Branches(vec![(Node::Nothing, body)]) } else { body },
                ])
            }
            (JavaScript | Ruby, "class") | (Ruby, "module") => {
                self.at += 1;
                while !self.line_ended() && !matches!(self.peek(), "{" | ";") {
                    self.at += 1;
                }
                if self.is(Ruby) { self.until_end() } else { self.class_body() }
            }
            (JavaScript, "case" | "default") => {
                self.at += 1;
                let label = self.expression();
                self.eat(":");
                label
            }
            _ => self.simple(),
        }
    }

    fn simple(&mut self) -> Node {
        let statement = self.plain_statement();
        if self.is_loose() { self.modifiers(statement) } else { statement }
    }

    fn plain_statement(&mut self) -> Node {
        let leaves = match self.peek() {
            "return" | "yield" | "continue" | "break" => true,
            "next" | "last" => self.is_loose(),
            "raise" | "assert" | "del" | "global" | "throw" if !self.is_loose() => {
                self.at += 1;
                false
            }
            _ => false,
        };
        if leaves {
            self.at += 1;
            let is_bare = self.line_ended() || self.is_reserved(self.peek());
            return Node::Leave(Box::new(if is_bare { Node::Nothing } else { self.list(Self::expression) }));
        }
        if self.is(JavaScript) || self.is(Perl) {
            self.list(Self::expression)
        } else {
            self.tuple_assignment()
        }
    }

    /// `a, b = c = 1, 2`, in which commas bind more tightly than `=`.
    fn tuple_assignment(&mut self) -> Node {
        self.nested(|parser| {
            let left = parser.list(Self::conditional);
            if parser.is(Python) && parser.continuation() == ":" {
                // An annotation, or the end of a `match` or `case`.
                parser.at += 1;
                if !parser.line_ended() {
                    let annotation = parser.conditional();
                    return Node::Block(vec![annotation, parser.assignment(left, Self::tuple_assignment)]);
                }
            }
            parser.assignment(left, Self::tuple_assignment)
        })
    }

    fn list(&mut self, read: fn(&mut Self) -> Node) -> Node {
        let mut items = vec![read(self)];
        while self.continuation() == "," {
            self.at += 1;
            items.push(read(self));
        }
        Node::group(items)
    }

    /// Applies the `if`, `for` or `or` that may follow a statement of Ruby or Perl.
    pub fn modifiers(&mut self, mut statement: Node) -> Node {
        for levels in 1.. {
            let word = self.continuation();
            let known = ["if", "unless", "while", "until", "for", "foreach", "and", "or", "rescue"];
            if !known.contains(&word) || !self.fits(levels) {
                break;
            }
            self.at += 1;
            let other = self.nested(Self::plain_statement);
            statement = match word {
                "for" | "foreach" => Node::repeat(Node::Name("$_".into()), other, statement),
                "while" if self.is(Perl) => Node::repeat(Node::Name("$_".into()), other, statement),
                "unless" | "until" => Node::Branches(vec![(Node::Not(Box::new(other)), statement)]),
                "if" | "while" => Node::Branches(vec![(other, statement)]),
                "and" => Node::Branches(vec![(statement, other)]),
                _ => Node::Branches(vec![(Node::Not(Box::new(statement)), other)]),
            };
        }
        statement
    }

    /// An `if`, `while` or handler. In Ruby, with all its arms up to `end`.
    pub fn branches(&mut self) -> Node {
        let mut arms = Vec::new();
        loop {
            let (word, indent) = (self.peek(), self.indent());
            self.at += 1;
            let has_condition =
                !matches!(word, "else" | "finally" | "begin" | "ensure") && !matches!(self.peek(), ":" | "{");
            let mut condition = if has_condition { self.header() } else { Node::Nothing };
            if matches!(word, "unless" | "until") {
                condition = Node::Not(Box::new(condition));
            }
            let body = self.body(indent);
            if self.is(Perl) && word == "while" {
                return Node::repeat(Node::Name("$_".into()), condition, body);
            }
            arms.push((condition, body));
            if self.is(JavaScript) && self.peek() == "else" && self.peek_at(1) == "if" {
                self.at += 1;
            } else if !self.is_loose() || !self.starts_arm() {
                self.at += usize::from(self.is(Ruby) && self.peek() == "end");
                return Node::Branches(arms);
            }
        }
    }

    fn starts_arm(&self) -> bool {
        matches!(self.peek(), "else" | "elsif" | "when" | "rescue" | "ensure")
    }

    fn header(&mut self) -> Node {
        if self.is(JavaScript) || self.is(Perl) {
            return if self.eat("(") { Node::group(self.items(")")) } else { Node::Nothing };
        }
        if self.line_ended() {
            return Node::Nothing;
        }
        self.enclosed(false, |parser| {
            parser.in_header = true;
            let mut parts = vec![parser.list(Self::expression)];
            while parser.is(Ruby) && matches!(parser.continuation(), "and" | "or" | "=>") {
                parser.at += 1;
                parts.push(parser.expression());
            }
            Node::group(parts)
        })
    }

    /// The body of a statement whose line is indented by `indent`. Ruby's `end` is left unread.
    pub fn body(&mut self, indent: usize) -> Node {
        let language = self.language;
        self.nested(|parser| match language {
            Python => {
                parser.skipped |= !parser.eat(":");
                parser.statements(|parser| parser.line_ended() && parser.indent() <= indent)
            }
            Ruby => {
                let _ = parser.eat("then") || parser.eat("do");
                parser.statements(|parser| parser.peek() == "end" || parser.starts_arm())
            }
            _ if parser.eat("{") => parser.until_brace(),
            _ => {
                let statement = parser.enclosed(false, Self::statement);
                parser.eat(";");
                statement
            }
        })
    }

    pub fn until_brace(&mut self) -> Node {
        let body = self.statements(|parser| parser.peek() == "}");
        self.skipped |= !self.eat("}");
        body
    }

    pub fn until_end(&mut self) -> Node {
        let body = self.statements(|parser| parser.peek() == "end" || parser.starts_arm());
        if self.starts_arm() {
            return Node::Block(vec![body, self.branches()]);
        }
        self.skipped |= !self.eat("end");
        body
    }

    fn class_body(&mut self) -> Node {
        let mut members = Vec::new();
        self.eat("{");
        while !self.at_end() && !self.eat("}") {
            let start = self.at;
            if self.peek_at(1) == "("
                && let Some(name) = self.word()
            {
                self.at += 1;
                let parameters = self.items(")");
                members.push(Node::function(Some(format!("this.{name}").into()), parameters, self.body(0)));
            } else {
                members.push(self.nested(Self::statement));
                self.at = self.at.max(start + 1);
            }
        }
        Node::Block(members)
    }

    fn repetition(&mut self) -> Node {
        let indent = self.indent();
        self.at += 1;
        self.eat("await");
        let (target, over) = match self.language {
            Python | Ruby => (self.loop_target(), self.header()),
            Perl => {
                self.eat("my");
                (Node::Name(self.word().unwrap_or("$_").into()), self.header())
            }
            JavaScript | Php => {
                self.eat("(");
                let mut items = self.items(")");
                match items.pop() {
                    Some(Node::Operation(target, mut rest)) if rest[0].0 == Operator::Of => {
                        let over = rest.remove(0).1;
                        (*target, Node::Operation(Box::new(over), rest))
                    }
                    // `for (key in object)`
                    Some(Node::Operation(target, mut rest)) if items.is_empty() => {
                        (*target, Node::call("Object.keys", vec![rest.remove(0).1]))
                    }
                    last => (Node::Nothing, Node::Block(items.into_iter().chain(last).collect())),
                }
            }
        };
        let body = self.body(indent);
        self.at += usize::from(self.is(Ruby) && self.peek() == "end");
        Node::repeat(target, over, body)
    }

    /// `foreach ($list as $item)` or `foreach ($map as $key => $item)`.
    fn php_foreach(&mut self) -> Node {
        self.at += 1;
        self.eat("(");
        let over = self.enclosed(true, Self::expression);
        self.skipped |= !self.eat("as");
        match Node::group(self.items(")")) {
            Node::Pair(_, item) => Node::repeat(*item, Node::call("array_values", vec![over]), self.body(0)),
            item => Node::repeat(item, over, self.body(0)),
        }
    }

    /// Reads up to and including `in`.
    pub fn loop_target(&mut self) -> Node {
        let target = self.list(|parser| {
            parser.eat("*");
            parser.operand()
        });
        self.skipped |= !self.eat("in");
        target
    }

    fn dotted_name(&mut self) -> String {
        let mut name = String::new();
        while !self.line_ended() && self.peek() != "import" {
            if self.peek().starts_with('.') {
                name += self.peek();
                self.at += 1;
            } else if (name.is_empty() || name.ends_with('.'))
                && let Some(part) = self.word()
            {
                name += part;
            } else {
                break;
            }
        }
        name
    }

    fn python_import(&mut self) -> Node {
        let module = self.eat("from").then(|| self.dotted_name());
        self.eat("import");
        if let Some(module) = &module
            && self.eat("*")
        {
            return Node::ImportAll(module.as_str().into());
        }
        let bracketed = self.eat("(");
        let mut bindings = Vec::new();
        self.enclosed(bracketed, |parser| {
            while bindings.is_empty() || parser.eat(",") {
                let mut name = parser.dotted_name();
                let alias = parser.eat("as").then(|| parser.word()).flatten();
                if alias.is_none() {
                    name.truncate(name.find('.').unwrap_or(name.len()));
                }
                let full =
                    module.as_ref().map_or_else(|| name.clone(), |module| format!("{module:.256}.{name}"));
                bindings
                    .push(Node::assign(Node::Name(alias.unwrap_or(&name).into()), Node::Import(full.into())));
            }
        });
        self.at += usize::from(bracketed && self.peek() == ")");
        Node::Block(bindings)
    }

    /// Rewrites `import a, {b as c} from "m"` as assignments from `require("m")`.
    fn javascript_import(&mut self) -> Node {
        self.at += 1;
        let (mut wholes, mut members, mut braced) = (Vec::new(), Vec::new(), false);
        while !self.at_end() && !matches!(self.tokens[self.at].kind, Kind::Text(_)) && self.peek() != ";" {
            match self.word() {
                Some(name) if braced => {
                    let alias = self.eat("as").then(|| self.word()).flatten().unwrap_or(name);
                    members.push(Node::Pair(
                        Box::new(Node::Text(name.into())),
                        Box::new(Node::Name(alias.into())),
                    ));
                }
                Some("from" | "as") => {}
                Some(name) => wholes.push(Node::Name(name.into())),
                None => {
                    braced = (braced || self.peek() == "{") && self.peek() != "}";
                    self.at += 1;
                }
            }
        }
        let module = Node::call("require", vec![self.operand()]);
        wholes
            .into_iter()
            .take(2)
            .chain([Node::List(members)])
            .fold(module, |value, target| Node::assign(target, value))
    }
}
