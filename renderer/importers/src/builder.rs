//! Adds the blocks that recipes describe to a scene.

use std::collections::HashMap;

use scene_core::{Block, BlockId, Result, Scene, Value};

use crate::recipe::{Ingredient, Recipe};

/// The node of one of a file's cameras, and the size of the picture that it was set up for.
#[derive(Clone, Debug)]
pub(crate) struct Viewpoint {
    pub node: BlockId,
    pub size: [u32; 2],
}

pub(crate) struct Builder {
    pub scene: Scene,
    /// Each material, with the name that the file gives it.
    pub materials: Vec<(String, BlockId)>,
    /// In the file's order.
    pub viewpoints: Vec<Viewpoint>,
    /// When the last animation ends, in seconds.
    pub duration: f64,
    /// The last number that was put after each name that came more than once.
    repeats: HashMap<String, usize>,
}

impl Builder {
    pub fn new(scene: Scene) -> Self {
        let (materials, viewpoints, repeats) = Default::default();
        Self { scene, materials, viewpoints, duration: 0.0, repeats }
    }

    /// Adds a block under a free name that is as near to `name` as a block's name can be.
    pub fn add(&mut self, name: &str, recipe: Recipe) -> Result<BlockId> {
        let stem = block_name(if name.is_empty() { recipe.kind } else { name });
        let block = self.make(recipe)?;
        let mut name = stem.clone();
        while self.scene.has_name(&name) {
            let number = self.repeats.entry(stem.clone()).or_insert(1);
            *number += 1;
            name = format!("{stem}_{number}");
        }
        self.scene.add(&name, block)
    }

    pub fn add_material(&mut self, name: &str, recipe: Recipe) -> Result<BlockId> {
        self.add(name, recipe).inspect(|&block| self.materials.push((name.to_owned(), block)))
    }

    /// Adds a block that several others may share, named only if the file names it.
    pub fn share(&mut self, name: Option<&str>, recipe: Recipe) -> Result<BlockId> {
        match name {
            Some(name) => self.add(name, recipe),
            None => self.make(recipe).and_then(|block| self.scene.add_unnamed(block)),
        }
    }

    pub fn setting(&mut self, param: &str, value: impl Into<Value>) -> Result<()> {
        self.scene.set(self.scene.settings(), param, value)
    }

    pub fn set_picture_size(&mut self, [width, height]: [u32; 2]) -> Result<()> {
        self.setting("width", width).and(self.setting("height", height))
    }

    /// Notes the node of a camera. The first is the one that renders.
    pub fn add_viewpoint(&mut self, node: BlockId, size: [u32; 2]) -> Result<()> {
        self.viewpoints.push(Viewpoint { node, size });
        if self.viewpoints.len() > 1 {
            return Ok(());
        }
        self.setting("camera", node).and(self.set_picture_size(size))
    }

    fn make(&self, recipe: Recipe) -> Result<Block> {
        let Recipe { kind, params, place } = recipe;
        let placed = |error: scene_core::Error| error.with_place(place.clone());
        let mut block = self.scene.registry().create_bare(kind).map_err(placed)?;
        for (param, ingredient) in params {
            self.value(ingredient).and_then(|value| block.set(param, value)).map_err(placed)?;
        }
        if let Some(place) = place {
            block.set_place(place);
        }
        Ok(block)
    }

    fn value(&self, ingredient: Ingredient) -> Result<Value> {
        Ok(match ingredient {
            Ingredient::Value(value) => value,
            Ingredient::Block(recipe) => self.make(recipe)?.into(),
            Ingredient::List(elements) => {
                Value::List(elements.into_iter().map(|one| self.value(one)).collect::<Result<_>>()?)
            }
        })
    }
}

pub(crate) fn picture_size(scene: &Scene) -> Result<[u32; 2]> {
    let side =
        |name| scene.get(scene.settings(), name).map(|it| it.as_number().unwrap_or(1.0) as u32);
    Ok([side("width")?, side("height")?])
}

/// The name that a block gets for what a file calls `name`, unless it is taken.
/// It lacks the characters that mean something in `BLOCK.PARAM=VALUE`.
pub(crate) fn block_name(name: &str) -> String {
    name.replace(|letter: char| letter.is_control() || ".=#@".contains(letter), "_")
}
