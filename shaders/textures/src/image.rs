use std::path::{Path, PathBuf};
use std::sync::Arc;

use scene_core::__private::udim::Pattern;
use scene_core::glam::{Affine2, IVec2, UVec2, Vec4};
use scene_core::prelude::*;
use scene_core::{RayKind, Texel};

use crate::channel::Channel;
use crate::level::Lookup;
use crate::picture::{Content, TextureFile};
use crate::shared;
use crate::udim::UdimSet;
use crate::uv::UvMap;
use crate::wrap::Wrap;

/// How far rounding may take texture coordinates past the edge of a UDIM tile.
const ROUNDING: f32 = 1e-4;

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
    /// As `bilinear`, but after a rough bounce it is read from a smaller copy. A file with a mipmap
    /// of its own is read as with `mipmap`.
    Auto,
    /// As `auto`, but colours that are far away are averaged. That is less noisy, and right only
    /// where the surface uses the colour as it is.
    Mipmap,
    /// Smoothly, and always at full size.
    Bilinear,
    /// Not at all.
    Nearest,
    /// By a B-spline, at full size. It is softer, and leaves no creases in a bump.
    Cubic,
}

enum Pictures {
    One(Arc<TextureFile>),
    Udim(UdimSet),
}

/// What a lookup is for.
#[derive(Clone, Copy)]
struct Purpose {
    is_data: bool,
    /// Whether colours are divided by alpha, where the file has them multiplied.
    is_divided: bool,
}

/// A PNG, JPEG, TGA, BMP, TIFF, `.tx`, WebP, PPM, PFM, Radiance HDR or OpenEXR picture, whose bottom left corner is at UV 0, 0.
#[derive(Configurable)]
#[block(name = "image", role = Shader<Color>, role = Texture, outputs = Texel, init = Self::prepare)]
pub struct Image {
    /// The file. `<UDIM>` in its name stands for the number of each tile of a set: 1001, 1002 and so on.
    path: Option<PathBuf>,
    /// The contents of a file, in place of `path`.
    data: Array<u8>,
    /// What the picture's numbers mean. Alpha is always linear.
    color_space: ColorSpace,
    /// Whether colours that the file keeps multiplied by alpha, as an EXR does, are divided by it, so
    /// that they are those of a PNG. Data never is, nor the picture of an `environment_light`.
    #[param(default = true)]
    divide_by_alpha: bool,
    /// The colour where a UDIM set has no tile. Its alpha is 1.
    missing: Color,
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
    #[param(default = Filter::Auto, group = "Sampling")]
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
    pictures: Option<Pictures>,
}

impl Image {
    fn prepare(&mut self, init: &mut Init) -> Result<()> {
        let pictures = match (&self.path, self.data.is_empty()) {
            (Some(path), true) => {
                Self::open(path, init).map_err(|error| error.with_param("path"))?
            }
            (None, false) => Pictures::One(
                shared::from_data(&self.data).map_err(|error| error.with_param("data"))?,
            ),
            _ => return Err(Error::invalid("give exactly one of `path` and `data`")),
        };
        match &pictures {
            Pictures::One(picture) => picture.warning().into_iter().for_each(|it| init.warn(it)),
            Pictures::Udim(set) => {
                set.pictures().filter_map(|it| it.warning()).for_each(|it| init.warn(it));
                if self.centered_rows || [self.wrap_u, self.wrap_v].contains(&Wrap::Mirror) {
                    let message = "a UDIM set cannot be mirrored, nor have `centered_rows`";
                    return Err(Error::invalid(message));
                }
                (self.wrap_u, self.wrap_v) = (Wrap::Clamp, Wrap::Clamp);
            }
        }
        self.pictures = Some(pictures);
        if self.centered_rows {
            let row = self.size()?.y.recip();
            let (scale, offset) = (Vec2::new(1.0, 1.0 - row), Vec2::new(0.0, 0.5 * row));
            self.map.append(Affine2::from_scale_angle_translation(scale, 0.0, offset));
        }
        Ok(())
    }

