//! What a text shows of the standard of C++ that it is written in.

use devirt_model::{Db, File, Key, KeyKind};

use crate::lexer::Lexer;
use crate::preprocess::Directive;
use crate::scan::Directives;
use crate::token::{Kind, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LevelSign {
    None,
    /// It asks whether the compiler has C++11.
    Asks,
    /// It does not compile without C++11, whatever `#if` chooses.
    Needs,
}

pub fn level_sign(db: &dyn Db, file: File) -> LevelSign {
    let text = file.content(db).text.peek();
    let top = usize::from(Directives::of(db, file).is_some_and(|directives| directives.has_guard));
    let (mut sign, mut depth, mut lexer) = (LevelSign::None, 0usize, Lexer::of_file(&text));
    let mut last = [lexer.next_token(); 3];
    while last[2].kind != Kind::End {
        let token = last[2];
        if token.kind == Kind::Directive {
            match Directive::parse(token.text) {
                Directive::If(_) => depth += 1,
                Directive::EndIf => depth = depth.saturating_sub(1),
                _ => {}
            }
            if token.text.contains("201103") || token.text.contains("199711") {
                sign = LevelSign::Asks;
            }
        } else if depth <= top && is_cpp11(last) && db.lookup(Key::of_word(KeyKind::Macro, token.word)).is_empty() {
            return LevelSign::Needs;
        }
        last = [last[1], last[2], lexer.next_token()];
    }
    sign
}

fn is_cpp11(tokens: [Token; 3]) -> bool {
    matches!(
        tokens.map(|token| token.text),
        [_, _, "nullptr" | "constexpr" | "noexcept" | "decltype" | "static_assert"]
            | [_, ")" | "const", "override" | "final"]
            | ["class" | "struct", _, "final"]
            | [")", "=", "default" | "delete"]
            | [_, "enum", "class"]
            | ["using", _, "="]
            | ["auto", _, "=" | ":"]
            | [_, "auto", "&" | "&&" | "*"]
            | ["std", "::", "move" | "unique_ptr" | "shared_ptr" | "function" | "make_unique" | "make_shared"]
    )
}
