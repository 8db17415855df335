/// Something that a render can record beside the picture.
///
/// [`Emission`](Self::Emission), [`Direct`](Self::Direct) and [`Indirect`](Self::Indirect) add up
/// to the picture.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layer {
    /// How much of the pixel geometry covers.
    Alpha,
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
}

impl Layer {
    /// The layer called `name`. A name that is not built in is taken for a shader block's.
    pub fn from_name(name: &str) -> Self {
        use Layer::*;
        let built_in = [Alpha, Albedo, Normal, Depth, ObjectId, Emission, Direct, Indirect];
        built_in
            .into_iter()
            .find(|layer| layer.name() == name)
            .unwrap_or_else(|| Shader(name.to_owned()))
    }

    /// What it is called.
    pub fn name(&self) -> &str {
        match self {
            Self::Alpha => "alpha",
            Self::Albedo => "albedo",
            Self::Normal => "normal",
            Self::Depth => "depth",
            Self::ObjectId => "object_id",
            Self::Emission => "emission",
            Self::Direct => "direct",
            Self::Indirect => "indirect",
            Self::Shader(name) => name,
        }
    }

    /// The names of its channels.
    pub fn channels(&self) -> &'static [&'static str] {
        match self {
            Self::Alpha => &["A"],
            Self::Normal => &["X", "Y", "Z"],
            Self::Depth => &["Z"],
            Self::ObjectId => &["id"],
            _ => &["R", "G", "B"],
        }
    }

    /// Whether it is a mean over the samples. The others come from one ray through the pixel's
    /// centre, so they are the same whichever samples are taken.
    pub fn is_averaged(&self) -> bool {
        !matches!(self, Self::Depth | Self::ObjectId)
    }
}
