//! Confines a fault in a front end to the file or body that provoked it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// The stack that a thread needs to run queries. Every recursion over the input has a limit that fits it.
pub const STACK_BYTES: usize = 64 << 20;

/// Turns a panic into its message. salsa's cancellation, which also unwinds, passes through.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        if payload.is::<salsa::Cancelled>() {
            resume_unwind(payload);
        }
        let literal = payload.downcast_ref::<&str>().copied();
        literal.or(payload.downcast_ref::<String>().map(String::as_str)).unwrap_or("a panic").to_owned()
    })
}
