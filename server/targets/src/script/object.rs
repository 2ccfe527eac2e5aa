//! The values of a script.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::parser::Block;
use crate::scopes::Mergeable;
use crate::value::{self, EXTERNAL_TEXT, UNKNOWN_TEXT};

const MAX_WEIGHT: usize = 100_000;
const MAX_DEPTH: usize = 24;

#[derive(Clone)]
pub enum Object {
    None,
    /// `None` where it depends on the configuration.
    Truth(Option<bool>),
    Number(i64),
    /// As [`crate::value`] has it. A target is its name, and a file its absolute path.
    Text(Rc<str>),
    List(Rc<Items>),
    /// Its items are lists of a key and a value. A struct is one too.
    Dictionary(Rc<Items>),
    Function(Rc<Function>),
    /// A function or a module of the build tool's, or of another package's.
    Builtin(Rc<str>),
}

pub struct Items {
    pub all: Vec<Object>,
    /// Else any of them may be missing.
    pub is_exact: bool,
    weight: usize,
    depth: usize,
}

pub struct Function {
    /// Each with its default. One that collects the rest starts with `*` or `**`.
    pub parameters: Vec<(String, Object)>,
    pub body: Block,
    /// The file whose names it sees.
    pub module: Rc<str>,
}

pub type Names = FxHashMap<Rc<str>, Object>;

impl Object {
    pub fn unknown() -> Self {
        Self::text(UNKNOWN_TEXT)
    }

    pub fn external() -> Self {
        Self::text(EXTERNAL_TEXT)
    }

    pub fn text(text: &str) -> Self {
        Self::Text(if text.len() > value::MAX_BYTES { UNKNOWN_TEXT } else { text }.into())
    }

    pub fn list(all: Vec<Self>, is_exact: bool) -> Self {
        Items::new(all, is_exact).map_or_else(Self::unknown, Self::List)
    }

    pub fn texts(list: &str) -> Self {
        Self::list(value::items(list).map(Self::text).collect(), value::is_exact(list))
    }

    /// Of two entries with one key the later counts.
    pub fn dictionary(entries: impl IntoIterator<Item = (String, Self)>, is_exact: bool) -> Self {
        let (mut positions, mut all) = (FxHashMap::default(), Vec::new());
        for (key, value) in entries {
            let entry = Self::list(vec![Self::text(&key), value], true);
            match positions.get(&key) {
                Some(&at) if is_exact => all[at] = entry,
                _ => {
                    positions.insert(key, all.len());
                    all.push(entry);
                }
            }
        }
        Items::new(all, is_exact).map_or_else(Self::unknown, Self::Dictionary)
    }

    pub fn entries(&self) -> Vec<(String, Self)> {
        let (Self::Dictionary(items) | Self::List(items)) = self else { return Vec::new() };
        let entry = |item: &Self| match item {
            Self::List(pair) if pair.all.len() == 2 => Some((pair.all[0].flat(), pair.all[1].clone())),
            _ => None,
        };
        items.all.iter().filter_map(entry).collect()
    }

    pub fn is_exact(&self) -> bool {
        match self {
            Self::List(items) | Self::Dictionary(items) => items.is_exact,
            Self::Text(text) => value::is_exact(text),
            Self::Truth(truth) => truth.is_some(),
            Self::Builtin(_) => false,
            _ => true,
        }
    }

    /// All the texts in it, as a list.
    pub fn flat(&self) -> String {
        match self {
            Self::Text(text) => text.to_string(),
            Self::Number(number) => number.to_string(),
            Self::List(items) => value::list(items.all.iter().map(Self::flat)),
            Self::Dictionary(_) => value::list(self.entries().iter().map(|(_, value)| value.flat())),
            Self::Truth(_) | Self::Builtin(_) => EXTERNAL_TEXT.to_owned(),
            Self::None | Self::Function(_) => String::new(),
        }
    }

