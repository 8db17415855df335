use std::path::PathBuf;
use std::sync::Arc;

use scene_core::glam::{Affine2, IVec2, UVec2, Vec4};
use scene_core::prelude::*;
use scene_core::{RayKind, Texel};

use crate::inputs::{Channel, UvMap};
use crate::texture::{self, Lookup, Picture, Wrap};

/// What a picture's numbers mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Configurable)]
enum ColorSpace {
    /// As `linear` where it feeds a normal, a bump or a displacement, and elsewhere as `color`.
    Auto,
    /// sRGB, as photographs and paintings are.
    Srgb,
    /// As they are: for normals, roughness and other data.
    Linear,
    /// sRGB for whole numbers, and linear for floats.
    Color,
}

/// How texels are blended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Configurable)]
enum Filter {
    /// As `bilinear`, but colours that are far away come from a smaller copy. That is less noisy,
    /// and right only where the surface uses the colour as it is.
    Mipmap,
    /// Smoothly.
    Bilinear,
    /// Not at all.
    Nearest,
}

/// A PNG, JPEG, TGA, BMP, TIFF, WebP, PPM, PFM, Radiance HDR or OpenEXR picture, whose bottom left corner is at UV 0, 0.
#[derive(Configurable)]
#[block(name = "image", role = Shader<Color>, role = Texture, outputs = Texel, init = Self::prepare)]
pub struct Image {
    /// The file.
    path: Option<PathBuf>,
    /// The contents of a file, in place of `path`.
    data: Array<u8>,
    /// What the picture's numbers mean. Alpha is always linear.
    color_space: ColorSpace,
    /// Whether colours that the file keeps multiplied by alpha, as an EXR does, are divided by it, so
    /// that they are those of a PNG. Data never is, nor the picture of an `environment_light`.
    #[param(default = true)]
    divide_by_alpha: bool,
    /// What lies beyond the left and right edges.
    #[param(label = "Wrap U", group = "Sampling")]
    wrap_u: Wrap,
    /// What lies beyond the top and bottom edges.
    #[param(label = "Wrap V", group = "Sampling")]
    wrap_v: Wrap,
    /// Whether V runs from the middle of the bottom row to that of the top row, and not from edge
    /// to edge. Mitsuba reads a panorama so.
    #[param(group = "Sampling")]
    centered_rows: bool,
    /// How texels are blended.
    #[param(default = Filter::Bilinear, group = "Sampling")]
    filter: Filter,
    /// Which part of the picture to take.
    #[param(group = "Result")]
    channel: Channel,
    /// Multiplies the result.
    #[param(default = 1.0, group = "Result")]
    factor: Color,
    /// Added to the result, after `factor`.
    #[param(group = "Result")]
    offset: Color,
    #[param(flatten, group = "Mapping")]
    map: UvMap,
    #[param(skip)]
    picture: Option<(Arc<Picture>, Lookup)>,
}

impl Image {
    fn prepare(&mut self, init: &mut Init) -> Result<()> {
        let picture = match (&self.path, self.data.is_empty()) {
            (Some(path), true) => {
                init.depends_on_file(path);
                texture::from_file(path).map_err(|error| error.with_param("path"))?
            }
            (None, false) => {
                texture::from_data(&self.data).map_err(|error| error.with_param("data"))?
            }
            _ => return Err(Error::invalid("give exactly one of `path` and `data`")),
        };
        if picture.mended > 0 {
            let message = format!("{} values in the picture are NaN or infinite", picture.mended);
            init.warn(
                Warning::new(message).with_help("infinity is read as 65504, and the rest as 0"),
            );
        }
        let is_srgb = match self.color_space {
            ColorSpace::Auto | ColorSpace::Color => !picture.is_float(),
            space => space == ColorSpace::Srgb,
        };
        if self.centered_rows {
            let row = picture.base.size().y.recip();
            let (scale, offset) = (Vec2::new(1.0, 1.0 - row), Vec2::new(0.0, 0.5 * row));
            self.map.append(Affine2::from_scale_angle_translation(scale, 0.0, offset));
        }
        self.picture = Some((picture, Lookup { wrap: [self.wrap_u, self.wrap_v], is_srgb }));
        Ok(())
    }

