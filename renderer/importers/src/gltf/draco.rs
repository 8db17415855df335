//! Primitives compressed by Draco.

use std::collections::BTreeMap;

use draco_core::{DataType, DecoderBuffer, MeshDecoder, PointAttribute, PointIndex};
use scene_core::Result;

use super::accessors::Elements;
use super::buffers::Buffers;
use super::schema::Draco;
use crate::report::{malformed, quoted};
use crate::scalar::Scalar;

pub(super) struct Decoded {
    pub indices: Vec<u32>,
    points: usize,
    /// The packed bytes of each attribute, their type and how many numbers a point has.
    attributes: BTreeMap<String, (Vec<u8>, Scalar, usize)>,
}

impl Decoded {
    pub fn new(buffers: &Buffers, draco: &Draco) -> Result<Self> {
        let (packed, _) = buffers.view(draco.buffer_view)?;
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(packed), &mut mesh)
            .map_err(|cause| malformed(format!("its Draco data cannot be decoded: {cause}")))?;
        let points = mesh.num_points();
        let attributes = draco.attributes.iter().map(|(name, &id)| {
            let packed =
                mesh.attribute_by_unique_id(id).and_then(|attribute| pack(attribute, points));
            Ok((
                name.clone(),
                packed
                    .ok_or_else(|| malformed(format!("its Draco data has no {}", quoted(name))))?,
            ))
        });
        let indices = mesh.faces().iter().flatten().map(|point| point.0).collect();
        Ok(Self { indices, points, attributes: attributes.collect::<Result<_>>()? })
    }

    pub fn attribute(&self, name: &str) -> Option<Elements<'_>> {
        let &(ref bytes, scalar, width) = self.attributes.get(name)?;
        Some(Elements { bytes, scalar, width, stride: width * scalar.size(), count: self.points })
    }
}

/// Draco keeps each distinct value once. This gives each point its own.
fn pack(attribute: &PointAttribute, points: usize) -> Option<(Vec<u8>, Scalar, usize)> {
    let scalar = match attribute.data_type() {
        DataType::Int8 => Scalar::I8,
        DataType::Uint8 => Scalar::U8,
        DataType::Int16 => Scalar::I16,
        DataType::Uint16 => Scalar::U16,
        DataType::Int32 => Scalar::I32,
        DataType::Uint32 => Scalar::U32,
        DataType::Float32 => Scalar::F32,
        _ => return None,
    };
    let (width, stride) =
        (usize::from(attribute.num_components()), usize::try_from(attribute.byte_stride()).ok()?);
    let mut bytes = Vec::new();
    for point in 0..points as u32 {
        let start = (attribute.mapped_index(PointIndex(point)).0 as usize).checked_mul(stride)?;
        bytes.extend(attribute.buffer().data().get(start..)?.get(..width * scalar.size())?);
    }
    Some((bytes, scalar, width))
}
