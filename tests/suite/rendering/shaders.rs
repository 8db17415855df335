//! What shaders can ask of the raytracer.

use std::f32::consts::PI;

use scene_core::prelude::*;

use crate::rendering::scenes::*;

#[derive(Configurable, Clone, Copy, Default)]
enum Question {
    #[default]
    Footprint,
    Corner,
    Mirror,
    Spray,
    Openness,
}

/// Shows the raytracer's answer to a question.
#[derive(Configurable)]
#[block(name = "asking", role = Shader<Color>)]
struct Asking {
    /// What it asks.
    question: Question,
}

impl Shader<Color> for Asking {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let ([right, down], [uv_right, _]) = (state.point_derivatives(), state.uv_derivatives());
        Ok(match self.question {
            Question::Footprint => Color::new(right.x, -down.y, uv_right.x),
            Question::Corner => {
                state.triangle().unwrap().iter().map(|corner| corner.z / 3.0).sum::<f32>().into()
            }
            Question::Mirror => 0.5 * state.trace((-state.view()).reflect(state.normal())) + 1.0,
            Question::Spray => {
                (0..50).map(|_| state.trace(state.normal())).sum::<Color>() * 0.001 + 1.0
            }
            Question::Openness => {
                state.visibility(state.normal(), 1.0) + state.visibility(state.normal(), 20.0)
            }
        })
    }
}

fn asked(question: &str, object: &str) -> Color {
    let node = format!(
        r#"it = {{ type = "node", {object}, material.surface = {{ type = "asking", question = "{question}" }} }}"#
    );
    picture(&stage(&[FLAT_CAMERA, &node]), options(4, 2)).pixel(1, 2)
}

/// A box around the camera.
const BOX: &str = r#"object = { type = "cube", size = [12, 12, 12] }"#;

#[test]
fn the_footprint_is_one_pixel() {
    let found = asked("footprint", r#"object = { type = "rectangle", size = [4, 4] }"#);
    assert!((found - Color::new(0.5, 0.5, 0.125)).map(f32::abs).max_channel() < 1e-4, "{found:?}");
}

#[test]
fn corners_are_in_world_space() {
    assert_near(
        asked("corner", r#"object = { type = "rectangle" }, transform.translate = [0, 0, 2]"#).r,
        2.0,
        1e-5,
        "z",
    );
}

#[test]
fn shaders_that_trace_each_other_come_to_an_end() {
    assert_near(asked("mirror", BOX).r, 2.0, 0.005, "between mirrors");
    assert_near(asked("spray", BOX).r, 1.05, 0.005, "fifty rays at each bounce");
}

#[test]
fn visibility_ends_at_its_distance() {
    assert_eq!(asked("openness", BOX), Color::WHITE);
}

#[test]
fn a_shader_that_lights_itself_matches_a_surface() {
    let lights = r#"
key = { type = "point_light", position = [1, 0, 2] }
fill = { type = "rectangle_light", power = 5 }
panel = { type = "node", object = "fill", transform.translate = [-3, 0, 1] }
sky = { type = "environment_light", color = 0.2 }
shade = { type = "node", object = { type = "sphere", radius = 0.3, center = [1.4, 0, 1] }, material.surface = 0 }
"#;
    let floors = [FLOOR.to_owned(), FLOOR.replace("diffuse", "lambert")];
    let [surface, shader] =
        floors.map(|floor| mean(&picture(&stage(&[FLAT_CAMERA, &floor, lights]), options(16, 32))));
    assert!(surface > 0.5 / PI);
    assert_near(shader, surface, 0.02, "lambert");
}
