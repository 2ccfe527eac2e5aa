//! Tokens, as the lexer, the preprocessor and the parser share them.

use std::cell::Cell;
use std::hash::BuildHasher;

use devirt_model::{Name, Span, Word};
use rustc_hash::FxBuildHasher;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token<'a> {
    pub text: &'a str,
    /// Of the text, for an identifier or a keyword.
    pub word: Word,
    /// In the file that is being read. What a macro's body or a fragment wrote is at the use or the `#include`.
    pub span: Span,
    pub kind: Kind,
    pub marks: Marks,
    /// The width of the blank that its line starts with.
    pub indent: u16,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Marks: u8 {
        const LINE_START = 1;
        /// A macro's body or a fragment wrote it.
        const EXPANDED = 1 << 1;
        /// It went through a macro as an argument.
        const ARGUMENT = 1 << 2;
        /// It names a macro that was being expanded when it was met, so it never expands.
        const PAINTED = 1 << 3;
        const CONDITIONAL = 1 << 4;
        const UNLIKELY = 1 << 5;
        /// A closing bracket that the text lacks.
        const REPAIRED = 1 << 6;
        /// A bracket that closes the copy of a construct that was made for another `#if` branch, or a `final` that
        /// only some builds have.
        const VARIANT = 1 << 7;
    }
}

/// The keywords lie between `Identifier` and `While`. Those that are alike to the parser share a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Identifier,
    Access,
    Asm,
    /// `alignas`, `__attribute__` or `__declspec`.
    Attribute,
    Auto,
    Boolean,
    /// `break` or `continue`.
    Break,
    /// `int`, `unsigned` and the like.
    Builtin,
    Case,
    /// `static_cast` and its kin.
    Cast,
    Catch,
    /// Also `struct` and `union`.
    Class,
    CoAwait,
    Const,
    Decltype,
    Default,
    Delete,
    Do,
    Else,
    Enum,
    Explicit,
    Export,
    Extern,
    For,
    Friend,
    Goto,
    If,
    /// Says nothing of dispatch: `mutable`, `register`, `__restrict`, a calling convention.
    Ignored,
    /// Also `constexpr` and `consteval`.
    Inline,
    Namespace,
    New,
    Noexcept,
    Null,
    Operator,
    Requires,
    Return,
    /// Also `alignof`.
    Sizeof,
    /// Also `thread_local`.
    Static,
    StaticAssert,
    Switch,
    Template,
    This,
    /// Also `co_yield`.
    Throw,
    Try,
    Typedef,
    Typeid,
    Typename,
    Using,
    Virtual,
    Volatile,
    While,

    Number,
    Character,
    String,

    OpenParen,
    OpenBracket,
    OpenBrace,
    CloseParen,
    CloseBracket,
    CloseBrace,
    Semicolon,
    Comma,
    Colon,
    Scope,
    Question,
    Ellipsis,
    Dot,
    Arrow,
    /// `.*` or `->*`.
    MemberStar,
    Star,
    /// `/` or `%`.
    Slash,
    /// `+` or `-`.
    Plus,
    /// `++` or `--`.
    Increment,
    Not,
    Tilde,
    Ampersand,
    Pipe,
    Caret,
    And,
    Or,
    Less,
    Greater,
    /// The first half of `>>` or `>>=`, which may also close a template's arguments.
    GreaterJoined,
    ShiftLeft,
    /// `<=`, `>=` or `<=>`.
    Ordering,
    /// `==` or `!=`.
    Equality,
    Assign,
    CompoundAssign,
    Hash,
    HashHash,
    Stray,

    /// A whole logical line, from after its `#`.
    Directive,
    /// These three stand where a conditional group's directives did, until its branches are joined.
    GroupStart,
    GroupElse,
    GroupEnd,
    /// Where a macro's expansion ends, among the tokens that wait to be scanned again.
    ExpansionEnd,
    /// Stands in a body for a local class's definition. Its text is the class's index.
    LocalClass,
    End,
}

impl Kind {
    pub fn is_word(self) -> bool {
        self <= Self::While
    }

