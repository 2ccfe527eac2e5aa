//! The names of functions, as linkers, compilers and profilers print them.

use devirt_model::{Name, is_identifier_char};

/// A function by its names. Overloads are alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Function {
    /// Without template arguments or anonymous namespaces: `geo::Circle`. In Java the binary name, `geo.Shapes$1`.
    pub class: Name,
    /// As declared: `area`, `~Circle`, `operator()`.
    pub name: Name,
}

/// What tells overloads apart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    pub parameters: Vec<String>,
    pub is_const: bool,
}

impl Function {
    /// Takes `_ZNK3geo6Circle4areaEv`, `virtual int geo::Circle::area() const` and a thunk to either.
    pub fn parse(text: &str) -> Option<(Self, Signature)> {
        // GCC calls a thunk `virtual int Square::_ZThn16_NK6Square4areaEv() const`.
        let mangled =
            text.split(|next| !is_identifier_char(next)).find(|word| word.starts_with("_Z") || word.starts_with("__Z"));
        match mangled {
            Some(mangled) => Self::parse_readable(&demangled(mangled)?),
            None => Self::parse_readable(text),
        }
    }

    /// Also takes what profilers print: `geo::Circle::area`, `main`, `draw.constprop.0`.
    pub fn of_native_frame(text: &str) -> Option<Self> {
        let text = text.split(" [clone ").next()?.split(['.', '@']).next().filter(|text| !text.starts_with('['))?;
        let unqualified = text.trim_end_matches(['&', ' ']).trim_end_matches(" volatile").trim_end_matches(" const");
        let has_parameters = unqualified.ends_with(')') && !text.ends_with("operator()");
        let parsed = if has_parameters { Self::parse(text) } else { Self::parse(&format!("{text}()")) };
        parsed.map(|(function, _)| function)
    }

    /// Takes `geo/Circle.area`, `int geo.Circle.area()` and `geo/Circle:::area`, and no name of C++.
    pub fn of_java_frame(text: &str) -> Option<Self> {
        const CLONES: [&str; 6] = ["constprop", "isra", "part", "cold", "llvm", "lto_priv"];
        let path = text.split('(').next()?.rsplit(' ').next()?;
        let (class, name) = path.rsplit_once(":::").or_else(|| path.rsplit_once('.'))?;
        let is_clone = path.split('.').skip(1).any(|part| CLONES.contains(&part)) && !path.contains('/');
        (!class.contains("::") && !is_clone).then(|| Self::of_java(class, Name::new(name)))
    }

    /// The JVM's own classes lose their numbers: `Main$$Lambda$14/0x7f00` is `Main$$Lambda`.
    pub fn of_java(class: &str, name: Name) -> Self {
        let class = class.find("$$Lambda").map_or(class, |at| &class[..at + "$$Lambda".len()]);
        Self { class: Name::new(&class.replace('/', ".")), name }
    }

    /// The code of Java's `lambda$run$0` is written in `run`.
    pub fn written_in(&self) -> Name {
        self.name.strip_prefix("lambda$").and_then(|rest| rest.split('$').next()).map_or(self.name, Name::new)
    }

    fn parse_readable(text: &str) -> Option<(Self, Signature)> {
        let text = text.split(" [with ").next()?.replace("(anonymous namespace)::", "").replace("{anonymous}::", "");
        let is_whole_word =
            |at: &usize| !text[..*at].ends_with(is_identifier_char) && !text[at + 8..].starts_with(is_identifier_char);
        let operator = text.match_indices("::operator").map(|(at, _)| at + 2).find(is_whole_word);
        let (path, name, rest) = match operator.filter(|at| depth_at(&text, *at) == 0) {
            Some(at) => {
                let skipped = if text[at..].starts_with("operator()") { at + 10 } else { at };
                let open = skipped + text[skipped..].find('(')?;
                (outermost(&text[..at]), text[at..open].to_owned(), &text[open..])
            }
            None => {
                // In `main()::Local::run(int)` the parameters are the last parentheses.
                let (open, _) = outer_characters(&text).filter(|(_, next)| *next == '(').last()?;
                let path = outermost(&text[..open]);
                let name = path.rsplit([':', ' ']).next()?.to_owned();
                (path[..path.len() - name.len()].to_owned(), name, &text[open..])
            }
        };
        let class = path.rsplit([' ', '*', '&']).next()?.trim_matches(':');
        Some((Self { class: Name::new(class), name: Name::new(&name) }, Signature::parse(rest)))
    }

    pub fn simple_class(&self) -> &'static str {
        self.class.as_str().rsplit("::").next().unwrap_or_default()
    }
}

impl Signature {
    /// Takes a text from its opening parenthesis on, also that of a declaration.
    pub fn parse(text: &str) -> Self {
        let inside = text.get(1..).unwrap_or_default();
        let (mut parameters, mut start) = (Vec::new(), 0);
        for (at, next) in outer_characters(inside).filter(|(_, next)| matches!(next, ',' | ')')) {
            parameters
                .extend(Some(inside[start..at].trim()).filter(|each| !matches!(*each, "" | "void")).map(str::to_owned));
            start = at + 1;
            if next == ')' {
                break;
            }
        }
        Self { parameters, is_const: inside[start..].trim_start().starts_with("const") }
    }
}

fn demangled(mangled: &str) -> Option<String> {
    // A thunk's symbol is its target's with offsets in front: `_ZThn16_N...`, `_ZTv0_n24_N...`.
    let plain = match mangled.trim_start_matches('_').strip_prefix("ZT") {
        Some(thunk) if thunk.starts_with(['h', 'v', 'c']) => {
            format!("_Z{}", thunk.trim_start_matches(|next: char| !next.is_ascii_uppercase()))
        }
        _ => mangled.to_owned(),
    };
    cpp_demangle::Symbol::new(plain.as_bytes()).ok()?.demangle().ok()
}

/// Those outside any brackets, with the outermost brackets themselves.
fn outer_characters(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0_usize;
    text.char_indices().filter(move |(_, next)| {
        let was_outside = depth == 0;
        depth = step(depth, *next);
        was_outside
    })
}

fn depth_at(text: &str, offset: usize) -> usize {
    text[..offset].chars().fold(0, step)
}

fn step(depth: usize, next: char) -> usize {
    match next {
        '(' | '<' | '[' | '{' => depth + 1,
        ')' | '>' | ']' | '}' => depth.saturating_sub(1),
        _ => depth,
    }
}

/// Without template arguments, ABI tags and the parameters of an enclosing function.
fn outermost(text: &str) -> String {
    outer_characters(text).map(|(_, next)| next).filter(|next| !"(<[{".contains(*next)).collect()
}
