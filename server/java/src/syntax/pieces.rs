//! Parses compact text a statement or a member at a time, each with its braces emptied: `if(a.a()){}else{}`.
//!
//! Most such pieces have been seen before, so each thread parses one once and remembers its nodes. Put together, they
//! are the nodes that tree-sitter gives for the whole text.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::LazyLock;

use devirt_model::Span;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::grammar::{self, Entry, MAX_DEPTH};

const MAX_REMEMBERED: usize = 1 << 15;
/// A longer piece seldom comes again.
const MAX_REMEMBERED_BYTES: usize = 160;

/// What a pair of braces holds.
struct Braces {
    /// The name of its node in the grammar.
    node: &'static str,
    /// The least text around a piece that makes it a program.
    around: [&'static str; 2],
    cuts: Cuts,
}

/// Where the text between braces is cut into pieces.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cuts {
    /// After each statement or member.
    Statements,
    Cases,
    Nowhere,
}

const PROGRAM: Braces = Braces { node: "program", around: ["", ""], cuts: Cuts::Nowhere };
const BRACES: [Braces; 8] = [
    Braces { node: "block", around: ["{", "}"], cuts: Cuts::Statements },
    Braces { node: "constructor_body", around: ["class a{a(){", "}}"], cuts: Cuts::Statements },
    Braces { node: "class_body", around: ["class a{", "}"], cuts: Cuts::Statements },
    Braces { node: "interface_body", around: ["interface a{", "}"], cuts: Cuts::Statements },
    Braces { node: "annotation_type_body", around: ["@interface a{", "}"], cuts: Cuts::Statements },
    Braces { node: "switch_block", around: ["switch(a){", "}"], cuts: Cuts::Cases },
    Braces { node: "enum_body", around: ["enum a{", "}"], cuts: Cuts::Nowhere },
    Braces { node: "array_initializer", around: ["int a={", "};"], cuts: Cuts::Nowhere },
];

/// By [`Entry::symbol`].
static BRACES_OF_SYMBOL: LazyLock<Vec<Option<&Braces>>> = LazyLock::new(|| {
    let language = tree_sitter::Language::from(tree_sitter_java::LANGUAGE);
    let of_symbol = |symbol| BRACES.iter().find(|braces| language.node_kind_for_id(symbol) == Some(braces.node));
    (0..language.node_kind_count() as u16).map(of_symbol).collect()
});

/// The nodes of each piece, by the piece with the text around it. A program has only empty braces and no piece is
/// empty, so those of different [`Braces`] differ.
type Memory = FxHashMap<Box<str>, Rc<[Entry]>>;

thread_local!(static MEMORY: RefCell<Memory> = RefCell::default());

/// `None` where a piece has an error or lies too deep. In `text` every bracket and semicolon is one of the code's.
pub fn parse(text: &str) -> Option<Vec<Entry>> {
    MEMORY.with_borrow_mut(|memory| {
        let entries = Vec::with_capacity(text.len());
        let mut assembly = Assembly { text, closers: closers(text)?, memory, piece: String::new(), entries };
        assembly.add_piece(0..text.len(), &PROGRAM, 0)?;
        Some(assembly.entries)
    })
}

/// For each `{` and `(`, by its offset, the offset of its partner.
fn closers(text: &str) -> Option<Vec<u32>> {
    let (mut closers, mut open) = (vec![0; text.len()], Vec::new());
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'{' | b'(' => open.push(at),
            b'}' | b')' => {
                let opener = open.pop().filter(|&opener| (text.as_bytes()[opener] == b'{') == (byte == b'}'))?;
                closers[opener] = at as u32;
            }
            _ => {}
        }
    }
    open.is_empty().then_some(closers)
}

struct Assembly<'a> {
    text: &'a str,
    closers: Vec<u32>,
    memory: &'a mut Memory,
    /// The one that is being looked up.
    piece: String,
    entries: Vec<Entry>,
}

/// Where a piece has `{}`, and how much text is left out of it up to there.
type Holes = SmallVec<[(u32, u32); 4]>;

