//! Lambdas and method references as classes, and the search for those of an interface.
//!
//! A lambda does not name its interface. It takes it from a declaration that does, perhaps through generics:
//! `handlers().add(() -> {})`. So the search first collects the names that can carry the interface into a body, and
//! then types only the bodies that have a lambda and one of those names.

use devirt_model::*;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::class::qualified_name;
use super::overriding::functional_methods;
use crate::keys::JavaKey;
use crate::lookup::header::header;
use crate::lookup::members::{Signature, members, members_of_ancestors, signature};
use crate::lookup::packages::{core_types, qualified, source_class};
use crate::outline::{Flags, outline};
use crate::positions::syntax;
use crate::typing::{LambdaTarget, typed};

pub fn lambda_id(db: &dyn Db, body: BodyId, ordinal: usize) -> ClassId {
    ClassId::new(db, Language::Java, Some(body.file(db)), body.index(db), Tag::Number(ordinal as u64))
}

/// The body that a lambda is in, and its position among that one's lambdas.
pub fn as_lambda(db: &dyn Db, class: ClassId) -> Option<(BodyId, usize)> {
    let Tag::Number(ordinal) = class.tag(db) else { return None };
    Some((BodyId::new(db, class.file(db)?, class.index(db)), ordinal as usize))
}

pub fn lambda_declaration(db: &dyn Db, (body, ordinal): (BodyId, usize)) -> Option<Declaration> {
    let whole = body.locate(db, typed(db, body).lambdas.get(ordinal)?.span);
    let first_line = whole.file.text(db).get(whole.span.range())?.lines().next()?;
    let head = first_line.find("->").map_or(first_line.len(), |arrow| arrow + 2);
    let name = Location { span: Span::new(whole.span.start, whole.span.start + head as u32), ..whole };
    Some(Declaration { name, whole, is_written: false })
}

/// Without their places, so that it outlasts most edits to the body.
#[salsa::tracked]
fn lambda_targets(db: &dyn Db, body: BodyId) -> (Option<ClassId>, Vec<LambdaTarget>) {
    let role = outline(db, body.file(db)).bodies.get(body.index(db) as usize).copied().flatten();
    let around = role.map(|role| source_class(db, body.file(db), role.class));
    (around, typed(db, body).lambdas.iter().map(|lambda| lambda.target.clone()).collect())
}

#[salsa::tracked]
pub fn lambda_class(db: &dyn Db, id: ClassId) -> Class {
    let Some((body, ordinal)) = as_lambda(db, id) else { return Class::default() };
    let (Some(around), targets) = lambda_targets(db, body) else { return Class::default() };
    let Some(LambdaTarget::Interfaces(interfaces)) = targets.get(ordinal) else { return Class::default() };
    let overrides: SmallVec<_> = interfaces.iter().flat_map(|&each| functional_methods(db, each)).copied().collect();
    let name = overrides.first().and_then(|&first| signature(db, first)).map(|first| first.name).unwrap_or_default();
    Class {
        qualified_name: qualified(&qualified_name(db, *around), "lambda"),
        kind: ClassKind::Lambda,
        visibility: Visibility::File,
        bases: interfaces.iter().map(|&class| Base { class, is_shared: true }).collect(),
        is_final: true,
        methods: vec![Method { name, is_virtual: true, overrides, ..Method::default() }],
        inherited_overrides: interfaces.iter().flat_map(|&each| redeclared_of_object(db, each)).copied().collect(),
        ..Class::default()
    }
}

/// `Comparator` declares `equals`, and a lambda has the one of `Object`.
#[salsa::tracked]
fn redeclared_of_object(db: &dyn Db, interface: ClassId) -> Vec<InheritedOverride> {
    let Some(object) = core_types(db).object.class().map(|object| members(db, object)) else { return Vec::new() };
    let ancestors = members_of_ancestors(db, interface).iter();
    let declared = ancestors.filter(|members| members.class != object.class).flat_map(|members| members.all());
    let inherited = |(overridden, method): (MethodId, &Signature)| {
        let mut namesakes = object.named(method.name);
        let (overrider, _) =
            namesakes.find(|(_, it)| it.flags.contains(Flags::PUBLIC) && it.parameters == method.parameters)?;
        Some(InheritedOverride { overrider, overridden })
    };
    declared.filter_map(inherited).collect()
}

