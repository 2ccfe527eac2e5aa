//! Moves messages between standard I/O and the service, in place of tower-lsp's own loop.
//!
//! That one reorders handlers, lets waiting requests hold up `$/cancelRequest`, and outlives `exit`. Here each handler
//! runs to its first `await` before the next message is read, and any number of them may wait.

use std::io::{self, Write};
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures::future::{self, BoxFuture};
use futures::stream::FuturesUnordered;
use futures::{FutureExt, SinkExt, StreamExt};
use serde::Serialize;
use serde_json::Value;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tower_lsp::jsonrpc::{Error, Id, Request, Response};
use tower_lsp::lsp_types::request::{InlayHintRequest, Request as _};
use tower_lsp::{ClientSocket, LspService};
use tower_service::Service;

use super::frames;
use super::server::{HINTS_AS_JSON, Server};

/// How long the server may still try to write once its input has ended.
const LAST_WORDS: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    AfterShutdown,
    Abrupt,
}

enum Incoming {
    Request(Request),
    Response(Response),
    Malformed(Id, Error),
}

pub async fn serve(mut service: LspService<Server>, socket: ClientSocket) -> Ending {
    let mut input = read_on_a_thread();
    let (mut to_client, mut from_client) = socket.split();
    let mut waiting = FuturesUnordered::new();
    let mut ending = Ending::Abrupt;
    loop {
        // In this order, what the server said before it answered a request is also written before the answer.
        let written = tokio::select! {
            biased;
            Some(request) = to_client.next() => write(Some(encode(&request))),
            Some(response) = waiting.next() => write(response),
            incoming = input.recv() => match incoming {
                None => return ending,
                Some(Incoming::Request(request)) if request.method() == "exit" => return ending,
                Some(Incoming::Request(request)) => {
                    if request.method() == "shutdown" {
                        ending = Ending::AfterShutdown;
                    }
                    let mut handler = handle(&mut service, request);
                    let response = (&mut handler).now_or_never();
                    if response.is_none() {
                        waiting.push(handler);
                    }
                    write(response.flatten())
                }
                Some(Incoming::Response(response)) => from_client.send(response).await.map_err(io::Error::other),
                Some(Incoming::Malformed(id, error)) => write(Some(encode(&Response::from_error(id, error)))),
            },
        };
        if written.is_err() {
            return ending;
        }
    }
}

fn handle(service: &mut LspService<Server>, request: Request) -> BoxFuture<'static, Option<String>> {
    let is_json = request.method() == InlayHintRequest::METHOD;
    let request = if is_json { renamed(request, HINTS_AS_JSON) } else { request };
    let encode_response = move |response: Response| match response.result() {
        Some(Value::String(json)) if is_json => {
            format!(r#"{{"jsonrpc":"2.0","id":{},"result":{json}}}"#, encode(response.id()))
        }
        _ => encode(&response),
    };
    respond(service, request).map(move |response| response.map(encode_response)).boxed()
}

fn renamed(request: Request, method: &'static str) -> Request {
    let (_, id, params) = request.into_parts();
    let builder = Request::build(method).params(params.unwrap_or_default());
    match id {
        Some(id) => builder.id(id).finish(),
        None => builder.finish(),
    }
}

/// Every request gets a response, which tower-lsp denies an unknown one that starts with `$/`.
fn respond(service: &mut LspService<Server>, request: Request) -> BoxFuture<'static, Option<Response>> {
    let id = request.id().cloned();
    if !matches!(future::poll_fn(|context| service.poll_ready(context)).now_or_never(), Some(Ok(()))) {
        return future::ready(id.map(|id| Response::from_error(id, Error::invalid_request()))).boxed();
    }
    let complete = |outcome| match outcome {
        Ok(Ok(Some(response))) => Some(response),
        Ok(_) => id.map(|id| Response::from_error(id, Error::method_not_found())),
        Err(_) => id.map(|id| Response::from_error(id, Error::internal_error())),
    };
    AssertUnwindSafe(service.call(request)).catch_unwind().map(complete).boxed()
}

/// The queue has no bound, so a client that writes without reading cannot deadlock with the server.
fn read_on_a_thread() -> UnboundedReceiver<Incoming> {
    let (sender, receiver) = unbounded_channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Ok(Some(content)) = frames::read(&mut input) {
            let parsed = frames::parse(content);
            let _ = sender.send(parsed.map_or_else(|_| Incoming::Malformed(Id::Null, Error::parse_error()), classify));
        }
        drop(sender);
        std::thread::sleep(LAST_WORDS);
        std::process::exit(1);
    });
    receiver
}

fn classify(mut message: Value) -> Incoming {
    let id = message.get("id").and_then(|id| serde_json::from_value(id.clone()).ok()).unwrap_or(Id::Null);
    let Some(fields) = message.as_object_mut() else { return Incoming::Malformed(id, Error::invalid_request()) };
    let Some(method) = fields.get("method") else {
        let response = serde_json::from_value(message);
        return response.map_or_else(|_| Incoming::Malformed(Id::Null, Error::invalid_request()), Incoming::Response);
    };
    // tower-lsp refuses `"params": null` where it expects none.
    if method == "shutdown" || fields.get("params").is_some_and(Value::is_null) {
        fields.remove("params");
    }
    serde_json::from_value(message)
        .map_or_else(|_| Incoming::Malformed(id, Error::invalid_request()), Incoming::Request)
}

fn encode(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("a message is plain data")
}

fn write(content: Option<String>) -> io::Result<()> {
    let Some(content) = content else { return Ok(()) };
    let mut output = io::stdout().lock();
    write!(output, "Content-Length: {}\r\n\r\n", content.len())?;
    output.write_all(content.as_bytes())?;
    output.flush()
}
