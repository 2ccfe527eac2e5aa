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
    } else if setup.rules.exclude.matches(path) || setup.listing.links.lead_out_to(path) {
        // No setting makes a file behind such a link the project's, as both the settings and the link come with it.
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