    /// What stands for something that is worked out from it in a way that is not followed.
    pub fn blurred(&self) -> Self {
        Self::text(value::blur(&self.flat()))
    }

    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::None => Some(false),
            Self::Truth(truth) => *truth,
            Self::Number(number) => Some(*number != 0),
            Self::Text(text) => value::decide(text, |each| Some(!each.is_empty())),
            Self::List(items) | Self::Dictionary(items) => items.is_exact.then_some(!items.all.is_empty()),
            Self::Function(_) | Self::Builtin(_) => None,
        }
    }

    pub fn equals(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            (Self::Text(one), Self::Text(other)) => {
                value::decide(one, |one| value::decide(other, |other| Some(one == other)))
            }
            (Self::Number(one), Self::Number(other)) => Some(one == other),
            (Self::Truth(one), Self::Truth(other)) => Some((*one)? == (*other)?),
            (Self::None, Self::None) => Some(true),
            (Self::None, other) | (other, Self::None) if other.is_exact() => Some(false),
            _ => None,
        }
    }

    pub fn either(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Text(one), Self::Text(other)) => Self::text(&value::either(one, other)),
            (Self::Truth(one), Self::Truth(other)) => Self::Truth(one.filter(|_| one == other)),
            (Self::List(one), Self::List(other)) | (Self::Dictionary(one), Self::Dictionary(other))
                if Rc::ptr_eq(one, other) =>
            {
                self.clone()
            }
            (Self::Dictionary(one), Self::Dictionary(other)) => {
                Items::new(union(&one.all, &other.all), false).map_or_else(Self::unknown, Self::Dictionary)
            }
            (Self::List(_), _) | (_, Self::List(_)) => Self::list(union(self.as_items(), other.as_items()), false),
            _ if self.equals(other) == Some(true) => self.clone(),
            (Self::Function(_) | Self::Builtin(_) | Self::Dictionary(_), _) => self.clone(),
            (_, Self::Function(_) | Self::Builtin(_) | Self::Dictionary(_)) => other.clone(),
            _ => Self::text(&value::either(&value::either(&self.flat(), &other.flat()), EXTERNAL_TEXT)),
        }
    }

    pub fn any_of(objects: impl IntoIterator<Item = Self>) -> Option<Self> {
        objects.into_iter().reduce(|one, other| one.either(&other))
    }

    /// What is no list is a list of itself.
    pub fn as_items(&self) -> &[Self] {
        match self {
            Self::List(items) => &items.all,
            Self::None => &[],
            other => std::slice::from_ref(other),
        }
    }

    fn size(&self) -> (usize, usize) {
        match self {
            Self::List(items) | Self::Dictionary(items) => (items.weight, items.depth),
            Self::Text(text) => (1 + text.len() / 64, 0),
            _ => (1, 0),
        }
    }
}

fn union(one: &[Object], other: &[Object]) -> Vec<Object> {
    let mut seen = rustc_hash::FxHashSet::default();
    one.iter().chain(other).filter(|item| seen.insert(item.flat())).cloned().collect()
}

impl Items {
    /// `None` past the limits.
    fn new(all: Vec<Object>, is_exact: bool) -> Option<Rc<Self>> {
        let weight = all.iter().map(|item| item.size().0).sum::<usize>() + 1;
        let depth = all.iter().map(|item| item.size().1).max().unwrap_or(0) + 1;
        (weight <= MAX_WEIGHT && depth <= MAX_DEPTH).then(|| Rc::new(Self { all, is_exact, weight, depth }))
    }
}

impl Mergeable for Object {
    /// A variable that is read where it is not set is an error, so only the other way counts.
    fn merge(one: Option<&Self>, other: Option<&Self>) -> Option<Self> {
        Self::any_of(one.into_iter().chain(other).cloned())
    }

    fn weight(&self) -> usize {
        self.size().0 / 8
    }
}
