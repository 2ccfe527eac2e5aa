//! Tests a call's receiver for each likely class and calls through that class, with the call itself as the fallback.
//!
//! Each branch still dispatches, so behaviour is kept whatever arrives. Only one branch runs, so the arguments are
//! evaluated once. A receiver that is not a variable is put in one: before its statement, or else by the first test.

use devirt_model::{
    CallForm, CallId, ClassId, Db, Edit, Indentation, Location, MethodId, Name, Refusal, Span, Value, identifiers,
    receiver_name,
};

use super::examine;
use crate::lookup::header::header;
use crate::syntax::tree::{Kind, Node};
use crate::types::Type;
use crate::typing::Typer;

const UNRESOLVED: &str = "its types are not all known";

pub fn guard(db: &dyn Db, id: CallId, cases: &[(ClassId, MethodId)]) -> Result<Edit, Refusal> {
    let facts = id.body.get(db).calls.get(id.index as usize).filter(|call| call.form == CallForm::Written);
    let facts = facts.ok_or("it is not written as a call")?;
    let mut classes = Vec::from_iter(cases.iter().map(|&(class, _)| class));
    classes.sort_by_key(|&class| std::cmp::Reverse(header(db, class).supertypes.len()));
    let name = (facts.name, facts.span);
    let written = examine(db, id.body, |mut typer, code| Some(write(db, id, &mut typer, code, name, &classes)));
    written.unwrap_or(Err("its method does not parse".into()))
}

fn write<'a>(
    db: &dyn Db,
    id: CallId,
    typer: &mut Typer<'a>,
    code: Node<'a>,
    (name, name_span): (Name, Span),
    classes: &[ClassId],
) -> Result<Edit, Refusal> {
    let path = path_to(typer, code, name_span.start);
    let [ref above @ .., call, _] = path[..] else { return Err(UNRESOLVED.into()) };
    let parent = *above.last().unwrap_or(&code);
    let studied = typer.study(code, Value::Unknown, None).calls.into_iter().find(|each| each.span == name_span);
    let studied = studied.ok_or(UNRESOLVED)?;
    let (contract, arguments) = studied.contract.zip(call.child(Kind::Arguments)).ok_or(UNRESOLVED)?;
    typer.move_to(studied.environment);
    let is_unique =
        |node: Node| matches!(node.kind(), Kind::ClassBody | Kind::InstanceOf | Kind::Assignment | Kind::Switch);
    if arguments.descendants().any(is_unique) {
        return Err("its arguments cannot be repeated".into());
    }
    if is_guarded(above, call, name) {
        return Err("it is behind a guard already".into());
    }
    let statement = Statement::around(above);
    let is_statement = parent.kind() == Kind::ExpressionStatement && statement.is_some_and(|it| it.node == parent);
    let is_whole_value = matches!(parent.kind(), Kind::Return | Kind::Declarator)
        || parent.kind() == Kind::Assignment && parent.last() == Some(call);
    let is_value = !matches!(parent.kind(), Kind::ExpressionStatement | Kind::Lambda) && contract.result != Type::Void;
    // In the head of a `for` only the condition is a value.
    let is_of_for = parent.kind() == Kind::For && !is_condition(parent, call);
    if !(is_statement || is_whole_value || is_value && !is_of_for && !contract.is_generic) {
        return Err("neither an `if` nor a `?:` fits where it stands".into());
    }

    let receiver = Receiver::of(typer, call, code, studied.receiver).ok_or("its receiver's type cannot be written")?;
    let mut branches = Vec::new();
    for &class in classes {
        let unfit = || Refusal::from(format!("`{}` cannot be named here, or has other overloads", class.get(db).name));
        let narrowed = typer.subtype_of(studied.receiver, class).ok_or_else(unfit)?;
        if !typer.has_same_overloads(studied.receiver, narrowed, name, arguments.children().count()) {
            return Err(unfit());
        }
        let (tested, cast) =
            typer.spell(narrowed.map_parts(|_| Type::ANY)).zip(typer.spell(narrowed)).ok_or_else(unfit)?;
        let Receiver { name, selection, .. } = &receiver;
        branches.push((format!("{name} instanceof {tested}"), format!("(({cast}) {name}).{selection}")));
    }

    let locate = |span| id.body.locate(db, span);
    let (source, call_span) = (id.body.file(db).text(db), locate(typer.span(call)).span);
    let whole = statement.map_or(call_span, |statement| locate(statement.span(typer)).span);
    let layout = Indentation::at(source, whole.start as usize);
    let fallback = format!("{}.{}", receiver.name, receiver.selection);
    let declaration = match (&receiver.held, statement, branches.first_mut()) {
        (None, ..) => String::new(),
        (Some((of, value)), Some(statement), _) if statement.starts_with(call, above, typer) => {
            format!("{of} {} = {value};{}", receiver.name, layout.line_break)
        }
        (Some((of, value)), Some(_), Some((test, _))) => {
            test.replace_range(..receiver.name.len(), &format!("({} = {value})", receiver.name));
            format!("{of} {};{}", receiver.name, layout.line_break)
        }
        _ => return Err("its receiver needs a variable of its own first".into()),
    };
    let text = if is_statement {
        let branches = Vec::from_iter(branches.into_iter().map(|(test, call)| (test, call + ";")));
        layout.chain(&branches, &format!("{fallback};"))
    } else {
        let value = layout.conditional(&branches, &fallback);
        let value = if is_whole_value || parent.kind() == Kind::Parenthesized { value } else { format!("({value})") };
        if declaration.is_empty() {
            return Ok(Edit { location: locate(typer.span(call)), text: value });
        }
        let (before, after) = (Span::new(whole.start, call_span.start), Span::new(call_span.end, whole.end));
        [&source[before.range()], &value, &source[after.range()]].concat()
    };
    let (span, text) = match statement {
        Some(Statement { needs_braces: true, .. }) => layout.braced_in_place(source, whole, &(declaration + &text)),
        _ => (whole, declaration + &text),
    };
    Ok(Edit { location: Location { file: id.body.file(db), span }, text })
}

