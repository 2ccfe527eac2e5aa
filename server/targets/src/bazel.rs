//! What Bazel's rules say of targets, and which headers other repositories can see.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::builder::{Builder, is_header};
use crate::scopes::Flow;
use crate::script::{Arguments, Dialect, Host, Interpreter, Object};
use crate::site::{Site, source_path};
use crate::value::{self, UNKNOWN};
use crate::{Audience, Kind, System, paths};

pub const ROOT_FILES: &[&str] = &["MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel"];

#[derive(Default)]
struct Bazel {
    default_visibility: String,
    /// By their labels, which are absolute paths here, as those of files are.
    rules: FxHashMap<String, Rule>,
    /// In the order of their declarations.
    labels: Vec<String>,
}

struct Rule {
    site: Site,
    target: Option<usize>,
    sources: String,
    /// The files and the rules whose headers its users get.
    handed_on: String,
    is_public: bool,
    /// The name of a rule that is not known.
    unknown: Option<String>,
}

type Evaluation<'a, 'b> = Interpreter<'a, 'b, Bazel>;

pub fn read(builder: &mut Builder) {
    let (tree, packages) = (builder.tree, builder.tree.starts_of(System::Bazel));
    let Some(first) = packages.first() else { return };
    let mut evaluation = Evaluation::new(builder, Site::of_file(System::Bazel, first), Bazel::default());
    let mut roots = BTreeMap::new();
    for path in packages {
        let is_root = |folder: &&str| ROOT_FILES.iter().any(|name| tree.has_file(&paths::join(folder, name)));
        let root = paths::ancestors(path).find(is_root);
        // Other tools have files of this name too, and so have notes on how to build.
        if root.is_none() && !tree.read(path).is_some_and(|text| text.contains("name = ") || text.contains("name=")) {
            continue;
        }
        let site = Site { root: root.unwrap_or_default().to_owned(), ..Site::of_file(System::Bazel, path) };
        if !roots.contains_key(&site.root) {
            roots.insert(site.root.clone(), site.clone());
            evaluation.builder.add_build(&Site { project: site.root.clone(), ..site.clone() }, "");
        }
        (evaluation.site, evaluation.host.default_visibility) = (site.clone(), String::new());
        evaluation.variables.enter();
        evaluation.run_file(path);
        evaluation.variables.leave();
        evaluation.builder.doubt_if_exhausted(&site);
    }
    evaluation.finish();
    roots.values().for_each(|site| builder.doubt_if_exhausted(site));
}

impl Host for Bazel {
    const DIALECT: Dialect = Dialect::Starlark;

    fn call(evaluation: &mut Evaluation, name: &str, arguments: Arguments) -> (Object, Flow) {
        let first = || arguments.positional.first().cloned().unwrap_or(Object::None);
        let object = match name.trim_start_matches("native.") {
            "load" => evaluation.load(&arguments),
            "glob" => evaluation.glob(&arguments),
            "select" | "selects.with_or" => {
                Object::any_of(first().entries().into_iter().map(|(_, value)| value)).unwrap_or_else(Object::unknown)
            }
            "dict" | "struct" => {
                Object::dictionary([first().entries(), arguments.keywords.clone()].concat(), first().is_exact())
            }
            "list" | "tuple" | "sorted" | "reversed" | "depset" | "str" | "Label" => first(),
            "package_name" => {
                Object::text(paths::below(&evaluation.site.root, &evaluation.site.folder).unwrap_or_default())
            }
            "len" | "type" | "hasattr" | "bool" | "int" | "any" | "all" | "repository_name" => Object::external(),
            "package" => {
                evaluation.host.default_visibility = arguments.of(&["default_visibility"]);
                Object::None
            }
            "exports_files" => {
                if arguments.get("visibility").is_none_or(|labels| reaches_outside(&labels.flat())) {
                    evaluation.builder.offer(&evaluation.site, &arguments.first());
                }
                Object::None
            }
            rule if arguments.get("name").is_some() || arguments.get("hdrs").is_some() => {
                evaluation.declare(rule, &arguments);
                Object::None
            }
            _ => Object::unknown(),
        };
        (object, Flow::NEXT)
    }
}

impl Evaluation<'_, '_> {
    /// A label of another repository is external.
    fn resolve(&self, labels: &str) -> String {
        value::map(labels, |label| match label.trim_start_matches('@').strip_prefix("//") {
            Some(rest) => {
                let named = if rest.contains(':') {
                    rest.replace(':', "/")
                } else {
                    format!("{rest}/{}", paths::file_name(rest))
                };
                source_path(&paths::join(&self.site.root, named.trim_start_matches('/')))
            }
            None if label.starts_with('@') => format!("/{label}"),
            None => self.site.absolute(label.trim_start_matches(':')),
        })
    }

    fn load(&mut self, arguments: &Arguments) -> Object {
        let path = self.site.pattern(&self.resolve(&arguments.first())).filter(|path| self.builder.tree.has_file(path));
        if let Some(path) = path.as_deref().filter(|path| !self.modules.contains_key(*path)) {
            self.modules.insert(path.into(), Default::default());
            let outer = std::mem::replace(&mut self.site.folder, paths::parent(path).to_owned());
            self.variables.enter();
            self.run_file(path);
            let names = self.variables.leave();
            self.modules.insert(path.into(), names);
            self.site.folder = outer;
        }
        let plain = arguments.positional.iter().skip(1).map(|name| (name.flat(), name.clone()));
        for (local, original) in plain.chain(arguments.keywords.iter().cloned()) {
            let original = original.flat();
            let defined = path.as_deref().and_then(|path| self.modules.get(path)?.get(&*original)).cloned();
            self.variables.set(&local, defined.unwrap_or_else(|| Object::Builtin(original.into())));
        }
        Object::None
    }

