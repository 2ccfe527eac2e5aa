//! Tests a call's receiver for each likely class and calls through that class, with the call itself as the fallback.
//!
//! Each branch still dispatches, so behaviour is kept whatever arrives. Only one branch runs, so the arguments are
//! evaluated once. A receiver that is not a variable is first put in one.

use devirt_model::{CallForm, CallId, ClassId, Db, Edit, MethodId, Span, Value, identifiers, line_end, line_start};

use super::examine;
use crate::lookup::header::header;
use crate::syntax::tree::{Kind, Node};
use crate::types::Type;
use crate::typing::Typer;

pub fn guard(db: &dyn Db, id: CallId, cases: &[(ClassId, MethodId)]) -> Option<Edit> {
    let facts = id.body.get(db).calls.get(id.index as usize).filter(|call| call.form == CallForm::Written)?;
    let mut classes = Vec::from_iter(cases.iter().map(|&(class, _)| class));
    classes.sort_by_key(|&class| std::cmp::Reverse(header(db, class).supertypes.len()));
    examine(db, id.body, |mut typer, code| {
        let path = path_to(&typer, code, facts.span.start);
        let [.., outer, holder, parent, call, _] = path[..] else { return None };
        let studied = typer.study(code, Value::Unknown, None).calls.into_iter().find(|each| each.span == facts.span)?;
        let contract = studied.contract?;
        typer.move_to(studied.environment);
        let arguments = call.child(Kind::Arguments)?;
        let is_repeatable =
            |node: Node| !matches!(node.kind(), Kind::ClassBody | Kind::InstanceOf | Kind::Assignment | Kind::Switch);
        let is_statement = parent.kind() == Kind::ExpressionStatement && holder.kind() != Kind::SwitchRule;
        let is_value = !matches!(parent.kind(), Kind::ExpressionStatement | Kind::Lambda | Kind::For)
            && contract.result != Type::Void;
        let is_initializer = parent.kind() == Kind::Declarator
            && outer.kind() == Kind::Block
            && holder.child(Kind::Declarator) == Some(parent);
        let is_whole_value = parent.kind() == Kind::Return || is_initializer;
        if !arguments.descendants().all(is_repeatable)
            || !(is_statement || is_whole_value || is_value && !contract.is_generic)
        {
            return None;
        }
        let receiver = receiver(&typer, call, code, studied.receiver)?;
        let mut branches = Vec::new();
        for &class in &classes {
            let narrowed = typer.subtype_of(studied.receiver, class)?;
            typer
                .has_same_overloads(studied.receiver, narrowed, facts.name, arguments.children().count())
                .then_some(())?;
            let tested = typer.spell(narrowed.map_parts(|_| Type::ANY))?;
            let Receiver { name, selection, .. } = &receiver;
            branches.push((
                format!("{name} instanceof {tested}"),
                format!("(({}) {name}).{selection}", typer.spell(narrowed)?),
            ));
        }
        let fallback = format!("{}.{}", receiver.name, receiver.selection);
        let (statement, container) = if is_initializer { (holder, outer) } else { (parent, holder) };
        if !is_statement && receiver.declaration.is_none() {
            let text = conditional(&branches, &fallback);
            return Some(Edit {
                location: id.body.locate(db, typer.span(call)),
                text: if is_whole_value { text } else { format!("({text})") },
            });
        }
        let modifiers = statement.span().start - statement.span_with_modifiers().start;
        let Span { start, end } = typer.span(statement);
        let (location, call) =
            (id.body.locate(db, Span::new(start - modifiers, end)), id.body.locate(db, typer.span(call)).span);
        let source = location.file.text(db);
        let layout = Layout::at(source, location.span.start as usize);
        let (before, after) = (Span::new(location.span.start, call.start), Span::new(call.end, location.span.end));
        let text = match (is_statement, is_whole_value) {
            (true, _) => layout.chain(&branches, &fallback),
            (_, true) => [&source[before.range()], &conditional(&branches, &fallback), &source[after.range()]].concat(),
            _ => return None,
        };
        let text = receiver
            .declaration
            .map_or(text.clone(), |declaration| format!("{declaration}{}{text}", layout.line_break));
        Some(Edit { location, text: if container.kind() == Kind::Block { text } else { layout.braced(&text) } })
    })
}

/// From the code down to the leaf at a relative offset. The code also stands in for the nodes above it.
fn path_to<'a>(typer: &Typer<'a>, code: Node<'a>, offset: u32) -> Vec<Node<'a>> {
    let is_around = |child: &Node| (typer.span(*child).start..typer.span(*child).end).contains(&offset);
    [code; 3].into_iter().chain(std::iter::successors(Some(code), |node| node.children().find(is_around))).collect()
}

struct Receiver {
    name: String,
    /// The statement that gives it its value, if it is not a variable already.
    declaration: Option<String>,
    /// The call from its type arguments or its name on.
    selection: String,
}

fn receiver(typer: &Typer, call: Node, code: Node, of: Type) -> Option<Receiver> {
    let (object, name) = (call.first()?, call.children_of(Kind::Identifier).last()?);
    let selected = call.child(Kind::TypeArguments).unwrap_or(name);
    let selection = call.text()[(selected.span().start - call.span().start) as usize..].to_owned();
    if object == name || object.kind() == Kind::This {
        return (of == typer.innermost_type()).then(|| Receiver {
            name: "this".to_owned(),
            declaration: None,
            selection,
        });
    }
    if object.kind() == Kind::Identifier && typer.is_variable(object.text()) {
        return Some(Receiver { name: object.text().to_owned(), declaration: None, selection });
    }
    let is_free = |name: &String| !typer.is_variable(name) && identifiers(code.text()).all(|word| word != name);
    let name = (1..)
        .map(|number| if number == 1 { "receiver".to_owned() } else { format!("receiver{number}") })
        .find(is_free)?;
    Some(Receiver { declaration: Some(format!("{} {name} = {};", typer.spell(of)?, object.text())), name, selection })
}

fn conditional(branches: &[(String, String)], fallback: &str) -> String {
    branches.iter().map(|(test, call)| format!("{test} ? {call} : ")).collect::<String>() + fallback
}

/// How the lines around a statement are broken and indented.
struct Layout {
    /// With the indentation of the next line.
    line_break: String,
    step: String,
}

impl Layout {
    fn at(text: &str, offset: usize) -> Self {
        let line = &text[line_start(text, offset)..line_end(text, offset)];
        let indent_of = |line: &str| line[..line.len() - line.trim_start_matches([' ', '\t']).len()].to_owned();
        let first_indented =
            text.lines().filter(|line| !line.trim_start().starts_with('*') && !line.trim().is_empty()).map(indent_of);
        let step = first_indented.into_iter().find(|indent| !indent.is_empty()).unwrap_or_else(|| "    ".to_owned());
        Self { line_break: format!("{}{}", if line.ends_with("\r\n") { "\r\n" } else { "\n" }, indent_of(line)), step }
    }

    fn braced(&self, statements: &str) -> String {
        let (outer, inner) = (&self.line_break, format!("{}{}", self.line_break, self.step));
        format!("{{{inner}{}{outer}}}", statements.replace(outer, &inner))
    }

    fn chain(&self, branches: &[(String, String)], fallback: &str) -> String {
        let tests =
            branches.iter().map(|(test, call)| format!("if ({test}) {} else ", self.braced(&format!("{call};"))));
        tests.collect::<String>() + &self.braced(&format!("{fallback};"))
    }
}
