//! Smooth and mapped normals: they leak no light, lose none, and show no facets.

use raytracer::Layer;
use scene_core::Vec3;

use crate::rendering::scenes::*;

/// Tilts the normal by 37 degrees towards u.
const TILT: &str = "{ type = 'normal_map', color = [0.8, 0.5, 0.9] }";
const COARSE_BALL: &str = "'sphere', segments = 8, radius = 1.9";

fn normals(blocks: &[&str], side: u32) -> Vec<Vec3> {
    let picture = picture(&stage(blocks), options(side, 16).with_layers([Layer::Normal]));
    picture.layer(&Layer::Normal).unwrap().chunks(3).map(Vec3::from_slice).collect()
}

#[test]
fn no_light_gets_into_a_closed_smooth_mesh() {
    let eye = node("eye", "'perspective_camera', fov = 120", "", "");
    let sun = "sun = { type = 'sun_light', direction = [-1, -0.2, -0.1] }";
    let bent = |surface| {
        format!("{{ type = 'with_normal', normal = {TILT}, surface.type = '{surface}' }}")
    };
    for surface in [WHITE.to_owned(), bent("principled"), bent("conductor"), bent("lambert")] {
        let room = node("room", COARSE_BALL, &surface, "scale = [1, -2, 1]");
        let found = mean(&picture(&stage(&[&eye, &room, SKY, sun]), options(16, 8)));
        assert_eq!(found, 0.0, "{surface}");
    }
}

#[test]
fn a_smooth_surface_that_bulges_through_a_wall_lets_no_light_in() {
    // A triangle that all but touches the lid of a box, and whose normals make it a dome.
    let dome = "'tri_mesh', positions = [[-2, -2, 0], [2, -2, 0], [0, 2, 0]], normals = [[-1, -1, 1], [1, -1, 1], [0, 1, 1]]";
    let (dome, lid) =
        (node("dome", dome, WHITE, ""), node("lid", "'cube', size = [9, 9, 0.2]", WHITE, ""));
    let eye = FLAT_CAMERA.replace("[0, 0, 5]", "[0, 0, 0.05]");
    let sun = "sun = { type = 'sun_light', direction = [-1, 0, -0.02] }";
    assert_eq!(mean(&picture(&stage(&[&eye, &dome, &lid, sun, SKY]), options(8, 16))), 0.0);
}

#[test]
fn a_coarse_ball_is_lit_wherever_its_smooth_normal_faces_the_sun() {
    let sun =
        "sun = { type = 'sun_light', direction = [-1, -0.35, -0.25], irradiance = 3.1415927 }";
    let light = Vec3::new(1.0, 0.35, 0.25).normalize();
    for surface in [WHITE, "{ type = 'lambert', color = 1 }"] {
        for scale in ["1", "[-1, 0.7, 1.3]"] {
            let ball =
                node("ball", "'sphere', segments = 12", surface, &format!("scale = {scale}"));
            let options = options(32, 4).with_max_depth(Some(2)).with_layers([Layer::Normal]);
            let picture = picture(&stage(&[FLAT_CAMERA, &ball, sun]), options);
            let normals = picture.layer(&Layer::Normal).unwrap().chunks(3).map(Vec3::from_slice);
            for (color, normal) in colors(&picture).zip(normals) {
                assert!(
                    color.r > normal.dot(light) - 0.01,
                    "{surface} {scale}: {color:?} at {normal}"
                );
            }
        }
    }
}

#[test]
fn no_light_is_lost_to_a_normal_map_or_a_coarse_mesh() {
    for keys in [
        "'diffuse', color = 1",
        "'conductor'",
        "'conductor', roughness = 0.5",
        "'dielectric'",
        "'dielectric', roughness = 0.4",
        "'translucent', color = 1",
        "'principled', base_color = 1, coat = 1, sheen_color = 1",
    ] {
        let ball = node("ball", COARSE_BALL, &format!("{{ type = {keys}, normal = {TILT} }}"), "");
        let found = mean(&picture(&stage(&[FLAT_CAMERA, SKY, &ball]), options(16, 32)));
        assert_near(found, 1.0, 0.015, keys);
    }
}

#[test]
fn a_material_can_leave_its_normals_as_mitsuba_does() {
    let sheet = node(
        "sheet",
        "'rectangle'",
        &format!("{{ type = 'diffuse', color = 1, normal = {TILT} }}"),
        "",
    );
    let sheet = sheet.replace("material.", "material.fit_normals = false, material.");
    // The share of a tilted cosine lobe that is above the horizon.
    let found = mean(&picture(&stage(&[FLAT_CAMERA, SKY, &sheet]), options(8, 64)));
    assert_near(found, (1.0 + 0.8) / 2.0, 0.015, "unfitted");
}

