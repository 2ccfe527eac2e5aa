//! Overload resolution. Where the types that are known do not decide, it leaves several candidates.

use std::cmp::Ordering;
use std::rc::Rc;

use devirt_cpp_syntax::ast::{self, Flags, Layer};

use smallvec::SmallVec;

use super::conversions::{ADDS_CONST, ELLIPSIS, EXACT, Fit};
use super::types::{Types, as_parameter};
use super::{Argument, Context, Functions, Likeness, Resolver, Signature};
use crate::index::written::{Named, walk_type};
use crate::item::FunctionRef;
use crate::library;
use crate::ty::{Base, Bindings, Ty};

/// With more candidates than this, none is ruled out by comparing them.
const MAX_COMPARED: usize = 64;

#[derive(Clone, Copy, Default)]
pub struct Arguments<'a> {
    pub object: Option<Argument>,
    pub values: &'a [Argument],
    /// Those of a function template, where they are written.
    pub types: Option<&'a [Ty]>,
    /// The last value is a pack, so their number is not known.
    pub is_open_ended: bool,
}

/// All that the choice among overloads depends on.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Overloading {
    functions: Functions,
    object: Option<Argument>,
    values: SmallVec<[Argument; 2]>,
    types: Option<Box<[Ty]>>,
    is_open_ended: bool,
}

#[derive(Clone)]
pub struct Candidate {
    pub function: FunctionRef,
    /// With what was deduced filled in.
    pub signature: Signature,
    /// Those of the function's own template too.
    pub bindings: Bindings,
    /// For the object, then for each value. Until those are known, it tells whether deduction has failed.
    fits: SmallVec<[Fit; 6]>,
}

