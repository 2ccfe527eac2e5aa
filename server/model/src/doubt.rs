//! Doubt: what could not be understood, recorded by the names that it mentions.
//!
//! Doubt may cost a claim; it never makes one. Every analysis and rule asks here before it claims anything of a name.

use std::fmt;

use rustc_hash::FxHashSet;

use crate::{Db, File, Key, KeyKind, Language, Name};

bitflags::bitflags! {
    /// What unseen code may do with a name.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct Effects: u16 {
        /// Derive from the class of this name, overriding anything.
        const EXTEND = 1;
        /// Override the methods of this name, in whatever class.
        const OVERRIDE = 2;
        /// Call the functions of this name, with any arguments.
        const CALL = 4;
        /// Construct the class of this name.
        const CONSTRUCT = 8;
        /// Store anything in the variables of this name.
        const WRITE = 16;
        /// Call any method and store in any field of the class of this name, inherited ones too, without naming them.
        const REFLECT = 32;
        /// Come to derive from the class, or to override the methods, of this name. The code for that is not written
        /// yet, so this blocks advice and leaves every list of targets as it is.
        const PENDING = 64;
        /// Implement the interfaces of a class that crosses, or the class itself if it is one.
        const PROXY = 128;
        /// Call the public getters and setters of a class that crosses.
        const ACCESS = 256;
        /// Use those members of a class that crosses whose names are [`Self::SPELLED`].
        const BY_NAME = 512;
        /// Nothing, but a string has the name, so it can reach a crossing with [`Self::BY_NAME`].
        const SPELLED = 1024;
        /// All that unresolved code can do if it declares no class.
        const USE = Self::CALL.bits() | Self::CONSTRUCT.bits() | Self::WRITE.bits();
        /// All that unparsed code can do.
        const CODE = Self::USE.bits() | Self::EXTEND.bits() | Self::OVERRIDE.bits();
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Doubt {
    /// A simple name, never a qualified one.
    pub name: Name,
    pub effects: Effects,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    BrokenCode,
    /// A byte that is a backslash or, as in Shift-JIS, the end of a character.
    AmbiguousBackslash,
    SkippedFile,
    UnreadableFile,
    /// Past a limit on nesting or expansion.
    Limit,
    /// A source in another language that is compiled with the project, such as Kotlin or Objective-C++.
    ForeignCode,
    /// Such code names it as a supertype, or coerces a value to it.
    ForeignSubclass,
    /// Such code has a lambda that may get this type.
    ForeignLambda,
    Resource,
    /// A script or a page's template, which is given the project's objects at run time.
    Script,
    /// The input of a generator of bindings, such as SWIG.
    Binding,
    /// A rule that keeps a shrinker from removing what unseen code uses.
    KeepRule,
    UnknownMacro(Name),
    /// A base class of this name was not found, or has several meanings.
    UnresolvedBase(Name),
    /// A receiver, an overload or a lambda's type was not resolved.
    Unresolved,
    /// What a template does depends on its arguments.
    Template,
    /// An argument of this template, which is not known or which may derive from it.
    TemplateArgument(Name),
    /// Used in a way that the analysis does not follow, such as through its address.
    Escapes,
    /// By an annotation, base class, macro or function of this name.
    Framework(Name),
    /// An argument of this function, whose code is not seen.
    HandedTo(Name),
    /// The result of this function, whose code is not seen.
    ReturnedBy(Name),
    /// The result of a cast from a pointer of an unrelated type, or the operand of a cast to one.
    Cast,
    /// By a library's annotation of this name.
    Annotated(Name),
    /// It is below a library's class of this name.
    DerivedFrom(Name),
    Reflection,
    Proxy,
    Serialization,
    NativeCode,
}

impl Cause {
    /// Each that [`Self::code`] can give.
    #[rustfmt::skip]
    pub fn codes() -> impl Iterator<Item = &'static str> {
        let plain = [
            Self::BrokenCode, Self::AmbiguousBackslash, Self::SkippedFile, Self::UnreadableFile, Self::Limit,
            Self::ForeignCode, Self::ForeignSubclass, Self::ForeignLambda, Self::Resource, Self::Script, Self::Binding,
            Self::KeepRule, Self::Unresolved, Self::Template, Self::Escapes, Self::Cast, Self::Reflection, Self::Proxy,
            Self::Serialization, Self::NativeCode,
        ];
        let named = [
            Self::UnknownMacro, Self::UnresolvedBase, Self::TemplateArgument, Self::Framework, Self::HandedTo,
            Self::ReturnedBy, Self::Annotated, Self::DerivedFrom,
        ];
        plain.into_iter().chain(named.map(|cause| cause(Name::default()))).map(Self::code)
    }

    /// Names it in output that programs read, so it never changes.
    pub fn code(self) -> &'static str {
        match self {
            Self::BrokenCode => "broken-code",
            Self::AmbiguousBackslash => "ambiguous-backslash",
            Self::SkippedFile => "skipped-file",
            Self::UnreadableFile => "unreadable-file",
            Self::Limit => "limit",
            Self::ForeignCode => "foreign-code",
            Self::ForeignSubclass => "foreign-subclass",
            Self::ForeignLambda => "foreign-lambda",
            Self::Resource => "resource",
            Self::Script => "script",
            Self::Binding => "binding",
            Self::KeepRule => "keep-rule",
            Self::UnknownMacro(_) => "unknown-macro",
            Self::UnresolvedBase(_) => "unresolved-base",
            Self::Unresolved => "unresolved",
            Self::Template => "template",
            Self::TemplateArgument(_) => "template-argument",
            Self::Escapes => "escapes",
            Self::Framework(_) => "framework",
            Self::HandedTo(_) => "handed-out",
            Self::ReturnedBy(_) => "handed-in",
            Self::Cast => "cast",
            Self::Annotated(_) => "annotation",
            Self::DerivedFrom(_) => "library-base",
            Self::Reflection => "reflection",
            Self::Proxy => "proxy",
            Self::Serialization => "serialization",
            Self::NativeCode => "native-code",
        }
    }

    /// Whether the class crosses to code that is not the project's, which makes a list of targets a bet. Any other
    /// cause means that the project itself has, or may have, a target that cannot be listed.
    pub fn is_crossing(self) -> bool {
        match self {
            Self::Resource
            | Self::Script
            | Self::Binding
            | Self::KeepRule
            | Self::TemplateArgument(_)
            | Self::Escapes
            | Self::Framework(_)
            | Self::HandedTo(_)
            | Self::ReturnedBy(_)
            | Self::Cast
            | Self::Annotated(_)
            | Self::DerivedFrom(_)
            | Self::Reflection
            | Self::Serialization
            | Self::NativeCode => true,
            Self::BrokenCode
            | Self::AmbiguousBackslash
            | Self::SkippedFile
            | Self::UnreadableFile
            | Self::Limit
            | Self::ForeignCode
            | Self::ForeignSubclass
            | Self::ForeignLambda
            | Self::UnknownMacro(_)
            | Self::UnresolvedBase(_)
            | Self::Unresolved
            | Self::Template
            | Self::Proxy => false,
        }
    }

    /// The macro, template, annotation or function through which it came.
    pub fn name(self) -> Option<Name> {
        match self {
            Self::UnknownMacro(name)
            | Self::UnresolvedBase(name)
            | Self::TemplateArgument(name)
            | Self::HandedTo(name)
            | Self::ReturnedBy(name)
            | Self::Annotated(name)
            | Self::DerivedFrom(name)
            | Self::Framework(name) => Some(name),
            _ => None,
        }
    }
}

