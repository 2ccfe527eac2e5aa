//! A guard where the call is: an `if` around a statement, `?:` around a value.
//!
//! Each branch repeats the arguments, of which only one set is evaluated. A receiver that is more than a name is
//! evaluated once: into a reference before its statement, or else as the argument of a lambda.

use devirt_cpp_syntax::{StatementForm, WrittenStatement};
use devirt_model::{CallId, ClassId, CompilerFamily, CppStandard, Db, MethodId, Owner, Patch, Refusal, Span};

use super::{Guarded, Object};
use crate::rewrite::level::has_cpp11;

pub fn guard(db: &dyn Db, id: CallId, cases: &[(ClassId, MethodId)]) -> Result<Patch, Refusal> {
    let guarded = Guarded::new(db, id, cases)?;
    let statement = guarded.code.around(guarded.first_token()).next();
    if guarded.is_simple() {
        let (span, text) = guarded.in_statement(statement, &guarded.object, guarded.text(guarded.whole));
        let needs_braces = span != guarded.whole && statement.is_some_and(|it| !guarded.is_in_block(it));
        return Ok(if needs_braces { guarded.braced_patch(span, &text) } else { guarded.patch(span, text) });
    }
    let named = statement.and_then(|statement| guarded.with_named_receiver(statement));
    named.or_else(|| guarded.with_lambda()).ok_or_else(|| "its receiver needs a variable of its own first".into())
}

