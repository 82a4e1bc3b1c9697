//! Reads names, literals, brackets and functions.

use super::strings::Piece;
use super::tokens::Kind;
use super::{Node, Parser};
use crate::code::Language::{JavaScript, Perl, Python, Ruby};

impl Parser<'_> {
    /// Words that end an expression rather than start one.
    pub fn is_reserved(&self, word: &str) -> bool {
        match word {
            "if" | "else" | "for" | "while" => true,
            "elif" | "except" | "finally" | "import" | "def" | "in" => self.is(Python),
            "elsif" | "unless" | "until" | "and" | "or" => self.is_loose(),
            "foreach" => self.is(Perl),
            "end" | "do" | "then" | "when" | "rescue" | "ensure" => self.is(Ruby),
            _ => false,
        }
    }

    /// Takes no token if no operand starts here.
    pub fn operand(&mut self) -> Node {
        let Some(token) = self.tokens.get_mut(self.at) else { return Node::Nothing };
        let node = match &mut token.kind {
            &mut Kind::Word(word) => return self.named(word),
            &mut Kind::Symbol(symbol) => return self.bracketed_operand(symbol),
            Kind::Text(_) => return self.strings(),
            Kind::Number(digits) => Node::Number((*digits).into()),
            Kind::Words(words) => {
                Node::List(words.split_whitespace().map(|word| Node::Text(word.into())).collect())
            }
            Kind::Applied(function, pieces) => {
                let (function, pieces) = (*function, std::mem::take(pieces));
                Node::call(function, vec![self.template(pieces)])
            }
        };
        self.at += 1;
        node
    }

    /// Python and Ruby join strings that stand side by side.
    fn strings(&mut self) -> Node {
        let mut pieces = Vec::new();
        while let Some(Kind::Text(more)) = self.tokens.get_mut(self.at).map(|token| &mut token.kind) {
            pieces.append(more);
            self.at += 1;
            if self.line_ended() || !(self.is(Python) || self.is(Ruby)) {
                break;
            }
        }
        self.template(pieces)
    }

    fn template(&mut self, pieces: Vec<Piece>) -> Node {
        if let [Piece::Literal(text)] = &pieces[..] {
            return Node::Text(text.as_str().into());
        }
        let parts = pieces.into_iter().map(|piece| match piece {
            Piece::Literal(text) => Node::Text(text.into()),
            Piece::Code(code) => self.embedded(code),
        });
        Node::Template(parts.collect())
    }

    fn named(&mut self, word: &str) -> Node {
        match (self.language, word) {
            (Ruby, "if" | "unless" | "case" | "begin") => return self.nested(Self::branches),
            _ if self.is_reserved(word) => return Node::Nothing,
            (JavaScript, "function") | (Perl, "sub") => return self.nested(Self::definition),
            _ => self.at += 1,
        }
        match (self.language, word, self.peek()) {
            (Python, "lambda", _) => {
                let mut parameters = Vec::new();
                while !matches!(self.peek(), ":" | "") && (parameters.is_empty() || self.eat(",")) {
                    parameters.push(self.expression());
                }
                self.eat(":");
                Node::function(None, parameters, self.expression())
            }
            (JavaScript, _, "=>") => self.arrow(vec![Node::Name(word.into())]),
            (Perl, "$" | "@" | "%" | "$#", "{")
                if self.peek_at(2) == "}" && !self.peek_at(1).starts_with('$') =>
            {
                let name = format!("{word}{}", self.peek_at(1));
                self.at += 3;
                Node::Name(name.into())
            }
            (Perl, "$" | "@" | "%" | "$#", "{") => self.body(0),
            (Perl, "$" | "@" | "%" | "$#", next) if next.starts_with('$') => self.nested(Self::operand),
            // `$list[0]` belongs to `@list`, and `$hash{key}` to `%hash`.
            (Perl, _, next @ ("[" | "{")) if word.starts_with('$') && !self.is_spaced(0) => {
                Node::Name(format!("{}{}", if next == "[" { '@' } else { '%' }, &word[1..]).into())
            }
            (Perl, ..) => Node::Name(word.replace("::", ".").into()),
            _ => Node::Name(word.into()),
        }
    }

    fn bracketed_operand(&mut self, symbol: &str) -> Node {
        match symbol {
            "(" => {
                self.at += 1;
                let items = self.items(")");
                let has_comma = matches!(
                    self.tokens[self.at.min(self.tokens.len()).saturating_sub(2)].kind,
                    Kind::Symbol(",")
                );
                if self.is(JavaScript) && self.peek() == "=>" {
                    self.arrow(items)
                } else if has_comma || (self.is(Perl) && self.peek() == "=") {
                    Node::List(items)
                } else if self.is(JavaScript) {
                    Node::Block(items)
                } else {
                    Node::group(items)
                }
            }
            "{" if self.is(Perl) && self.peek_at(1) != "}" && !matches!(self.peek_at(2), "=>" | ",") => {
                Node::function(None, Vec::new(), self.body(0))
            }
            "[" | "{" => {
                self.at += 1;
                let mut items = self.items(if symbol == "[" { "]" } else { "}" });
                if self.is(JavaScript) && symbol == "{" {
                    items = items.into_iter().map(with_key).collect();
                }
                if let [Node::Loop { .. }] = items[..] { items.remove(0) } else { Node::List(items) }
            }
            "->" if self.is(Ruby) => {
                self.at += 1;
                let parameters = if self.eat("(") { self.items(")") } else { Vec::new() };
                Node::function(None, parameters, self.nested(Self::ruby_body))
            }
            "::" if self.is(Ruby) => {
                self.at += 1;
                self.nested(Self::operand)
            }
            _ => Node::Nothing,
        }
    }

    fn arrow(&mut self, parameters: Vec<Node>) -> Node {
        self.at += 1;
        Node::function(None, parameters, if self.peek() == "{" { self.body(0) } else { self.expression() })
    }

    /// `{ |a, b| ... }` or `do |a, b| ... end`.
    pub fn ruby_block(&mut self) -> Node {
        let (open, mut parameters) = (self.peek(), Vec::new());
        self.at += 1;
        if self.eat("|") {
            while !self.eat("|")
                && let Some(token) = self.tokens.get(self.at).filter(|token| !token.starts_line)
            {
                if let Kind::Word(name) = token.kind {
                    parameters.push(Node::Name(name.into()));
                }
                self.at += 1;
            }
        }
        let body = if open == "{" { self.until_brace() } else { self.until_end() };
        Node::function(None, parameters, body)
    }

    fn ruby_body(&mut self) -> Node {
        if self.eat("do") {
            return self.until_end();
        }
        self.eat("{");
        self.until_brace()
    }

    /// `def`, `function` or `sub`, with or without a name.
    pub fn definition(&mut self) -> Node {
        let indent = self.indent();
        self.at += 1;
        self.eat("*");
        let mut name = self.word();
        if self.eat(".") {
            name = self.word();
        }
        let mut parameters = Vec::new();
        if self.continuation() == "(" {
            self.at += 1;
            parameters = self.items(")");
        }
        while self.is(Ruby)
            && !self.line_ended()
            && let Some(name) = self.word()
        {
            parameters.push(Node::Name(name.into()));
            self.eat(",");
        }
        if self.is(Python) && self.eat("->") {
            self.conditional();
        }
        let language = self.language;
        let body = match language {
            Ruby if self.eat("=") => self.expression(),
            Ruby => self.until_end(),
            _ => self.body(indent),
        };
        if matches!(parameters.first(), Some(Node::Name(first)) if &**first == "self") {
            parameters.remove(0);
            return Node::function(name.map(|name| format!("self.{name}").into()), parameters, body);
        }
        Node::function(name.map(Into::into), parameters, body)
    }
}

/// Spells out JavaScript's `{name}` as `{name: name}`.
fn with_key(item: Node) -> Node {
    match item {
        Node::Name(name) => Node::Pair(Box::new(Node::Text(name.clone())), Box::new(Node::Name(name))),
        item => item,
    }
}
