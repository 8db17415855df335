//! What the parts of the Mitsuba importer share.

use std::collections::HashMap;

use scene_core::{BlockId, Error, ErrorKind, Result};

use super::tree::{Object, Tree};
use super::xml::Folders;
use crate::builder::Builder;
use crate::limits::XML_DEPTH;
use crate::recipe::{Ingredient, Recipe};
use crate::report::Report;

/// The ways in which one object can become a block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Use {
    Texture,
    /// A checkerboard that is read as a number.
    SwappedTexture,
    Surface(Side),
    Material,
    Group {
        is_mirrored: bool,
    },
}

/// Where a BSDF is seen from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Side {
    /// As Mitsuba has it, black from behind unless it lets light through.
    Own,
    /// The same on both sides.
    Both,
    /// The back of a `twosided`, where bump and normal maps are negated so that bumps still stand
    /// out.
    Back,
}

pub(super) struct Context<'a> {
    pub tree: &'a Tree,
    pub folders: &'a Folders,
    pub builder: &'a mut Builder,
    pub report: &'a mut Report,
    /// The shape that each medium is the interior of.
    pub holders: HashMap<usize, &'a Object>,
    made: HashMap<(usize, Use), Option<BlockId>>,
    depth: usize,
}

impl<'a> Context<'a> {
    pub fn new(
        tree: &'a Tree,
        folders: &'a Folders,
        builder: &'a mut Builder,
        report: &'a mut Report,
    ) -> Self {
        let filled = tree.all("shape").filter(|shape| shape.has("interior"));
        let holders = filled
            .filter_map(|shape| Some((tree.object(shape.entry("interior")?)?.index, shape)))
            .collect();
        Self { tree, folders, builder, report, holders, made: HashMap::new(), depth: 0 }
    }

    /// The block for `object`, which `make` adds the first time.
    pub fn once(
        &mut self,
        object: &Object,
        how: Use,
        make: impl FnOnce(&mut Self) -> Result<BlockId>,
    ) -> Result<BlockId> {
        let (key, placed) =
            ((object.index, how), |error: Error| error.with_place(object.place.clone()));
        if let Some(made) = self.made.get(&key) {
            let message = || format!("{object} refers to itself in a loop");
            return made.ok_or_else(|| placed(Error::new(ErrorKind::Cycle, message())));
        }
        XML_DEPTH.check(self.depth).map_err(placed)?;
        self.made.insert(key, None);
        self.depth += 1;
        let made = make(self);
        self.depth -= 1;
        match made {
            Ok(block) => self.made.insert(key, Some(block)),
            Err(_) => self.made.remove(&key),
        };
        made.map_err(placed)
    }

    /// Brings the constants of `recipe` within their ranges. Mitsuba takes nearly any number.
    pub fn fitted(&mut self, object: &Object, mut recipe: Recipe) -> Result<Recipe> {
        let factory = self.builder.scene.registry().factory(recipe.kind)?;
        for (name, value) in &mut recipe.params {
            let (Some(given), Ok(param)) = (value.constant(), factory.params().named(name)) else {
                continue;
            };
            let least = param.min().map_or(f32::MIN, |least| least as f32);
            let most = param.max().map_or(f32::MAX, |most| most as f32);
            let fitted = given.map(|channel| channel.max(least).min(most));
            if fitted != given {
                *value = Ingredient::plain(fitted);
                let message = format!("{object} gets the nearest `{name}` that Raymason renders");
                self.report.warn(message, || Some(object.place.clone()));
            }
        }
        Ok(recipe.at(object.place.clone()))
    }

    pub fn warn(&mut self, object: &Object, message: &str) {
        self.report.warn(format!("{object} {message}"), || Some(object.place.clone()));
    }
}
