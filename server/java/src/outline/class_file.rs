//! A class file to an outline, when its class is first asked about.

use cafebabe::attributes::{AnnotationElementValue, AttributeData, AttributeInfo};
use cafebabe::descriptors::{FieldDescriptor, FieldType, ReturnDescriptor};
use cafebabe::{ClassAccessFlags, ClassFile, FieldAccessFlags, FieldInfo, MethodAccessFlags, MethodInfo, ParseOptions};
use devirt_model::{ClassId, ClassKind, Db, Name, Tag, guarded};

use super::signature::SignatureReader;
use super::*;
use crate::types::Primitive;

/// A class whose file cannot be read has no members that we know of, and is marked incomplete.
#[salsa::tracked]
pub fn library_outline(db: &dyn Db, class: ClassId) -> Option<ClassOutline> {
    let Tag::Name(binary_name) = class.tag(db) else { return None };
    let read = || {
        let bytes = db.config().class_path.as_ref()?.class_file(&binary_name)?;
        Some(lower(&cafebabe::parse_class_with_options(&bytes, ParseOptions::default().parse_bytecode(false)).ok()?))
    };
    guarded(read).ok().flatten().or_else(|| {
        let name = TypeName::Binary(binary_name, List::EMPTY).simple_name()?;
        let (flags, bases) = (Flags::PUBLIC | Flags::INCOMPLETE, TypeName::binary("java/lang/Object").alone());
        Some(ClassOutline { name, flags, bases, ..ClassOutline::default() })
    })
}

fn lower(file: &ClassFile) -> ClassOutline {
    let own_name: &str = &file.this_class;
    let kind = match file.access_flags {
        flags if flags.contains(ClassAccessFlags::ANNOTATION) => ClassKind::Annotation,
        flags if flags.contains(ClassAccessFlags::INTERFACE) => ClassKind::Interface,
        flags if flags.contains(ClassAccessFlags::ENUM) => ClassKind::Enum,
        _ if file.super_class.as_deref() == Some("java/lang/Record") => ClassKind::Record,
        _ => ClassKind::Class,
    };
    let mut class = ClassOutline {
        name: Name::new(own_name.rsplit('/').next().unwrap_or(own_name)),
        kind,
        flags: flags(file.access_flags.bits()),
        annotations: annotations(&file.attributes),
        bases: file.super_class.iter().chain(&file.interfaces).map(|base| TypeName::binary(base)).collect(),
        ..ClassOutline::default()
    };
    for attribute in &file.attributes {
        match &attribute.data {
            AttributeData::Signature(signature) => {
                let mut reader = SignatureReader::new(signature);
                (class.type_parameters, class.bases) = (reader.type_parameters(), reader.types());
            }
            AttributeData::Record(components) => {
                let flags = Flags::PRIVATE | Flags::FINAL | Flags::COMPONENT;
                class.fields =
                    components.iter().map(|it| lower_field(&it.name, flags, &it.descriptor, &it.attributes)).collect();
            }
            AttributeData::PermittedSubclasses(_) => class.flags |= Flags::SEALED,
            AttributeData::InnerClasses(entries) => {
                for entry in entries {
                    let (Some(outer), Some(name)) = (&entry.outer_class_info, &entry.inner_name) else { continue };
                    if entry.inner_class_info == own_name {
                        class.name = Name::new(name);
                        class.flags = flags(entry.access_flags.bits()) | class.flags & Flags::SEALED;
                        class.nesting = Nesting::Member(ClassLink::Binary(Name::new(outer)));
                    } else if outer == own_name {
                        let link = ClassLink::Binary(Name::new(&entry.inner_class_info));
                        class.member_classes.add(Name::new(name), link, flags(entry.access_flags.bits()));
                    }
                }
            }
            _ => {}
        }
    }
    if class.is_interface() && class.bases.len() > 1 {
        class.bases = List::new(&class.bases[1..]);
    }
    // A bridge that is not synthetic, as Kotlin writes them, can be called from source.
    let unseen = MethodAccessFlags::SYNTHETIC | MethodAccessFlags::PRIVATE;
    let methods = file.methods.iter().filter(|each| !each.access_flags.intersects(unseen) && each.name != "<clinit>");
    class.methods = methods.map(|method| lower_method(method, &class)).collect();
    let unseen = FieldAccessFlags::SYNTHETIC | FieldAccessFlags::PRIVATE;
    let fields = file.fields.iter().filter(|field| !field.access_flags.intersects(unseen));
    let lower = |field: &FieldInfo| {
        lower_field(&field.name, flags(field.access_flags.bits()), &field.descriptor, &field.attributes)
    };
    class.fields.extend(fields.map(lower));
    class.methods.shrink_to_fit();
    class.fields.shrink_to_fit();
    class
}

