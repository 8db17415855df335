//! The transparent film, shadow catchers, filters, and the passes of a compositor.

use raytracer::{Integrator, Layer, Picture, Stage, cryptomatte};
use scene_core::Filter;
use scene_core::prelude::*;

use crate::rendering::lighting::{light, with};
use crate::rendering::scenes::*;

const INTEGRATORS: [Integrator; 2] = [Integrator::Wavefront, Integrator::Reference];
const TRANSPARENT: &str = "transparent = true";
const GLOW: &str = "{ type = 'emission' }";

fn staged(settings: &str, blocks: &[&str]) -> Stage {
    Stage::prepare(&scene(settings, blocks).snapshot().unwrap(), 1, None).unwrap()
}

fn channel<const N: usize>(picture: &Picture, layer: &Layer, (x, y): (u32, u32)) -> [f32; N] {
    picture.layer(layer).unwrap().as_chunks().0[(y * picture.size().0 + x) as usize]
}

fn rgba(picture: &Picture, x: u32, y: u32) -> [f32; 4] {
    picture.rgba()[(y * picture.size().0 + x) as usize]
}

fn light_layers() -> impl Iterator<Item = Layer> {
    Layer::BY_BOUNCE.into_iter().chain(Layer::BY_LOBE).chain([Layer::LightGroups])
}

#[track_caller]
fn assert_sets_add_up(picture: &Picture) {
    let groups = picture.layers().map(|it| it.0.clone()).filter(|it| matches!(it, Layer::Light(_)));
    for set in [&Layer::BY_BOUNCE[..], &Layer::BY_LOBE, &Vec::from_iter(groups)] {
        let layers: Vec<_> = set.iter().map(|layer| picture.layer(layer).unwrap()).collect();
        for (at, whole) in colors(picture).flat_map(Color::to_array).enumerate() {
            assert!(layers.iter().all(|values| values[at] >= 0.0), "{set:?}");
            let sum: f32 = layers.iter().map(|values| values[at]).sum();
            assert!((sum - whole).abs() <= 1e-4 * whole + 1e-7, "{set:?}: {sum}, not {whole}");
        }
    }
}

fn still_life() -> [String; 6] {
    let ball = |name, surface, at: &str| node(name, "'sphere', radius = 0.4", surface, at);
    [
        ball(
            "plastic",
            "{ type = 'coated_diffuse', color = [0.8, 0.2, 0.1], roughness = 0.3 }",
            "translate = [-0.5, 0.5, 0.4]",
        ),
        ball("glass", "{ type = 'dielectric', roughness = 0.2 }", "translate = [0.5, 0.5, 0.4]"),
        ball(
            "cloth",
            "{ type = 'principled', sheen_color = 1, opacity = 0.7 }",
            "translate = [-0.5, -0.5, 0.4]",
        ),
        with(
            &ball("bulb", GLOW, "translate = [0.5, -0.5, 0.6], scale = 0.5"),
            "light_group = 'bulb'",
        ),
        light("key", "'sphere_light', position = [2, 1, 3], radius = 0.5", "light_group = 'key'"),
        "sky = { type = 'environment_light', color = [0.1, 0.2, 0.4] }".to_owned(),
    ]
}

#[test]
fn each_set_of_light_passes_adds_up_and_leaves_the_picture_alone() {
    let (things, catcher) = (still_life().join("\n"), with(FLOOR, "shadow_catcher = true"));
    for (settings, floor) in [
        ("", FLOOR),
        ("clamp_indirect = 0.05\nblur_glossy = 1\nfilter = 'gaussian'", FLOOR),
        ("", &catcher),
        ("transparent = true\ntransparent_glass = true\ntransparent_roughness = 0.3", &catcher),
    ] {
        let stage = staged(settings, &[FLAT_CAMERA, floor, &things]);
        for integrator in INTEGRATORS {
            let options = options(16, 12).with_integrator(integrator);
            let split = picture(&stage, options.clone().with_layers(light_layers()));
            assert_sets_add_up(&split);
            assert_eq!(split.rgba(), picture(&stage, options).rgba());
        }
    }
}

