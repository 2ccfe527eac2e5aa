//! Why a call has its verdict, and why a class or a method cannot be final: for `explain` and the hover.

mod call;
mod declaration;

use devirt_model::{ClassId, Db, File, Location, Span};
use rustc_hash::FxHashSet;

use crate::hierarchy::children;
use crate::wording::{class_text, counted};
use crate::{Analysis, Depth, Site};

/// Names from the source stand between backticks in all its texts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// Of the name that is explained.
    pub location: Location,
    pub title: String,
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub heading: &'static str,
    pub lines: Vec<Line>,
}

/// An item of a list. Deeper ones that follow it are its children.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub depth: usize,
    pub text: String,
    pub location: Option<Location>,
}

impl Line {
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self::at(text, None)
    }

    pub(crate) fn at(text: impl Into<String>, location: Option<Location>) -> Self {
        Self { depth: 0, text: text.into(), location }
    }
}

impl Analysis<'_> {
    /// For each class, virtual method and site whose name overlaps the range, in the order of the text.
    pub fn explain(&self, range: Location) -> Vec<Explanation> {
        let is_in_range = |name: Location| name.span.overlaps(range.span);
        let classes = range.file.semantics(self.db).classes(self.db, range.file).into_iter();
        let classes = classes.filter_map(|class| Some((class, class.declaration(self.db)?.name)));
        let classes = classes.filter(|(_, name)| name.file == range.file && is_in_range(*name));
        let methods =
            self.virtual_methods_and_definitions(range.file).into_iter().filter(|(_, each)| is_in_range(each.name));
        let sites = self.sites_within(range, Depth::Full).into_iter().filter(|site| is_in_range(site.location));
        let mut all: Vec<Explanation> =
            classes.map(|(class, name)| declaration::of_class(self.db, class, name)).collect();
        all.extend(methods.map(|(method, declaration)| declaration::of_method(self.db, method, declaration.name)));
        all.extend(sites.map(|site| call::explain(self.db, &site)));
        for explanation in &mut all {
            explanation.sections.retain(|section| !section.lines.is_empty());
        }
        all.sort_by_key(|explanation| explanation.location.span);
        all
    }

    /// What [`Self::explain`] says of a site, less its targets and its hierarchy.
    pub fn reasoning(&self, site: &Site) -> Vec<Section> {
        call::reasoning(self.db, site).into_iter().filter(|section| !section.lines.is_empty()).collect()
    }

    /// Whether a class can be final, and why. `None` for a library's.
    pub fn explain_class(&self, class: ClassId) -> Option<Explanation> {
        Some(declaration::of_class(self.db, class, class.declaration(self.db)?.name))
    }

    /// For a line, counted from 1.
    pub fn explain_line(&self, file: File, line: u32) -> Vec<Explanation> {
        let span = file.lines(self.db).span_of(line.saturating_sub(1));
        let mut all = self.explain(Location { file, span: Span::new(span.start, span.end.max(span.start + 1) - 1) });
        all.retain(|explanation| explanation.location.line(self.db) == line);
        all
    }
}

/// The classes below `root` as a tree, each with what `remark` says of it.
fn tree(db: &dyn Db, root: ClassId, remark: impl Fn(ClassId) -> Option<String>) -> Section {
    const MAX_LINES: usize = 24;
    let (mut lines, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![(root, 0)]);
    while let Some((class, depth)) = pending.pop() {
        if !seen.insert(class) {
            continue;
        }
        if seen.len() <= MAX_LINES {
            let text = class_text(db, class) + &remark(class).map(|remark| format!(": {remark}")).unwrap_or_default();
            lines.push(Line { depth, text, location: class.declaration(db).map(|each| each.name) });
        }
        pending.extend(children(db, class).classes.iter().rev().map(|&child| (child, depth + 1)));
    }
    if seen.len() > MAX_LINES {
        lines.push(Line::new(format!("and {}", counted(seen.len() - MAX_LINES, "more class"))));
    }
    Section { heading: "Hierarchy", lines }
}