    fn open(path: &Path, init: &mut Init) -> Result<Pictures> {
        if let Some(pattern) = Pattern::of(path) {
            return UdimSet::new(pattern, init).map(Pictures::Udim);
        }
        init.depends_on_file(path);
        shared::from_file(path).map(Pictures::One)
    }

    /// Its picture, or the first of its UDIM set.
    #[inline]
    fn first(&self) -> Result<&Content> {
        let first = self.pictures.as_ref().and_then(|pictures| match pictures {
            Pictures::One(picture) => Some(picture),
            Pictures::Udim(set) => set.pictures().next(),
        });
        first.ok_or_else(|| Error::invalid("the image has not been initialised"))?.content()
    }

    /// In texels, of the first tile if it is a UDIM set. The picture is opened for this.
    pub fn size(&self) -> Result<Vec2> {
        self.first().map(Content::size)
    }

    /// Whether it is one file on the first UV set, so that [`Self::at`] can read it without a
    /// state.
    pub fn is_plain(&self) -> bool {
        self.map.is_first_set() && matches!(self.pictures, Some(Pictures::One(_)))
    }

    /// The sharp colour of a [plain](Self::is_plain) image at `uv`, as it looks over black.
    #[inline]
    pub fn at(&self, uv: Vec2) -> Result<Color> {
        let purpose = Purpose { is_data: false, is_divided: false };
        Ok(self.sharp(self.first()?, self.map.apply(uv), purpose)?.color)
    }

    /// [`Self::at`] for each of `uvs`, which it overwrites.
    pub fn each_at(&self, uvs: &mut [Vec2], colors: &mut [Color]) -> Result<()> {
        let (content, purpose) = (self.first()?, Purpose { is_data: false, is_divided: false });
        uvs.iter_mut().for_each(|uv| *uv = self.map.apply(*uv));
        content.base.prefetch(uvs);
        for (color, &uv) in colors.iter_mut().zip(&*uvs) {
            *color = self.sharp(content, uv, purpose)?.color;
        }
        Ok(())
    }

    /// Reads a texel with `fetch`, and applies the colour space, channel, factor and offset.
    #[inline(always)]
    fn read(
        &self,
        content: &Content,
        purpose: Purpose,
        fetch: impl FnOnce(Lookup) -> Result<Vec4>,
    ) -> Result<Texel> {
        let (is_color, is_srgb) = match self.color_space {
            ColorSpace::Auto if purpose.is_data => (false, false),
            ColorSpace::Linear => (false, false),
            ColorSpace::Auto | ColorSpace::Color => (true, !content.is_float),
            ColorSpace::Srgb => (true, true),
        };
        let rgba = fetch(Lookup { wrap: [self.wrap_u, self.wrap_v], is_srgb })?;
        Ok(self.result(if is_color {
            content.coding.color(rgba, purpose.is_divided)
        } else {
            rgba
        }))
    }

    #[inline(always)]
    fn result(&self, rgba: Vec4) -> Texel {
        Texel { color: self.channel.pick(rgba) * self.factor + self.offset, alpha: rgba.w }
    }

    #[inline(always)]
    fn sharp(&self, content: &Content, uv: Vec2, purpose: Purpose) -> Result<Texel> {
        self.read(content, purpose, |lookup| match self.filter {
            Filter::Nearest => content.base.nearest(uv, lookup),
            Filter::Cubic => content.base.cubic(uv, lookup),
            _ => content.base.bilinear(uv, lookup),
        })
    }

    /// The picture at `uv` and the coordinates within it, unless a UDIM tile is missing there.
    #[inline(always)]
    fn locate(&self, uv: Vec2, state: Option<&State>) -> Option<(&TextureFile, Vec2)> {
        let set = match self.pictures.as_ref()? {
            Pictures::One(picture) => return Some((picture, uv)),
            Pictures::Udim(set) => set,
        };
        // A bump's finite difference steps a 256th of the footprint or more, and may cross a tile's
        // edge.
        let step = |state| self.map.derivatives(state).map(Vec2::length).into_iter().sum::<f32>();
        let found = set.locate(uv, || state.map_or(0.0, step) / 128.0 + ROUNDING);
        if found.is_none() && !state.is_some_and(State::is_guess) {
            set.report_missing(uv);
        }
        found
    }