impl Resolver<'_> {
    /// The functions that a call may mean. None only if none takes that many arguments.
    pub fn choose(&self, functions: &[FunctionRef], arguments: Arguments) -> Rc<[Candidate]> {
        let Arguments { object, values, types, is_open_ended } = arguments;
        let (values, types) = (values.into(), types.map(Box::from));
        let question = Overloading { functions: functions.into(), object, values, types, is_open_ended };
        self.remembered(&self.memory.overloads, question, || self.best(functions, arguments).into_iter().collect())
    }

    fn best(&self, functions: &[FunctionRef], arguments: Arguments) -> SmallVec<[Candidate; 1]> {
        if let Some(possible) = self.possibly_viable(functions, arguments.values) {
            let mut candidates = self.candidates(&possible, arguments);
            if self.keep_viable(&mut candidates, arguments) {
                return self.unbeaten(candidates);
            }
        }
        let mut candidates = self.candidates(functions, arguments);
        if candidates.len() > 1 {
            self.keep_viable(&mut candidates, arguments);
        }
        self.unbeaten(candidates)
    }

    fn candidates(&self, functions: &[FunctionRef], arguments: Arguments) -> SmallVec<[Candidate; 1]> {
        let takes = |function: &FunctionRef| takes_count(function.syntax(self.db), arguments);
        functions.iter().copied().filter(takes).map(|each| self.deduce(each, arguments)).collect()
    }

    /// Where none is, it keeps all and gives false.
    fn keep_viable(&self, candidates: &mut SmallVec<[Candidate; 1]>, arguments: Arguments) -> bool {
        for candidate in candidates.iter_mut() {
            candidate.fits = self.fits(candidate, arguments);
        }
        let is_viable = |candidate: &Candidate| !candidate.fits.contains(&Fit::No);
        let has_viable = candidates.iter().any(is_viable);
        if has_viable {
            candidates.retain(|candidate| is_viable(candidate));
        }
        has_viable
    }

    fn unbeaten(&self, candidates: SmallVec<[Candidate; 1]>) -> SmallVec<[Candidate; 1]> {
        if candidates.len() < 2 || candidates.len() > MAX_COMPARED {
            return self.with_results(candidates);
        }
        let is_beaten = |loser: &Candidate| candidates.iter().any(|winner| self.beats(winner, loser));
        let unbeaten: SmallVec<[Candidate; 1]> = candidates.iter().filter(|each| !is_beaten(each)).cloned().collect();
        self.without_redeclarations(self.with_results(if unbeaten.is_empty() { candidates } else { unbeaten }))
    }

    /// A template's result is resolved last, since it may ask for the same overloads again: `-> decltype(map(x.inner))`.
    fn with_results(&self, mut candidates: SmallVec<[Candidate; 1]>) -> SmallVec<[Candidate; 1]> {
        for Candidate { function, signature, bindings, .. } in &mut candidates {
            if !self.template_parameters(*function).is_empty() {
                let context = Context { bindings: *bindings, ..self.context_of_function(*function) };
                signature.result = self.result(function.syntax(self.db), &context);
            }
        }
        candidates
    }

    /// Whether a function outside any class surely takes these arguments.
    pub fn accepts(&self, function: FunctionRef, values: &[Argument]) -> bool {
        let arguments = Arguments { values, ..Arguments::default() };
        takes_count(function.syntax(self.db), arguments)
            && self.fits(&self.deduce(function, arguments), arguments).iter().all(|fit| matches!(fit, Fit::Rank(_)))
    }

    /// Each `#if` branch may declare a function with a result of its own.
    fn lead_to_different_classes(&self, one: &Candidate, other: &Candidate) -> bool {
        let referent = |ty: Ty| library::smart_pointee(self, ty).unwrap_or(ty).base;
        match (referent(one.signature.result), referent(other.signature.result)) {
            (Base::Class(one), Base::Class(other)) => !one.has_same_pattern(other),
            _ => false,
        }
    }

    /// One function can be declared often, and `using Base::put;` brings in what an override then hides.
    fn without_redeclarations(&self, candidates: SmallVec<[Candidate; 1]>) -> SmallVec<[Candidate; 1]> {
        let home = |function: FunctionRef| match function.class(self.db) {
            Some(_) => None,
            None => Some(self.namespace_around(self.context_of_function(function).enclosing)),
        };
        let is_hidden_by = |one: FunctionRef, other: FunctionRef| match (one.class(self.db), other.class(self.db)) {
            (Some(above), Some(below)) if above != below => self.distance(below, above).is_some(),
            _ => one.syntax(self.db).flags.contains(Flags::UNLIKELY),
        };
        let mut kept: SmallVec<[Candidate; 1]> = SmallVec::new();
        for candidate in candidates {
            let function = candidate.function;
            let is_same = |other: &&mut Candidate| {
                let one = function.syntax(self.db);
                candidate.signature.parameters == other.signature.parameters
                    && (one.template.is_none() || one.result == other.function.syntax(self.db).result)
                    && (function.class(self.db).is_some() || !self.lead_to_different_classes(&candidate, other))
                    && self.compare_functions(function, other.function) == Likeness::Same
                    && home(function) == home(other.function)
            };
            match kept.iter_mut().find(is_same) {
                Some(earlier) if is_hidden_by(earlier.function, function) => *earlier = candidate,
                Some(_) => {}
                None => kept.push(candidate),
            }
        }
        kept
    }

    fn deduce(&self, function: FunctionRef, arguments: Arguments) -> Candidate {
        let mut signature = self.signature(function);
        let syntax = function.syntax(self.db);
        if has_explicit_object(syntax) && !signature.parameters.is_empty() {
            signature.parameters.remove(0);
        }
        let template = self.template_parameters(function);
        if template.is_empty() {
            return Candidate { function, signature, bindings: function.bindings, fits: SmallVec::new() };
        }
        let given = arguments.types.unwrap_or_default();
        let mut slots = vec![None; template.len()];
        for (position, parameter) in template.iter().enumerate().take(given.len()) {
            let pack = || Base::Pack(Bindings::unnamed(self.db, given[position..].iter().copied())).into();
            slots[position] = Some(if parameter.is_pack { pack() } else { given[position] });
        }
        let mut is_mismatch = false;
        if let Some((slot, pack)) = self.deduce_pack(&signature, arguments, slots.len()) {
            slots[slot].get_or_insert(pack);
        }
        for (&pattern, &argument) in signature.parameters.iter().zip(arguments.values) {
            is_mismatch |= self.deduce_from(pattern, argument, &mut slots) == Likeness::Different
                && pattern.has_unknown_part(self.db);
        }
        let is_undeduced =
            template.iter().zip(&slots).any(|(parameter, slot)| slot.is_none() && parameter.default.is_none());
        let fits = (is_mismatch && is_undeduced).then_some(Fit::No).into_iter().collect();
        let mut context = self.context_of_function(function);
        for (parameter, slot) in template.iter().zip(slots) {
            let default = || Some(self.resolve(parameter.default.as_ref()?, &context));
            context.bindings =
                context.bindings.extended(self.db, [(parameter.name, slot.or_else(default).unwrap_or_default())]);
        }
        Candidate { function, signature: self.substituted(syntax, &context), bindings: context.bindings, fits }
    }

    /// A last parameter such as `T&&... rest` takes one type from each value that is left.
    fn deduce_pack(&self, signature: &Signature, arguments: Arguments, slot_count: usize) -> Option<(usize, Ty)> {
        let (&pattern, fixed) = signature.parameters.split_last()?;
        let Base::Slot(slot) = pattern.base else { return None };
        if !pattern.is(Layer::Pack) || arguments.is_open_ended || slot as usize >= slot_count {
            return None;
        }
        let element = |&value: &Argument| {
            let mut slots = vec![None; slot_count];
            self.deduce_from(pattern.peeled(), value, &mut slots);
            slots[slot as usize].unwrap_or_default()
        };
        let elements = arguments.values.get(fixed.len()..)?.iter().map(element);
        Some((slot as usize, Base::Pack(Bindings::unnamed(self.db, elements)).into()))
    }

    /// But for the result, which [`Self::with_results`] adds.
    fn substituted(&self, function: &ast::Function, context: &Context) -> Signature {
        let written = function.parameters.iter().skip(has_explicit_object(function).into());
        let parameters: Types =
            self.expand(written.map(|each| &each.declared), context).into_iter().map(as_parameter).collect();
        Signature { result: Ty::default(), parameters }
    }

    fn deduce_from(&self, pattern: Ty, argument: Argument, slots: &mut [Option<Ty>]) -> Likeness {
        if pattern.is(Layer::Pack) || argument.ty.base == Base::Braces {
            return Likeness::Unsure;
        }
        let is_forwarding = pattern.is(Layer::RvalueReference)
            && matches!(pattern.peeled(), Ty { base: Base::Slot(_), layers } if layers.outermost().is_none());
        let (mut pattern, mut actual) = match pattern {
            _ if is_forwarding && argument.is_lvalue => (pattern.peeled(), argument.ty.with(Layer::Reference)),
            _ if pattern.is_reference() && !pattern.is_const() => (pattern.peeled(), argument.ty),
            _ if pattern.is_reference() => (pattern.plain(), argument.ty.plain()),
            _ => (pattern, argument.ty.decayed()),
        };
        if let (Some(pointee), Some(actual_pointee)) = (pattern.pointee(), actual.pointee()) {
            (pattern, actual) =
                (pointee.plain(), if pointee.is_const() { actual_pointee.plain() } else { actual_pointee });
        }
        if let (Some(wanted), Some(class)) = (pattern.class(), actual.class()) {
            (pattern, actual) =
                (wanted.into(), self.ancestor_like(class, wanted).map_or(class, |(base, _)| base).into());
        }
        self.unify(pattern, actual, slots)
    }

    fn fits(&self, candidate: &Candidate, arguments: Arguments) -> SmallVec<[Fit; 6]> {
        let syntax = candidate.function.syntax(self.db);
        let object = match arguments.object {
            _ if arguments.types.is_some() && syntax.template.is_none() || candidate.fits.contains(&Fit::No) => Fit::No,
            Some(object) if !syntax.flags.contains(Flags::STATIC) => object_fit(object, syntax.flags),
            _ => Fit::Rank(EXACT),
        };
        let value_fit = |(position, &argument): (usize, &Argument)| match parameter_at(candidate, position) {
            Some(parameter) if parameter.is(Layer::Pack) => Fit::Maybe,
            Some(parameter) => self.fit(argument, parameter),
            None => Fit::Rank(ELLIPSIS),
        };
        [object].into_iter().chain(arguments.values.iter().enumerate().map(value_fit)).collect()
    }

    /// Whether `loser` cannot be the one, whatever the types that are not known.
    fn beats(&self, winner: &Candidate, loser: &Candidate) -> bool {
        let (winning, losing) = (winner.function.syntax(self.db), loser.function.syntax(self.db));
        let mut is_better = winning.template.is_none() && losing.template.is_some();
        for (position, fits) in winner.fits.iter().zip(&loser.fits).enumerate() {
            let parameters = || {
                let at = |candidate| parameter_at(candidate, position.checked_sub(1)?);
                at(winner).zip(at(loser))
            };
            let is_same_parameter = || parameters().is_some_and(|(one, other)| one == other && !one.base.is_nameless());
            // A tie would be an error.
            let is_best = |rank: u32| {
                let Some((one, other)) = parameters() else { return false };
                let best = if other.pointee().is_some_and(Ty::is_const) { ADDS_CONST } else { EXACT + 1 };
                rank <= best && self.compare(one.decayed(), other.decayed()) != Likeness::Same
            };
            match fits {
                (Fit::Rank(one), Fit::Rank(other)) if one.cmp(other) == Ordering::Greater => return false,
                (Fit::Rank(one), Fit::Rank(other)) => is_better |= one < other,
                (&Fit::Rank(rank), Fit::Maybe)
                    if losing.template.is_none() && !is_same_parameter() && is_best(rank) =>
                {
                    is_better = true;
                }
                _ if is_same_parameter() => {}
                _ => return false,
            }
        }
        is_better && !may_be_disabled(winning)
    }
}

