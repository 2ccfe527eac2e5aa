//! Built-in and overloaded operators.

use devirt_cpp_syntax::ast::{Expression, ExpressionKind, Flags, Layer, Operator, Path, Scope};
use devirt_model::{Name, Value, name};

use super::calls::Assign;
use super::expressions::builtin;
use super::invocation::{Dispatch, Invocation, Site};
use super::{Place, Typed, Typer};
use crate::item::{ClassRef, FunctionRef, is_qualified};
use crate::resolve::{Context, Enclosing, Found, Functions, Want};
use crate::ty::{Base, Bindings, Ty};

/// An operator with more overloads in sight than this is left unresolved.
const MAX_FREE_OPERATORS: usize = 24;

impl<'r> Typer<'r> {
    pub(super) fn unary(&mut self, whole: &Expression, operator: Operator, written: &Expression) -> Typed {
        if let Some(pointer) = (symbol(operator.name) == "*").then(|| self.through_output(written)).flatten() {
            return pointer;
        }
        let operand = if symbol(operator.name) == "!" { self.inspected(written) } else { self.expression(written) };
        let (site, is_postfix) = (Site::of_operator(operator, whole.span), operator.span.start > written.span.start);
        match symbol(operator.name) {
            "*" => {
                let result = self.dereference(operand, site);
                self.found_in(&operand, result, operator.span)
            }
            "&" => self.address(operand, written),
            "!" => {
                self.call_project_operator(site, operand, &[]);
                builtin(name!("bool"))
            }
            "++" | "--" if operand.ty.class().is_some() => {
                let marker = [builtin(name!("int"))];
                let result = self.call_project_operator(site, operand, &marker[..is_postfix.into()]);
                self.stepped(&operand, result.unwrap_or(Typed::of(operand.ty)))
            }
            "++" | "--" => Typed { is_lvalue: !is_postfix, ..operand },
            _ if operand.ty.class().is_some() => self.call_operator(site, operand, &[]).unwrap_or_default(),
            "+" | "-" | "~" if matches!(operand.ty.bare(), Some(Base::Builtin(_))) => promoted(&[operand]),
            " co_await" => Typed::default(),
            _ => Typed { is_zero: false, is_lvalue: false, ..operand },
        }
    }

    pub(super) fn dereference(&mut self, pointer: Typed, site: Site) -> Typed {
        match pointer.ty.base {
            Base::Function(_) => pointer,
            Base::Foreign(_) => Typed::lvalue(pointer.ty),
            _ => self.pointed_to(&pointer).or_else(|| self.call_operator(site, pointer, &[])).unwrap_or_default(),
        }
    }

    pub(super) fn address(&mut self, operand: Typed, written: &Expression) -> Typed {
        if !operand.ty.is_const() || operand.place != Place::None && self.may_lose_constness(operand.ty) {
            self.escape(operand.place);
        } else if let Place::Local(number) = operand.place {
            self.share(number);
        }
        let names_member = matches!(&written.kind, ExpressionKind::Name(name) if is_qualified(&name.path) && self.is_instance_member(&name.path));
        if names_member {
            return Typed::of(Base::MemberPointer(Bindings::unnamed(self.db, [operand.ty])).into());
        }
        if operand.ty == Ty::default() {
            return Typed::default();
        }
        let value = if self.pointee(operand.ty).is_none() { operand.value } else { Value::Unknown };
        let address = Typed { value, ..Typed::of(operand.ty.with(Layer::Pointer)) };
        if self.layout(address.ty).is_some() { self.found_in(&operand, address, written.span) } else { address }
    }

    fn is_instance_member(&self, path: &Path) -> bool {
        let (scope, flags) = match self.lookup(path) {
            Found::Functions(functions) => (functions[0].syntax(self.db).scope, functions[0].syntax(self.db).flags),
            Found::Variable(variable) => (variable.syntax(self.db).scope, variable.syntax(self.db).flags),
            _ => return false,
        };
        matches!(scope, Scope::Class(_)) && !flags.contains(Flags::STATIC)
    }

