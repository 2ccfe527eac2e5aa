//! Ends the server with the editor's process, also where some other process still holds the pipes open.

use std::time::Duration;

const INTERVAL: Duration = Duration::from_secs(3);

/// One that cannot be seen from the start is outside our container, and is not followed.
pub fn exit_with(process: u32) {
    if is_alive(process) {
        tokio::spawn(async move {
            while is_alive(process) {
                tokio::time::sleep(INTERVAL).await;
            }
            std::process::exit(1);
        });
    }
}

#[cfg(unix)]
fn is_alive(process: u32) -> bool {
    let process = i32::try_from(process).ok().and_then(rustix::process::Pid::from_raw);
    process.is_some_and(|process| rustix::process::test_kill_process(process).is_ok())
}

#[cfg(not(unix))]
fn is_alive(_: u32) -> bool {
    false
}
