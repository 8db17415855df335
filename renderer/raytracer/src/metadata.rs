//! What a compositor needs to know of a picture, beside its pixels.

use std::collections::BTreeSet;

use scene_core::glam::Mat4;

use crate::layer::Layer;

/// The ids that a layer holds, each as the bits of its float, with the name that it stands for.
pub type Manifest = BTreeSet<(u32, String)>;

/// The camera and the ids of a picture.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Metadata {
    /// As the shutter opens, to a space with X to the right, Y up and Z ahead.
    pub world_to_camera: Option<Mat4>,
    /// To the picture, from 0,0 at its top left to 1,1. A camera that bends lines has none.
    pub world_to_ndc: Option<Mat4>,
    /// For each layer of ids.
    pub manifests: Vec<(Layer, Manifest)>,
    /// Whether the background is left out, so that the colours are premultiplied.
    pub is_transparent: bool,
}
