//! Descriptions of blocks, which a [`Builder`](crate::builder::Builder) makes by name.

use scene_core::geometry::Mesh;
use scene_core::{AnyArray, Color, ElementKind, Place, Transform, Value};

/// A block's type, and the parameters to set on it.
#[derive(Clone)]
pub(crate) struct Recipe {
    pub kind: &'static str,
    pub params: Vec<(&'static str, Ingredient)>,
    pub place: Option<Place>,
}

/// What a parameter is set to.
#[derive(Clone)]
pub(crate) enum Ingredient {
    Value(Value),
    Block(Recipe),
    List(Vec<Ingredient>),
}

impl<T: Into<Value>> From<T> for Ingredient {
    fn from(value: T) -> Self {
        Self::Value(value.into())
    }
}

impl From<Recipe> for Ingredient {
    fn from(recipe: Recipe) -> Self {
        Self::Block(recipe)
    }
}

impl Ingredient {
    pub fn list<T: Into<Self>>(elements: impl IntoIterator<Item = T>) -> Self {
        Self::List(elements.into_iter().map(Into::into).collect())
    }

    /// A number if `color` is a grey.
    pub fn plain(color: Color) -> Self {
        if color.g.total_cmp(&color.r).is_eq() && color.b.total_cmp(&color.r).is_eq() {
            color.r.into()
        } else {
            color.into()
        }
    }

    /// The colour or number, unless this is a block.
    pub fn constant(&self) -> Option<Color> {
        match self {
            Self::Value(Value::Color(color)) => Some(*color),
            Self::Value(value) => value.as_number().map(|number| Color::grey(number as f32)),
            _ => None,
        }
    }

    /// The `math` block's `operation` on this and `other`, worked out at once for constants so that
    /// a converted scene shows plain values.
    pub fn math(self, operation: &str, other: impl Into<Self>) -> Self {
        let other = other.into();
        let function: Option<fn(f32, f32) -> f32> = match operation {
            "add" => Some(|a, b| a + b),
            "subtract" => Some(|a, b| a - b),
            "multiply" => Some(|a, b| a * b),
            "divide" => Some(|a, b| a / b),
            "power" => Some(f32::powf),
            _ => None,
        };
        match self
            .constant()
            .zip(other.constant())
            .zip(function)
            .map(|((a, b), function)| a.zip(b, function))
        {
            Some(color) => Self::plain(color),
            None => Recipe::new("math")
                .with("operation", operation)
                .with("a", self)
                .with("b", other)
                .into(),
        }
    }

    pub fn times(self, other: impl Into<Self>) -> Self {
        match other.into() {
            other if other.constant() == Some(Color::WHITE) => self,
            other if self.constant() == Some(Color::WHITE) => other,
            other => self.math("multiply", other),
        }
    }
}

impl Recipe {
    pub fn new(kind: &'static str) -> Self {
        Self { kind, params: Vec::new(), place: None }
    }

    pub fn with(mut self, param: &'static str, value: impl Into<Ingredient>) -> Self {
        self.params.push((param, value.into()));
        self
    }

    /// Leaves the parameter at its default if there is no `value`.
    pub fn with_some(self, param: &'static str, value: Option<impl Into<Ingredient>>) -> Self {
        value.into_iter().fold(self, |recipe, value| recipe.with(param, value))
    }

    pub fn at(self, place: impl Into<Option<Place>>) -> Self {
        Self { place: place.into(), ..self }
    }

    /// A node that stands at `transform`.
    pub fn node(transform: Transform) -> Self {
        let moved = (transform != Transform::IDENTITY).then_some(transform);
        Self::new("node").with_some("transform.matrix", moved)
    }

    pub fn material(surface: impl Into<Ingredient>) -> Self {
        Self::new("material").with("surface", surface)
    }

    /// `image` times `factor`, or just the factor if there is no image or it would not show.
    pub fn scaled(image: Option<Self>, factor: impl Into<Ingredient>) -> Ingredient {
        let factor = factor.into();
        match (image, factor.constant()) {
            (None, _) | (_, Some(Color::BLACK)) => factor,
            (Some(image), Some(Color::WHITE)) => image.into(),
            (Some(image), _) => image.with("factor", factor).into(),
        }
    }

    /// The surface of a model that has none: light grey, or the colours of its vertices.
    pub fn plain_surface() -> Self {
        Self::grey_surface(0.6)
    }

    /// As [`plain_surface`](Self::plain_surface), in another grey.
    pub fn grey_surface(grey: f64) -> Self {
        Self::new("principled").with("base_color", Self::vertex_colors().with("fallback", grey))
    }

    /// A picture in latitude and longitude, for an environment.
    pub fn panorama(path: std::path::PathBuf) -> Self {
        Self::new("image").with("path", path).with("filter", "bilinear").with("wrap_v", "clamp")
    }

    /// The colours of a mesh's vertices.
    pub fn vertex_colors() -> Self {
        Self::new("attribute").with("name", "color")
    }

    /// An attribute of a mesh.
    pub fn table(name: &str, values: &AnyArray) -> Self {
        let param = match values.kind() {
            ElementKind::Vector2 => "uvs",
            ElementKind::Color => "colors",
            _ => "floats",
        };
        Self::new("data_table").with("name", name).with(param, values.clone())
    }

    /// A `tri_mesh` that shares the arrays of `mesh`.
    pub fn mesh(mesh: &Mesh) -> Self {
        let tables = mesh.attributes().map(|(name, values)| Self::table(name, values));
        Self::new("tri_mesh")
            .with("positions", mesh.positions().clone())
            .with("indices", mesh.indices().clone())
            .with_some("normals", mesh.normals().cloned())
            .with_some("uvs", mesh.uvs().cloned())
            .with_some("tangents", mesh.tangents().cloned())
            .with_some("tangent_signs", mesh.tangent_signs().cloned())
            .with_some("polygons", mesh.polygons().cloned())
            .with_some("tables", (tables.len() > 0).then(|| Ingredient::list(tables)))
    }
}