/// From the code down to the leaf at a relative offset.
fn path_to<'a>(typer: &Typer<'a>, code: Node<'a>, offset: u32) -> Vec<Node<'a>> {
    let is_around = |child: &Node| (typer.span(*child).start..typer.span(*child).end).contains(&offset);
    std::iter::successors(Some(code), |node| node.children().find(is_around)).collect()
}

/// Whether a test of the receiver's class, around the call, chooses between calls of its name.
fn is_guarded(above: &[Node], call: Node, name: Name) -> bool {
    let mut object = call.first().map(Node::without_parentheses);
    if let Some(cast) = object.filter(|node| node.kind() == Kind::Cast) {
        object = cast.last();
    }
    let subject = object.map(Node::text).filter(|text| *text != &*name).unwrap_or("this");
    let is_call = |node: &Node| node.children_of(Kind::Identifier).last().is_some_and(|last| last.name() == name);
    above.iter().filter(|node| matches!(node.kind(), Kind::If | Kind::Conditional)).any(|choice| {
        let test = choice.first().map(Node::without_parentheses).filter(|test| test.kind() == Kind::InstanceOf);
        test.is_some_and(|test| identifiers(test.text()).any(|word| word == subject))
            && choice.descendants().filter(|node| node.kind() == Kind::Call).filter(is_call).count() > 1
    })
}

fn is_condition(head: Node, part: Node) -> bool {
    let at = (part.span().start - head.span().start) as usize;
    let (before, after) = (&head.text()[..at], &head.text()[at + part.text().len()..]);
    before.trim_end().ends_with(';') && after.trim_start().starts_with(';')
}

