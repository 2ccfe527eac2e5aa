//! Every command on damaged sources, class files and object files. None may panic, crash or hang.
//!
//! `DEVIRT_ROUNDS` and `DEVIRT_SEED` make a long run. `DEVIRT_PROJECT` has it damage the sources of a real project.

use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::RngExt;
use proptest::test_runner::TestRng;

use crate::random::{from_environment, pick, seeded};
use crate::sandbox::{Run, Sandbox};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases");
const COMPILED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/compiled");

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "{", "}", "(", ")", "<", ">", "[", "]", ";", ",", ".", "::", "->", "*", "&", "=", "?", ":", "~", "@", "...", "\"", "'",
    "/*", "*/", "//", "\\\n", "\r", "é😀", "R\"(", "\"\"\"", "##", "\n#define ", "\n#if A\n", "\n#else\n", "\n#endif\n",
    " final ", " virtual ", " class ", " template ", " operator ", " new ", " extends ", " auto ", " var ", " this ",
];

/// Files by their names.
type Sample = Vec<(String, String)>;

#[test]
fn damaged_sources() {
    let samples = std::env::var_os("DEVIRT_PROJECT").map_or_else(cases, |project| folders_of(project.as_ref()));
    each_round(60, |random, sandbox| {
        let mut places = Vec::new();
        for index in 0..4 {
            for (name, text) in pick(random, &samples) {
                let (path, text) = (format!("{index}/{name}"), damaged_source(random, text));
                places.push(format!("{path}:{}", random.random_range(0..=text.lines().count()) + 1));
                sandbox.write(&path, text);
            }
        }
        sandbox.write("devirt.toml", "world = 'closed'\nselect = ['all']");
        let explain = format!("explain {}", pick(random, &places));
        ["sites", "check --format sarif", "fix --unsafe-fixes --diff", "report", &explain].map(str::to_owned).into()
    });
}

const USER: &str = "\
class User extends lib.Box<String> {
  public String get() { return lid.accept((each, depths) -> each.toString()); }
  int use(lib.Box<String> box) { return box.get().length(); }
}";

const HOTSPOT_LOG: &str = "<hotspot_log>
<task compile_id='1'>
<klass id='1' name='Drawing'/>
<klass id='2' name='Drawing$Shape'/>
<klass id='3' name='Drawing$Circle'/>
<method id='4' holder='1' name='twice' arguments='2' flags='8' bytes='9'/>
<method id='5' holder='2' name='area' flags='1025' bytes='0'/>
<parse method='4'>
<bc code='185' bci='2'/>
<call method='5' count='100' virtual='1' receiver='3' receiver_count='100'/>
</parse>
</task>
</hotspot_log>
";

const BINARIES: [&str; 5] = ["lib/Box.class", "lib/Box$Lid.class", "lib/Box$Visitor.class", "Drawing.class", "pen.o"];

fn write_compiled_project(sandbox: &Sandbox) {
    for name in BINARIES.iter().chain(&["Drawing.java", "pen.cpp"]) {
        sandbox.write(name, fs::read(Path::new(COMPILED).join(name)).unwrap());
    }
    sandbox.write("User.java", USER);
    sandbox.write("hotspot.log", HOTSPOT_LOG);
    sandbox.write("devirt.toml", "world = 'closed'\nclasspath = ['.']\nprofile = 'hotspot.log'");
}

#[test]
fn damaged_class_files_and_object_files() {
    let whole = Sandbox::new(&[]);
    write_compiled_project(&whole);
    whole.run("sites").prints("lib.Box.Lid.accept").prints("of 100 calls");
    whole.run("check --binary pen.o").prints("bytes of code would go");
    each_round(150, |random, sandbox| {
        write_compiled_project(sandbox);
        for name in BINARIES {
            let mut bytes = fs::read(sandbox.path(name)).unwrap();
            for _ in 0..random.random_range(0..=bytes.len() / 250 + 1) {
                let (at, any) = (random.random_range(0..bytes.len()), random.random());
                bytes[at] = *pick(random, &[any, 0, 0xFF, bytes[at] ^ 1, bytes[at / 2]]);
            }
            bytes.truncate(random.random_range(0..20 * bytes.len()));
            sandbox.write(name, bytes);
        }
        vec!["sites".to_owned(), "check --select all --binary pen.o".to_owned()]
    });
}

