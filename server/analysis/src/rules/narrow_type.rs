//! A private field or a local, or a container that is one, that only ever holds one class below its declared one.

use devirt_model::{
    Access, BodyId, CallForm, CallId, Callee, ClassId, ClassKind, Container, Db, Holder, Location, Name, Operation,
    Rewrite, Safety, Value,
};
use rustc_hash::FxHashMap;

use super::{Checked, Example, Rule};
use crate::flow::elements::{Element, taken};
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
    summary: "A private field, a local or a container only ever holds one class, and its calls would gain from saying so.",
    explanation: "Declared as that class, it lets a C++ compiler bind its calls once the class is `final`, and it \
turns Java's `invokeinterface` into the cheaper `invokevirtual`. It also ties the code to that class, which is why \
the rule is off unless selected.

The fix changes the declared type. It is unsafe, since another overload may then be chosen. A container \
has no fix: the code that fills it and the loops over it have to name the class too.",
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
    /// `None` for a container.
    holder: Option<Holder>,
    name: Name,
    subject: String,
    declared: ClassId,
    location: Location,
    calls: Vec<CallId>,
}

/// What a call's receiver is read from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Value(Value),
    Container(Container),
}

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    let db = checked.db;
    let in_bodies = dispatching_bodies(db, checked.file).flat_map(|body| locals(db, body).chain(containers(db, body)));
    fields(checked).into_iter().chain(in_bodies).filter_map(|candidate| finding(db, candidate)).collect()
}

fn fields(checked: &Checked<'_>) -> Vec<Candidate> {
    let (db, language) = (checked.db, checked.file.language(checked.db));
    let semantics = db.front_end(language).semantics;
    let scope =
        if language.rules().keeps_private_to_file { Scope::File(checked.file) } else { Scope::Project(language) };
    let candidate = |id| {
        let variable = Some(semantics.variable(db, id)).filter(|variable| variable.access == Access::Private)?;
        let name = variable.name;
        let calls_on = |source| {
            let in_bodies = bodies_naming(db, name, scope)?.iter();
            let calls = in_bodies.filter_map(|&body| calls_by_source(db, body).get(&source));
            Some(Vec::from_iter(calls.flatten().copied()))
        };
        let on_elements = variable.readers.and_then(|_| calls_on(Source::Container(Container::Variable(id))));
        let (holder, declared, calls) = match on_elements.filter(|calls| !calls.is_empty()) {
            Some(calls) => (None, Element::of_receiver(db, calls[0])?.declared, calls),
            None => (Some(Holder::Variable(id)), variable.declared?, calls_on(Source::Value(Value::Variable(id)))?),
        };
        let subject = format!("{}{}{name}", variable.owner?.get(db).qualified_name, language.rules().scope_separator);
        let location = checked.written(semantics.variable_declaration(db, id))?.name;
        Some(Candidate { holder, name, subject, declared, location, calls })
    };
    semantics.variables(db, checked.file).into_iter().filter_map(candidate).collect()
}

/// One that is taken from a container can be no narrower than that.
fn locals(db: &dyn Db, body: BodyId) -> impl Iterator<Item = Candidate> {
    let facts = body.get(db);
    let named = (0..).zip(&facts.locals).filter(|(_, local)| !local.name.is_empty() && local.parameter.is_none());
    named.filter_map(move |(index, local)| {
        let calls = calls_by_source(db, body).get(&Source::Value(Value::Local(index)))?;
        if local.sources.iter().chain([&Value::Local(index)]).any(|&value| taken(facts, value).is_some()) {
            return None;
        }
        Some(Candidate {
            holder: Some(Holder::Local(body, index)),
            name: local.name,
            subject: local.name.to_string(),
            declared: local.declared?,
            location: body.locate(db, local.span),
            calls: calls.clone(),
        })
    })
}

fn containers(db: &dyn Db, body: BodyId) -> impl Iterator<Item = Candidate> {
    body.get(db).containers.operations.iter().filter_map(move |&operation| {
        let Operation::Declare { container, name, span, is_owner: true } = operation else { return None };
        let calls = calls_by_source(db, body).get(&Source::Container(container))?.clone();
        let declared = Element::of_receiver(db, calls[0])?.declared;
        let (subject, location) = (name.to_string(), body.locate(db, span));
        Some(Candidate { holder: None, name, subject, declared, location, calls })
    })
}

/// The written calls of a body that are not direct.
#[salsa::tracked]
fn calls_by_source(db: &dyn Db, body: BodyId) -> FxHashMap<Source, Vec<CallId>> {
    let mut calls: FxHashMap<Source, Vec<CallId>> = FxHashMap::default();
    for (index, call) in (0..).zip(&body.get(db).calls).filter(|(_, call)| call.form == CallForm::Written) {
        if matches!(&call.callee, Callee::Virtual(callee) if !is_direct(db, callee)) {
            let id = CallId { body, index };
            let element = Element::of_receiver(db, id);
            let source = element.map_or(Source::Value(call.receiver), |it| Source::Container(it.container));
            calls.entry(source).or_default().push(id);
        }
    }
    calls
}

fn finding(db: &dyn Db, candidate: Candidate) -> Option<Finding> {
    let Candidate { holder, name, subject, declared, location, calls } = candidate;
    let first = *calls.first()?;
    let class = match holder {
        Some(holder) => flow::only_class(db, holder, declared)?,
        None => Element::of_receiver(db, first)?.only_class(db)?,
    };
    let has_a_name = matches!(class.get(db).kind, ClassKind::Class | ClassKind::Record | ClassKind::Enum);
    if class == declared || !has_a_name || !derives(db, class, declared) {
        return None;
    }
    let message = format!(
        "`{name}` only ever holds {}; declaring {} so narrows {} on {}",
        class_text(db, class),
        if holder.is_some() { "it" } else { "its elements" },
        counted(calls.len(), "call"),
        class_text(db, declared)
    );
    let title = format!("Declare `{name}` as {}", class_text(db, class));
    let fix = holder.map(|holder| Fix { title, rewrite: Rewrite::Narrow(holder, class), safety: Safety::Unsafe });
    let finding = Finding { fix, calls: calls.len(), ..Finding::new(&RULE, location, subject, message) };
    let related = |call: &CallId| Related { location: call.location(db), message: "this call gains".to_owned() };
    Some(finding.with_related(db, calls.iter().map(related)))
}
