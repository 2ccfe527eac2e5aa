//! A small editor. Like a real one, it asks for hints only after its own edit or when told to refresh.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::connection::Connection;

pub struct Editor {
    pub connection: Connection,
    pub root: PathBuf,
    pub buffers: BTreeMap<String, Buffer>,
    pub capabilities: Value,
    /// All that the server has sent unasked.
    pub received: Vec<Value>,
    pub replies_to_requests: bool,
    /// What it answers to `workspace/configuration`.
    pub configuration: Value,
    responses: BTreeMap<i64, Value>,
    diagnostics: BTreeMap<String, Value>,
    last_id: i64,
}

pub struct Buffer {
    pub text: String,
    pub version: i32,
    hints: Option<Value>,
}

pub fn full_capabilities() -> Value {
    json!({
        "general": {"markdown": {"parser": "marked"}},
        "window": {"workDoneProgress": true},
        "workspace": {
            "inlayHint": {"refreshSupport": true},
            "codeLens": {"refreshSupport": true},
            "workspaceEdit": {"documentChanges": true},
            "configuration": true,
        },
        "experimental": {"devirtStatus": true},
    })
}

impl Editor {
    pub fn on(root: &Path) -> Self {
        Self::with(root, json!({}))
    }

    /// `overrides` replace parameters of `initialize`.
    pub fn with(root: &Path, overrides: Value) -> Self {
        let mut editor = Self {
            connection: Connection::new(),
            root: root.to_owned(),
            buffers: BTreeMap::new(),
            capabilities: Value::Null,
            received: Vec::new(),
            replies_to_requests: true,
            configuration: json!({}),
            responses: BTreeMap::new(),
            diagnostics: BTreeMap::new(),
            last_id: 0,
        };
        let mut params = json!({"rootUri": editor.uri(""), "capabilities": full_capabilities()});
        params.as_object_mut().unwrap().extend(overrides.as_object().unwrap().clone());
        editor.capabilities = editor.request("initialize", params)["capabilities"].take();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        Url::from_file_path(self.root.join(name)).unwrap().into()
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.connection.send(json!({"method": method, "params": params}));
    }

