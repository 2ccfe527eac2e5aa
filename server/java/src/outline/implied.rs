//! The members that the language declares for records and enums.

use devirt_model::{ClassKind, Name, name};

use super::*;
use crate::types::Primitive;

pub fn add_members(outline: &mut Outline, places: &mut Places) {
    for (class, places) in outline.classes.iter_mut().zip(places) {
        let mut members = Members { class, places };
        match members.class.kind {
            ClassKind::Record => members.add_to_record(),
            ClassKind::Enum => members.add_to_enum(),
            _ => {}
        }
    }
}

pub struct Members<'a> {
    pub class: &'a mut ClassOutline,
    pub places: &'a mut ClassPlaces,
}

impl Members<'_> {
    fn add_to_record(&mut self) {
        let is_component = |field: &&FieldOutline| field.flags.contains(Flags::COMPONENT);
        let components: Vec<_> = self.class.fields.iter().take_while(is_component).cloned().collect();
        for (index, component) in components.iter().enumerate() {
            self.add(component.name, Flags::PUBLIC, &[], component.declared, self.places.fields[index]);
        }
        self.add_object_methods(Flags::PUBLIC | Flags::FINAL, &["toString", "hashCode", "equals"]);
        let parameters: List<_> = components.iter().map(|component| component.declared).collect();
        let varargs = components.last().map_or(Flags::empty(), |last| last.flags & Flags::VARARGS);
        for compact in self.class.methods.iter_mut().filter(|method| method.flags.contains(Flags::COMPACT)) {
            (compact.parameters, compact.flags) = (parameters, compact.flags | varargs);
            compact.parameter_names = components.iter().map(|component| component.name).collect();
        }
        self.add_constructor(Flags::PUBLIC | varargs, &parameters);
    }

    fn add_to_enum(&mut self) {
        let (own, flags) = (self.own_type(), Flags::PUBLIC | Flags::STATIC);
        self.add(name!("values"), flags, &[], own.array(1), self.places.class);
        let string = TypeName::binary("java/lang/String");
        self.class.methods.push(implied(name!("valueOf"), flags, &[string], own));
        self.places.methods.push(self.places.class);
    }

    pub fn own_type(&self) -> TypeName {
        let arguments = self.class.type_parameters.into_iter().map(|each| TypeName::Simple(each.name, List::EMPTY));
        TypeName::Simple(self.class.name, arguments.collect())
    }

    pub fn add_object_methods(&mut self, flags: Flags, names: &[&str]) {
        for &name in names {
            let (parameters, result) = match name {
                "toString" => (None, TypeName::binary("java/lang/String")),
                "hashCode" => (None, TypeName::Primitive(Primitive::Int)),
                _ => (Some(TypeName::binary("java/lang/Object")), TypeName::Primitive(Primitive::Boolean)),
            };
            self.add(Name::new(name), flags, parameters.as_slice(), result, self.places.class);
        }
    }

    pub fn add_constructor(&mut self, flags: Flags, parameters: &[TypeName]) {
        self.add(self.class.name, flags | Flags::CONSTRUCTOR, parameters, TypeName::Void, self.places.class);
    }

    /// Adds a method unless the class declares it.
    pub fn add(
        &mut self,
        name: Name,
        flags: Flags,
        parameters: &[TypeName],
        result: TypeName,
        place: DeclarationSpans,
    ) {
        let is_same = |method: &MethodOutline| {
            let simple_name = |parameter: &TypeName| parameter.simple_name().ok_or(*parameter);
            method.name == name && method.parameters.iter().map(simple_name).eq(parameters.iter().map(simple_name))
        };
        if !self.class.methods.iter().any(is_same) {
            self.class.methods.push(implied(name, flags, parameters, result));
            self.places.methods.push(place);
        }
    }
}

fn implied(name: Name, flags: Flags, parameters: &[TypeName], result: TypeName) -> MethodOutline {
    let (flags, parameters) = (flags | Flags::IMPLIED, List::new(parameters));
    MethodOutline { name, flags, parameters, result, ..MethodOutline::default() }
}
