use super::*;

const UV: &str = "{ type = 'coordinates', kind = 'uv' }";
const POSITION: &str = "{ type = 'coordinates', kind = 'position' }";
/// Fails wherever it is evaluated.
const FAILING: &str = "{ type = 'coordinates', uv_set = 'missing' }";

#[test]
fn math_works_channel_by_channel_and_is_folded() {
    for (operation, expected) in [
        ("add", [9.0, -1.0, 2.5]),
        ("subtract", [5.0, -2.0, 2.5]),
        ("multiply", [14.0, -0.75, 0.0]),
        ("divide", [3.5, -3.0, 0.0]),
        ("power", [49.0, 0.0, 1.0]),
        ("minimum", [2.0, -1.5, 0.0]),
        ("maximum", [7.0, 0.5, 2.5]),
        ("modulo", [1.0, 0.0, 0.0]),
        ("greater", [1.0, 0.0, 1.0]),
        ("less", [0.0, 1.0, 0.0]),
        ("absolute", [5.0, 2.0, 2.5]),
        ("floor", [9.0, -1.0, 2.0]),
        ("sine", [0.412, -0.841, 0.598]),
    ] {
        let keys = format!(
            "type = 'math', operation = '{operation}', a = [7, -1.5, 2.5], b = [2, 0.5, 0]"
        );
        assert_near(shader(&keys).constant().unwrap(), expected);
    }
}

#[test]
fn the_mixer_is_a_weighted_sum_and_refuses_lists_of_two_lengths() {
    let mixer =
        format!("type = 'mixer', input = [{UV}, [1, 0, 4], {FAILING}], inputweight = [2, 0.25, 0]");
    assert_near(at(&shader(&mixer), [0.5, 3.0, 0.0]), [1.25, 6.0, 1.0]);
    let refusal = try_block("type = 'mixer', input = [1, 2], inputweight = [1]").unwrap_err();
    assert_eq!(refusal.param(), Some("inputweight"));
}

#[test]
fn a_mix_at_either_end_leaves_the_other_input_alone() {
    for (keys, expected) in [
        (format!("a = 3, b = {FAILING}, amount = 0"), 3.0),
        (format!("a = {FAILING}, b = 5, amount = 1"), 5.0),
        ("a = 3, b = 5, amount = 0.25".to_owned(), 3.5),
    ] {
        assert_near(at(&shader(&format!("type = 'mix', {keys}")), [0.0; 3]), [expected; 3]);
    }
}

#[test]
fn a_ramp_runs_between_its_stops_and_is_level_beyond_them() {
    for (interpolation, expected) in [
        ("linear", [2.0, 3.0, 6.0, 4.0, 0.0]),
        ("smooth", [2.0, 2.625, 6.0, 4.444, 0.0]),
        ("constant", [2.0, 2.0, 6.0, 6.0, 0.0]),
    ] {
        let ramp = shader(&format!(
            "type = 'ramp', input = {{ type = 'channel', input = {UV} }}, interpolation = '{interpolation}', \
             colors = [2, 6, [0, 0, 0]], positions = [0, 1, 4]"
        ));
        for (u, expected) in [-1.0, 0.25, 1.0, 2.0, 9.0].into_iter().zip(expected) {
            assert_near(at(&ramp, [u, 0.0, 0.0]), [expected; 3]);
        }
    }
    assert!(try_block("type = 'ramp', positions = [1, 0]").is_err());
}

#[test]
fn mapping_scales_then_turns_then_moves() {
    let moves = "scale = [2, 1, 1], rotate = [0, 0, 90], translate = [10, 0, 0]";
    for (space, input) in [("object", POSITION), ("world", POSITION), ("uv", UV)] {
        let mapping =
            shader(&format!("type = 'mapping', space = '{space}', input = {input}, {moves}"));
        assert_near(at(&mapping, [1.0, 3.0, 0.0]), [7.0, 2.0, 0.0]);
    }
}

#[test]
fn a_bump_leans_away_from_the_rise_and_a_normal_map_along_its_tangents() {
    let height = format!("{{ type = 'channel', channel = 'green', input = {POSITION} }}");
    let bump = shader(&format!("type = 'bump', height = {height}, strength = 0.75"));
    assert_near(at(&bump, [0.2, 0.1, 0.0]), [0.0, -0.6, 0.8]);
    let (u, v) = Vec3::Z.any_orthonormal_pair();
    for (keys, slope) in
        [("[0.8, 0.5, 0.9]", u), ("[0.5, 0.8, 0.9]", v), ("[0.5, 0.8, 0.9], flip_green = true", -v)]
    {
        let map = shader(&format!("type = 'normal_map', color = {keys}"));
        assert_near(at(&map, [0.0; 3]), (slope * 0.6 + Vec3::Z * 0.8).to_array());
    }
}

#[test]
fn fresnel_gives_four_percent_head_on_and_more_aslant() {
    assert_near(at(&shader("type = 'fresnel'"), [0.0; 3]), [0.04; 3]);
    assert_near(at(&shader("type = 'fresnel', normal = [1.7320508, 0, 1]"), [0.0; 3]), [0.0892; 3]);
}
