//! The members and modifiers that Lombok generates. A class with any that are not modelled is marked incomplete.

use devirt_model::{Name, name};

use super::implied::Members;
use super::*;
use crate::types::Primitive;

const NOT_MODELLED: [&str; 6] =
    ["SuperBuilder", "Delegate", "Singular", "FieldNameConstants", "StandardException", "WithBy"];

const LOGGERS: [(&str, &str); 7] = [
    ("Slf4j", "org/slf4j/Logger"),
    ("XSlf4j", "org/slf4j/ext/XLogger"),
    ("Log", "java/util/logging/Logger"),
    ("Log4j", "org/apache/log4j/Logger"),
    ("Log4j2", "org/apache/logging/log4j/Logger"),
    ("CommonsLog", "org/apache/commons/logging/Log"),
    ("JBossLog", "org/jboss/logging/Logger"),
];

pub fn add_members(outline: &mut Outline, places: &mut Places) {
    let is_lombok = |qualifier: &str| qualifier.split('.').next() == Some("lombok");
    let imports = Vec::from_iter(outline.imports.iter().copied());
    let is_imported = |name| match imports.iter().find(|import| import.name == Some(name)) {
        Some(import) => is_lombok(&import.qualifier),
        None => imports.iter().any(|import| import.name.is_none() && is_lombok(&import.qualifier)),
    };
    let has_imports = imports.iter().any(|import| is_lombok(&import.qualifier));
    let keep = |annotations: List<Annotation>| {
        let is_ours = |annotation: &Annotation| match annotation.name {
            TypeName::Simple(name, _) => has_imports && is_imported(name),
            TypeName::Member(name, parts) => {
                is_lombok(&parts[0].dotted()) || name == name!("Default") && is_imported(name!("Builder"))
            }
            _ => false,
        };
        Annotations(annotations.into_iter().filter(is_ours).collect())
    };
    for index in 0..outline.classes.len() {
        let class = &mut outline.classes[index];
        let on_class = keep(class.annotations);
        let on_fields = Vec::from_iter(class.fields.iter().map(|field| keep(field.annotations)));
        let on_methods = Vec::from_iter(class.methods.iter().map(|method| keep(method.annotations)));
        let mut all = std::iter::once(&on_class).chain(&on_fields).chain(&on_methods);
        if all.clone().all(|annotations| annotations.0.is_empty()) {
            continue;
        }
        let is_builder_elsewhere = on_methods.iter().any(|each| each.has(&["Builder"]));
        let is_builder_customised = on_class.get(&["Builder"]).is_some_and(|builder| {
            builder.words.iter().any(|word| !matches!(word.as_str(), "toBuilder" | "true"))
                || class.member_classes.names().any(|name| name.ends_with("Builder"))
        });
        let is_incomplete = is_builder_elsewhere || is_builder_customised || all.any(|each| each.has(&NOT_MODELLED));
        class.flags.set(Flags::INCOMPLETE, is_incomplete);
        class.flags |= Flags::FILLED;
        let mut members = Members { class, places: &mut places[index] };
        add_modifiers(members.class, &on_class, &on_fields);
        add_accessors(&mut members, &on_class, &on_fields);
        add_constructors(&mut members, &on_class, &on_fields);
        add_object_methods_and_logger(&mut members, &on_class);
        if on_class.has(&["Builder"]) && !is_incomplete {
            add_builder(outline, places, index);
        }
    }
}

struct Annotations(Vec<Annotation>);

impl Annotations {
    fn get(&self, names: &[&str]) -> Option<Annotation> {
        let named = |wanted: &&str| self.0.iter().find(|each| each.name.simple_name().as_deref() == Some(wanted));
        names.iter().find_map(named).copied()
    }

    fn has(&self, names: &[&str]) -> bool {
        self.get(names).is_some()
    }
}

impl Annotation {
    /// The word after `key =`.
    fn value_of(self, key: &str) -> Option<Name> {
        self.words.into_iter().skip_while(|word| word.as_str() != key).nth(1)
    }