#[test]
fn a_light_group_is_the_picture_under_its_own_lights() {
    let [plastic, _, cloth, _, key, sky] = still_life();
    let alone = picture(&stage(&[FLAT_CAMERA, FLOOR, &plastic, &cloth, &key]), options(16, 64));
    let stage = stage(&[FLAT_CAMERA, FLOOR, &plastic, &cloth, &key, &sky]);
    for integrator in INTEGRATORS {
        let options = options(16, 64).with_integrator(integrator).with_layers([Layer::LightGroups]);
        let both = picture(&stage, options);
        let of_key = both.layer(&Layer::light_group("key")).unwrap();
        assert_near(of_key.iter().sum::<f32>() / of_key.len() as f32, mean(&alone), 0.02, "key");
    }
}

#[test]
fn the_first_scattering_decides_the_lobe_pass() {
    let metal = "{ type = 'principled', base_color = 1, metallic = 1, roughness = 0.4 }";
    let mix =
        |a: &str, b: &str| format!("{{ type = 'mix_surface', a = {a}, b = {b}, amount = 0.25 }}");
    for (surface, expected) in [
        (WHITE.to_owned(), [1.0, 0.0, 0.0]),
        (metal.to_owned(), [0.0, 1.0, 0.0]),
        ("{ type = 'coated_diffuse', color = 1 }".to_owned(), [0.96, 0.04, 0.0]),
        (mix(WHITE, metal), [0.75, 0.25, 0.0]),
        (mix(metal, "{ type = 'translucent', color = 1 }"), [0.0, 0.75, 0.25]),
    ] {
        let stage =
            stage(&[FLAT_CAMERA, SKY, &node("sheet", "'rectangle', size = [9, 9]", &surface, "")]);
        for integrator in INTEGRATORS {
            let picture = picture(
                &stage,
                options(8, 128).with_integrator(integrator).with_layers(Layer::BY_LOBE),
            );
            for (layer, expected) in Layer::BY_LOBE[1..].iter().zip(expected) {
                let found = picture.layer(layer).unwrap().iter().sum::<f32>() / 192.0;
                assert!((found - expected).abs() < 0.015, "{surface} {layer:?}: {found}");
            }
        }
    }
}

#[test]
fn a_transparent_film_is_premultiplied() {
    let half = node("half", "'rectangle', size = [1.5, 4]", WHITE, "translate = [-1.5, 0, 0]");
    let softbox = node(
        "box",
        "'rectangle_light', width = 0.5, height = 0.5",
        "",
        "translate = [0.75, 0.75, 0], rotate = [180, 0, 0]",
    );
    let softbox = with(&softbox, "light_linking.exclude = ['half']");
    let stage = staged(TRANSPARENT, &[FLAT_CAMERA, SKY, &half, &softbox]);
    for integrator in INTEGRATORS {
        let picture = picture(&stage, options(4, 1024).with_integrator(integrator));
        assert!(rgba(&picture, 0, 2).iter().all(|it| (it - 0.5).abs() < 0.02), "{integrator:?}");
        assert_eq!(rgba(&picture, 2, 2), [0.0; 4]);
        assert_eq!(rgba(&picture, 3, 0)[3], 1.0);
    }
}

#[test]
fn glass_lets_the_background_through_if_it_is_asked_to() {
    let slab = |roughness: f32| {
        let glass = format!("{{ type = 'dielectric', roughness = {roughness} }}");
        node("slab", "'cube', size = [9, 9, 0.1]", &glass, "")
    };
    let clear = "transparent = true\ntransparent_glass = true";
    // Two faces pass 0.96² at the first try. What they reflect is opaque, and as bright as the sky.
    for (settings, roughness, expected) in
        [(TRANSPARENT, 0.0, 1.0), (clear, 0.0, 0.078), (clear, 0.08, 0.078), (clear, 0.2, 1.0)]
    {
        let stage = staged(settings, &[FLAT_CAMERA, SKY, &slab(roughness)]);
        for integrator in INTEGRATORS {
            let picture = picture(&stage, options(8, 256).with_integrator(integrator));
            let alpha = picture.rgba().iter().map(|it| it[3]).sum::<f32>() / 64.0;
            let is_right = [alpha, mean(&picture)].iter().all(|it| (it - expected).abs() < 0.012);
            assert!(is_right, "{settings} {roughness} {integrator:?}: {alpha} {}", mean(&picture));
        }
    }
}

