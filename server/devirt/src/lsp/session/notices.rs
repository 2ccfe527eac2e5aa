//! What the user is told of a project: each thing once, and never a storm of pop-ups.

use std::collections::{BTreeMap, BTreeSet};

use tower_lsp::lsp_types::MessageType;

use crate::lsp::outbox::Outbox;
use crate::lsp::wording::for_editor;

const MAX_POP_UPS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Watching,
    Files,
    Baseline,
    Evidence,
    Analysis,
}

pub struct Notices {
    outbox: Outbox,
    told: BTreeSet<String>,
    /// Those that hold now.
    standing: BTreeMap<Topic, Vec<String>>,
    failure: Option<String>,
}

impl Notices {
    pub fn new(outbox: Outbox) -> Self {
        Self { outbox, told: BTreeSet::new(), standing: BTreeMap::new(), failure: None }
    }

    /// They take the place of the earlier ones on their topic.
    pub fn tell(&mut self, topic: Topic, notices: Vec<String>) {
        let notices = Vec::from_iter(notices.iter().map(|notice| for_editor(notice)));
        let news = Vec::from_iter(notices.iter().filter(|notice| !self.told.contains(*notice)).cloned());
        self.standing.insert(topic, notices);
        for notice in news {
            self.told.insert(notice.clone());
            self.outbox.log(MessageType::WARNING, notice.clone());
            match self.told.len() {
                ..MAX_POP_UPS => self.outbox.show(MessageType::INFO, notice),
                MAX_POP_UPS => self.outbox.show(MessageType::INFO, format!("{notice} (further notices go to the log)")),
                _ => {}
            }
        }
    }

    pub fn tell_failure(&mut self, reason: &str) {
        if self.failure.replace(reason.to_owned()).as_deref() != Some(reason) {
            self.outbox.log(MessageType::ERROR, reason.to_owned());
            self.outbox.show(MessageType::ERROR, reason.to_owned());
        }
    }

    pub fn forget_failure(&mut self) {
        self.failure = None;
    }

    /// For a new database.
    pub fn start_over(&mut self) {
        self.standing.clear();
    }

    pub fn standing(&self) -> Vec<String> {
        self.standing.values().flatten().cloned().collect()
    }
}
