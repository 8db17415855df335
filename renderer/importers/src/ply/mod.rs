//! PLY, as text and in both byte orders.
//!
//! The parser is ours because it must put rows straight into a mesh's arrays, check the header's
//! counts against the size of the file before it allocates, and name the row or line of each error.

mod attributes;
mod columns;
pub(crate) mod geometry;
mod header;
mod rows;

use std::path::Path;

use scene_core::{Point, Result};

use crate::builder::Builder;
use crate::recipe::Recipe;
use crate::report::Report;
use crate::{files, lines, search};

/// The mesh stays in its file, for a `mesh_file` block to read.
pub(crate) fn import(path: &Path, builder: &mut Builder, report: &mut Report) -> Result<()> {
    let mut surface = Recipe::plain_surface();
    match &header::Header::read(&mut lines::of_file(path)?)?.textures[..] {
        [] => {}
        [(name, mark)] => match search::find(files::folder_of(path), name) {
            Ok(image) => {
                surface = surface.with("base_color", Recipe::new("image").with("path", image))
            }
            Err(error) => report.missing_texture(&error.with_place(mark.place(path))),
        },
        [_, (_, mark), ..] => {
            report.warn(
                "several textures on one mesh are not supported, and all are left out",
                || mark.place(path),
            );
        }
    }
    let material = builder.add_material("default_material", Recipe::material(surface))?;
    let path = std::path::absolute(path).map_err(|cause| files::unreadable(path, &cause))?;
    let (name, origin) = (files::stem_of(&path), geometry::far_origin(&path));
    let mesh =
        Recipe::new("mesh_file").with("path", path).with_some("origin", origin.map(Point::from));
    let node = Recipe::new("node").with("material", material).with("object", mesh);
    builder.add(&name, node.with_some("transform.translate", origin)).map(drop)
}
