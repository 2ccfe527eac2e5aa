//! How the editor's settings arrive, and how messages name them.

use serde_json::json;

use crate::editor::Editor;
use crate::samples::{CLOSED, DRAW_CPP, SHAPES_H, folder, shapes};

#[test]
fn the_configuration_is_asked_for_before_the_project_is_read() {
    let project = shapes();
    let mut editor = Editor::on(project.path());
    editor.configuration = json!({"world": "open"});
    editor.open("draw.cpp");
    assert_eq!(crate::editor::labels(&editor.shown_hints("draw.cpp"))[0], "runs Circle?");
    editor.sync();
    assert_eq!(editor.received_of("window/workDoneProgress/create").len(), 1, "the project was read only once");
}

#[test]
fn the_configuration_overrides_only_the_keys_that_it_has() {
    let project = shapes();
    let mut editor = Editor::with(project.path(), json!({"initializationOptions": {"world": "open"}}));
    editor.open("draw.cpp");
    assert_eq!(editor.labels("draw.cpp")[0], "runs Circle?");
    editor.configure(json!({"hints": ["monomorphic"]}));
    assert_eq!(editor.labels("draw.cpp")[0], "runs Circle?");
    editor.configure(json!({"world": "closed"}));
    assert_eq!(editor.labels("draw.cpp")[0], "runs Circle");
}

#[test]
fn a_message_names_the_editors_setting_and_comes_to_the_point() {
    let undecided = folder(&[
        ("devirt.toml", ""),
        ("shapes.h", SHAPES_H),
        ("draw.cpp", DRAW_CPP.split("int main").next().unwrap()),
    ]);
    let incomplete = folder(&[CLOSED, ("A.java", "import org.absent.Base;\nclass A extends Base {}\n")]);
    for (project, name, setting) in
        [(undecided, "shapes.h", "`devirt.world = closed`"), (incomplete, "A.java", "`devirt.classpath`")]
    {
        let mut editor = Editor::on(project.path());
        editor.open(name);
        editor.sync();
        let message = editor.received_of("window/showMessage")[0]["message"].as_str().unwrap();
        assert!(
            message.find(setting).is_some_and(|at| at + setting.len() <= 80) && !message.contains("--"),
            "{message}"
        );
    }
}
