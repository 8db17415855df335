//! A folder of test files, and ways to look at what they import as.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::{DynamicImage, ImageFormat, RgbImage};
use importers::{Opened, Options, Staging};
use raytracer::Picture;
use scene_core::prelude::*;
use scene_core::view::RenderView;
use tempfile::TempDir;

/// A temporary folder whose name has a space and an accent.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("my modèles ").tempdir().unwrap())
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// Writes a file that must open, and opens it.
    pub fn open(&self, name: &str, content: impl AsRef<[u8]>) -> Opened {
        open(&self.write(name, content), &Options::default()).unwrap()
    }

    /// Writes a file that must be refused with a message that holds each of `parts`.
    #[track_caller]
    pub fn refuses(&self, name: &str, content: impl AsRef<[u8]>, parts: &[&str]) {
        let result = open(&self.write(name, content), &Options::default());
        assert_says(&result.map(drop).unwrap_err().to_string(), parts);
    }
}

/// Opens a file and initialises its blocks.
pub fn open(path: &Path, options: &Options) -> Result<Opened> {
    let mut opened = importers::open(path, &tests::registry(), options)?;
    let snapshot = opened.scene.snapshot()?;
    RenderView::new(&snapshot, 0.0)?;
    opened.warnings.extend(snapshot.warnings());
    Ok(opened)
}

#[track_caller]
pub fn assert_says(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in: {message}");
    }
}

#[track_caller]
pub fn assert_warns(opened: &Opened, parts: &[&str]) {
    assert_says(&Vec::from_iter(opened.warnings.iter().map(Warning::to_string)).join("\n"), parts);
}

pub fn view(opened: &mut Opened, seconds: f64) -> RenderView {
    RenderView::new(&opened.scene.snapshot().unwrap(), seconds).unwrap()
}

/// A corner of a triangle in world space. What the mesh lacks is zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub color: Color,
}

pub fn triangles(opened: &mut Opened) -> Vec<[Corner; 3]> {
    triangles_at(opened, 0.0)
}

pub fn triangles_at(opened: &mut Opened, seconds: f64) -> Vec<[Corner; 3]> {
    fn at<T: Copy + Default>(values: Option<&Array<T>>, index: u32) -> T {
        values.map_or_else(T::default, |values| values[index as usize])
    }
    let mut all = Vec::new();
    for holder in view(opened, seconds).meshes() {
        let Some(Shape::Mesh(mesh)) = holder.shape() else { unreachable!() };
        let corner = |index| Corner {
            position: holder.transform().point(mesh.positions()[index as usize]).to_vec(),
            normal: holder.transform().normal(at(mesh.normals(), index)),
            uv: at(mesh.uvs(), index),
            color: at(mesh.attribute("color").and_then(|colors| colors.of()), index),
        };
        all.extend(mesh.triangles().iter().map(|triangle| triangle.map(corner)));
    }
    all
}

pub fn positions(triangles: &[[Corner; 3]]) -> Vec<[[f32; 3]; 3]> {
    triangles.iter().map(|corners| corners.map(|corner| corner.position.to_array())).collect()
}

/// The normal of a triangle, as long as its area.
pub fn area(&[a, b, c]: &[Corner; 3]) -> Vec3 {
    (b.position - a.position).cross(c.position - a.position) / 2.0
}

/// Stages and renders a square picture.
pub fn render(opened: &mut Opened, side: u32, samples: u32) -> Picture {
    for (setting, value) in [("width", side), ("height", side), ("samples", samples)] {
        opened.scene.set(opened.scene.settings(), setting, value).unwrap();
    }
    importers::stage(opened, &Staging::default()).unwrap();
    raytracer::render(&opened.scene.snapshot().unwrap()).unwrap()
}

#[track_caller]
pub fn assert_color(found: Color, expected: impl Into<Color>, tolerance: f32) {
    let expected = expected.into();
    let error = found.zip(expected, |a, b| (a - b).abs()).max_channel();
    assert!(error <= tolerance, "{found:?} is not {expected:?}");
}

pub fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// The colours of [`quarters_png`], from its top left to its bottom right.
pub const QUARTERS: [[f32; 3]; 4] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0; 3]];

pub fn quarters_png() -> Vec<u8> {
    let color =
        |x, y| QUARTERS[(y / 8 * 2 + x / 8) as usize].map(|channel| (255.0 * channel) as u8);
    encoded(RgbImage::from_fn(16, 16, |x, y| color(x, y).into()), ImageFormat::Png)
}

pub fn plain_png(color: [u8; 3]) -> Vec<u8> {
    encoded(RgbImage::from_pixel(2, 2, color.into()), ImageFormat::Png)
}

/// The colour in each quarter of a flat model that faces the camera, in the order of [`QUARTERS`].
pub fn quarters(opened: &mut Opened) -> [Color; 4] {
    let picture = render(opened, 16, 4);
    [(4, 4), (11, 4), (4, 11), (11, 11)].map(|(x, y)| picture.pixel(x, y))
}

/// For a surface that glows, or is unlit, in the colours of [`QUARTERS`] in this order.
#[track_caller]
pub fn assert_quarters(opened: &mut Opened, order: [usize; 4]) {
    for (found, index) in quarters(opened).into_iter().zip(order) {
        assert_color(found, QUARTERS[index], 0.15);
    }
}

/// Text as editors save it: with a byte-order mark, other line ends, or in UTF-16.
pub fn resaved(text: &str) -> Vec<Vec<u8>> {
    let (crlf, marked) = (text.replace('\n', "\r\n"), format!("\u{feff}{text}"));
    vec![
        marked.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
        crlf.into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \t\n").into(),
        text.trim_end().into(),
    ]
}

/// A parameter of a block, or the name of the type that is connected to it.
pub fn parameter(opened: &Opened, block: &str, param: &str) -> scene_core::Value {
    let scene = &opened.scene;
    let value = scene.get(scene.find(block).unwrap(), param).unwrap();
    value.as_link().map_or(value, |linked| scene.block(linked).unwrap().factory().name().into())
}

/// What an `image` with these further `params` gives in each quarter, in the order of [`QUARTERS`].
pub fn image_quarters(picture: &[u8], params: &str) -> [Color; 4] {
    let folder = Folder::new();
    folder.write("picture", picture);
    let square = "format = 1\n[blocks.a]\ntype = 'node'\nobject.type = 'rectangle'";
    let image = "[blocks.a.material.surface]\ntype = 'image'\npath = 'picture'\nfilter = 'nearest'";
    quarters(&mut folder.open("a.toml", format!("{square}\n{image}\n{params}")))
}
