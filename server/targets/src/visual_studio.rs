//! Visual Studio's solutions and C++ projects. Every configuration counts.

use rustc_hash::FxHashMap;

use crate::builder::{Builder, is_header};
use crate::site::{Site, source_path};
use crate::value::{self, EXTERNAL};
use crate::xml::Element;
use crate::{Audience, Kind, System, paths};

const MAX_IMPORTS: usize = 64;

pub fn read(builder: &mut Builder) {
    let (solutions, projects): (Vec<_>, Vec<_>) =
        builder.tree.starts_of(System::VisualStudio).into_iter().partition(|path| path.ends_with(".sln"));
    let mut solution_of = FxHashMap::default();
    for path in solutions {
        let text = builder.tree.read(path).unwrap_or_default();
        for project in text.split('"').filter(|each| each.ends_with(".vcxproj")) {
            solution_of.entry(paths::join(paths::parent(path), project)).or_insert(path);
        }
    }
    for path in projects {
        let solution = solution_of.get(path).copied().unwrap_or(path);
        // Projects are often kept in a folder apart from their sources.
        let site = Site { root: String::new(), ..Site::of_file(System::VisualStudio, path) };
        let mut project = Project { elements: Vec::new(), properties: FxHashMap::default() };
        for (name, file) in [("SolutionDir", solution), ("ProjectDir", path), ("MSBuildProjectDirectory", path)] {
            project.properties.insert(name.to_owned(), format!("{}/", source_path(paths::parent(file))));
        }
        if project.import(builder, &site, path) {
            project.declare(builder, &site, solution);
        } else {
            builder.doubt(&site, &site.folder, "it could not be read");
        }
        builder.doubt_if_exhausted(&site);
    }
}

struct Project {
    /// Of its file, and of those that it imports, each with the file's folder.
    elements: Vec<(Element, String)>,
    properties: FxHashMap<String, String>,
}

impl Project {
    fn import(&mut self, builder: &Builder, site: &Site, path: &str) -> bool {
        let Some(root) = builder.tree.read(path).and_then(|text| Element::parse(&text)) else { return false };
        let folder = format!("{}/", source_path(paths::parent(path)));
        self.properties.insert("MSBuildThisFileDirectory".to_owned(), folder.clone());
        for property in root.all("PropertyGroup").iter().flat_map(|group| &group.children) {
            let text = self.expand(property.text());
            let merged = self.properties.get(&property.name).map_or(text.clone(), |old| value::either(old, &text));
            self.properties.insert(property.name.clone(), merged);
        }
        let imports = [root.all("Import"), root.all("ImportGroup/Import")].concat();
        let imports =
            value::list(imports.iter().filter_map(|each| each.attribute("Project")).map(|each| self.expand(each)));
        self.elements.push((root, folder));
        let here = Site { folder: paths::parent(path).to_owned(), ..site.clone() };
        for import in value::possible_items(&imports).filter_map(|each| here.pattern(&each)) {
            if self.elements.len() < MAX_IMPORTS && import != path {
                self.import(builder, site, &import);
            }
        }
        true
    }

    fn expand(&self, text: &str) -> String {
        let text = text.replace('\\', "/");
        let mut pieces = text.split("$(");
        let mut result = pieces.next().unwrap_or_default().to_owned();
        for (name, after) in pieces.map(|piece| piece.split_once(')').unwrap_or((piece, ""))) {
            match self.properties.get(name).filter(|_| result.len() < 4096) {
                Some(known) => result += known,
                None => result.push(EXTERNAL),
            }
            result += after;
        }
        result
    }

    /// The texts of the elements at a path, or the files that they include.
    fn list(&self, path: &str) -> String {
        let of_element = |element: &Element, folder: &str| {
            let written = element.attribute("Include").unwrap_or(element.text());
            self.expand(&written.replace("$(MSBuildThisFileDirectory)", folder))
        };
        value::list(
            self.elements
                .iter()
                .flat_map(|(root, folder)| root.all(path).into_iter().map(|each| of_element(each, folder))),
        )
    }

    fn declare(&self, builder: &mut Builder, site: &Site, solution: &str) {
        let stem = |path: &str| paths::file_name(path).rsplit_once('.').map_or("", |parts| parts.0).to_owned();
        let types = self.list("PropertyGroup/ConfigurationType");
        let kind = match ["StaticLibrary", "DynamicLibrary", "Application"].map(|each| types.contains(each)) {
            [true, true, _] => Kind::Library,
            [true, ..] => Kind::StaticLibrary,
            [_, true, _] => Kind::SharedLibrary,
            [.., true] => Kind::Program,
            _ => return,
        };
        let target = builder.add_target(site, &stem(&site.place.file), kind);
        builder.add_sources(
            target,
            site,
            &value::list(["ItemGroup/ClCompile", "ItemGroup/ClInclude"].map(|each| self.list(each))),
        );
        let links = value::list(
            ["ItemGroup/ProjectReference", "ItemDefinitionGroup/Link/AdditionalDependencies"]
                .map(|each| self.list(each)),
        );
        builder.add_links(target, &value::map(&links, stem));
        builder.add_options(
            target,
            &self.list("ItemDefinitionGroup/ClCompile/LanguageStandard").replace("stdcpp", "-std=c++"),
        );
        builder.add_public_folders(target, site, &self.list("PropertyGroup/PublicIncludeDirectories"));

        let declared = &mut builder.targets[target];
        declared.hides_symbols = true;
        declared.is_test = self.list("PropertyGroup/ProjectSubType").contains("UnitTest");
        if self.list("PropertyGroup/AllProjectIncludesArePublic").contains("true") {
            declared.audience = Audience::PossiblyPublic;
        }
        let holds_all = |folder: &&str| declared.sources.iter().all(|source| paths::is_within(source, folder));
        let project = paths::ancestors(solution).find(holds_all).unwrap_or_default().to_owned();
        builder.add_build(&Site { project, ..site.clone() }, &stem(solution));

        let commands = self.list("ItemDefinitionGroup/PostBuildEvent/Command");
        let words = commands.split([' ', '"', '\n', '\r', ';']).filter(|word| is_header(word));
        builder.offer(site, &value::list(words.chain(value::items(&self.list("ItemGroup/CopyFileToFolders")))));
    }
}