impl Assembly<'_> {
    fn add_contents(&mut self, mut contents: Range<usize>, braces: &Braces, depth: usize) -> Option<()> {
        while !contents.is_empty() {
            let end = self.end_of_piece(contents.clone(), braces.cuts);
            self.add_piece(contents.start..end, braces, depth)?;
            contents.start = end;
        }
        Some(())
    }

    fn end_of_piece(&self, range: Range<usize>, cuts: Cuts) -> usize {
        let (bytes, mut at) = (self.text.as_bytes(), range.start);
        while at < range.end && cuts != Cuts::Nowhere {
            let last = if matches!(bytes[at], b'{' | b'(') { self.closers[at] as usize } else { at };
            at = last + 1;
            if matches!(bytes[last], b';' | b'}') && starts_piece(&self.text[at..range.end], cuts) {
                return at;
            }
        }
        range.end
    }

    fn add_piece(&mut self, range: Range<usize>, braces: &Braces, depth: usize) -> Option<()> {
        let holes = self.write_piece(range.clone(), braces);
        let nodes = self.nodes_of_piece(braces)?;
        let in_text = |offset: u32| {
            let left_out = holes[..holes.partition_point(|&(hole, _)| hole + 1 < offset)].last();
            range.start as u32 + offset + left_out.map_or(0, |&(_, length)| length) - braces.around[0].len() as u32
        };
        // Each by its index among the entries and its end among the nodes.
        let mut open = SmallVec::<[(usize, u32); 16]>::new();
        let mut filled = 0;
        // The node of the braces themselves is among those of the piece around them.
        for (index, node) in (0..).zip(nodes.iter()).skip(usize::from(depth > 0)) {
            let span = Span::new(in_text(node.span.start), in_text(node.span.end));
            open.push((self.entries.len(), node.past_descendants));
            self.entries.push(Entry { span, ..*node });
            if depth + open.len() > MAX_DEPTH {
                return None;
            }
            if let Some(inner) = BRACES_OF_SYMBOL[node.symbol as usize] {
                self.add_contents(span.start as usize + 1..span.end as usize - 1, inner, depth + open.len())?;
                filled += 1;
            }
            while let Some(&(ended, _)) = open.last().filter(|&&(_, end)| end == index + 1) {
                self.entries[ended].past_descendants = self.entries.len() as u32;
                open.pop();
            }
        }
        (filled == holes.len()).then_some(())
    }

    fn write_piece(&mut self, range: Range<usize>, braces: &Braces) -> Holes {
        let (mut holes, mut from, mut left_out) = (Holes::new(), range.start, 0);
        self.piece.clear();
        self.piece.push_str(braces.around[0]);
        while let Some(length) = self.text[from..range.end].find('{') {
            let (opener, closer) = (from + length, self.closers[from + length] as usize);
            self.piece.push_str(&self.text[from..=opener]);
            left_out += (closer - opener - 1) as u32;
            holes.push((self.piece.len() as u32 - 1, left_out));
            from = closer;
        }
        self.piece.push_str(&self.text[from..range.end]);
        self.piece.push_str(braces.around[1]);
        holes
    }

    /// The first is that of the braces around it.
    fn nodes_of_piece(&mut self, braces: &Braces) -> Option<Rc<[Entry]>> {
        if let Some(known) = self.memory.get(self.piece.as_str()) {
            return Some(known.clone());
        }
        let tree = grammar::parse(&self.piece).filter(|tree| !tree.root_node().has_error())?;
        let root = match braces.around {
            ["", ""] => tree.root_node(),
            [before, after] => {
                tree.root_node().descendant_for_byte_range(before.len() - 1, self.piece.len() - after.len() + 1)?
            }
        };
        if root.kind() != braces.node {
            return None;
        }
        let nodes: Rc<[Entry]> = grammar::flatten(root)?.into();
        if self.memory.len() >= MAX_REMEMBERED {
            self.memory.clear();
        }
        if self.piece.len() <= MAX_REMEMBERED_BYTES {
            self.memory.insert(self.piece.as_str().into(), nodes.clone());
        }
        Some(nodes)
    }
}

/// Whether the text after a `;` or a `}` surely starts something of its own.
fn starts_piece(text: &str, cuts: Cuts) -> bool {
    let word = &text[..text.bytes().take_while(u8::is_ascii_alphabetic).count()];
    match cuts {
        Cuts::Statements => !matches!(word, "" | "else" | "while" | "catch" | "finally" | "instanceof"),
        Cuts::Cases => matches!(word, "case" | "default"),
        Cuts::Nowhere => false,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const SIMPLE: [&str; 8] =
        ["a();", "a a=a.a(1);", "return a;", "a<a>a=new a<>();", "int[][]a={{1},{}};", ";", "{}", "a:break a;"];
    /// Each `@` is a statement.
    const COMPOUND: [&str; 14] = [
        "{@@@}",
        "if(a)@",
        "if(a){@}else @",
        "do{@}while(a);",
        "do a();while(a);while(a){@}",
        "for(int a=1;a<1;a++){@@}",
        "try(a a=a();a a=a()){@}catch(a a){@}finally{@}",
        "switch(a){case 1:case a:@@default:@}a();",
        "a=switch(a){case a->{@}case a a when a->a;default->1;};",
        "a(a->{@@},()->{});",
        "a=new a(){int a;a a(){@}}instanceof a;",
        "class a{a(){super();@}{@}int[]a={1};a a(){@}}",
        "enum a{a,a{a a(){@}};a a(){@}}",
        "interface a{int a=1;a a();default a a(){@}record a(a a){a{@}}}",
    ];

    fn statements() -> impl Strategy<Value = String> {
        prop::sample::select(&SIMPLE[..]).prop_map(String::from).prop_recursive(4, 40, 3, |inner| {
            (prop::sample::select(&COMPOUND[..]), prop::collection::vec(inner, 3))
                .prop_map(|(form, parts)| parts.iter().fold(form.to_owned(), |text, part| text.replacen('@', part, 1)))
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_pieces_make_the_tree_of_the_whole(statements in prop::collection::vec(statements(), 1..4)) {
            let text = format!("{{{}}}", statements.concat());
            let whole = grammar::parse(&text).unwrap();
            prop_assert!(!whole.root_node().has_error());
            prop_assert_eq!(parse(&text), grammar::flatten(whole.root_node()));
        }
    }

    #[test]
    fn an_error_in_any_piece_gives_nothing() {
        for text in ["{a();if(a){a=;}}", "{a(;}", "{a()", "{a();}}", "class a{a a(){a a a;}}", "{else a();}"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
