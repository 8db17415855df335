use raytracer::{Picture, Render, Stage};
use scene_core::view::{Holder, RenderView};
use scene_core::{Result, Scene};

use crate::animation::scene;

/// A ball that slides until frame 3, a blob that swells from frame 4 to 5, and sparks throughout.
const SHOT: &str = "
    settings = { width = 24, height = 16, samples = 4, max_depth = 3, fps = 1, shutter = 0.5 }
    blocks.sky.type = 'environment_light'
    blocks.eye = { type = 'node', object.type = 'perspective_camera', transform.translate = [0, 0, 9] }
    blocks.wall = { type = 'node', object = { type = 'rectangle', size = [6, 5] }, transform.translate = [0, 0, -2] }
    [blocks.ball]
    type = 'node'
    object = { type = 'sphere', segments = 12 }
    transform.translate = { type = 'keyframes', times = [0, 2], values = [[-3, 0, 0], [-1, 1, 0]] }
    [blocks.blob]
    type = 'node'
    object = { type = 'subdivision', mesh.type = 'cube', displacement = { type = 'keyframes', times = [3, 4], values = [0, 0.5] } }
    transform.translate = [2, 0, 0]
    [blocks.sparks]
    type = 'node'
    object = { type = 'particles', object.type = 'cube', scale = 0.2, rate = 5, normal_speed = 5, spread = 2, spin = 90 }
";

fn render(stage: &Stage) -> Result<Picture> {
    let mut render = Render::new(stage, stage.options())?;
    render.finish()?;
    Ok(render.picture())
}

#[test]
fn a_frame_alone_has_the_same_bits_as_in_a_sequence() -> Result<()> {
    let snapshot = scene(SHOT).snapshot()?;
    let (mut previous, mut pictures) = (None, Vec::new());
    for frame in [1, 2, 3, 4, 5, 6, 2] {
        let stage = Stage::prepare(&snapshot, frame, previous.as_ref())?;
        let picture = render(&stage)?;
        let alone = Stage::prepare(&scene(SHOT).snapshot()?, frame, None)?;
        assert!(picture == render(&alone)?, "frame {frame}");
        assert!(pictures.last() != Some(&picture), "frame {frame} is the one before");
        pictures.push(picture);
        previous = Some(stage);
    }
    Ok(())
}

#[test]
fn only_what_changed_is_rebuilt() -> Result<()> {
    let snapshot = scene(SHOT).snapshot()?;
    let mut view = RenderView::new(&snapshot, 0.0)?;
    let fresh = |view: &RenderView| -> Vec<String> {
        let mut names = Vec::new();
        view.shapes().for_each(|holder| _ = holder.original().data(|| names.push(holder.name())));
        names
    };
    assert_eq!(fresh(&view), ["ball", "blob", "sparks[0]/cube", "wall"]);
    for (seconds, expected) in [(1.0, ""), (2.0, ""), (3.0, "blob"), (4.0, "blob"), (5.0, "")] {
        view = view.updated(&snapshot, seconds)?;
        assert_eq!(fresh(&view).concat(), expected, "at {seconds} s");
    }

    let first = Stage::prepare(&snapshot, 1, None)?;
    let second = Stage::prepare(&snapshot, 2, Some(&first))?;
    let swelling = Stage::prepare(&snapshot, 4, Some(&second))?;
    assert!(second.stats().trees_built < swelling.stats().trees_built);
    assert!(swelling.stats().trees_built < first.stats().trees_built);
    Ok(())
}

#[test]
fn saving_and_loading_keeps_the_order_and_identity_of_unnamed_nodes() -> Result<()> {
    let mut scene = Scene::new(tests::registry());
    for step in 0..12 {
        let mut node = scene.registry().create("node")?;
        node.set(
            "object",
            scene.registry().create(if step == 7 { "perspective_camera" } else { "cube" })?,
        )?;
        node.set("transform.translate", [step, 0, 0])?;
        let node = scene.add_unnamed(node)?;
        if step == 7 {
            scene.set(scene.settings(), "camera", node)?;
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.toml");
    scene.save(&path)?;
    let holders = |scene: &mut Scene| -> Result<Vec<_>> {
        let describe = |holder: Holder| (holder.transform().translation().x, holder.id());
        Ok(RenderView::new(&scene.snapshot()?, 0.0)?.holders().map(describe).collect())
    };
    assert_eq!(holders(&mut Scene::load(tests::registry(), &path)?.0)?, holders(&mut scene)?);
    Ok(())
}
