//! Tokens to statements.

use std::rc::Rc;

use super::lexer::{Token, tokens};

const MAX_DEPTH: usize = 100;

/// From the loosest.
const OPERATORS: &[&[&str]] =
    &[&["or"], &["and"], &["==", "!=", "<", ">", "<=", ">=", "in", "not"], &["|"], &["+", "-"], &["*", "/", "//", "%"]];
const COMPARISONS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Meson,
    Starlark,
}

pub type Block = Rc<[(Statement, u32)]>;

pub enum Statement {
    Expression(Expression),
    Assign(Expression, Expression),
    /// `else` has no condition.
    If(Vec<(Option<Expression>, Block)>),
    For(Vec<String>, Expression, Block),
    Define(String, Vec<Argument>, Block),
    Return(Option<Expression>),
    Break,
    Continue,
}

#[derive(Clone)]
pub enum Expression {
    Name(String),
    Number(i64),
    Text(String),
    Format(String),
    List(Vec<Expression>),
    Dictionary(Vec<(Expression, Expression)>),
    /// The item, then each `for` with its names and each `if` with none.
    Comprehension(Box<Expression>, Vec<(Vec<String>, Expression)>),
    Member(Box<Expression>, String),
    Call(Box<Expression>, Vec<Argument>),
    /// Also `not`, a sign, an index `[` and a slice `[:`.
    Operation(&'static str, Vec<Expression>),
    /// The condition, then both values.
    Conditional(Box<[Expression; 3]>),
}

/// Its keyword is empty, a name, `*` or `**`.
pub type Argument = (String, Expression);

/// `None` for a script with a fault.
pub fn parse(text: &str, dialect: Dialect) -> Option<Block> {
    let mut parser = Parser { tokens: tokens(text), at: 0, dialect, depth: 0 };
    let block = parser.block(0)?;
    (parser.at + 1 >= parser.tokens.len()).then_some(block)
}

struct Parser<'a> {
    tokens: Vec<(Token<'a>, u32)>,
    at: usize,
    dialect: Dialect,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> Option<&Token<'a>> {
        self.tokens.get(self.at + ahead).map(|(token, _)| token)
    }

