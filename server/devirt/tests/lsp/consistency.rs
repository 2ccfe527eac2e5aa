//! After any sequence of edits, opens, closes and changes on disk or to settings, the editor shows what a fresh
//! server would, and no shortcut of the server differs from the slow path.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use proptest::prelude::RngExt;
use proptest::test_runner::TestRng;
use serde_json::{Value, json};

use crate::connection::PATIENCE;
use crate::editor::Editor;
use crate::random::{from_environment, pick, seeded};
use crate::samples::{add_ballast, folder, write};

const STEPS_BETWEEN_CHECKS: usize = 6;
const MAX_OPEN: usize = 8;
const SCRAPS: [&str; 12] =
    ["{", "}", "(", ";", "/*", "*/", "\"", " final ", "virtual ", "é😀", "\n#if 0\n", "\n#endif\n"];

/// Each line stands by itself, so that moving lines about makes other programs.
const FILES: [(&str, &str); 8] = [
    ("devirt.toml", ""),
    (
        "shape.h",
        "#define SHAPE(name) struct name : Shape { int area() override { return 1; } };
struct Shape { virtual int area() = 0; virtual int corners() { return 0; } };
struct Circle : Shape { int area() override { return 3; } };
Shape* make();
",
    ),
    (
        "more/square.h",
        "#include \"shape.h\"
struct Square : Shape { int area() override { return 4; } int corners() override { return 4; } };
struct Ring : Circle { int area() override { return 2; } };
SHAPE(Dot)
",
    ),
    (
        "make.cpp",
        "#include \"more/square.h\"
Shape* make() { return new Circle; }
Shape* other(int kind) { if (kind) return new Square; return new Dot; }
int ring() { Circle* circle = new Ring; return circle->area(); }
",
    ),
    (
        "main.cpp",
        "#include \"shape.h\"
int first(Shape** shapes) { return shapes[0]->area() + shapes[0]->corners(); }
int round(Circle** circles) { return circles[0]->area(); }
int main() { return make()->area(); }
",
    ),
    (
        "Animal.java",
        "abstract class Animal { abstract int legs(); int eyes() { return 2; } }
class Cat extends Animal { int legs() { return 4; } }
interface Trick { int run(); }
",
    ),
    (
        "more/Birds.java",
        "class Hen extends Animal { int legs() { return 2; } int eyes() { return 1; } }
class Kitten extends Cat { int legs() { return 3; } }
class Farm { static Animal buy() { return new Hen(); } Trick trick = () -> 1; }
",
    ),
    (
        "Main.java",
        "class Count { int of(Animal[] all, Cat[] cats, Trick[] tricks) { return all[0].legs() + cats[0].legs() + tricks[0].run(); } }
class Main { public static void main(String[] arguments) { Farm.buy().legs(); new Cat(); } }
",
    ),
];

#[test]
fn any_history_ends_where_a_fresh_start_does() {
    for seed in 0..6 {
        let project = folder(&FILES);
        if seed % 2 == 1 {
            add_ballast(project.path());
        }
        let mut history = History::new(project.path(), seed);
        ["main.cpp", "shape.h", "Main.java", "Animal.java"].into_iter().for_each(|name| history.editor.open(name));
        history.run(60);
    }
}

/// `DEVIRT_PROJECT=folder DEVIRT_STEPS=600 DEVIRT_SEED=1 cargo test --test lsp real_project -- --ignored`
#[test]
#[ignore = "the long form, which needs DEVIRT_PROJECT"]
fn any_history_of_a_real_project_ends_where_a_fresh_start_does() {
    let (original, copy) = (std::env::var("DEVIRT_PROJECT").unwrap(), folder(&[("devirt.toml", "")]));
    sources(original.as_ref()).iter().for_each(|(name, text)| write(copy.path(), name, text));
    History::new(copy.path(), from_environment("DEVIRT_SEED", 1)).run(from_environment("DEVIRT_STEPS", 600) as usize);
}

fn sources(root: &Path) -> BTreeMap<String, String> {
    let (mut found, mut pending) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(path) = pending.pop() {
        if path.is_dir() && !path.is_symlink() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path
            .extension()
            .is_some_and(|extension| ["h", "hpp", "cc", "cpp", "cxx", "java"].iter().any(|each| extension == *each))
        {
            let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).replace('\r', "");
            found.insert(path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/"), text);
        }
    }
    found
}

struct History {
    editor: Editor,
    random: TestRng,
    seed: u64,
    originals: BTreeMap<String, String>,
    /// Every name that a file has had.
    names: Vec<String>,
    settings: Value,
    steps: Vec<String>,
}

