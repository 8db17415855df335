use super::lighting::RayType;
use super::node::Node;
use crate::prelude::*;
use crate::{AnyRole, ErrorKind, Filter, Instance};

/// How a scene is to be rendered. Every scene has one, called `settings`.
#[derive(Configurable, Debug)]
#[block(name = "settings", category = "settings", init = Self::check)]
pub struct Settings {
    /// The width of the picture.
    #[param(default = 640, min = 1, max = 65536, unit = "pixels", soft_max = 4096)]
    width: u32,
    /// The height of the picture.
    #[param(default = 480, min = 1, max = 65536, unit = "pixels", soft_max = 4096)]
    height: u32,
    /// How many samples each pixel gets.
    #[param(default = 64, min = 1, max = 16777216, soft_max = 1024)]
    samples: u32,
    /// Another seed gives other noise.
    seed: u32,
    /// The most segments in a path: 1 shows only what glows, and 2 is direct light. 16,384 if left out.
    max_depth: Option<u32>,
    /// The camera, or the node that holds it. The first camera by name if left out.
    camera: Option<Ref<AnyRole>>,
    /// Fills the box around all shapes, lamps and cameras. Beyond that it is clear, so the sun gets in.
    medium: Option<Ref<dyn Medium>>,
    /// Frames in a second. Frame 1 is at time 0.
    #[param(
        default = 24.0,
        min = 0.001,
        max = 1000000.0,
        soft_min = 1.0,
        soft_max = 120.0,
        label = "Frames a second",
        group = "Motion"
    )]
    fps: f64,
    /// For how much of a frame the shutter is open. At 0 nothing blurs.
    #[param(min = 0.0, max = 100.0, unit = "frames", soft_max = 1.0, group = "Motion")]
    shutter: f64,
    /// How many times within the shutter a deforming shape is taken.
    #[param(default = 3, min = 2, max = 65, soft_max = 9, group = "Motion", condition = shutter > 0)]
    motion_steps: u32,
    /// The layers that are rendered. All of them if empty.
    layers: Vec<u32>,
    /// How a pixel weighs the light around its centre: a filter block, or the name of a type of
    /// one. `box` if left out.
    #[param(group = "Film", metadata(takes_type_name = true))]
    filter: Option<Ref<dyn Filter>>,
    /// The part of the picture that is rendered: its left, top, right and bottom, from 0 to 1.
    #[param(min = 0.0, max = 1.0, group = "Film")]
    crop: Option<[f32; 4]>,
    /// Whether the background is left out, for another to be put behind the picture.
    #[param(group = "Film")]
    transparent: bool,
    /// Whether the background is left out behind glass too. It is then not bent or tinted.
    #[param(group = "Film", condition = transparent)]
    transparent_glass: bool,
    /// Glass that is rougher than this still shows the background.
    #[param(default = 0.1, min = 0.0, max = 1.0, group = "Film", condition = transparent && transparent_glass)]
    transparent_roughness: f32,
    /// The most indirect light that one sample brings. It takes out fireflies, and light with them.
    #[param(min = 0.0, soft_max = 100.0, group = "Bias")]
    clamp_indirect: Option<f32>,
    /// Roughens mirrors and glass behind a rough bounce, which blurs caustics and their noise.
    #[param(min = 0.0, soft_max = 10.0, group = "Bias")]
    blur_glossy: f32,
    /// The most diffuse bounces of light on its way to a surface. At 0 there is only direct light.
    #[param(max = 16384, soft_max = 32, group = "Bias")]
    diffuse_bounces: Option<u32>,
    /// The same for glossy and mirror reflections.
    #[param(max = 16384, soft_max = 32, group = "Bias")]
    glossy_bounces: Option<u32>,
    /// The same for passing through glass and other surfaces that bend or scatter light.
    #[param(max = 16384, soft_max = 32, group = "Bias")]
    transmission_bounces: Option<u32>,
    /// The same for scattering in media.
    #[param(max = 16384, soft_max = 32, group = "Bias")]
    volume_bounces: Option<u32>,
}

impl Settings {
    fn check(&mut self, _: &mut Init) -> Result<()> {
        if self.crop.is_some_and(|[left, top, right, bottom]| left >= right || top >= bottom) {
            let message = "expected the left before the right, and the top before the bottom";
            return Err(Error::invalid(message).with_param("crop"));
        }
        let Some(camera) = self.camera() else { return Ok(()) };
        if camera.factory().plays::<dyn Camera>() || camera.factory().plays::<Node>() {
            return Ok(());
        }
        let message = format!("expected a camera or a node, found {camera}");
        Err(Error::new(ErrorKind::WrongType, message).with_param("camera"))
    }

    /// The width of the picture in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height of the picture in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// How many samples each pixel gets.
    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// The seed of the noise.
    pub fn seed(&self) -> u32 {
        self.seed
    }

    /// The most segments in a path, unless that is left to the renderer.
    pub fn max_depth(&self) -> Option<u32> {
        self.max_depth
    }

    /// The most bounces that send rays of this type, not counting the one that takes direct light.
    pub fn most_bounces(&self, ray: RayType) -> Option<u32> {
        match ray {
            RayType::Diffuse => self.diffuse_bounces,
            RayType::Glossy => self.glossy_bounces,
            RayType::Transmission => self.transmission_bounces,
            RayType::Volume => self.volume_bounces,
            RayType::Camera | RayType::Shadow => None,
        }
    }

    /// The chosen camera, or the node that holds it.
    pub fn camera(&self) -> Option<&Instance> {
        self.camera.as_ref().map(Ref::instance)
    }

    /// The medium that fills the scene.
    pub fn medium(&self) -> Option<&Ref<dyn Medium>> {
        self.medium.as_ref()
    }

    /// Frames in a second.
    pub fn fps(&self) -> f64 {
        self.fps
    }

    /// The time of a frame in seconds. Frames are counted from 1.
    pub fn time_of_frame(&self, frame: i64) -> f64 {
        (frame as f64 - 1.0) / self.fps
    }

    /// For how much of a frame the shutter is open.
    pub fn shutter(&self) -> f64 {
        self.shutter
    }

    /// How many times within the shutter a deforming shape is taken.
    pub fn motion_steps(&self) -> u32 {
        self.motion_steps
    }

    /// The layers that are rendered. All of them if empty.
    pub fn layers(&self) -> &[u32] {
        &self.layers
    }

    /// The pixel filter, unless it is a box of one pixel.
    pub fn filter(&self) -> Option<&Ref<dyn Filter>> {
        self.filter.as_ref()
    }

    /// The left, top, right and bottom of the part that is rendered, from 0 to 1.
    pub fn crop(&self) -> Option<[f32; 4]> {
        self.crop
    }

    /// Whether the background is left out.
    pub fn is_transparent(&self) -> bool {
        self.transparent
    }

    /// The roughness up to which glass lets a transparent background through, if any does.
    pub fn transparent_glass(&self) -> Option<f32> {
        (self.transparent && self.transparent_glass).then_some(self.transparent_roughness)
    }

    /// The most indirect light that one sample brings, if there is a limit.
    pub fn clamp_indirect(&self) -> Option<f32> {
        self.clamp_indirect
    }

    /// How much glossy lobes are roughened behind a rough bounce. At 0 they are not.
    pub fn blur_glossy(&self) -> f32 {
        self.blur_glossy
    }
}
