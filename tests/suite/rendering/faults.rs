//! Blocks that go wrong while rendering.

use raytracer::Render;
use scene_core::ErrorKind;
use scene_core::prelude::*;

use crate::rendering::scenes::*;

#[derive(Configurable, Clone, Copy, Default)]
enum Way {
    #[default]
    Fails,
    Nan,
    Panics,
}

macro_rules! unwell {
    ($($Type:ident $name:literal $Role:path),*) => {$(
        /// Goes wrong.
        #[derive(Configurable)]
        #[block(name = $name, role = $Role)]
        struct $Type {
            /// How.
            way: Way,
        }
    )*};
}
unwell!(BadShader "bad_shader" Shader<Color>, BadLight "bad_light" Light, BadCamera "bad_camera" Camera);

impl Way {
    fn number(self) -> ShadeResult<f32> {
        match self {
            Way::Fails => Err(ShadeError::new("lost its table")),
            Way::Nan => Ok(f32::NAN),
            Way::Panics => panic!("on purpose"),
        }
    }
}

impl Shader<Color> for BadShader {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        if state.point().x > 0.0 && state.point().y < 0.0 {
            self.way.number().map(Color::grey)
        } else {
            Ok(Color::WHITE)
        }
    }
}

impl Light for BadLight {
    fn extent(&self, _: &Transform) -> LightExtent {
        LightExtent::distant(Vec3::NEG_Z, Color::WHITE)
    }

    fn sample(&self, _: &LightQuery, _: Vec2) -> ShadeResult<Option<LightSample>> {
        Ok(Some(LightSample::delta(Vec3::Z, f32::INFINITY, self.way.number()?.into())))
    }
}

impl Camera for BadCamera {
    fn ray(&self, _: &CameraQuery) -> Option<Ray> {
        Some(Ray::new(Point::ORIGIN, Vec3::splat(self.way.number().ok()?)))
    }
}

fn render(kind: &str, way: &str) -> (Render, Result<()>) {
    let culprit = format!(r#"culprit = {{ type = "{kind}", way = "{way}" }}"#);
    let blocks = match kind {
        "bad_shader" => {
            [FLAT_CAMERA, &FLOOR.replace(r#"{ type = "diffuse", color = 0.5 }"#, r#""culprit""#)]
                .concat()
        }
        "bad_light" => [FLAT_CAMERA, FLOOR].concat(),
        _ => FLOOR.to_owned(),
    };
    let mut render = Render::new(&stage(&[&blocks, &culprit]), options(20, 3)).unwrap();
    let result = render.finish();
    (render, result)
}

#[test]
fn a_failing_shader_is_named_once_with_its_count_and_first_pixel() {
    for (way, message) in [("fails", "lost its table"), ("nan", "gave NaN or an infinite number")] {
        let (render, result) = render("bad_shader", way);
        result.unwrap();
        let faults: Vec<_> = render.faults().iter().map(ToString::to_string).collect();
        assert_eq!(
            faults,
            [format!("`culprit` (bad_shader): {message} (300 times, first at pixel 10,10)")]
        );
        assert_eq!(mean(&render.picture()), 0.75);
    }
}

#[test]
fn nan_from_a_light_or_a_camera_is_named_and_kept_out_of_the_picture() {
    for kind in ["bad_light", "bad_camera"] {
        let (render, result) = render(kind, "nan");
        result.unwrap();
        assert!(matches!(&render.faults()[..], [fault] if fault.block().contains("culprit")));
        assert_eq!(mean(&render.picture()), 0.0);
    }
}

#[test]
fn a_panic_fails_the_render_with_the_name_of_the_block() {
    for kind in ["bad_shader", "bad_light", "bad_camera"] {
        let (mut render, result) = render(kind, "panics");
        let error = result.unwrap_err();
        assert_eq!(
            (error.kind(), error.block()),
            (ErrorKind::Panic, Some(&*format!("`culprit` ({kind})")))
        );
        assert!(error.message().contains("on purpose") && render.finish().is_err());
    }
}
