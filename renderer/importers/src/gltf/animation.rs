//! Animations as `keyframes` controllers.

use std::collections::HashMap;

use scene_core::{Channels, Result, Value};

use super::accessors::Accessors;
use super::document::{Document, choose, element};
use super::schema::{Animation, AnimationSampler};
use crate::recipe::{Ingredient, Recipe};
use crate::report::{malformed, quoted};

/// The curves that play, by the node and the property that they drive.
pub(super) struct Tracks<'a> {
    curves: HashMap<(usize, &'a str), (usize, &'a AnimationSampler)>,
    /// The time of the last key that has been read, in seconds.
    pub end: f32,
}

impl<'a> Tracks<'a> {
    /// If none is `wanted` by name, each animation plays that moves nothing that an earlier one
    /// does. So the clips of several objects play together, and a character gets its first.
    pub fn new(document: &'a Document, wanted: Option<&str>) -> Result<Self> {
        let all = &document.root.animations;
        let chosen = match wanted {
            None => 0..all.len(),
            Some("none") => 0..0,
            Some(name) => choose("animation", name, all.iter().map(|one| &one.name))
                .map(|index| index..index + 1)?,
        };
        let mut curves = HashMap::new();
        let mut moved = std::collections::HashSet::new();
        for index in chosen {
            document.within(
                ("animations", all),
                index,
                |Animation { channels, samplers, .. }| {
                    let nodes = || {
                        channels.iter().filter_map(|channel| Some((channel.target.node?, channel)))
                    };
                    if nodes().any(|(node, channel)| {
                        moved.contains(&(node, channel.target.path == "weights"))
                    }) {
                        return Ok(());
                    }
                    for (node, channel) in nodes() {
                        element("nodes", &document.root.nodes, node)?;
                        moved.insert((node, channel.target.path == "weights"));
                        let curve = element("samplers", samplers, channel.sampler)?;
                        curves.insert((node, channel.target.path.as_str()), (index, curve));
                    }
                    Ok(())
                },
            )?;
        }
        Ok(Self { curves, end: 0.0 })
    }

    pub fn drives(&self, node: usize, path: &str) -> bool {
        self.curves.contains_key(&(node, path))
    }

    /// The controllers of `path` of `node`: none if it is still, or else `count` of them.
    /// Only `weights` has several, one for each morph target.
    pub fn controllers(
        &mut self,
        accessors: &Accessors,
        node: usize,
        path: &str,
        count: usize,
    ) -> Result<Vec<Recipe>> {
        let Some(&(animation, curve)) = self.curves.get(&(node, path)) else {
            return Ok(Vec::new());
        };
        let document = accessors.buffers.document;
        let recipes = self
            .read(accessors, curve, path, count)
            .map_err(|e| document.blame("animations", animation, e))?;
        Ok(recipes
            .into_iter()
            .map(|recipe| recipe.at(document.place("animations", animation)))
            .collect())
    }

    fn read(
        &mut self,
        accessors: &Accessors,
        curve: &AnimationSampler,
        path: &str,
        count: usize,
    ) -> Result<Vec<Recipe>> {
        let (interpolation, per_key) = match curve.interpolation.as_deref().unwrap_or("LINEAR") {
            "STEP" => ("step", 1),
            "LINEAR" => ("linear", 1),
            "CUBICSPLINE" => ("cubic", 3),
            other => return Err(malformed(format!("{} is not an `interpolation`", quoted(other)))),
        };
        let mut times: Vec<f32> = accessors.floats(curve.input)?;
        let values = match path {
            "weights" => channels::<f32>(accessors, curve)?,
            "rotation" => channels::<[f32; 4]>(accessors, curve)?,
            _ => channels::<[f32; 3]>(accessors, curve)?,
        };
        if times.is_empty() || values.len() != times.len() * per_key * count {
            return Err(malformed(format!(
                "{} values of `{path}` do not fit {} keys",
                values.len(),
                times.len()
            )));
        }
        // Exporters repeat a time to make a jump.
        for key in 1..times.len() {
            if times[key] <= times[key - 1] && times[key] >= times[key - 1] - 1e-5 {
                times[key] = times[key - 1].next_up();
            }
        }
        self.end = self.end.max(times[times.len() - 1]);
        let controller = |target: usize| {
            let part = |part: usize| {
                let picked = values[part * count + target..].iter().step_by(per_key * count);
                Ingredient::from(Value::List(picked.map(|&channels| channels.into()).collect()))
            };
            let recipe = Recipe::new("keyframes")
                .with("times", times.clone())
                .with("values", part(per_key / 2))
                .with("interpolation", interpolation)
                .with_some("quaternion", (path == "rotation").then_some(true));
            if per_key == 1 {
                recipe
            } else {
                recipe.with("in_tangents", part(0)).with("out_tangents", part(2))
            }
        };
        Ok((0..count).map(controller).collect())
    }
}

fn channels<T: bytemuck::Pod + Into<Channels>>(
    accessors: &Accessors,
    curve: &AnimationSampler,
) -> Result<Vec<Channels>> {
    Ok(accessors.floats::<T>(curve.output)?.into_iter().map(Into::into).collect())
}
