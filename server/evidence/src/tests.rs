//! Each reader on a small text in its format, whole and damaged. `tests/evidence` runs the real tools.

use std::fs;
use std::path::PathBuf;

use devirt_model::{Change, Config, Database, FileKind, FrontEnds, Language, Origin, SourceFile, Surface};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::hotspot::Log;
use crate::{Content, Function, Gathered, Inlining, Inputs, Naming, gather};

const CALLGRIND: &str = "# callgrind format
positions: line
events: Ir
fl=(1) /elsewhere/src/a.cpp
fn=(1) draw(Shape const&)
10 4
cfn=(2) geo::Circle::area() const
calls=90 -7
* 180
fi=(2) /usr/include/vector
+500 1
cfn=(2)
calls=1 3
* 1
fe=(1)
-498 1
cfn=(3) non-virtual thunk to geo::Square::area() const
calls=10 4
* 20
totals: 207
";

const REMARKS: &str = "[ 50%] Building CXX object a.cpp.o
../src/a.cpp:3:9: optimized: speculatively devirtualizing call in int draw(Shape&)/1 to virtual int Circle::area() const/5
12:00:01 \x1b[1msrc/a.cpp:4:2: \x1b[0mremark: single-impl: devirtualized a call to _ZNK6Square4areaEv [-Rpass=x]
a.cpp:5:2: virtual-const-prop: devirtualized a call to 
a.cpp:6:2: warning: Inlining Circle::area() into nothing
b.cpp:7:2: optimized: folding virtual function call to virtual int Circle::area() const
";

const HOTSPOT: &str = "<hotspot_log>
<task compile_id='1'>
<type id='1' name='long'/>
<klass id='2' name='shop.Cart'/>
<klass id='3' name='shop.Cart$Line'/>
<method id='4' holder='2' name='&lt;init&gt;' arguments='1 3' flags='8' bytes='14'/>
<method id='5' holder='3' name='total' flags='1' bytes='2'/>
<parse method='4'>
<bc code='182' bci='1'/>
<call method='5' count='100' virtual='1' receiver='3' receiver_count='70'/>
<call method='5' count='100'/>
<inline_success reason='inline (hot)'/>
<parse method='5'>
</parse>
<bc code='185' bci='7'/>
<call method='5' instr='invokeinterface'/>
<inline_success reason='inline'/>
</parse>
</task>
</hotspot_log>
";

/// Gives the same bytes as a profile, as remarks and as a binary.
fn gathered(bytes: &[u8]) -> Gathered {
    let folder = tempfile::tempdir().unwrap();
    let files: [PathBuf; 1] = [folder.path().join("evidence")];
    fs::write(&files[0], bytes).unwrap();
    let mut db = Database::new(Config::default(), FrontEnds { cpp: &devirt_cpp::Cpp, java: &devirt_cpp::Cpp });
    let (kind, text) = (FileKind::Source(Language::Cpp), "struct Shape { virtual int area(); };".into());
    let source = SourceFile {
        path: "src/a.cpp".into(),
        kind,
        origin: Origin::Project,
        surface: Surface::Private,
        build: Default::default(),
        text,
    };
    db.apply(vec![Change::Saved(source)]);
    let class_files = &|_: &str| Vec::new();
    gather(&db, &Inputs { root: folder.path(), profiles: &files, remarks: &files, binaries: &files, class_files })
}

fn facts_in(bytes: &[u8]) -> Vec<String> {
    let facts = gathered(bytes).facts.by_file.into_values().flat_map(|of_file| of_file.facts);
    let described = facts.map(|fact| {
        let class = fact.targets().next().map(|target| target.class).unwrap_or_default();
        match fact.content {
            Content::Profile(profile) => format!("{} {} {class} {}", fact.line, fact.caller, profile.calls),
            Content::Remark(remark) => format!("{} {:?} {class} {:?}", fact.line, fact.position, remark.action),
        }
    });
    described.collect()
}

#[test]
fn callgrind_has_compressed_names_and_relative_lines() {
    let expected = ["10 draw geo::Circle 90", "12 draw geo::Square 10"];
    assert_eq!(facts_in(CALLGRIND.as_bytes()), expected);
    assert_eq!(facts_in(CALLGRIND.replace('\n', "\r\n").as_bytes()), expected);
    let cut = &CALLGRIND.as_bytes()[..CALLGRIND.find("* 20").unwrap() + 1];
    assert_eq!(facts_in(cut), expected[..1]);
    assert_eq!(gathered(cut).warnings, ["evidence is cut off; what it has is used"]);
}

#[test]
fn remarks_are_found_among_the_other_lines_of_a_log() {
    let expected = ["3 Column(9) Circle Guarded", "4 Column(2) Square MadeDirect", "5 Column(2)  Folded"];
    assert_eq!(facts_in(REMARKS.as_bytes()), expected);
    let utf16 = Vec::from_iter(format!("\u{feff}{REMARKS}").encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(facts_in(&utf16), expected);
}

#[test]
fn hotspot_has_the_profile_in_the_first_call_after_a_bytecode() {
    let mut log = Log::default();
    HOTSPOT.lines().for_each(|line| log.read_line(line));
    let [(place, profile)] = &Vec::from_iter(log.calls)[..] else { panic!("only C2 logs counts") };
    assert_eq!((&*place.method.name, &*place.method.parameters, place.offset), ("<init>", "JLshop.Cart$Line;", 1));
    assert_eq!((profile.calls, profile.naming, profile.inlining), (100, Naming::Receiver, Some(Inlining::Done)));
    assert_eq!((&*profile.targets[0].0.class, profile.targets[0].1), ("shop.Cart$Line", 70));
}

#[test]
fn a_file_of_another_kind_is_told_the_formats() {
    let errors = gathered(b"\x89PNG\0\0\0").errors;
    assert_eq!(errors.len(), 3);
    for (error, format) in errors.iter().zip(["callgrind", "-fopt-info", "Mach-O"]) {
        assert!(error.contains(format), "{error}");
    }
}

#[test]
fn a_function_has_the_same_names_in_every_spelling() {
    for (text, expected) in [
        ("_ZNK3geo6Circle4areaEv", "geo::Circle area 0"),
        ("__ZThn16_NK6Square4areaEv", "Square area 0"),
        ("_ZTv0_n24_N6SquareD1Ev", "Square ~Square 0"),
        ("_ZN4Leaf3nowEi.llvm.merged", "Leaf now 1"),
        ("virtual int Square::_ZThn16_NK6Square4areaEv() const/9", "Square area 0"),
        ("virtual std::pair<int, a::B>* {anonymous}::Pool<T>::take(int, F<void(int)>) [with T = int]/7", "Pool take 2"),
        ("db::(anonymous namespace)::Iter<a::B>::key[abi:cxx11]() const [clone .cold]", "db::Iter key 0"),
        ("run(int)::Local::step(void (*)(int, int))", "run::Local step 1"),
        ("Less::operator()(int, int) const", "Less operator() 2"),
        ("Key::operator<(Key const&) const", "Key operator< 1"),
        ("draw(Shape const&)", " draw 1"),
    ] {
        let (function, signature) = Function::parse(text).unwrap();
        assert_eq!(format!("{} {} {}", function.class, function.name, signature.parameters.len()), expected, "{text}");
    }
}

fn damaged(original: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let length = original.len();
    let byte = prop_oneof![any::<u8>(), prop::sample::select(original.clone())];
    (prop::collection::vec((0..length, byte), 1..12), 0..4 * length).prop_map(move |(changes, kept)| {
        let mut bytes = original.clone();
        changes.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        bytes.truncate(kept);
        bytes
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_evidence_has_no_more_calls_to_targets_than_calls(
        bytes in prop::sample::select(&[CALLGRIND, REMARKS, HOTSPOT][..]).prop_flat_map(|text| damaged(text.into())),
    ) {
        let mut log = Log::default();
        String::from_utf8_lossy(&bytes).lines().for_each(|line| log.read_line(line));
        let facts = gathered(&bytes).facts.by_file.into_values().flat_map(|of_file| of_file.facts);
        let profiles = facts.filter_map(|fact| if let Content::Profile(profile) = fact.content { Some(profile) } else { None });
        for profile in profiles.chain(log.calls.into_values()) {
            prop_assert!((1..=profile.calls).contains(&profile.targets.iter().map(|(_, calls)| calls).sum()));
        }
    }

    #[test]
    fn any_name_is_parsed_into_parts_of_itself(text in "(operator|::|[a~é ()<>,]|_Z|Th){0,14}") {
        if let Some((function, _)) = Function::parse(&text).filter(|_| !text.contains("_Z")) {
            prop_assert!(function.name.chars().chain(function.class.chars()).all(|each| text.contains(each)));
        }
    }
}
