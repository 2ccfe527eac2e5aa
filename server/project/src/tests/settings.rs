//! `devirt.toml` and what overrides it.

use devirt_model::World;

use super::Folder;
use crate::{Project, Settings};

fn error_of(text: &str) -> String {
    Folder::with(&[("devirt.toml", text)]).error()
}

#[test]
fn a_misspelling_gets_its_place_and_the_nearest_name() {
    assert_eq!(error_of("\n  exlude = []"), "devirt.toml:2:3: unknown key `exlude`; did you mean `exclude`?");
    assert_eq!(error_of("world = 'close'"), "devirt.toml:1:9: unknown value `close`; did you mean `closed`?");
    assert!(error_of("[frameworks]\nmacro = []").ends_with("did you mean `macros`?"));
    assert!(error_of("exclude = ['a[']").starts_with("in the setting `exclude`"));

    let project = Folder::with(&[("devirt.toml", "select = ['all']\n[rules]\nfinal-clas = 'off'")]);
    let error = project.open().check_rule_names(&["final-class", "unused-virtual"]).unwrap_err();
    assert_eq!(error.to_string(), "devirt.toml:3:1: unknown rule `final-clas`; did you mean `final-class`?");
}

#[test]
fn overrides_replace_values_and_add_to_lists() {
    let folder = Folder::with(&[("devirt.toml", "world = 'open'\nignore = ['a', 'b']\nprofile = 'run.log'")]);
    let overrides = Settings::from_json(serde_json::json!({"world": "closed", "select": ["a"], "ignore": ["c"]}));
    let project = Project::open(&folder.path(""), overrides.unwrap()).unwrap();
    assert_eq!(project.config().world, World::Closed);
    assert_eq!(project.settings().ignore, ["b", "c"]);
    assert_eq!(project.settings().profile, [folder.path("run.log")]);
}

#[test]
fn the_schema_is_current() {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/devirt.schema.json");
    if std::env::var_os("DEVIRT_BLESS").is_some() {
        std::fs::write(&path, Settings::json_schema()).unwrap();
    }
    let written = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(written == Settings::json_schema(), "run the tests with DEVIRT_BLESS=1 to write the schema again");
}

#[test]
fn the_manual_names_every_setting() {
    let manual = include_str!("../../../../docs/settings.md");
    let defaults = serde_json::to_value(Settings::default()).unwrap();
    for key in [&defaults, &defaults["frameworks"]].iter().flat_map(|table| table.as_object().unwrap().keys()) {
        assert!(manual.contains(&format!("`{key}`")), "{key}");
    }
}