impl Guarded<'_> {
    /// What to replace, and by what.
    fn in_statement(&self, statement: Option<&WrittenStatement>, object: &Object, fallback: &str) -> (Span, String) {
        let (call, branches) = (self.code.tokens_in(self.whole), self.branches(object));
        let span = statement.map_or(self.whole, |statement| self.code.span(&statement.tokens));
        let layout = self.indentation(span);
        if statement.is_some_and(|statement| statement.tokens == (call.start..call.end + 1)) {
            let branches = Vec::from_iter(branches.into_iter().map(|(test, direct)| (test, direct + ";")));
            return (span, layout.chain(&branches, &format!("{}{fallback};", self.fallback_attribute())));
        }
        let text = layout.conditional(&branches, fallback);
        let before = self.code.token(call.start.wrapping_sub(1));
        let is_whole_value = matches!(before, "return" | "=" | "+=" | "-=" | "*=") && self.code.token(call.end) == ";"
            || before == "(" && self.code.token(call.end) == ")";
        (self.whole, if is_whole_value { text } else { format!("({text})") })
    }

    /// GCC presumes that two pointers differ, and so lays the code out for the fallback. It knows this attribute before
    /// C++20 too, and from C++17 on any other compiler must pass over one that it does not know.
    fn fallback_attribute(&self) -> &'static str {
        let is_gcc = self
            .db
            .config()
            .compilation
            .compiler
            .is_some_and(|it| it.family == CompilerFamily::Gcc && it.major.is_none_or(|major| major >= 9));
        let needed = CppStandard(if is_gcc { 2017 } else { 2020 });
        if self.file.build(self.db).cpp_standard >= Some(needed) { "[[unlikely]] " } else { "" }
    }

    fn with_named_receiver(&self, statement: &WrittenStatement) -> Option<Patch> {
        if !self.can_evaluate_first(statement) {
            return None;
        }
        let (name, span) = (self.unused_name(), self.code.span(&statement.tokens));
        let class = self.receiver_class.as_deref().or(has_cpp11(self.db, self.file).then_some("auto"))?;
        let layout = self.indentation(span);
        let declaration = format!("{class}& {name} = {};{}", self.object.referent(), layout.line_break);
        let fallback = format!("{name}.{}", self.name_and_arguments);
        let object = Object { text: name, is_pointer: false };
        let (replaced, text) = self.in_statement(Some(statement), &object, &fallback);
        let text = declaration + &if replaced == span { text } else { self.replaced_in(span, &text) };
        // No jump may pass a declaration, and braces would end the scope of what the statement declares.
        let parent = statement.parent.map(|parent| &self.code.statements[parent]);
        let mut siblings = self.code.statements.iter().filter(|each| each.parent == statement.parent);
        let has_labels = siblings.any(|each| each.form == StatementForm::Label);
        match parent.map(|parent| parent.form) {
            Some(StatementForm::Block) if !has_labels => Some(self.patch(span, text)),
            Some(StatementForm::Block) if self.may_declare(statement) => None,
            _ => Some(self.braced_patch(span, &text)),
        }
    }

    /// Whether the statement always evaluates the receiver, and need do nothing before it.
    fn can_evaluate_first(&self, statement: &WrittenStatement) -> bool {
        let (code, start) = (&self.code, statement.tokens.start);
        let receiver = code.tokens_in(self.shape.receiver.map_or(self.whole, |receiver| receiver.span));
        let is_harmless = |at: usize| match code.token(at) {
            "&&" | "||" | "?" | "," | ";" | "++" | "--" | "{" | "[" | "and" | "or" | "static" | "sizeof"
            | "decltype" | "thread_local" | "constexpr" | "else" => false,
            // The order of operands is free.
            ")" => matches!(code.token(at + 1), "+" | "-" | "*" | "/" | "==" | "!=" | "<" | ">" | "<=" | ">="),
            "=" => !self.has_token(start..at, "("),
            _ => true,
        };
        // A temporary that a call makes may own the object.
        let makes_temporary = receiver.clone().skip(1).any(|at| code.token(at) == "(" && code.token(at - 1) != "(");
        matches!(statement.form, StatementForm::Simple | StatementForm::If | StatementForm::Switch)
            && statement.parent.is_some()
            && (start..receiver.start).all(|at| is_harmless(at) || self.is_index_of_target(at, start))
            && !makes_temporary
    }

    /// The `[` of `sums[i] += ...`, which is no lambda's.
    fn is_index_of_target(&self, at: usize, start: usize) -> bool {
        at > start && self.code.token(at) == "[" && self.code.is_identifier(at - 1)
    }

    fn may_declare(&self, statement: &WrittenStatement) -> bool {
        let start = statement.tokens.start;
        let is_expression = matches!(self.code.token(start), "return" | "if" | "switch")
            || start == self.first_token()
            || self.code.token(start + 1).ends_with('=');
        !is_expression
    }

    fn is_in_block(&self, statement: &WrittenStatement) -> bool {
        statement.parent.is_some_and(|parent| self.code.statements[parent].form == StatementForm::Block)
    }

    fn with_lambda(&self) -> Option<Patch> {
        let (db, code) = (self.db, &self.code);
        let has_cpp14 = self.file.build(db).cpp_standard >= Some(CppStandard(2014));
        let is_in_function = matches!(self.id.body.get(db).owner, Owner::Method(_) | Owner::Function(..));
        // Before C++20 a lambda cannot capture a structured binding.
        let is_binding = |at: usize| code.token(at) == "auto" && [1, 2].iter().any(|step| code.token(at + step) == "[");
        let has_bindings = !self.name_and_arguments.ends_with("()") && (0..code.token_count()).any(is_binding);
        let gives_reference = self.shape.result.is_reference();
        if !has_cpp11(db, self.file) || !is_in_function || has_bindings || gives_reference && !has_cpp14 {
            return None;
        }
        let class = self.receiver_class.as_deref().or(has_cpp14.then_some("auto"))?;
        let (name, result) = (self.unused_name(), if gives_reference { " -> decltype(auto)" } else { "" });
        let fallback = format!("{name}.{}", self.name_and_arguments);
        let layout = self.indentation(self.whole);
        let value = layout.conditional(&self.branches(&Object { text: name.clone(), is_pointer: false }), &fallback);
        let body = layout.braced(&format!("return {value};"));
        Some(self.patch(self.whole, format!("[&]({class}& {name}){result} {body}({})", self.object.referent())))
    }
}
