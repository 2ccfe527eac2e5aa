//! What a rewrite must know of a body: how its calls resolve, also if one variable were of another type.

use devirt_model::{ClassId, MethodId, Name, Span, Value};

use super::calls::Site;
use super::candidates::Candidate;
use super::names::{Environment, Slot};
use super::overloads::Chosen;
use super::poly::Prepared;
use super::{Operand, Typer};
use crate::hierarchy::class::qualified_name;
use crate::lookup::header::header;
use crate::lookup::scope::{Resolver, Scope};
use crate::lookup::supertypes::{erase, member_type};
use crate::outline::{BodyMember, Nesting, TypeName, class_outline};
use crate::syntax::tree::Node;
use crate::types::list::List;
use crate::types::{Primitive, Type, TypeVariable, Types};

#[derive(Default)]
pub struct Study {
    /// The variable in question, and the type to read it as.
    subject: Value,
    read_as: Option<Type>,
    /// The type of the subject, if it is a local, and where it is declared.
    pub declaration: Option<(Type, Environment)>,
    pub calls: Vec<StudiedCall>,
}

pub struct StudiedCall {
    pub span: Span,
    pub receiver: Type,
    pub environment: Environment,
    /// `None` if it was not resolved, or if what it infers depends on the subject's type.
    pub contract: Option<Contract>,
}

/// What the code around a call relies on.
#[derive(Clone, PartialEq, Eq)]
pub struct Contract {
    /// The method, if the receiver's static type picks it for good.
    bound: Option<MethodId>,
    parameters: Types,
    pub result: Type,
    throws: Vec<Option<Name>>,
    pub is_generic: bool,
}

impl Study {
    pub(super) fn narrowed(&self, operand: Operand) -> Operand {
        Operand { of: self.read_as.filter(|_| operand.value == self.subject).unwrap_or(operand.of), ..operand }
    }
}

impl<'a> Typer<'a> {
    pub fn study(&mut self, code: Node<'a>, subject: Value, read_as: Option<Type>) -> Study {
        self.study = Some(Study { subject, read_as, ..Study::default() });
        self.whole_body(code);
        self.study.take().unwrap_or_default()
    }

    pub(super) fn study_declaration(&mut self, local: Option<u32>, of: Type) {
        if let Some(study) = self.study.as_mut().filter(|study| local.map(Value::Local) == Some(study.subject)) {
            study.declaration = Some((of, self.environment));
        }
    }

    pub(super) fn study_call(&mut self, site: &Site, chosen: Option<&Chosen>, arguments: &[Prepared]) {
        let Some(subject) = self.study.as_ref().map(|study| study.subject) else { return };
        let is_inferred_from_subject = |chosen: &&Chosen| {
            let signature = &chosen.candidate.signature;
            let given = arguments
                .iter()
                .enumerate()
                .filter(|(_, argument)| subject != Value::Unknown && argument.value == subject);
            let mut taken =
                given.filter_map(|(position, _)| signature.parameters.get(position).or(signature.parameters.last()));
            taken.any(|&each| signature.variables.contains(&each.element().unwrap_or(each)))
        };
        let contract =
            chosen.filter(|chosen| !is_inferred_from_subject(chosen)).map(|chosen| self.contract(&chosen.candidate));
        if let Some(study) = &mut self.study {
            study.calls.push(StudiedCall {
                span: site.span,
                receiver: site.receiver.of,
                environment: self.environment,
                contract,
            });
        }
    }

    fn contract(&self, candidate: &Candidate) -> Contract {
        let erased = |declared| erase(self.db, member_type(self.db, candidate.owner, declared));
        let declared =
            candidate.method.map(|MethodId { class, index }| &class_outline(self.db, class).methods[index as usize]);
        Contract {
            bound: candidate.method.filter(|_| !candidate.signature.flags.is_virtual()),
            parameters: candidate.signature.parameters.map(erased),
            result: erased(candidate.signature.result),
            throws: declared.into_iter().flat_map(|method| method.throws).map(TypeName::simple_name).collect(),
            is_generic: !candidate.signature.variables.is_empty(),
        }
    }

