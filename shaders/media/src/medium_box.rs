use scene_core::prelude::*;

/// The box around a medium that has bounds, such as a grid. Give its node that medium as `interior`.
#[derive(Configurable)]
#[block(name = "medium_box", role = Geometry)]
struct MediumBox {
    /// The medium that it holds.
    medium: Option<Ref<dyn Medium>>,
}

impl Geometry for MediumBox {
    fn shape(&self) -> Result<Shape> {
        const FACES: [[u32; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let bounds = self.medium.as_ref().and_then(|medium| medium.bounds());
        let bounds = bounds
            .ok_or_else(|| Error::invalid("expected a medium with bounds").with_param("medium"))?;
        if bounds.is_empty() {
            return Ok(Mesh::new(Vec::<Point>::new(), Vec::<u32>::new())?.into());
        }
        let indices = FACES.map(|[a, b, c, d]| [a, b, c, a, c, d]).concat();
        Ok(Mesh::new(bounds.corners().to_vec(), indices)?.into())
    }
}
