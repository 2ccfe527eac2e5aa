//! The methods and constructors that a call may mean.

use devirt_model::{ClassId, Db, FEW_OVERLOADS, MethodId, Name};
use smallvec::SmallVec;

use super::Typer;
use crate::hierarchy::overriding::{Likeness, compare, overriding};
use crate::lookup::header::header;
use crate::lookup::members::{Signature, members, members_of_ancestors};
use crate::lookup::overloads::{Overloads, possibly_applicable};
use crate::lookup::supertypes::{capture, concrete_bounds, erase, member_type};
use crate::outline::Flags;
use crate::types::{Type, Types};

#[derive(Clone, Copy)]
pub struct Candidate {
    /// `None` for a default constructor.
    pub method: Option<MethodId>,
    /// As it is declared.
    pub signature: Signature,
    /// The supertype of the receiver that declares it.
    pub owner: Type,
}

#[derive(Default)]
pub struct Candidates {
    pub list: SmallVec<[Candidate; 2]>,
    /// A supertype is missing, which may have more.
    pub is_partial: bool,
    /// It lacks some that cannot take the arguments.
    pub is_narrowed: bool,
}

impl Signature {
    pub fn takes(&self, count: usize) -> bool {
        self.parameters.len() == count || self.flags.contains(Flags::VARARGS) && count + 1 >= self.parameters.len()
    }
}

