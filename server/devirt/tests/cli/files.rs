//! Files as people really save them give the answers of clean ones, and `fix` keeps their other bytes.

use std::fs;

use crate::sandbox::{CPP, FIX, JAVA, PROGRAMS, Sandbox, labelled, with_final_circle};

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(bytes_of).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.replace("Shapes.", "Géométrie ±").chars().map(|character| character as u8).collect()
}

#[test]
fn line_ends_and_encodings_change_nothing() {
    type Save = fn(&str) -> Vec<u8>;
    let ways: [(&str, Save); 7] = [
        ("CRLF", |text| text.replace('\n', "\r\n").into()),
        ("CR", |text| text.replace('\n', "\r").into()),
        ("BOM", |text| format!("\u{feff}{text}").into()),
        ("no last line end", |text| text.trim_end().into()),
        ("Latin-1", latin1),
        ("UTF-16 LE", |text| utf16(text, u16::to_le_bytes)),
        ("UTF-16 BE", |text| utf16(text, u16::to_be_bytes)),
    ];
    for (name, program) in PROGRAMS {
        let sandbox = Sandbox::new(&[(name, program)]);
        let answers = || ["sites", "check", "check --format jsonl"].map(|command| sandbox.run(command).stdout);
        let clean = answers();
        for (way, save) in ways {
            sandbox.write(name, save(program));
            assert_eq!(answers(), clean, "{name} with {way}");
            sandbox.run(FIX).exits(0);
            assert_eq!(fs::read(sandbox.path(name)).unwrap(), save(&with_final_circle(program)), "{name} with {way}");
        }
    }
}

/// Writes `可` and `能` as Shift-JIS does, where the second ends in the byte of a backslash.
fn shift_jis(text: &str) -> Vec<u8> {
    let bytes = |character| match character {
        '可' => vec![0x89, 0xc2],
        '能' => vec![0x94, 0x5c],
        _ => vec![character as u8],
    };
    text.chars().flat_map(bytes).collect()
}

#[test]
fn a_character_that_ends_like_a_backslash_hides_no_subclass() {
    let sandbox = Sandbox::new(&[]);
    sandbox.write("shapes.cpp", shift_jis(&format!("{CPP}// 可能\nstruct Ring : Circle {{}};\n")));
    assert!(sandbox.findings("check --select final-class").is_empty());
}