fn parameter_at(candidate: &Candidate, position: usize) -> Option<Ty> {
    let parameters = &candidate.signature.parameters;
    parameters.get(position).or(parameters.last().filter(|last| last.is(Layer::Pack))).copied()
}

impl Candidate {
    /// `None` for an argument that C's `...` takes.
    pub fn parameter(&self, position: usize) -> Option<Ty> {
        parameter_at(self, position).map(|ty| if ty.is(Layer::Pack) { ty.peeled() } else { ty })
    }
}

pub(super) fn has_explicit_object(function: &ast::Function) -> bool {
    function.parameters.first().is_some_and(|first| first.is_object)
}

fn takes_count(function: &ast::Function, arguments: Arguments) -> bool {
    let is_pack = |parameter: &ast::Parameter| parameter.declared.layers.outermost() == Some(Layer::Pack);
    let parameters = &function.parameters[has_explicit_object(function).into()..];
    let required = parameters.iter().filter(|parameter| !parameter.has_default && !is_pack(parameter)).count();
    let count = arguments.values.len() - usize::from(arguments.is_open_ended);
    let has_room =
        count <= parameters.len() || function.flags.contains(Flags::VARIADIC) || parameters.iter().any(is_pack);
    has_room && (count >= required || arguments.is_open_ended)
}

fn object_fit(object: Argument, flags: Flags) -> Fit {
    let is_const = flags.contains(Flags::CONST);
    let is_wrong_category = flags.contains(Flags::RVALUE) && object.is_lvalue
        || flags.contains(Flags::LVALUE) && !is_const && !object.is_lvalue;
    match (object.ty.is_const(), is_const) {
        (true, false) => Fit::No,
        _ if is_wrong_category => Fit::No,
        (false, true) => Fit::Rank(ADDS_CONST),
        _ => Fit::Rank((flags.contains(Flags::LVALUE) && !object.is_lvalue).into()),
    }
}

/// A template with `enable_if` or the like may drop out of a call that it would win.
fn may_be_disabled(function: &ast::Function) -> bool {
    let Some(template) = &function.template else { return false };
    let mut is_conditional = template.iter().any(|each| each.default.is_some() || each.name.is_empty());
    let written = function.result.iter().chain(function.parameters.iter().map(|each| &each.declared));
    written.for_each(|each| {
        walk_type(each, &mut |named| {
            is_conditional |= match named {
                Named::Instance(path) => path.name.starts_with("enable_if"),
                Named::InExpression(_) => true,
                Named::Argument(_) => false,
            };
        });
    });
    is_conditional
}
