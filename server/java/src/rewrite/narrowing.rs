//! Declares a variable as the one class that it holds, if typing its uses again shows that no call changes.

use devirt_model::{BodyId, ClassId, Db, Edit, Holder, Location, Name, Span, Value, VariableId, Word};

use super::examine;
use super::imports::with_unused_imports;
use crate::hierarchy::variables::field_of;
use crate::lookup::members::members;
use crate::positions::syntax;
use crate::syntax::tree::{Kind, Node, Tree};
use crate::types::Type;
use crate::typing::Typer;

pub fn narrow(db: &dyn Db, holder: Holder, class: ClassId) -> Option<Vec<Edit>> {
    let (narrowed, edit, name, subject, users) = match holder {
        Holder::Variable(variable) => {
            let name = field_of(db, variable)?.2.name;
            let mentioning =
                BodyId::all_in(db, variable.file).filter(|(_, layout)| layout.words.contains(Word::new(&name)));
            let users = Vec::from_iter(mentioning.map(|(body, _)| body));
            let (narrowed, edit) = narrow_field(db, variable, class, *users.first()?)?;
            (narrowed, edit, name, Value::Variable(variable), users)
        }
        Holder::Local(body, index) => {
            let local = body.get(db).locals.get(index as usize)?;
            let (narrowed, edit) = narrow_local(db, body, index, local.span, class)?;
            (narrowed, edit, local.name, Value::Local(index), vec![body])
        }
    };
    let keeps_meaning = users.into_iter().all(|body| keeps_meaning(db, body, name, subject, narrowed) == Some(true));
    keeps_meaning.then(|| with_unused_imports(db, edit.location.file, vec![edit]))
}

/// `user` is any body of its file.
fn narrow_field(db: &dyn Db, variable: VariableId, class: ClassId, user: BodyId) -> Option<(Type, Edit)> {
    let (owner, index, field) = field_of(db, variable)?;
    let declared = members(db, owner).field(field.name)?.declared;
    let whole = syntax(db, variable.file).places.get(owner.index(db) as usize)?.fields.get(index)?.whole;
    let tree = Tree::parse(&variable.file.text(db)[whole.range()])?;
    let span = written_type(tree.root().child(Kind::LocalVariables)?)?.shifted(whole.start);
    examine(db, user, |mut typer, _| {
        typer.move_to_class(owner);
        let (narrowed, text) = narrowed_type(&mut typer, declared, class)?;
        Some((narrowed, Edit { location: Location { file: variable.file, span }, text }))
    })
}

fn narrow_local(db: &dyn Db, body: BodyId, index: u32, name: Span, class: ClassId) -> Option<(Type, Edit)> {
    examine(db, body, |mut typer, code| {
        let declares_it =
            |node: &Node| node.inside(Kind::Declarator).next().is_some_and(|first| typer.span(first) == name);
        let declaration = code.descendants().find(|node| node.kind() == Kind::LocalVariables && declares_it(node))?;
        let span =
            written_type(declaration)?.shifted(typer.span(declaration).start.wrapping_sub(declaration.span().start));
        let (declared, environment) = typer.study(code, Value::Local(index), None).declaration?;
        typer.move_to(environment);
        let (narrowed, text) = narrowed_type(&mut typer, declared, class)?;
        Some((narrowed, Edit { location: body.locate(db, span), text }))
    })
}

/// The type of a declaration that declares just one variable.
fn written_type(declaration: Node) -> Option<Span> {
    let written = declaration.types().next().filter(|_| declaration.children_of(Kind::Declarator).count() == 1)?;
    (written.text() != "var" && !declaration.text().contains('@')).then(|| written.span())
}

fn narrowed_type(typer: &mut Typer, declared: Type, class: ClassId) -> Option<(Type, String)> {
    let narrowed = typer.subtype_of(declared, class).filter(|_| declared.class().is_some())?;
    Some((narrowed, typer.spell(narrowed)?))
}

fn keeps_meaning(db: &dyn Db, body: BodyId, name: Name, subject: Value, narrowed: Type) -> Option<bool> {
    let contracts = |read_as| {
        examine(db, body, |mut typer, code| {
            let is_initializer = typer.initializes(name);
            let is_allowed = (!is_initializer || is_creation(code)) && has_only_plain_uses(code, &name);
            let calls = typer.study(code, subject, read_as).calls.into_iter();
            calls.map(|call| Some((call.span, call.contract?))).collect::<Option<Vec<_>>>().filter(|_| is_allowed)
        })
    };
    Some(contracts(None)? == contracts(Some(narrowed))?)
}

/// Its static type is then the class that it creates.
fn is_creation(value: Node) -> bool {
    matches!(value.without_parentheses().kind(), Kind::Creation | Kind::Null)
}

/// Whether each use of a name inside `parent` is one that a narrower type can affect only through a call.
fn has_only_plain_uses(parent: Node, name: &str) -> bool {
    parent.children().all(|child| {
        let is_use = match child.kind() {
            Kind::Identifier => child.text() == name,
            Kind::FieldAccess => child.last().is_some_and(|last| last.text() == name),
            _ => false,
        };
        if !is_use {
            return has_only_plain_uses(child, name);
        }
        let is_first = parent.first() == Some(child);
        match parent.kind() {
            Kind::Call | Kind::Arguments | Kind::ForEach | Kind::Return => true,
            Kind::Binary => parent.child(Kind::Null).is_some() || parent.child(Kind::Text).is_some(),
            Kind::Assignment if is_first => parent.last().is_some_and(is_creation),
            Kind::Declarator if is_first => parent.initializer().is_none_or(is_creation),
            _ => false,
        }
    })
}