#[test]
fn a_mesh_without_tangents_has_no_seam_in_its_normal_map() {
    // Two triangles that meet at x = 0. u runs along (1, 1) on the left, and (1, -1) on the right.
    let uvs = "[[-2, 2], [0, -2], [0, 2], [0, 2], [0, -2], [2, 2]]";
    let mesh = format!(
        "'tri_mesh', positions = [[-2, 0, 0], [0, -2, 0], [0, 2, 0], [0, 2, 0], [0, -2, 0], [2, 0, 0]], uvs = {uvs}, \
         tables = [{{ type = 'data_table', name = 'second', uvs = {uvs} }}]"
    );
    let eye = FLAT_CAMERA.replace("size = 2", "size = 0.01");
    for (set, more) in [("", ""), ("", ", smooth = true"), ("second", "")] {
        let map = TILT.replace(" }", &format!(", uv_set = '{set}' }}"));
        let sheet = node(
            "sheet",
            &(mesh.clone() + more),
            &format!("{{ type = 'diffuse', normal = {map} }}"),
            "",
        );
        for normal in normals(&[&eye, &sheet], 2) {
            assert!(normal.abs_diff_eq(Vec3::new(0.6, 0.0, 0.8), 0.01), "{set}{more}: {normal}");
        }
    }
}

#[test]
fn a_mapped_normal_turns_with_its_surface_and_is_reversed_from_behind() {
    let surface =
        "{ type = 'diffuse', normal = { type = 'normal_map', color = [0.74, 0.68, 0.9] } }";
    for (transform, expected) in [
        ("", [0.48, 0.36, 0.8]),
        ("scale = [-1, 1, 1]", [-0.48, 0.36, 0.8]),
        ("rotate = [0, 180, 0]", [0.48, -0.36, 0.8]),
        ("scale = [1, 1, -1]", [-0.48, -0.36, 0.8]),
    ] {
        let found =
            normals(&[FLAT_CAMERA, &node("sheet", "'rectangle'", surface, transform)], 1)[0];
        assert!(found.abs_diff_eq(expected.into(), 1e-3), "{transform}: {found}");
    }
}

#[test]
fn the_normal_layer_shows_the_surface_that_depth_does() {
    let veil = |opacity| format!("{{ type = 'mask', opacity = {opacity}, surface = {WHITE} }}");
    let glass =
        ["conductor", "dielectric", "thin_glass"].map(|kind| format!("{{ type = '{kind}' }}"));
    let shown = glass.into_iter().chain([veil(0.7)]).map(|surface| (surface, 0.5, 2.0));
    for (surface, x, depth) in shown.chain([(veil(0.3), 0.0, 5.0)]) {
        let pane = node(
            "pane",
            "'rectangle', size = [4, 4]",
            &surface,
            "translate = [0, 0, 3], rotate = [0, 30, 0]",
        );
        let options = options(1, 16).with_layers([Layer::Normal, Layer::Depth]);
        let picture = picture(&stage(&[FLAT_CAMERA, FLOOR, &pane]), options);
        assert_near(picture.layer(&Layer::Normal).unwrap()[0], x, 1e-4, &surface);
        assert_near(picture.layer(&Layer::Depth).unwrap()[0], depth, 1e-4, &surface);
    }
}

#[test]
fn the_albedo_through_water_is_that_of_the_walls_from_either_side() {
    let room = node("room", "'cube', size = [20, 20, 20]", "{ type = 'diffuse', color = 0.8 }", "");
    for turn in [10, 190] {
        let water = node(
            "water",
            "'rectangle', size = [4, 4]",
            "{ type = 'dielectric', ior = 1.33 }",
            &format!("rotate = [0, {turn}, 0]"),
        );
        for (blocks, expected) in
            [(&[FLAT_CAMERA, &water, &room][..], 0.8), (&[FLAT_CAMERA, &water], 1.0)]
        {
            let picture = picture(&stage(blocks), options(1, 64).with_layers([Layer::Albedo]));
            assert_near(picture.layer(&Layer::Albedo).unwrap()[0], expected, 0.01, &water);
        }
    }
}

#[test]
fn a_picture_that_feeds_a_normal_or_a_height_is_data() {
    let lit = |object: &str, normal: &str| {
        let sheet = node(
            "sheet",
            object,
            &format!("{{ type = 'diffuse', color = 1, normal = {normal} }}"),
            "",
        );
        let options = options(1, 4).with_layers([Layer::Depth]);
        let picture = picture(&stage(&[FLAT_CAMERA, SUN, &sheet]), options);
        (mean(&picture), picture.layer(&Layer::Depth).unwrap()[0])
    };
    let flat = |keys| {
        let texels = image(1, keys, |_, _| [128, 128, 255, 255]);
        format!(
            "{{ type = 'normal_map', color = {{ type = 'math', operation = 'multiply', a = {texels}, b = 1 }} }}"
        )
    };
    assert_near(lit("'rectangle'", &flat("")).0, 1.0, 1e-3, "normal map");
    assert_near(
        lit("'rectangle'", &flat(", color_space = 'color'")).0,
        0.78,
        0.01,
        "said to be a colour",
    );

    // It rises by 1 across the sheet, which is 2 wide.
    let ramp = image(256, ", wrap_u = 'clamp'", |x, _| [x as u8, x as u8, x as u8, 255]);
    let bump = format!("{{ type = 'bump', height = {ramp}, strength = 1.5 }}");
    assert_near(lit("'rectangle', size = [2.02, 2]", &bump).0, 0.8, 0.01, "bump");

    let grey = image(1, "", |_, _| [102, 102, 102, 255]);
    let raised =
        format!("'subdivision', mesh.type = 'rectangle', smooth = false, displacement = {grey}");
    assert_near(lit(&raised, "[0, 0, 0]").1, 4.6, 1e-4, "displacement");
}
