//! Reads operators, calls and lists.

use super::tokens::Kind;
use super::{Node, Operator, Parser, Step};
use crate::code::Language::{JavaScript, Perl, Python, Ruby};

const LOWEST: u8 = 1;
const COMPARISON: u8 = 4;

impl Parser<'_> {
    /// An expression with any assignment, but without bare commas.
    pub fn expression(&mut self) -> Node {
        self.nested(|parser| {
            let left = parser.conditional();
            parser.assignment(left, Self::expression)
        })
    }

    pub fn assignment(&mut self, left: Node, read: fn(&mut Self) -> Node) -> Node {
        let operator = match self.continuation() {
            "=" | ":=" => None,
            "+=" => Some(Operator::Add),
            ".=" => Some(Operator::Concatenate),
            "/=" => Some(Operator::Divide),
            "||=" | "??=" | "//=" | "&&=" => Some(Operator::Or),
            "-=" | "*=" | "**=" | "<<=" => Some(Operator::Other),
            "as" if self.is(Python) => {
                self.at += 1;
                return Node::assign(self.operand(), left);
            }
            _ => return left,
        };
        self.at += 1;
        let right = read(self);
        match (operator, &left) {
            (Some(operator), Node::Name(name)) => {
                let value = Node::Operation(Box::new(Node::Name(name.clone())), vec![(operator, right)]);
                Node::assign(left, value)
            }
            _ => Node::assign(left, right),
        }
    }

    pub fn conditional(&mut self) -> Node {
        let first = self.operation(LOWEST);
        let (condition, chosen) = match self.peek() {
            "?" if !self.is(Python) => {
                self.at += 1;
                let chosen = self.expression();
                self.eat(":");
                (first, chosen)
            }
            "if" if self.is(Python) && !self.line_ended() => {
                self.at += 1;
                let condition = self.operation(LOWEST);
                if !self.eat("else") {
                    return Node::Branches(vec![(condition, first)]);
                }
                (condition, first)
            }
            _ => return first,
        };
        Node::Branches(vec![(condition, chosen), (Node::Nothing, self.expression())])
    }

    /// The operator here, how tightly it binds, and its length in tokens.
    fn operator(&self) -> Option<(Operator, u8, usize)> {
        let text = if self.is(JavaScript) { self.peek() } else { self.continuation() };
        let (operator, level) = match text {
            // Ruby's and Perl's bind less tightly than a call without parentheses, and join statements.
            "or" if self.is(Python) => (Operator::Or, 1),
            "and" if self.is(Python) => (Operator::And, 2),
            "||" | "??" => (Operator::Or, 1),
            "//" if self.is(Perl) => (Operator::Or, 1),
            "&&" => (Operator::And, 2),
            "not" | "is" if self.is(Python) => {
                let length = 1 + usize::from(matches!(self.peek_at(1), "in" | "not"));
                return Some((Operator::Compare, COMPARISON, length));
            }
            "==" | "===" => (Operator::Equal, COMPARISON),
            "eq" if self.is(Perl) => (Operator::Equal, COMPARISON),
            "in" if !self.is_loose() => (Operator::In, COMPARISON),
            "of" if self.is(JavaScript) => (Operator::Of, LOWEST),
            "=~" => (Operator::In, COMPARISON),
            "!=" | "!==" | "<" | ">" | "<=" | ">=" | "<=>" | "!~" | "instanceof" => {
                (Operator::Compare, COMPARISON)
            }
            "ne" | "lt" | "gt" | "le" | "ge" | "cmp" if self.is(Perl) => (Operator::Compare, COMPARISON),
            "<<" if self.is(Ruby) => (Operator::Append, 5),
            "|" | "&" | "^" | "<<" | ">>" | ".." => (Operator::Other, 5),
            "+" => (Operator::Add, 6),
            "." if self.is(Perl) => (Operator::Concatenate, 6),
            "-" => (Operator::Other, 6),
            "/" => (Operator::Divide, 7),
            "%" => (Operator::Format, 7),
            "*" | "**" | "//" | "@" => (Operator::Other, 7),
            "x" if self.is(Perl) => (Operator::Other, 7),
            _ => return None,
        };
        Some((operator, level, 1))
    }

    pub fn operation(&mut self, lowest: u8) -> Node {
        let (first, mut rest) = (self.unary(), Vec::new());
        while let Some((operator, level, length)) = self.operator().filter(|found| found.1 >= lowest) {
            self.at += length;
            // `|=` and its kin are two tokens.
            self.eat("=");
            rest.push((operator, self.nested(|parser| parser.operation(level + 1))));
        }
        if rest.is_empty() { first } else { Node::Operation(Box::new(first), rest) }
    }

    fn unary(&mut self) -> Node {
        let prefix = self.peek();
        let applies = match prefix {
            "!" | "-" | "+" | "~" | "++" | "--" | "*" | "**" | "..." | "&" | "\\" | "@" | "await" => true,
            "not" => !self.is(JavaScript),
            "new" | "typeof" | "void" | "delete" | "const" | "let" | "var" => self.is(JavaScript),
            "async" => !self.is_loose(),
            "my" | "our" | "local" => self.is(Perl),
            _ => false,
        };
        if !applies {
            let operand = self.operand();
            return self.chain(operand);
        }
        self.at += 1;
        let inner = self.nested(|parser| if prefix == "not" { parser.operation(3) } else { parser.unary() });
        match (prefix, inner) {
            ("!" | "not", inner) => Node::Not(Box::new(inner)),
            ("*" | "**" | "...", inner) => Node::Spread(Box::new(inner)),
            ("-", Node::Number(digits)) => Node::Number(format!("-{digits}").into()),
            (_, inner) => inner,
        }
    }

    fn chain(&mut self, head: Node) -> Node {
        let mut steps = Vec::new();
        let is_bare = matches!(&head, Node::Name(name) if !name.starts_with(['$', '@', '%']));
        loop {
            let takes_arguments = self.is_loose()
                && steps.last().map_or(is_bare, |step| self.is(Ruby) && matches!(step, Step::Member(_)));
            let next = if self.is(Python) || !matches!(self.peek(), "." | "?." | "&.") {
                self.continuation()
            } else {
                self.peek()
            };
            let accessors: &[&str] = if self.is(Perl) { &["->"] } else { &[".", "?.", "&.", "::"] };
            let is_subscript = self.is(Perl) && !self.is_spaced(0) && !takes_arguments;
            if accessors.contains(&next) && !(self.is(Python) && next == "::") {
                self.at += 1;
                match self.word() {
                    Some(name) => steps.push(Step::Member(name.into())),
                    None if self.peek() == "{" => steps.push(self.subscript()),
                    None => {}
                }
            } else if next == "(" {
                self.at += 1;
                steps.push(Step::Call(self.items(")")));
            } else if takes_arguments && self.starts_argument() {
                steps.push(Step::Call(self.bare_arguments()));
            } else if next == "[" || (next == "{" && is_subscript) {
                steps.push(self.subscript());
            } else if self.is(Ruby) && (next == "{" || (next == "do" && !self.in_header)) {
                let block = self.nested(Self::ruby_block);
                match steps.last_mut() {
                    Some(Step::Call(arguments)) => arguments.push(block),
                    _ => steps.push(Step::Call(vec![block])),
                }
            } else if self.is(JavaScript)
                && !self.is_spaced(0)
                && matches!(self.tokens[self.at].kind, Kind::Text(_))
            {
                steps.push(Step::Call(vec![self.operand()]));
            } else if matches!(next, "++" | "--") {
                self.at += 1;
                if steps.is_empty() {
                    return Node::assign(head, Node::Nothing);
                }
            } else {
                return if steps.is_empty() { head } else { Node::Chain(Box::new(head), steps) };
            }
        }
    }

    fn subscript(&mut self) -> Step {
        let close = if self.peek() == "{" { "}" } else { "]" };
        self.at += 1;
        if close == "}"
            && self.peek_at(1) == close
            && !self.peek().starts_with('$')
            && let Some(key) = self.word()
        {
            self.at += 1;
            return Step::Index(Node::Text(key.into()));
        }
        match Node::group(self.items(close)) {
            Node::Pair(from, to) if matches!(*to, Node::Nothing) => Step::Slice(*from),
            bounds @ Node::Pair(..) => Step::Slice(bounds),
            index => Step::Index(index),
        }
    }

    /// Whether what follows a bare name is its first argument.
    fn starts_argument(&self) -> bool {
        !self.line_ended()
            && match &self.tokens[self.at].kind {
                Kind::Word(word) => !self.is_reserved(word) && self.operator().is_none(),
                Kind::Symbol("{" | "\\" | "$") => self.is(Perl),
                Kind::Symbol("[" | "*" | "!" | "->") => {
                    self.is_spaced(0) && !self.is_spaced(1) && self.is(Ruby)
                }
                Kind::Symbol(_) => false,
                _ => true,
            }
    }

    fn bare_arguments(&mut self) -> Vec<Node> {
        // A `do` after the arguments belongs to this call, not to the last of them.
        let outer = std::mem::replace(&mut self.in_header, true);
        let mut arguments = vec![self.item()];
        // Perl's `print HANDLE list` and `map {block} list` have no comma.
        while self.eat(",")
            || (self.is(Perl) && arguments.len() == 1 && (self.starts_argument() || self.peek() == "("))
        {
            arguments.push(self.item());
        }
        self.in_header = outer;
        arguments
    }

    /// Reads up to and including `close`.
    pub fn items(&mut self, close: &str) -> Vec<Node> {
        self.enclosed(true, |parser| {
            let mut items = Vec::new();
            while !parser.eat(close) {
                let start = parser.at;
                if parser.at_end() || matches!(parser.peek(), ")" | "]" | "}") {
                    parser.skipped = true;
                    break;
                } else if !parser.eat(",") && !parser.eat(";") {
                    items.push(parser.item());
                    if parser.at == start {
                        parser.skip();
                    }
                }
            }
            items
        })
    }

    fn item(&mut self) -> Node {
        let names_key = match self.peek_at(1) {
            "=" => self.is(Python),
            "=>" => self.is(Perl) && !self.peek().starts_with('$'),
            ":" => self.is(JavaScript) || self.is(Ruby),
            _ => false,
        };
        let mut item = match names_key.then(|| self.word()).flatten() {
            Some(key) => Node::Text(key.into()),
            None if matches!(self.peek(), ":" | "::") && self.is(Python) => Node::Nothing,
            None => self.expression(),
        };
        if (names_key && self.eat("="))
            || self.eat(":")
            || self.eat("=>")
            || (self.is(Python) && self.eat("::"))
        {
            let value =
                if matches!(self.peek(), "]" | "," | ":") { Node::Nothing } else { self.expression() };
            item = Node::Pair(Box::new(item), Box::new(value));
        } else if self.is(JavaScript) && self.peek() == "{" {
            // A method of an object literal.
            item = Node::function(None, Vec::new(), self.body(0));
        } else if self.is_loose() && self.bracketed && !self.in_header {
            item = self.modifiers(item);
        }
        if self.is(Python) && matches!(self.peek(), "for" | "async") {
            self.comprehension(item)
        } else {
            item
        }
    }

    fn comprehension(&mut self, item: Node) -> Node {
        self.nested(|parser| {
            parser.eat("async");
            if parser.eat("for") {
                let target = parser.loop_target();
                let over = parser.operation(LOWEST);
                Node::repeat(target, over, parser.comprehension(item))
            } else if parser.eat("if") {
                let condition = parser.operation(LOWEST);
                Node::Branches(vec![(condition, parser.comprehension(item))])
            } else {
                item
            }
        })
    }
}
