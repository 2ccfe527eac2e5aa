//! What is known of frameworks whose headers are usually outside the project: the macros in `frameworks/`.
//!
//! Those after a header's `#pragma devirt preferred` also replace the framework's own, which are far longer.

use std::sync::{Arc, LazyLock};

use devirt_model::Word;
use devirt_model::paths::file_name;
use rustc_hash::FxHashMap;

use super::definition::Macro;
use crate::scan::Directives;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct FrameworkSet: u8 {
        const GOOGLETEST = 1;
        const CATCH = 1 << 1;
        const DOCTEST = 1 << 2;
        const BOOST_TEST = 1 << 3;
        const QT = 1 << 4;
        const BINDINGS = 1 << 5;
    }
}

const HEADERS: [(FrameworkSet, &str); 7] = [
    (FrameworkSet::empty(), include_str!("frameworks/platform.h")),
    (FrameworkSet::GOOGLETEST, include_str!("frameworks/googletest.h")),
    (FrameworkSet::CATCH, include_str!("frameworks/catch.h")),
    (FrameworkSet::DOCTEST, include_str!("frameworks/doctest.h")),
    (FrameworkSet::BOOST_TEST, include_str!("frameworks/boost_test.h")),
    (FrameworkSet::QT, include_str!("frameworks/qt.h")),
    (FrameworkSet::BINDINGS, include_str!("frameworks/bindings.h")),
];

pub(super) struct BuiltIn {
    /// Empty for what every compiler or standard library has.
    pub framework: FrameworkSet,
    pub is_preferred: bool,
    pub definition: Arc<Macro>,
}

static BUILT_INS: LazyLock<FxHashMap<Word, Vec<BuiltIn>>> = LazyLock::new(|| {
    let mut built_ins: FxHashMap<Word, Vec<BuiltIn>> = FxHashMap::default();
    for (framework, header) in HEADERS {
        for (part, is_preferred) in header.split("#pragma devirt preferred").zip([false, true]) {
            for definition in Directives::new(".cpp", part).macros {
                built_ins.entry(definition.word).or_default().push(BuiltIn { framework, is_preferred, definition });
            }
        }
    }
    built_ins
});

pub(super) fn built_ins_named(word: Word) -> &'static [BuiltIn] {
    BUILT_INS.get(&word).map_or(&[], |built_ins| built_ins)
}

impl FrameworkSet {
    /// The framework that a header belongs to, by its path or by how it is spelled in an `#include`.
    pub fn of_header(path: &str) -> Self {
        let name = file_name(path);
        let is_in = |folder: &str| path.strip_suffix(name).is_some_and(|it| it.split('/').any(|part| part == folder));
        match name.as_bytes() {
            _ if name.starts_with("gtest") || name.starts_with("gmock") => Self::GOOGLETEST,
            _ if is_in("catch2") || matches!(name, "catch.hpp" | "catch_amalgamated.hpp") => Self::CATCH,
            _ if matches!(name, "doctest.h" | "doctest_fwd.h") => Self::DOCTEST,
            _ if path.contains("boost/test/") => Self::BOOST_TEST,
            _ if is_in("pybind11") || is_in("nanobind") => Self::BINDINGS,
            [b'Q', b'A'..=b'Z' | b't', ..] if !name.contains('.') => Self::QT,
            _ if is_in("QtCore") || matches!(name, "qobject.h" | "qwidget.h" | "qglobal.h") => Self::QT,
            _ => Self::empty(),
        }
    }

    pub fn macro_words(self) -> impl Iterator<Item = Word> {
        let is_among = move |built_ins: &[BuiltIn]| built_ins.iter().any(|it| it.framework.intersects(self));
        BUILT_INS.iter().filter(move |(_, built_ins)| is_among(built_ins)).map(|(&word, _)| word)
    }
}
