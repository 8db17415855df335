//! Small scenes as text, and measures of their pictures.

use raytracer::{Options, Picture, Render, Stage};
use scene_core::{Color, Scene, Source};

/// Looks down -Z from 5 m at the square from -1 to 1.
pub const FLAT_CAMERA: &str = r#"
eye = { type = "node", object = { type = "orthographic_camera", size = 2 }, transform.translate = [0, 0, 5] }
"#;

/// Fills the plane z = 0, with an albedo of one half.
pub const FLOOR: &str = r#"
floor = { type = "node", object = { type = "rectangle", size = [200, 200] }, material.surface = { type = "diffuse", color = 0.5 } }
"#;

pub const SKY: &str = r#"sky = { type = "environment_light", color = 1 }"#;

/// Makes what is white and faces +Z as bright as 1.
pub const SUN: &str = r#"sun = { type = "sun_light", irradiance = 3.1415927 }"#;

pub const WHITE: &str = r#"{ type = "diffuse", color = 1 }"#;

/// A closed room with a shaded lamp, so that most of what the camera sees is lit indirectly.
pub const ROOM: &str = r#"
eye = { type = "node", object = { type = "perspective_camera", fov = 70 }, transform.translate = [0, -0.3, 0.9] }
walls = { type = "node", object = { type = "cube", flip_normals = true }, material.surface = { type = "diffuse", color = [0.7, 0.6, 0.5] } }
ball = { type = "node", object = { type = "sphere", radius = 0.3, center = [0.3, -0.7, -0.3] }, material.surface = { type = "conductor", roughness = 0.4 } }
lamp = { type = "node", object = { type = "rectangle", size = [0.2, 0.2] }, transform = { translate = [-0.6, 0.85, 0.5], rotate = [-90, 0, 0] }, material.surface = { type = "emission", strength = 100 } }
glow = { type = "node", object = { type = "sphere", radius = 0.1, center = [-0.4, -0.5, -0.6] }, material.surface = { type = "emission" } }
"#;

/// The line of a node. `object` is a type and what follows it, and `transform` the inside of a table.
pub fn node(name: &str, object: &str, surface: &str, transform: &str) -> String {
    let material =
        if surface.is_empty() { String::new() } else { format!(", material.surface = {surface}") };
    format!(
        "{name} = {{ type = 'node', object = {{ type = {object} }}, transform = {{ {transform} }}{material} }}"
    )
}

/// An `image` block whose texels are given by their column and row. `keys` start with a comma.
pub fn image(side: u32, keys: &str, texel: impl Fn(u32, u32) -> [u8; 4]) -> String {
    let mut file = std::io::Cursor::new(Vec::new());
    let picture = image::RgbaImage::from_fn(side, side, |x, y| texel(x, y).into());
    picture.write_to(&mut file, image::ImageFormat::Png).unwrap();
    format!("{{ type = 'image', data = {:?}{keys} }}", file.into_inner())
}

/// A scene from lines of its `settings` table, and of its `blocks` table.
pub fn scene(settings: &str, blocks: &[&str]) -> Scene {
    let text = format!("format = 1\n[settings]\n{settings}\n[blocks]\n{}", blocks.join("\n"));
    Scene::parse(tests::registry(), &Source::new("test.toml", text)).unwrap().0
}

pub fn stage(blocks: &[&str]) -> Stage {
    Stage::prepare(&scene("", blocks).snapshot().unwrap(), 1, None).unwrap()
}

/// A square picture.
pub fn options(side: u32, samples: u32) -> Options {
    Options::default().with_size(side, side).with_samples(samples)
}

pub fn finished(stage: &Stage, options: Options) -> Render {
    let mut render = Render::new(stage, options).unwrap();
    render.finish().unwrap();
    render
}

/// The picture of a render in which no block failed.
pub fn picture(stage: &Stage, options: Options) -> Picture {
    let render = finished(stage, options);
    assert_eq!(render.faults(), []);
    render.picture()
}

pub fn colors(picture: &Picture) -> impl Iterator<Item = Color> + Clone {
    picture.rgba().iter().map(|&[r, g, b, _]| Color::new(r, g, b))
}

pub fn mean(picture: &Picture) -> f32 {
    colors(picture).map(Color::average).sum::<f32>() / picture.rgba().len() as f32
}

/// The mean of each channel.
pub fn mean_color(picture: &Picture) -> Color {
    colors(picture).sum::<Color>() / picture.rgba().len() as f32
}

/// The standard deviation of the pixels.
pub fn contrast(picture: &Picture) -> f32 {
    let mean = mean(picture);
    let squares = colors(picture).map(|color| (color.average() - mean).powi(2));
    (squares.sum::<f32>() / picture.rgba().len() as f32).sqrt()
}

/// The mean squared difference.
pub fn difference(a: &Picture, b: &Picture) -> f32 {
    colors(a).zip(colors(b)).map(|(a, b)| (a - b).average().powi(2)).sum::<f32>()
        / a.rgba().len() as f32
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, share: f32, case: &str) {
    assert!((found - expected).abs() <= share * expected.abs(), "{case}: {found}, not {expected}");
}
