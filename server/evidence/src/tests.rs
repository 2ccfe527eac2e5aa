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

const PERF_SCRIPT: &str = "# ========
my app 7 [001] 1.5: 250000 cpu-clock:
\t    1313 geo::Circle::area+0x3 (/build/app)
  ??:0
\t    11c0 draw+0x100
  a.cpp:10 (inlined)
\t    11c0 main+0x100 (/build/app)
  a.cpp:20

my app 7 [001] 1.6: 250000 cpu-clock:
\t    1353 geo::Circle::area+0x43 (/build/app)
\t    11c0 draw+0x100
  a.cpp:10 (inlined)
\t    11c0 main+0x100 (/build/app)

          my app 7 1.7: 250000 cpu-clock:  ffffffff81000000 [unknown] ([kernel.kallsyms])
";

const COLLAPSED: &str = "app;main;draw(Shape const&);geo::Circle::area 12
app;main;draw(Shape const&) 3
Main.main_[j];shop/Cart.draw_[i];shop/Cart$Line.area_[i] 4
Main.main_[j];shop/Cart.area_[j];itable stub 1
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
    let mut db =
        Database::new(Config::default(), FrontEnds { cpp: devirt_cpp::FRONT_END, java: devirt_cpp::FRONT_END });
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

/// The total, then each callee with its caller, the caller's line, its time and the part of that at its entry.
fn edges_in(text: &str) -> Vec<String> {
    let [timing] = &gathered(text.as_bytes()).facts.timings[..] else { panic!("it has no timing") };
    let described = timing.edges.iter().map(|(edge, weight)| {
        let (caller, how) = (edge.caller.unwrap(), if edge.is_inlined { "in" } else { "from" });
        let line = caller.place.map_or(0, |place| place.line);
        format!("{} {how} {}:{line} {} {}", edge.callee.class, caller.function.name, weight.own, weight.entry)
    });
    let edges = std::collections::BTreeSet::from_iter(described);
    [timing.total.to_string()].into_iter().chain(edges).collect()
}

#[test]
fn profiles_of_time_are_summed_by_the_calls_at_their_tops() {
    assert_eq!(edges_in(PERF_SCRIPT), ["3", "geo::Circle from draw:10 1 0", "geo::Circle from draw:10 1 1"]);
    assert_eq!(edges_in(&PERF_SCRIPT.replace('\n', "\r\n")), edges_in(PERF_SCRIPT));
    let expected = ["20", "geo::Circle from draw:0 12 0", "shop.Cart from main:0 1 0", "shop.Cart$Line in draw:0 4 0"];
    assert_eq!(edges_in(COLLAPSED), expected);
}

#[test]
fn a_file_name_among_the_frames_does_not_make_a_profile_one_of_java() {
    let warnings = gathered(b"a.out;[libc.so.6];main;geo::Circle::area 12\n").warnings;
    assert!(warnings[0].ends_with(crate::PERF_RECIPE), "{warnings:?}");
    assert!(gathered(COLLAPSED.as_bytes()).warnings[0].ends_with(crate::JFR_RECIPE));
}

#[test]
fn a_frame_has_the_same_names_in_every_spelling() {
    for (text, expected) in [
        ("geo::Circle::area", "geo::Circle area"),
        ("geo::Pool<int, a::B>::take.constprop.0", "geo::Pool take"),
        ("(anonymous namespace)::Less::operator()", "Less operator()"),
        ("_ZNK3geo6Circle4areaEv.cold", "geo::Circle area"),
        ("draw.isra.0", " draw"),
        ("geo::Circle::area() const &", "geo::Circle area"),
        ("geo/Circle.area", "geo.Circle area"),
        ("geo/Circle:::area", "geo.Circle area"),
        ("int geo.Circle.area(java.lang.String)", "geo.Circle area"),
        ("Main$$Lambda$14/0x0000000800c01000.apply", "Main$$Lambda apply"),
    ] {
        let function = Function::of_java_frame(text).or_else(|| Function::of_native_frame(text)).unwrap();
        assert_eq!(format!("{} {}", function.class, function.name), expected, "{text}");
    }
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
        bytes in prop::sample::select(&[CALLGRIND, REMARKS, HOTSPOT, PERF_SCRIPT, COLLAPSED][..]).prop_flat_map(|text| damaged(text.into())),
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
