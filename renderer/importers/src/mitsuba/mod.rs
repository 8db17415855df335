//! Mitsuba's XML scenes, in the spellings of versions 0.5, 0.6, 2 and 3, with the meaning that
//! Mitsuba 3 gives them.
//!
//! `xml` reads the elements, `tree` turns them into objects with typed properties, and the other
//! modules add blocks for those, as methods of `Context`.

mod context;
mod curves;
mod lights;
mod media;
mod meshes;
mod optics;
mod primitives;
mod sensors;
mod serialized;
mod shapes;
mod spectrum;
mod surfaces;
mod textures;
mod tree;
mod uniform;
mod values;
mod xml;

use std::path::Path;

use scene_core::Result;

use crate::builder::Builder;
use crate::report::Report;
use context::Context;
use tree::Tree;
use xml::{Element, Folders};

pub(crate) fn import(
    path: &Path,
    defines: &[(String, String)],
    builder: &mut Builder,
    report: &mut Report,
) -> Result<()> {
    let (root, folders) = xml::read(path, defines, report)?;
    list_files(&root, &folders, report);
    let tree = Tree::new(root, &folders)?;
    let children = |tag| tree.children(tree.scene(), tag).into_iter().map(|(_, object)| object);
    let mut context = Context::new(&tree, &folders, builder, report);
    let (mut errors, mut hides_emitters) = (Vec::new(), false);
    for integrator in children("integrator") {
        errors
            .extend(context.read_integrator(integrator).map(|hides| hides_emitters = hides).err());
    }
    for sensor in children("sensor") {
        errors.extend(context.add_sensor(sensor).err());
    }
    for emitter in
        children("emitter").filter(|emitter| emitter.kind != "area" || emitter.id.is_none())
    {
        errors.extend(context.add_emitter(emitter, hides_emitters).err());
    }
    let mut meshes = context.load_meshes();
    for shape in children("shape") {
        errors.extend(context.add_shape(shape, false, &mut meshes).err());
    }
    tree::report_all(errors)?;
    // These stand at the top only so that others can refer to them.
    ["bsdf", "texture", "spectrum", "film", "sampler", "rfilter", "medium", "phase", "volume"]
        .into_iter()
        .flat_map(children)
        .for_each(drop);
    tree.warn_of_unread(report);
    Ok(())
}

/// Notes the files of all elements, used or not. A spectrum's is read as soon as it is met.
fn list_files(element: &Element, folders: &Folders, report: &mut Report) {
    let as_string = element.get("value").filter(|_| element.get("name") == Some("filename"));
    if let Some(name) = element.get("filename").or(as_string) {
        let list = if element.tag == "spectrum" { &mut report.files } else { &mut report.named };
        list.extend(folders.find(name, &element.place));
    }
    element.children.iter().for_each(|child| list_files(child, folders, report));
}
