//! The tree of a skeleton to an outline.

use devirt_model::{ClassKind, Name, Span, identifiers, name};

use smallvec::SmallVec;

use super::*;
use crate::syntax::imports::{ImportKind, Preamble};
use crate::syntax::skeleton::Code;
use crate::syntax::tokens::{TokenKind, Tokens};
use crate::syntax::tree::{Kind, Node};

/// The places are offsets into the skeleton. `file_stem` names the class that a compact source file implies.
pub fn lower(root: Node, preamble: &Preamble, bodies: &[Code], file_stem: &str) -> (Outline, Places) {
    let (package, imports) = (preamble.package, preamble.imports.clone());
    let outline = Outline { package, imports, bodies: vec![None; bodies.len()], ..Outline::default() };
    let mut lowering = Lowering { outline, places: Vec::new(), bodies };
    for node in root.children().filter(|node| node.kind().is_class()) {
        lowering.class(node, Nesting::TopLevel);
    }
    let Lowering { mut outline, mut places, .. } = lowering;
    if let Some(class) = outline.classes.first_mut().filter(|class| class.name == name!("$")) {
        (class.name, class.flags) = (Name::new(file_stem), class.flags | Flags::IMPLIED);
        let qualifier = name!("java.base");
        outline.imports.push(Import { kind: ImportKind::Module, qualifier, name: None });
    }
    implied::add_members(&mut outline, &mut places);
    lombok::add_members(&mut outline, &mut places);
    for (index, class) in (0..).zip(&mut outline.classes) {
        class.first_variable = outline.variables.len() as u32;
        outline.variables.extend((0..class.fields.len() as u32).map(|field| (index, field)));
        class.methods.shrink_to_fit();
        class.fields.shrink_to_fit();
    }
    for class in &mut places {
        class.methods.shrink_to_fit();
        class.fields.shrink_to_fit();
    }
    outline.classes.shrink_to_fit();
    outline.variables.shrink_to_fit();
    places.shrink_to_fit();
    (outline, places)
}

struct Lowering<'a> {
    outline: Outline,
    places: Places,
    bodies: &'a [Code],
}