impl History {
    fn new(root: &Path, seed: u64) -> Self {
        let originals = sources(root);
        let names = originals.keys().cloned().collect();
        Self {
            editor: Editor::on(root),
            random: seeded(seed),
            seed,
            originals,
            names,
            settings: json!({}),
            steps: Vec::new(),
        }
    }

    fn run(mut self, steps: usize) {
        let mut hints_compared = 0;
        for step in 1..=steps {
            let description = self.step();
            self.steps.push(description);
            if step % STEPS_BETWEEN_CHECKS == 0 {
                hints_compared += self.check();
            }
        }
        assert!(hints_compared > 0, "seed {} never showed a hint", self.seed);
        println!("seed {}: {steps} steps, {hints_compared} hints compared", self.seed);
    }

    fn step(&mut self) -> String {
        let open = Vec::from_iter(self.editor.buffers.keys().cloned());
        let wants_open_file = open.len() == MAX_OPEN || (open.len() > 2 && self.random.random_bool(0.6));
        let name = pick(&mut self.random, if wants_open_file { &open } else { &self.names }).clone();
        let (root, is_open) = (self.editor.root.clone(), open.contains(&name));
        let on_disk = std::fs::read_to_string(root.join(&name)).ok();
        let verb = match (self.random.random_range(0..27), on_disk) {
            (0..=10, _) if is_open => {
                let (range, text) = self.edit_of(&name, &self.editor.buffers[&name].text.clone());
                self.editor.replace(&name, range.clone(), &text);
                self.editor.shown_hints(&name);
                return format!("edit {name} {range:?} {text:?}");
            }
            (11, _) if is_open => (self.editor.save(&name), "save").1,
            (12 | 13, _) if is_open && open.len() > 4 => (self.editor.close(&name), "close").1,
            (12 | 13, _) if is_open => return self.step(),
            (0..=13, text) => (self.editor.open_as(&name, &text.unwrap_or_default()), "open").1,
            (14, Some(_)) => (std::fs::remove_file(root.join(&name)).unwrap(), "delete").1,
            (15, Some(_)) => {
                self.names.push(format!("moved{}/{}", self.names.len(), name.rsplit('/').next().unwrap()));
                let new = root.join(self.names.last().unwrap());
                std::fs::create_dir(new.parent().unwrap()).unwrap();
                (std::fs::rename(root.join(&name), new).unwrap(), "move").1
            }
            (14..=17, text) => {
                let mut text = text.unwrap_or_default();
                let (range, new) = self.edit_of(&name, &text);
                text.replace_range(range.clone(), &new);
                write(&root, &name, &text);
                return format!("write {name} {range:?} {new:?}");
            }
            (20, Some(text)) => {
                let (folder, file) = name.rsplit_once('/').unwrap_or(("more", &name));
                let copies = [format!("{folder}/Copy{}{file}", self.names.len()), format!("include/{file}")];
                self.names.push(pick(&mut self.random, &copies).clone());
                (write(&root, self.names.last().unwrap(), &text), "copy").1
            }
            (20, None) => (write(&root, &name, self.originals.get(&name).map_or("", String::as_str)), "restore").1,
            (21, Some(_)) if name.contains('/') => {
                let (folder, new) = (name.rsplit_once('/').unwrap().0, format!("folder{}", self.steps.len()));
                let moved = self.names.iter().filter_map(|each| each.strip_prefix(folder)?.strip_prefix('/'));
                self.names.extend(Vec::from_iter(moved.map(|rest| format!("{new}/{rest}"))));
                (std::fs::rename(root.join(folder), root.join(new)).unwrap(), "move the folder of").1
            }
            (21 | 22, _) => {
                let texts = ["", "add_executable(shapes main.cpp)", "install(FILES shape.h DESTINATION include)"];
                let text = *pick(&mut self.random, &texts);
                write(&root, "CMakeLists.txt", text);
                return format!("CMakeLists.txt {text}");
            }
            (23, text) => (self.editor.glance_at_old_version(&name, &text.unwrap_or_default()), "compare").1,
            (24 | 25, _) => return self.replace_root(),
            #[cfg(target_os = "linux")]
            (26, Some(text)) => {
                self.names.push(format!("unseen{}/{}", self.names.len(), name.rsplit('/').next().unwrap()));
                (self.editor.lose_events_of(|root| write(root, self.names.last().unwrap(), &text)), "copy unseen").1
            }
            (18, _) => {
                let text = *pick(
                    &mut self.random,
                    &["", "world = 'closed'", "select = ['all']", "exclude = ['*.h']", "wrong"],
                );
                write(&root, "devirt.toml", text);
                if text == "wrong" {
                    self.check();
                    write(&root, "devirt.toml", "");
                }
                return format!("devirt.toml {text}");
            }
            _ => {
                let choices = [
                    json!({}),
                    json!({"world": "open"}),
                    json!({"world": "closed"}),
                    json!({"hints": ["monomorphic", "unknown"]}),
                    json!({"diagnostics": "project", "world": "closed"}),
                ];
                self.settings = pick(&mut self.random, &choices).clone();
                self.editor.configure(self.settings.clone());
                return format!("configure {}", self.settings);
            }
        };
        format!("{verb} {name}")
    }

