use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use scene_core::glam::Mat3;
use scene_core::prelude::*;
use scene_core::{ErrorKind, Head, Instance};
use textures::Image;

use super::cone::Cone;
use super::dome::{Dome, rotation_of, uv_of};
use super::temperature::Temperature;

const ALL_ROUND: Cone = Cone { axis: Vec3::Y, one_minus_cos: 2.0 };

/// Light from all round, infinitely far away.
#[derive(Configurable)]
#[block(name = "environment_light", role = Light, init = Self::prepare)]
struct EnvironmentLight {
    /// The radiance. A shader gets the direction as its position, and UVs of longitude and
    /// latitude, so the middle of an `image` lies along -Z and its top along +Y.
    #[param(default = 1.0, min = 0.0)]
    color: Input<Color>,
    #[param(flatten)]
    temperature: Temperature,
    /// Multiplies `color`.
    #[param(default = 1.0, min = 0.0, soft_max = 10.0)]
    intensity: f32,
    /// Turns it about Y.
    #[param(unit = "degrees", soft_min = -180.0, soft_max = 180.0)]
    rotation: f32,
    /// If given, what the camera sees in its place. It lights nothing.
    #[param(min = 0.0)]
    background: Option<Input<Color>>,
    /// Whether things in the way stop its light.
    #[param(default = true, label = "Casts shadows")]
    shadow: bool,
    #[param(skip)]
    spin: Mat3,
    /// `color`, if it is a plain picture, which is then read without a shading state.
    #[param(skip)]
    image: Option<Panorama>,
    /// `None` if `color` is constant.
    #[param(skip)]
    dome: Option<Arc<Dome>>,
}

impl EnvironmentLight {
    fn prepare(&mut self, _: &mut Init) -> Result<()> {
        const MOST_COLUMNS: usize = 1024;
        self.spin = Mat3::from_rotation_y(self.rotation.to_radians());
        let Some(shader) = self.color.block() else { return Ok(()) };
        let image = shader.role::<Image>().filter(|image| image.is_plain());
        self.image = image.map(Panorama::new).transpose()?;
        let texels = widest_image(shader)?.unwrap_or(512).max(64);
        let detail = texels.div_ceil(MOST_COLUMNS);
        let columns = texels.div_ceil(detail);
        let radiance = |direction, uv| match &self.image {
            Some(panorama) => panorama.at(uv),
            None => State::detached(Head::default(), |state| self.radiance(state, direction, uv)),
        };
        self.dome = Some(dome_of(shader, || Dome::new([columns, columns / 2], detail, radiance))?);
        Ok(())
    }

    #[inline]
    fn gain(&self) -> Color {
        self.temperature.tint() * self.intensity
    }

    /// From the pattern's space to the world's, and the gain.
    #[inline]
    fn placing(&self, query: &LightQuery) -> (Mat3, Color) {
        match query.wants_pattern() {
            true => (Mat3::IDENTITY, Color::WHITE),
            false => (rotation_of(query.to_world()) * self.spin, self.gain()),
        }
    }

    /// Without the gain.
    #[inline]
    fn radiance(&self, state: &State, local: Vec3, uv: Vec2) -> ShadeResult<Color> {
        match &self.image {
            Some(panorama) => panorama.at(uv).map_err(ShadeError::fatal),
            None => shade(&self.color, state, local, uv),
        }
    }
}

impl Light for EnvironmentLight {
    fn extent(&self, to_world: &Transform) -> LightExtent {
        let mean = self.dome.as_ref().map(|dome| dome.mean).or(self.color.constant());
        let extent = LightExtent::environment(non_negative(mean.unwrap_or_default()) * self.gain());
        let turn = rotation_of(to_world) * self.spin;
        // Under a sheared node it is no rotation, and the extent cannot describe the pattern.
        let is_turn = (turn.transpose() * turn).abs_diff_eq(Mat3::IDENTITY, 1e-5);
        match self.color.block().filter(|_| is_turn) {
            Some(shader) => extent.with_pattern(shader.serial(), Transform::new(turn, Vec3::ZERO)),
            None => extent,
        }
    }

    fn sample(&self, query: &LightQuery, random: Vec2) -> ShadeResult<Option<LightSample>> {
        let (local, uv, pdf) = match &self.dome {
            Some(dome) => dome.sample(random),
            None => (ALL_ROUND.sample(random), Vec2::ZERO, ALL_ROUND.pdf()),
        };
        let (turn, gain) = self.placing(query);
        let (radiance, direction) =
            (self.radiance(query.state(), local, uv)? * gain, (turn * local).normalize());
        Ok(Some(LightSample::new(direction, f32::INFINITY, radiance, pdf)))
    }