/// `prepare` writes a project and gives the commands to run on it. A project that fails is kept.
fn each_round(usual_rounds: u64, prepare: impl Fn(&mut TestRng, &Sandbox) -> Vec<String>) {
    let first = from_environment("DEVIRT_SEED", 0);
    let mut failures = Vec::new();
    for seed in first..first + from_environment("DEVIRT_ROUNDS", usual_rounds) {
        let sandbox = Sandbox::new(&[]);
        let failure = prepare(&mut seeded(seed), &sandbox).into_iter().find_map(|command| {
            let Run { code, stderr, .. } = Run::unchecked(&mut sandbox.limited("ulimit -t 60", &command));
            let has_failed = code.is_none_or(|code| code > 2) || stderr.contains("panicked") || stderr.contains("bug");
            has_failed.then(|| format!("`{command}` ended with {code:?}: {stderr}"))
        });
        failures.extend(failure.map(|failure| format!("seed {seed}, in {}: {failure}", sandbox.keep().display())));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn damaged_source(random: &mut TestRng, original: &str) -> String {
    let mut text = original.to_owned();
    for _ in 0..random.random_range(0..=3 + original.len() / 1000) {
        let mut stretch = |text: &str| {
            let start = text.floor_char_boundary(random.random_range(0..=text.len()));
            let longest = *pick(random, &[0, 1, 8, 80]);
            start..text.floor_char_boundary(start + random.random_range(0..=longest))
        };
        let (replaced, copied) = (stretch(&text), &original[stretch(original)]);
        let words = Vec::from_iter(devirt_model::identifiers(original).chain(["a"]));
        let (word, other) = (*pick(random, &words), *pick(random, &words));
        match random.random_range(0..5) {
            0 => text.replace_range(replaced, ""),
            1 => text.replace_range(replaced, copied),
            2 => text.replace_range(replaced, pick::<&str>(random, SCRAPS)),
            // This mostly keeps the syntax, and so reaches lookup and typing.
            _ => text = format!("{}{}", &text[..replaced.start], text[replaced.start..].replacen(word, other, 1)),
        }
    }
    text
}

fn cases() -> Vec<Sample> {
    let pages = files_below(CASES.as_ref()).into_iter().map(|page| fs::read_to_string(page).unwrap());
    let files_of = |case: &str| {
        let blocks = case.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
        let named = blocks.filter_map(|(info, text)| Some((info.split_once(' ')?.1.to_owned(), text.to_owned())));
        Sample::from_iter(named.filter(|(name, _)| !name.contains(' ')))
    };
    pages.flat_map(|page| Vec::from_iter(page.split("\n## ").map(files_of))).filter(|files| !files.is_empty()).collect()
}

/// Sources that lie side by side, a few at a time.
fn folders_of(project: &Path) -> Vec<Sample> {
    let is_source =
        |path: &PathBuf| ["h", "hpp", "cc", "cpp", "java"].iter().any(|each| path.extension() == Some(each.as_ref()));
    let read = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy().replace(' ', "_");
        (name, String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned())
    };
    let sources = Vec::from_iter(files_below(project).into_iter().filter(is_source));
    sources.chunks(6).map(|neighbours| neighbours.iter().map(read).collect()).collect()
}

fn files_below(path: &Path) -> Vec<PathBuf> {
    let Some(entries) = fs::read_dir(path).ok().filter(|_| !path.is_symlink()) else { return vec![path.to_owned()] };
    let mut files = Vec::from_iter(entries.flat_map(|entry| files_below(&entry.unwrap().path())));
    files.sort();
    files
}
