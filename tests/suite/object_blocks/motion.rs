use scene_core::prelude::*;
use scene_core::view::RenderView;

use crate::object_blocks::{assert_near, holding, view};

/// A shutter from 0 to 1 s.
fn exposed(text: &str) -> RenderView {
    view(&format!("[settings]\nfps = 2\nshutter = 2\nmotion_steps = 2\n{text}"), 0.0)
}

fn moments() -> impl Iterator<Item = f32> {
    (0..=37u8).map(|step| f32::from(step) / 37.0)
}

#[test]
fn a_slide_covers_speed_times_shutter() {
    let keys = "{ type = 'keyframes', times = [0, 1], values = [[0, 0, 0], [48, 0, 0]] }";
    let text = format!("{}transform.translate = {keys}", holding("{ type = 'cube' }"));
    let blurred = view(&format!("[settings]\nshutter = 0.5\n{text}"), 0.5);
    let [open, close] =
        [0.0, 1.0].map(|moment| blurred.holder(0).transform_at(moment).translation());
    assert_near(open, [24.0, 0.0, 0.0], 1e-5);
    assert_near(close, [25.0, 0.0, 0.0], 1e-5);
    assert!(
        blurred.has_motion()
            && !blurred.at(2.0).unwrap().has_motion()
            && !view(&text, 0.5).has_motion()
    );
}

#[test]
fn an_ease_is_followed_between_its_keys() {
    let keys = "{ type = 'keyframes', interpolation = 'cubic', times = [0, 1], values = [[0, 0, 0], [1, 0, 0]] }";
    let view = exposed(&format!("{}transform.translate = {keys}", holding("{ type = 'cube' }")));
    for t in moments() {
        assert_near(
            view.holder(0).transform_at(t).translation(),
            Vec3::X * t * t * (3.0 - 2.0 * t),
            2e-3,
        );
    }
}

#[test]
fn a_spin_stays_on_its_arc_however_fast_and_under_any_parent() {
    for degrees in [10.0f32, 180.0, 360.0, 720.0, 1000.0] {
        let view = exposed(&format!(
            "[blocks.cart]
            type = 'node'
            transform.scale = [2, 1, 1]
            transform.translate = {{ type = 'keyframes', times = [0, 1], values = [[0, 0, 0], [3, 0, 0]] }}
            children = ['wheel']
            [blocks.wheel]
            type = 'node'
            transform.rotate = {{ type = 'keyframes', times = [0, 1], values = [[0, 0, 0], [0, 0, {degrees}]] }}
            object = {{ type = 'instances', object.type = 'cube', positions = [[1, 0, 0]] }}"
        ));
        for moment in moments() {
            let (sin, cos) = (degrees * moment).to_radians().sin_cos();
            let expected = [3.0 * moment + 2.0 * cos, sin, 0.0];
            assert_near(view.holder(0).transform_at(moment).translation(), expected, 3e-3);
        }
    }
}

#[test]
fn an_object_appears_in_mid_shutter() {
    for (param, values) in [("visible", "[0, 1, 0]"), ("layer", "[5, 0, 5]")] {
        let keys = format!(
            "{{ type = 'keyframes', interpolation = 'step', times = [0, 0.3, 1.75], values = {values} }}"
        );
        let view =
            exposed(&format!("layers = [0]\n{}{param} = {keys}", holding("{ type = 'cube' }")));
        let next = view.at(1.0).unwrap();
        let (first, second) = (view.holder(0).lifetime(), next.holder(0).lifetime());
        assert!((first.start() - 0.3).abs() < 1e-5 && first.end() == 1.0);
        assert!(second.start() == 0.0 && (second.end() - 0.75).abs() < 1e-5);
        assert!(view.has_motion() && view.holder(0).id() == next.holder(0).id());
        assert_eq!(view.at(2.0).unwrap().holders().len(), 0);
    }
}

#[test]
fn particles_fly_on_parabolas_and_tumble_between_birth_and_death() {
    let view = exposed(&holding(
        "{ type = 'particles', object.type = 'cube', rate = 2.5, start = -0.5, end = 0.5, life = 0.8,
        velocity = [2, 0, 0], normal_speed = 3, gravity = [0, -10, 0], spin = 360 }",
    ));
    assert_eq!(view.holders().len(), 3);
    for (holder, birth) in view.holders().zip([-0.5f32, -0.1, 0.3]) {
        let lifetime = holder.lifetime();
        assert!(
            (lifetime.start() - birth.max(0.0)).abs() < 1e-6
                && (lifetime.end() - (birth + 0.8).min(1.0)).abs() < 1e-6
        );
        for moment in moments() {
            let (age, transform) = (moment - birth, holder.transform_at(moment));
            assert_near(
                transform.translation(),
                [2.0 * age, 3.0 * age - 5.0 * age * age, 0.0],
                0.02,
            );
            let linear = transform.linear();
            let trace = linear.x_axis.x + linear.y_axis.y + linear.z_axis.z;
            assert!((trace - 1.0 - 2.0 * (360.0 * age).to_radians().cos()).abs() < 0.01);
        }
    }
}

#[test]
fn copies_without_a_lifetime_appear_when_their_duplicator_has_them() {
    let count = "{ type = 'keyframes', interpolation = 'step', times = [0, 0.7], values = [1, 2] }";
    let view = exposed(&holding(&format!(
        "{{ type = 'scatter', object.type = 'cube', surface.type = 'rectangle', count = {count} }}"
    )));
    assert!(view.holder(0).lifetime().is_whole() && !view.holder(1).is_moving());
    assert!((view.holder(1).lifetime().start() - 0.7).abs() <= 1.0 / 64.0);
    assert_eq!(view.originals().len(), 1);
}
