//! Evaluating a block at one point, and the mistakes of wiring that `verify` catches.

use std::f32::consts::PI;

use scene_core::prelude::*;
use scene_core::{BlockFactory, Head};
use verify::{ShadingPoint, Verifier};

use super::{assert_near, registries};

#[test]
fn each_role_is_evaluated_at_the_point_view_and_light_given() {
    let point = ShadingPoint {
        point: Point::new(0.0, 0.0, -2.0),
        light: Vec3::new(4.0, 0.0, 3.0),
        uv: Vec2::new(0.25, 0.5),
        ..Default::default()
    };
    for registry in registries() {
        let eval = |point: ShadingPoint, block| point.eval_in(registry.clone(), block).unwrap();
        let paint = "type = 'flaked'\nmask = 0.5\nsurface = { type = 'diffuse', color = 0.5 }";
        assert_near(eval(point, paint).scattered.to_array(), [0.3 / PI; 3], 1e-6);
        assert_eq!(eval(point, paint).passes["flakes"], Color::grey(0.5));
        assert!(eval(ShadingPoint { view: Vec3::NEG_Z, ..point }, paint).scattered.is_black());
        assert_eq!(eval(point, "type = 'coordinates'").vector(), Vec3::new(0.25, 0.5, 0.0));
        assert_eq!(eval(point, "type = 'call_counter'").outputs["number"], Color::WHITE);
        let lamp = eval(point, "type = 'point_light'\npower = 16").irradiance;
        assert_near(lamp.to_array(), [1.0 / PI; 3], 1e-4);
    }
}

#[test]
fn what_goes_wrong_at_a_point_is_an_error() {
    let registry = tests::with_plugins(&["outside"]);
    for (block, words) in [
        ("type = 'unwell'", "lost its table"),
        ("type = 'diffuse'\ncolor = { type = 'unwell', way = 'panics' }", "eval panics on purpose"),
        ("type = 'diffuse'\ncolr = 1", "did you mean `color`?"),
        ("type = 'sphere'", "is no shader, surface, medium or light"),
    ] {
        let error = ShadingPoint::default().eval_in(registry.clone(), block).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_state_shows_itself() {
    let text = State::detached(Head::default(), |state| Ok(format!("{state:?}"))).unwrap();
    assert!(
        text.starts_with("State { pixel: None, point: [0.0, 0.0, 0.0], normal: [0.0, 0.0, 1.0]")
    );
}

#[derive(Configurable)]
struct Coat {
    surface: SurfacePort,
}

/// Passes on its ports' emission if `EMISSION`, and their transparency if `HOLES`.
#[derive(Configurable)]
struct Wrapper<const EMISSION: bool, const HOLES: bool> {
    coats: [Coat; 1],
}

impl<const EMISSION: bool, const HOLES: bool> Surface for Wrapper<EMISSION, HOLES> {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        state.write("mask", 1.0)?;
        self.coats[0].surface.scatter(state, lobes)
    }

    fn traits(&self) -> SurfaceTraits {
        let inner = self.coats[0].surface.traits();
        let traits = if EMISSION { inner } else { SurfaceTraits::new() };
        traits.with_transparency(HOLES && inner.is_transparent())
    }
}

fn verdict(factory: BlockFactory, seed: u64) -> String {
    let mut registry = Registry::new();
    registry.add_factory(factory).unwrap();
    let verdict = Verifier::new(registry).with_seed(seed).run("subject");
    verdict.map_or_else(|error| error.to_string(), |report| report.to_string())
}

#[test]
fn verify_catches_a_forgotten_role_pass_or_traits() {
    fn wrapper<const EMISSION: bool, const HOLES: bool>(pass: &str) -> BlockFactory {
        let builder = BlockFactory::builder::<Wrapper<EMISSION, HOLES>>("subject");
        builder.with_role::<dyn Surface>(|block| block).with_pass(pass).build()
    }
    let bare = || BlockFactory::builder::<Wrapper<true, true>>("subject");
    for seed in 0..4 {
        for (factory, words) in [
            (bare().build(), "has no role"),
            (wrapper::<true, true>("other"), "writes to `mask`"),
            (wrapper::<false, true>("mask"), "its `traits` do not say so"),
            (wrapper::<true, false>("mask"), "do not say `with_transparency`"),
        ] {
            let verdict = verdict(factory, seed);
            assert!(verdict.contains(words), "{verdict}");
        }
    }
    for factory in [wrapper::<true, true>("mask"), bare().with_category("data").build()] {
        assert!(verdict(factory, 0).contains("passed"));
    }
}
