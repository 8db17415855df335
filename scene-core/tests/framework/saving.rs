use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use scene_core::prelude::{Array, Color, Point, Registry, Scene, Transform, Value, Vec3};

use crate::support::*;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1").join(name)
}

fn open(path: &Path) -> scene_core::Result<Scene> {
    let (scene, warnings) = Scene::load(Registry::linked()?, path)?;
    assert!(warnings.is_empty(), "{warnings:?}");
    Ok(scene)
}

fn assert_is_the_fixture(mut scene: Scene) {
    let snapshot = scene.snapshot().unwrap();
    let all = snapshot.find("all").unwrap().downcast::<Everything>().unwrap();
    assert_eq!((snapshot.settings().width(), snapshot.settings().samples()), (320, 4));
    assert_eq!(
        (all.power, all.precise, all.switch, all.count, all.offset),
        (12.0, 0.1, true, 16, -1000)
    );
    assert_eq!((&*all.text, all.color), ("naïve \"quotes\"\n", Color::new(1.0, 0.0, 0.0)));
    assert_eq!((all.direction, all.position), (Vec3::Y, Point::new(1.5, 2.0, 3.0)));
    assert_eq!((all.tiling.to_array(), all.turn.to_array()), ([2.0; 2], [0.0, 0.0, 1.0, 0.0]));
    assert_eq!(all.matrix.point(Point::new(1.0, 0.0, 0.0)), Point::new(3.0, 2.0, 3.0));
    assert!(all.file.is_absolute() && all.file.ends_with("format-1/maps/a b.png"));
    assert_eq!(
        (all.filter, all.limit, &all.shadow),
        (Filter::Elliptical, None, &Shadow { bias: 0.5, soft: true })
    );
    assert_eq!(all.floats, [1.0, 2.0, 0.0]);
    assert_eq!(all.keys.iter().map(|key| key.len()).collect::<Vec<_>>(), [1, 2, 4]);
    assert_eq!(*all.cloud, [Point::ORIGIN, Point::new(1.0, 1.0, 1.0)]);
    assert_eq!(all.layers[2].constant(), Some(Color::grey(0.5)));

    let shared = value(&scene, "all", "tint");
    assert_eq!(value(&scene, "all", "layers.0"), shared);
    assert_eq!(scene.name(shared.as_link().unwrap()).unwrap(), None);
    assert_eq!(value(&scene, "all", "port"), scene.find("grey").unwrap().into());
    assert_eq!(value(&scene, "table.001", "transform.translate"), Vec3::Y.into());
    let Value::Array(positions) = value(&scene, "table.001", "children.items.0.object.positions")
    else {
        panic!()
    };
    assert_eq!(
        (positions.len(), positions.of::<Point>().unwrap()[17]),
        (18, Point::new(0.0, 1.0, 2.0))
    );
    assert_eq!(scene.block_count(), 13);
}

#[test]
fn format_1_opens_as_it_was_written_and_as_it_was_saved() {
    assert_is_the_fixture(open(&fixture("written.toml")).unwrap());
    assert_is_the_fixture(open(&fixture("saved.toml")).unwrap());
}

#[test]
fn saving_elsewhere_loses_nothing_and_saving_again_gives_the_same_text() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["first.toml", "second.toml"].map(|name| folder.path().join(name));
    open(&fixture("written.toml")).unwrap().save(&first).unwrap();
    open(&first).unwrap().save(&second).unwrap();
    assert_eq!(fs::read_to_string(&first).unwrap(), fs::read_to_string(&second).unwrap());
    assert_is_the_fixture(open(&second).unwrap());
}

fn two_blocks_with_one_array() -> Scene {
    let mut scene = scene("[blocks]\na = { type = 'everything' }\nb = { type = 'everything' }");
    let indices = Array::from_iter(0..1000_u32);
    for name in ["a", "b"] {
        scene.set(scene.find(name).unwrap(), "indices", indices.clone()).unwrap();
    }
    scene
}

#[test]
fn a_shared_array_is_stored_once_and_shared_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s.toml");
    two_blocks_with_one_array().save(&path).unwrap();
    let mut scene = open(&path).unwrap();
    assert_eq!(fs::metadata(&scene.sources()[1]).unwrap().len(), 24 + 4000);
    let [a, b] = ["a", "b"]
        .map(|name| instance(&mut scene, name).downcast::<Everything>().unwrap().indices.clone());
    assert_eq!((a.as_ptr(), a[999]), (b.as_ptr(), 999));
}

