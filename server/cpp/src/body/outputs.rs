//! Out-parameters: `Status open(Db** result)`, called as `open(&db)`.
//!
//! The local of such a parameter stands for the pointer that it points to. An address is followed only where it is
//! dereferenced, tested, or goes straight to such a parameter. Any other use of it lets the pointer escape.

use devirt_cpp_syntax::ast::{Expression, ExpressionKind, Layer};
use devirt_model::{Value, name};
use smallvec::SmallVec;

use super::{Place, Typed, Typer};
use crate::resolve::{Candidate, Found, LocalMeaning};
use crate::ty::{Base, Ty};

/// The pointers that a call may write to, each with the position of its argument.
pub type Outputs = SmallVec<[(usize, Typed); 1]>;

impl Typer<'_> {
    /// The pointer or smart pointer that a `Db**` or a `unique_ptr<Db>*` points to.
    pub(super) fn addressed(&self, ty: Ty) -> Option<Ty> {
        let inner = ty.pointee().filter(|_| !ty.is_reference() && !ty.is(Layer::Array))?;
        Some(inner).filter(|&inner| self.pointee(inner).is_some() && !inner.is(Layer::Array))
    }

    /// `*result`, where the expression is the bare name of an out-parameter.
    pub(super) fn through_output(&mut self, expression: &Expression) -> Option<Typed> {
        let ExpressionKind::Name(name) = &expression.kind else { return None };
        let local = self.names.iter().rfind(|each| each.name == name.path.name && name.path.detail.is_none())?;
        let LocalMeaning::Found(Found::Local(number, ty)) = local.meaning else { return None };
        let inner = self.addressed(ty).filter(|_| number != super::flow::UNTRACKED)?;
        Some(self.read_local(number, inner))
    }

    /// An operand of which only the truth or the identity matters.
    pub(super) fn inspected(&mut self, expression: &Expression) -> Typed {
        match self.through_output(expression) {
            Some(pointer) => Typed::of(pointer.ty.with(Layer::Pointer)),
            None => {
                let typed = self.expression(expression);
                self.claim(&typed);
                typed
            }
        }
    }

    /// An address among them is held in `addresses`, until a callee takes it or the call has ended.
    pub(super) fn arguments(&mut self, expressions: &[Expression]) -> Vec<Typed> {
        let of_callee = self.failures.current;
        let argument = |expression: &Expression| {
            let pointer = match &expression.kind {
                ExpressionKind::Unary(operator, operand) if operator.name == name!("operator&") => {
                    let pointer = self.expression(operand);
                    let is_followed = matches!(pointer.place, Place::Local(_) | Place::Variable(..));
                    if !is_followed
                        || pointer.ty.is_const()
                        || matches!(&operand.kind, ExpressionKind::Name(name) if name.path.detail.is_some())
                    {
                        return self.address(pointer, operand);
                    }
                    pointer
                }
                _ => match self.through_output(expression) {
                    Some(pointer) => pointer,
                    None => return self.expression(expression),
                },
            };
            self.addresses.push(pointer);
            Typed { address: Some(self.addresses.len() as u32 - 1), ..Typed::of(pointer.ty.with(Layer::Pointer)) }
        };
        let mut arguments = Vec::from_iter(expressions.iter().map(argument));
        self.expand_last_pack(&mut arguments);
        self.failures.current = of_callee;
        arguments
    }

    /// In an instance, `rest...` is one value for each type of the pack.
    pub(super) fn expand_last_pack(&self, arguments: &mut Vec<Typed>) {
        let Some(&Typed { ty: ty @ Ty { base: Base::Pack(elements), .. }, is_lvalue, place, .. }) = arguments.last()
        else {
            return;
        };
        arguments.pop();
        let layers = if ty.is(Layer::Pack) { ty.peeled().layers } else { ty.layers };
        for element in elements.types(self.db) {
            let typed = Typed::of(element.with_all(layers));
            arguments.push(Typed { is_lvalue: is_lvalue || typed.is_lvalue, place, ..typed });
        }
    }

    /// Lets those escape that no callee has taken.
    pub(super) fn release_addresses(&mut self, first: usize) {
        for pointer in self.addresses.split_off(first) {
            self.escape(pointer.place);
        }
    }

    /// Takes from the arguments the pointers that go to out-parameters.
    pub(super) fn take_outputs(&mut self, candidate: &Candidate, arguments: &mut [Typed]) -> Outputs {
        let mut outputs = Outputs::new();
        let is_recording = self.is_recording();
        let written = candidate.function.syntax(self.db).parameters.iter();
        let count = written.take_while(|each| each.declared.layers.outermost() != Some(Layer::Pack)).count();
        let fixed = arguments.iter_mut().take(count).take_while(|each| is_recording && !each.ty.is(Layer::Pack));
        for (position, (argument, &parameter)) in fixed.zip(&candidate.signature.parameters).enumerate() {
            let held = argument.address.and_then(|index| self.addresses.get(index as usize)).copied();
            let (pointer, wanted) = match held {
                Some(pointer) => (pointer, self.addressed(parameter)),
                None => (*argument, Some(parameter).filter(|parameter| parameter.is_mutable_reference())),
            };
            if pointer.place != Place::None && wanted.is_some_and(|wanted| wanted.plain() == pointer.ty.plain()) {
                match argument.address.filter(|_| held.is_some()) {
                    Some(index) => self.addresses[index as usize].place = Place::None,
                    None => argument.place = Place::None,
                }
                outputs.push((position, pointer));
            }
        }
        outputs
    }

    /// `call` is `None` where it was not recorded.
    pub(super) fn fill_outputs(&mut self, outputs: Outputs, call: Option<u32>) {
        for (position, pointer) in outputs {
            let Some(call) = call else {
                self.escape(pointer.place);
                continue;
            };
            // The callee may keep the address, and write at any later time.
            match pointer.place {
                Place::Local(number) => self.share(number),
                Place::Variable(..) => {}
                other => self.escape(other),
            }
            self.assign(pointer.place, Value::Written { call, position: position as u32 }, None);
        }
    }
}