#[test]
fn a_catcher_shows_only_the_shadow() {
    // The card takes the sun, which is three quarters of the light, from the bottom left.
    let card = node(
        "card",
        "'rectangle', size = [1, 1]",
        "{ type = 'diffuse', color = 0 }",
        "translate = [-0.5, -0.5, 1]",
    );
    let fill = "fill = { type = 'sun_light', irradiance = 1.4809609, direction = [-1, 0, -1] }";
    let blocks = [
        FLAT_CAMERA,
        SUN,
        fill,
        &with(FLOOR, "shadow_catcher = true"),
        &with(&card, "hidden_from = ['camera']"),
    ];
    let backdrop = light("backdrop", "'environment_light', color = 2", "hidden_from = ['diffuse']");
    for integrator in INTEGRATORS {
        let options = options(2, 1024).with_integrator(integrator);
        let cut_out = picture(&staged(TRANSPARENT, &blocks), options.clone());
        let [r, _, _, alpha] = rgba(&cut_out, 0, 1);
        assert!(r == 0.0 && (alpha - 0.75).abs() < 0.01, "{r} {alpha}");
        assert_eq!([rgba(&cut_out, 1, 0), rgba(&cut_out, 0, 0)], [[0.0; 4]; 2]);

        let over = picture(&stage(&[&blocks.join("\n"), &backdrop]), options);
        assert_near(over.pixel(0, 1).r, 0.5, 0.05, "in the shadow");
        assert_near(over.pixel(1, 0).r, 2.0, 1e-4, "in the open");
    }
}

#[test]
fn a_catcher_over_its_own_plate_gives_the_whole_picture() {
    let red = node(
        "red",
        "'cube', size = [0.2, 1, 2]",
        "{ type = 'diffuse', color = [0.9, 0.1, 0.1] }",
        "",
    );
    let mirror = node(
        "ball",
        "'sphere', radius = 0.3",
        "{ type = 'conductor', roughness = 0 }",
        "translate = [-0.6, 0.6, 0.3]",
    );
    let glow = node(
        "lamp",
        "'sphere', radius = 1",
        "{ type = 'emission', strength = 9 }",
        "translate = [4, 0, 3]",
    );
    // The pictures must share their noise, and a catcher weighs photons otherwise than a floor does.
    let options = options(8, 512).with_photons(false);
    let plate = picture(&stage(&[FLAT_CAMERA, FLOOR, &glow]), options.clone());
    let whole = picture(&stage(&[FLAT_CAMERA, FLOOR, &glow, &red, &mirror]), options.clone());
    let catcher = with(FLOOR, "shadow_catcher = true");
    let caught =
        picture(&staged(TRANSPARENT, &[FLAT_CAMERA, &catcher, &glow, &red, &mirror]), options);
    for ((&[r, g, b, alpha], plate), whole) in
        caught.rgba().iter().zip(colors(&plate)).zip(colors(&whole))
    {
        let over = Color::new(r, g, b) + plate * (1.0 - alpha);
        assert!((over - whole).map(f32::abs).max_channel() < 0.012, "{over:?}, not {whole:?}");
        assert!(alpha > 0.0 || r + g + b == 0.0);
    }
    let [r, g, ..] = rgba(&caught, 5, 4);
    assert!(r > 0.02 && r > 1.3 * g, "the bounce is {r} {g}");
}

#[test]
fn the_clamp_bounds_indirect_light_and_leaves_the_rest() {
    let render = |settings| {
        picture(
            &staged(settings, &[ROOM]),
            options(12, 8).with_learning(false).with_layers(Layer::BY_BOUNCE),
        )
    };
    let (free, clamped) = (render(""), render("clamp_indirect = 0.1"));
    let most = |picture: &Picture| {
        picture.layer(&Layer::Indirect).unwrap().iter().copied().fold(0.0, f32::max)
    };
    let (before, after) = (most(&free), most(&clamped));
    assert!(before > 0.3 && (0.05..0.100_01).contains(&after), "{before} {after}");
    assert_eq!(free.layer(&Layer::Direct), clamped.layer(&Layer::Direct));
}

