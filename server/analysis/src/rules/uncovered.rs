//! What `unused-virtual` will report once some methods are deleted, found without analysing the project again.

use devirt_model::{BodyId, Callee, Deleted, File, MethodId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Checked, unused_virtual};
use crate::dispatch::family;
use crate::{Analysis, Finding};

pub(crate) struct Uncovered<'a> {
    analysis: Analysis<'a>,
    /// The files whose findings are wanted.
    files: FxHashSet<File>,
    checked: FxHashMap<File, Checked<'a>>,
}

impl<'a> Uncovered<'a> {
    pub(crate) fn new(analysis: Analysis<'a>, files: &[File]) -> Self {
        Self { analysis, files: files.iter().copied().collect(), checked: FxHashMap::default() }
    }

    /// Of the families that these bodies, which are among the `deleted`, were the last to call.
    pub(crate) fn by(&mut self, bodies: &[BodyId], deleted: &Deleted) -> Vec<Finding> {
        let db = self.analysis.db;
        let callees = bodies.iter().flat_map(|body| &body.get(db).calls).filter_map(|call| match &call.callee {
            Callee::Virtual(callee) => Some(callee.method),
            Callee::Method(method) if method.get(db).is_virtual => Some(*method),
            _ => None,
        });
        let families =
            callees.filter(|method| !deleted.methods.contains(method)).filter_map(|method| family(db, method));
        let mut seen = FxHashSet::default();
        let roots = families.flat_map(|family| &family.roots).filter(|root| seen.insert(**root));
        roots.filter_map(|&root| self.finding(root, deleted)).collect()
    }

    fn finding(&mut self, root: MethodId, deleted: &Deleted) -> Option<Finding> {
        let analysis = self.analysis;
        let file = root.class.file(analysis.db).filter(|file| self.files.contains(file))?;
        let checked = self.checked.entry(file).or_insert_with(|| Checked::new(analysis, file));
        let finding = unused_virtual::finding(checked, root, deleted)?;
        analysis.reported(checked, vec![finding]).pop()
    }
}
