//! Black-box tests of the command line.

mod baseline;
mod evidence;
mod files;
mod fix;
mod formats;
mod interface;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod sandbox;
