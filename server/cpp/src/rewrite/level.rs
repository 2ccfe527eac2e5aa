//! Which standard of C++ a fix may write.

use devirt_cpp_syntax::{LevelSign, level_sign};
use devirt_model::{CppStandard, Db, FILE_GROUPS, File, FileKind, Key, Language, Origin, Refusal, Role};

/// So much code with nothing of C++11 in it keeps to C++98 on purpose.
const TELLING_BYTES: usize = 32 << 10;

/// Where the build states no standard, compilers choose a newer one, but the sources may show that it is not wanted.
pub fn has_cpp11(db: &dyn Db, file: File) -> bool {
    match file.build(db).cpp_standard {
        Some(standard) => standard >= CppStandard::CPP_11,
        None => *sign(db, file) == LevelSign::Needs || !keeps_to_cpp98(db),
    }
}

pub fn lack_of_final(db: &dyn Db, file: File) -> Option<Refusal> {
    let reason = match file.build(db).cpp_standard {
        _ if has_cpp11(db, file) => return None,
        Some(CppStandard(year)) => format!("its file is built as C++{:02}, which has no `final`", year % 100),
        None => "the build states no standard and the sources keep to C++98, which has no `final`".to_owned(),
    };
    Some(reason.into())
}

#[salsa::tracked]
fn sign(db: &dyn Db, file: File) -> LevelSign {
    level_sign(db, file)
}

/// Tests and bundled libraries may well be newer than the code that ships.
#[salsa::tracked(returns(copy))]
fn keeps_to_cpp98(db: &dyn Db) -> bool {
    let is_own = |file: &&File| {
        file.kind(db) == FileKind::Source(Language::Cpp)
            && file.origin(db) == Origin::Project
            && file.build(db).role == Role::Shipped
    };
    let (mut bytes, mut asks) = (0, false);
    for &file in (0..FILE_GROUPS).flat_map(|group| db.lookup(Key::file_group(group))).filter(is_own) {
        match sign(db, file) {
            LevelSign::Needs => return false,
            LevelSign::Asks => asks = true,
            LevelSign::None => bytes += file.content(db).text.length(),
        }
    }
    asks || bytes > TELLING_BYTES
}