    pub fn is_literal(self) -> bool {
        matches!(self, Self::Number | Self::Character | Self::String | Self::Boolean | Self::Null)
    }

    pub fn opens(self) -> bool {
        matches!(self, Self::OpenParen | Self::OpenBracket | Self::OpenBrace)
    }

    pub fn closes(self) -> bool {
        matches!(self, Self::CloseParen | Self::CloseBracket | Self::CloseBrace)
    }

    /// By how much it changes the depth of brackets.
    pub fn nesting(self) -> i32 {
        i32::from(self.opens()) - i32::from(self.closes())
    }

    pub fn is_greater(self) -> bool {
        matches!(self, Self::Greater | Self::GreaterJoined)
    }

    pub fn ends_statement(self) -> bool {
        matches!(self, Self::Semicolon | Self::OpenBrace | Self::CloseBrace)
    }

    pub fn of_word(text: &str) -> Self {
        match text {
            "public" | "protected" | "private" => Self::Access,
            "asm" | "__asm" | "__asm__" => Self::Asm,
            "alignas" | "_Alignas" | "__attribute__" | "__attribute" | "__declspec" => Self::Attribute,
            "auto" | "__auto_type" => Self::Auto,
            "true" | "false" => Self::Boolean,
            "break" | "continue" => Self::Break,
            "void" | "bool" | "char" | "short" | "int" | "long" | "signed" | "unsigned" | "float" | "double"
            | "wchar_t" | "char8_t" | "char16_t" | "char32_t" | "__int64" | "__int128" | "__signed__" => Self::Builtin,
            "case" => Self::Case,
            "static_cast" | "dynamic_cast" | "const_cast" | "reinterpret_cast" => Self::Cast,
            "catch" => Self::Catch,
            "class" | "struct" | "union" | "__interface" => Self::Class,
            "co_await" => Self::CoAwait,
            "const" | "__const" => Self::Const,
            "decltype" | "__decltype" | "__typeof" | "__typeof__" | "typeof" => Self::Decltype,
            "default" => Self::Default,
            "delete" => Self::Delete,
            "do" => Self::Do,
            "else" => Self::Else,
            "enum" => Self::Enum,
            "explicit" => Self::Explicit,
            "export" => Self::Export,
            "extern" => Self::Extern,
            "for" => Self::For,
            "friend" => Self::Friend,
            "goto" => Self::Goto,
            "if" => Self::If,
            "mutable" | "register" | "constinit" | "__restrict" | "__restrict__" | "__extension__" | "__cdecl"
            | "__stdcall" | "__fastcall" | "__thiscall" | "__vectorcall" | "_Nullable" | "_Nonnull" | "_Complex"
            | "__complex__" | "_Noreturn" | "__unaligned" => Self::Ignored,
            "inline" | "constexpr" | "consteval" | "__inline" | "__inline__" | "__forceinline" => Self::Inline,
            "namespace" => Self::Namespace,
            "new" => Self::New,
            "noexcept" => Self::Noexcept,
            "nullptr" | "NULL" | "__null" => Self::Null,
            "operator" => Self::Operator,
            "requires" => Self::Requires,
            "return" | "co_return" => Self::Return,
            "sizeof" | "alignof" | "__alignof" | "__alignof__" | "_Alignof" => Self::Sizeof,
            "static" | "thread_local" | "__thread" | "_Thread_local" => Self::Static,
            "static_assert" | "_Static_assert" => Self::StaticAssert,
            "switch" => Self::Switch,
            "template" => Self::Template,
            "this" => Self::This,
            "throw" | "co_yield" => Self::Throw,
            "try" => Self::Try,
            "typedef" => Self::Typedef,
            "typeid" => Self::Typeid,
            "typename" => Self::Typename,
            "using" => Self::Using,
            "virtual" => Self::Virtual,
            "volatile" | "__volatile" | "__volatile__" => Self::Volatile,
            "while" => Self::While,
            "and" => Self::And,
            "or" => Self::Or,
            "not" => Self::Not,
            "xor" => Self::Caret,
            "compl" => Self::Tilde,
            "bitand" => Self::Ampersand,
            "bitor" => Self::Pipe,
            "not_eq" => Self::Equality,
            "and_eq" | "or_eq" | "xor_eq" => Self::CompoundAssign,
            _ => Self::Identifier,
        }
    }
}

