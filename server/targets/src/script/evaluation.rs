//! Runs statements. What a build tool's own functions do is left to its [`Host`].

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::methods;
use super::object::{Function, Names, Object};
use super::parser::{Argument, Block, Dialect, Expression, Statement, parse};
use crate::builder::Builder;
use crate::scopes::{Evaluator, Flow, Mergeable, Scopes};
use crate::site::Site;
use crate::{BuildLocation, value};

const MAX_DEPTH: usize = 200;

pub trait Host: Sized {
    const DIALECT: Dialect;

    /// A method of a module is named with it, as in `pkgconfig.generate`.
    fn call(interpreter: &mut Interpreter<Self>, name: &str, arguments: Arguments) -> (Object, Flow);
}

#[derive(Default)]
pub struct Arguments {
    pub positional: Vec<Object>,
    pub keywords: Vec<(String, Object)>,
}

impl Arguments {
    pub fn first(&self) -> String {
        self.positional.first().map(Object::flat).unwrap_or_default()
    }

    /// The positional ones from an index on, as a list.
    pub fn from(&self, index: usize) -> String {
        value::list(self.positional.iter().skip(index).map(Object::flat))
    }

    pub fn get(&self, keyword: &str) -> Option<Object> {
        Object::any_of(self.keywords.iter().filter(|(name, _)| name == keyword).map(|(_, object)| object.clone()))
    }

    /// Those of some keywords, as a list.
    pub fn of(&self, keywords: &[&str]) -> String {
        value::list(keywords.iter().filter_map(|keyword| self.get(keyword)).map(|object| object.flat()))
    }

    pub fn may_hold(&self, keyword: &str) -> bool {
        self.get(keyword).is_some_and(|object| object.truth() != Some(false))
    }
}

pub struct Interpreter<'a, 'b, H> {
    pub builder: &'b mut Builder<'a>,
    pub site: Site,
    pub host: H,
    pub variables: Scopes<Object>,
    /// The names of each file of definitions that has run.
    pub modules: FxHashMap<Rc<str>, Names>,
    /// The function that runs, and what it has returned so far.
    calls: Vec<(Rc<Function>, Option<Object>)>,
    depth: usize,
    /// How the last call of the host's ended.
    flow: Flow,
}

impl<H> Evaluator for Interpreter<'_, '_, H> {
    type Value = Object;

    fn scopes(&mut self) -> &mut Scopes<Object> {
        &mut self.variables
    }

    fn spend(&mut self, steps: usize) -> bool {
        self.builder.tree.spend(steps)
    }
}

impl<'a, 'b, H: Host> Interpreter<'a, 'b, H> {
    pub fn new(builder: &'b mut Builder<'a>, site: Site, host: H) -> Self {
        let (modules, calls) = Default::default();
        Self { builder, site, host, variables: Scopes::new(), modules, calls, depth: 0, flow: Flow::NEXT }
    }

    pub fn run_file(&mut self, path: &str) {
        let outer = std::mem::replace(&mut self.site.place, BuildLocation { file: path.into(), line: 0 });
        match self.builder.tree.read(path).and_then(|text| parse(&text, H::DIALECT)) {
            Some(block) => _ = self.run_block(&block),
            None => self.builder.doubt(&self.site, &self.site.project, "it could not be read"),
        }
        self.site.place = outer;
    }

    fn run_block(&mut self, block: &Block) -> Flow {
        self.depth += 1;
        let flow = self.in_sequence(block.iter(), |this, (statement, line)| {
            if this.calls.is_empty() {
                this.site.place.line = *line;
            }
            this.run(statement)
        });
        self.depth -= 1;
        flow
    }

    fn run(&mut self, statement: &Statement) -> Flow {
        match statement {
            Statement::Expression(expression) => {
                self.evaluate(expression);
                return std::mem::replace(&mut self.flow, Flow::NEXT);
            }
            Statement::Assign(target, expression) => {
                let object = self.evaluate(expression);
                self.assign(target, object);
            }
            Statement::If(branches) => return self.run_branches(branches),
            Statement::For(names, whole, body) => {
                let whole = self.evaluate(whole);
                return self.for_each(names, &whole, &mut |this| this.run_block(body));
            }
            Statement::Define(name, parameters, body) => {
                let parameters = parameters.iter().map(|parameter| self.parameter(parameter)).collect();
                let function = Function { parameters, body: body.clone(), module: (*self.site.place.file).into() };
                self.variables.set(name, Object::Function(Rc::new(function)));
            }
            Statement::Return(expression) => {
                let object = expression.as_ref().map_or(Object::None, |each| self.evaluate(each));
                if let Some((_, result)) = self.calls.last_mut() {
                    *result = Object::merge(result.as_ref(), Some(&object));
                }
                return Flow::RETURN;
            }
            Statement::Break => return Flow::BREAK,
            Statement::Continue => return Flow::CONTINUE,
        }
        Flow::NEXT
    }

