//! What the user is told of a project: each thing once, and never a storm of pop-ups.

use std::collections::BTreeSet;

use tower_lsp::lsp_types::MessageType;

use crate::lsp::outbox::Outbox;

const MAX_POP_UPS: usize = 3;

pub struct Notices {
    outbox: Outbox,
    told: BTreeSet<String>,
    failure: Option<String>,
}

impl Notices {
    pub fn new(outbox: Outbox) -> Self {
        Self { outbox, told: BTreeSet::new(), failure: None }
    }

    pub fn tell(&mut self, notices: Vec<String>) {
        for notice in notices {
            if !self.told.insert(notice.clone()) {
                continue;
            }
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

    pub fn all(&self) -> Vec<String> {
        self.told.iter().cloned().collect()
    }
}
