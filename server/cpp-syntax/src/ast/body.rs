//! One body's statements and expressions. Spans are relative to the body's start, and lie in the text as written:
//! what a macro's body wrote is at the macro's use. No tree is deeper than [`MAX_DEPTH`].
//!
//! Syntax cannot tell types from values, so each ambiguous form arrives in one way, and lookup corrects it:
//!
//! | Written | Arrives as |
//! |---|---|
//! | `T v(x);`, `T v(g(y));`, `a * b;`, `a & b = c;` | a [`Statement::Declaration`] of a variable |
//! | `T(x)`, `T(x);`, `(T)(x)`, `f<3>(x)`, `p->g<3>(x)` | an [`ExpressionKind::Call`] |
//! | `(a)*b`, `(a)-b`, `(a)&b` | a cast or an operator, whichever the parser took |
//! | `a < p->n() \|\| b > (c)` | comparisons |

use devirt_model::{Name, Span};

use super::{Alias, ClassIndex, Parameter, Path, Type, Using};

/// What lies deeper is [`ExpressionKind::Opaque`].
pub const MAX_DEPTH: u32 = 1000;

/// A variable's initializer is one [`Statement::Initializer`], and other code outside a function one expression.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BodySyntax {
    /// A constructor's `: Base(x), field(y)`.
    pub member_initializers: Vec<MemberInitializer>,
    pub statements: Vec<Statement>,
    /// It holds an `#if`, a `goto` or a `setjmp`, so its statements may not run in their order.
    pub is_unordered: bool,
    /// The names that the parser has not read, such as those in an array's bound or in a label.
    pub passed_over: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemberInitializer {
    pub target: NameUse,
    pub initializer: Initializer,
}

/// Labels, `case`, `break`, `continue` and the declarations of functions are left out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Statement {
    Expression(Expression),
    /// One for each declarator.
    Declaration(Box<Declaration>),
    Initializer(Initializer),
    /// Also `co_return`.
    Return(Option<Expression>),
    Block(Vec<Statement>),
    /// An `if`, `switch`, loop, `try` or `catch`: one scope, with its parts in the order of the source.
    /// `if (auto x = f()) a; else b;` has the declaration and then a [`Self::Block`] for each branch.
    /// A `catch` is one inside its `try`, and starts with its parameter's declaration.
    Control(Control, Vec<Statement>),
    /// The declaration's initializer is the range.
    RangeFor(Box<Declaration>, Vec<Statement>),
    /// A local class is defined here.
    Class(ClassIndex),
    /// The name of a local enum, and its enumerators.
    Enum(Name, Box<[Name]>),
    /// The `scope` of these two means nothing.
    Alias(Box<Alias>),
    Using(Box<Using>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Control {
    If,
    Switch,
    Loop,
    Try,
    Catch,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Declaration {
    /// Empty for structured bindings.
    pub name: Name,
    pub span: Span,
    pub bindings: Box<[Name]>,
    pub declared: Type,
    /// As [`super::VariablePosition::type_span`].
    pub type_span: Option<Span>,
    /// Also `thread_local` and `extern`.
    pub is_static: bool,
    pub initializer: Option<Initializer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Initializer {
    /// `= x`, and also `= {x}`.
    Equals(Expression),
    Parentheses(Vec<Expression>),
    Braces(Vec<Expression>),
}

/// Parentheses are dropped, but the span takes them in. That of a call ends at its own, where its hint goes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ExpressionKind {
    Name(NameUse),
    This,
    Literal(Literal),
    /// `object.name`, also `object.Base::name`, `object.~T` and `object.template get<0>`.
    Member {
        object: Box<Expression>,
        is_arrow: bool,
        name: NameUse,
    },
    /// `open` is the `(`, as `operator()`.
    Call {
        callee: Box<Expression>,
        open: Operator,
        arguments: Vec<Expression>,
    },
    /// Prefix or postfix, also `co_await`.
    Unary(Operator, Box<Expression>),
    /// Also assignments, `,`, `.*`, `->*`, `[]` and folds.
    Binary(Operator, Box<[Expression; 2]>),
    /// The condition and both branches.
    Conditional(Box<[Expression; 3]>),
    /// Of any of the five kinds.
    Cast(Box<Type>, Box<Expression>),
    /// `T{x}`, and `T(x)` where `T` is surely a type.
    Construct(Box<Type>, Box<Initializer>),
    /// The type of `new T[n]` has [`super::Layer::Array`]. `extra` is the placement and the array's length.
    New {
        created: Box<Type>,
        initializer: Option<Box<Initializer>>,
        extra: Vec<Expression>,
    },
    /// The operator is `operator delete` or `operator delete[]`.
    Delete(Operator, Box<Expression>),
    /// `{a, b}`.
    Braces(Vec<Expression>),
    /// `.name = value`, inside braces.
    Designated(Name, Box<Expression>),
    Lambda(Box<Lambda>),
    /// `x...`
    Pack(Box<Expression>),
    /// `throw` or `co_yield`.
    Throw(Option<Box<Expression>>),
    /// `sizeof`, `alignof`, `noexcept`, `requires` or `static_assert`, with the expressions in it.
    Unevaluated(Vec<Expression>),
    /// `typeid`, with its operand if that may be an expression.
    Typeid(Option<Box<Expression>>),
    /// GNU's `({ ... })`.
    Statements(Vec<Statement>),
    /// Code that was not understood: the identifiers that were lost, and the parts that were not.
    Opaque(Box<[Name]>, Vec<Statement>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct NameUse {
    pub path: Path,
    /// Of the last part, without its arguments.
    pub span: Span,
    /// False where a macro's body wrote it. A macro's argument is written.
    pub is_written: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operator {
    /// As a function would be named: `operator+=`, `operator[]`, and `operator&&` for `and`.
    pub name: Name,
    /// Of its first token.
    pub span: Span,
    pub is_written: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    /// `nullptr`, `NULL` or `__null`.
    Null,
    /// `0`, which is also a null pointer.
    Zero,
    String,
    /// Any other, by its type as in [`super::TypeBase::Builtin`]: `int`, `unsigned long`, `double`, `char`, `bool`.
    Of(Name),
    /// With a suffix of the user's, as in `10ms`.
    UserDefined,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lambda {
    /// Those with an initializer: `[p = std::move(q)]`, declared as `auto` or `auto&`.
    pub captures: Vec<Declaration>,
    /// It starts with `=`.
    pub copies_by_default: bool,
    /// The other captures, each with whether it is a copy. `*this` is a copy of `this`.
    pub named: Vec<(Name, bool)>,
    pub is_mutable: bool,
    pub template_parameters: Box<[Name]>,
    pub parameters: Box<[Parameter]>,
    pub result: Option<Type>,
    /// The default arguments come first.
    pub statements: Vec<Statement>,
}
