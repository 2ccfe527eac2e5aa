//! The `#if` groups that are open at a place. Every branch counts, but for one that no C++ compiler ever reads.

use super::directive::{Condition, Oracle};
use crate::token::Marks;

/// Identifies a branch within a file. The text outside all groups is the default one.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BranchId(u32);

#[derive(Default)]
pub(crate) struct Conditionals {
    groups: Vec<Group>,
    branch_count: u32,
}

#[derive(Clone, Copy, Default)]
struct Group {
    first_branch: BranchId,
    /// The innermost branch that some build may skip.
    branch: BranchId,
    marks: Marks,
    is_dead: bool,
    /// A build on Linux that defines nothing skips it.
    is_opt_in: bool,
    /// Of the branches before this one.
    is_surely_taken: bool,
    is_likely_taken: bool,
    is_taken_by_default: bool,
    may_be_taken: bool,
}

impl Conditionals {
    pub fn open(&mut self, condition: Condition, is_defined: Oracle) {
        self.groups.push(Group { first_branch: BranchId(self.branch_count + 1), ..Group::default() });
        self.switch(condition, is_defined);
    }

    pub fn switch(&mut self, condition: Condition, is_defined: Oracle) {
        let Some(mut group) = self.groups.pop() else { return };
        let outer = self.innermost();
        let surely = condition.evaluate(&|name| if name == "__cplusplus" { Some(true) } else { is_defined(name) });
        let likely = surely.or_else(|| condition.evaluate(&is_defined_on_linux));
        self.branch_count += 1;
        group.is_dead = outer.is_dead || group.is_surely_taken || surely == Some(false);
        (group.branch, group.marks) = (outer.branch, outer.marks);
        if group.may_be_taken || surely.is_none() {
            group.branch = BranchId(self.branch_count);
            group.marks |= Marks::CONDITIONAL;
        }
        if group.is_likely_taken || likely == Some(false) {
            group.marks |= Marks::UNLIKELY;
        }
        let by_default = surely.or_else(|| condition.evaluate(&|name| is_defined_on_linux(name).or(Some(false))));
        group.is_opt_in = outer.is_opt_in || group.is_taken_by_default || by_default != Some(true);
        group.is_taken_by_default |= by_default != Some(false);
        group.is_surely_taken |= surely == Some(true);
        group.is_likely_taken |= likely == Some(true);
        group.may_be_taken |= surely != Some(false);
        self.groups.push(group);
    }

    /// Of the branch that has just begun.
    pub fn mark_unlikely(&mut self) {
        self.groups.last_mut().into_iter().for_each(|group| group.marks |= Marks::UNLIKELY);
    }

    pub fn is_opt_in(&self) -> bool {
        self.innermost().is_opt_in
    }

    pub fn close(&mut self) {
        self.groups.pop();
    }

    pub fn depth(&self) -> usize {
        self.groups.len()
    }

    pub fn is_dead(&self) -> bool {
        self.innermost().is_dead
    }

    pub fn marks(&self) -> Marks {
        self.innermost().marks
    }

    pub fn branch(&self) -> BranchId {
        self.innermost().branch
    }

    /// Whether every build that gets here has been through `earlier`.
    pub fn is_inside(&self, earlier: BranchId) -> bool {
        earlier == BranchId::default() || self.groups.binary_search_by_key(&earlier, |group| group.branch).is_ok()
    }

    /// Whether no build that gets here has been through `earlier`: it is in another branch of an open group.
    pub fn excludes(&self, earlier: BranchId) -> bool {
        let begun = &self.groups[..self.groups.partition_point(|group| group.first_branch <= earlier)];
        begun.last().is_some_and(|group| earlier < group.branch)
    }

    fn innermost(&self) -> Group {
        self.groups.last().copied().unwrap_or_default()
    }
}

fn is_defined_on_linux(name: &str) -> Option<bool> {
    match name {
        "__cplusplus" | "__linux__" | "__linux" | "__unix__" | "__GNUC__" | "__GLIBC__" | "__ELF__" => Some(true),
        "_WIN32" | "_WIN64" | "WIN32" | "__WIN32__" | "_WINDOWS" | "_WIN32_WCE" | "_MSC_VER" | "__MINGW32__"
        | "__MINGW64__" | "__CYGWIN__" | "__BORLANDC__" | "__WATCOMC__" | "__APPLE__" | "__MACH__" | "__OBJC__"
        | "__ANDROID__" | "__FreeBSD__" | "__NetBSD__" | "__OpenBSD__" | "__DragonFly__" | "__HAIKU__" | "__sun"
        | "_AIX" | "__hpux" | "__MVS__" | "__VMS" | "__QNX__" | "__Fuchsia__" | "__EMSCRIPTEN__" | "__CUDACC__"
        | "__ASSEMBLER__" | "Q_OS_WIN" | "Q_OS_MAC" | "Q_MOC_RUN" | "SWIG" | "DOXYGEN" => Some(false),
        _ => None,
    }
}