    fn hit(&self, query: &LightQuery, direction: Vec3) -> ShadeResult<Option<LightSample>> {
        let (turn, gain) = self.placing(query);
        let local = turn.transpose() * direction;
        let uv = uv_of(local);
        let radiance = match &self.background {
            Some(background) if query.is_camera_ray() => {
                shade(background, query.state(), local, uv)?
            }
            _ => self.radiance(query.state(), local, uv)? * gain,
        };
        let pdf = self.dome.as_ref().map_or(ALL_ROUND.pdf(), |dome| dome.pdf(uv));
        Ok(Some(LightSample::new(direction, f32::INFINITY, radiance, pdf)))
    }

    fn radiances(&self, query: &LightQuery, directions: &[Vec3], radiances: &mut [Color]) -> bool {
        /// This many lookups are prefetched together.
        const BATCH: usize = 32;
        if query.is_camera_ray() && self.background.is_some() {
            return false;
        }
        let Some(panorama) = &self.image else {
            let color = self.color.constant().map(|color| non_negative(color) * self.gain());
            return color.inspect(|&color| radiances.fill(color)).is_some();
        };
        let to_local = (rotation_of(query.to_world()) * self.spin).transpose();
        for (directions, radiances) in directions.chunks(BATCH).zip(radiances.chunks_mut(BATCH)) {
            let mut uvs = [Vec2::ZERO; BATCH];
            for (uv, &direction) in uvs.iter_mut().zip(directions) {
                *uv = panorama.off_the_poles(uv_of(to_local * direction));
            }
            if panorama.image.each_at(&mut uvs[..directions.len()], radiances).is_err() {
                // `hit` is asked instead, and says why.
                return false;
            }
            radiances.iter_mut().for_each(|it| *it = non_negative(*it) * self.gain());
        }
        true
    }

    fn casts_shadows(&self) -> bool {
        self.shadow
    }
}

/// Caches the distribution by shader, so that rotating or dimming the light does not rebuild it.
fn dome_of(shader: &Instance, make: impl FnOnce() -> Result<Dome>) -> Result<Arc<Dome>> {
    static DOMES: Mutex<BTreeMap<u64, Weak<Dome>>> = Mutex::new(BTreeMap::new());
    let domes = || DOMES.lock().unwrap_or_else(PoisonError::into_inner);
    let known = domes().get(&shader.serial()).and_then(Weak::upgrade);
    let dome = known.map_or_else(|| make().map(Arc::new), Ok)?;
    domes().retain(|_, dome| dome.strong_count() > 0);
    domes().insert(shader.serial(), Arc::downgrade(&dome));
    Ok(dome)
}

struct Panorama {
    image: Ref<Image>,
    half_a_row: f32,
}

impl Panorama {
    fn new(image: Ref<Image>) -> Result<Self> {
        Ok(Self { half_a_row: 0.5 / opened_size(image.instance(), &image)?.y, image })
    }

    #[inline(always)]
    fn at(&self, uv: Vec2) -> Result<Color> {
        self.image.at(self.off_the_poles(uv)).map(non_negative)
    }

    /// The poles must not blend with each other, however the picture wraps.
    #[inline(always)]
    fn off_the_poles(&self, uv: Vec2) -> Vec2 {
        let margin = self.half_a_row;
        let v = if uv.y > margin { uv.y } else { margin };
        uv.with_y(if v < 1.0 - margin { v } else { 1.0 - margin })
    }
}

fn opened_size(block: &Instance, image: &Image) -> Result<Vec2> {
    image.size().map_err(|error| error.with_block(block).with_place(block.place().cloned()))
}

fn shade(input: &Input<Color>, state: &State, direction: Vec3, uv: Vec2) -> ShadeResult<Color> {
    if let Some(color) = input.constant() {
        return Ok(non_negative(color));
    }
    // The state may be that of the surface being lit, whose object must not move the pattern.
    let mut head = Head::new(direction.into(), direction, uv);
    head.time = state.time();
    let color = State::detached(head, |state| input.eval(state));
    color.map(non_negative).map_err(|error| match error.kind() {
        ErrorKind::Io | ErrorKind::Panic => ShadeError::fatal(error),
        _ => ShadeError::new(error.to_string()),
    })
}

fn non_negative(color: Color) -> Color {
    color.map(|channel| channel.max(0.0))
}

/// The width in texels of the largest picture in a tree of shaders.
fn widest_image(root: &Instance) -> Result<Option<usize>> {
    let (mut pending, mut seen, mut widest) = (vec![root], HashSet::new(), None);
    while let Some(block) = pending.pop() {
        let size = block.downcast::<Image>().map(|image| opened_size(block, image)).transpose()?;
        widest = widest.max(size.map(|size| size.x as usize));
        pending.extend(block.dependencies().iter().filter(|block| seen.insert(block.serial())));
    }
    Ok(widest)
}
