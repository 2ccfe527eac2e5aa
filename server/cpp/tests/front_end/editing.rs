//! What an edit runs again, and that its answers are those of a fresh start.

use std::sync::{Arc, Mutex};

use devirt_model::{Cause, Change, Config, Database};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{FRONT_ENDS, bodies, describe, project, source};

const HEADER: &str = "#include <memory>
namespace geo {
struct Shape { virtual ~Shape(); virtual int area(int scale = 1) const = 0; };
template <class T> struct Named : T { int area(int) const override { return 0; } };
using Owned = std::unique_ptr<Shape>;
bool open(Owned* result);
}
";
const SOURCE: &str = "#include \"shape.h\"
using namespace geo;
struct Disc : Shape { int area(int) const override { return 3; } Shape* next; };
int first(Disc& disc) { return disc.next->area(); }
int second() { Owned shape; open(&shape); for (auto* each : {shape.get()}) return each->area(2); }
";
const OTHER: &str = "#include \"shape.h\"\nint third(geo::Named<geo::Shape>& shape) { return shape.area(1); }\n";
const FILES: [(&str, &str); 3] = [("shape.h", HEADER), ("disc.cpp", SOURCE), ("other.cpp", OTHER)];

#[test]
fn a_keystroke_types_one_body_and_no_declaration() {
    let log = Arc::new(Mutex::new(Vec::new()));
    let writer = log.clone();
    let mut db = Database::observed(Config::default(), FRONT_ENDS, move |query| writer.lock().unwrap().push(query));
    db.apply(FILES.iter().map(|(path, text)| Change::Edited(source(path, text))).collect());
    describe(&db);
    log.lock().unwrap().clear();

    db.apply(vec![Change::Edited(source("disc.cpp", &SOURCE.replace("next->area()", "next->area(10)")))]);
    describe(&db);
    let log = log.lock().unwrap();
    let names = log.iter().map(|query| query.split('(').next().unwrap());
    assert_eq!(Vec::from_iter(names.filter(|&name| name != "source")), ["body"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn answers_after_cuts_are_those_of_a_fresh_start(cuts in prop::collection::vec((0..3usize, 0..300usize, 1..12usize), 1..5)) {
        let mut texts = FILES.map(|(_, text)| text.to_owned());
        let mut db = project(&FILES);
        for (file, start, length) in cuts {
            describe(&db);
            let text = &mut texts[file];
            let start = start % text.len();
            text.replace_range(start..text.len().min(start + length), "");
            db.apply(vec![Change::Edited(source(FILES[file].0, text))]);
        }
        let fresh = project(&[0, 1, 2].map(|file| (FILES[file].0, &*texts[file])));
        prop_assert_eq!(describe(&db), describe(&fresh));
    }
}

#[test]
fn sound_code_leaves_no_doubt_about_being_broken() {
    let db = project(&FILES);
    let mut doubts = bodies(&db, "disc.cpp").flat_map(|(_, body)| &body.doubts);
    assert!(doubts.all(|doubt| !matches!(doubt.cause, Cause::BrokenCode | Cause::Unresolved)));
}
