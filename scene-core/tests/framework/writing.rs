//! The one way to write a file.

use std::fs;
use std::io::Write;

use scene_core::__private::Destination;

fn names(folder: &tempfile::TempDir) -> Vec<std::path::PathBuf> {
    folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn only_abandoned_drafts_are_cleared_away() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.png");
    let mut draft = Default::default();
    let slow = Destination::new(&path).write(|out| {
        draft = names(&folder).remove(0);
        Destination::new(&path).write_all(b"quick").unwrap();
        assert!(draft.exists());
        out.write_all(b"slow")
    });
    assert!(slow.is_ok() && fs::read(&path).unwrap() == b"slow");

    fs::write(&draft, "left by a killed process").unwrap();
    Destination::new(&path).check().unwrap();
    assert_eq!(names(&folder), [path]);
}

#[test]
fn a_failed_write_leaves_the_old_file_and_no_draft() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.png");
    Destination::new(&path).write_all(b"old").unwrap();
    let failure = Destination::new(&path).write(|out| {
        out.write_all(&[7; 1 << 20])?;
        Err(std::io::ErrorKind::StorageFull.into())
    });
    assert!(failure.unwrap_err().message().contains("picture.png"));
    assert_eq!((fs::read(&path).unwrap(), names(&folder)), (b"old".to_vec(), vec![path]));
}
