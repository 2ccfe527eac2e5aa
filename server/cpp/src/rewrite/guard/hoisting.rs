//! One test before a loop whose receiver does not change, and a copy of the loop for each class.

use std::ops::Range;

use devirt_cpp_syntax::{StatementForm, WrittenCode};
use devirt_model::{CallId, ClassId, Db, Key, KeyKind, MethodId, Origin, Patch, Refusal, Value};

use super::{Guarded, Object};
use crate::model::linking::definitions;
use crate::rewrite::level::has_cpp11;

/// Of all the copies together.
const MAX_COPIED_TOKENS: usize = 160;

pub fn hoist(db: &dyn Db, id: CallId, cases: &[(ClassId, MethodId)]) -> Result<Patch, Refusal> {
    let guarded = Guarded::new(db, id, cases)?;
    let (code, call) = (&guarded.code, guarded.first_token());
    let is_lambda = |form, parent: Option<usize>| {
        form == StatementForm::Block && parent.is_some_and(|at| code.statements[at].form == StatementForm::Simple)
    };
    let mut around = code.around(call).take_while(|each| !is_lambda(each.form, each.parent));
    let repeated = around.find(|each| each.form == StatementForm::Loop).ok_or("it is in no loop")?;
    let tokens = repeated.tokens.clone();
    let is_unique = |form| matches!(form, StatementForm::Label | StatementForm::Directive);
    // A directive before a loop may be a pragma about it.
    let has_unique = code
        .statements
        .iter()
        .any(|each| is_unique(each.form) && (tokens.contains(&each.tokens.start) || each.tokens.end == tokens.start));
    if tokens.len() * cases.len() > MAX_COPIED_TOKENS || has_unique || guarded.has_token(tokens.clone(), "static") {
        return Err("its loop cannot be repeated".into());
    }
    if !guarded.is_invariant_in(tokens.clone(), cases) {
        return Err("its receiver may change within the loop".into());
    }
    if guarded.may_lack_object() {
        return Err("its receiver may have no object unless the loop runs".into());
    }

    let span = code.span(&tokens);
    let (layout, original) = (guarded.indentation(span), &guarded.object);
    let (declaration, object) = match &guarded.receiver_class {
        _ if guarded.is_simple() => (String::new(), original.clone()),
        Some(class) if has_cpp11(db, guarded.file) => {
            let (name, pointer) = (guarded.unused_name(), &original.text);
            let declaration =
                format!("{class}* const {name} = {pointer} ? &*{pointer} : nullptr;{}", layout.line_break);
            (declaration, Object { text: name, is_pointer: true })
        }
        _ => return Err("its receiver needs a variable of its own first".into()),
    };
    // A loop that never runs may have no object.
    let exists =
        if object.is_pointer && object.text != "this" { format!("{} && ", object.text) } else { String::new() };
    let branches = guarded.branches(&object).into_iter();
    let branches =
        Vec::from_iter(branches.map(|(test, direct)| (format!("{exists}{test}"), guarded.replaced_in(span, &direct))));
    let is_in_block = repeated.parent.is_some_and(|at| code.statements[at].form == StatementForm::Block);
    let has_labels = code.statements.iter().any(|each| each.form == StatementForm::Label);
    let needs_braces = !is_in_block || has_labels && !declaration.is_empty();
    // The fallback names what was tested, which is how a call is known to be behind a guard already.
    let fallback = match declaration.is_empty() {
        true => guarded.text(span).to_owned(),
        false => guarded.replaced_in(span, &format!("{}->{}", object.text, guarded.name_and_arguments)),
    };
    let text = declaration + &layout.chain(&branches, &fallback);
    Ok(if needs_braces { guarded.braced_patch(span, &text) } else { guarded.patch(span, text) })
}

