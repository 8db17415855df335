use crate::AnyArray;
use crate::prelude::*;

/// A named attribute with one value for each vertex, or each copy of a duplicator. Exactly one of the arrays is given.
#[derive(Configurable, Debug)]
#[block(name = "data_table", category = "data", init = Self::choose)]
pub struct DataTable {
    /// The name that shaders ask for: `color` for vertex colours, `uv1` for a second UV set.
    name: String,
    /// Numbers.
    floats: Option<Array<f32>>,
    /// Texture coordinates.
    uvs: Option<Array<Vec2>>,
    /// Vectors.
    vectors: Option<Array<Vec3>>,
    /// Colours.
    colors: Option<Array<Color>>,
    #[param(skip, default = AnyArray::Float(Array::default()))]
    values: AnyArray,
}

impl DataTable {
    fn choose(&mut self, _: &mut Init) -> Result<()> {
        if self.name.is_empty() {
            return Err(Error::invalid("must be given").with_param("name"));
        }
        let arrays = [
            self.floats.clone().map(AnyArray::from),
            self.uvs.clone().map(AnyArray::from),
            self.vectors.clone().map(AnyArray::from),
            self.colors.clone().map(AnyArray::from),
        ];
        let mut given = arrays.into_iter().flatten();
        let only = given.next().filter(|_| given.next().is_none());
        self.values = only.ok_or_else(|| {
            Error::invalid("give exactly one of `floats`, `uvs`, `vectors` and `colors`")
        })?;
        Ok(())
    }

    /// The name that shaders ask for.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// One value for each vertex.
    pub fn values(&self) -> &AnyArray {
        &self.values
    }

    /// The value of one vertex or copy.
    pub fn get(&self, index: usize) -> Option<Channels> {
        let width = self.values.kind().size() / size_of::<f32>();
        Channels::new(self.values.as_floats()?.chunks(width).nth(index)?)
    }
}