impl<'a> Token<'a> {
    pub fn new(kind: Kind, text: &'a str, span: Span) -> Self {
        let word = if kind.is_word() { Word::new(text) } else { Word::new("") };
        Self { text, word, span, kind, marks: Marks::empty(), indent: 0 }
    }

    /// Names recur, and the table of all names is shared between threads and too large for the processor's cache.
    pub fn name(&self) -> Name {
        const SLOTS: usize = 1 << 12;
        thread_local! {
            static RECENT: [Cell<Option<(Word, Name)>>; SLOTS] = const { [const { Cell::new(None) }; SLOTS] };
        }
        RECENT.with(|recent| {
            let slot = &recent[FxBuildHasher.hash_one(self.word) as usize % SLOTS];
            match slot.get() {
                Some((word, name)) if word == self.word && *name == *self.text => name,
                _ => {
                    let name = Name::new(self.text);
                    slot.set(Some((self.word, name)));
                    name
                }
            }
        })
    }

    pub fn is_identifier(&self) -> bool {
        self.kind == Kind::Identifier
    }

    pub fn starts_line(&self) -> bool {
        self.marks.contains(Marks::LINE_START)
    }

    /// It is in the file's text, perhaps as a macro's argument.
    pub fn is_written(&self) -> bool {
        !self.marks.contains(Marks::EXPANDED)
    }

    /// It is in the file's text, outside any macro's use.
    pub fn is_plain(&self) -> bool {
        !self.marks.intersects(Marks::EXPANDED | Marks::ARGUMENT | Marks::REPAIRED | Marks::VARIANT)
    }

    /// The same token, no longer tied to the text that it came from.
    pub fn interned(&self) -> Token<'static> {
        let Self { word, span, kind, marks, indent, .. } = *self;
        Token { text: self.name().as_str(), word, span, kind, marks, indent }
    }

    /// The bracket that closes this one, at `offset`.
    pub fn closer(&self, offset: u32, marks: Marks) -> Token<'static> {
        let (kind, text) = match self.kind {
            Kind::OpenParen => (Kind::CloseParen, ")"),
            Kind::OpenBracket => (Kind::CloseBracket, "]"),
            _ => (Kind::CloseBrace, "}"),
        };
        Token { marks, ..Token::new(kind, text, Span::empty(offset)) }
    }
}

/// Whether a name is spelled as macros are by custom: `API`, `GUARDED_BY`, `_In_`, `zlib_EXPORT`.
pub(crate) fn looks_like_macro(name: &str) -> bool {
    let is_capitals = |part: &str| {
        part.bytes().filter(u8::is_ascii_uppercase).nth(1).is_some() && !part.bytes().any(|b| b.is_ascii_lowercase())
    };
    let is_reserved = matches!(name.as_bytes(), [b'_', b'_', .., b'_', b'_'] | [b'_', b'A'..=b'Z', .., b'_']);
    is_reserved || is_capitals(name) || name.rsplit_once('_').is_some_and(|(_, last)| is_capitals(last))
}

pub(crate) fn identifiers<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t Token<'a>> {
    tokens.iter().filter(|token| token.is_identifier())
}

/// The identifiers, and `delete` wherever a destructor is called in writing, each with its index.
pub(crate) fn words_of(tokens: &[Token]) -> impl Iterator<Item = (usize, Word)> {
    tokens.iter().enumerate().filter_map(|(at, token)| match token.kind {
        Kind::Identifier | Kind::Delete => Some((at, token.word)),
        Kind::Tilde if at > 0 && matches!(tokens[at - 1].kind, Kind::Arrow | Kind::Dot) => {
            Some((at, Word::new("delete")))
        }
        _ => None,
    })
}