    /// `None` for `AccessLevel.NONE`.
    fn access_level(self) -> Option<Flags> {
        let level = |word: Name| match word.as_str() {
            "NONE" => Some(None),
            "PRIVATE" => Some(Some(Flags::PRIVATE)),
            "PROTECTED" => Some(Some(Flags::PROTECTED)),
            "PACKAGE" | "MODULE" => Some(Some(Flags::empty())),
            _ => None,
        };
        self.words.into_iter().find_map(level).unwrap_or(Some(Flags::PUBLIC))
    }
}

fn add_modifiers(class: &mut ClassOutline, on_class: &Annotations, on_fields: &[Annotations]) {
    if on_class.has(&["Value", "UtilityClass"]) && !on_class.has(&["NonFinal"]) {
        class.flags |= Flags::FINAL;
    }
    if on_class.has(&["UtilityClass"]) {
        class.fields.iter_mut().for_each(|field| field.flags |= Flags::STATIC);
        class.methods.iter_mut().for_each(|method| method.flags |= Flags::STATIC);
    }
    let makes_final =
        on_class.get(&["FieldDefaults"]).is_some_and(|each| each.value_of("makeFinal") == Some(name!("true")));
    for (field, on_field) in class.fields.iter_mut().zip(on_fields) {
        field.flags |= Flags::FILLED;
        if (makes_final || on_class.has(&["Value"])) && !on_field.has(&["NonFinal"]) {
            field.flags |= Flags::FINAL;
        }
    }
}

fn add_accessors(members: &mut Members, on_class: &Annotations, on_fields: &[Annotations]) {
    for (index, (field, on_field)) in members.class.fields.clone().into_iter().zip(on_fields).enumerate() {
        let is_static = field.flags & Flags::STATIC;
        let flags_by = |names: &[&str]| {
            let annotation = on_field.get(names).or_else(|| on_class.get(names).filter(|_| is_static.is_empty()));
            Some(annotation?.access_level()? | is_static)
        };
        let style = on_field.get(&["Accessors"]).or_else(|| on_class.get(&["Accessors"]));
        let is_set = |key| style.and_then(|style| style.value_of(key)).map(|value| value == name!("true"));
        let is_fluent = is_set("fluent") == Some(true);
        if is_set("prefix").is_some() {
            members.class.flags |= Flags::INCOMPLETE;
        }
        let is_boolean = field.declared == TypeName::Primitive(Primitive::Boolean);
        let stem = field.name.strip_prefix("is").filter(|rest| is_boolean && rest.starts_with(char::is_uppercase));
        let prefixed = |prefix: &str| {
            let mut rest = stem.unwrap_or(&field.name).chars();
            Name::new(&String::from_iter(
                prefix.chars().chain(rest.next().into_iter().flat_map(char::to_uppercase)).chain(rest),
            ))
        };
        let accessor = |prefix| if is_fluent { field.name } else { prefixed(prefix) };
        let (place, own) = (members.places.fields[index], members.own_type());
        if let Some(flags) = flags_by(&["Getter", "Data", "Value"]) {
            members.add(accessor(if is_boolean { "is" } else { "get" }), flags, &[], field.declared, place);
        }
        if let Some(flags) = flags_by(&["Setter", "Data"]).filter(|_| !field.flags.contains(Flags::FINAL)) {
            let result = if is_set("chain").unwrap_or(is_fluent) { own } else { TypeName::Void };
            members.add(accessor("set"), flags, &[field.declared], result, place);
        }
        if let Some(flags) = flags_by(&["With", "Wither"]) {
            members.add(prefixed("with"), flags, &[field.declared], own, place);
        }
    }
}

fn is_constructor_parameter(field: &FieldOutline) -> bool {
    !field.flags.contains(Flags::STATIC) && !field.flags.contains(Flags::FINAL | Flags::INITIALIZED)
}

