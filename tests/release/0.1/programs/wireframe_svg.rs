//! Draws a scene as a wireframe: `wireframe-svg SCENE.toml [FRAME] > picture.svg`.
//!
//! It knows the render view and the camera role. The other two crates only supply block types.

use std::collections::BTreeSet;
use std::f32::consts::TAU;

use objects as _;
use scene_core::glam::Mat2;
use scene_core::prelude::*;
use scene_core::view::RenderView;
use standard as _;

/// Nothing nearer to the camera than this is drawn.
const NEAR: f32 = 1e-3;

fn main() -> Result<()> {
    let usage = || Error::invalid("usage: wireframe-svg SCENE.toml [FRAME] > picture.svg");
    let mut arguments = std::env::args_os().skip(1);
    let path = arguments.next().ok_or_else(usage)?;
    let frame =
        arguments.next().map_or(Some(1), |text| text.to_str()?.parse().ok()).ok_or_else(usage)?;
    let (mut scene, warnings) = Scene::load(Registry::linked()?, path)?;
    let snapshot = scene.snapshot()?;
    let view = RenderView::new(&snapshot, snapshot.settings().time_of_frame(frame))?;
    warnings.iter().chain(view.warnings()).for_each(|warning| eprintln!("warning: {warning}"));
    println!("{}", draw(&view)?);
    Ok(())
}

fn draw(view: &RenderView) -> Result<String> {
    let no_camera = || Error::invalid("the scene has no camera");
    let eye = view.camera().ok_or_else(no_camera)?;
    let camera = eye.camera().ok_or_else(no_camera)?;
    let to_camera = eye.transform().inverse().ok_or_else(no_camera)?;
    let settings = view.snapshot().settings();
    let size = Vec2::new(settings.width() as f32, settings.height() as f32);
    let rays = [Vec2::ZERO, Vec2::X, Vec2::Y]
        .map(|film| camera.ray(&CameraQuery::new(film, size.x / size.y)));
    let [Some(middle), Some(right), Some(top)] = rays else { return Err(no_camera()) };
    // At any one depth, a perspective or orthographic camera maps the film linearly.
    let pixel = |point: Point| {
        let [middle, right, top] =
            [middle, right, top].map(|ray| ray.at((point.z - ray.origin.z) / ray.direction.z));
        let axes = Mat2::from_cols((right - middle).truncate(), (top - middle).truncate());
        (axes.inverse() * (point - middle).truncate() * Vec2::new(0.5, -0.5) + 0.5) * size
    };

    let mut svg =
        format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {} {}'", size.x, size.y);
    svg += " fill='none' stroke='black' stroke-width='0.5'>\n";
    for holder in view.shapes().filter(|holder| holder.lifetime().contains(0.0)) {
        // The edges are found once for all instances of a shape.
        let lines = holder.original().data(|| holder.shape().map(edges).unwrap_or_default());
        let transform = to_camera * holder.transform();
        let visible = lines.iter().filter_map(|ends| clip(ends.map(|end| transform.point(end))));
        let strokes = visible
            .map(|ends| ends.map(pixel))
            .map(|[a, b]| format!("M{:.1} {:.1}L{:.1} {:.1}", a.x, a.y, b.x, b.y));
        let name = holder.name().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        svg += &format!("<path d='{}'><title>{name}</title></path>\n", String::from_iter(strokes));
    }
    Ok(svg + "</svg>")
}

fn edges(shape: &Shape) -> Vec<[Point; 2]> {
    match shape {
        Shape::Mesh(mesh) => {
            let sides = mesh.triangles().iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            let sides: BTreeSet<_> = sides.map(|[a, b]| [a.min(b), a.max(b)]).collect();
            sides.iter().map(|ends| ends.map(|end| mesh.positions()[end as usize])).collect()
        }
        Shape::Curves(curves) => {
            let ends = |first: u32| [first, first + 1].map(|end| curves.points()[end as usize]);
            curves.segments().map(ends).collect()
        }
        Shape::Sphere(sphere) => {
            let on_circle = |axis: usize, step: u8| {
                let turn = Quat::from_axis_angle(Vec3::AXES[axis], f32::from(step) / 32.0 * TAU);
                sphere.center() + turn * Vec3::AXES[(axis + 1) % 3] * sphere.radius()
            };
            let circle =
                |axis| (0..32).map(move |step| [on_circle(axis, step), on_circle(axis, step + 1)]);
            (0..3).flat_map(circle).collect()
        }
        _ => Vec::new(),
    }
}

/// The part of a line that is in front of the camera.
fn clip([a, b]: [Point; 2]) -> Option<[Point; 2]> {
    let crossing = a.lerp(b, (-NEAR - a.z) / (b.z - a.z));
    (a.z.min(b.z) < -NEAR).then(|| [a, b].map(|end| if end.z < -NEAR { end } else { crossing }))
}

#[test]
fn a_wire_is_drawn_where_the_camera_sees_it() -> Result<()> {
    let text = "format = 1
        settings = { width = 200, height = 100 }
        blocks.eye = { type = 'node', object = { type = 'perspective_camera', fov = 90 }, transform.translate = [0, 0, 2] }
        blocks.wire = { type = 'node', object = { type = 'curves', points = [[0, 0, 0], [1, 1, -2]] } }";
    let (mut scene, _) =
        Scene::parse(Registry::linked()?, &scene_core::Source::new("wire.toml", text))?;
    let svg = draw(&RenderView::new(&scene.snapshot()?, 0.0)?)?;
    assert!(svg.contains("<path d='M100.0 50.0L112.5 37.5'><title>wire</title></path>"), "{svg}");
    Ok(())
}
