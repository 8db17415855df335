//! Lights shine through a polished pane, whatever block makes it.

use scene_core::prelude::*;

use crate::rendering::scenes::*;

/// A pane whose author has not thought of its traits.
#[derive(Configurable)]
#[block(name = "plain_pane", role = Surface)]
struct PlainPane {}

impl Surface for PlainPane {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let (white, fresnel) = (Color::WHITE, Fresnel::dielectric(1.5));
        lobes.add(Lobe::thin_glass(state.normal(), white, white, Microfacets::SMOOTH, fresnel));
        Ok(())
    }
}

#[test]
fn a_sun_and_a_lamp_get_through_less_what_is_reflected() {
    // Each face reflects 4%.
    const BARE: f32 = 0.96 / 1.04;
    let principled = |keys: &str| {
        format!("{{ type = 'principled', transmission = 1, thin_walled = true, {keys} }}")
    };
    let eye = node("eye", "'orthographic_camera', size = 0.01", "", "translate = [0, 0, 0.5]");
    let lamp = "lamp = { type = 'point_light', position = [0, 0, 2], power = 157.91367 }";
    for (surface, expected) in [
        ("{ type = 'thin_glass' }".to_owned(), BARE),
        ("{ type = 'plain_pane' }".to_owned(), BARE),
        (
            "{ type = 'mask', opacity = 0.5, surface.type = 'plain_pane' }".to_owned(),
            0.5 + 0.5 * BARE,
        ),
        (principled("base_color = 0.5, roughness = 0"), 0.5 * BARE),
        (principled("base_color = 1, roughness = 0, coat = 1"), 0.96 * BARE),
        (principled("base_color = 1, roughness = 0.01, metallic = 0.25"), 0.75 * BARE),
        (
            principled("base_color = 1, roughness = { type = 'checker', color0 = 0, color1 = 0 }"),
            BARE,
        ),
    ] {
        let pane = node("pane", "'rectangle'", &surface, "translate = [0, 0, 1]");
        for light in [SUN, lamp] {
            let options = options(2, 4).with_max_depth(Some(2));
            let found = mean(&picture(&stage(&[&eye, FLOOR, &pane, light]), options));
            assert_near(found, 0.5 * expected, 0.002, &surface);
        }
    }
}