    fn glob(&self, arguments: &Arguments) -> Object {
        let matching = |patterns: String| {
            let patterns = Vec::from_iter(value::possible_items(&patterns).filter_map(|each| self.site.pattern(&each)));
            Vec::from_iter(patterns.iter().flat_map(|pattern| self.builder.tree.matching(pattern)))
        };
        let stated = arguments.of(&["exclude"]);
        let excluded =
            FxHashSet::from_iter(matching(value::list(value::items(&stated).filter(|each| value::is_exact(each)))));
        let found = matching(value::list([arguments.first(), arguments.of(&["include"])]));
        let kept = found.into_iter().filter(|path| !excluded.contains(path));
        Object::texts(&value::list(kept.filter_map(|path| paths::below(&self.site.folder, path))))
    }

    fn declare(&mut self, rule: &str, arguments: &Arguments) {
        let label = self.resolve(&arguments.of(&["name"]));
        let stated = |keywords: &[&str]| self.resolve(&arguments.of(keywords));
        let others =
            arguments.keywords.iter().filter(|(keyword, _)| !keyword.starts_with("src") && !keyword.starts_with("out"));
        let others = self.resolve(&value::list(others.map(|(_, object)| object.flat())));
        let named_headers = value::list(value::items(&others).filter(|each| is_header(each)));
        let (sources, headers) = (stated(&["srcs"]), value::list([stated(&["hdrs", "textual_hdrs"]), named_headers]));
        let links = stated(&["deps", "implementation_deps", "dynamic_deps", "actual"]);
        let visibility = arguments.get("visibility").filter(|each| !matches!(each, Object::None));
        let is_public = reaches_outside(&visibility.map_or(self.host.default_visibility.clone(), |each| each.flat()));

        let is_test = rule.ends_with("_test");
        let kind = match rule {
            "cc_binary" if arguments.may_hold("linkshared") => Some(Kind::SharedLibrary),
            "cc_binary" => Some(Kind::Program),
            "cc_library" | "cc_import" | "cc_shared_library" | "objc_library" | "alias" => Some(Kind::Library),
            _ if is_test => Some(Kind::Program),
            _ => None,
        };
        let handed_on = match (rule, kind) {
            (_, Some(Kind::Program)) => String::new(),
            (_, Some(_)) if headers.is_empty() => stated(&["deps", "actual"]),
            (_, Some(_)) => headers.clone(),
            _ => value::list([&headers, &sources]),
        };
        let target = kind.map(|kind| self.builder.add_target(&self.site, &label, kind));
        if let Some(target) = target {
            self.builder.add_links(target, &links);
            self.builder.add_options(target, &arguments.of(&["copts", "cxxopts", "linkopts"]));
            let declared = &mut self.builder.targets[target];
            declared.name = value::shown(&arguments.of(&["name"]));
            declared.is_test = is_test || arguments.get("testonly").is_some_and(|each| each.truth() == Some(true));
            declared.audience = Audience::Private;
        }
        // What a macro of another repository makes of the visibility is not known.
        let is_known = kind.is_some() || matches!(rule, "filegroup" | "genrule");
        let is_public = is_public || !is_known && arguments.get("visibility").is_none() && !headers.is_empty();
        let unknown = (!is_known).then(|| value::shown(rule));
        let sources = value::list([sources, headers]);
        self.host.labels.push(label.clone());
        self.host.rules.insert(label, Rule { site: self.site.clone(), target, sources, handed_on, is_public, unknown });
    }

    fn finish(&mut self) {
        let Bazel { rules, labels, .. } = &self.host;
        for rule in labels.iter().map(|label| &rules[label]) {
            if let Some(target) = rule.target {
                let files = files_of(self.builder, rules, &rule.sources, |group| &group.sources);
                self.builder.add_sources(target, &rule.site, &files);
            }
            if rule.is_public {
                let files = files_of(self.builder, rules, &rule.handed_on, |other| &other.handed_on);
                let may_be_header = |file: &&str| rule.target.is_some() || is_header(file) || file.contains(UNKNOWN);
                let headers = value::list(value::items(&files).filter(may_be_header));
                match &rule.unknown {
                    Some(name) => {
                        self.builder.offer_perhaps(&rule.site, &headers, &format!("the rule `{name}` is not known"))
                    }
                    None => self.builder.offer(&rule.site, &headers),
                }
            }
        }
    }
}

/// With each label of a rule replaced by what that rule gives.
fn files_of(builder: &Builder, rules: &FxHashMap<String, Rule>, labels: &str, given: fn(&Rule) -> &String) -> String {
    let (mut pending, mut seen, mut files) =
        (Vec::from_iter(value::possible_items(labels)), FxHashSet::default(), Vec::new());
    while let Some(label) = pending.pop().filter(|_| builder.tree.spend(1)) {
        match rules.get(&label) {
            Some(rule) if seen.insert(label.clone()) => pending.extend(value::possible_items(given(rule))),
            Some(_) => {}
            None => files.push(label),
        }
    }
    value::list(files)
}

/// A package group may hold any package.
fn reaches_outside(visibility: &str) -> bool {
    let is_inside = |label: &str| label.ends_with("__") && !label.starts_with('@') || label.ends_with(":private");
    !value::possible_items(visibility).all(|label| is_inside(&label))
}