#[salsa::tracked]
pub fn lambda_implementors(db: &dyn Db, interface: ClassId) -> Subclasses {
    let name = header(db, interface).name;
    let method = functional_methods(db, interface).first().and_then(|&method| signature(db, method));
    let arity = method.map(|method| method.parameters.len());
    let carriers = carriers(db, interface);
    let words: FxHashSet<Word> = carriers.iter().copied().collect();
    let mut seen = FxHashSet::default();
    let mentioning = carriers.iter().flat_map(|&word| db.lookup(Key::of_word(KeyKind::Mentions, word)));
    let mut files =
        Vec::from_iter(mentioning.filter(|&&file| seen.insert(file) && !bodies_with_lambdas(db, file).is_empty()));
    files.sort_by_key(|file| file.path(db));
    let mut found = Subclasses::default();
    for &file in files {
        let mut is_unsure = false;
        for (body, _) in
            bodies_with_lambdas(db, file).iter().filter(|(_, own)| own.iter().any(|word| words.contains(&word)))
        {
            for (ordinal, target) in lambda_targets(db, *body).1.iter().enumerate() {
                match target {
                    LambdaTarget::Interfaces(all) if all.contains(&interface) => {
                        found.candidates.push(lambda_id(db, *body, ordinal))
                    }
                    LambdaTarget::Unresolved { parameters } => {
                        is_unsure |= parameters.is_none() || *parameters == arity
                    }
                    _ => {}
                }
            }
        }
        if is_unsure {
            found.doubts.push(RaisedDoubt { doubt: Doubt::new(name, Effects::EXTEND, Cause::Unresolved), file });
        }
    }
    found
}

/// Scala and Groovy also make a function into an object of a class that has one abstract method.
pub fn foreign_lambdas(db: &dyn Db, class: ClassId) -> Vec<RaisedDoubt> {
    if !devirt_model::has_foreign_functions(db) || class.is_library(db) {
        return Vec::new();
    }
    let own = class.get(db);
    let has_one_abstract = own.methods.iter().filter(|method| method.is_abstract).count() == 1;
    if functional_methods(db, class).is_empty() && !(own.kind == ClassKind::Class && has_one_abstract) {
        return Vec::new();
    }
    devirt_model::foreign_functions_for(db, own.name, carriers(db, class))
}

#[salsa::tracked]
fn bodies_with_lambdas(db: &dyn Db, file: File) -> Vec<(BodyId, Words)> {
    let all = (0..).zip(file.content(db).bodies.iter().zip(&syntax(db, file).bodies));
    let with_lambdas = all.filter(|(_, (_, body))| body.has_lambdas);
    with_lambdas.map(|(index, (layout, _))| (BodyId::new(db, file, index), layout.words.clone())).collect()
}

/// The names of the interface, of the members whose types mention it, and of the types that stand for it:
/// `class Handlers extends ArrayList<Handler>`, or a functional interface whose method mentions it.
#[salsa::tracked]
fn carriers(db: &dyn Db, interface: ClassId) -> Vec<Word> {
    let name = header(db, interface).name;
    let (mut types, mut names) = (FxHashSet::from_iter([name]), FxHashSet::from_iter([name]));
    let mut pending = vec![name];
    while let Some(carrier) = pending.pop() {
        for &file in db.lookup(JavaKey::DeclaredWith(&carrier)) {
            for class in &outline(db, file).classes {
                let fields = class.fields.iter().filter(|field| field.declared.mentions(carrier));
                names.extend(fields.map(|field| field.name));
                // A class that merely implements the interface gives no lambda its type.
                let mut is_carrier =
                    class.head_types().any(|written| match carrier == name && class.bases.contains(&written) {
                        true => written.parts().iter().any(|part| part.mentions(carrier)),
                        false => written.mentions(carrier),
                    });
                let abstracts = class.methods.iter().filter(|method| method.flags.contains(Flags::ABSTRACT));
                let is_own = |name: Name| !matches!(name.as_str(), "equals" | "hashCode" | "toString");
                let may_be_functional =
                    class.is_interface() && abstracts.filter(|method| is_own(method.name)).nth(1).is_none();
                for method in class.methods.iter().filter(|method| method.types().any(|each| each.mentions(carrier))) {
                    names.insert(method.name);
                    is_carrier |= may_be_functional && method.flags.contains(Flags::ABSTRACT);
                }
                if is_carrier && !class.name.is_empty() && types.insert(class.name) {
                    pending.push(class.name);
                }
            }
        }
    }
    let mut words = Vec::from_iter(names.union(&types).map(|name| Word::new(name)));
    words.sort_unstable();
    words
}
