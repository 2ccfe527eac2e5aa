//! The places of a dead override family other than that of its finding, which the editor fades too.

use std::rc::Rc;

use devirt_model::{File, MethodId};
use rustc_hash::FxHashMap;

use crate::rules::unused_virtual::{RULE, dead_family};
use crate::usage::Usage;
use crate::wording::method_text;
use crate::{Analysis, Finding, Level, Related};

/// An override, or a definition outside its class.
pub struct DeadMember {
    /// A hint at the member, so that a list of problems has each family once.
    pub hint: Finding,
    /// That of the family, which may be in another file.
    pub finding: Rc<Finding>,
}

impl Analysis<'_> {
    /// None of a family whose finding is silenced or accepted. They depend on the whole project.
    pub fn dead_members(&self, file: File) -> Vec<DeadMember> {
        let db = self.db;
        if !self.context.reports(db, file) || !self.context.rules.has(&RULE) {
            return Vec::new();
        }
        let mut findings_by_file: FxHashMap<File, Vec<Finding>> = FxHashMap::default();
        let mut finding_of = |root: &MethodId| {
            let home = root.declaration(db)?.name.file;
            let findings = findings_by_file.entry(home).or_insert_with(|| self.findings(home));
            findings.iter().find(|finding| finding.dead_methods.contains(root)).cloned()
        };
        let (usage, mut members) = (Usage::of(db), Vec::new());
        let mut by_member: FxHashMap<MethodId, Option<Rc<Finding>>> = FxHashMap::default();
        for (method, place) in self.virtual_methods_and_definitions(file) {
            if method.get(db).overrides.is_empty() && method.declaration(db) == Some(place) {
                continue;
            }
            if !by_member.contains_key(&method) {
                let Some(family) = dead_family(db, &usage, method) else { continue };
                let finding = family.roots.iter().find_map(&mut finding_of).map(Rc::new);
                by_member.extend(family.members.iter().map(|&member| (member, finding.clone())));
            }
            let Some(finding) = by_member.get(&method).cloned().flatten() else { continue };
            let message = format!("{} is dead: {}", method_text(db, method), finding.message);
            let related =
                vec![Related { location: finding.location, message: "the family is reported here".to_owned() }];
            let hint = Finding::new(&RULE, place.name, method.qualified_name(db), message);
            let hint = Finding { level: Level::Hint, related, dead_methods: vec![method], ..hint };
            members.push(DeadMember { hint, finding });
        }
        members
    }
}
