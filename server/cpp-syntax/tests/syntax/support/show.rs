//! Syntax as text in which all grouping is plain to see. What was not understood is `?[names]`.

use std::cell::RefCell;

use devirt_cpp_syntax::ast::*;
use devirt_model::Span;

#[derive(Default)]
pub struct Printer {
    /// Of what has been printed as `?[...]`.
    pub opaque: RefCell<Vec<Span>>,
}

fn joined<T>(items: impl IntoIterator<Item = T>, separator: &str, show: impl Fn(T) -> String) -> String {
    Vec::from_iter(items.into_iter().map(show)).join(separator)
}

impl Printer {
    /// One line for each class, function, variable and alias, in that order.
    pub fn outline(&self, outline: &Outline) -> Vec<String> {
        let line = |scope, text: String, flags: Flags| {
            let flags = joined(flags.iter_names(), "", |(name, _)| format!(" {}", name.to_lowercase()));
            format!("{}{text}{flags}", self.scope(outline, scope))
        };
        let classes = outline.classes.iter().map(|it| {
            let bases = joined(&it.bases, "", |base| format!(" : {}", self.written_type(&base.class)));
            line(it.scope, format!("class {}{bases}", self.path(&it.path)), it.flags)
        });
        let functions = outline.functions.iter().map(|it| {
            let result = joined(&it.result, "", |result| format!(" -> {}", self.written_type(result)));
            let body = if it.body.is_some() { " {}" } else { "" };
            line(
                it.scope,
                format!("{}({}){result}{body}", self.path(&it.path), self.parameters(&it.parameters)),
                it.flags,
            )
        });
        let variables = outline.variables.iter().map(|it| {
            line(it.scope, format!("{}: {}", self.path(&it.path), self.written_type(&it.declared)), it.flags)
        });
        let aliases = outline
            .aliases
            .iter()
            .map(|it| line(it.scope, format!("{} = {}", it.name, self.written_type(&it.target)), it.flags));
        classes.chain(functions).chain(variables).chain(aliases).collect()
    }

    fn scope(&self, outline: &Outline, scope: Scope) -> String {
        let (outer, name) = match scope {
            Scope::Global => return String::new(),
            Scope::Body(_) => return "local.".to_owned(),
            Scope::Namespace(index) => {
                (outline.namespaces[index as usize].scope, outline.namespaces[index as usize].name)
            }
            Scope::Class(index) => (outline.classes[index as usize].scope, outline.classes[index as usize].path.name),
        };
        format!("{}{name}.", self.scope(outline, outer))
    }

    fn parameters(&self, parameters: &[Parameter]) -> String {
        joined(parameters, ", ", |it| format!("{} {}", self.written_type(&it.declared), it.name).trim_end().to_owned())
    }

    fn path(&self, path: &Path) -> String {
        let qualifier = match path.qualifier() {
            Qualifier::None => String::new(),
            Qualifier::Global => "::".to_owned(),
            Qualifier::Path(outer) => self.path(outer) + "::",
            Qualifier::Decltype(operand) => format!("decltype({})::", self.expression(operand)),
        };
        let arguments =
            joined(path.arguments(), "", |all| format!("<{}>", joined(all, ", ", |it| self.written_type(it))));
        format!("{qualifier}{}{arguments}", path.name)
    }

    fn written_type(&self, written: &Type) -> String {
        let base = match &written.base {
            TypeBase::Unknown => "?".to_owned(),
            TypeBase::Builtin(name) | TypeBase::Literal(name) => name.to_string(),
            TypeBase::Named(path) => self.path(path),
            TypeBase::Defined(index) => format!("class#{index}"),
            TypeBase::Auto => "auto".to_owned(),
            TypeBase::Decltype(operand) => format!("decltype({})", self.expression(operand)),
            TypeBase::Function(it) => format!(
                "{}({})",
                self.written_type(&it.result),
                joined(&it.parameters, ", ", |it| self.written_type(it))
            ),
            TypeBase::MemberPointer(parts) => format!("{} {}::*", self.written_type(&parts.1), self.path(&parts.0)),
            TypeBase::Computed(names) => format!("value{names:?}"),
        };
        base + &joined(written.layers.iter(), "", |layer| {
            [" const", " volatile", "*", "&", "&&", "[]", "..."][layer as usize - 1].to_owned()
        })
    }

    pub fn body(&self, body: &BodySyntax) -> String {
        let member =
            |it: &MemberInitializer| format!(":{}{} ", self.path(&it.target.path), self.initializer(&it.initializer));
        joined(&body.member_initializers, "", member) + &self.statements(&body.statements)
    }

