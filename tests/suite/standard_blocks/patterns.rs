use super::*;

const SOLID: [&str; 5] = ["clouds", "marble", "wood", "fractal", "voronoi"];

fn along_a_line(shader: &Input<Vec3>, step: f32) -> Vec<f32> {
    let point =
        |index| Vec3::new(-3.0, -2.0, -1.0) + Vec3::new(0.7, 0.5, 0.3) * step * index as f32;
    (0..1000).map(|index| at(shader, point(index).to_array()).x).collect()
}

#[test]
fn a_checker_alternates_on_both_sides_of_zero() {
    let checker = shader("type = 'checker', color0 = 0, color1 = 1, uv_scale = [2, 1]");
    let squares = [[0.1, 0.1], [0.3, 0.1], [0.3, 0.6], [-0.1, 0.1], [-0.1, -0.1]];
    assert_eq!(squares.map(|[u, v]| at(&checker, [u, v, 0.0]).x), [0.0, 1.0, 0.0, 1.0, 0.0]);
}

#[test]
fn solid_patterns_use_most_of_their_range_without_a_jump() {
    for name in SOLID {
        let pattern = shader(&format!("type = '{name}', color0 = 0, color1 = 1"));
        let mut values = along_a_line(&pattern, 0.02);
        values.sort_by(f32::total_cmp);
        assert!(
            values[0] >= 0.0 && values[999] <= 1.0 && values[990] - values[10] > 0.35,
            "{name}"
        );
        // This crosses the lattice's walls at negative coordinates. A jump would not shrink with the step.
        let point =
            |index| Vec3::new(-3.0, -2.0, -1.0) + Vec3::new(7e-5, 5e-5, 3e-5) * index as f32;
        let close: Vec<_> = (0..10_000).map(|i| at(&pattern, point(i).to_array()).x).collect();
        assert!(close.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.05), "{name}");
    }
}

#[test]
fn a_seed_gives_another_pattern_and_a_scale_the_same_one_finer() {
    for name in SOLID {
        let with = |keys: &str| shader(&format!("type = '{name}', {keys}"));
        assert_ne!(along_a_line(&with("seed = 1"), 0.02), along_a_line(&with("seed = 2"), 0.02));
        assert_eq!(
            at(&with("scale = 4"), [0.3, 0.1, -0.2]),
            at(&with("scale = 2"), [0.6, 0.2, -0.4])
        );
    }
}

#[test]
fn clouds_cover_about_as_much_as_they_are_told() {
    let covered = |cover: f32| {
        let clouds = shader(&format!("type = 'clouds', color0 = 0, cover = {cover}"));
        along_a_line(&clouds, 0.37).iter().sum::<f32>() / 1000.0
    };
    let [clear, half, overcast] = [0.0, 0.5, 1.0].map(covered);
    assert!(
        clear < 0.01 && (half - 0.5).abs() < 0.05 && overcast > 0.99,
        "{clear} {half} {overcast}"
    );
}

#[test]
fn voronoi_points_that_do_not_stray_are_the_middles_of_a_grid() {
    let feature =
        |name| shader(&format!("type = 'voronoi', feature = '{name}', randomness = 0, scale = 1"));
    assert_near(at(&feature("distance"), [-1.5, 0.8, 0.9]), [0.5; 3]);
    assert_near(at(&feature("walls"), [0.9, 0.5, 0.5]), [0.2; 3]);
    let cells = feature("cells");
    assert_eq!(at(&cells, [0.1; 3]), at(&cells, [0.9; 3]));
    assert_ne!(at(&cells, [0.9; 3]), at(&cells, [1.1; 3]));
}