#[test]
fn a_character_that_ends_like_a_backslash_hides_no_call() {
    for (name, program) in PROGRAMS {
        let sandbox = Sandbox::new(&[]);
        let with_line = |line: &str| {
            sandbox.write(name, shift_jis(&program.replace("circle) { ", &format!("circle) {{\n{line}\n"))));
            sandbox.findings("check --select unused-virtual").len()
        };
        assert_eq!(with_line(r#"log("可能"); log("能");"#), 1, "{name}");
        assert_eq!(with_line(r#"log("可能"); circle.dump(); // ""#), 0, "{name}");
        assert_eq!(with_line(r#"log("可能"); circle.dump(); log("能");"#), 0, "{name}");
        assert!(sandbox.records("sites").iter().any(|site| site["name"] == "dump"), "{name}");
    }
}

#[test]
fn columns_count_characters_and_carets_follow_their_width() {
    for (name, program) in PROGRAMS {
        let sandbox = Sandbox::new(&[(name, &program.replace("circle.area()", "\n\t/* 🦀é */ circle.area()"))]);
        assert_eq!(labelled(&sandbox.records("sites")[0], "name"), format!("{name}:9:18 area"));
        sandbox.run("sites").prints("9 |     /* 🦀é */ circle.area(); }\n  |                      ^^^^ → Circle\n");
    }
}

#[test]
fn a_long_line_is_cut_around_the_name() {
    let padding = format!("/* {} */", "é".repeat(50_000));
    let sandbox =
        Sandbox::new(&[("Main.java", &JAVA.replace("circle.area()", &format!("{padding} circle.area() {padding}")))]);
    assert!(sandbox.run("sites").prints("é */ circle.area() /* é").stdout.len() < 1000);
}

#[test]
fn spaces_and_accents_in_paths_are_kept() {
    for (name, program) in PROGRAMS {
        let path = format!("mes données/c++ (1)/{name}");
        let sandbox = Sandbox::new(&[(&path, program)]);
        assert_eq!(sandbox.records("sites")[0]["path"], *path);
        sandbox.run(FIX).exits(0);
        assert_eq!(sandbox.read(&path), with_final_circle(program));
    }
}

#[test]
fn a_binary_file_is_named_and_blocks_the_advice_that_it_could_refute() {
    let sandbox = Sandbox::new(&[("Main.java", JAVA), ("Ring.java", &"\0".repeat(100))]);
    sandbox.run("check").exits(0).prints("No findings").tells("Ring.java cannot be read");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::os::unix::process::CommandExt;

    use super::*;
    use crate::sandbox::{DEVIRT, Run};

    #[test]
    fn symlink_loops_change_nothing() {
        let sandbox = Sandbox::new(&PROGRAMS);
        let clean = sandbox.findings("check");
        fs::create_dir(sandbox.path("inner")).unwrap();
        for (link, target) in [("inner/up", ".."), ("here", "."), ("one", "other"), ("other", "one")] {
            symlink(target, sandbox.path(link)).unwrap();
        }
        assert_eq!(sandbox.findings("check"), clean);
        sandbox.run("check one").exits(2).tells("cannot open one");
    }

    #[test]
    fn an_unreadable_file_is_named_and_blocks_the_advice_that_it_could_refute() {
        const NOBODY: u32 = 65534;
        let sandbox = Sandbox::new(&[("Main.java", JAVA), ("Ring.java", "class Ring extends Main.Circle {}")]);
        fs::set_permissions(sandbox.path("Ring.java"), fs::Permissions::from_mode(0o000)).unwrap();
        // Root reads anything, so it hands over to another user, who needs a binary within reach.
        Run::of(sandbox.command("cp").args([DEVIRT, "devirt"])).exits(0);
        Run::of(sandbox.command("chmod").args(["a+rX", ".", "devirt", "Main.java"])).exits(0);
        let mut command = sandbox.command(sandbox.path("devirt"));
        if fs::read(sandbox.path("Ring.java")).is_ok() {
            command.uid(NOBODY).gid(NOBODY);
        }
        let run = Run::of(command.arg("check")).exits(0).prints("No findings");
        run.tells("Ring.java cannot be read").tells("Permission denied");
    }

    #[test]
    fn nothing_is_quoted_of_the_files_that_a_link_leads_out_to() {
        let secret = JAVA.replace("circle.area()", "circle.area() /* secret */");
        let outside = Sandbox::new(&[("one/Main.java", &secret), ("Lone.java", &secret.replace("Main", "Lone"))]);
        let sandbox = Sandbox::new(&[("A.java", "class A {}"), ("devirt.toml", "include = ['**']")]);
        symlink(outside.path("one"), sandbox.path("linked")).unwrap();
        symlink(outside.path("Lone.java"), sandbox.path("Lone.java")).unwrap();
        for command in ["sites", "report", "check --all", "fix --diff --select all"] {
            assert!(!sandbox.run(command).exits(0).stdout.contains("secret"), "{command}");
        }
    }

    #[test]
    fn a_pipe_named_like_a_source_does_not_block() {
        let sandbox = Sandbox::new(&[("Main.java", JAVA)]);
        Run::of(sandbox.command("mkfifo").arg("Pipe.java")).exits(0);
        assert_eq!(sandbox.records("sites").len(), 1);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_subclass_counts_in_a_file_whose_name_is_not_utf8() {
        let sandbox = Sandbox::new(&[("Main.java", JAVA)]);
        let name: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(b"Anneau\xe9.java");
        fs::write(sandbox.root().join(name), "class Ring extends Main.Circle {}").unwrap();
        assert!(sandbox.findings("check --select final-class").is_empty());
    }
}
