//! Whose a file is.

use devirt_model::Origin;

use crate::facts::Facts;
use crate::listing::Standing;
use crate::paths;
use crate::setup::Setup;

/// By where it is. Whether it is a bundled library's is for the layout to say.
pub fn origin_of(setup: &Setup, path: &str, facts: &Facts) -> Origin {
    if paths::is_outside(path) {
        Origin::Library
    } else if setup.rules.exclude.matches(path) || leaves_root(setup, path) {
        Origin::Unreported
    } else if setup.rules.include.matches(path) {
        Origin::Project
    } else if setup.listing.standing(path) != Standing::Own {
        Origin::Unreported
    } else if facts.is_generated {
        Origin::Generated
    } else {
        Origin::Project
    }
}

/// Whether a link leads to it from the root. No setting makes such a file the project's, since the settings come with
/// the project, and so does the link.
pub fn leaves_root(setup: &Setup, path: &str) -> bool {
    setup.listing.links.outward.iter().any(|(link, _)| paths::is_within(path, link))
}
