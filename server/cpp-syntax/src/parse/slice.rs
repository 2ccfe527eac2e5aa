//! Passes over the statements of a body that have no bearing on some of its words.

use super::Parser;
use crate::token::Kind;

impl Parser<'_, '_> {
    /// Whether nothing from here to the end of the block is wanted.
    pub(super) fn is_rest_unwanted(&self) -> bool {
        self.next_wanted().is_some_and(|wanted| wanted >= self.end)
    }

    /// At an expression or a `return`, goes to its end if nothing in it is wanted.
    pub(super) fn skip_unwanted(&mut self) -> bool {
        let Some(wanted) = self.next_wanted() else { return false };
        let mut at = self.after(self.at);
        while at <= wanted && !matches!(self.kind_at(at), Kind::Semicolon | Kind::End) {
            // After an unknown macro or a half typed line, a declaration may start without a `;` before it.
            let may_be_new = self.starts_line_at(at) || self.tokens[at - 1].kind == Kind::CloseParen;
            if may_be_new && (self.kind_at(at).is_word() || matches!(self.kind_at(at), Kind::Scope | Kind::OpenBrace)) {
                return false;
            }
            at = self.after(at);
        }
        if at <= wanted {
            self.at = at.min(self.end);
        }
        at <= wanted
    }

    /// `None` where all is read.
    fn next_wanted(&self) -> Option<usize> {
        let wanted = self.wanted?;
        Some(wanted.get(wanted.partition_point(|&at| at < self.at)).copied().unwrap_or(usize::MAX))
    }
}
