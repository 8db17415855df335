use std::f32::consts::FRAC_1_SQRT_2;

use scene_core::prelude::*;

use crate::object_blocks::{assert_refused, scene};

fn keyframes(params: &str) -> String {
    format!("[blocks.keys]\ntype = 'keyframes'\n{params}")
}

fn controller(params: &str) -> Ref<dyn Controller> {
    scene(&keyframes(params)).snapshot().unwrap().find("keys").unwrap().role().unwrap()
}

#[track_caller]
fn assert_values(params: &str, expected: &[(f64, f32)]) {
    let keys = controller(params);
    for &(time, value) in expected {
        let found = keys.value(time)[0];
        assert!((found - value).abs() < 1e-5, "{found} at {time} s, expected {value}");
    }
}

const RAMP: &str = "times = [1, 2, 4]\nvalues = [10, 20, 0]\n";

#[test]
fn steps_jump_at_their_keys() {
    let expected = [(0.0, 10.0), (1.999, 10.0), (2.0, 20.0), (3.9, 20.0), (4.0, 0.0), (9.0, 0.0)];
    assert_values(&format!("{RAMP}interpolation = 'step'"), &expected);
}

#[test]
fn a_key_stored_as_a_float_counts_on_its_frame() {
    let frame = 1.0 / 24.0;
    let stored = f64::from(frame as f32);
    assert!(stored > frame);
    assert_values(
        &format!("times = [0, {stored}]\nvalues = [0, 1]\ninterpolation = 'step'"),
        &[(frame, 1.0)],
    );
}

#[test]
fn lines_are_held_repeated_or_extended() {
    assert_values(RAMP, &[(0.0, 10.0), (1.25, 12.5), (3.5, 5.0), (5.0, 0.0)]);
    assert_values(&format!("{RAMP}outside = 'repeat'"), &[(4.5, 15.0), (0.0, 10.0), (-2.5, 5.0)]);
    assert_values(&format!("{RAMP}outside = 'extend'"), &[(0.5, 5.0), (6.0, -20.0)]);
    assert_values(
        "times = [0, 1, 1, 2]\nvalues = [0, 1, 5, 7]",
        &[(0.5, 0.5), (1.0, 5.0), (1.5, 6.0)],
    );
    assert_values("times = [3]\nvalues = [7]\noutside = 'extend'", &[(0.0, 7.0), (9.0, 7.0)]);
}

#[test]
fn given_tangents_reproduce_a_cubic() {
    // t³ - t, with the slopes that would not be used set to nonsense.
    let keys = "interpolation = 'cubic'\ntimes = [0, 0.5, 3]\nvalues = [0, -0.375, 24]
        in_tangents = [99, -0.25, 26]\nout_tangents = [-1, -0.25, 99]";
    assert_values(keys, &[0.1, 0.4, 1.0, 2.2].map(|t: f64| (t, (t.powi(3) - t) as f32)));
}

#[test]
fn automatic_tangents_ease_at_the_ends_and_flow_through_the_middle() {
    let ease = "interpolation = 'cubic'\ntimes = [0, 2]\nvalues = [0, 1]";
    assert_values(ease, &[(0.5, 0.15625), (1.0, 0.5)]);
    // Catmull-Rom is exact for a parabola between inner keys.
    let parabola = "interpolation = 'cubic'\ntimes = [0, 1, 2, 3]\nvalues = [0, 1, 4, 9]";
    assert_values(parabola, &[(1.25, 1.5625), (1.5, 2.25)]);
}

#[test]
fn quaternions_turn_the_short_way_at_a_steady_speed() {
    let half = -FRAC_1_SQRT_2;
    let keys = format!(
        "quaternion = true\ntimes = [0, 1]\nvalues = [[0, 0, 0, 1], [0, 0, {half}, {half}]]"
    );
    let keys = controller(&keys);
    for time in [0.1, 0.5, 0.8] {
        let expected = Quat::from_rotation_z((90.0 * time as f32).to_radians());
        assert!(Quat::from_slice(&keys.value(time)).abs_diff_eq(expected, 1e-6));
    }
}

#[test]
fn colours_have_three_channels() {
    let keys = controller("times = [0, 1]\nvalues = ['#000000', [1, 0.5, 0]]");
    assert_eq!(*keys.value(0.5), [0.5, 0.25, 0.0]);
}

#[test]
fn bad_keys_are_refused() {
    for (params, expected) in [
        ("", "at least one key"),
        ("times = [0]\nvalues = [1, 2]", "2 of them for 1 times"),
        ("times = [1, 0]\nvalues = [1, 2]", "0 follows 1"),
        ("times = [0, 1]\nvalues = [1, [2, 3]]", "key 1 has 2 numbers, not 1"),
        ("times = [0]\nvalues = [1]\nin_tangents = [0]", "has tangents"),
        ("times = [0]\nvalues = [[0, 0, 0, 0]]\nquaternion = true", "no quaternion"),
    ] {
        assert_refused(&keyframes(params), expected);
    }
}
