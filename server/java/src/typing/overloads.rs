//! Chooses among overloads, and applies the chosen one to its arguments. Where a missing type could change the
//! choice, none is made.

use devirt_model::Value;
use smallvec::SmallVec;

use super::Typer;
use super::candidates::{Candidate, Candidates};
use super::poly::{Form, Prepared};
use super::subtyping::Conversion;
use crate::lookup::header::header;
use crate::lookup::supertypes::{capture, erase};
use crate::outline::Flags;
use crate::types::{Type, Types};

#[derive(Clone, Copy)]
pub struct Chosen {
    pub candidate: Candidate,
    /// The last arguments are gathered in an array.
    pub is_spread: bool,
}

/// A signature as a member of its receiver, with fresh inference variables for its own type parameters.
pub struct Instance {
    pub parameters: SmallVec<[Type; 4]>,
    pub result: Type,
}

impl Instance {
    fn parameter(&self, position: usize, is_spread: bool) -> Type {
        match self.parameters.last() {
            Some(last) if is_spread && position + 1 >= self.parameters.len() => last.element().unwrap_or_default(),
            _ => self.parameters.get(position).copied().unwrap_or_default(),
        }
    }
}

const PHASES: [(Conversion, bool); 3] =
    [(Conversion::Strict, false), (Conversion::Loose, false), (Conversion::Loose, true)];

