//! Build files to one graph of targets. No build tool is run.
//!
//! Scripts are evaluated for every configuration at once: a condition that cannot be decided takes both ways, and a
//! value that cannot be worked out stands for all that it could name.

mod bazel;
mod builder;
mod cmake;
mod gradle;
mod graph;
mod make;
mod maven;
mod meson;
mod packaging;
mod qmake;
mod records;
mod rtti;
mod scopes;
mod script;
mod site;
mod systems;
mod template;
mod tree;
mod value;
mod visual_studio;
pub mod xml;

pub use bazel::ROOT_FILES as BAZEL_ROOT_FILES;
pub use graph::*;
pub use maven::is_fixture;
pub use systems::{System, is_build_file};
pub use tree::{Disk, Inputs};

use builder::Builder;
use devirt_paths as paths;
use systems::may_hold_options;
use tree::Tree;

impl Graph {
    /// `files` are all those of the project, in order.
    pub fn read(files: &[&str], disk: &dyn Disk) -> Self {
        let tree = Tree::new(files, disk);
        let mut builder = Builder::new(&tree);
        let readers: [fn(&mut Builder); 11] = [
            cmake::read,
            meson::read,
            bazel::read,
            make::read,
            qmake::read,
            visual_studio::read,
            maven::read,
            gradle::read,
            systems::add_unread,
            packaging::read,
            records::read,
        ];
        for read in readers {
            read(&mut builder);
            tree.renew_budget();
        }
        builder.lacks_rtti = rtti::may_be_off(&tree);
        builder.finish()
    }
}