    pub fn ask(&mut self, method: &str, params: Value) -> i64 {
        self.last_id += 1;
        self.connection.send(json!({"id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    pub fn response(&mut self, id: i64) -> Value {
        while !self.responses.contains_key(&id) {
            self.take_message();
        }
        self.responses.remove(&id).unwrap()
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        let mut response = self.response(id);
        assert!(response.get("error").is_none(), "{method}: {response}");
        response["result"].take()
    }

    pub fn take_message(&mut self) {
        let message = self.connection.receive();
        let params = &message["params"];
        let result = match message["method"].as_str() {
            None if message["id"].is_i64() => {
                return drop(self.responses.insert(message["id"].as_i64().unwrap(), message));
            }
            Some("textDocument/publishDiagnostics") => {
                self.diagnostics.insert(params["uri"].as_str().unwrap().to_owned(), params["diagnostics"].clone());
                Value::Null
            }
            Some("workspace/inlayHint/refresh") => {
                self.buffers.values_mut().for_each(|buffer| buffer.hints = None);
                Value::Null
            }
            Some("workspace/applyEdit") => {
                self.apply(&params["edit"]);
                json!({"applied": true})
            }
            Some("workspace/configuration") => json!([self.configuration]),
            _ => Value::Null,
        };
        if self.replies_to_requests && message["method"].is_string() && message.get("id").is_some() {
            self.connection.send(json!({"id": message["id"], "result": result}));
        }
        self.received.push(message);
    }

    pub fn sync(&mut self) {
        self.request("devirt/sync", Value::Null);
    }

    pub fn received_of(&self, method: &str) -> Vec<&Value> {
        self.received.iter().filter(|message| message["method"] == method).map(|message| &message["params"]).collect()
    }

    pub fn open(&mut self, name: &str) {
        let bytes = std::fs::read(self.root.join(name)).unwrap();
        self.open_as(name, &String::from_utf8_lossy(&bytes));
    }

    pub fn open_as(&mut self, name: &str, text: &str) {
        self.buffers.insert(name.to_owned(), Buffer { text: text.to_owned(), version: 1, hints: None });
        let document = json!({"uri": self.uri(name), "languageId": "", "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    /// As a view of differences does, under a URI that has the file's path.
    pub fn glance_at_old_version(&mut self, name: &str, text: &str) {
        let uri = format!("{}?HEAD", self.uri(name).replacen("file://", "git:", 1));
        let document = json!({"textDocument": {"uri": uri, "languageId": "", "version": 1, "text": text}});
        self.notify("textDocument/didOpen", document.clone());
        assert!(self.request("textDocument/codeLens", document.clone()).is_null());
        self.notify("textDocument/didClose", document);
    }

    /// Stops the server, and overflows the kernel's queue of events before the change.
    #[cfg(target_os = "linux")]
    pub fn lose_events_of(&mut self, change: impl FnOnce(&Path)) {
        use rustix::process::{Pid, Signal, kill_process};
        let server = Pid::from_child(&self.connection.process);
        let capacity = std::fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap();
        kill_process(server, Signal::STOP).unwrap();
        // Equal events in a row would be merged.
        let mut files = ["one.log", "two.log"].map(|name| std::fs::File::create(self.root.join(name)).unwrap());
        for index in 0..2 * capacity.trim().parse::<usize>().unwrap() {
            std::io::Write::write_all(&mut files[index % 2], b".").unwrap();
        }
        change(&self.root);
        kill_process(server, Signal::CONT).unwrap();
    }

    pub fn close(&mut self, name: &str) {
        self.buffers.remove(name);
        self.notify("textDocument/didClose", self.about(name));
    }

    pub fn save(&mut self, name: &str) {
        crate::samples::write(&self.root, name, &self.buffers[name].text);
        self.notify("textDocument/didSave", self.about(name));
    }

    pub fn replace(&mut self, name: &str, bytes: std::ops::Range<usize>, text: &str) {
        let range = json!({"start": self.position(name, bytes.start), "end": self.position(name, bytes.end)});
        let buffer = self.buffers.get_mut(name).unwrap();
        buffer.text.replace_range(bytes, text);
        (buffer.version, buffer.hints) = (buffer.version + 1, None);
        let document = json!({"uri": self.uri(name), "version": self.buffers[name].version});
        let changes = json!([{"range": range, "text": text}]);
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
    }

    pub fn append(&mut self, name: &str, text: &str) {
        let end = self.buffers[name].text.len();
        self.replace(name, end..end, text);
    }

    pub fn configure(&mut self, settings: Value) {
        self.notify("workspace/didChangeConfiguration", json!({"settings": {"devirt": settings}}));
    }

    /// Opens the files that are not open, and checks the versions of those that are.
    pub fn apply(&mut self, edit: &Value) {
        for change in edit["documentChanges"].as_array().unwrap() {
            let name = self.name_of(&change["textDocument"]["uri"]);
            assert_eq!(change["textDocument"]["version"], json!(self.buffers.get(&name).map(|buffer| buffer.version)));
            if !self.buffers.contains_key(&name) {
                self.open(&name);
            }
            for edit in change["edits"].as_array().unwrap().iter().rev() {
                let [start, end] = ["start", "end"].map(|end| self.offset(&name, &edit["range"][end]));
                self.replace(&name, start..end, edit["newText"].as_str().unwrap());
            }
        }
    }

    pub fn about(&self, name: &str) -> Value {
        json!({"textDocument": {"uri": self.uri(name)}})
    }

    /// Parameters for any request about the first place where `text` stands.
    pub fn at(&self, name: &str, text: &str) -> Value {
        let position = self.position(name, self.buffers[name].text.find(text).unwrap());
        let range = json!({"start": position, "end": position});
        json!({"textDocument": {"uri": self.uri(name)}, "position": position, "range": range, "context": {"diagnostics": []}})
    }

    pub fn all_of(&self, name: &str) -> Value {
        let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 1 << 30, "character": 0}});
        json!({"textDocument": {"uri": self.uri(name)}, "range": range})
    }

    /// What is on the screen this instant.
    pub fn shown_hints(&mut self, name: &str) -> Value {
        if self.buffers[name].hints.is_none() {
            let params = self.all_of(name);
            // A refresh that comes before the answer must count.
            self.buffers.get_mut(name).unwrap().hints = Some(Value::Null);
            let hints = self.request("textDocument/inlayHint", params);
            self.buffers.get_mut(name).unwrap().hints.iter_mut().for_each(|shown| *shown = hints.clone());
            return hints;
        }
        self.buffers[name].hints.clone().unwrap()
    }

    /// What is on the screen once the server has settled.
    pub fn hints(&mut self, name: &str) -> Value {
        loop {
            self.shown_hints(name);
            self.sync();
            if let Some(hints) = &self.buffers[name].hints {
                return hints.clone();
            }
        }
    }

    pub fn labels(&mut self, name: &str) -> Vec<String> {
        labels(&self.hints(name))
    }

    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.sync();
        self.shown_diagnostics(name)
    }

    pub fn shown_diagnostics(&self, name: &str) -> Vec<Value> {
        self.diagnostics.get(&self.uri(name)).and_then(Value::as_array).cloned().unwrap_or_default()
    }

    pub fn rules(&mut self, name: &str) -> Vec<String> {
        self.diagnostics(name).iter().map(|each| each["code"].as_str().unwrap().to_owned()).collect()
    }

    #[track_caller]
    pub fn action(&mut self, name: &str, text: &str, title: &str) -> Value {
        self.sync();
        let actions = self.request("textDocument/codeAction", self.at(name, text));
        let is_wanted = |action: &&Value| action["title"].as_str().unwrap().starts_with(title);
        let found = Vec::from_iter(actions.as_array().unwrap().iter().filter(is_wanted));
        assert_eq!(found.len(), 1, "{title} in {actions:#}");
        found[0].clone()
    }

    /// As `name:line`, counted from 1.
    pub fn place(&self, location: &Value) -> String {
        format!("{}:{}", self.name_of(&location["uri"]), location["range"]["start"]["line"].as_u64().unwrap() + 1)
    }

    pub fn places(&self, locations: &Value) -> Vec<String> {
        locations.as_array().unwrap().iter().map(|location| self.place(location)).collect()
    }

    fn name_of(&self, uri: &Value) -> String {
        let path = Url::parse(uri.as_str().unwrap()).unwrap().to_file_path().unwrap();
        path.strip_prefix(&self.root).unwrap().to_str().unwrap().replace('\\', "/")
    }

    pub fn position(&self, name: &str, offset: usize) -> Value {
        let before = &self.buffers[name].text[..offset];
        let line = before.rsplit('\n').next().unwrap();
        let column =
            if self.capabilities["positionEncoding"] == "utf-8" { line.len() } else { line.encode_utf16().count() };
        json!({"line": before.matches('\n').count(), "character": column})
    }

    pub fn offset(&self, name: &str, position: &Value) -> usize {
        let text = &self.buffers[name].text;
        let start = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize).map(str::len).sum();
        (start..=text.len()).find(|&at| text.is_char_boundary(at) && self.position(name, at) == *position).unwrap()
    }
}

pub fn labels(hints: &Value) -> Vec<String> {
    let label =
        |hint: &Value| hint["label"].as_array().unwrap().iter().map(|part| part["value"].as_str().unwrap()).collect();
    hints.as_array().into_iter().flatten().map(label).collect()
}