    fn word(&self, ahead: usize) -> &'a str {
        match self.peek(ahead) {
            Some(Token::Name(word) | Token::Sign(word)) => word,
            _ => "",
        }
    }

    fn eat(&mut self, word: &str) -> bool {
        let is_next = self.word(0) == word;
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, word: &str) -> Option<()> {
        self.eat(word).then_some(())
    }

    fn name(&mut self) -> Option<String> {
        let Some(&Token::Name(name)) = self.peek(0) else { return None };
        self.at += 1;
        Some(name.to_owned())
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let outer = self.depth;
        self.deepen()?;
        let result = read(self);
        self.depth = outer;
        result
    }

    fn deepen(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth <= MAX_DEPTH).then_some(())
    }

    /// It stops before the end of its last line.
    fn block(&mut self, indentation: usize) -> Option<Block> {
        let mut statements = Vec::new();
        loop {
            if let Some(&Token::Line(next)) = self.peek(0) {
                let is_end = match self.dialect {
                    Dialect::Meson => matches!(self.word(1), "elif" | "else" | "endif" | "endforeach"),
                    Dialect::Starlark => next < indentation,
                };
                if is_end || self.peek(1).is_none() {
                    return Some(statements.into());
                }
                self.at += 1;
            } else if !statements.is_empty() {
                self.expect(";")?;
            }
            let line = self.tokens.get(self.at)?.1;
            statements.push((self.nested(|this| this.statement(indentation))?, line));
        }
    }

    fn body(&mut self, outer: usize) -> Option<Block> {
        if self.dialect == Dialect::Meson {
            return self.block(0);
        }
        self.expect(":")?;
        match self.peek(0) {
            Some(&Token::Line(inner)) if inner > outer => self.block(inner),
            _ => self.block(usize::MAX),
        }
    }

    /// A keyword that starts the next line of a compound statement.
    fn eat_continuation(&mut self, keyword: &str, indentation: usize) -> bool {
        let is_aligned = self.dialect == Dialect::Meson || self.peek(0) == Some(&Token::Line(indentation));
        let is_next = is_aligned && self.word(1) == keyword;
        self.at += 2 * usize::from(is_next);
        is_next
    }

    fn statement(&mut self, indentation: usize) -> Option<Statement> {
        let is_meson = self.dialect == Dialect::Meson;
        if self.eat("if") {
            let mut branches = vec![(Some(self.expression()?), self.body(indentation)?)];
            while self.eat_continuation("elif", indentation) {
                branches.push((Some(self.expression()?), self.body(indentation)?));
            }
            if self.eat_continuation("else", indentation) {
                branches.push((None, self.body(indentation)?));
            }
            (!is_meson || self.eat_continuation("endif", 0)).then_some(Statement::If(branches))
        } else if self.eat(if is_meson { "foreach" } else { "for" }) {
            let names = self.loop_names(if is_meson { ":" } else { "in" })?;
            let statement = Statement::For(names, self.expression()?, self.body(indentation)?);
            (!is_meson || self.eat_continuation("endforeach", 0)).then_some(statement)
        } else if !is_meson && self.eat("def") {
            let name = self.name()?;
            self.expect("(")?;
            Some(Statement::Define(name, self.arguments()?, self.body(indentation)?))
        } else if !is_meson && self.eat("return") {
            let is_bare = matches!(self.peek(0), Some(Token::Line(_)));
            Some(Statement::Return(if is_bare { None } else { Some(self.tuple()?) }))
        } else if self.eat("break") {
            Some(Statement::Break)
        } else if self.eat("continue") {
            Some(Statement::Continue)
        } else {
            self.assignment()
        }
    }

    fn assignment(&mut self) -> Option<Statement> {
        let left = self.tuple()?;
        if self.eat("=") {
            return Some(Statement::Assign(left, self.tuple()?));
        }
        match [("+=", "+"), ("-=", "-"), ("|=", "|")].into_iter().find(|(sign, _)| self.eat(sign)) {
            Some((_, operator)) => {
                Some(Statement::Assign(left.clone(), Expression::Operation(operator, vec![left, self.tuple()?])))
            }
            None => Some(Statement::Expression(left)),
        }
    }

    fn loop_names(&mut self, end: &str) -> Option<Vec<String>> {
        let mut names = Vec::new();
        while !self.eat(end) {
            if !(self.eat(",") || self.eat("(") || self.eat(")")) {
                names.push(self.name()?);
            }
        }
        Some(names)
    }

    fn tuple(&mut self) -> Option<Expression> {
        let mut items = vec![self.expression()?];
        let has_comma = self.word(0) == ",";
        while self.eat(",") && self.word(0) != ")" && !matches!(self.peek(0), Some(Token::Line(_))) {
            items.push(self.expression()?);
        }
        if has_comma { Some(Expression::List(items)) } else { items.pop() }
    }

    fn expression(&mut self) -> Option<Expression> {
        self.nested(|this| {
            let first = this.binary(0)?;
            let parts = if this.eat("?") {
                let taken = this.expression()?;
                this.expect(":")?;
                [first, taken, this.expression()?]
            } else if this.dialect == Dialect::Starlark && this.eat("if") {
                let condition = this.binary(0)?;
                this.expect("else")?;
                [condition, first, this.expression()?]
            } else {
                return Some(first);
            };
            Some(Expression::Conditional(Box::new(parts)))
        })
    }

    fn binary(&mut self, level: usize) -> Option<Expression> {
        let Some(operators) = OPERATORS.get(level) else { return self.postfix() };
        if level == COMPARISONS && self.dialect == Dialect::Starlark && self.eat("not") {
            return Some(Expression::Operation("not", vec![self.nested(|this| this.binary(level))?]));
        }
        let (mut left, outer) = (self.binary(level + 1)?, self.depth);
        while let Some(&operator) = operators.iter().find(|operator| self.eat(operator)) {
            self.deepen()?;
            let operator = if operator == "not" { self.expect("in").map(|()| "not in")? } else { operator };
            left = Expression::Operation(operator, vec![left, self.binary(level + 1)?]);
        }
        self.depth = outer;
        Some(left)
    }

    fn postfix(&mut self) -> Option<Expression> {
        if let Some(sign) = ["not", "-"].into_iter().find(|sign| self.eat(sign)) {
            return Some(Expression::Operation(sign, vec![self.nested(Self::postfix)?]));
        }
        let (mut result, outer) = (self.operand()?, self.depth);
        while let Some(sign) = [".", "(", "["].into_iter().find(|sign| self.eat(sign)) {
            self.deepen()?;
            result = match sign {
                "." => Expression::Member(Box::new(result), self.name()?),
                "(" => Expression::Call(Box::new(result), self.arguments()?),
                _ => self.subscript(result)?,
            };
        }
        self.depth = outer;
        Some(result)
    }

    fn subscript(&mut self, subject: Expression) -> Option<Expression> {
        let mut operands = vec![subject];
        loop {
            let is_left_out = matches!(self.word(0), ":" | "]");
            operands.push(if is_left_out { Expression::Name("None".into()) } else { self.expression()? });
            if !self.eat(":") {
                self.expect("]")?;
                return Some(Expression::Operation(if operands.len() == 2 { "[" } else { "[:" }, operands));
            }
        }
    }

    fn arguments(&mut self) -> Option<Vec<Argument>> {
        let keyword_sign = if self.dialect == Dialect::Meson { ":" } else { "=" };
        self.separated(")", |this| {
            let keyword = if let Some(stars) = ["*", "**"].into_iter().find(|stars| this.eat(stars)) {
                stars.to_owned()
            } else if this.word(1) == keyword_sign {
                this.name().filter(|_| this.eat(keyword_sign))?
            } else {
                String::new()
            };
            Some((keyword, if this.word(0) == "," { Expression::Name(String::new()) } else { this.expression()? }))
        })
    }

    fn separated<T>(&mut self, end: &str, mut read: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(read(self)?);
            if !self.eat(",") && self.word(0) != end {
                return None;
            }
        }
        Some(items)
    }

    fn operand(&mut self) -> Option<Expression> {
        let token = self.peek(0)?.clone();
        self.at += 1;
        Some(match token {
            Token::Name("lambda") => {
                self.loop_names(":")?;
                Expression::Operation("lambda", vec![self.expression()?])
            }
            Token::Name(name) => Expression::Name(name.to_owned()),
            Token::Number(number) => Expression::Number(number),
            Token::Text(text) => Expression::Text(text),
            Token::Format(text) => Expression::Format(text),
            Token::Sign("(") if self.eat(")") => Expression::List(Vec::new()),
            Token::Sign("(") => self.tuple().filter(|_| self.eat(")"))?,
            Token::Sign("[") => {
                let items = self.separated("]", |this| this.expression().and_then(|item| this.comprehension(item)))?;
                match &items[..] {
                    [whole @ Expression::Operation("for", _)] => unwrapped(whole),
                    _ => Expression::List(items),
                }
            }
            Token::Sign("{") => self.dictionary()?,
            _ => return None,
        })
    }

    fn dictionary(&mut self) -> Option<Expression> {
        let entries = self.separated("}", |this| {
            let key = this.expression().filter(|_| this.eat(":"))?;
            let entry = Expression::List(vec![key, this.expression()?]);
            this.comprehension(entry)
        })?;
        if let [whole @ Expression::Operation("for", _)] = &entries[..] {
            let dict = Box::new(Expression::Name("dict".into()));
            return Some(Expression::Call(dict, vec![(String::new(), unwrapped(whole))]));
        }
        let pair = |entry| match entry {
            Expression::List(pair) => <[Expression; 2]>::try_from(pair).ok().map(|[key, value]| (key, value)),
            _ => None,
        };
        entries.into_iter().map(pair).collect::<Option<_>>().map(Expression::Dictionary)
    }

    /// With clauses it is wrapped, which tells `[a for a in b]` from `[[a for a in b]]`.
    fn comprehension(&mut self, item: Expression) -> Option<Expression> {
        let (mut clauses, outer) = (Vec::new(), self.depth);
        while let Some(keyword) = ["for", "if"].into_iter().find(|keyword| self.eat(keyword)) {
            self.deepen()?;
            let names = if keyword == "for" { self.loop_names("in")? } else { Vec::new() };
            clauses.push((names, self.binary(0)?));
        }
        self.depth = outer;
        if clauses.is_empty() {
            return Some(item);
        }
        Some(Expression::Operation("for", vec![Expression::Comprehension(Box::new(item), clauses)]))
    }
}

fn unwrapped(comprehension: &Expression) -> Expression {
    match comprehension {
        Expression::Operation(_, inner) => inner[0].clone(),
        other => other.clone(),
    }
}
