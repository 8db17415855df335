//! Text that is not UTF-8, and names that have several spellings.

use crate::importing::common::*;
use crate::importing::mitsuba::scene;
use crate::importing::obj::square;

#[test]
fn names_in_a_code_page_are_told_apart_by_their_bytes() {
    let folder = Folder::new();
    folder.write("a.mtl", b"newmtl \xd1\xee\nKd 1 0 0\nnewmtl \xd1\xf3\nKd 0 0 1\n");
    let faces = b"usemtl \xd1\xee\nf 1 2 3\nusemtl \xd1\xf3\nf 1 3 4\n";
    let opened = folder.open("a.obj", [square("a.mtl").as_bytes(), faces].concat());
    for (name, color) in [("%D1%EE", [1.0, 0.0, 0.0]), ("%D1%F3", [0.0, 0.0, 1.0])] {
        let color = scene_core::Color::from(color);
        assert_eq!(parameter(&opened, name, "surface.base_color"), color.into());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_whose_name_is_in_a_code_page_is_found() {
    use std::os::unix::ffi::OsStrExt;
    let folder = Folder::new();
    let library = folder.write("a.mtl", b"newmtl wet paint\nKd 0\nmap_Ke caf\xe9.png\n");
    let picture = library.with_file_name(std::ffi::OsStr::from_bytes(b"caf\xe9.png"));
    std::fs::write(picture, quarters_png()).unwrap();
    assert_quarters(&mut folder.open("a.obj", square("a.mtl")), [0, 1, 2, 3]);
}

#[test]
fn an_accent_may_be_one_character_or_two() {
    for (on_disk, written) in [("caf\u{e9}", "cafe\u{301}"), ("cafe\u{301}", "CAF\u{c9}")] {
        let folder = Folder::new();
        folder.write(&format!("{on_disk}/{on_disk}.png"), quarters_png());
        folder.write("a.mtl", format!("newmtl wet paint\nKd 0\nmap_Ke {written}/{written}.png\n"));
        assert_quarters(&mut folder.open("a.obj", square("a.mtl")), [0, 1, 2, 3]);
    }
}

#[test]
fn xml_is_read_in_the_encoding_that_it_declares() {
    for (encoding, bytes, name) in [
        ("ISO-8859-1", &b"caf\xe9"[..], "caf\u{e9}"),
        ("windows-1251", b"\xd1\xf2\xee\xeb", "Стол"),
        ("UTF-16", "caf\u{e9}".as_bytes(), "caf\u{e9}"),
    ] {
        let text = scene(r#"<shape type="sphere" id="@"/>"#);
        let text = format!("<?xml version='1.0' encoding='{encoding}'?>{text}");
        let text = text.split('@').map(str::as_bytes).collect::<Vec<_>>().join(bytes);
        assert!(Folder::new().open("a.xml", text).scene.has_name(name), "{encoding}");
    }
}

#[test]
fn a_scene_file_that_is_not_utf_8_is_refused_with_the_place_and_the_cure() {
    let folder = Folder::new();
    folder.refuses("a.toml", b"format = 1\n# 45\xb0\n", &["a.toml:2:5", "not UTF-8"]);
    folder.refuses("a.toml", &resaved("format = 1\n")[0], &["a.toml:1:1", "UTF-16"]);
}