    fn in_missing_tile(&self) -> Texel {
        self.result(Vec3::from(self.missing.to_array()).extend(1.0))
    }

    #[inline(always)]
    fn shade(&self, state: &State) -> ShadeResult<Texel> {
        let located = self.locate(self.map.eval(state)?, Some(state));
        if state.is_guess() && !located.is_some_and(|(picture, _)| picture.is_small()) {
            let [first, second] = [state.random(), state.random()].map(<[f32; 2]>::from);
            return Ok(self.result(Vec4::new(first[0], first[1], second[0], second[1])));
        }
        let Some((picture, uv)) = located else { return Ok(self.in_missing_tile()) };
        self.filtered(picture, uv, state).map_err(ShadeError::fatal)
    }

    #[inline(always)]
    fn filtered(&self, picture: &TextureFile, uv: Vec2, state: &State) -> Result<Texel> {
        let content = picture.content()?;
        let purpose = Purpose { is_data: state.wants_data(), is_divided: self.divide_by_alpha };
        let width = || self.footprint(content, state);
        let widest = match self.filter {
            Filter::Auto | Filter::Mipmap if state.spread() > 0.0 => {
                return self.read(content, purpose, |lookup| content.coarse(uv, width(), lookup));
            }
            Filter::Auto => content.widest_given(),
            Filter::Mipmap => f32::INFINITY,
            Filter::Bilinear | Filter::Nearest | Filter::Cubic => 1.0,
        };
        if widest > 1.0 && self.may_average(state) {
            let width = width().min(widest);
            return self.read(content, purpose, |lookup| picture.trilinear(uv, width, lookup));
        }
        self.sharp(content, uv, purpose)
    }

    /// Whether a mipmap may be used. Not for data, which shading is not linear in, and only for
    /// camera rays, since other footprints ignore what a lens or a curved mirror magnifies.
    fn may_average(&self, state: &State) -> bool {
        let is_color = !state.wants_data()
            && self.color_space != ColorSpace::Linear
            && self.channel != Channel::Alpha;
        is_color && matches!(state.ray_kind(), RayKind::Camera | RayKind::Detached)
    }

    /// Half the narrow side of a pixel, in texels. The pixel's own samples do the rest of the blur.
    fn footprint(&self, content: &Content, state: &State) -> f32 {
        let [right, down] = self.map.derivatives(state).map(|step| step * content.size());
        let longest = right.length_squared().max(down.length_squared()).sqrt();
        (0.5 * right.perp_dot(down).abs() / (longest + f32::MIN_POSITIVE)).max(0.0)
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
    fn size(&self) -> ShadeResult<UVec2> {
        self.first().map(|content| content.base.size).map_err(ShadeError::fatal)
    }

    fn texel(&self, at: IVec2) -> ShadeResult<Texel> {
        let purpose = Purpose { is_data: false, is_divided: self.divide_by_alpha };
        let texel = self.first().and_then(|content| {
            let middle = (at.as_vec2() + 0.5) / content.size();
            self.read(content, purpose, |lookup| content.base.nearest(middle, lookup))
        });
        texel.map_err(ShadeError::fatal)
    }

    fn lookup(&self, uv: Vec2) -> ShadeResult<Texel> {
        let purpose = Purpose { is_data: false, is_divided: self.divide_by_alpha };
        let Some((picture, uv)) = self.locate(self.map.apply(uv), None) else {
            return Ok(self.in_missing_tile());
        };
        picture.content().and_then(|it| self.sharp(it, uv, purpose)).map_err(ShadeError::fatal)
    }
}