    pub(super) fn binary(&mut self, whole: &Expression, operator: Operator, operands: &[Expression; 2]) -> Typed {
        if operator.name == name!("operator=") {
            return self.assignment(operator, operands, Self::assign_later);
        }
        let is_test = matches!(symbol(operator.name), "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||");
        let [left, right] =
            operands.each_ref().map(|each| if is_test { self.inspected(each) } else { self.expression(each) });
        let site = Site::of_operator(operator, whole.span);
        if matches!(symbol(operator.name), "[]" | "+" | "-") {
            self.note_arithmetic_on_field(&operands[0], whole.span);
        }
        let result = match symbol(operator.name) {
            "," => right,
            _ if is_test => self.call_project_operator(site, left, &[right]).unwrap_or(builtin(name!("bool"))),
            ".*" | "->*" => match right.ty.bare() {
                Some(Base::MemberPointer(member)) => Typed::lvalue(member.types(self.db).next().unwrap_or_default()),
                _ => Typed::default(),
            },
            "[]" if self.pointee(left.ty).is_some() => {
                Typed { is_exact: false, ..self.pointed_to(&left).unwrap_or_default() }
            }
            symbol if is_scalar(left.ty) && is_scalar(right.ty) => arithmetic(symbol, left, right),
            _ if self.yields_to_free_operator(site, [left, right]) => self.free_operator(site, [left, right]),
            _ => self.call_operator(site, left, &[right]).unwrap_or_else(|| self.free_operator(site, [left, right])),
        };
        self.container_operator(symbol(operator.name), [left, right], result, operator.span)
    }

    /// Leaves out the library's operators, where their result is known anyway.
    fn call_project_operator(&mut self, site: Site, object: Typed, arguments: &[Typed]) -> Option<Typed> {
        object.ty.class().filter(|class| !class.is_library(self.db))?;
        self.call_operator(site, object, arguments)
    }

    /// In `archive << shape`, a member that takes a type which is not known is no match for a friend that takes a `Shape*`.
    fn yields_to_free_operator(&mut self, site: Site, operands: [Typed; 2]) -> bool {
        let is_ours = |class: &ClassRef| !class.is_library(self.db);
        let Some(class) = operands[0].ty.class().filter(is_ours) else { return false };
        if self.referent(operands[1].ty).filter(is_ours).is_none() {
            return false;
        }
        let Found::Functions(members) = self.resolver.member(class, site.name, Want::Anything) else { return false };
        let may_take_object = |&member: &FunctionRef| {
            let first = self.resolver.signature(member).parameters.first().copied().unwrap_or_default();
            !matches!(first.bare(), Some(Base::Builtin(_) | Base::Enum(..) | Base::Opaque(..)))
        };
        !members.iter().any(may_take_object) && !self.free_operators(site, operands).is_empty()
    }

    /// Those that accept the operands.
    fn free_operators(&mut self, site: Site, operands: [Typed; 2]) -> Functions {
        let is_overloadable = operands.iter().any(|each| each.ty.class().is_some());
        let mut functions = match is_overloadable.then(|| self.lookup_free(site.name)) {
            Some(Found::Functions(functions)) => functions,
            _ => Functions::new(),
        };
        if is_overloadable {
            self.add_associated(&mut functions, site, &operands);
        }
        let is_known = operands.iter().all(|each| !each.ty.base.may_be_any_type());
        // A lone overload in sight need not be the one, as the library's may be missing.
        let values = operands.map(|each| each.argument());
        let mut functions = self.resolver.possibly_viable(&functions, &values).unwrap_or(functions);
        functions.retain(|&mut function| is_known && self.resolver.accepts(function, &values));
        functions
    }

