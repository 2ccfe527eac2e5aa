//! The language server. Only this module knows URIs, UTF-16 and the protocol's types.
//!
//! A message passes through [`frames`], [`transport`] and [`server`] on the I/O thread, where [`router`] hands it to the
//! [`session`] of its project. A session has a thread of its own, and [`features`] answer from its [`snapshot`]s.

mod capabilities;
mod document;
mod features;
mod frames;
mod options;
mod outbox;
mod parent;
mod places;
mod positions;
mod router;
mod server;
mod session;
mod snapshot;
mod transport;
mod wording;

pub use transport::Ending;

/// Serves on standard input and output until the client says `exit` or goes away.
pub fn run() -> anyhow::Result<Ending> {
    // Huge pages would add a third to the memory of a small project, and a server runs for hours.
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    Ok(runtime.block_on(async {
        let (service, socket) = server::service();
        transport::serve(service, socket).await
    }))
}
