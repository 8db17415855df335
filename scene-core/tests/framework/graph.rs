use scene_core::prelude::*;
use scene_core::{ErrorKind, MOST_SHADER_DEPTH, Node};

use crate::support::*;

/// `a` depends on `b`, which depends on `c`. `d` stands apart.
fn chain() -> Scene {
    let mut scene = scene(
        r#"[blocks]
        a = { type = "link", tag = 1, next = "b" }
        b = { type = "link", tag = 2, next = "c" }
        c = { type = "link", tag = 3 }
        d = { type = "link", tag = 4 }"#,
    );
    scene.snapshot().unwrap();
    assert_eq!(events(), ["init 3", "init 2", "init 1", "init 4"]);
    scene
}

#[test]
fn a_change_initialises_the_block_and_its_dependants_in_order_and_nothing_else() {
    let mut scene = chain();
    let old = scene.snapshot().unwrap();
    scene.set_text("b.value=5").unwrap();
    let new = scene.snapshot().unwrap();
    assert_eq!(events(), ["init 2", "init 1"]);
    let seen_from_a = |snapshot: &Snapshot| {
        snapshot.find("a").unwrap().downcast::<Link>().unwrap().next.as_ref().unwrap().value
    };
    assert_eq!((seen_from_a(&old), seen_from_a(&new)), (0.0, 5.0));
    drop(old);
    assert_eq!(events(), ["exit 1", "exit 2"]);
}

#[test]
fn a_cycle_is_refused_with_its_path() {
    let mut scene = chain();
    assert_says(
        scene.set_text("c.next=a"),
        &["`c` (link) -> `a` (link) -> `b` (link) -> `c` (link)"],
    );
    assert_says(scene.push_text("d.others=d"), &["`d` (link) -> `d` (link)"]);
    assert_says(scene.set_text("c.next={ type = 'link', next = 'b' }"), &["cycle"]);
    assert_eq!((scene.block_count(), value(&scene, "c", "next")), (5, Value::None));
}

#[test]
fn a_block_goes_with_its_name_and_its_last_dependant() {
    let mut scene = chain();
    let [a, b, c] = ["a", "b", "c"].map(|name| scene.find(name).unwrap());
    scene.remove(b).unwrap();
    scene.remove(c).unwrap();
    assert!(scene.contains(b) && scene.contains(c) && scene.find("b").is_err());
    scene.reset(a, "next").unwrap();
    assert!(!scene.contains(b) && !scene.contains(c));
    scene.snapshot().unwrap();
    let mut seen = events();
    seen.sort();
    assert_eq!(seen, ["exit 1", "exit 2", "exit 3", "init 1"]);
}

#[test]
fn a_stale_or_foreign_handle_is_never_another_block() {
    let mut scene = chain();
    let d = scene.find("d").unwrap();
    scene.remove(d).unwrap();
    let heir = scene.add("d", link(&scene, 5)).unwrap();
    let foreign = empty_scene().settings();
    for stale in [d, foreign] {
        assert_eq!(scene.set(stale, "tag", 6).unwrap_err().kind(), ErrorKind::StaleHandle);
        assert_eq!(scene.set(heir, "next", stale).unwrap_err().kind(), ErrorKind::StaleHandle);
        assert_eq!(scene.remove(stale).unwrap_err().kind(), ErrorKind::StaleHandle);
        assert_eq!(
            scene.snapshot().unwrap().get(stale).unwrap_err().kind(),
            ErrorKind::StaleHandle
        );
    }
}

#[test]
fn every_refusal_is_named_and_the_last_good_snapshot_stays_usable() {
    let mut scene = chain();
    let good = scene.snapshot().unwrap();
    scene.set_text("c.refuses=true").unwrap();
    scene.set_text("d.refuses=true").unwrap();
    let errors: Vec<_> = scene
        .snapshot()
        .unwrap_err()
        .into_each()
        .map(|error| error.block().unwrap().to_owned())
        .collect();
    assert_eq!(errors, ["`c` (link)", "`d` (link)"]);
    assert!(events().is_empty() && !good.find("c").unwrap().downcast::<Link>().unwrap().refuses);
    scene.set_text("c.refuses=false").unwrap();
    scene.set_text("d.refuses=false").unwrap();
    assert_eq!(scene.snapshot().unwrap().blocks().count(), 5);
}

#[test]
fn a_connection_must_fit_its_role_and_a_required_one_must_be_made() {
    #[derive(Configurable)]
    #[block(name = "needy", init = Self::prepare)]
    struct Needy {
        source: Ref<Link>,
    }
    impl Needy {
        fn prepare(&mut self, _: &mut Init) -> Result<()> {
            panic!("sees {}", self.source.tag)
        }
    }
    let mut scene = chain();
    scene.add("n", scene.registry().create("needy").unwrap()).unwrap();
    assert_says(
        scene.snapshot(),
        &["`source` of `n` (needy): must be set to a block that is a `Link`"],
    );
    assert_says(scene.set_text("n.source=settings"), &["found a `settings`"]);
    scene.set_text("n.source=d").unwrap();
    assert_says(scene.snapshot(), &["`n` (needy): panicked: sees 4"]);
}

#[test]
fn a_refused_add_leaves_nothing_behind() {
    let mut scene = chain();
    let mut block = link(&scene, 7);
    block.set("next", link(&scene, 8)).unwrap();
    block.push("others", "nobody").unwrap();
    assert_says(scene.add("e", block), &["there is no block `nobody`"]);
    for name in ["a", "", "#fff", "@1"] {
        assert!(scene.add(name, link(&scene, 9)).is_err());
    }
    assert_eq!(scene.block_count(), 5);
}