/// The innermost statement around a call, if a declaration can be put before it.
#[derive(Clone, Copy)]
struct Statement<'a> {
    node: Node<'a>,
    needs_braces: bool,
}

impl<'a> Statement<'a> {
    fn around(above: &[Node<'a>]) -> Option<Self> {
        use Kind::*;
        for pair in above.windows(2).rev() {
            let (holder, node) = (pair[0], pair[1]);
            match (holder.kind(), node.kind()) {
                (_, Lambda | ClassBody | ConstructorCall | SwitchRule | SwitchLabel | Try) => return None,
                (For, LocalVariables) => {}
                (SwitchRule | Labeled, _) => return None,
                (Block, _) => return Some(Self { node, needs_braces: false }),
                (_, LocalVariables) => return None,
                (_, ExpressionStatement | Return | If | While | Do | For | ForEach | Throw | Yield) => {
                    return Some(Self { node, needs_braces: true });
                }
                _ => {}
            }
        }
        None
    }

    fn span(self, typer: &Typer<'a>) -> Span {
        let modifiers = self.node.span().start - self.node.span_with_modifiers().start;
        let Span { start, end } = typer.span(self.node);
        Span::new(start - modifiers, end)
    }

    /// Whether it evaluates the call's receiver once, whatever happens, and after nothing that could matter to it.
    fn starts_with(self, call: Node<'a>, above: &[Node<'a>], typer: &Typer<'a>) -> bool {
        use Kind::*;
        let acts = |node: Node| matches!(node.kind(), Call | Creation | Update | Assignment);
        let mut between = above.iter().skip_while(|node| **node != self.node);
        let is_conditional = between.any(|node| match node.kind() {
            Binary => node.child(Operator).is_some_and(|operator| matches!(operator.text(), "&&" | "||")),
            ExpressionStatement | Return | If | LocalVariables | Declarator | Parenthesized | Unary | Cast | Call
            | Arguments | Assignment | Creation | ArrayAccess | FieldAccess => false,
            _ => true,
        });
        let object = call.first().into_iter().flat_map(|object| object.descendants().chain([object]));
        let object_acts = object.into_iter().any(acts);
        let object_assigns = call.descendants().any(|node| matches!(node.kind(), Update | Assignment));
        let mut earlier = self.node.descendants().filter(|node| node.span().end <= call.span().start);
        let is_declared = |node: Node| above.iter().any(|it| it.kind() == Declarator && it.first() == Some(node));
        let may_change = |node: Node| match node.kind() {
            Identifier => !is_declared(node) && (object_assigns || !typer.is_variable(node.text())),
            kind => matches!(kind, ArrayAccess | FieldAccess),
        };
        !is_conditional
            && !earlier.any(|node| acts(node) || node.kind() == Declarator || object_acts && may_change(node))
    }
}

struct Receiver {
    name: String,
    /// Its type and its value, if it is not a variable already.
    held: Option<(String, String)>,
    /// The call from its type arguments or its name on.
    selection: String,
}

impl Receiver {
    fn of(typer: &Typer, call: Node, code: Node, of: Type) -> Option<Self> {
        let (object, name) = (call.first()?, call.children_of(Kind::Identifier).last()?);
        let selected = call.child(Kind::TypeArguments).unwrap_or(name);
        let selection = call.text()[(selected.span().start - call.span().start) as usize..].to_owned();
        if object == name || object.kind() == Kind::This {
            return (of == typer.innermost_type()).then(|| Self { name: "this".to_owned(), held: None, selection });
        }
        if object.kind() == Kind::Identifier && typer.is_variable(object.text()) {
            return Some(Self { name: object.text().to_owned(), held: None, selection });
        }
        let name = receiver_name(|name| !typer.is_variable(name) && identifiers(code.text()).all(|word| word != name));
        let held = Some((typer.spell(of)?, object.text().to_owned()));
        Some(Self { name, held, selection })
    }
}
