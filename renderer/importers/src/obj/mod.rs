//! Wavefront OBJ, with its MTL materials.
//!
//! The parser is ours because it must stream files of many gigabytes, keep positions as doubles
//! until a far model is recentred, honour smoothing groups, take names that are not UTF-8, and
//! point at the line and word of each error.

pub(crate) mod geometry;
mod library;
mod materials;
mod pictures;
mod points;
mod statements;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use scene_core::{Result, Vec3};

use crate::builder::Builder;
use crate::files;
use crate::recipe::Recipe;
use crate::report::{Report, quoted};
use geometry::Smoothing;
use materials::Converter;
use pictures::Pictures;

/// The material libraries of `obj` and their pictures, for a reader that has no use for them.
pub(crate) fn named_files(path: &Path, obj: &geometry::Obj) -> Vec<PathBuf> {
    let mut report = Report::default();
    _ = library::read(path, &obj.libraries, &mut report);
    [report.files, report.named].concat()
}

pub(crate) fn import(path: &Path, builder: &mut Builder, report: &mut Report) -> Result<()> {
    let obj = geometry::read(path, Smoothing::ByGroup, None, report)?;
    let library = library::read(path, &obj.libraries, report)?;
    let (size, has_vertex_colors) =
        (obj.mesh.bounds().size().length(), obj.mesh.attribute("color").is_some());
    let parts = obj.parts()?;
    let placement = (obj.origin != Vec3::ZERO).then_some(obj.origin);
    drop(obj);
    let plain_surface = match library::is_from_blender(path)? {
        true => Recipe::grey_surface(0.8),
        false => Recipe::plain_surface(),
    };

    // Of names that differ only in case, the first in sorted order is used.
    let mut sorted: Vec<_> = library.iter().collect();
    sorted.sort_unstable_by_key(|&(name, _)| std::cmp::Reverse(name));
    let by_lower_case: HashMap<_, _> = sorted
        .into_iter()
        .map(|(name, definition)| (name.to_ascii_lowercase(), definition))
        .collect();
    let mut pictures = Pictures::default();

    // Materials come first, so that they keep their names where an object has the same.
    let mut materials = HashMap::new();
    for part in &parts {
        let name = part.material_name();
        if materials.contains_key(name) {
            continue;
        }
        let alike = || by_lower_case.get(&name.to_ascii_lowercase()).copied();
        let recipe = match library.get(name).or_else(alike) {
            Some(definition) => {
                let pictures = &mut pictures;
                let converter =
                    Converter { definition, obj: path, size, has_vertex_colors, report, pictures };
                converter.recipe()
            }
            None => {
                if let Some((_, mark)) = part
                    .material
                    .as_ref()
                    .filter(|_| !matches!(name, "(null)" | "default_material"))
                {
                    let message = format!(
                        "no material library defines {}, so it is plain grey",
                        quoted(name)
                    );
                    report.warn(message, || mark.place(path));
                }
                Recipe::material(plain_surface.clone())
            }
        };
        materials.insert(name, builder.add_material(name, recipe)?);
    }
    let stem = files::stem_of(path);
    for part in &parts {
        let node = Recipe::new("node")
            .with("object", Recipe::mesh(&part.mesh))
            .with_some("transform.translate", placement);
        let name = if part.object.is_empty() { &stem } else { &part.object };
        builder.add(name, node.with("material", materials[part.material_name()]))?;
    }
    Ok(())
}