    /// With a copy that has the original text of one file.
    fn replace_root(&mut self) -> String {
        let (root, elsewhere) = (self.editor.root.clone(), folder(&[]));
        let mut files = sources(&root);
        files.insert("devirt.toml".to_owned(), std::fs::read_to_string(root.join("devirt.toml")).unwrap());
        let (name, text) = *pick(&mut self.random, &Vec::from_iter(&self.originals));
        files.insert(name.clone(), text.clone());
        let is_renamed = self.random.random_bool(0.5);
        if is_renamed {
            std::fs::rename(&root, elsewhere.path().join("old")).unwrap();
        } else {
            std::fs::remove_dir_all(&root).unwrap();
        }
        files.iter().for_each(|(name, text)| write(&root, name, text));
        format!("{} the root, and restore {name}", if is_renamed { "swap" } else { "remake" })
    }

    fn edit_of(&mut self, name: &str, text: &str) -> (std::ops::Range<usize>, String) {
        let at = text.floor_char_boundary(self.random.random_range(0..=text.len()));
        let line = text[..at].rfind('\n').map_or(0, |end| end + 1)
            ..text[at..].find('\n').map_or(text.len(), |end| at + end + 1);
        let akin = self.originals.iter().filter(|(other, _)| other.ends_with(".java") == name.ends_with(".java"));
        let donor = *pick(&mut self.random, &Vec::from_iter(akin.map(|(_, text)| text)));
        match self.random.random_range(0..7) {
            0 => (at..at, pick(&mut self.random, &SCRAPS).to_string()),
            1 => (at..text.floor_char_boundary(at + self.random.random_range(1..9)), String::new()),
            2 | 3 => (line, String::new()),
            4 => (0..text.len(), self.originals.get(name).unwrap_or(donor).clone()),
            _ => (line.start..line.start, format!("{}\n", pick(&mut self.random, &Vec::from_iter(donor.split('\n'))))),
        }
    }

    /// The server learns of the disk from its own watcher, which takes a moment.
    fn check(&mut self) -> usize {
        let mut fresh = Editor::with(&self.editor.root, json!({"initializationOptions": self.settings}));
        self.editor.buffers.iter().for_each(|(name, buffer)| fresh.open_as(name, &buffer.text));
        let (expected, start) = (screen(&mut fresh, &self.names), Instant::now());
        while let Some(((what, shown), wanted)) = screen(&mut self.editor, &self.names)
            .into_iter()
            .zip(expected.values())
            .find(|((_, one), other)| one != *other)
        {
            let steps = self.steps.join("\n");
            assert!(
                start.elapsed() < PATIENCE / 4,
                "seed {}:\n{steps}\n{what}\nshown: {shown}\nfresh: {wanted}",
                self.seed
            );
            std::thread::sleep(Duration::from_millis(50));
        }
        while let [first, ..] = &self.editor.request("devirt/verify", Value::Null).as_array().unwrap()[..] {
            assert!(start.elapsed() < PATIENCE / 4, "seed {}:\n{}\n{first}", self.seed, self.steps.join("\n"));
            std::thread::sleep(Duration::from_millis(50));
        }
        assert!(!self.editor.received_of("window/logMessage").iter().any(|each| each.to_string().contains("is a bug")));
        expected
            .iter()
            .filter(|(what, _)| what.starts_with("hints"))
            .filter_map(|(_, hints)| hints.as_array())
            .map(Vec::len)
            .sum()
    }
}

fn screen(editor: &mut Editor, names: &[String]) -> BTreeMap<String, Value> {
    let mut screen = BTreeMap::new();
    for name in Vec::from_iter(editor.buffers.keys().cloned()) {
        screen.insert(format!("hints of {name}"), editor.hints(&name));
        screen.insert(format!("lenses of {name}"), editor.request("textDocument/codeLens", editor.about(&name)));
    }
    editor.sync();
    screen.extend(names.iter().map(|name| (format!("diagnostics of {name}"), editor.shown_diagnostics(name).into())));
    screen
}
