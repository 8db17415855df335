//! Tiled files as OpenImageIO writes them. This needs `BPY_PYTHON`, a Python that has bpy.

use std::path::Path;
use std::process::Command;

use scene_core::prelude::*;
use scene_core::{Head, Texel};
use textures::Image;

/// The least side of a level that a ray reads after a rough bounce.
const LEAST_SIDE: usize = 64;

fn floats(path: &str) -> Vec<f32> {
    let bytes = std::fs::read(path).unwrap();
    bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}

/// Compares each texel of the levels that rays read, and says how many those are.
fn compare(path: &Path) -> usize {
    let mut scene = Scene::new(tests::registry());
    let image = scene.add("image", scene.registry().create("image").unwrap()).unwrap();
    scene.set(image, "path", path).unwrap();
    scene.set(image, "color_space", "linear").unwrap();
    let snapshot = scene.snapshot().unwrap();
    let image = snapshot.get(image).unwrap().downcast::<Image>().unwrap();
    let level = |level| floats(&format!("{}.{level}.raw", path.display()));
    let full = Vec2::from_slice(&level(0));
    let is_read = |level: &usize| full.max_element() as usize >> level >= LEAST_SIDE;
    let levels = (0..).take_while(is_read).map(|number| (number, level(number)));
    let compare_level = |(number, level): (usize, Vec<f32>)| {
        let ([width, _, channels], size) =
            ([0, 1, 2].map(|at| level[at] as usize), Vec2::from_slice(&level));
        // Whole numbers are divided by alpha as they are read, and rounded again.
        let is_divided = channels % 2 == 0 && path.to_str().unwrap().contains("alpha");
        for (at, expected) in level[3..].chunks(channels).enumerate() {
            let middle = (Vec2::new((at % width) as f32, (at / width) as f32) + 0.5) / size;
            let mut head =
                Head::new(Point::ORIGIN, Vec3::Z, middle.with_y(1.0 - middle.y)).with_spread(1.0);
            head.uv_derivatives = Vec2::AXES.map(|axis| axis * (3 << number) as f32 / full);
            let Texel { color, alpha } =
                State::detached(head, |state| image.outputs(state)).unwrap();
            let [r, g, b] = (color * if is_divided { alpha } else { 1.0 }).to_array();
            let found = if channels < 3 { [r, alpha, 0.0, 0.0] } else { [r, g, b, alpha] };
            let most = if is_divided { 0.51 / 255.0 } else { 1e-4 };
            let is_near = expected.iter().zip(found).all(|(a, b)| (a - b).abs() <= most);
            assert!(is_near, "{path:?}, level {number}, texel {at}: {found:?} is not {expected:?}");
        }
    };
    levels.map(compare_level).count()
}

#[test]
#[ignore = "needs bpy"]
fn our_texels_are_those_of_open_image_io() {
    let folder = tempfile::tempdir().unwrap();
    let mut python = Command::new(std::env::var("BPY_PYTHON").unwrap());
    let ran = deadline::output(python.args(["-c", include_str!("make_tx.py")]).arg(folder.path()));
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    let files = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pictures = files.filter(|path| path.extension().unwrap() != "raw");
    let levels: Vec<_> = pictures.map(|path| compare(&path)).collect();
    assert!(levels.len() == 10 && levels.iter().all(|&count| count >= 3), "{levels:?}");
}
