//! A blur of length d adds d² / 12 to the variance of a picture's coverage, whatever the object
//! and the pixel filter. So lengths can be read off far more finely than a pixel.

use std::f32::consts::{FRAC_PI_2, PI};

use scene_core::Vec2;

use crate::animation::scene;

const PIXELS: u32 = 48;
/// The side of the picture at the origin, in metres.
const SIDE: f32 = 6.0;
const FLAT_EYE: &str = "object = { type = 'orthographic_camera', size = 6 }";
const STILL_EYE: &str = "transform.translate = [0, 0, 3]";
const SQUARE: &str = "{ type = 'rectangle', size = [0.5, 0.5] }";

/// How much of each pixel is covered, by the position of its middle in metres.
struct Coverage(Vec<(Vec2, f32)>);

impl Coverage {
    /// The first frame, whose shutter is open from 0 to 0.25 s.
    fn of(eye: &str, subject: &str) -> Self {
        let text = format!(
            "settings = {{ width = {PIXELS}, height = {PIXELS}, samples = 64, max_depth = 1, fps = 2, shutter = 0.5 }}
            [blocks.eye]\ntype = 'node'\n{eye}\n[blocks.subject]\ntype = 'node'\n{subject}"
        );
        let picture = raytracer::render(&scene(&text).snapshot().unwrap()).unwrap();
        let covered = (0..).zip(picture.rgba()).map(|(index, pixel): (u32, _)| {
            let pixels = Vec2::new((index % PIXELS) as f32, (index / PIXELS) as f32) + 0.5;
            ((pixels / PIXELS as f32 - 0.5) * Vec2::new(SIDE, -SIDE), pixel[3])
        });
        Self(covered.collect())
    }

    fn flat(subject: &str) -> Self {
        Self::of(&format!("{FLAT_EYE}\n{STILL_EYE}"), subject)
    }

    fn area(&self) -> f32 {
        self.0.iter().map(|(_, alpha)| alpha).sum::<f32>() * (SIDE / PIXELS as f32).powi(2)
    }

    fn mean(&self, of: impl Fn(Vec2) -> Vec2) -> Vec2 {
        let total: f32 = self.0.iter().map(|(_, alpha)| alpha).sum();
        self.0.iter().map(|&(at, alpha)| of(at) * alpha).sum::<Vec2>() / total
    }

    fn center(&self) -> Vec2 {
        self.mean(|at| at)
    }

    fn variance(&self) -> Vec2 {
        self.mean(|at| at * at) - self.center() * self.center()
    }
}

#[track_caller]
fn assert_close(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}

fn keys(from: &str, to: &str) -> String {
    format!("{{ type = 'keyframes', times = [0, 1], values = [{from}, {to}] }}")
}

#[test]
fn whatever_moves_blurs_by_speed_times_shutter() {
    let sharp = Coverage::flat(&format!("object = {SQUARE}"));
    assert_close(sharp.area(), 0.25, 0.003);
    let slide = format!("transform.translate = {}", keys("[0, 0, 0]", "[8, 0, 0]"));
    let target =
        "{ type = 'morph_target', positions = [[8, 0, 0], [8, 0, 0], [8, 0, 0], [8, 0, 0]] }";
    let morph = format!(
        "{{ type = 'morph', mesh = {SQUARE}, targets = [{target}], weights = [{}] }}",
        keys("0", "1")
    );
    let particle = "type = 'particles', rate = 1, velocity = [8, 0, 0], gravity = [0, 0, 0]";
    let twins = "type = 'instances', positions = [[0, 0, 0], [0, 0, -1]]";
    let pan = format!("{FLAT_EYE}\ntransform.translate = {}", keys("[0, 0, 3]", "[-8, 0, 3]"));
    for (what, blurred) in [
        ("object", Coverage::flat(&format!("object = {SQUARE}\n{slide}"))),
        (
            "instances",
            Coverage::flat(&format!("object = {{ {twins}, object = {SQUARE} }}\n{slide}")),
        ),
        ("particle", Coverage::flat(&format!("object = {{ {particle}, object = {SQUARE} }}"))),
        ("deformation", Coverage::flat(&format!("object = {morph}"))),
        ("camera", Coverage::of(&pan, &format!("object = {SQUARE}"))),
    ] {
        println!("{what}");
        assert_close((12.0 * (blurred.variance() - sharp.variance()).x).sqrt(), 2.0, 0.03);
        assert_close(blurred.center().distance(Vec2::X), 0.0, 0.02);
        assert_close(blurred.area(), 0.25, 0.008);
    }
}

#[test]
fn a_spinning_object_blurs_along_its_arc() {
    for turn in [FRAC_PI_2, PI, 3.0 * PI] {
        let spin = keys("[0, 0, 0]", &format!("[0, 0, {}]", 4.0 * turn.to_degrees()));
        let ball = "{ type = 'sphere', radius = 0.4, center = [2, 0, 0] }";
        let arc = Coverage::flat(&format!("object = {ball}\ntransform.rotate = {spin}"));
        let centroid = Vec2::new(turn.sin(), 1.0 - turn.cos()) * 2.0 / turn;
        assert_close(arc.center().distance(centroid), 0.0, 0.04);
        assert_close(arc.area(), PI * 0.16, 0.015);
        assert!(arc.0.iter().all(|(at, alpha)| *alpha == 0.0 || (at.length() - 2.0).abs() < 0.75));
    }
}

#[test]
fn an_object_that_appears_in_mid_shutter_covers_its_share() {
    let switch =
        "{ type = 'keyframes', interpolation = 'step', times = [0, 0.075], values = [0, 1] }";
    let late = Coverage::flat(&format!("object.type = 'rectangle'\nvisible = {switch}"));
    assert_close(late.area(), 4.0 * 0.7, 0.02);
    let spark = "type = 'particles', rate = 1, start = 0.05, life = 0.1, gravity = [0, 0, 0]";
    let brief = Coverage::flat(&format!("object = {{ {spark}, object.type = 'rectangle' }}"));
    assert_close(brief.area(), 4.0 * 0.4, 0.02);
}

#[test]
fn a_lens_blurs_by_the_circle_of_confusion() {
    let through = |lens: &str| {
        let eye =
            format!("object = {{ type = 'perspective_camera', fov = 90, {lens} }}\n{STILL_EYE}");
        Coverage::of(&eye, &format!("object = {SQUARE}")).variance()
    };
    let pinhole = through("aperture = 0");
    assert_close(through("aperture = 1, focus_distance = 3").distance(pinhole), 0.0, 0.002);
    // Halfway to the focus, the cone of light is half as wide as the lens. A disc's variance is r² / 4.
    let radius =
        (through("aperture = 2, focus_distance = 6") - pinhole).map(|added| (4.0 * added).sqrt());
    assert_close(radius.distance(Vec2::ONE), 0.0, 0.04);
}