impl Guarded<'_> {
    /// Where no test for null can tell: after `Shape* shape;`, and after `Shape& shape = *pointer;`.
    fn may_lack_object(&self) -> bool {
        let code = &self.code;
        let mut uses = (1..self.first_token()).filter(|&at| code.token(at) == self.object.text);
        uses.any(|at| match code.token(at + 1) {
            ";" | "," => self.object.is_pointer && self.is_simple() && self.ends_pointer_type(at - 1),
            "=" | "(" | "{" => {
                matches!(code.token(at - 1), "&" | "&&") && code.token(at + 2) == "*" && code.token(at + 3) != "this"
            }
            _ => false,
        })
    }

    /// The `*` of `Shape* shape`, or an alias as in `ShapePointer shape`, but not the `*` of `use(*shape, 1)`.
    fn ends_pointer_type(&self, at: usize) -> bool {
        let code = &self.code;
        match code.token(at) {
            "*" => !matches!(code.token(at.wrapping_sub(1)), "(" | "=" | "return"),
            "delete" | "return" => false,
            _ => code.is_identifier(at),
        }
    }

    fn is_invariant_in(&self, tokens: Range<usize>, cases: &[(ClassId, MethodId)]) -> bool {
        let (db, code, name) = (self.db, &self.code, self.object.text.as_str());
        let is_only_followed = |at: usize| code.token(at) != name || matches!(code.token(at + 1), "." | "->");
        let is_never_reset = |at: usize| code.token(at) != name || code.token(at + 1) == "->";
        let is_kept = if self.object.is_pointer {
            tokens.clone().all(is_never_reset)
        } else {
            tokens.clone().all(is_only_followed)
        };
        match self.id.get(db).receiver {
            _ if name == "this" => true,
            // Its `->` is code, which may give another object each time.
            _ if self.shape.receiver.is_some_and(|it| !it.is_dereferenceable) => false,
            _ if !is_kept || self.shape.receiver.is_none_or(|it| code.tokens_in(it.span).len() != 1) => false,
            // A reference is never bound anew.
            _ if !self.object.is_pointer => true,
            Value::Local(index) if self.is_simple() && !self.may_be_aliased(index) => true,
            // Its other name may be assigned in the loop.
            Value::Local(_) if self.is_simple() => false,
            _ => self.runs_only(tokens, cases),
        }
    }

    /// Whether a local pointer is static or a reference, is bound to one, or has its address taken or is captured.
    fn may_be_aliased(&self, index: u32) -> bool {
        let (code, local) = (&self.code, &self.id.body.get(self.db).locals[index as usize]);
        let mut uses = (1..code.token_count()).filter(|&at| code.token(at) == &*local.name);
        let has_lambda = (0..code.token_count()).any(|at| code.token(at) == "[" && code.token(at + 1) == "&");
        let head = self.id.body.locate(self.db, Default::default()).span.start as usize;
        let signature = self.file.text(self.db)[..head].rsplit([';', '}']).next().unwrap_or_default();
        let is_reference_parameter = signature.replace(' ', "").contains(&format!("&{}", local.name));
        has_lambda
            || is_reference_parameter
            || self.has_token(0..code.token_count(), "static")
            || uses.any(|at| matches!(code.token(at - 1), "&" | "&&" | "=" | "(" | ",") && code.token(at + 1) != "->")
    }

    /// Whether the loop and the targets call nothing of the project but this call, so that no other code can assign
    /// the receiver's variable meanwhile.
    fn runs_only(&self, tokens: Range<usize>, cases: &[(ClassId, MethodId)]) -> bool {
        let (db, own) = (self.db, self.code.tokens_in(self.id.get(self.db).span).start);
        let is_of_library = |code: &WrittenCode, at: usize| {
            let files = [KeyKind::Declares, KeyKind::Defines, KeyKind::Macro]
                .map(|kind| db.lookup(Key::new(kind, code.token(at))));
            matches!(code.token(at.wrapping_sub(1)), "." | "::")
                && !matches!(code.token(at), "reset" | "swap" | "release")
                && files.into_iter().flatten().all(|file| file.origin(db) == Origin::Library)
        };
        let mut targets = cases.iter().flat_map(|&(_, body)| definitions(db, body));
        self.code.called(tokens).all(|at| at == own || is_of_library(&self.code, at))
            && targets.all(|body| {
                let code = WrittenCode::new(body.text(db));
                let names_it = (0..code.token_count()).any(|at| code.token(at) == self.object.text);
                !names_it && code.called(0..code.token_count()).all(|at| is_of_library(&code, at))
            })
    }
}
