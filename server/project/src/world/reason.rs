//! Why a file is API, or is not.

use devirt_model::Surface;
use devirt_targets::{Audience, Graph, System};

use crate::setup::Setup;

/// Offers and targets are given by their index in the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Private,
    Setting,
    Offer(usize),
    /// It belongs to a library that others may use.
    Library(usize),
    IncludeFolder,
    /// A file with that surface includes it, or is a link to it.
    Included(Surface),
    ExportedPackage,
    OpenedPackage,
    Untold,
}

impl Reason {
    pub fn stated(setup: &Setup, path: &str) -> Option<Self> {
        if setup.rules.public.matches(path) {
            Some(Self::Setting)
        } else {
            setup.rules.private.matches(path).then_some(Self::Private)
        }
    }

    pub fn surface(self, graph: &Graph) -> Surface {
        let is_certain = match self {
            Self::Private => return Surface::Private,
            Self::Included(surface) => return surface,
            Self::Setting | Self::IncludeFolder | Self::ExportedPackage => true,
            Self::Offer(index) => graph.offers[index].doubt.is_none(),
            Self::Library(index) => graph.targets[index].audience == Audience::Public,
            Self::OpenedPackage | Self::Untold => false,
        };
        if is_certain { Surface::Public } else { Surface::Undecided }
    }

    /// It follows the name of a file. `None` for one that is private.
    pub fn phrase(self, graph: &Graph) -> Option<String> {
        Some(match self {
            Self::Private => return None,
            Self::Setting => "named by the setting `public`".to_owned(),
            Self::Offer(index) => {
                let offer = &graph.offers[index];
                match &offer.doubt {
                    Some(doubt) => format!("perhaps offered by {}, as {doubt}", offer.place),
                    None if offer.system == System::Bazel => format!("made visible by {}", offer.place),
                    None => format!("installed by {}", offer.place),
                }
            }
            Self::Library(index) => {
                let target = &graph.targets[index];
                let how = match target.audience {
                    Audience::Public if target.system.is_for_java() => "which is published",
                    Audience::Public => "which is exported",
                    Audience::PossiblyPublic => "which a part of the build that is not understood may offer",
                    _ => "which nothing shows to be for this project alone",
                };
                format!("part of `{}` ({}), {how}", target.name, target.place)
            }
            Self::IncludeFolder => "in a folder for public headers".to_owned(),
            Self::Included(Surface::Public) => "included by a header that is API".to_owned(),
            Self::Included(_) => "included by a header that may be API".to_owned(),
            Self::ExportedPackage => "in a package that module-info.java exports".to_owned(),
            Self::OpenedPackage => "in a package that module-info.java opens".to_owned(),
            Self::Untold => "not shown by any build file to be part of a program".to_owned(),
        })
    }
}
