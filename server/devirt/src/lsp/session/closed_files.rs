//! What the editor was told of the files that are not open, where it shows the findings of the whole project.

use std::collections::BTreeMap;

use tower_lsp::lsp_types::PublishDiagnosticsParams;
use tower_lsp::lsp_types::notification::PublishDiagnostics;

use crate::lsp::outbox::Outbox;
use crate::lsp::places::Addresses;

/// By the database's paths.
#[derive(Default)]
pub struct ClosedFiles(BTreeMap<String, PublishDiagnosticsParams>);

impl ClosedFiles {
    /// Takes the place of all that was published, and sends what differs.
    pub fn publish(&mut self, all: Vec<(String, PublishDiagnosticsParams)>, addresses: &Addresses, outbox: &Outbox) {
        let closed = all.into_iter().filter(|(path, _)| !addresses.open.contains_key(path));
        let mut old = std::mem::replace(&mut self.0, closed.collect());
        for (path, params) in &self.0 {
            if old.remove(path).as_ref() != Some(params) {
                outbox.notify::<PublishDiagnostics>(params.clone());
            }
        }
        old.into_values().for_each(|params| withdraw(params, outbox));
    }

    /// Before their documents publish for themselves, perhaps under another spelling of the same URI.
    pub fn withdraw_opened(&mut self, addresses: &Addresses, outbox: &Outbox) {
        addresses.open.keys().filter_map(|path| self.0.remove(path)).for_each(|params| withdraw(params, outbox));
    }
}

fn withdraw(published: PublishDiagnosticsParams, outbox: &Outbox) {
    outbox.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(published.uri, Vec::new(), None));
}
