//! Bodies and their statements.

use super::expression::Reach;
use super::local::Context;
use super::{Angles, Parser};
use crate::ast::{BodySyntax, Control, MemberInitializer, Statement};
use crate::token::Kind;

impl Parser<'_, '_> {
    /// From the `try`, `:` or `{` on.
    pub fn function_body(&mut self) -> BodySyntax {
        let mut body = BodySyntax::default();
        let is_tried = self.eat(Kind::Try);
        if self.eat(Kind::Colon) {
            let open = self.body_after_initializers(self.at);
            self.within(self.at..open, |parser| parser.member_initializers(&mut body));
            self.at = open;
        }
        if self.kind() == Kind::OpenBrace {
            let mut statements = self.block();
            if is_tried {
                statements = vec![self.handlers(statements)];
            }
            statements.append(&mut body.statements);
            body.statements = statements;
        }
        body
    }

    /// From the `=`, `(` or `{` on.
    pub fn variable_initializer(&mut self) -> Option<Statement> {
        self.initializer().map(Statement::Initializer)
    }

    /// From the `=` on.
    pub fn default_argument(&mut self) -> Statement {
        Statement::Expression(self.within(1..self.end, Self::whole_expression))
    }

    /// The `{` of a constructor's body, or the `;` or the end where that is missing.
    pub fn body_after_initializers(&self, mut at: usize) -> usize {
        loop {
            at = self.find(at, |kind| matches!(kind, Kind::OpenBrace | Kind::Semicolon));
            let is_named = matches!(self.tokens[at - 1].kind, Kind::Identifier | Kind::Greater);
            let goes_on = matches!(self.kind_at(self.after(at)), Kind::Comma | Kind::OpenBrace | Kind::Ellipsis);
            if self.kind_at(at) != Kind::OpenBrace || !is_named || !goes_on {
                return at;
            }
            at = self.after(at);
        }
    }

    fn member_initializers(&mut self, body: &mut BodySyntax) {
        while !self.is_done() {
            let start = self.at;
            let target = self.name_use_in(Angles::InType);
            match target
                .and_then(|target| Some(MemberInitializer { target, initializer: self.bracketed_initializer()? }))
            {
                Some(initializer) => body.member_initializers.push(initializer),
                None if self.tokens[start].kind == Kind::Comma => {}
                None => {
                    let lost = self.opaque(start..self.element_end(start, Angles::InType, Kind::End));
                    body.statements.push(Statement::Expression(lost));
                }
            }
            self.eat(Kind::Ellipsis);
            self.eat(Kind::Comma);
        }
    }

    /// At a `{`.
    pub(super) fn block(&mut self) -> Vec<Statement> {
        self.inside(|parser| {
            let mut statements = Vec::new();
            while !parser.is_done() && !parser.is_rest_unwanted() {
                parser.statement(&mut statements);
            }
            statements
        })
    }

    /// Always takes a token, unless there is none.
    fn statement(&mut self, output: &mut Vec<Statement>) {
        self.skip_labels();
        let (start, count) = (self.at, output.len());
        if self.deeper(|parser| parser.unlabelled_statement(output)).is_none() {
            output.truncate(count);
            // What follows a line that is half typed is most likely a statement of its own.
            let mut end = self.after(start);
            let is_next = |at: usize| self.starts_line_at(at) && self.tokens[at].indent <= self.tokens[start].indent;
            while end < self.end && self.tokens[end - 1].kind != Kind::Semicolon && !is_next(end) {
                if self.kind_at(end) == Kind::OpenBrace && self.is_block(end) {
                    break;
                }
                end = self.after(end);
            }
            output.push(Statement::Expression(self.opaque(start..end.min(self.end))));
        }
    }

    fn skip_labels(&mut self) {
        loop {
            self.attributes();
            match (self.kind(), self.next_kind()) {
                (Kind::Identifier | Kind::Default, Kind::Colon) => self.at += 2,
                (Kind::Case, _) => {
                    self.at = self.find(self.at, |kind| matches!(kind, Kind::Colon | Kind::Semicolon));
                    self.eat(Kind::Colon);
                }
                _ => return,
            }
        }
    }

    fn unlabelled_statement(&mut self, output: &mut Vec<Statement>) -> Option<()> {
        let statement = match self.kind() {
            Kind::End => return Some(()),
            // An `else` is alone where `#if` has split its statement.
            Kind::Semicolon | Kind::Break | Kind::Else => return self.expect(self.kind()),
            Kind::Goto => {
                self.at += 1;
                self.eat(Kind::Identifier);
                return Some(());
            }
            Kind::OpenBrace => Statement::Block(self.block()),
            Kind::If => self.if_chain()?,
            Kind::Switch => self.conditioned(Control::Switch)?,
            Kind::While => self.conditioned(Control::Loop)?,
            Kind::For => self.for_loop()?,
            Kind::Do => {
                self.at += 1;
                let mut parts = vec![self.branch()];
                if self.eat(Kind::While) {
                    self.condition(&mut parts)?;
                }
                Statement::Control(Control::Loop, parts)
            }
            Kind::Try if self.next_kind() == Kind::OpenBrace => {
                self.at += 1;
                let tried = self.block();
                self.handlers(tried)
            }
            Kind::Catch => self.handlers(Vec::new()),
            Kind::Return if self.skip_unwanted() => return self.statement_end(),
            Kind::Return => {
                self.at += 1;
                let value = if matches!(self.kind(), Kind::Semicolon | Kind::End) {
                    None
                } else {
                    Some(self.expression(Reach::Comma)?)
                };
                self.statement_end()?;
                Statement::Return(value)
            }
            Kind::Asm => {
                Statement::Expression(self.opaque(self.at..self.find(self.at, |kind| kind == Kind::Semicolon)))
            }
            _ => return self.declaration_or_expression(Context::Statement, output).and_then(|()| self.statement_end()),
        };
        output.push(statement);
        Some(())
    }

