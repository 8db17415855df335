use std::path::PathBuf;
use std::sync::Arc;

use scene_core::Material;
use scene_core::prelude::*;

use super::loaded::{Loaded, Request};
use crate::options::Options;

/// All that a model or scene file shows, with its animation but without its cameras.
#[derive(Configurable)]
#[block(name = "model", version = 1, role = Duplicator, init = Self::load)]
struct Model {
    /// A glTF, OBJ, PLY, Mitsuba or scene file.
    path: PathBuf,
    /// The names of the file's materials that are to be replaced.
    replace: Vec<String>,
    /// The material for each name in `replace`.
    with: Vec<Ref<Material>>,
    /// One material for all that `replace` does not name.
    others: Option<Ref<Material>>,
    /// Whether the file's lights come with it. Its glowing surfaces always do.
    #[param(default = true)]
    lights: bool,
    /// Which scene of a glTF file, by name or number.
    scene: Option<String>,
    /// Which animation of a glTF file, by name or number, or `none`.
    animation: Option<String>,
    /// Which material variant of a glTF file, by name or number.
    variant: Option<String>,
    #[param(skip)]
    loaded: Option<Arc<Loaded>>,
    /// The name of each material block that is replaced, and what replaces it.
    #[param(skip)]
    replacements: Vec<(String, Ref<Material>)>,
}

impl Model {
    fn load(&mut self, init: &mut Init) -> Result<()> {
        if self.replace.len() != self.with.len() {
            let (names, materials) = (self.replace.len(), self.with.len());
            let message =
                format!("there are {materials} materials for the {names} names in `replace`");
            return Err(Error::invalid(message).with_param("with"));
        }
        init.depends_on_file(&self.path);
        let (scene, animation, variant) =
            (self.scene.clone(), self.animation.clone(), self.variant.clone());
        let options = Options { scene, animation, variant, defines: Vec::new() };
        let request = Request { path: self.path.clone(), options, lights: self.lights };
        let loaded = request.load(init.registry()).map_err(|error| error.with_param("path"))?;
        loaded.files().for_each(|file| init.depends_on_file(file));
        loaded.warnings.iter().for_each(|warning| init.warn(warning.clone()));

        let is_called =
            |(given, block): &(String, String), name: &String| given == name || block == name;
        if let Some(name) = self
            .replace
            .iter()
            .find(|name| !loaded.materials.iter().any(|one| is_called(one, name)))
        {
            let known = loaded.materials.iter().map(|(given, _)| given.clone());
            return Err(crate::report::no_such("material", name, known).with_param("replace"));
        }
        let replacements = loaded.materials.iter().filter_map(|material| {
            let named =
                self.replace.iter().zip(&self.with).find(|(name, _)| is_called(material, name));
            Some((
                material.1.clone(),
                named.map(|(_, with)| with).or(self.others.as_ref())?.clone(),
            ))
        });
        self.replacements = replacements.collect();
        self.loaded = Some(loaded);
        Ok(())
    }
}

impl Duplicator for Model {
    fn generate(&self, out: &mut Duplicates) -> Result<()> {
        self.replacements
            .iter()
            .try_for_each(|(name, material)| out.replace_material(name, material))?;
        self.loaded
            .iter()
            .try_for_each(|loaded| out.place_scene(&loaded.snapshot, Placement::new(0)))
    }
}
