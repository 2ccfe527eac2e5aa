//! Collects what the readers find in one text, each doubt with the first place that raised it.

use devirt_model::{Cause, ClassPattern, Doubt, Effects, ForeignOutline, ForeignReading, Name, Span, identifiers};
use rustc_hash::{FxHashMap, FxHashSet};

/// Longer words are data, such as a picture in Base64.
const MAX_WORD_BYTES: usize = 200;

/// Every `&str` that it is given as a place is a part of its text.
pub struct Notes<'a> {
    text: &'a str,
    doubts: FxHashMap<Doubt, Span>,
    /// With an empty name where a doubt was raised by a simple name.
    spellings: FxHashSet<(Doubt, Name)>,
    /// Those whose accessors are noted already.
    properties: FxHashSet<Name>,
    functions: FxHashMap<Doubt, Span>,
    carriers: FxHashSet<(Name, Name)>,
    patterns: Vec<(ClassPattern, Span)>,
}

impl<'a> Notes<'a> {
    pub fn new(text: &'a str) -> Self {
        let (doubts, spellings, properties, functions, carriers, patterns) = Default::default();
        Self { text, doubts, spellings, properties, functions, carriers, patterns }
    }

    /// About all that has this simple name.
    pub fn doubt(&mut self, word: &str, effects: Effects, cause: Cause) {
        self.add(word, Name::default(), effects, cause);
    }

    /// About the classes whose qualified names end as `qualified` does.
    pub fn class(&mut self, word: &str, qualified: &str, effects: Effects, cause: Cause) {
        self.add(word, Name::new(qualified), effects, cause);
    }

    pub fn words(&mut self, text: &str, effects: Effects, cause: Cause) {
        identifiers(text).for_each(|word| self.doubt(word, effects, cause));
    }

    /// Other languages write `order.total` for `order.getTotal()`.
    pub fn property(&mut self, word: &str, cause: Cause) {
        if word.len() > MAX_WORD_BYTES || !self.properties.insert(Name::new(word)) {
            return;
        }
        self.doubt(word, Effects::CALL | Effects::WRITE, cause);
        let span = self.span_of(word);
        for accessor in accessors(word) {
            self.doubts.entry(Doubt::new(Name::new(&accessor), Effects::CALL, cause)).or_insert(span);
        }
    }

    pub fn properties(&mut self, text: &str, cause: Cause) {
        let words = identifiers(text).flat_map(|word| word.split('$'));
        words.filter(|word| !word.is_empty()).for_each(|word| self.property(word, cause));
    }

    /// The language calls it without its name being written, as Kotlin calls `get` for `a[i]`.
    pub fn implied_call(&mut self, name: &str, cause: Cause) {
        self.doubts.entry(Doubt::new(Name::new(name), Effects::CALL, cause)).or_default();
    }

    /// A function may be converted to a type that this word names, takes or holds.
    pub fn function_for(&mut self, word: &str, cause: Cause) {
        let span = self.span_of(word);
        let [_, setter, _] = accessors(word);
        for name in [&setter, word] {
            self.functions.entry(Doubt::new(Name::new(name), Effects::EXTEND, cause)).or_insert(span);
        }
    }

    /// The file declares `member` with `class` among its types.
    pub fn carrier(&mut self, class: &str, member: &str) {
        self.carriers.insert((Name::new(class), Name::new(member)));
    }

    pub fn pattern(&mut self, place: &str, pattern: ClassPattern) {
        self.patterns.push((pattern, self.span_of(place)));
    }

    pub fn finish(self) -> ForeignReading {
        let is_qualified = |(doubt, _): &&(Doubt, Name)| !self.spellings.contains(&(*doubt, Name::default()));
        let outline = ForeignOutline {
            spellings: sorted(self.spellings.iter().filter(is_qualified).copied()),
            functions: sorted(self.functions.keys().copied()),
            carriers: sorted(self.carriers),
            patterns: self.patterns.iter().map(|(pattern, _)| *pattern).collect(),
        };
        let doubts = sorted(self.doubts.keys().copied());
        let of_patterns = self.patterns.iter().map(|(pattern, span)| (pattern.doubt, *span));
        let places = sorted(self.doubts.into_iter().chain(self.functions).chain(of_patterns));
        ForeignReading { doubts, outline, places }
    }

    fn add(&mut self, word: &str, spelling: Name, effects: Effects, cause: Cause) {
        if word.is_empty() || word.len() > MAX_WORD_BYTES {
            return;
        }
        let (doubt, span) = (Doubt::new(Name::new(word), effects, cause), self.span_of(word));
        self.doubts.entry(doubt).or_insert(span);
        self.spellings.insert((doubt, spelling));
    }

    fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        if start < self.text.len() { Span::from(start..start + part.len()) } else { Span::default() }
    }
}

/// The getter, the setter, and the getter of a truth value. Kotlin's `isEmpty` has the setter `setEmpty`.
fn accessors(property: &str) -> [String; 3] {
    let is_question = |rest: &&str| rest.starts_with(char::is_uppercase);
    let mut letters = property.strip_prefix("is").filter(is_question).unwrap_or(property).chars();
    let capitalized = String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters));
    ["get", "set", "is"].map(|prefix| format!("{prefix}{capitalized}"))
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items
}