#[test]
fn blurring_finds_a_point_light_in_a_mirror_and_leaves_what_the_camera_sees_sharp() {
    let silver = "{ type = 'principled', base_color = 1, metallic = 1, roughness = 0 }";
    let ceiling = with(
        &node("mirror", "'rectangle', size = [4, 4]", silver, "translate = [0, 0, 2]"),
        "hidden_from = ['camera']",
    );
    let upwards = "lamp = { type = 'spot_light', position = [0, 0, 1], direction = [0, 0, 1] }";
    let tile = node("tile", "'rectangle', size = [9, 9]", silver, "");
    for integrator in INTEGRATORS {
        let seen = |settings, floor| {
            let stage = staged(settings, &[FLAT_CAMERA, floor, &ceiling, upwards]);
            mean(&picture(&stage, options(4, 64).with_integrator(integrator).with_photons(false)))
        };
        assert_eq!([seen("", FLOOR), seen("blur_glossy = 1", &tile)], [0.0; 2]);
        assert!(seen("blur_glossy = 1", FLOOR) > 0.02);
    }
}

/// Weighs only what lies right of the centre.
#[derive(Configurable)]
#[block(name = "lopsided_filter", role = Filter)]
struct Lopsided {
    #[param(default = 1.0)]
    gain: f32,
}

impl Filter for Lopsided {
    fn radius(&self) -> f32 {
        2.0
    }

    fn weight(&self, offset: Vec2) -> f32 {
        self.gain * f32::from(offset.x > 0.0)
    }
}

#[test]
fn an_edge_shows_the_integral_of_the_filter() {
    let right = node("right", "'rectangle', size = [9, 9]", "1", "translate = [4.5, 0, 0]");
    // The share of each filter that lies more than 1.5 and 0.5 pixels to the right.
    for (filter, expected) in [
        ("'box'", [0.0, 0.0]),
        ("{ type = 'box', radius = 1 }", [0.0, 0.25]),
        ("'tent'", [0.0, 0.125]),
        ("'gaussian'", [0.0012, 0.1584]),
        ("'blackman_harris'", [0.0, 0.1186]),
        ("'mitchell'", [-0.0078, 0.1207]),
        ("{ type = 'lanczos', lobes = 2 }", [-0.0111, 0.0762]),
        ("'lopsided_filter'", [0.25, 0.75]),
    ] {
        let stage = staged(&format!("filter = {filter}"), &[FLAT_CAMERA, &right]);
        for integrator in INTEGRATORS {
            let picture = picture(&stage, options(8, 1024).with_integrator(integrator));
            for (x, expected) in [2, 3].into_iter().zip(expected) {
                let found = (0..8).map(|y| picture.pixel(x, y).g).sum::<f32>() / 8.0;
                assert!((found - expected).abs() < 0.004, "{filter} at {x}: {found}");
            }
            assert_near(picture.pixel(7, 3).g, 1.0, 1e-4, filter);
        }
    }
    let snapshot =
        scene("filter = { type = 'lopsided_filter', gain = 0 }", &[]).snapshot().unwrap();
    let message = Stage::prepare(&snapshot, 1, None).err().unwrap().to_string();
    assert!(
        message.contains("lopsided_filter") && message.contains("positive weights"),
        "{message}"
    );
}

#[test]
fn cryptomatte_has_the_coverage_of_edges_holes_and_motion() {
    let veil = node(
        "veil",
        "'rectangle', size = [1.25, 9]",
        "{ type = 'principled', opacity = 0.4 }",
        "translate = [-0.375, 0, 1]",
    );
    let passing = "translate = { type = 'keyframes', times = [0, 1], values = [[-8, -0.5, 2], [0, -0.5, 2]] }";
    let bar = with(&node("bar", "'rectangle', size = [10, 1]", "", passing), "material = 'paint'");
    let blocks = [FLAT_CAMERA, FLOOR, &veil, &bar, "paint = { type = 'material' }"];
    let stage = staged("fps = 1\nshutter = 1", &blocks);
    for integrator in INTEGRATORS {
        let picture = picture(
            &stage,
            options(2, 512).with_integrator(integrator).with_layers([Layer::Cryptomatte]),
        );
        let coverage = |layer, pixel, name: &str| {
            let ranks: [f32; 12] = channel(&picture, &layer, pixel);
            assert!(ranks.iter().skip(1).step_by(2).is_sorted_by(|a, b| a >= b));
            let id = cryptomatte::id_of(name);
            let manifest = &picture.metadata().manifests.iter().find(|it| it.0 == layer).unwrap().1;
            assert!(manifest.contains(&(id.to_bits(), name.to_owned())), "{name}");
            ranks.chunks(2).find(|rank| rank[0] == id).map_or(0.0, |rank| rank[1])
        };
        for (layer, pixel, name, expected) in [
            (Layer::CryptoObject, (0, 0), "veil", 0.4),
            (Layer::CryptoObject, (1, 0), "veil", 0.1),
            (Layer::CryptoObject, (1, 0), "floor", 0.9),
            (Layer::CryptoMaterial, (0, 0), "floor.material", 0.6),
            (Layer::CryptoObject, (0, 1), "bar", 5.5 / 8.0),
            (Layer::CryptoMaterial, (1, 1), "paint", 4.5 / 8.0),
        ] {
            assert_near(coverage(layer, pixel, name), expected, 0.04, name);
        }
    }
}

