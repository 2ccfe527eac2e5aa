//! Black-box tests of the command line.

mod baseline;
mod defaults;
mod evidence;
mod explain;
mod files;
mod fix;
mod formats;
#[cfg(unix)]
mod fuzz;
mod gate;
mod hot;
mod interface;
#[cfg(target_os = "linux")]
mod limits;
mod log;
mod manual;
#[path = "../support/page.rs"]
mod page;
mod paths;
#[cfg(unix)]
#[path = "../support/random.rs"]
mod random;
mod released;
mod report;
mod roots;
mod sandbox;
#[cfg(unix)]
mod untrusted;