    fn statements(&self, statements: &[Statement]) -> String {
        joined(statements, "; ", |statement| match statement {
            Statement::Expression(it) => self.expression(it),
            Statement::Declaration(it) => self.declaration(it),
            Statement::Initializer(it) => self.initializer(it),
            Statement::Return(value) => format!("return {}", joined(value, "", |it| self.expression(it))),
            Statement::Block(inner) => format!("{{{}}}", self.statements(inner)),
            Statement::Control(control, parts) => format!("{control:?}[{}]", self.statements(parts)),
            Statement::RangeFor(variable, inner) => {
                format!("For[{}; {{{}}}]", self.declaration(variable), self.statements(inner))
            }
            Statement::Class(index) => format!("class#{index}"),
            Statement::Enum(name, enumerators) => format!("enum {name}{enumerators:?}"),
            Statement::Alias(it) => format!("{} = {}", it.name, self.written_type(&it.target)),
            Statement::Using(it) => format!("using {}", self.path(&it.path)),
        })
    }

    fn declaration(&self, it: &Declaration) -> String {
        let initializer = joined(&it.initializer, "", |it| self.initializer(it));
        format!(
            "let {}{}: {}{initializer}",
            it.name,
            joined(&it.bindings, ",", ToString::to_string),
            self.written_type(&it.declared)
        )
    }

    fn initializer(&self, initializer: &Initializer) -> String {
        match initializer {
            Initializer::Equals(value) => format!(" = {}", self.expression(value)),
            Initializer::Parentheses(all) => format!("({})", self.list(all)),
            Initializer::Braces(all) => format!("{{{}}}", self.list(all)),
        }
    }

    fn list(&self, expressions: &[Expression]) -> String {
        joined(expressions, ", ", |it| self.expression(it))
    }

    fn expression(&self, expression: &Expression) -> String {
        let symbol = |operator: &Operator| operator.name.as_str().trim_start_matches("operator").trim_start();
        let show = |inner: &Expression| self.expression(inner);
        match &expression.kind {
            ExpressionKind::Name(name) => self.path(&name.path),
            ExpressionKind::This => "this".to_owned(),
            ExpressionKind::Literal(Literal::Of(name)) => format!("#{name}"),
            ExpressionKind::Literal(other) => format!("#{other:?}"),
            ExpressionKind::Member { object, is_arrow, name } => {
                format!("{}{}{}", show(object), if *is_arrow { "->" } else { "." }, self.path(&name.path))
            }
            ExpressionKind::Call { callee, arguments, .. } => format!("{}({})", show(callee), self.list(arguments)),
            ExpressionKind::Unary(operator, inner) | ExpressionKind::Delete(operator, inner) => {
                format!("({} {})", symbol(operator), show(inner))
            }
            ExpressionKind::Binary(operator, sides) => {
                format!("({} {} {})", show(&sides[0]), symbol(operator), show(&sides[1]))
            }
            ExpressionKind::Conditional(parts) => {
                format!("({} ? {} : {})", show(&parts[0]), show(&parts[1]), show(&parts[2]))
            }
            ExpressionKind::Cast(target, inner) => format!("({} as {})", show(inner), self.written_type(target)),
            ExpressionKind::Construct(created, initializer) => {
                format!("make {}{}", self.written_type(created), self.initializer(initializer))
            }
            ExpressionKind::New { created, initializer, extra } => {
                let extra = joined(extra, "", |it| format!(" with {}", show(it)));
                format!(
                    "new {}{}{extra}",
                    self.written_type(created),
                    joined(initializer, "", |it| self.initializer(it))
                )
            }
            ExpressionKind::Braces(all) => format!("{{{}}}", self.list(all)),
            ExpressionKind::Designated(name, value) => format!(".{name} = {}", show(value)),
            ExpressionKind::Lambda(it) => {
                let captures = joined(&it.captures, ", ", |it| self.declaration(it));
                format!("[{captures}]({}){{{}}}", self.parameters(&it.parameters), self.statements(&it.statements))
            }
            ExpressionKind::Pack(inner) => show(inner) + "...",
            ExpressionKind::Throw(value) => format!("(throw {})", joined(value, "", |it| show(it))),
            ExpressionKind::Unevaluated(all) => format!("unevaluated({})", self.list(all)),
            ExpressionKind::Typeid(operand) => format!("typeid({})", joined(operand, "", |it| show(it))),
            ExpressionKind::Statements(inner) => format!("({{{}}})", self.statements(inner)),
            ExpressionKind::Opaque(names, _) => {
                self.opaque.borrow_mut().extend((!names.is_empty()).then_some(expression.span));
                format!("?[{}]", joined(names, " ", ToString::to_string))
            }
        }
    }
}
