//! Making a call cheaper under HotSpot, which inlines for the two classes that it sees most.

mod cases;
mod pollution;

use devirt_model::Db;

use super::advice::{Advice, alternatives, field_for_getter};
use super::tactics::{Cases, Tactics};
use super::targets::Target;
use crate::Site;
use crate::compilers::hotspot::{GUARD_LIMIT, always_inlines};
use crate::wording::class_text;

pub(super) struct HotSpot;

impl Tactics for HotSpot {
    fn presumes_inlined(&self, db: &dyn Db, site: &Site) -> bool {
        always_inlines(db, site)
    }

    fn inlined_text(&self) -> &'static str {
        "HotSpot inlines it"
    }

    fn cause(&self, db: &dyn Db, site: &Site, targets: &[Target]) -> String {
        let classes: usize = targets.iter().map(|target| target.classes.len().max(1)).sum();
        let refusal = site.observed.as_ref().and_then(|observed| observed.refusal);
        match refusal.filter(|reason| !reason.contains("virtual call") && !reason.contains("no static binding")) {
            Some(reason) => format!("HotSpot did not inline it: `{reason}`"),
            None if always_inlines(db, site) => "HotSpot knows its target, but did not inline it".to_owned(),
            None if classes > GUARD_LIMIT => {
                format!("{classes} classes can arrive, and HotSpot inlines for {GUARD_LIMIT} at most")
            }
            None => {
                "HotSpot did not inline it: the target is large, or other classes came while it warmed up".to_owned()
            }
        }
    }

    fn pollution(&self, db: &dyn Db, site: &Site) -> Option<String> {
        pollution::text(db, site)
    }

    fn gains_from_final(&self, _: &dyn Db, _: &Site, _: &[Target]) -> bool {
        false
    }

    fn hoists_tests(&self) -> bool {
        true
    }

    fn cases(&self, db: &dyn Db, site: &Site, targets: &[Target]) -> Option<Cases> {
        cases::declaring_classes(db, site, targets)
    }

    fn specific_advice(&self, db: &dyn Db, site: &Site, _: &[Target]) -> Option<Advice> {
        let name = site.name;
        field_for_getter(db, site, format!("final T {name}() {{ return {name}; }}")).or_else(|| sealed_switch(db, site))
    }

    fn general_advice(&self, _: &dyn Db, _: &Site) -> String {
        "move the loop into the method, so that one call does the work of many, or sort the objects by class and give \
         each class a loop of its own"
            .to_owned()
    }
}

fn sealed_switch(db: &dyn Db, site: &Site) -> Option<Advice> {
    let (names, name) = (alternatives(db, site)?, site.name);
    let text = format!(
        "make {} `sealed` and `switch` on a field that tells its kind, so that each class gets a call of its own",
        class_text(db, site.receiver?)
    );
    let first = names.first()?;
    Some((text, Some(format!("switch (it.kind) {{ case {} -> (({first}) it).{name}(…); … }}", first.to_uppercase()))))
}
