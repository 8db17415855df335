//! An OpenVDB file as a scene: its medium, in a box.

use std::path::Path;

use scene_core::Result;

use crate::builder::Builder;
use crate::files;
use crate::recipe::Recipe;

pub(crate) fn import(path: &Path, builder: &mut Builder) -> Result<()> {
    path.metadata().map_err(|cause| files::unreadable(path, &cause))?;
    let path = std::path::absolute(path).map_err(|cause| files::unreadable(path, &cause))?;
    let name = files::stem_of(&path);
    // Light grey, so that it shows against a bright sky too.
    let medium = Recipe::new("grid_medium")
        .with("path", path)
        .with("scattering", 0.98)
        .with("absorption", 0.02);
    let medium = builder.add("medium", medium)?;
    let material = builder
        .add_material("default_material", Recipe::new("material").with("interior", medium))?;
    let shape = Recipe::new("medium_box").with("medium", medium);
    builder
        .add(&name, Recipe::new("node").with("material", material).with("object", shape))
        .map(drop)
}