    /// In texels.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.picture.as_ref().map_or(Vec2::ONE, |(picture, _)| picture.base.size())
    }

    /// Whether [`Self::at`] is all there is to it when there is no footprint.
    pub fn reads_first_uv_set(&self) -> bool {
        self.map.is_first_set()
    }

    /// The sharp colour at `uv`, as it looks over black.
    #[inline]
    pub fn at(&self, uv: Vec2) -> Color {
        self.read(self.map.apply(uv), self.filter, false, false, || 0.0).color
    }

    /// [`Self::at`] for each of `uvs`, which it overwrites.
    pub fn each_at(&self, uvs: &mut [Vec2], colors: &mut [Color]) {
        uvs.iter_mut().for_each(|uv| *uv = self.map.apply(*uv));
        if let Some((picture, _)) = &self.picture {
            picture.base.prefetch(uvs);
        }
        for (color, &uv) in colors.iter_mut().zip(&*uvs) {
            *color = self.read(uv, self.filter, false, false, || 0.0).color;
        }
    }

    #[inline(always)]
    fn read(
        &self,
        uv: Vec2,
        filter: Filter,
        is_data: bool,
        divided: bool,
        footprint: impl FnOnce() -> f32,
    ) -> Texel {
        let rgba = self.picture.as_ref().map_or(Vec4::ZERO, |(picture, lookup)| {
            let is_raw = is_data && self.color_space == ColorSpace::Auto;
            let lookup = Lookup { is_srgb: lookup.is_srgb && !is_raw, ..*lookup };
            let rgba = match filter {
                Filter::Mipmap => picture.trilinear(uv, footprint(), lookup),
                Filter::Bilinear => picture.base.bilinear(uv, lookup),
                Filter::Nearest => picture.base.nearest(uv, lookup),
            };
            let is_color = !is_raw && self.color_space != ColorSpace::Linear;
            if is_color { picture.coding.color(rgba, divided) } else { rgba }
        });
        Texel { color: self.channel.pick(rgba) * self.factor + self.offset, alpha: rgba.w }
    }

    #[inline(always)]
    fn shade(&self, state: &State) -> ShadeResult<Texel> {
        let footprint = || if self.may_average(state) { self.footprint(state) } else { 0.0 };
        let uv = self.map.eval(state)?;
        Ok(self.read(uv, self.filter, state.wants_data(), self.divide_by_alpha, footprint))
    }

    /// Whether the mean of some texels looks as they do. That of data does not, and a footprint
    /// knows nothing of what a lens, a curved mirror or a lamp magnifies.
    fn may_average(&self, state: &State) -> bool {
        let is_color = !state.wants_data()
            && self.color_space != ColorSpace::Linear
            && self.channel != Channel::Alpha;
        is_color
            && matches!(state.ray_kind(), RayKind::Camera | RayKind::Diffuse | RayKind::Detached)
    }

    /// Half the narrow side of a pixel, in texels. The pixel's own samples do the rest of the blur.
    fn footprint(&self, state: &State) -> f32 {
        let [right, down] = self.map.derivatives(state).map(|step| step * self.size());
        let longest = right.length_squared().max(down.length_squared()).sqrt();
        0.5 * right.perp_dot(down).abs() / (longest + f32::MIN_POSITIVE)
    }
}

impl Shader<Color> for Image {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        self.shade(state).map(|texel| texel.color)
    }
}

impl Outputs<Texel> for Image {
    fn outputs(&self, state: &State) -> ShadeResult<Texel> {
        self.shade(state)
    }
}

impl Texture for Image {
    fn size(&self) -> UVec2 {
        self.size().as_uvec2()
    }

    fn texel(&self, at: IVec2) -> Texel {
        let middle = (at.as_vec2() + 0.5) / self.size();
        self.read(middle, Filter::Nearest, false, self.divide_by_alpha, || 0.0)
    }

    fn lookup(&self, uv: Vec2) -> Texel {
        self.read(self.map.apply(uv), self.filter, false, self.divide_by_alpha, || 0.0)
    }
}
