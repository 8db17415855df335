//! glTF 2.0, as text or as GLB.
//!
//! [`import`] reads the `document`, picks the nodes of one scene in `hierarchy`, and then adds the
//! `meshes` with their materials, and last the `nodes`.

mod accessors;
mod animation;
mod buffers;
mod cameras;
mod document;
mod draco;
mod extensions;
mod hierarchy;
mod json;
mod lights;
mod materials;
mod meshes;
mod meshopt;
mod nodes;
mod outlines;
mod primitives;
mod remap;
mod schema;
mod targets;
mod textures;

use std::path::Path;

use scene_core::Result;

use crate::builder::{Builder, picture_size};
use crate::options::Options;
use crate::report::Report;
use accessors::Accessors;
use animation::Tracks;
use buffers::{Buffers, Resource};
use document::{Document, choose, element};
use hierarchy::Hierarchy;
use nodes::Nodes;

pub(crate) fn import(
    path: &Path,
    options: &Options,
    builder: &mut Builder,
    report: &mut Report,
) -> Result<()> {
    let (document, binary) = Document::read(path)?;
    let root = &document.root;
    extensions::check(&document, report)?;
    let variants = root.extensions.materials.variants.iter().map(|variant| &variant.name);
    let variant =
        options.variant.as_deref().map(|name| choose("variant", name, variants)).transpose()?;
    let hierarchy = Hierarchy::new(&document, options.scene.as_deref())?;
    let mut tracks = Tracks::new(&document, options.animation.as_deref())?;
    let uris = root.images.iter().filter_map(|image| image.uri.as_deref());
    for uri in uris.filter(|uri| !uri.starts_with("data:")) {
        if let Ok(Resource::File(path)) = buffers::resolve(&document, uri) {
            report.named.push(path);
        }
    }
    let accessors = Accessors::new(Buffers::read(&document, binary, report));

    let shown = || {
        hierarchy
            .order
            .iter()
            .filter(|&&node| hierarchy.is_shown[node])
            .map(|&node| (node, &root.nodes[node]))
    };
    let meshes = || shown().filter_map(|(index, node)| Some((index, node.mesh?)));
    for (node, mesh) in meshes() {
        element("meshes", &root.meshes, mesh)
            .map_err(|error| document.blame("nodes", node, error))?;
    }
    let parts = meshes::add(&accessors, meshes().map(|(_, mesh)| mesh), variant, builder, report)?;
    let blocks = Nodes::add_all(&accessors, &hierarchy, &parts, &mut tracks, builder)?;
    builder.duration = tracks.end.into();
    if crate::first_release::is_imitated() && !root.extensions.punctual.lights.is_empty() {
        crate::first_release::dim_if_glaring(&mut builder.scene)?;
    }

    let held = |&node: &usize| Some((root.nodes[node].camera?, node, blocks[node]?));
    let mut cameras = Vec::from_iter(hierarchy.order.iter().filter_map(held));
    cameras.sort_unstable();
    let usual = picture_size(&builder.scene)?;
    for (camera, _, node) in cameras {
        builder.add_viewpoint(node, cameras::size(&root.cameras[camera], usual))?;
    }
    Ok(())
}