    fn parameter(&mut self, (keyword, expression): &Argument) -> (String, Object) {
        match expression {
            Expression::Name(name) if matches!(&**keyword, "" | "*" | "**") => {
                (format!("{keyword}{name}"), Object::None)
            }
            default => (keyword.clone(), self.evaluate(default)),
        }
    }

    fn run_branches(&mut self, branches: &[(Option<Expression>, Block)]) -> Flow {
        let holds = |this: &mut Self, condition: &Option<Expression>| {
            condition.as_ref().map_or(Some(true), |each| this.evaluate(each).truth())
        };
        self.in_branches(branches, holds, Self::run_block)
    }

    fn for_each(&mut self, names: &[String], whole: &Object, body: &mut dyn FnMut(&mut Self) -> Flow) -> Flow {
        let items = match whole {
            Object::Dictionary(entries) if names.len() > 1 => entries.all.clone(),
            Object::Dictionary(_) => whole.entries().iter().map(|(key, _)| Object::text(key)).collect(),
            _ => whole.as_items().to_vec(),
        };
        let target = Expression::List(names.iter().cloned().map(Expression::Name).collect());
        self.in_loop(items, |this, item| {
            if item.flat() == value::EXTERNAL_TEXT && names.len() == 1 && H::DIALECT == Dialect::Starlark {
                return Flow::NEXT;
            }
            match names {
                [name] => this.variables.set(name, item),
                _ => this.assign(&target, item),
            }
            if whole.is_exact() { body(this) } else { this.perhaps(&mut *body) }
        })
    }

    fn assign(&mut self, target: &Expression, object: Object) {
        self.spend(object.weight());
        match target {
            Expression::Name(name) => self.variables.set(name, object),
            Expression::List(targets) => {
                for (index, each) in targets.iter().enumerate() {
                    self.assign(each, methods::operate("[", &[object.clone(), Object::Number(index as i64)]));
                }
            }
            Expression::Operation("[", operands) => {
                let (whole, key) = (self.evaluate(&operands[0]), self.evaluate(&operands[1]));
                let entry = Object::dictionary([(key.flat(), object)], key.is_exact());
                self.assign(&operands[0], methods::operate("+", &[whole, entry]));
            }
            _ => {}
        }
    }

    pub fn look_up(&self, name: &str) -> Option<Object> {
        let of_function = self.calls.last().and_then(|(function, _)| self.modules.get(&function.module));
        let found = match of_function {
            Some(module) => self.variables.get_innermost(name).or_else(|| module.get(name)),
            None => self.variables.get(name),
        };
        found.cloned()
    }

    fn evaluate(&mut self, expression: &Expression) -> Object {
        if self.depth >= MAX_DEPTH {
            self.builder.doubt(&self.site, &self.site.project, "it is nested too deeply");
            return Object::unknown();
        }
        self.depth += 1;
        let object = self.evaluate_within_limit(expression);
        self.depth -= 1;
        if self.spend(object.weight()) { object } else { Object::None }
    }

    fn evaluate_within_limit(&mut self, expression: &Expression) -> Object {
        match expression {
            Expression::Name(name) => match &**name {
                "true" | "True" => Object::Truth(Some(true)),
                "false" | "False" => Object::Truth(Some(false)),
                "None" => Object::None,
                _ => self.look_up(name).unwrap_or_else(|| Object::Builtin((**name).into())),
            },
            Expression::Number(number) => Object::Number(*number),
            Expression::Text(text) => Object::text(text),
            Expression::Format(text) => {
                let keywords =
                    text.split('@').filter_map(|name| Some((name.to_owned(), self.look_up(name)?))).collect();
                methods::call(&Object::text(text), "format", &Arguments { positional: Vec::new(), keywords })
            }
            Expression::List(items) => Object::list(items.iter().map(|item| self.evaluate(item)).collect(), true),
            Expression::Dictionary(entries) => {
                let entries = Vec::from_iter(
                    entries.iter().map(|(key, value)| (self.evaluate(key).flat(), self.evaluate(value))),
                );
                Object::dictionary(entries, true)
            }
            Expression::Comprehension(item, clauses) => {
                let (mut items, mut is_exact) = (Vec::new(), true);
                self.comprehend(item, clauses, &mut items, &mut is_exact);
                Object::list(items, is_exact)
            }
            Expression::Member(subject, name) => {
                let subject = self.evaluate(subject);
                member(&subject, name).unwrap_or_else(|| subject.blurred())
            }
            Expression::Call(callee, arguments) => self.call(callee, arguments),
            Expression::Operation(operator @ ("and" | "or"), operands) => self.connect(*operator == "or", operands),
            Expression::Operation("lambda", _) => Object::unknown(),
            Expression::Operation(operator, operands) => {
                methods::operate(operator, &Vec::from_iter(operands.iter().map(|each| self.evaluate(each))))
            }
            Expression::Conditional(parts) => match self.evaluate(&parts[0]).truth() {
                Some(holds) => self.evaluate(&parts[if holds { 1 } else { 2 }]),
                None => self.evaluate(&parts[1]).either(&self.evaluate(&parts[2])),
            },
        }
    }