fn add_constructors(members: &mut Members, on_class: &Annotations, on_fields: &[Annotations]) {
    let fields = members.class.fields.iter().zip(on_fields).filter(|(field, _)| is_constructor_parameter(field));
    let is_required = |(field, on_field): &(&FieldOutline, &Annotations)| {
        field.flags.contains(Flags::FINAL) || on_field.has(&["NonNull"]) && !field.flags.contains(Flags::INITIALIZED)
    };
    let required = Vec::from_iter(fields.clone().filter(is_required).map(|(field, _)| field.declared));
    let all = Vec::from_iter(fields.map(|(field, _)| field.declared));
    let explicit = ["NoArgsConstructor", "RequiredArgsConstructor", "AllArgsConstructor"];
    let has_none = members.class.constructors().next().is_none() && !on_class.has(&explicit);
    let implying: [&[&str]; 3] = [&[], &["Data"], &["Value", "Builder"]];
    for ((name, implying), parameters) in explicit.into_iter().zip(implying).zip([Vec::new(), required, all]) {
        let Some(annotation) = on_class.get(&[name]).or_else(|| on_class.get(implying).filter(|_| has_none)) else {
            continue;
        };
        members.add_constructor(annotation.access_level().unwrap_or_default(), &parameters);
        if let Some(factory) = annotation.value_of("staticName").or_else(|| annotation.value_of("staticConstructor")) {
            add_factory(members, factory, &parameters, members.own_type());
        }
    }
}

/// Adds a static method with the type parameters of its class.
fn add_factory(members: &mut Members, name: Name, parameters: &[TypeName], result: TypeName) {
    members.add(name, Flags::PUBLIC | Flags::STATIC, parameters, result, members.places.class);
    if let Some(added) = members.class.methods.last_mut().filter(|method| method.name == name) {
        added.type_parameters = members.class.type_parameters;
    }
}

fn add_object_methods_and_logger(members: &mut Members, on_class: &Annotations) {
    if on_class.has(&["ToString", "Data", "Value"]) {
        members.add_object_methods(Flags::PUBLIC, &["toString"]);
    }
    if on_class.has(&["EqualsAndHashCode", "Data", "Value"]) {
        members.add_object_methods(Flags::PUBLIC, &["equals", "hashCode"]);
        members.add_object_methods(Flags::PROTECTED, &["canEqual"]);
    }
    for (_, logger) in LOGGERS.iter().filter(|(annotation, _)| on_class.has(&[annotation])) {
        let flags = Flags::PRIVATE | Flags::STATIC | Flags::FINAL | Flags::IMPLIED | Flags::FILLED;
        let declared = TypeName::binary(logger);
        members.class.fields.push(FieldOutline { name: name!("log"), flags, declared, annotations: List::EMPTY });
        members.places.fields.push(members.places.class);
    }
}

fn add_builder(outline: &mut Outline, places: &mut Places, index: usize) {
    let mut built = Members { class: &mut outline.classes[index], places: &mut places[index] };
    let mut class = ClassOutline {
        name: Name::new(&format!("{}Builder", built.class.name)),
        flags: Flags::PUBLIC | Flags::STATIC | Flags::IMPLIED | Flags::FILLED,
        nesting: Nesting::Member(ClassLink::InFile(index as u32)),
        type_parameters: built.class.type_parameters,
        bases: TypeName::binary("java/lang/Object").alone(),
        ..ClassOutline::default()
    };
    let mut class_places =
        ClassPlaces { class: built.places.class, brace: built.places.class.name.start, ..ClassPlaces::default() };
    let mut builder = Members { class: &mut class, places: &mut class_places };
    let builder_type = builder.own_type();
    for (field, &place) in built.class.fields.iter().zip(&built.places.fields) {
        if !field.flags.contains(Flags::STATIC) {
            builder.add(field.name, Flags::PUBLIC, &[field.declared], builder_type, place);
        }
    }
    builder.add(name!("build"), Flags::PUBLIC, &[], built.own_type(), built.places.class);
    add_factory(&mut built, name!("builder"), &[], builder_type);
    built.add(name!("toBuilder"), Flags::PUBLIC, &[], builder_type, built.places.class);
    let link = ClassLink::InFile(outline.classes.len() as u32);
    outline.classes[index].member_classes.add(class.name, link, class.flags);
    outline.classes.push(class);
    places.push(class_places);
}
