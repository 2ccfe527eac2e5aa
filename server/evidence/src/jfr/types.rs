//! A recording describes its own types, in a tree of elements. Values are read by that description.

use rustc_hash::FxHashMap;

use super::input::{Input, Text};

/// Real types and elements nest a few deep. Only damage makes a circle.
const MAX_DEPTH: u32 = 8;

#[derive(Default)]
pub struct Types(FxHashMap<u64, Type>);

struct Type {
    name: String,
    fields: Vec<Field>,
}

struct Field {
    name: String,
    type_id: u64,
    is_constant: bool,
    is_array: bool,
}

pub enum Value {
    Number(u64),
    Text(String),
    Object { type_id: u64, fields: Vec<Value> },
    Array(Vec<Value>),
    Constant { type_id: u64, key: u64 },
}

struct Element<'a> {
    name: &'a str,
    attributes: FxHashMap<&'a str, &'a str>,
    children: Vec<Element<'a>>,
}

impl Types {
    /// Takes the metadata event from its table of strings on.
    pub fn read(input: &mut Input) -> Option<Self> {
        let written = |text| if let Text::Written(text) = text { Some(text) } else { None };
        let strings: Option<Vec<String>> = (0..input.count()?).map(|_| written(input.text()?)).collect();
        let strings = strings?;
        let root = Element::read(input, &strings, 0)?;
        let classes = root.named("metadata").flat_map(|metadata| metadata.named("class"));
        classes.map(Type::described_by).collect::<Option<_>>().map(Self)
    }

    pub fn id_of(&self, name: &str) -> Option<u64> {
        self.0.iter().find(|(_, each)| each.name == name).map(|(id, _)| *id)
    }

    pub fn field<'v>(&self, object: &'v Value, name: &str) -> Option<&'v Value> {
        let Value::Object { type_id, fields } = object else { return None };
        fields.get(self.0.get(type_id)?.fields.iter().position(|field| field.name == name)?)
    }

    pub fn value(&self, input: &mut Input, type_id: u64) -> Option<Value> {
        self.nested_value(input, type_id, 0)
    }

    fn nested_value(&self, input: &mut Input, type_id: u64, depth: u32) -> Option<Value> {
        let described = self.0.get(&type_id).filter(|_| depth < MAX_DEPTH)?;
        match described.name.as_str() {
            "boolean" | "byte" => input.byte().map(|byte| Value::Number(byte.into())),
            "char" | "short" | "int" | "long" => input.number().map(Value::Number),
            "float" => input.bytes(4).map(|_| Value::Number(0)),
            "double" => input.bytes(8).map(|_| Value::Number(0)),
            "java.lang.String" => match input.text()? {
                Text::Written(text) => Some(Value::Text(text)),
                Text::Pooled(key) => Some(Value::Constant { type_id, key }),
            },
            // Each value takes at least a byte, which bounds the work by the size of the file.
            _ if described.fields.is_empty() => None,
            _ => {
                let fields = described.fields.iter().map(|field| self.field_value(input, field, depth + 1));
                Some(Value::Object { type_id, fields: fields.collect::<Option<_>>()? })
            }
        }
    }

    fn field_value(&self, input: &mut Input, field: &Field, depth: u32) -> Option<Value> {
        let one = |input: &mut Input| match field.is_constant {
            true => Some(Value::Constant { type_id: field.type_id, key: input.number()? }),
            false => self.nested_value(input, field.type_id, depth),
        };
        if field.is_array {
            (0..input.count()?).map(|_| one(input)).collect::<Option<_>>().map(Value::Array)
        } else {
            one(input)
        }
    }
}

impl Type {
    fn described_by(class: &Element) -> Option<(u64, Self)> {
        let field = |element: &Element| {
            Some(Field {
                name: element.attribute("name")?.to_owned(),
                type_id: element.attribute("class")?.parse().ok()?,
                is_constant: element.attribute("constantPool") == Some("true"),
                is_array: element.attribute("dimension") == Some("1"),
            })
        };
        let fields = class.named("field").map(field).collect::<Option<_>>()?;
        Some((class.attribute("id")?.parse().ok()?, Self { name: class.attribute("name")?.to_owned(), fields }))
    }
}

impl<'a> Element<'a> {
    fn read(input: &mut Input, strings: &'a [String], depth: u32) -> Option<Self> {
        let string = |input: &mut Input| strings.get(usize::try_from(input.number()?).ok()?).map(String::as_str);
        let name = string(input).filter(|_| depth < MAX_DEPTH)?;
        let attributes = (0..input.count()?).map(|_| Some((string(input)?, string(input)?))).collect::<Option<_>>()?;
        let children = (0..input.count()?).map(|_| Self::read(input, strings, depth + 1)).collect::<Option<_>>()?;
        Some(Self { name, attributes, children })
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    fn attribute(&self, name: &str) -> Option<&'a str> {
        self.attributes.get(name).copied()
    }
}
