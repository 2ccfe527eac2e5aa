//! What files include, however indirectly.
//!
//! A file sees hundreds of headers, so these walks run on numbered nodes outside salsa. The graph is made anew after any
//! change to includes, but only as far as it is walked, and what depends on [`sees`] runs again only if that differs.

use std::sync::OnceLock;

use devirt_model::{Db, File};
use rustc_hash::FxHashMap;
use salsa::plumbing::AsId;

use crate::includes::resolved_includes;
use crate::preprocess::FrameworkSet;

/// Whether `file` is `other` or includes it.
pub fn sees(db: &dyn Db, file: File, other: File) -> bool {
    file == other || IncludeClosure::of(db, file).contains(other)
}

/// Whether some file sees both, as one must for a template in `file` to be given a class of `other`.
pub fn meets(db: &dyn Db, file: File, other: File) -> bool {
    companions(db, file).contains(other)
}

#[salsa::tracked]
fn companions(db: &dyn Db, file: File) -> IncludeClosure {
    IncludeClosure::new(&Closure::of(db, graph(db).files_that_see(db, file)))
}

/// A file and all that it includes. Files of one folder have neighbouring ids, so these are kept as runs of bits.
#[derive(PartialEq, Eq)]
pub struct IncludeClosure {
    /// In order. Each stands for 64 ids.
    runs: Box<[u32]>,
    bits: Box<[u64]>,
}

impl IncludeClosure {
    pub fn of(db: &dyn Db, file: File) -> &Self {
        include_closure(db, file)
    }

    fn new(closure: &Closure) -> Self {
        let ids = Vec::from_iter(closure.files().map(|seen| seen.as_id().index()));
        let run = |ids: &[u32]| (ids[0] / 64, ids.iter().fold(0, |bits, id| bits | 1 << (id % 64)));
        let (runs, bits): (Vec<_>, Vec<u64>) = ids.chunk_by(|one, other| one / 64 == other / 64).map(run).unzip();
        Self { runs: runs.into(), bits: bits.into() }
    }

    #[inline]
    pub fn contains(&self, file: File) -> bool {
        let id = file.as_id().index();
        self.runs.binary_search(&(id / 64)).is_ok_and(|at| self.bits[at] >> (id % 64) & 1 == 1)
    }
}

#[salsa::tracked]
fn include_closure(db: &dyn Db, file: File) -> IncludeClosure {
    IncludeClosure::new(&Closure::of(db, [file]))
}

/// Some files, and all that they include.
pub(crate) struct Closure<'db> {
    graph: &'db Graph,
    /// A bit for each node.
    members: Vec<u64>,
    pub frameworks: FrameworkSet,
}

impl<'db> Closure<'db> {
    pub fn of(db: &'db dyn Db, roots: impl IntoIterator<Item = File>) -> Self {
        let graph = graph(db);
        let mut closure =
            Self { graph, members: vec![0; graph.files.len().div_ceil(64)], frameworks: FrameworkSet::empty() };
        let mut unvisited = Vec::from_iter(graph.numbers_of(roots).filter(|&number| closure.insert(number)));
        while let Some(number) = unvisited.pop() {
            let (frameworks, targets) = graph.edges_of(db, number);
            closure.frameworks |= *frameworks;
            unvisited.extend(targets.iter().filter(|&&target| closure.insert(target)));
        }
        closure
    }

    pub fn contains(&self, file: File) -> bool {
        self.graph
            .numbers
            .get(&file)
            .is_some_and(|&number| self.members[number as usize / 64] >> (number % 64) & 1 == 1)
    }

    /// In the order of their ids.
    pub fn files(&self) -> impl Iterator<Item = File> {
        self.members.iter().enumerate().flat_map(move |(at, &bits)| {
            let remaining = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
            remaining
                .take_while(|&bits| bits != 0)
                .map(move |bits| self.graph.files[at * 64 + bits.trailing_zeros() as usize])
        })
    }

    /// False if it was there already.
    fn insert(&mut self, number: u32) -> bool {
        let (bits, bit) = (&mut self.members[number as usize / 64], 1 << (number % 64));
        std::mem::replace(bits, *bits | bit) & bit == 0
    }
}

struct Graph {
    files: Vec<File>,
    numbers: FxHashMap<File, u32>,
    edges: Vec<OnceLock<(FrameworkSet, Box<[u32]>)>>,
    /// The edges turned round, which takes all of them.
    includers: OnceLock<Vec<Vec<u32>>>,
}

impl Graph {
    fn edges_of(&self, db: &dyn Db, number: u32) -> &(FrameworkSet, Box<[u32]>) {
        self.edges[number as usize].get_or_init(|| {
            let includes = resolved_includes(db, self.files[number as usize]);
            (includes.frameworks, self.numbers_of(includes.files.iter().copied()).collect())
        })
    }

    fn files_that_see(&self, db: &dyn Db, file: File) -> Vec<File> {
        let includers = self.includers.get_or_init(|| {
            let mut includers = vec![Vec::new(); self.files.len()];
            for number in 0..self.files.len() as u32 {
                self.edges_of(db, number).1.iter().for_each(|&target| includers[target as usize].push(number));
            }
            includers
        });
        let (mut found, mut is_found) = (Vec::new(), vec![false; self.files.len()]);
        let mut unvisited = Vec::from_iter(self.numbers_of([file]));
        while let Some(number) = unvisited.pop() {
            if !std::mem::replace(&mut is_found[number as usize], true) {
                found.push(self.files[number as usize]);
                unvisited.extend(&includers[number as usize]);
            }
        }
        found
    }

    fn numbers_of(&self, files: impl IntoIterator<Item = File>) -> impl Iterator<Item = u32> {
        files.into_iter().filter_map(|file| self.numbers.get(&file).copied())
    }
}

#[salsa::tracked(no_eq)]
fn graph(db: &dyn Db) -> Graph {
    let mut files = Vec::from_iter(db.including_files());
    files.sort_unstable_by_key(|file| file.as_id().index());
    let (numbers, edges) = (files.iter().copied().zip(0..).collect(), files.iter().map(|_| OnceLock::new()).collect());
    Graph { files, numbers, edges, includers: OnceLock::new() }
}