    /// `and` and `or` give the operand that decides.
    fn connect(&mut self, deciding: bool, operands: &[Expression]) -> Object {
        let left = self.evaluate(&operands[0]);
        match left.truth() {
            Some(truth) if truth == deciding => left,
            Some(_) => self.evaluate(&operands[1]),
            None => left.either(&self.evaluate(&operands[1])),
        }
    }

    fn comprehend(
        &mut self,
        item: &Expression,
        clauses: &[(Vec<String>, Expression)],
        items: &mut Vec<Object>,
        is_exact: &mut bool,
    ) {
        let Some(((names, expression), rest)) = clauses.split_first() else { return items.push(self.evaluate(item)) };
        let object = self.evaluate(expression);
        *is_exact &= object.is_exact();
        self.depth += 1;
        if !names.is_empty() {
            self.for_each(names, &object, &mut |this| {
                this.comprehend(item, rest, items, is_exact);
                Flow::NEXT
            });
        } else if object.truth() != Some(false) {
            self.comprehend(item, rest, items, is_exact);
        }
        self.depth -= 1;
    }

    fn call(&mut self, callee: &Expression, written: &[Argument]) -> Object {
        let mut arguments = Arguments::default();
        for (keyword, expression) in written {
            let object = self.evaluate(expression);
            match &**keyword {
                "" => arguments.positional.push(object),
                "*" => arguments.positional.extend_from_slice(object.as_items()),
                "**" | "kwargs" => arguments.keywords.extend(object.entries()),
                _ => arguments.keywords.push((keyword.clone(), object)),
            }
        }
        let function = match callee {
            Expression::Member(written, method) => {
                let subject = self.evaluate(written);
                let field =
                    member(&subject, method).filter(|field| matches!(field, Object::Function(_) | Object::Builtin(_)));
                let Some(function) = field else {
                    if let Some(changed) = methods::changed(&subject, method, &arguments) {
                        self.assign(written, changed);
                    }
                    return methods::call(&subject, method, &arguments);
                };
                function
            }
            // Meson's functions are not variables, and a variable may have the name of one.
            Expression::Name(name) if H::DIALECT == Dialect::Meson => Object::Builtin((**name).into()),
            _ => self.evaluate(callee),
        };
        let (object, flow) = match function {
            Object::Function(function) => return self.invoke(&function, arguments),
            Object::Builtin(name) => H::call(self, &name, arguments),
            _ => H::call(self, "", arguments),
        };
        self.flow = flow;
        object
    }

    fn invoke(&mut self, function: &Rc<Function>, Arguments { positional, mut keywords }: Arguments) -> Object {
        // The language has no recursion.
        if self.calls.iter().any(|(running, _)| Rc::ptr_eq(running, function)) {
            return Object::unknown();
        }
        self.variables.enter();
        let mut positional = positional.into_iter();
        for (name, default) in &function.parameters {
            let object = if name.starts_with("**") {
                Object::dictionary(std::mem::take(&mut keywords), true)
            } else if name.starts_with('*') {
                Object::list(positional.by_ref().collect(), true)
            } else {
                let named = keywords.extract_if(.., |(keyword, _)| keyword == name).map(|(_, object)| object);
                Object::any_of(named).or_else(|| positional.next()).unwrap_or_else(|| default.clone())
            };
            self.variables.set(name.trim_start_matches('*'), object);
        }
        self.calls.push((function.clone(), None));
        self.run_block(&function.body);
        self.variables.leave();
        self.calls.pop().and_then(|(_, result)| result).unwrap_or(Object::None)
    }
}

fn member(subject: &Object, name: &str) -> Option<Object> {
    match subject {
        Object::Builtin(module) => Some(Object::Builtin(format!("{module}.{name}").into())),
        Object::Dictionary(_) => methods::item(subject, &Object::text(name)),
        _ => None,
    }
}
