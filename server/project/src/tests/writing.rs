//! Writing fixes.

use std::fs;

use devirt_model::Span;
use proptest::prelude::*;

use super::{Folder, seeded, utf16};
use crate::{Project, Replacement, Staged};

fn write(project: &Project, path: &str, original: &str, edits: &[Replacement]) -> anyhow::Result<()> {
    project.draft(path, original, edits)?.stage()?.commit().map(drop)
}

/// Puts `new` in place of each `@`.
fn fixed(bytes: &[u8], new: &str) -> anyhow::Result<Vec<u8>> {
    let folder = Folder::with(&[]);
    folder.write("a.h", bytes);
    let (project, sources, _) = folder.load();
    let text = &sources["a.h"].text;
    let replace = |(at, _)| Replacement { span: Span::from(at..at + 1), text: new.to_owned() };
    write(&project, "a.h", text, &Vec::from_iter(text.rmatch_indices('@').map(replace)))?;
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
    Ok(fs::read(folder.path("a.h"))?)
}

#[test]
fn the_encoding_and_the_line_ends_are_kept() {
    assert_eq!(fixed("\u{feff}é\r\n@".as_bytes(), "a\nb").unwrap(), "\u{feff}é\r\na\r\nb".as_bytes());
    assert_eq!(fixed(b"// caf\xe9\n@ \xe9@", "x").unwrap(), b"// caf\xe9\nx \xe9x");
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(fixed(&utf16("😀 @ é", order), "ü").unwrap(), utf16("😀 ü é", order));
    }
    assert!(format!("{:#}", fixed(b"\xe9@", "é").unwrap_err()).contains("it is not UTF-8"));
}

#[test]
fn a_file_that_changed_or_is_not_ours_is_left_alone() {
    let folder = Folder::with(&[("a.h", "old"), ("vendor/b.h", "old")]);
    let project = folder.load().0;
    folder.write("a.h", "newer");
    let error = |path| format!("{:#}", write(&project, path, "old", &[]).unwrap_err());
    assert_eq!(error("a.h"), "it changed since it was read");
    assert!(error("vendor/b.h").contains("vendored") && error("../c.h").contains("not in the project"));
}

#[cfg(unix)]
#[test]
fn permissions_are_kept_and_no_link_leads_outside() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, outside) = (Folder::with(&[("a.h", "old"), ("b.h", "old")]), Folder::with(&[("b.h", "old")]));
    fs::set_permissions(folder.path("a.h"), fs::Permissions::from_mode(0o751)).unwrap();
    let (project, edit) = (folder.load().0, [Replacement { span: Span::new(0, 3), text: "new".into() }]);
    write(&project, "a.h", "old", &edit).unwrap();
    assert_eq!(fs::metadata(folder.path("a.h")).unwrap().permissions().mode() & 0o777, 0o751);

    fs::remove_file(folder.path("b.h")).unwrap();
    symlink(outside.path("b.h"), folder.path("b.h")).unwrap();
    assert!(format!("{:#}", write(&project, "b.h", "old", &edit).unwrap_err()).contains("outside the project"));
    assert_eq!(fs::read_to_string(outside.path("b.h")).unwrap(), "old");
}

fn staged(project: &Project, path: &str) -> Staged {
    let edit = [Replacement { span: Span::new(0, 5), text: "new".into() }];
    project.draft(path, "older", &edit).unwrap().stage().unwrap()
}

#[test]
fn a_save_before_the_renames_is_kept_and_no_file_changes() {
    let folder = Folder::with(&[("a.h", "older"), ("b.h", "older")]);
    let project = folder.load().0;
    let both = vec![staged(&project, "a.h"), staged(&project, "b.h")];
    folder.write("b.h", "saved");
    assert_eq!(Staged::commit_all(both).err().unwrap().index, 1);
    assert_eq!(["a.h", "b.h"].map(|name| fs::read_to_string(folder.path(name)).unwrap()), ["older", "saved"]);
}

/// A second draft of `b.h` finds it changed only once the renames are under way.
#[test]
fn a_conflict_between_the_renames_undoes_those_before_it() {
    let folder = Folder::with(&[("a.h", "older"), ("b.h", "older")]);
    let project = folder.load().0;
    let rival = project.draft("b.h", "older", &[]).unwrap().stage().unwrap();
    let conflict = Staged::commit_all(vec![staged(&project, "a.h"), staged(&project, "b.h"), rival]).err().unwrap();
    assert!(conflict.index == 2 && conflict.unrestored.is_empty());
    assert_eq!(["a.h", "b.h"].map(|name| fs::read_to_string(folder.path(name)).unwrap()), ["older", "older"]);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn hard_links_stay_one_file() {
    let folder = Folder::with(&[("a.h", "older")]);
    fs::hard_link(folder.path("a.h"), folder.path("b.h")).unwrap();
    let project = folder.load().0;
    assert!(Staged::commit_all(vec![staged(&project, "a.h"), staged(&project, "b.h")]).is_ok());
    assert_eq!(fs::read_to_string(folder.path("b.h")).unwrap(), "new");
    fs::write(folder.path("a.h"), "shared").unwrap();
    assert_eq!(fs::read_to_string(folder.path("b.h")).unwrap(), "shared");
}

#[cfg(target_os = "linux")]
#[test]
fn access_control_lists_and_attributes_are_kept_and_none_is_inherited() {
    const ACCESS: &str = "system.posix_acl_access";
    // The owner and user 1000 may write, the group and others nothing: a tag, rights and an id each.
    let entries: [(u16, u16, u32); 5] = [(1, 6, !0), (2, 6, 1000), (4, 0, !0), (0x10, 6, !0), (0x20, 0, !0)];
    let mut list = 2u32.to_le_bytes().to_vec();
    for (tag, rights, id) in entries {
        list.extend(tag.to_le_bytes().into_iter().chain(rights.to_le_bytes()).chain(id.to_le_bytes()));
    }
    let folder = Folder::with(&[("a.h", "older"), ("b.h", "older")]);
    xattr::set(folder.path("a.h"), ACCESS, &list).unwrap();
    xattr::set(folder.path("a.h"), "user.tag", b"red").unwrap();
    xattr::set(folder.path(""), "system.posix_acl_default", &list).unwrap();
    let project = folder.load().0;
    assert!(Staged::commit_all(vec![staged(&project, "a.h"), staged(&project, "b.h")]).is_ok());
    let attribute = |path, name| xattr::get(folder.path(path), name).unwrap();
    assert_eq!((attribute("a.h", ACCESS), attribute("a.h", "user.tag")), (Some(list), Some(b"red".to_vec())));
    assert_eq!(attribute("b.h", ACCESS), None);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn no_other_byte_changes(bytes in prop::collection::vec(prop::sample::select(b"@a\r\n\xc3\xa9\xe2\x82\xac\xf0\x9f\x80\xef\xbf\xbd".to_vec()), 0..24)) {
        let expected = Vec::from_iter(bytes.iter().flat_map(|&byte| if byte == b'@' { b"final".to_vec() } else { vec![byte] }));
        prop_assert_eq!(fixed(&bytes, "final").unwrap(), expected);
    }
}