/// Completes "`name` is ...".
impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BrokenCode => write!(formatter, "named in code that does not parse"),
            Self::AmbiguousBackslash => write!(formatter, "named after a backslash that may be half of a character"),
            Self::SkippedFile => write!(formatter, "named in a file that was skipped"),
            Self::UnreadableFile => write!(formatter, "perhaps named in a file that cannot be read"),
            Self::Limit => write!(formatter, "named in code past a limit on nesting or expansion"),
            Self::ForeignCode => write!(formatter, "named in code of another language"),
            Self::ForeignSubclass => write!(formatter, "extended or overridden in code that is not C++ or Java"),
            Self::ForeignLambda => write!(formatter, "given a lambda in code of another language"),
            Self::Resource => write!(formatter, "named in a resource file"),
            Self::Script => write!(formatter, "named in a script or a template"),
            Self::Binding => write!(formatter, "wrapped for another language"),
            Self::KeepRule => write!(formatter, "kept by a shrinker's rule"),
            Self::UnknownMacro(name) => write!(formatter, "given to `{name}`, a macro whose definition is not known"),
            Self::UnresolvedBase(name) => write!(formatter, "affected by the base class `{name}`, which is not known"),
            Self::Unresolved => write!(formatter, "perhaps used by an expression that was not resolved"),
            Self::Template => write!(formatter, "perhaps used by an instance of a template"),
            Self::TemplateArgument(name) => write!(formatter, "given to `{name}`, a template that may derive from it"),
            Self::Escapes => write!(formatter, "used in a way that is not followed"),
            Self::Framework(name) => write!(formatter, "in the hands of a framework, through `{name}`"),
            Self::HandedTo(name) => write!(formatter, "handed to `{name}`, whose code is not seen"),
            Self::ReturnedBy(name) => write!(formatter, "handed in by `{name}`, whose definition is not seen"),
            Self::Cast => write!(formatter, "cast from or to an unrelated type"),
            Self::Annotated(name) => write!(formatter, "in the hands of a framework, through `@{name}`"),
            Self::DerivedFrom(name) => write!(formatter, "derived from `{name}`, whose library may subclass it"),
            Self::Reflection => write!(formatter, "within reach of reflection"),
            Self::Proxy => write!(formatter, "within reach of a dynamic proxy"),
            Self::Serialization => write!(formatter, "used by serialization"),
            Self::NativeCode => write!(formatter, "within reach of native code"),
        }
    }
}

