//! What Meson's functions say of targets and installed headers.

use rustc_hash::FxHashSet;

use crate::builder::{Builder, is_header};
use crate::scopes::Flow;
use crate::script::{Arguments, Dialect, Host, Interpreter, Object, join_paths};
use crate::site::{BUILD_ROOT, Site, source_path};
use crate::value::{self, EXTERNAL_TEXT, UNKNOWN};
use crate::{Audience, Kind, System, packaging, paths};

const BUILD_FILE: &str = "meson.build";

#[derive(Default)]
struct Meson {
    entered: FxHashSet<String>,
    /// For every target of the project.
    options: String,
    dependency_count: usize,
}

type Evaluation<'a, 'b> = Interpreter<'a, 'b, Meson>;

pub fn read(builder: &mut Builder) {
    let mut entered = FxHashSet::default();
    for path in builder.tree.starts_of(System::Meson) {
        if entered.insert(paths::parent(path).to_owned()) {
            let site = Site::of_file(System::Meson, path);
            builder.add_build(&site, "");
            let mut evaluation = Evaluation::new(builder, site.clone(), Meson { entered, ..Meson::default() });
            evaluation.run_file(path);
            entered = evaluation.host.entered;
            builder.doubt_if_exhausted(&site);
        }
    }
}

impl Host for Meson {
    const DIALECT: Dialect = Dialect::Meson;

    fn call(evaluation: &mut Evaluation, name: &str, arguments: Arguments) -> (Object, Flow) {
        if name == "subdir_done" {
            return (Object::None, Flow::RETURN);
        }
        let object = evaluation.declaration(name, &arguments).or_else(|| evaluation.path(name, &arguments));
        (object.unwrap_or_else(|| evaluation.other(name, &arguments)), Flow::NEXT)
    }
}

impl Evaluation<'_, '_> {
    fn declaration(&mut self, function: &str, arguments: &Arguments) -> Option<Object> {
        let kind = match function {
            "executable" => Kind::Program,
            "static_library" => Kind::StaticLibrary,
            "shared_library" => Kind::SharedLibrary,
            "build_target" if value::may_be(&arguments.of(&["target_type"]), "executable") => Kind::Program,
            "library" | "both_libraries" | "build_target" => Kind::Library,
            "declare_dependency" => return Some(self.dependency(arguments)),
            _ if function == "shared_module" || function.ends_with(".extension_module") => Kind::Module,
            _ => return None,
        };
        // A program and a library may have one name.
        let key = format!("<{}>{}", kind.name(), arguments.first());
        let target = self.builder.add_target(&self.site, &key, kind);
        self.builder.add_sources(target, &self.site, &value::list([arguments.from(1), arguments.of(&["sources"])]));
        self.link(target, arguments);
        let overrides = arguments.of(&["override_options"]);
        let options = if overrides.contains("cpp_std") { overrides } else { self.host.options.clone() };
        self.builder.add_options(target, &value::list([options, arguments.of(&["cpp_args", "link_args"])]));
        let declared = &mut self.builder.targets[target];
        declared.name = value::shown(&arguments.first());
        declared.is_installed = arguments.may_hold("install");
        declared.exports_symbols |= arguments.may_hold("export_dynamic");
        declared.hides_symbols |= arguments.of(&["gnu_symbol_visibility"]).to_lowercase().contains("hidden");
        Some(Object::text(&key))
    }

    fn dependency(&mut self, arguments: &Arguments) -> Object {
        self.host.dependency_count += 1;
        let key = format!("<dependency>{}", self.host.dependency_count);
        let target = self.builder.add_target(&self.site, &key, Kind::HeaderLibrary);
        self.builder.targets[target].name = "declare_dependency".to_owned();
        self.builder.add_sources(target, &self.site, &arguments.of(&["sources"]));
        self.builder.add_public_folders(target, &self.site, &arguments.of(&["include_directories"]));
        self.link(target, arguments);
        Object::text(&key)
    }

    fn link(&mut self, target: usize, arguments: &Arguments) {
        self.builder.add_links(target, &arguments.of(&["link_with", "link_whole", "dependencies", "objects"]));
    }

