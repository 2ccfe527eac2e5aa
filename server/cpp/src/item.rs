//! References to the declarations of an outline, each with the arguments of the templates around it.

use devirt_cpp_syntax::ast::{self, Flags, Outline, Scope};
use devirt_model::{Db, File, Name, Origin, is_identifier_char};

use crate::ty::Bindings;

/// Empty for a file that was deleted or skipped.
pub fn outline(db: &dyn Db, file: File) -> &Outline {
    static EMPTY: std::sync::LazyLock<Outline> = std::sync::LazyLock::new(Outline::default);
    file.outline(db).get().unwrap_or(&EMPTY)
}

macro_rules! reference {
    ($(#[$comment:meta])* $name:ident, $syntax:ty, $list:ident) => {
        $(#[$comment])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name {
            pub file: File,
            pub index: u32,
            pub bindings: Bindings,
        }

        impl $name {
            pub fn new(file: File, index: u32, bindings: Bindings) -> Self {
                Self { file, index, bindings }
            }

            /// Empty where an edit has outdated the reference.
            pub fn syntax(self, db: &dyn Db) -> &$syntax {
                static GONE: std::sync::LazyLock<$syntax> = std::sync::LazyLock::new(Default::default);
                outline(db, self.file).$list.get(self.index as usize).unwrap_or(&GONE)
            }
        }
    };
}

reference!(
    /// A class, or an instance of a template. Without bindings a template stands for itself, as it does inside it.
    ClassRef,
    ast::Class,
    classes
);
reference!(FunctionRef, ast::Function, functions);
reference!(VariableRef, ast::Variable, variables);
reference!(AliasRef, ast::Alias, aliases);

impl ClassRef {
    pub fn pattern(self) -> Self {
        Self { bindings: Bindings::NONE, ..self }
    }

    pub fn has_same_pattern(self, other: Self) -> bool {
        self.pattern() == other.pattern()
    }

    pub fn name(self, db: &dyn Db) -> Name {
        self.syntax(db).path.name
    }

    pub fn is_library(self, db: &dyn Db) -> bool {
        self.file.origin(db) == Origin::Library
    }
}

impl FunctionRef {
    pub fn pattern(self) -> Self {
        Self { bindings: Bindings::NONE, ..self }
    }

    /// The class in whose braces it is declared as a member.
    pub fn class(self, db: &dyn Db) -> Option<ClassRef> {
        let syntax = self.syntax(db);
        match syntax.scope {
            Scope::Class(index) if !syntax.flags.contains(Flags::FRIEND) => {
                Some(ClassRef::new(self.file, index, self.bindings))
            }
            _ => None,
        }
    }
}

/// The keywords by which a method shows that it is virtual.
pub const SAYS_VIRTUAL: Flags = Flags::VIRTUAL.union(Flags::OVERRIDE).union(Flags::FINAL).union(Flags::PURE);

pub fn is_destructor(name: Name) -> bool {
    name.starts_with('~')
}

pub fn is_constructor(function: &ast::Function) -> bool {
    let name = function.path.name;
    function.result.is_none()
        && !is_destructor(name)
        && !is_operator(name)
        && qualifier_name(&function.path).is_none_or(|class| class == name)
}

pub fn is_operator(name: Name) -> bool {
    name.strip_prefix("operator").is_some_and(|rest| rest.starts_with(|next| !is_identifier_char(next)))
}

/// `operator bool`, but not `operator new`.
pub fn is_conversion(name: Name) -> bool {
    name.strip_prefix("operator ").is_some_and(|rest| !matches!(rest.trim_end_matches("[]"), "new" | "delete"))
}

pub fn parameters_of(template: &ast::Template) -> &[ast::TemplateParameter] {
    template.as_deref().unwrap_or_default()
}

/// The `b` of `a::b<int>::c`.
pub fn qualifier_name(path: &ast::Path) -> Option<Name> {
    match path.qualifier() {
        ast::Qualifier::Path(qualifier) => Some(qualifier.name),
        _ => None,
    }
}

pub fn is_qualified(path: &ast::Path) -> bool {
    *path.qualifier() != ast::Qualifier::None
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
pub struct ClassKey {
    #[returns(copy)]
    pub class: ClassRef,
}