impl Lowering<'_> {
    fn class(&mut self, node: Node, nesting: Nesting) -> Option<u32> {
        let (name, body) = (node.child(Kind::Identifier)?, node.child(Kind::ClassBody)?);
        let (mut flags, annotations) = modifiers(node);
        let own_name = TypeName::Simple(name.name(), List::EMPTY);
        let is_object = self.outline.package == name!("java.lang") && name.text() == "Object";
        let object = Some(TypeName::binary("java/lang/Object"));
        let interfaces = node.inside(Kind::Interfaces).flat_map(Node::types).map(TypeName::of);
        let (kind, superclass) = match node.kind() {
            Kind::Class => (ClassKind::Class, node.inside(Kind::Superclass).next().map(TypeName::of).or(object)),
            Kind::Enum => (ClassKind::Enum, Some(TypeName::Binary(name!("java/lang/Enum"), own_name.alone()))),
            Kind::Record => (ClassKind::Record, Some(TypeName::binary("java/lang/Record"))),
            Kind::Interface => (ClassKind::Interface, object.filter(|_| node.child(Kind::Interfaces).is_none())),
            _ => (ClassKind::Annotation, Some(TypeName::binary("java/lang/annotation/Annotation"))),
        };
        flags |= match kind {
            ClassKind::Class => Flags::empty(),
            ClassKind::Enum | ClassKind::Record => Flags::STATIC | Flags::FINAL,
            _ => Flags::STATIC | Flags::ABSTRACT,
        };
        if matches!(nesting, Nesting::Member(ClassLink::InFile(outer)) if self.at(outer).is_interface()) {
            flags |= Flags::PUBLIC | Flags::STATIC;
        }
        let type_parameters = type_parameters(node);
        let bases = superclass.into_iter().chain(interfaces).filter(|_| !is_object).collect();
        let class = ClassOutline { name: name.name(), kind, flags, nesting, ..ClassOutline::default() };
        let class = ClassOutline { annotations, type_parameters, bases, ..class };
        let index =
            self.add_class(class, DeclarationSpans { name: name.span(), whole: node.span_with_modifiers() }, body);
        for component in parameters(node) {
            let (declared, declarator) = TypeName::of_parameter(component);
            let mut flags = Flags::PRIVATE | Flags::FINAL | Flags::COMPONENT | Flags::FILLED;
            flags.set(Flags::VARARGS, component.kind() == Kind::SpreadParameter);
            self.add_field(index, component, declarator, flags, declared);
        }
        self.members(index, body);
        Some(index)
    }

    fn anonymous_class(&mut self, node: Node, name: Span, base: TypeName, flags: Flags, nesting: Nesting) {
        let Some(body) = node.child(Kind::ClassBody) else { return };
        let (kind, bases) = (ClassKind::Anonymous, base.alone());
        let class = ClassOutline { kind, flags: flags | Flags::FINAL, nesting, bases, ..ClassOutline::default() };
        let index = self.add_class(class, DeclarationSpans { name, whole: node.span_with_modifiers() }, body);
        self.members(index, body);
    }

    fn add_class(&mut self, class: ClassOutline, place: DeclarationSpans, body: Node) -> u32 {
        self.outline.classes.push(class);
        self.places.push(ClassPlaces { class: place, brace: body.span().start, ..ClassPlaces::default() });
        self.places.len() as u32 - 1
    }

    fn at(&mut self, class: u32) -> &mut ClassOutline {
        &mut self.outline.classes[class as usize]
    }

    fn members(&mut self, class: u32, body: Node) {
        for member in body.children() {
            match member.kind() {
                Kind::Method | Kind::Constructor | Kind::CompactConstructor => self.method(class, member),
                Kind::Field => self.fields(class, member),
                Kind::EnumConstant => self.enum_constant(class, member),
                Kind::EnumMembers => self.members(class, member),
                Kind::Block => _ = self.code(member, class, BodyMember::Initializer),

                kind if kind.is_class() => {
                    if let Some(inner) = self.class(member, Nesting::Member(ClassLink::InFile(class))) {
                        let ClassOutline { name, flags, .. } = *self.at(inner);
                        self.at(class).member_classes.add(name, ClassLink::InFile(inner), flags);
                    }
                }
                _ => {}
            }
        }
    }

    fn method(&mut self, class: u32, node: Node) {
        let Some(name) = node.child(Kind::Identifier) else { return };
        let (mut flags, annotations) = modifiers(node);
        let block = node.child(Kind::Block);
        if self.at(class).is_interface() && !flags.contains(Flags::PRIVATE) {
            flags |= Flags::PUBLIC | Flags::ABSTRACT;
        }
        if block.is_some() {
            flags.remove(Flags::ABSTRACT);
        }
        flags.set(Flags::CONSTRUCTOR, node.kind() != Kind::Method);
        flags.set(Flags::COMPACT, node.kind() == Kind::CompactConstructor);
        flags.set(Flags::VARARGS, parameters(node).any(|each| each.kind() == Kind::SpreadParameter));
        let declared: Vec<_> = parameters(node).map(TypeName::of_parameter).collect();
        let name_of = |declarator: Node| declarator.child(Kind::Identifier).map(Node::name).unwrap_or_default();
        let index = self.at(class).methods.len() as u32;
        let method = MethodOutline {
            name: name.name(),
            flags,
            annotations: annotations.into_iter().chain(parameters(node).flat_map(|each| modifiers(each).1)).collect(),
            type_parameters: type_parameters(node),
            parameters: declared.iter().map(|&(declared, _)| declared).collect(),
            parameter_names: declared.iter().map(|&(_, declarator)| name_of(declarator)).collect(),
            result: if node.kind() == Kind::Method { TypeName::of_declaration(node, node) } else { TypeName::Void },
            throws: node.inside(Kind::Throws).map(TypeName::of).collect(),
            body: block.and_then(|block| self.code(block, class, BodyMember::Method(index))),
        };
        self.at(class).methods.push(method);
        self.places[class as usize]
            .methods
            .push(DeclarationSpans { name: name.span(), whole: node.span_with_modifiers() });
    }

    fn fields(&mut self, class: u32, node: Node) {
        let constant = Flags::PUBLIC | Flags::STATIC | Flags::FINAL;
        let implied = if self.at(class).is_interface() { constant } else { Flags::empty() };
        for declarator in node.children_of(Kind::Declarator) {
            let value = declarator.initializer();
            let flags = implied | if value.is_some() { Flags::INITIALIZED } else { Flags::empty() };
            let field = self.add_field(class, node, declarator, flags, TypeName::of_declaration(node, declarator));
            value.and_then(|value| self.code(value, class, BodyMember::Field(field)));
        }
    }

    fn add_field(&mut self, class: u32, node: Node, declarator: Node, implied: Flags, declared: TypeName) -> u32 {
        let name = declarator.child(Kind::Identifier).unwrap_or(declarator);
        let (flags, annotations) = modifiers(node);
        self.places[class as usize]
            .fields
            .push(DeclarationSpans { name: name.span(), whole: node.span_with_modifiers() });
        let fields = &mut self.at(class).fields;
        fields.push(FieldOutline { name: name.name(), flags: flags | implied, annotations, declared });
        fields.len() as u32 - 1
    }

    fn enum_constant(&mut self, class: u32, node: Node) {
        let declared = TypeName::Simple(self.at(class).name, List::EMPTY);
        let field = self.add_field(class, node, node, Flags::PUBLIC | Flags::STATIC | Flags::FINAL, declared);
        self.assign_role(node, BodyRole { class, member: BodyMember::EnumConstant(field) });
        node.inside(Kind::Arguments).for_each(|argument| self.local_classes(argument, class, None, &mut None));
        if let (Some(name), Some(_)) = (node.first(), node.child(Kind::ClassBody)) {
            self.at(class).flags.remove(Flags::FINAL);
            self.at(class).flags.insert(Flags::SEALED);
            let nesting = Nesting::Local { class, method: None, previous: None };
            let body = self.places.len() as u32;
            self.anonymous_class(node, name.span(), declared, Flags::empty(), nesting);
            self.at(body).constant = Some(name.name());
        }
    }

    /// Gives the index of the body that `node` stands in for, unless it is inside another.
    fn code(&mut self, node: Node, class: u32, member: BodyMember) -> Option<u32> {
        let method = if let BodyMember::Method(method) = member { Some(method) } else { None };
        self.local_classes(node, class, method, &mut None);
        self.assign_role(node, BodyRole { class, member })
    }

    fn assign_role(&mut self, node: Node, role: BodyRole) -> Option<u32> {
        let start = node.span().start;
        // A blank may lie between an anchor and its node.
        let index = self.bodies.partition_point(|code| code.anchor + 1 < start);
        self.bodies.get(index).filter(|code| code.anchor <= start)?;
        self.outline.bodies[index] = Some(role);
        Some(index as u32)
    }

    fn local_classes(&mut self, node: Node, class: u32, method: Option<u32>, previous: &mut Option<u32>) {
        let nesting = Nesting::Local { class, method, previous: *previous };
        match node.kind() {
            kind if kind.is_class() => *previous = self.class(node, nesting).or(*previous),
            Kind::Creation => {
                let is_qualified = node.first().is_some_and(|first| first.kind() == Kind::This);
                let flags = if is_qualified { Flags::QUALIFIED } else { Flags::empty() };
                if let Some(base) = node.types().next() {
                    let name = Span::new(node.span().start, base.span().end);
                    self.anonymous_class(node, name, TypeName::of(base), flags, nesting);
                }
            }
            _ => {
                let mut in_block = *previous;
                node.children().for_each(|child| self.local_classes(child, class, method, &mut in_block));
            }
        }
    }
}