    fn path(&mut self, function: &str, arguments: &Arguments) -> Option<Object> {
        let of_first = |change: &dyn Fn(&str) -> String| Some(Object::text(&value::map(&arguments.first(), change)));
        match function {
            "files" | "include_directories" => {
                Some(Object::texts(&value::map(&arguments.from(0), |each| self.site.absolute(each))))
            }
            "join_paths" => Some(join_paths(&arguments.positional)),
            "meson.current_source_dir" => Some(Object::text(&source_path(&self.site.folder))),
            "meson.source_root" | "meson.project_source_root" | "meson.global_source_root" => {
                Some(Object::text(&source_path(&self.site.root)))
            }
            "meson.current_build_dir" => Some(Object::text(&paths::join(BUILD_ROOT, &self.site.folder))),
            "meson.build_root" | "meson.project_build_root" | "meson.global_build_root" => {
                Some(Object::text(BUILD_ROOT))
            }
            "fs.name" => of_first(&|path| paths::file_name(path).to_owned()),
            "fs.parent" => of_first(&|path| paths::parent(path).to_owned()),
            "fs.stem" => of_first(&|path| paths::without_extension(paths::file_name(path)).to_owned()),
            "fs.replace_suffix" => of_first(&|path| paths::without_extension(path).to_owned() + &arguments.from(1)),
            "fs.read" => {
                let read = |path: &str| self.builder.tree.read(&self.site.pattern(path)?);
                of_first(&|path| read(path).map_or(UNKNOWN.into(), |text| text.to_string()))
            }
            "fs.relative_to" | "run_command" => Some(Object::unknown()),
            _ => None,
        }
    }

    fn other(&mut self, function: &str, arguments: &Arguments) -> Object {
        let destination = || arguments.get("install_dir").map_or("share".to_owned(), |folder| folder.flat());
        match function {
            "project" => {
                self.builder.add_build(&self.site, &arguments.first());
                self.variables.set("<name>", Object::text(&arguments.first()));
                let options = arguments.get("default_options").unwrap_or(Object::None);
                let stated = options.entries().into_iter().map(|(key, value)| format!("{key}={}", value.flat()));
                self.host.options = value::list(stated.chain([options.flat()]));
            }
            "meson.project_name" => return self.look_up("<name>").unwrap_or_else(Object::external),
            "add_project_arguments" | "add_global_arguments" => {
                value::append(&mut self.host.options, &arguments.from(0))
            }
            "subdir" => self.subdir(&arguments.first()),
            "import" => return Object::Builtin(arguments.first().into()),
            // The name tells where files go, and which library is linked.
            "get_option" | "dependency" => {
                return Object::text(&format!("{EXTERNAL_TEXT}{}", arguments.first().replace(['.', '/'], "_")));
            }
            "set_variable" => {
                self.variables.set(&arguments.first(), arguments.positional.last().cloned().unwrap_or(Object::None))
            }
            "get_variable" => {
                let found = value::alternatives(&arguments.first()).into_iter().filter_map(|name| self.look_up(&name));
                return Object::any_of(found.chain(arguments.positional.get(1).cloned()))
                    .unwrap_or_else(Object::unknown);
            }
            "install_headers" => self.builder.offer(&self.site, &arguments.from(0)),
            "install_data" | "install_subdir" => {
                self.builder.install(
                    &self.site,
                    &value::list([arguments.from(0), arguments.of(&["sources"])]),
                    &destination(),
                );
            }
            "configure_file" | "custom_target" | "vcs_tag" | "fs.copyfile" => {
                return self.generated(function, arguments);
            }
            "meson.add_install_script" => packaging::run_when_installing(self.builder, &self.site, &arguments.from(0)),
            "test" | "benchmark" => {
                let program = arguments.positional.get(1).map(Object::flat).unwrap_or_default();
                for target in self.builder.named(&self.site, &program) {
                    self.builder.targets[target].is_run_by_test = true;
                }
            }
            "pkgconfig.generate" | "meson.override_dependency" => {
                for target in
                    self.builder.named(&self.site, &value::list([arguments.from(0), arguments.of(&["libraries"])]))
                {
                    self.builder.targets[target].audience = Audience::Public;
                }
            }
            _ => {}
        }
        Object::external()
    }

    fn subdir(&mut self, written: &str) {
        for folder in Vec::from_iter(value::possible_items(written).filter_map(|each| self.site.pattern(&each))) {
            for path in self.builder.tree.matching(&paths::join(&folder, BUILD_FILE)) {
                if self.host.entered.insert(paths::parent(path).to_owned()) {
                    let outer = std::mem::replace(&mut self.site.folder, paths::parent(path).to_owned());
                    self.run_file(path);
                    self.site.folder = outer;
                }
            }
        }
    }

    /// A generated file stands for those that it is made from.
    fn generated(&mut self, function: &str, arguments: &Arguments) -> Object {
        let copied = if function == "fs.copyfile" { arguments.first() } else { String::new() };
        let named =
            value::list(value::items(&arguments.of(&["command", "depend_files"])).filter(|each| is_header(each)));
        let inputs =
            value::map(&value::list([copied, arguments.of(&["input"]), named]), |each| self.site.absolute(each));
        let is_installed =
            arguments.get("install").map_or(arguments.get("install_dir").is_some(), |each| each.truth() != Some(false));
        if is_installed {
            self.builder.install(&self.site, &inputs, &arguments.of(&["install_dir"]));
        }
        Object::texts(&inputs)
    }
}
