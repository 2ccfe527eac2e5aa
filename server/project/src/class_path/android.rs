//! The Android SDK's jar, for a project that is built against it.

use std::env;
use std::path::PathBuf;

use super::build_file::BuildFile;
use super::{children, first_number};
use crate::kinds;
use crate::listing::Listing;
use crate::text;

/// Where Android Studio puts it, below the home folder.
const USUAL_FOLDERS: &[&str] = &["Android/Sdk", "Library/Android/sdk", "AppData/Local/Android/Sdk"];

/// That of the stated level, else of the next above it, else the newest.
pub fn platform_jar(listing: &Listing) -> Option<PathBuf> {
    listing.ending_with("AndroidManifest.xml").next()?;
    let scripts = BuildFile::read_all(listing, kinds::declares_gradle_dependencies);
    let lines = scripts.iter().flat_map(|script| script.text.lines());
    let stated = lines.filter_map(|line| first_number(line.split_once("compileSdk")?.1)).max();
    sdk_folders(listing).find_map(|sdk| {
        let level_of =
            |folder: PathBuf| Some((first_number(folder.file_name()?.to_str()?)?, folder.join("android.jar")));
        let mut jars = Vec::from_iter(children(&sdk.join("platforms")).into_iter().filter_map(level_of));
        jars.retain(|(_, jar)| jar.is_file());
        jars.sort();
        let fitting = jars.iter().find(|(level, _)| stated.is_some_and(|stated| *level >= stated));
        fitting.or(jars.last()).map(|(_, jar)| jar.clone())
    })
}

fn sdk_folders(listing: &Listing) -> impl Iterator<Item = PathBuf> {
    let stated = listing.ending_with("local.properties").filter_map(|path| {
        let text = text::read(&listing.on_disk(path)).ok()?;
        let value = text.lines().find_map(|line| line.trim().strip_prefix("sdk.dir"))?;
        let folder = value.trim_start_matches([' ', '=']).replace("\\:", ":").replace("\\\\", "\\");
        Some(listing.on_disk(crate::paths::parent(path)).join(folder))
    });
    let of_environment = ["ANDROID_HOME", "ANDROID_SDK_ROOT"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    let home = env::home_dir().unwrap_or_default();
    stated.chain(of_environment).chain(USUAL_FOLDERS.iter().map(move |folder| home.join(folder)))
}
