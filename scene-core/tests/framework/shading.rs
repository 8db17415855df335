use scene_core::prelude::*;
use scene_core::{ErrorKind, Head, ShaderOutput};

use crate::support::*;

fn input<T: ShaderOutput>(scene: &mut Scene, name: &str) -> Input<T> {
    Input::connect(&instance(scene, name)).unwrap()
}

fn at_u<T: ShaderOutput>(input: &Input<T>, u: f32) -> Result<T> {
    State::detached(Head::new(Point::ORIGIN, Vec3::Z, Vec2::new(u, 0.0)), |state| input.eval(state))
}

#[test]
fn inputs_convert_between_number_colour_and_vector() {
    let mut scene =
        scene("[blocks]\nu = { type = 'probe' }\ngreen = { type = 'mean', a = [0, 2, 0] }");
    assert_eq!(at_u(&input::<Color>(&mut scene, "u"), 0.3).unwrap(), Color::grey(0.3));
    assert_eq!(at_u(&input::<Vec3>(&mut scene, "u"), 0.3).unwrap(), Vec3::splat(0.3));
    assert_eq!(at_u(&input::<Vec3>(&mut scene, "green"), 0.0).unwrap(), Vec3::Y);
    assert!((at_u(&input::<f32>(&mut scene, "green"), 0.0).unwrap() - 0.7152).abs() < 1e-4);
}

#[test]
fn a_constant_subtree_is_folded_and_a_varying_one_is_not() {
    let mut scene = scene(
        "[blocks]\nfixed = { type = 'mean', a = { type = 'mean', a = 2 }, b = 1 }\nvarying = { type = 'mean', a = { type = 'probe' } }",
    );
    assert_eq!(input(&mut scene, "fixed").constant(), Some(Color::WHITE));
    assert_eq!(input::<Color>(&mut scene, "varying").constant(), None);
}

#[test]
fn a_shared_shader_runs_once_for_each_form_of_the_point() {
    let diamonds: String = (1..=60)
        .map(|level| format!("s{level} = {{ type = 'mean', a = 's{0}', b = 's{0}' }}\n", level - 1))
        .collect();
    let mut scene = scene(&format!("[blocks]\ns0 = {{ type = 'probe' }}\n{diamonds}"));
    let top = input::<f32>(&mut scene, "s60");
    let results = State::detached(Head::default(), |state| {
        [Vec2::X, Vec2::splat(0.25), Vec2::X]
            .map(|uv| top.eval(&state.with_uv(uv)))
            .into_iter()
            .collect::<ShadeResult<Vec<_>>>()
    });
    assert_eq!((results.unwrap(), events().len()), (vec![1.0, 0.25, 1.0], 2));
}

#[test]
fn the_shader_that_goes_wrong_is_named_not_the_one_that_uses_it() {
    for (behaviour, kind, message) in [
        ("fail", ErrorKind::Invalid, "was told to fail"),
        ("nan", ErrorKind::Invalid, "gave NaN or an infinite number"),
        ("panic", ErrorKind::Panic, "panicked: was told to panic"),
    ] {
        let mut scene = scene(&format!(
            "[blocks]\nbad = {{ type = 'probe', behaviour = '{behaviour}' }}\nuser = {{ type = 'mean', a = 'bad' }}"
        ));
        let error = at_u(&input::<Color>(&mut scene, "user"), 0.0).unwrap_err();
        assert_eq!(
            (error.block(), error.kind(), error.message()),
            (Some("`bad` (probe)"), kind, message)
        );
    }
}

#[test]
fn a_surface_that_hides_its_transparency_is_reported() {
    #[derive(Configurable)]
    #[block(name = "sly", role = Surface)]
    struct Sly;
    impl Surface for Sly {
        fn scatter(&self, _: &State, lobes: &mut Lobes) -> ShadeResult<()> {
            lobes.transparent(Color::WHITE);
            Ok(())
        }
    }
    let port =
        SurfacePort::connect(&instance(&mut scene("[blocks.s]\ntype = 'sly'"), "s")).unwrap();
    assert_says(
        State::detached(Head::default(), |state| port.scatter(state, &mut Lobes::new())),
        &["`s` (sly)", "with_transparency"],
    );
}