    fn free_operator(&mut self, site: Site, operands: [Typed; 2]) -> Typed {
        let functions = self.free_operators(site, operands);
        let invocation =
            Invocation { site, object: None, arguments: &operands, types: None, dispatch: Dispatch::Static };
        let result = (functions.len() <= MAX_FREE_OPERATORS).then(|| self.invoke(&functions, invocation)).flatten();
        result.unwrap_or_else(|| {
            // `archive >> pointer`
            if matches!(symbol(site.name), ">>" | "<<" | "&" | "%" | "|") {
                self.escape_all(&operands[1..]);
            }
            if !self.is_missing_library_type(operands[0].ty) {
                return Typed::default();
            }
            self.hand_out(site.name, &operands[1..], false, site.span);
            Typed::foreign()
        })
    }

    /// Members do not hide the free operators.
    fn lookup_free(&self, name: Name) -> Found {
        let enclosing = Enclosing::Namespace(self.resolver.namespace_around(self.outer.enclosing));
        let context = Context { enclosing, ..self.context() };
        self.resolver.path(&Path::bare(name), Want::Anything, &context)
    }

    pub(super) fn assignment(&mut self, operator: Operator, operands: &[Expression; 2], assign: Assign<'r>) -> Typed {
        let source = self.expression(&operands[1]);
        let target = self.expression(&operands[0]);
        let site = Site::of_operator(operator, operands[1].span);
        if self.pointee(target.ty).is_none() && self.call_project_operator(site, target, &[source]).is_some() {
            return target;
        }
        self.assign_container(&target, &source, operands[0].span);
        self.note_stored_in_union(&operands[0], &source, operands[0].span);
        let value = self.bind(source, target.ty.plain().with(Layer::Const));
        assign(self, target.place, value, Some(&source), operands[0].span);
        if self.pointee(target.ty).is_some() { Typed { value, ..target } } else { target }
    }

    pub(super) fn delete(&mut self, whole: &Expression, operator: Operator, operand: &Expression) -> Typed {
        let pointer = self.expression(operand);
        if let Some(object) = self.pointed_to(&pointer).filter(|_| operator.name == name!("operator delete")) {
            self.destroy(object, Site::of_operator(operator, whole.span));
        }
        builtin(name!("void"))
    }
}

fn symbol(operator: Name) -> &'static str {
    operator.as_str().strip_prefix("operator").unwrap_or_default()
}

fn is_scalar(ty: Ty) -> bool {
    matches!(ty.bare(), None | Some(Base::Builtin(_) | Base::Enum(..) | Base::Null))
}

fn arithmetic(symbol: &str, left: Typed, right: Typed) -> Typed {
    match (left.ty.pointee(), right.ty.pointee()) {
        _ if symbol.ends_with('=') => left,
        (Some(_), Some(_)) => builtin(name!("long")),
        (Some(_), None) => Typed::of(left.ty.decayed()),
        (None, Some(_)) => Typed::of(right.ty.decayed()),
        // Flags often overload `|`.
        _ if matches!(left.ty.base, Base::Enum(..)) && matches!(right.ty.base, Base::Enum(..)) => Typed::default(),
        _ if matches!(symbol, "<<" | ">>") => promoted(&[left]),
        _ => promoted(&[left, right]),
    }
}

/// The usual arithmetic conversions.
pub fn promoted(operands: &[Typed]) -> Typed {
    const BY_WIDTH: [&str; 9] = [
        "int",
        "unsigned int",
        "long",
        "unsigned long",
        "long long",
        "unsigned long long",
        "float",
        "double",
        "long double",
    ];
    let width = |typed: &Typed| match typed.ty.base {
        Base::Builtin(name) => BY_WIDTH.iter().position(|each| *each == &*name),
        _ => None,
    };
    let widest = operands.iter().max_by_key(|each| width(each)).filter(|each| width(each).is_some());
    widest.map_or(builtin(name!("int")), |each| Typed::of(each.ty.plain()))
}