#[test]
fn paths_reach_elements_of_lists_and_names_with_dots() {
    let mut scene = scene(
        "[blocks.'Cube.001']\ntype = 'link'\nothers = [{ type = 'link' }, { type = 'link' }]",
    );
    scene.set_text("Cube.001.others.1.value = 2").unwrap();
    scene.set_text("Cube.001.others.0={ type = 'link', tag = 9 }").unwrap();
    assert_eq!(value(&scene, "Cube.001", "others.1.value"), 2.0.into());
    assert_eq!((value(&scene, "Cube.001", "others.0.tag"), scene.block_count()), (9.into(), 4));
    assert_says(scene.set_text("Cube.001.others.2.tag=1"), &["has no element 2"]);
    assert_says(scene.set_text("Cube.01.tag=1"), &["did you mean `Cube.001`?"]);
    assert_says(scene.set_text("tag"), &["expected BLOCK.PARAM=VALUE"]);
}

#[test]
fn an_assignment_takes_strings_without_quotes() {
    let mut scene = scene("[blocks.e]\ntype = 'everything'");
    for assignment in
        ["e.color=#ffffff", "e.text=12 = twelve", "e.filter=ewa", "e.shadow.soft=true"]
    {
        scene.set_text(assignment).unwrap();
    }
    scene.push_text("e.colors=[1, 0, 0]").unwrap();
    assert_eq!(value(&scene, "e", "color"), Color::WHITE.into());
    assert_eq!(value(&scene, "e", "text"), "12 = twelve".into());
    assert_eq!(value(&scene, "e", "colors"), [Color::new(1.0, 0.0, 0.0)].into());
    assert_says(scene.push_text("e.power=1"), &["use `set`"]);
    assert_says(scene.set_text("e.floats=[1, 2"), &["e.floats:1:"]);
}

#[test]
fn another_time_rebuilds_only_what_its_controllers_change() {
    let mut scene = chain();
    scene.set_text("b.value={ type = 'drift', start = 1, rate = 2 }").unwrap();
    scene.set_text("d.value={ type = 'drift', start = 1 }").unwrap();
    let start = scene.snapshot().unwrap();
    events();
    let later = start.at(1.5).unwrap();
    assert_eq!(events(), ["init 2", "init 1"]);
    let b = later.find("b").unwrap();
    assert_eq!((b.downcast::<Link>().unwrap().value, b.controllers("value").len()), (4.0, 1));
    assert_eq!(&later.find("a").unwrap().dependencies()[0], b);
    assert_eq!(later.find("d"), start.find("d"));
}

#[test]
fn a_controller_that_leaves_the_range_is_an_error_with_its_time() {
    let mut scene = scene("[blocks.e]\ntype = 'everything'\npower = { type = 'drift', rate = 60 }");
    assert_says(
        scene.snapshot().unwrap().at(2.0),
        &["scene.toml:4:9", "expected 0 to 100, found 120", "at 2 s"],
    );
}

#[test]
fn a_chain_of_a_million_is_built_updated_and_freed_on_a_small_stack() {
    const LENGTH: usize = 1_000_000;
    let work = || {
        let mut scene = empty_scene();
        let first = scene.add("first", link(&scene, 0)).unwrap();
        let mut last = first;
        for _ in 1..LENGTH {
            let mut block = scene.registry().create("link").unwrap();
            block.set("next", last).unwrap();
            last = scene.add_unnamed(block).unwrap();
        }
        assert_says(scene.set(first, "next", last), &["999981 more"]);
        scene.snapshot().unwrap();
        assert_eq!(events().len(), LENGTH);
        scene.set(first, "value", 1).unwrap();
        let end = scene.snapshot().unwrap().get(last).unwrap().clone();
        assert_eq!(events().len(), 2 * LENGTH);
        scene.remove(first).unwrap();
        scene.remove(last).unwrap();
        assert_eq!(scene.block_count(), 1);
        drop(scene);
        drop(end);
        assert_eq!(events().len(), LENGTH);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_shader_tree_past_the_depth_limit_is_refused() {
    let mut scene = scene("[blocks.s1]\ntype = 'probe'");
    for depth in 2..=MOST_SHADER_DEPTH + 1 {
        scene.snapshot().unwrap();
        let mut mean = scene.registry().create("mean").unwrap();
        mean.set("a", format!("s{}", depth - 1)).unwrap();
        scene.add(&format!("s{depth}"), mean).unwrap();
    }
    assert_says(scene.snapshot(), &["`s257` (mean)", "deeper than the limit of 256"]);
}

#[test]
fn a_transform_scales_then_turns_then_moves() {
    let placed = |transform: &str| {
        let snapshot = scene(&format!("[blocks.n]\ntype = 'node'\ntransform = {{ {transform} }}"))
            .snapshot()?;
        let node = snapshot.find("n").unwrap().downcast::<Node>().unwrap().transform();
        Ok(node.point(Point::new(0.0, 0.0, -1.0)))
    };
    for (transform, expected) in [
        ("translate = [1, 0, 0], rotate = [90, 0, 90], scale = 2", [-1.0, 0.0, 0.0]),
        ("quaternion = [0, 1, 0, 1]", [-1.0, 0.0, 0.0]),
        ("translate = [0, 5, 0], look_at = [0, 0, 0]", [0.0, 4.0, 0.0]),
        ("matrix = [1, 0, 0, 7, 0, 1, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1]", [7.0, 0.0, -3.0]),
    ] {
        assert!(placed(transform).unwrap().distance(expected.into()) < 1e-5, "{transform}");
    }
    assert_says(placed("rotate = [0, 0, 1], look_at = [1, 0, 0]"), &["only one of"]);
    assert_says(placed("up = [0, 0, 1]"), &["no effect without `look_at`"]);
    assert_says(placed("look_at = [0, 0, 0]"), &["at the node itself"]);
}