    /// No `;` follows `FOR_EACH(item, items)` or `TRACE(x)` where the macro is not known.
    fn statement_end(&mut self) -> Option<()> {
        let follows_call = self.tokens[self.at - 1].kind == Kind::CloseParen && self.kind().is_word();
        let is_ended =
            matches!(self.kind(), Kind::End | Kind::OpenBrace) || self.starts_line_at(self.at) || follows_call;
        (self.eat(Kind::Semicolon) || is_ended).then_some(())
    }

    fn branch(&mut self) -> Statement {
        Statement::Block(self.branch_statements())
    }

    fn branch_statements(&mut self) -> Vec<Statement> {
        self.attributes();
        if self.kind() == Kind::OpenBrace {
            return self.block();
        }
        let mut statements = Vec::new();
        self.statement(&mut statements);
        statements
    }

    /// A chain of `else if` is one statement, so that its length is no depth.
    fn if_chain(&mut self) -> Option<Statement> {
        let mut parts = Vec::with_capacity(2);
        while self.eat(Kind::If) {
            self.eat(Kind::Not);
            // `if consteval` has no condition.
            if !self.eat(Kind::Inline) || self.kind() != Kind::OpenBrace {
                self.eat(Kind::Identifier);
                self.condition(&mut parts)?;
            }
            parts.push(self.branch());
            if !self.eat(Kind::Else) {
                break;
            }
            if self.kind() != Kind::If {
                parts.push(self.branch());
                break;
            }
        }
        Some(Statement::Control(Control::If, parts))
    }

    fn conditioned(&mut self, control: Control) -> Option<Statement> {
        self.at += 1;
        let mut parts = Vec::with_capacity(2);
        self.condition(&mut parts)?;
        parts.push(self.branch());
        Some(Statement::Control(control, parts))
    }

    /// The parentheses of an `if`, `switch`, `while` or `for`.
    fn condition(&mut self, output: &mut Vec<Statement>) -> Option<()> {
        (self.kind() == Kind::OpenParen).then(|| self.inside(|parser| parser.clauses(output)))
    }

    fn clauses(&mut self, output: &mut Vec<Statement>) {
        let mut context = Context::Statement;
        while !self.is_done() {
            let (start, count, end) = (self.at, output.len(), self.find(self.at, |kind| kind == Kind::Semicolon));
            if end == self.end {
                context = Context::Condition;
            }
            let read =
                |parser: &mut Self| parser.declaration_or_expression(context, output).filter(|()| parser.is_done());
            if start < end && self.within(start..end, read).is_none() {
                output.truncate(count);
                output.push(Statement::Expression(self.opaque(start..end)));
            }
            (self.at, context) = (end + 1, Context::Condition);
        }
    }

    fn for_loop(&mut self) -> Option<Statement> {
        self.at += 1;
        self.eat(Kind::CoAwait);
        (self.kind() == Kind::OpenParen).then_some(())?;
        let mut parts = Vec::new();
        let variable = self.inside(|parser| {
            let start = parser.at;
            let first_end = parser.find(start, |kind| kind == Kind::Semicolon);
            let last_start = if first_end < parser.end { first_end + 1 } else { start };
            let is_range = parser.find(last_start, |kind| kind == Kind::Semicolon) == parser.end;
            parser.at = last_start;
            let variable = is_range.then(|| parser.range_declaration()).flatten();
            parser.within(start..if variable.is_some() { last_start } else { parser.end }, |parser| {
                parser.clauses(&mut parts)
            });
            variable
        });
        let statements = self.branch_statements();
        match variable {
            Some(variable) if parts.is_empty() => return Some(Statement::RangeFor(Box::new(variable), statements)),
            Some(variable) => parts.push(Statement::RangeFor(Box::new(variable), statements)),
            None => parts.push(Statement::Block(statements)),
        }
        Some(Statement::Control(Control::Loop, parts))
    }

    fn handlers(&mut self, tried: Vec<Statement>) -> Statement {
        let mut parts = vec![Statement::Block(tried)];
        while self.eat(Kind::Catch) {
            let mut handler = Vec::new();
            if self.kind() == Kind::OpenParen {
                handler.extend(
                    self.inside(Self::single_declaration).map(|caught| Statement::Declaration(Box::new(caught))),
                );
            }
            handler.push(self.branch());
            parts.push(Statement::Control(Control::Catch, handler));
        }
        Statement::Control(Control::Try, parts)
    }
}
