//! A private field or a local that only ever holds one class, below the one that it is declared as.

use devirt_model::{
    Access, BodyId, CallForm, CallId, Callee, ClassId, ClassKind, Db, Holder, Language, Location, Name, Rewrite,
    Safety, Value,
};
use rustc_hash::FxHashMap;

use super::{Checked, Example, Rule};
use crate::hierarchy::derives;
use crate::mentions::{Scope, bodies_naming};
use crate::site::dispatching_bodies;
use crate::verdict::is_direct;
use crate::wording::{class_text, counted};
use crate::{Finding, Fix, Level, Related, flow};

pub(crate) static RULE: Rule = Rule {
    name: "narrow-type",
    level: Level::Hint,
    is_on_by_default: false,
    summary: "A private field or a local only ever holds one class, and its calls would gain from saying so.",
    explanation: "Declared as that class, it lets a C++ compiler bind its calls once the class is `final`, and it \
turns Java's `invokeinterface` into the cheaper `invokevirtual`. It also ties the code to that class, which is why \
the rule is off unless selected.

The fix changes the declared type. It is unsafe, since another overload may then be chosen.",
    example: Example {
        file_name: "Main.java",
        text: "import java.util.*;
public class Main {
  private final List<String> names = new ArrayList<>();  //? has narrow-type
  public static void main(String[] arguments) { System.out.println(new Main().names.size()); }
}
",
    },
    check,
};

struct Candidate {
    holder: Holder,
    name: Name,
    subject: String,
    declared: ClassId,
    location: Location,
    calls: Vec<CallId>,
}

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    let db = checked.db;
    let locals = dispatching_bodies(db, checked.file).flat_map(|body| locals(db, body));
    fields(checked).into_iter().chain(locals).filter_map(|candidate| finding(db, candidate)).collect()
}

fn fields(checked: &Checked<'_>) -> Vec<Candidate> {
    let (db, language) = (checked.db, checked.file.language(checked.db));
    let front_end = db.front_end(language);
    let scope = if language == Language::Java { Scope::File(checked.file) } else { Scope::Project(language) };
    let candidate = |id| {
        let variable = Some(front_end.variable(db, id)).filter(|variable| variable.access == Access::Private)?;
        let (name, declared) = (variable.name, variable.declared?);
        let subject = format!("{}{}{name}", variable.owner?.get(db).qualified_name, language.scope_separator());
        let location = checked.written(front_end.variable_declaration(db, id))?.name;
        let calls = bodies_naming(db, name, scope)?
            .iter()
            .filter_map(|&body| calls_by_receiver(db, body).get(&Value::Variable(id)));
        Some(Candidate {
            holder: Holder::Variable(id),
            name,
            subject,
            declared,
            location,
            calls: calls.flatten().copied().collect(),
        })
    };
    front_end.variables(db, checked.file).into_iter().filter_map(candidate).collect()
}

fn locals(db: &dyn Db, body: BodyId) -> impl Iterator<Item = Candidate> {
    let named =
        (0..).zip(&body.get(db).locals).filter(|(_, local)| !local.name.is_empty() && local.parameter.is_none());
    named.filter_map(move |(index, local)| {
        Some(Candidate {
            holder: Holder::Local(body, index),
            name: local.name,
            subject: local.name.to_string(),
            declared: local.declared?,
            location: body.locate(db, local.span),
            calls: calls_by_receiver(db, body).get(&Value::Local(index))?.clone(),
        })
    })
}

/// The written calls of a body that are not direct.
#[salsa::tracked]
fn calls_by_receiver(db: &dyn Db, body: BodyId) -> FxHashMap<Value, Vec<CallId>> {
    let mut calls: FxHashMap<Value, Vec<CallId>> = FxHashMap::default();
    for (index, call) in (0..).zip(&body.get(db).calls).filter(|(_, call)| call.form == CallForm::Written) {
        if matches!(&call.callee, Callee::Virtual(callee) if !is_direct(db, callee)) {
            calls.entry(call.receiver).or_default().push(CallId { body, index });
        }
    }
    calls
}

fn finding(db: &dyn Db, candidate: Candidate) -> Option<Finding> {
    let Candidate { holder, name, subject, declared, location, calls } = candidate;
    calls.first()?;
    let class = flow::only_class(db, holder, declared)?;
    let has_a_name = matches!(class.get(db).kind, ClassKind::Class | ClassKind::Record | ClassKind::Enum);
    if class == declared || !has_a_name || !derives(db, class, declared) {
        return None;
    }
    let message = format!(
        "`{name}` only ever holds {}; declaring it so narrows {} on {}",
        class_text(db, class),
        counted(calls.len(), "call"),
        class_text(db, declared)
    );
    let title = format!("Declare `{name}` as {}", class_text(db, class));
    let fix = Some(Fix { title, rewrite: Rewrite::Narrow(holder, class), safety: Safety::Unsafe });
    let finding = Finding { fix, calls: calls.len(), ..Finding::new(&RULE, location, subject, message) };
    let related = |call: &CallId| Related { location: call.location(db), message: "this call gains".to_owned() };
    Some(finding.with_related(db, calls.iter().map(related)))
}
