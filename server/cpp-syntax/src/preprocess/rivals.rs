//! What the rival definitions of a macro name and the chosen one does not, through all the macros that they use.
//!
//! A file may use hundreds of macros that each lead to thousands, so the names are numbered once and walked as a graph.

use std::sync::Arc;

use devirt_model::{Name, Word};
use rustc_hash::FxHashMap;

use super::definition::Macro;
use super::macro_table::MacroTable;

/// It holds for one state of the table.
#[derive(Default)]
pub(super) struct NameGraph {
    numbers: FxHashMap<Word, u32>,
    nodes: Vec<Node>,
    /// The number of the question that is being answered, from 1.
    question: u32,
}

struct Node {
    word: Word,
    text: &'static str,
    /// The names in its definitions, once they have been asked for.
    successors: Option<Box<[u32]>>,
    /// The last question whose walk came to it.
    reached_in: u32,
}

impl NameGraph {
    pub fn hidden_names(&mut self, table: &mut MacroTable, choice: u32) -> Vec<Name> {
        let choice = table.choice_at(choice);
        let (shown, mut rivals) = (self.names_in(&choice.chosen), self.names_in(&choice.rivals));
        self.question += 1;
        // The nearest first: mostly the rivals name nothing new, which is then seen soon.
        let (mut reached, mut next) = (Vec::new(), 0);
        self.reach(&shown, &mut reached);
        loop {
            while rivals.pop_if(|&mut number| self.nodes[number as usize].reached_in == self.question).is_some() {}
            let Some(&number) = reached.get(next).filter(|_| !rivals.is_empty()) else { break };
            self.reach_successors(table, number, &mut reached);
            next += 1;
        }
        let (mut hidden, mut next) = (Vec::new(), 0);
        self.reach(&rivals, &mut hidden);
        while let Some(&number) = hidden.get(next) {
            self.reach_successors(table, number, &mut hidden);
            next += 1;
        }
        hidden.into_iter().map(|number| Name::new(self.nodes[number as usize].text)).collect()
    }

    fn reach_successors(&mut self, table: &mut MacroTable, number: u32, reached: &mut Vec<u32>) {
        let node = &mut self.nodes[number as usize];
        let successors = match node.successors.take() {
            Some(known) => known,
            None => {
                let choice = table.choice(node.word);
                self.names_in(choice.into_iter().flat_map(|it| it.chosen.iter().chain(&it.rivals))).into()
            }
        };
        self.reach(&successors, reached);
        self.nodes[number as usize].successors = Some(successors);
    }

    /// Adds those that this question has not come to yet.
    fn reach(&mut self, numbers: &[u32], reached: &mut Vec<u32>) {
        for &number in numbers {
            if std::mem::replace(&mut self.nodes[number as usize].reached_in, self.question) != self.question {
                reached.push(number);
            }
        }
    }

    fn names_in<'m>(&mut self, definitions: impl IntoIterator<Item = &'m Arc<Macro>>) -> Vec<u32> {
        let mut numbers = Vec::new();
        for name in definitions.into_iter().flat_map(|definition| definition.replacement().names()) {
            let number = *self.numbers.entry(name.word).or_insert(self.nodes.len() as u32);
            if number as usize == self.nodes.len() {
                self.nodes.push(Node { word: name.word, text: name.text, successors: None, reached_in: 0 });
            }
            numbers.push(number);
        }
        numbers
    }
}