impl<'a> Typer<'a> {
    /// `explicit` are the type arguments that the call writes.
    pub(super) fn choose(
        &mut self,
        candidates: &Candidates,
        arguments: &[Prepared<'a>],
        explicit: Types,
    ) -> Option<Chosen> {
        if let [candidate] = *candidates.list
            && !candidate.signature.flags.contains(Flags::VARARGS)
            && !candidates.is_partial
        {
            return Some(Chosen { candidate, is_spread: false });
        }
        let was_unchecked = self.inference.is_unchecked;
        let chosen = self.choose_by_phase(candidates, arguments, explicit);
        self.inference.is_unchecked = was_unchecked;
        chosen.filter(|chosen| !candidates.is_partial || self.matches_exactly(chosen, arguments))
    }

    fn choose_by_phase(
        &mut self,
        candidates: &Candidates,
        arguments: &[Prepared<'a>],
        explicit: Types,
    ) -> Option<Chosen> {
        // The one that an earlier phase may have found applicable, depending on a type that is missing.
        let mut guessed: Option<Chosen> = None;
        for (conversion, is_spread) in PHASES {
            let mut applicable = SmallVec::<[(Chosen, bool); 4]>::new();
            for &candidate in &candidates.list {
                let signature = &candidate.signature;
                if if is_spread {
                    signature.flags.contains(Flags::VARARGS)
                } else {
                    signature.parameters.len() == arguments.len()
                } {
                    let chosen = Chosen { candidate, is_spread };
                    applicable.extend(
                        self.is_applicable(&chosen, arguments, explicit, conversion).map(|is_sure| (chosen, is_sure)),
                    );
                }
            }
            let may_be_spread = |each: &Candidate| !is_spread && each.signature.flags.contains(Flags::VARARGS);
            let has_rival =
                applicable.len() > 1 || candidates.list.len() > 1 && candidates.list.iter().any(may_be_spread);
            if has_rival && arguments.iter().any(|argument| matches!(argument.form, Form::Function(_))) {
                applicable.retain(|(chosen, _)| self.takes_results_of_functions(chosen, arguments, explicit));
            }
            if let Some(guessed) = guessed {
                if applicable.iter().any(|(other, _)| other.candidate.method != guessed.candidate.method) {
                    return None;
                }
                continue;
            }
            let is_best = |typer: &mut Self, one: &Chosen| {
                let mut others = applicable.iter().filter(|(other, _)| other.candidate.method != one.candidate.method);
                others.all(|(other, _)| typer.is_more_specific(one, other, arguments))
            };
            match *applicable {
                [] => {}
                [(only, false)] => guessed = Some(only),
                _ => {
                    return applicable
                        .iter()
                        .find(|(chosen, is_sure)| *is_sure && is_best(self, chosen))
                        .map(|&(chosen, _)| chosen);
                }
            }
        }
        // The code compiles, so with one candidate it is we who are wrong.
        let only = if let [candidate] = *candidates.list { Some(Chosen { candidate, is_spread: true }) } else { None };
        guessed.or(only.filter(|only| only.candidate.signature.flags.contains(Flags::VARARGS)))
    }

    pub(super) fn has_applicable(&mut self, candidates: &Candidates, arguments: &[Prepared<'a>]) -> bool {
        candidates.list.iter().any(|&candidate| {
            let is_spread = candidate.signature.parameters.len() != arguments.len();
            self.is_applicable(&Chosen { candidate, is_spread }, arguments, Types::EMPTY, Conversion::Loose).is_some()
        })
    }

    /// No overload that we cannot see could be more specific.
    fn matches_exactly(&mut self, chosen: &Chosen, arguments: &[Prepared]) -> bool {
        let mark = self.inference.mark();
        let parameters = self.instantiate(&chosen.candidate, Types::EMPTY).parameters;
        self.inference.undo(mark);
        let is_exact = |(argument, parameter): (&Prepared, Type)| {
            argument
                .standalone()
                .is_some_and(|of| of != Type::Unknown && erase(self.db, of) == erase(self.db, parameter))
        };
        !chosen.is_spread && arguments.iter().zip(parameters).all(is_exact)
    }

    /// If it is, whether that is sure.
    fn is_applicable(
        &mut self,
        chosen: &Chosen,
        arguments: &[Prepared<'a>],
        explicit: Types,
        conversion: Conversion,
    ) -> Option<bool> {
        let mark = self.inference.mark();
        let instance = self.instantiate(&chosen.candidate, explicit);
        self.inference.has_guessed = false;
        let mut positions = arguments.iter().enumerate();
        let fits = positions.all(|(position, argument)| {
            self.fits(argument, instance.parameter(position, chosen.is_spread), conversion)
        });
        self.inference.undo(mark);
        fits.then_some(!self.inference.has_guessed)
    }

    fn fits(&mut self, argument: &Prepared<'a>, parameter: Type, conversion: Conversion) -> bool {
        match &argument.form {
            Form::Standalone(of) | Form::Pending { result: of, .. } => self.converts(*of, parameter, conversion),
            Form::Function(function) => self.has_shape_for(function, parameter),
            Form::Choice(options) => options.iter().all(|option| {
                // In `flag ? 1 : null` the number is boxed whatever the phase.
                let is_boxed = option.standalone().is_some_and(Type::is_primitive) && !parameter.is_primitive();
                let is_null = option.standalone() == Some(Type::Null) && conversion == Conversion::Loose;
                is_null || self.fits(option, parameter, if is_boxed { Conversion::Loose } else { conversion })
            }),
        }
    }

    fn takes_results_of_functions(&mut self, chosen: &Chosen, arguments: &[Prepared<'a>], explicit: Types) -> bool {
        let mark = self.inference.mark();
        let instance = self.instantiate(&chosen.candidate, explicit);
        let takes = arguments.iter().enumerate().all(|(position, argument)| match &argument.form {
            Form::Function(function) => self.has_result_for(function, instance.parameter(position, chosen.is_spread)),
            _ => true,
        });
        self.inference.undo(mark);
        takes
    }

    fn is_more_specific(&mut self, one: &Chosen, other: &Chosen, arguments: &[Prepared<'a>]) -> bool {
        let mark = self.inference.mark();
        let own = self.instantiate(&one.candidate, one.candidate.signature.variables);
        let others = self.instantiate(&other.candidate, Types::EMPTY);
        let count = if one.is_spread {
            arguments.len().max(own.parameters.len()).max(others.parameters.len())
        } else {
            arguments.len()
        };
        let holds = (0..count).all(|position| {
            let (below, above) = (own.parameter(position, one.is_spread), others.parameter(position, one.is_spread));
            (self.inference.has_guessed, self.inference.is_unchecked) = (false, false);
            self.attempt(|typer| {
                typer.is_subtype(below, above) && !typer.inference.has_guessed && !typer.inference.is_unchecked
            }) || matches!(arguments.get(position), Some(Prepared { form: Form::Function(function), .. })
                    if self.is_better_interface(function, below, above))
        });
        self.inference.undo(mark);
        holds
    }

    pub(super) fn instantiate(&mut self, Candidate { signature, owner, .. }: &Candidate, explicit: Types) -> Instance {
        let db = self.db;
        let has_generics = |each: &Type| each.has_variable() || !each.parts().is_empty();
        if !signature.parameters.iter().chain([&signature.result]).any(has_generics) {
            return Instance { parameters: SmallVec::from_slice(&signature.parameters), result: signature.result };
        }
        let of_class = owner
            .class()
            .filter(|_| !signature.flags.contains(Flags::STATIC))
            .map_or(Types::EMPTY, |class| header(db, class).parameters);
        if owner.arguments().is_empty() && !of_class.is_empty() {
            let parameters = signature.parameters.into_iter().map(|each| erase(db, each)).collect();
            return Instance { parameters, result: erase(db, signature.result) };
        }
        let is_inferred = explicit.len() != signature.variables.len();
        let mut arguments: SmallVec<[Type; 6]> = match is_inferred {
            true => signature.variables.iter().map(|_| self.inference.fresh()).collect(),
            false => SmallVec::from_slice(&explicit),
        };
        arguments.extend(owner.arguments());
        // Both at once, since inside a generic method the receiver's arguments can be that method's own variables.
        let variables = SmallVec::<[Type; 6]>::from_iter(signature.variables.into_iter().chain(of_class));
        let adapt = |declared: Type| declared.substitute(&variables, &arguments);
        for (&variable, bound) in arguments.iter().zip(signature.bounds).filter(|_| is_inferred) {
            let parts = if let Type::Intersection(parts) = bound { parts.as_slice() } else { &[bound] };
            parts.iter().for_each(|&part| _ = self.is_subtype(variable, adapt(part)));
        }
        Instance { parameters: signature.parameters.into_iter().map(adapt).collect(), result: adapt(signature.result) }
    }

    /// The type of the call, which is still pending if its target can affect it.
    pub(super) fn apply(&mut self, chosen: &Chosen, arguments: Vec<Prepared<'a>>, explicit: Types) -> Form<'a> {
        let instance = self.instantiate(&chosen.candidate, explicit);
        let mut waiting = Vec::new();
        self.inference.is_unchecked = false;
        for (position, argument) in arguments.into_iter().enumerate() {
            let parameter = instance.parameter(position, chosen.is_spread);
            self.receive(argument.value, parameter);
            if chosen.candidate.method.is_some_and(|method| !method.class.is_library(self.db)) {
                self.pass_on(argument.value, parameter);
            }
            self.pass(argument, parameter, &mut waiting);
        }
        let is_erased = self.inference.is_unchecked && !chosen.candidate.signature.variables.is_empty();
        let result = if is_erased { erase(self.db, chosen.candidate.signature.result) } else { instance.result };
        if result.has_inferred() {
            self.type_explicit(&mut waiting);
            return Form::Pending { result, waiting, call: None };
        }
        self.type_waiting(waiting);
        Form::Standalone(capture(result))
    }

    /// Types the arguments of a call that was not resolved.
    pub(super) fn abandon(&mut self, arguments: Vec<Prepared<'a>>) {
        arguments.into_iter().for_each(|argument| _ = self.complete(argument, Some(Type::Unknown)));
    }

    /// By the position of the parameter, without the unknown ones at the end.
    pub(super) fn argument_values(&mut self, chosen: &Chosen, arguments: &[Prepared]) -> Box<[Value]> {
        let fixed = chosen.candidate.signature.parameters.len() - usize::from(chosen.is_spread);
        let mut values = Vec::from_iter(arguments.iter().take(fixed).map(|argument| argument.value));
        if chosen.is_spread && chosen.candidate.method.is_some_and(|method| !method.class.is_library(self.db)) {
            let parts = arguments.iter().skip(fixed).flat_map(|each| self.carried(self.operand_of(each))).collect();
            values.push(self.carrier(Value::Unknown, parts));
        }
        values.truncate(values.iter().rposition(|&value| value != Value::Unknown).map_or(0, |last| last + 1));
        values.into()
    }
}
