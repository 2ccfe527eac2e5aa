//! The log, which says why a file was slow or skipped. It goes to standard error, which editors keep.

use anyhow::{Context, Result};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::{self, time};
use tracing_subscriber::prelude::*;

const VARIABLE: &str = "DEVIRT_LOG";

/// There is none unless the environment gives it a level.
pub fn start() -> Result<()> {
    let Some(level) = std::env::var(VARIABLE).ok().filter(|level| !level.is_empty()) else { return Ok(()) };
    let level: LevelFilter =
        level.parse().ok().with_context(|| format!("{VARIABLE} takes info, debug or off, not `{level}`"))?;
    let lines = fmt::layer().with_writer(std::io::stderr).with_timer(time::uptime()).with_target(false);
    tracing_subscriber::registry().with(lines).with(Targets::new().with_target("devirt", level)).init();
    Ok(())
}