#[test]
fn position_uv_and_the_matrices_agree_with_the_pixel() {
    let wall = node("wall", "'rectangle', size = [40, 40]", "", "");
    for camera in [
        "'perspective_camera', shift = [0.1, -0.2], near = 0.5, aperture = 0.1",
        "'orthographic_camera', size = 3",
    ] {
        let eye = node("eye", camera, "", "translate = [1, 2, 5], look_at = [0, 1, 0]");
        let options =
            options(1, 1).with_size(12, 8).with_layers([Layer::Position, Layer::Uv, Layer::Depth]);
        let picture = picture(&stage(&[&eye, &wall]), options);
        let metadata = picture.metadata();
        for pixel in [(0, 0), (11, 2), (5, 7)] {
            let point = Vec3::from(channel(&picture, &Layer::Position, pixel));
            let ndc = metadata.world_to_ndc.unwrap().project_point3(point).truncate();
            let centre = Vec2::new(pixel.0 as f32, pixel.1 as f32) + 0.5;
            assert!((ndc * Vec2::new(12.0, 8.0)).abs_diff_eq(centre, 1e-3), "{camera}: {ndc}");
            let [depth] = channel(&picture, &Layer::Depth, pixel);
            assert_near(
                metadata.world_to_camera.unwrap().transform_point3(point).z,
                depth,
                1e-5,
                camera,
            );
            let uv = Vec2::from(channel(&picture, &Layer::Uv, pixel));
            assert!(uv.abs_diff_eq(point.truncate() / 40.0 + 0.5, 1e-5));
        }
    }
}

#[test]
fn motion_is_in_pixels_to_the_next_frame() {
    let keys = |to: &str| format!("{{ type = 'keyframes', times = [0, 1], values = {to} }}");
    let sliding = format!("translate = {}", keys("[[-0.5, 0.5, 1], [0, 0.75, 1]]"));
    let growing = format!("'sphere', center = [0.5, -0.5, 1], radius = {}", keys("[0.4, 0.8]"));
    let blocks = [
        FLAT_CAMERA,
        FLOOR,
        &node("card", "'rectangle', size = [1, 1]", "", &sliding),
        &node("ball", &growing, "", ""),
    ];
    let motion = |blocks: &[&str], pixel| {
        let picture =
            picture(&staged("fps = 1", blocks), options(8, 1).with_layers([Layer::Motion]));
        Vec2::from(channel(&picture, &Layer::Motion, pixel))
    };
    assert!(motion(&blocks, (1, 1)).abs_diff_eq(Vec2::new(2.0, -1.0), 1e-3));
    assert!(motion(&blocks, (6, 6)).abs_diff_eq(Vec2::splat(0.5), 1e-3));
    assert_eq!(motion(&blocks, (6, 1)), Vec2::ZERO);

    // The camera turns left by 10°, so the sky half a pixel right of the axis goes right.
    let turning = format!("rotate = {}", keys("[[0, 0, 0], [0, 10, 0]]"));
    let found = motion(&[&node("eye", "'perspective_camera', fov = 90", "", &turning)], (4, 4));
    assert_near(found.x, 4.0 * (0.125f32.atan() + 10f32.to_radians()).tan() - 0.5, 1e-3, "sky");
}