#[test]
fn a_damaged_array_file_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s.toml");
    two_blocks_with_one_array().save(&path).unwrap();
    let arrays = open(&path).unwrap().sources()[1].clone();
    let (text, bytes) = (fs::read_to_string(&path).unwrap(), fs::read(&arrays).unwrap());
    let changed = |at: usize| [&bytes[..at], &[2], &bytes[at + 1..]].concat();
    for (damaged, reason) in [
        (changed(2001), "is damaged"),
        (changed(0), "is not a file of Raymason arrays"),
        (changed(8), "has format 2"),
        (bytes[..100].to_vec(), "cut short"),
        (Vec::new(), "cut short"),
    ] {
        fs::write(&arrays, damaged).unwrap();
        assert_says(open(&path), &["s.toml:", "meshes-", reason]);
    }
    fs::write(&arrays, &bytes).unwrap();
    fs::write(&path, text.replace("count = 1000", "count = 9000000000000000000")).unwrap();
    assert_says(open(&path), &["does not hold"]);
}

#[test]
fn a_failed_write_leaves_the_old_file_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s.toml");
    fs::write(&path, "old").unwrap();
    let failed = scene_core::__private::Destination::new(&path).write(|out| {
        use std::io::Write;
        out.write_all(b"new").and(Err(std::io::ErrorKind::StorageFull.into()))
    });
    assert_says(failed, &["cannot write", "s.toml"]);
    assert_eq!(
        (fs::read_to_string(&path).unwrap(), fs::read_dir(folder.path()).unwrap().count()),
        ("old".into(), 1)
    );
}

#[test]
fn a_long_unnamed_chain_is_saved_without_deep_nesting() {
    let mut scene = empty_scene();
    let mut last = Value::None;
    for tag in 0..20_000 {
        let mut block = link(&scene, tag);
        block.set("next", last).unwrap();
        last = scene.add_unnamed(block).unwrap().into();
    }
    let folder = tempfile::tempdir().unwrap();
    scene.save(folder.path().join("s.toml")).unwrap();
    assert_eq!(
        open(&folder.path().join("s.toml")).unwrap().fingerprint().unwrap(),
        scene.fingerprint().unwrap()
    );
}

#[test]
fn the_fingerprint_follows_values_and_file_content_but_not_samples() {
    let folder = tempfile::tempdir().unwrap();
    let texture = folder.path().join("t.png");
    let mut scene = two_blocks_with_one_array();
    let a = scene.find("a").unwrap();
    fs::write(&texture, "one").unwrap();
    scene.set(a, "file", &*texture).unwrap();
    let mut seen = vec![scene.fingerprint().unwrap()];
    scene.set_text("settings.samples=7").unwrap();
    assert_eq!(scene.fingerprint().unwrap(), seen[0]);
    fs::write(&texture, "two").unwrap();
    seen.push(scene.fingerprint().unwrap());
    scene.set(a, "indices", Array::from_iter(1..1001_u32)).unwrap();
    seen.push(scene.fingerprint().unwrap());
    scene.set(a, "matrix", Transform::from_scale(Vec3::splat(2.0))).unwrap();
    seen.push(scene.fingerprint().unwrap());
    assert!(seen.windows(2).all(|pair| pair[0] != pair[1]));
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_name_text_and_number_survive(name in "[^#@](?s:.*)", text in "(?s:.*)", bits: u32, wide in prop::num::f64::NORMAL) {
        prop_assume!(f32::from_bits(bits).is_finite());
        let mut scene = empty_scene();
        let mut block = scene.registry().create("everything").unwrap();
        block.set("text", &text).unwrap();
        block.set("floats", [f32::from_bits(bits), 7.038_531e-26]).unwrap();
        block.set("precise", wide).unwrap();
        scene.add(&name, block.clone()).unwrap();
        let folder = tempfile::tempdir().unwrap();
        scene.save(folder.path().join("s.toml")).unwrap();
        let loaded = open(&folder.path().join("s.toml")).unwrap();
        prop_assert_eq!(loaded.block(loaded.find(&name).unwrap()).unwrap(), &block);
    }

    #[test]
    fn a_corrupted_file_never_panics(edits in prop::collection::vec((0..1000_usize, 0..12_usize, "[\\[\\]{}\"=.,#@a0é\n-]{0,2}"), 1..4)) {
        let mut text: Vec<char> = fs::read_to_string(fixture("written.toml")).unwrap().chars().collect();
        for (at, cut, put) in edits {
            text.splice(at..at + cut, put.chars());
        }
        let source = scene_core::Source::new(fixture("corrupted.toml"), String::from_iter(text));
        let opened = Scene::parse(Registry::linked().unwrap(), &source).and_then(|(mut scene, _)| scene.snapshot());
        for error in opened.err().into_iter().flat_map(scene_core::Error::into_each) {
            prop_assert!(error.to_string().contains(".toml:"), "no place in: {}", error);
        }
    }
}
