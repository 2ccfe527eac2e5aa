//! `devirt fix`: fixes the database in rounds until nothing is left, and only then writes each file, once.

mod diff;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use anyhow::{Error, Result, bail};
use devirt_analysis::{FixRound, counted};
use devirt_model::{Change, Db, File, Safety, SourceFile};
use devirt_project::{Conflict, Draft, Staged};
use rustc_hash::FxHashSet;

use super::arguments::FixArguments;
use super::session::Session;
use super::{Status, terminal, unchecked};
use crate::fixing::{Revision, Round, Workbench, fix_in_rounds};
use crate::output::Observer;
use crate::output::excerpt::inert;

pub fn run(FixArguments { unsafe_fixes, diff, target }: FixArguments) -> Result<Status> {
    let allowed = if unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
    let mut fixer = Fixer { session: Session::open_for_editing(target)?, allowed, refused: FxHashSet::default() };
    unchecked::tell(&fixer.session);
    if diff {
        let (outcome, drafts) = fixer.settle(Ok)?;
        diff::print(&fixer.session, &drafts)?;
        // Standard output holds the patch alone.
        let _ = outcome.write_summary(&mut io::stderr(), "Would fix");
    } else {
        let outcome = fixer.write()?;
        terminal::print(|out| outcome.write_summary(out, "Fixed"))?;
    }
    Ok(fixer.session.finish(if fixer.refused.is_empty() { Status::Success } else { Status::Findings }))
}

struct Fixer {
    session: Session,
    allowed: Safety,
    /// The files that cannot be written.
    refused: FxHashSet<File>,
}

#[derive(Default)]
struct Outcome {
    /// By path.
    revisions: BTreeMap<String, (File, Revision)>,
    /// By rule.
    fixed: BTreeMap<&'static str, usize>,
    withheld: usize,
    /// Some file was left alone.
    has_refused: bool,
    /// The files that a fix needs and that were not asked about.
    outside: BTreeSet<String>,
}

impl Fixer {
    /// A file that is saved meanwhile has the others put back, and then they are fixed without it.
    fn write(&mut self) -> Result<Outcome> {
        loop {
            let (outcome, staged) = self.settle(Draft::stage)?;
            let (files, staged): (Vec<File>, _) = staged.into_iter().unzip();
            let Err(Conflict { index, error, unrestored }) = Staged::commit_all(staged) else { return Ok(outcome) };
            self.refuse(files[index], &error);
            for (index, error) in &unrestored {
                let path = self.session.paths.path(self.session.db(), files[*index]);
                self.session.fail(&format!("{path} is fixed, and could not be put back: {error:#}"));
            }
            if !unrestored.is_empty() {
                bail!("some fixes may be applied to only some of their files");
            }
            self.undo(&outcome);
        }
    }

    /// Starts over without any file that `ready` refuses, so that no fix is applied to only some of its files.
    fn settle<T>(&mut self, ready: impl Fn(Draft) -> Result<T>) -> Result<(Outcome, Vec<(File, T)>)> {
        loop {
            let (outcome, mut readied) = (self.fix_database()?, Vec::new());
            for (path, (file, revision)) in &outcome.revisions {
                let draft = self.session.workspace.project.draft(path, revision.original(), &revision.replacements());
                match draft.and_then(&ready) {
                    Ok(value) => readied.push((*file, value)),
                    Err(error) => self.refuse(*file, &error),
                }
            }
            if readied.len() == outcome.revisions.len() {
                return Ok((outcome, readied));
            }
            self.undo(&outcome);
        }
    }

    fn refuse(&mut self, file: File, error: &Error) {
        let path = self.session.paths.path(self.session.db(), file);
        terminal::warning(&format!("{path} was left alone, with every fix that needs it: {error:#}"));
        self.refused.insert(file);
    }

    fn undo(&mut self, outcome: &Outcome) {
        let original = |(file, revision): &(File, Revision)| change(self.session.db(), *file, revision.original());
        let changes = outcome.revisions.values().map(original).collect();
        self.session.workspace.database.apply(changes);
    }

    fn fix_database(&mut self) -> Result<Outcome> {
        let outcome = Outcome { has_refused: !self.refused.is_empty(), ..Outcome::default() };
        let mut attempt = Attempt { fixer: self, outcome };
        let revisions = fix_in_rounds(&mut attempt)?;
        let Attempt { fixer, outcome } = attempt;
        let with_path =
            |(file, revision): (File, Revision)| (file.path(fixer.session.db()).to_owned(), (file, revision));
        Ok(Outcome { revisions: revisions.into_iter().map(with_path).collect(), ..outcome })
    }
}

struct Attempt<'a> {
    fixer: &'a mut Fixer,
    outcome: Outcome,
}

impl Workbench for Attempt<'_> {
    fn next_round(&mut self) -> Option<Round> {
        let Fixer { session, allowed, refused } = &*self.fixer;
        let (db, selection) = (session.db(), session.selection());
        let outside = RefCell::new(BTreeSet::new());
        let may_edit = |file: File| {
            let is_covered = session.covers(file.path(db));
            if !is_covered {
                outside.borrow_mut().insert(session.paths.path(db, file).into_owned());
            }
            is_covered && !refused.contains(&file)
        };
        let planned =
            FixRound::plan(session.workspace.analysis(), &selection.files, &selection.findings(), *allowed, may_edit);
        for rule in &planned.fixed {
            *self.outcome.fixed.entry(rule.name).or_default() += 1;
        }
        self.outcome.withheld = planned.withheld;
        self.outcome.outside = outside.into_inner();
        Round::of(db, planned)
    }

    fn suppose(&mut self, texts: Vec<(File, String)>) {
        let session = &mut self.fixer.session;
        let changes = texts.iter().map(|(file, text)| change(session.db(), *file, text)).collect();
        session.workspace.database.apply(changes);
    }
}

fn change(db: &dyn Db, file: File, text: &str) -> Change {
    let (kind, origin, surface, build) = (file.kind(db), file.origin(db), file.surface(db), file.build(db));
    Change::Saved(SourceFile { path: file.path(db).to_owned(), kind, origin, surface, build, text: text.into() })
}

impl Outcome {
    fn write_summary(&self, out: &mut dyn Write, verb: &str) -> io::Result<()> {
        let by_rule = Vec::from_iter(self.fixed.iter().map(|(rule, count)| format!("{count} {rule}"))).join(", ");
        match self.fixed.values().sum() {
            0 if self.has_refused => writeln!(out, "Nothing else to fix.")?,
            0 => writeln!(out, "Nothing to fix.")?,
            total => {
                let (findings, files) = (counted(total, "finding"), counted(self.revisions.len(), "file"));
                writeln!(out, "{verb} {findings} in {files}: {by_rule}.")?;
            }
        }
        if self.withheld > 0 {
            writeln!(out, "--unsafe-fixes fixes {} more.", self.withheld)?;
        }
        if let Some(example) = self.outside.first() {
            writeln!(out, "Left out: fixes that also edit files not named, such as {}.", inert(example))?;
        }
        Ok(())
    }
}
