//! Tries a new block by itself, to learn whether it works as it starts and how big it is.

use std::path::Path;

use scene_core::view::RenderView;
use scene_core::{BlockFactory, Kind, Object, Registry, Result, Scene, Value};

/// A scene that holds one block at a time.
pub struct Bench(Scene);

/// The parameter that names a model's file.
pub fn path_param(factory: &BlockFactory) -> Option<&str> {
    factory.params().iter().find(|param| *param.kind() == Kind::Path).map(|param| param.name())
}

impl Bench {
    pub fn new(registry: &Registry) -> Self {
        Self(Scene::new(registry.clone()))
    }

    /// What a block of this type shows. While the view is kept, so is any file that it has read.
    pub fn show(&mut self, factory: &BlockFactory, file: Option<&Path>) -> Result<RenderView> {
        let scene = &mut self.0;
        let mut block = scene.registry().create_bare(factory.name())?;
        if let Some((param, file)) = path_param(factory).zip(file) {
            block.set(param, file)?;
        }
        if factory.plays::<dyn Object>() {
            let object = std::mem::replace(&mut block, scene.registry().create_bare("node")?);
            block.set("object", Value::from(object))?;
        }
        let id = scene.add_unnamed(block)?;
        let snapshot = scene.snapshot_of_used([id]);
        scene.remove(id)?;
        RenderView::new(&snapshot?, 0.0)
    }
}