impl Typer<'_> {
    /// The accessible members of that name that `wanted` accepts, without those that another one overrides.
    pub(super) fn methods_of(&mut self, receiver: Type, name: Name, wanted: impl Fn(&Signature) -> bool) -> Candidates {
        self.methods_taking(receiver, name, &[], wanted)
    }

    /// The same, but of many overloads it may leave out those that cannot take arguments of these types.
    pub(super) fn methods_taking(
        &mut self,
        receiver: Type,
        name: Name,
        arguments: &[Type],
        wanted: impl Fn(&Signature) -> bool,
    ) -> Candidates {
        let mut found = Candidates::default();
        for bound in concrete_bounds(self.db, receiver) {
            let bound = if bound.element().is_some() { self.core.object } else { capture(bound) };
            let Type::Class(class, type_arguments) = bound else {
                found.is_partial = true;
                continue;
            };
            let own = header(self.db, class);
            found.is_partial |= !own.is_complete;
            for (members, &supertype) in members_of_ancestors(self.db, class).iter().zip(&own.supertypes) {
                let rivals = found.list.len();
                let mut named: Overloads = members.named(name).take(FEW_OVERLOADS + 1).collect();
                if named.len() > FEW_OVERLOADS {
                    let narrowed = possibly_applicable(self.db, members, name, arguments);
                    found.is_narrowed |= narrowed.is_some();
                    named = narrowed.unwrap_or_else(|| members.named(name).collect());
                }
                for (method, signature) in named.into_iter().filter(|(_, signature)| wanted(signature)) {
                    let is_inherited = |flags: Flags| {
                        let is_of_interface = || header(self.db, members.class).is_interface();
                        !(flags.contains(Flags::PRIVATE) || flags.contains(Flags::STATIC) && is_of_interface())
                    };
                    if (members.class == class || is_inherited(signature.flags))
                        && self.is_accessible(members.class, signature.flags)
                    {
                        let owner = own.instantiate_supertype(supertype, type_arguments);
                        self.add_candidate(
                            &mut found,
                            rivals,
                            class,
                            Candidate { method: Some(method), signature: *signature, owner },
                        );
                    }
                }
            }
        }
        found
    }

    /// Only the first `rivals` of those found are of other classes.
    fn add_candidate(&mut self, found: &mut Candidates, rivals: usize, receiver: ClassId, new: Candidate) {
        let db = self.db;
        let is_equivalent = |old: &Candidate| {
            old.owner.class() != new.owner.class()
                && old.signature.parameters.len() == new.signature.parameters.len()
                && (compare(db, (&old.signature, old.owner), (&new.signature, new.owner)) == Likeness::Same
                    || overrides(db, old, &new))
        };
        match found.list[..rivals].iter().position(is_equivalent) {
            // Unless an interface declares `equals` itself, javac picks the one of `Object`.
            Some(at) if new.owner == self.core.object && header(db, receiver).is_interface() => {
                if found.list[at].owner.class() != Some(receiver) {
                    found.list[at] = new;
                }
            }
            Some(at) if self.is_preferred(&new, &found.list[at]) => found.list[at] = new,
            Some(_) => {}
            None => found.list.push(new),
        }
    }

    /// Whether javac picks `later` over an equivalent method that comes `earlier` among the supertypes.
    fn is_preferred(&mut self, later: &Candidate, earlier: &Candidate) -> bool {
        let (Some(later_class), Some(earlier_class)) = (later.owner.class(), earlier.owner.class()) else {
            return false;
        };
        let (later_header, earlier_header) = (header(self.db, later_class), header(self.db, earlier_class));
        let is_concrete = |candidate: &Candidate, is_interface: bool| {
            !is_interface && !candidate.signature.flags.contains(Flags::ABSTRACT)
        };
        if earlier_header.supertype(later_class).is_some() {
            return false;
        }
        if later_header.supertype(earlier_class).is_some() && !is_concrete(earlier, earlier_header.is_interface()) {
            return true;
        }
        if is_concrete(earlier, earlier_header.is_interface()) || is_concrete(later, later_header.is_interface()) {
            return !is_concrete(earlier, earlier_header.is_interface());
        }
        let result =
            |candidate: &Candidate| erase(self.db, member_type(self.db, candidate.owner, candidate.signature.result));
        let (later_result, earlier_result) = (result(later), result(earlier));
        self.is_surely_below(later_result, earlier_result)
    }

    /// Those of `created`, whose own type parameters are also to be inferred if it is written with a diamond.
    pub(super) fn constructors_of(
        &self,
        created: Type,
        is_diamond: bool,
        wanted: impl Fn(&Signature) -> bool,
    ) -> Candidates {
        let Type::Class(class, arguments) = created else {
            return Candidates { is_partial: true, ..Candidates::default() };
        };
        let own = header(self.db, class);
        let inferred = if is_diamond { &own.parameters[..own.bounds.len().min(own.parameters.len())] } else { &[] };
        let kept = arguments.into_iter().skip(inferred.len());
        let owner = Type::Class(class, inferred.iter().copied().chain(kept).collect());
        let candidate = |method, declared: &Signature| {
            let mut signature = Signature { result: Type::Void, ..*declared };
            if is_diamond {
                signature.variables = inferred.iter().copied().chain(declared.variables).collect();
                signature.bounds = own.bounds.into_iter().chain(declared.bounds).collect();
                signature.result =
                    Type::Class(class, own.parameters.into_iter().take(owner.arguments().len()).collect());
            }
            Candidate { method, signature, owner }
        };
        let mut declared =
            members(self.db, class).all().filter(|(_, each)| each.flags.contains(Flags::CONSTRUCTOR)).peekable();
        let list = match declared.peek() {
            None => [default_constructor(own.name)]
                .iter()
                .filter(|each| wanted(each))
                .map(|each| candidate(None, each))
                .collect(),
            Some(_) => declared
                .filter(|(_, each)| wanted(each) && self.may_construct(class, each.flags))
                .map(|(method, each)| candidate(Some(method), each))
                .collect(),
        };
        Candidates { list, is_partial: own.flags.contains(Flags::INCOMPLETE), is_narrowed: false }
    }

    /// An anonymous subclass reaches a protected constructor from anywhere.
    fn may_construct(&self, class: ClassId, flags: Flags) -> bool {
        flags.contains(Flags::PROTECTED) || self.is_accessible(class, flags)
    }
}

/// Through a raw receiver `compareTo(Path)` and `compareTo(T)` differ, though the one overrides the other.
fn overrides(db: &dyn Db, below: &Candidate, above: &Candidate) -> bool {
    let (Some(below), Some(other)) = (below.method, above.method) else { return false };
    let is_blurred = above.owner.arguments().is_empty() || above.owner.has_unresolved();
    is_blurred
        && above.signature.parameters.iter().any(|each| each.has_variable())
        && overriding(db, below.class).overridden_by(below.index).any(|each| each == other)
}

fn default_constructor(name: Name) -> Signature {
    let (flags, none) = (Flags::PUBLIC | Flags::CONSTRUCTOR, Types::EMPTY);
    Signature { name, flags, variables: none, bounds: none, parameters: none, result: Type::Void }
}
