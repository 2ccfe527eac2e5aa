//! The data of `devirt report`. What the page makes of it is tested in a browser, under `tests/editors`.

use serde_json::{Value, json};

use crate::page::data_of;
use crate::sandbox::{CPP, JAVA, Run, Sandbox};

fn git(sandbox: &Sandbox, arguments: &str) -> String {
    let mut command = sandbox.command("git");
    command.args(["-c", "user.name=a", "-c", "user.email=a@b.example"]).args(arguments.split(' '));
    Run::of(&mut command).exits(0).stdout.trim().to_owned()
}

fn data(sandbox: &Sandbox, arguments: &str) -> Value {
    data_of(&sandbox.run(arguments).exits(0).stdout)
}

#[test]
fn places_link_to_the_commit_and_the_login_stays_out() {
    let sandbox = Sandbox::new(&[("app/devirt.toml", ""), ("app/Main.java", JAVA)]);
    let remote = "remote add origin https://me:secret@github.com/us/it.git";
    for arguments in ["init --quiet", remote, "add .", "commit --quiet -m first"] {
        git(&sandbox, arguments);
    }
    let commit = git(&sandbox, "rev-parse HEAD");
    let link = format!("https://github.com/us/it/blob/{commit}/{{path}}#L{{line}}");
    let expected = json!([{"folder": "", "prefix": "app/", "commit": commit, "link": link}]);
    for (arguments, folder) in [
        ("status", "app"),
        ("pack-refs --all", "app"),
        ("checkout --detach", "app"),
        ("worktree add other", "other/app"),
    ] {
        git(&sandbox, arguments);
        let data = data(&sandbox, &format!("report {folder}"));
        assert_eq!(data["repositories"], expected, "after git {arguments}");
        assert!(!data.to_string().contains("secret"));
    }
}

#[test]
fn it_counts_what_the_baseline_and_the_folder_leave_out() {
    let sandbox = Sandbox::new(&[("devirt.toml", ""), ("java/Main.java", JAVA), ("cpp/shapes.cpp", CPP)]);
    let count = data(&sandbox, "report cpp")["findings"].as_array().unwrap().len();
    assert!(count > 0);
    sandbox.run("check --write-baseline").exits(0);
    let data = data(&sandbox, "report cpp");
    assert_eq!(data["findings"], json!([]));
    let left_out = ["scope", "files", "other_files", "accepted"].map(|key| data["coverage"][key].clone());
    assert_eq!(left_out, [json!(["cpp"]), json!(1), json!(1), json!(count)]);
}

#[test]
fn a_class_is_there_without_relatives_and_is_abstract_by_inheritance() {
    let source = "struct Shape { virtual int area() = 0; }; struct Half : Shape {};
        struct Alone { virtual void run(); }; struct Window : Widget {}; struct Plain {};";
    let classes = &data(&Sandbox::new(&[("main.cpp", source)]), "report --world closed")["classes"];
    assert_eq!(classes["name"], json!(["Shape", "Half", "Alone", "Window"]));
    assert_eq!(classes["traits"], json!([["abstract"], ["abstract"], [], ["unread base"]]));
}