impl Doubt {
    /// Stands for every name.
    pub const ANY_NAME: &str = "*";

    pub fn new(name: Name, effects: Effects, cause: Cause) -> Self {
        Self { name, effects, cause }
    }

    pub fn about_each<'a>(names: impl Iterator<Item = &'a str>, effects: Effects, cause: Cause) -> Vec<Self> {
        let distinct: FxHashSet<&str> = names.collect();
        let mut doubts = Vec::from_iter(distinct.into_iter().map(|name| Self::new(Name::new(name), effects, cause)));
        doubts.sort();
        doubts
    }

    pub(crate) fn concerns_hierarchy(&self) -> bool {
        self.effects.intersects(Effects::EXTEND | Effects::OVERRIDE)
    }

    pub(crate) fn key(&self) -> Key {
        Key::new(if self.concerns_hierarchy() { KeyKind::HierarchyDoubt } else { KeyKind::UseDoubt }, &self.name)
    }
}

/// A doubt, and the file that raised it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RaisedDoubt {
    pub doubt: Doubt,
    pub file: File,
}

/// The doubts with one of `effects` that files have raised about `name`, outside their bodies.
pub fn doubts_about(
    db: &dyn Db,
    language: Language,
    name: Name,
    effects: Effects,
) -> impl Iterator<Item = RaisedDoubt> {
    let asks_for_uses = effects.intersects(Effects::USE | Effects::REFLECT | Effects::PENDING | Effects::SPELLED);
    let of_hierarchy = [name.as_str(), Doubt::ANY_NAME].into_iter().flat_map(move |name| {
        let files = db.lookup(Key::new(KeyKind::HierarchyDoubt, name)).iter();
        files.flat_map(move |&file| named(file.hierarchy_doubts(db), name, file))
    });
    let of_uses = [name.as_str(), Doubt::ANY_NAME].into_iter().filter(move |_| asks_for_uses).flat_map(move |name| {
        let files = db.lookup(Key::new(KeyKind::UseDoubt, name)).iter();
        files.flat_map(move |&file| named(&file.content(db).use_doubts, name, file))
    });
    of_hierarchy.chain(of_uses).filter(move |raised| {
        raised.doubt.effects.intersects(effects) && raised.file.kind(db).can_doubt(language, raised.doubt.cause)
    })
}

fn named<'a>(sorted: &'a [Doubt], name: &'a str, file: File) -> impl Iterator<Item = RaisedDoubt> {
    let from = &sorted[sorted.partition_point(|doubt| doubt.name.as_str() < name)..];
    from.iter().take_while(move |doubt| doubt.name.as_str() == name).map(move |&doubt| RaisedDoubt { doubt, file })
}