fn lower_field(name: &str, flags: Flags, descriptor: &FieldDescriptor, attributes: &[AttributeInfo]) -> FieldOutline {
    let declared =
        signature(attributes).and_then(|mut reader| reader.one_type()).unwrap_or_else(|| described(descriptor));
    FieldOutline { name: Name::new(name), flags, declared, annotations: List::EMPTY }
}

fn lower_method(method: &MethodInfo, class: &ClassOutline) -> MethodOutline {
    let is_constructor = method.name == "<init>";
    let mut lowered = MethodOutline {
        name: if is_constructor { class.name } else { Name::new(&method.name) },
        flags: flags(method.access_flags.bits()),
        ..MethodOutline::default()
    };
    lowered.flags.set(Flags::CONSTRUCTOR, is_constructor);
    lowered.flags.set(Flags::VARARGS, method.access_flags.contains(MethodAccessFlags::VARARGS));
    if let Some(mut reader) = signature(&method.attributes) {
        (lowered.type_parameters, lowered.parameters) = (reader.type_parameters(), reader.parameters());
        lowered.result = reader.one_type().unwrap_or_default();
    } else {
        // Only the descriptor has the enclosing instance that an inner class's constructor takes.
        let parameters = method.descriptor.parameters.iter().skip(usize::from(is_constructor && class.is_inner()));
        lowered.parameters = parameters.map(described).collect();
        lowered.result = match &method.descriptor.return_type {
            ReturnDescriptor::Return(result) => described(result),
            ReturnDescriptor::Void => TypeName::Void,
        };
    }
    for attribute in &method.attributes {
        if let AttributeData::Exceptions(thrown) = &attribute.data {
            lowered.throws = thrown.iter().map(|each| TypeName::binary(each)).collect();
        }
    }
    lowered
}

/// Classes, fields and methods share these bits.
fn flags(bits: u16) -> Flags {
    let shared = [
        (MethodAccessFlags::PUBLIC, Flags::PUBLIC),
        (MethodAccessFlags::PRIVATE, Flags::PRIVATE),
        (MethodAccessFlags::PROTECTED, Flags::PROTECTED),
        (MethodAccessFlags::STATIC, Flags::STATIC),
        (MethodAccessFlags::FINAL, Flags::FINAL),
        (MethodAccessFlags::NATIVE, Flags::NATIVE),
        (MethodAccessFlags::ABSTRACT, Flags::ABSTRACT),
    ];
    shared.into_iter().filter(|(bit, _)| bits & bit.bits() != 0).map(|(_, flag)| flag).collect()
}

fn signature<'a>(attributes: &'a [AttributeInfo]) -> Option<SignatureReader<'a>> {
    attributes.iter().find_map(|attribute| match &attribute.data {
        AttributeData::Signature(signature) => Some(SignatureReader::new(signature)),
        _ => None,
    })
}

fn described(descriptor: &FieldDescriptor) -> TypeName {
    let element = match &descriptor.field_type {
        FieldType::Object(class) => TypeName::binary(class),
        FieldType::Boolean => TypeName::Primitive(Primitive::Boolean),
        FieldType::Byte => TypeName::Primitive(Primitive::Byte),
        FieldType::Short => TypeName::Primitive(Primitive::Short),
        FieldType::Char => TypeName::Primitive(Primitive::Char),
        FieldType::Integer => TypeName::Primitive(Primitive::Int),
        FieldType::Long => TypeName::Primitive(Primitive::Long),
        FieldType::Float => TypeName::Primitive(Primitive::Float),
        FieldType::Double => TypeName::Primitive(Primitive::Double),
    };
    element.array(descriptor.dimensions.into())
}

fn annotations(attributes: &[AttributeInfo]) -> List<Annotation> {
    let all = attributes.iter().flat_map(|attribute| match &attribute.data {
        AttributeData::RuntimeVisibleAnnotations(all) | AttributeData::RuntimeInvisibleAnnotations(all) => &all[..],
        _ => &[],
    });
    all.map(|annotation| {
        let mut words = Vec::new();
        annotation.elements.iter().for_each(|element| add_constants(&element.value, &mut words));
        Annotation { name: described(&annotation.type_descriptor), words: List::new(&words), literals: List::EMPTY }
    })
    .collect()
}

fn add_constants(value: &AnnotationElementValue, words: &mut Vec<Name>) {
    match value {
        AnnotationElementValue::EnumConstant { const_name, .. } => words.push(Name::new(const_name)),
        AnnotationElementValue::ArrayValue(values) => values.iter().for_each(|each| add_constants(each, words)),
        _ => {}
    }
}
