//! The block types that release 0.1 showed.

#[rustfmt::skip]
pub mod knot_geometry;
#[rustfmt::skip]
pub mod new_bsdf;
#[rustfmt::skip]
pub mod new_color;
#[rustfmt::skip]
pub mod new_light;
#[rustfmt::skip]
pub mod new_surface;
#[rustfmt::skip]
pub mod panorama_camera;
#[rustfmt::skip]
pub mod phong_bsdf;
#[rustfmt::skip]
pub mod readme_stripes;
#[rustfmt::skip]
pub mod surfaces_varnished;
#[rustfmt::skip]
pub mod tube_light;
#[rustfmt::skip]
pub mod tutorial_dots;
#[rustfmt::skip]
pub mod tutorial_irradiance;
