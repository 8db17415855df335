//! The layers that a render can record beside the picture, with their names and channels.

/// Something that a render can record beside the picture.
///
/// The layers of each of [`BY_BOUNCE`](Self::BY_BOUNCE), [`BY_LOBE`](Self::BY_LOBE) and
/// [`LightGroups`](Self::LightGroups) add up to the picture.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layer {
    /// How much of the pixel geometry covers.
    Alpha,
    /// How much of the pixel holdouts cover.
    Holdout,
    /// The colour of the first surface that is not a clear mirror or glass, tinted by those.
    Albedo,
    /// The shading normal in world space, of the surface that [`Depth`](Self::Depth) shows: the
    /// first that is more solid than hole, be it a mirror or glass.
    Normal,
    /// The distance along the camera's axis to the surface at the pixel's centre, or 0.
    Depth,
    /// A whole number for the object at the pixel's centre that lasts across frames, or 0.
    ObjectId,
    /// Light that reaches the camera without scattering, the background included.
    Emission,
    /// Light that scattered once.
    Direct,
    /// Light that scattered more than once.
    Indirect,
    /// At the first surface: what the shader block of this name gives, or its output if the name is
    /// `BLOCK.OUTPUT`, or else what blocks write to the pass of this name.
    Shader(String),
    /// Light whose first scattering, counted from the camera, is a diffuse reflection.
    Diffuse,
    /// The same for a glossy or mirror reflection.
    Specular,
    /// The same for passing through a surface.
    Transmission,
    /// The same for scattering in a medium.
    Volume,
    /// Asks for a [`Light`](Self::Light) for each light group, and one for all other light.
    LightGroups,
    /// The light of one group. It holds its whole name, as [`Layer::light_group`] makes it.
    Light(String),
    /// The point at the pixel's centre, in world space.
    Position,
    /// The texture coordinates at the pixel's centre.
    Uv,
    /// How many pixels to the right and down the point at the pixel's centre is in the next frame.
    Motion,
    /// Asks for [`CryptoObject`](Self::CryptoObject) and [`CryptoMaterial`](Self::CryptoMaterial).
    Cryptomatte,
    /// The id and the coverage of each of the six objects that cover most of the pixel.
    CryptoObject,
    /// The same for materials.
    CryptoMaterial,
    /// The light on shadow catchers with the other objects and without them, the background behind
    /// them, and their coverage. It is there whenever the scene has a catcher.
    ShadowCatcher,
}

impl Layer {
    /// The light by how often it scattered.
    pub const BY_BOUNCE: [Self; 3] = [Self::Emission, Self::Direct, Self::Indirect];

    /// The light by its first scattering.
    pub const BY_LOBE: [Self; 5] =
        [Self::Emission, Self::Diffuse, Self::Specular, Self::Transmission, Self::Volume];

    /// The name of the light group of all that is in none.
    pub const OTHER_LIGHT: &str = "other";

    /// The layer called `name`. A name that is not built in is taken for a shader block's.
    pub fn from_name(name: &str) -> Self {
        use Layer::*;
        let of_data = [Alpha, Holdout, Albedo, Normal, Depth, ObjectId, Position, Uv, Motion];
        let others = [LightGroups, Cryptomatte, CryptoObject, CryptoMaterial, ShadowCatcher];
        (of_data.into_iter().chain(Self::BY_BOUNCE).chain(Self::BY_LOBE).chain(others))
            .find(|layer| layer.name() == name)
            .unwrap_or_else(|| Shader(name.to_owned()))
    }

    /// The light of the `group` of this name.
    pub fn light_group(group: &str) -> Self {
        Self::Light(format!("light_{group}"))
    }

    /// What it is called.
    pub fn name(&self) -> &str {
        match self {
            Self::Alpha => "alpha",
            Self::Holdout => "holdout",
            Self::Albedo => "albedo",
            Self::Normal => "normal",
            Self::Depth => "depth",
            Self::ObjectId => "object_id",
            Self::Emission => "emission",
            Self::Direct => "direct",
            Self::Indirect => "indirect",
            Self::Diffuse => "diffuse",
            Self::Specular => "specular",
            Self::Transmission => "transmission",
            Self::Volume => "volume",
            Self::LightGroups => "light_groups",
            Self::Position => "position",
            Self::Uv => "uv",
            Self::Motion => "motion",
            Self::Cryptomatte => "cryptomatte",
            Self::CryptoObject => "CryptoObject",
            Self::CryptoMaterial => "CryptoMaterial",
            Self::ShadowCatcher => "shadow_catcher",
            Self::Shader(name) | Self::Light(name) => name,
        }
    }

    /// The names of its channels. One that only asks for other layers has none.
    pub fn channels(&self) -> &'static [&'static str] {
        match self {
            Self::Alpha | Self::Holdout => &["A"],
            Self::Normal | Self::Position => &["X", "Y", "Z"],
            Self::Depth => &["Z"],
            Self::ObjectId => &["id"],
            Self::Uv => &["U", "V"],
            Self::Motion => &["X", "Y"],
            Self::LightGroups | Self::Cryptomatte => &[],
            Self::CryptoObject | Self::CryptoMaterial => &[
                "00.R", "00.G", "00.B", "00.A", "01.R", "01.G", "01.B", "01.A", "02.R", "02.G",
                "02.B", "02.A",
            ],
            Self::ShadowCatcher => &[
                "with.R",
                "with.G",
                "with.B",
                "without.R",
                "without.G",
                "without.B",
                "behind.R",
                "behind.G",
                "behind.B",
                "A",
            ],
            _ => &["R", "G", "B"],
        }
    }

    /// Whether it is a mean over the samples. The others come from one ray through the pixel's
    /// centre, so they are the same whichever samples are taken.
    pub fn is_averaged(&self) -> bool {
        !matches!(self, Self::Depth | Self::ObjectId | Self::Position | Self::Uv | Self::Motion)
    }

    /// Whether it is a part of the picture's light.
    pub fn is_light(&self) -> bool {
        use Layer::*;
        matches!(
            self,
            Emission | Direct | Indirect | Diffuse | Specular | Transmission | Volume | Light(_)
        )
    }

    /// Whether it holds pairs of an id and its coverage.
    pub fn is_cryptomatte(&self) -> bool {
        matches!(self, Self::CryptoObject | Self::CryptoMaterial)
    }
}