    /// Answers what follows as of this place in the body.
    pub fn move_to(&mut self, environment: Environment) {
        self.environment = environment;
    }

    pub fn move_to_class(&mut self, class: ClassId) {
        (self.class, self.environment.scope) = (class, Scope::of_member(class, None));
    }

    pub fn is_sound(&self) -> bool {
        !self.tree.has_error
    }

    /// Whether the body is the initializer of a field of this name.
    pub fn initializes(&self, field: Name) -> bool {
        matches!(self.role.member, BodyMember::Field(_)) && self.source.implied_names.contains(&field)
    }

    /// Whether a name is that of a local variable or a parameter.
    pub fn is_variable(&self, name: &str) -> bool {
        matches!(self.slot_named(name), Some(Slot::Local(..)))
    }

    pub fn innermost_type(&self) -> Type {
        header(self.db, self.environment.scope.class).own_type()
    }

    /// Whether the overloads of a name that take `count` arguments are the same on both types.
    pub fn has_same_overloads(&mut self, one: Type, other: Type, name: Name, count: usize) -> bool {
        let [one, other] = [one, other].map(|receiver| {
            let found = self.methods_of(receiver, name, |each| each.takes(count));
            (found.is_partial, Vec::from_iter(found.list.iter().map(|each| self.contract(each).parameters)))
        });
        !one.0
            && !other.0
            && one.1.len() == other.1.len()
            && one.1.iter().all(|parameters| other.1.contains(parameters))
    }

    /// The type of `class` that is a subtype of `above`, if that settles all its arguments.
    pub fn subtype_of(&mut self, above: Type, class: ClassId) -> Option<Type> {
        let mark = self.inference.mark();
        let below = Type::Class(class, header(self.db, class).parameters.map(|_| self.inference.fresh()));
        let holds = self.is_subtype(below, above);
        let below = self.inference.deep(below);
        self.inference.undo(mark);
        (holds && !below.has_inferred() && !below.has_unresolved()).then_some(below)
    }

    /// A type as it can be written here.
    pub fn spell(&self, of: Type) -> Option<String> {
        let means = |name: Name, wanted: Type| {
            Resolver::new(self.db, self.environment.scope).find_raw_type(TypeName::Simple(name, List::EMPTY))
                == Some(wanted)
        };
        let all =
            |parts: &[Type]| Some(parts.iter().map(|&part| self.spell(part)).collect::<Option<Vec<_>>>()?.join(", "));
        match of {
            Type::Class(class, arguments) => {
                let (own, outline) = (header(self.db, class), class_outline(self.db, class));
                let name = match (outline.nesting, own.enclosing) {
                    _ if own.name.is_empty()
                        || !self.is_accessible(class, own.flags)
                        || own.parameters.len() > own.bounds.len() =>
                    {
                        return None;
                    }
                    _ if means(own.name, Type::raw(class)) => own.name.to_string(),
                    (Nesting::Member(_), Some(outer)) => format!("{}.{}", self.spell(Type::raw(outer))?, own.name),
                    (Nesting::TopLevel, _)
                        if !own.package.is_empty() && !class.is_library(self.db)
                            || own.package.starts_with("java.") =>
                    {
                        qualified_name(self.db, class).to_string()
                    }
                    _ => return None,
                };
                Some(if arguments.is_empty() { name } else { format!("{name}<{}>", all(&arguments)?) })
            }
            Type::Variable(TypeVariable { class, method, index }) => {
                let outline = class_outline(self.db, class);
                let declared = outline
                    .methods
                    .get(method as usize)
                    .map_or(outline.type_parameters, |method| method.type_parameters);
                declared
                    .get(index as usize)
                    .filter(|parameter| means(parameter.name, of))
                    .map(|parameter| parameter.name.to_string())
            }
            Type::Primitive(primitive) => Some(Primitive::ALL[primitive as usize].1.to_owned()),
            Type::Array(element) => Some(all(&element)? + "[]"),
            Type::Extends(bound) if bound.is_empty() => Some("?".to_owned()),
            Type::Extends(bound) => Some(format!("? extends {}", all(&bound)?)),
            Type::Super(bound) => Some(format!("? super {}", all(&bound)?)),
            _ => None,
        }
    }
}