pub fn parameters(node: Node) -> impl Iterator<Item = Node> {
    node.inside(Kind::Parameters).filter(|each| matches!(each.kind(), Kind::Parameter | Kind::SpreadParameter))
}

fn modifiers(node: Node) -> (Flags, List<Annotation>) {
    const ACCESS: Flags = Flags::PUBLIC.union(Flags::PRIVATE).union(Flags::PROTECTED);
    let (tokens, range) = node.modifiers();
    let (mut flags, mut annotations, mut index) = (Flags::empty(), SmallVec::<[Annotation; 4]>::new(), range.start);
    while index < range.end {
        if tokens.is(index, b'@') && tokens.kind(index + 1) == TokenKind::Word {
            annotations.push(annotation(tokens, index));
            index = tokens.skip_annotation(index);
            continue;
        }
        let flag = match tokens.spelling(index) {
            "public" => Flags::PUBLIC,
            "private" => Flags::PRIVATE,
            "protected" => Flags::PROTECTED,
            "static" => Flags::STATIC,
            "final" => Flags::FINAL,
            "abstract" => Flags::ABSTRACT,
            "native" => Flags::NATIVE,
            "transient" => Flags::TRANSIENT,
            "sealed" if !tokens.is(index.wrapping_sub(1), b'-') => Flags::SEALED,
            _ => Flags::empty(),
        };
        // Of two the first is the start of a member that is being typed above this one.
        flags = if ACCESS.intersects(flag) && ACCESS.intersects(flags) { flag } else { flags | flag };
        index += 1;
    }
    (flags, List::new(&annotations))
}

fn annotation(tokens: &Tokens, mark: usize) -> Annotation {
    let arguments = tokens.skip_qualified_name(mark + 1)..tokens.skip_annotation(mark);
    let words = arguments.clone().flat_map(|index| identifiers(tokens.spelling(index)).take(1));
    let literal = |keyword: usize| {
        let is_in_name = |&index: &usize| matches!(tokens.kind(index), TokenKind::Word | TokenKind::Mark(b'.'));
        let start = (arguments.start..keyword).rev().take_while(is_in_name).last()?;
        Some(dotted_type(tokens, start..keyword))
    };
    let keywords = arguments.clone().filter(|&index| tokens.kind(index) == TokenKind::ClassKeyword);
    Annotation {
        name: dotted_type(tokens, mark + 1..arguments.start),
        words: words.map(Name::new).collect(),
        literals: keywords.filter_map(literal).collect(),
    }
}

fn dotted_type(tokens: &Tokens, range: std::ops::Range<usize>) -> TypeName {
    let mut segments = tokens.words(range).map(Name::new).take(type_name::MAX_NESTING);
    let first = TypeName::Simple(segments.next().unwrap_or_default(), List::EMPTY);
    segments.fold(first, |qualifier, name| TypeName::Member(name, qualifier.alone()))
}

fn type_parameters(node: Node) -> List<TypeParameter> {
    let parameter = |node: Node| TypeParameter {
        name: node.child(Kind::TypeIdentifier).map(Node::name).unwrap_or_default(),
        bounds: node.inside(Kind::TypeBound).map(TypeName::of).collect(),
    };
    node.inside(Kind::TypeParameters).map(parameter).collect()
}
