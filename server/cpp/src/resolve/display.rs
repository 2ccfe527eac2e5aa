//! Types as users would write them.

use devirt_cpp_syntax::ast::Layer;

use super::Resolver;
use crate::ty::{Base, Bindings, Ty};

impl Resolver<'_> {
    /// `T = geo::Shape*, N = 3`
    pub fn arguments_text(&self, bindings: Bindings) -> String {
        let mut parts: Vec<String> = Vec::new();
        for &(name, ty) in bindings.entries(self.db).iter().filter(|(name, _)| name.starts_with(char::is_alphabetic)) {
            let part = format!("{name} = {}", self.type_text(ty));
            if !parts.contains(&part) {
                parts.push(part);
            }
        }
        parts.join(", ")
    }

    fn type_text(&self, ty: Ty) -> String {
        let list = |types: Bindings| Vec::from_iter(types.types(self.db).map(|each| self.type_text(each))).join(", ");
        let with_arguments = |name: &str, arguments: Bindings| match arguments {
            Bindings::NONE => name.to_owned(),
            _ => format!("{name}<{}>", list(arguments).trim_end_matches(", ")),
        };
        let mut text = match ty.base {
            Base::Class(class) | Base::Template(class) => with_arguments(&self.qualified_name(class), class.bindings),
            Base::Opaque(name, arguments) => with_arguments(&name, arguments),
            Base::Builtin(name)
            | Base::Literal(name)
            | Base::Parameter(name)
            | Base::Dependent(name)
            | Base::Either(name, _) => name.to_string(),
            Base::Pack(elements) => list(elements),
            Base::Function(_) => "(function)".to_owned(),
            _ => "?".to_owned(),
        };
        for layer in ty.layers.iter() {
            text += match layer {
                Layer::Const => " const",
                Layer::Pointer => "*",
                Layer::Reference => "&",
                Layer::RvalueReference => "&&",
                Layer::Array => "[]",
                Layer::Volatile | Layer::Pack => "",
            };
        }
        text
    }
}
