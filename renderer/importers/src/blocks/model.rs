use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use scene_core::Material;
use scene_core::prelude::*;

use super::loaded::{Loaded, Request};
use crate::options::Options;

/// All that a model or scene file shows, with its animation but without its cameras.
#[derive(Configurable)]
#[block(name = "model", version = 1, role = Duplicator, init = Self::load)]
pub(super) struct Model {
    /// A glTF, OBJ, PLY, OpenVDB, Mitsuba or scene file.
    path: PathBuf,
    /// The names of the file's materials that are to be replaced.
    replace: Vec<String>,
    /// The material for each name in `replace`.
    with: Vec<Ref<Material>>,
    /// One material for all that `replace` does not name.
    others: Option<Ref<Material>>,
    /// Changes to the file's blocks, each as `BLOCK.PARAM=VALUE`. A name or a path in one is read as
    /// if it stood in that file.
    overrides: Vec<String>,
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
        let (scene, animation, variant) =
            (self.scene.clone(), self.animation.clone(), self.variant.clone());
        let options = Options { scene, animation, variant, defines: Vec::new() };
        let as_first_released = crate::first_release::is_imitated();
        let (path, overrides, lights) = (self.path.clone(), self.overrides.clone(), self.lights);
        let request = Request { path, options, overrides, lights, as_first_released };
        let loaded = request.load(init).map_err(|error| error.with_param("path"))?;
        init.depends_on_files(&loaded.files);
        loaded.warn(init);

        if !self.replace.is_empty() || self.others.is_some() {
            self.replacements = self.replacements_in(&loaded)?;
        }
        self.loaded = Some(loaded);
        Ok(())
    }

    fn replacements_in(&self, loaded: &Loaded) -> Result<Vec<(String, Ref<Material>)>> {
        // Where a name comes twice, the first counts.
        let positions: HashMap<_, _> =
            self.replace.iter().enumerate().rev().map(|(at, name)| (name, at)).collect();
        let mut unknown: HashSet<_> = positions.keys().copied().collect();
        let mut replacements = Vec::new();
        for (given, block) in &loaded.materials {
            let named = [given, block].into_iter().filter_map(|name| {
                unknown.remove(name);
                positions.get(name)
            });
            let with = named.min().map(|&at| &self.with[at]).or(self.others.as_ref());
            replacements.extend(with.map(|with| (block.clone(), with.clone())));
        }
        let Some(name) = self.replace.iter().find(|name| unknown.contains(name)) else {
            return Ok(replacements);
        };
        let known = loaded.materials.iter().map(|(given, _)| given.clone());
        Err(crate::report::no_such("material", name, known).with_param("replace"))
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
