//! What is known of a file that no front end parses: code in another language, a script or a resource.

use crate::{Data, Db, Doubt, Effects, File, Key, Name, PrivateKey, Publisher, RaisedDoubt, Reading, Span, Word};

/// Is given the path and the text.
pub type ForeignReader = fn(&str, &str) -> ForeignReading;

#[derive(Default)]
pub struct ForeignReading {
    pub doubts: Vec<Doubt>,
    pub outline: ForeignOutline,
    /// Of the doubts here and in the outline, sorted.
    pub places: Vec<(Doubt, Span)>,
}

/// What says more than a doubt about a simple name can. Every list but `patterns` is sorted.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct ForeignOutline {
    /// The doubts that only qualified names raised, with each of those names.
    pub spellings: Vec<(Doubt, Name)>,
    /// Each names a method, a variable or a type that is given a function, which may become an object of a Java type.
    pub functions: Vec<Doubt>,
    /// A type, with a function or a variable that the file declares with it.
    pub carriers: Vec<(Name, Name)>,
    pub patterns: Vec<ClassPattern>,
}

/// A doubt about every class whose qualified name matches that of the doubt, where `*` stands for any text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClassPattern {
    pub doubt: Doubt,
    /// The simple name of a class that it must also derive from.
    pub ancestor: Option<Name>,
}

impl ClassPattern {
    pub fn matches(&self, qualified_name: &str) -> bool {
        let mut pieces = self.doubt.name.split('*');
        let Some(mut rest) = pieces.next().and_then(|first| qualified_name.strip_prefix(first)) else { return false };
        let Some(last) = pieces.next_back() else { return rest.is_empty() };
        for piece in pieces {
            let Some((_, after)) = rest.split_once(piece) else { return false };
            rest = after;
        }
        rest.ends_with(last)
    }
}

impl ForeignReading {
    pub(crate) fn into_reading(self) -> Reading {
        let Self { doubts, outline, places } = self;
        let mut keys = Vec::from_iter(
            outline.functions.iter().map(|doubt| Key::from(ForeignKey::Function(Word::new(&doubt.name)))),
        );
        keys.extend(outline.carriers.iter().map(|(carried, _)| Key::from(ForeignKey::Carrier(carried))));
        if !outline.functions.is_empty() {
            keys.push(ForeignKey::AnyFunction.into());
        }
        if !outline.patterns.is_empty() {
            keys.push(ForeignKey::Pattern.into());
        }
        let outline = if outline == ForeignOutline::default() { Data::default() } else { Data::new(outline) };
        Reading { doubts, keys, outline, syntax: Data::new(Places(places)), ..Reading::default() }
    }
}

#[derive(PartialEq)]
struct Places(Vec<(Doubt, Span)>);

impl RaisedDoubt {
    /// Where a foreign file raised it.
    pub fn foreign_span(self, db: &dyn Db) -> Option<Span> {
        let Places(places) = self.file.content(db).syntax.get()?;
        let from = &places[places.partition_point(|(doubt, _)| *doubt < self.doubt)..];
        from.first().filter(|(doubt, _)| *doubt == self.doubt).map(|(_, span)| *span)
    }

    /// False where a resource spelled only the names of other packages' classes.
    pub fn can_mean(self, db: &dyn Db, qualified_name: &str) -> bool {
        let Some(outline) = outline(db, self.file) else { return true };
        let from = &outline.spellings[outline.spellings.partition_point(|(doubt, _)| *doubt < self.doubt)..];
        let mut spellings = from.iter().take_while(|(doubt, _)| *doubt == self.doubt).peekable();
        let is_end = |spelling: &str| {
            qualified_name.strip_suffix(spelling).is_some_and(|start| start.is_empty() || start.ends_with('.'))
        };
        spellings.peek().is_none() || spellings.any(|(_, spelling)| is_end(spelling))
    }
}

/// Those with one of `effects`, each with its file.
pub fn class_patterns(db: &dyn Db, effects: Effects) -> impl Iterator<Item = (ClassPattern, File)> {
    all_patterns(db).iter().copied().filter(move |(pattern, _)| pattern.doubt.effects.intersects(effects))
}

#[salsa::tracked(returns(deref))]
fn all_patterns(db: &dyn Db) -> Vec<(ClassPattern, File)> {
    let of_file = |&file: &File| {
        outline(db, file).into_iter().flat_map(|outline| &outline.patterns).map(move |&pattern| (pattern, file))
    };
    db.lookup(ForeignKey::Pattern).iter().flat_map(of_file).collect()
}

pub fn has_foreign_functions(db: &dyn Db) -> bool {
    !db.lookup(ForeignKey::AnyFunction).is_empty()
}

/// The functions in foreign code that may become objects of the type `name`. `carriers` are the words that can give a
/// lambda that type in the project's own sources.
pub fn foreign_functions_for(db: &dyn Db, name: Name, carriers: &[Word]) -> Vec<RaisedDoubt> {
    let mut words = carriers.to_vec();
    for outline in db.lookup(ForeignKey::Carrier(&name)).iter().filter_map(|&file| outline(db, file)) {
        let from = &outline.carriers[outline.carriers.partition_point(|(carried, _)| *carried < name)..];
        words.extend(from.iter().take_while(|(carried, _)| *carried == name).map(|(_, member)| Word::new(member)));
    }
    let mut raised = Vec::new();
    for word in words {
        for &file in db.lookup(ForeignKey::Function(word)) {
            let functions = outline(db, file).into_iter().flat_map(|outline| &outline.functions);
            raised.extend(functions.filter(|it| Word::new(&it.name) == word).map(|&doubt| RaisedDoubt { doubt, file }));
        }
    }
    raised
}

fn outline(db: &dyn Db, file: File) -> Option<&ForeignOutline> {
    if file.is_source(db) { None } else { file.outline(db).get() }
}

#[derive(Hash)]
enum ForeignKey<'a> {
    /// The file has a function in a context of this name.
    Function(Word),
    AnyFunction,
    /// It has a member that can give a function this type.
    Carrier(&'a str),
    Pattern,
}

impl PrivateKey for ForeignKey<'_> {
    const PUBLISHER: Publisher = Publisher::Foreign;
}
