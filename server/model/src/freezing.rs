//! A database that will never be written again, for the commands that run once.
//!
//! salsa records no dependency on an input that cannot change, which spares time and much of the memory.

use salsa::{Durability, Setter};

use crate::{Content, Data, Database, File};

impl Database {
    /// Any later [`Self::apply`] panics.
    pub fn freeze(&mut self) {
        self.shared_mut().index.freeze();
        for file in Vec::from_iter(self.as_db().files()) {
            self.freeze_file(file);
        }
    }

    fn freeze_file(&mut self, file: File) {
        const FOREVER: Durability = Durability::NEVER_CHANGE;
        let (kind, origin, surface, build) = (file.kind(self), file.origin(self), file.surface(self), file.build(self));
        file.set_kind(self).with_durability(FOREVER).to(kind);
        file.set_origin(self).with_durability(FOREVER).to(origin);
        file.set_surface(self).with_durability(FOREVER).to(surface);
        file.set_build(self).with_durability(FOREVER).to(build);
        // A setter gives the old value back, which saves a copy.
        let directives = file.set_directives(self).to(Data::default());
        file.set_directives(self).with_durability(FOREVER).to(directives);
        let outline = file.set_outline(self).to(Data::default());
        file.set_outline(self).with_durability(FOREVER).to(outline);
        let doubts = file.set_hierarchy_doubts(self).to(Vec::new());
        file.set_hierarchy_doubts(self).with_durability(FOREVER).to(doubts);
        let content = file.set_content(self).to(Content::default());
        file.set_content(self).with_durability(FOREVER).to(content);
    }
}
