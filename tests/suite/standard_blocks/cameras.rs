use super::*;

fn ray(keys: &str, film: [f32; 2], lens: [f32; 2]) -> Ray {
    let query = CameraQuery::new(film.into(), 2.0).with_lens(lens.into());
    block(keys).role::<dyn Camera>().unwrap().ray(&query).unwrap()
}

/// Where the ray crosses the plane that is `distance` ahead.
fn ahead(ray: Ray, distance: f32) -> Vec3 {
    ray.origin.to_vec() + ray.direction * ((distance + ray.origin.z) / -ray.direction.z)
}

#[test]
fn the_field_of_view_is_measured_along_its_axis() {
    for (axis, [x, y]) in [
        ("vertical", [2.0, 1.0]),
        ("smaller", [2.0, 1.0]),
        ("horizontal", [1.0, 0.5]),
        ("larger", [1.0, 0.5]),
        ("diagonal", [0.8944, 0.4472]),
    ] {
        let keys = format!("type = 'perspective_camera', fov = 90, fov_axis = '{axis}'");
        assert_near(ahead(ray(&keys, [1.0; 2], [0.5; 2]), 1.0), [x, y, -1.0]);
    }
}

#[test]
fn rays_from_all_over_the_lens_meet_at_the_focus() {
    let keys = "type = 'perspective_camera', fov = 90, aperture = 0.25, focus_distance = 3, shift = [0, 0.5]";
    assert_near(ray(keys, [0.0; 2], [1.0, 0.5]).origin.to_vec(), [0.25, 0.0, 0.0]);
    for lens in [[0.5, 0.5], [1.0, 0.5], [0.1, 0.8]] {
        assert_near(ahead(ray(keys, [0.5, 0.0], lens), 3.0), [3.0, 3.0, -3.0]);
    }
}

#[test]
fn orthographic_rays_are_parallel() {
    let ray = ray("type = 'orthographic_camera', size = 6, near = 2", [1.0, -1.0], [0.5; 2]);
    assert_eq!((ray.origin, ray.direction), (Point::new(6.0, -3.0, -2.0), Vec3::NEG_Z));
}
