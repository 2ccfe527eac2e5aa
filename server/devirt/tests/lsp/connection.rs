//! The server's process and its frames.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::Value;

/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub struct Connection {
    pub process: Child,
    pub input: Option<ChildStdin>,
    output: Receiver<Value>,
}

pub fn spawn() -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_devirt"));
    command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}

pub fn frame(content: &[u8]) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", content.len()).as_bytes(), content].concat()
}

pub fn exit_code(process: &mut Child) -> Option<i32> {
    eventually("the server exits", || process.try_wait().unwrap().is_some());
    process.wait().unwrap().code()
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "it never happened that {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

impl Connection {
    pub fn new() -> Self {
        let mut process = spawn();
        let (sender, output) = mpsc::channel();
        let mut reader = BufReader::new(process.stdout.take().unwrap());
        std::thread::spawn(move || {
            let mut header = String::new();
            while reader.read_line(&mut header).unwrap() > 0 && reader.read_line(&mut header).unwrap() > 0 {
                let mut content = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
                if reader.read_exact(&mut content).is_ok() {
                    let _ = sender.send(serde_json::from_slice(&content).unwrap());
                }
                header.clear();
            }
        });
        Self { input: process.stdin.take(), process, output }
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.write(&frame(message.to_string().as_bytes()));
    }

    pub fn receive(&mut self) -> Value {
        self.output.recv_timeout(PATIENCE).expect("the server is alive and answers")
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
