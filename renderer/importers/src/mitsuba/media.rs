//! Media, their volumes and their phase functions.
//!
//! Mitsuba's shapes name the medium on each side. Here a path finds out where it is, so an `exterior`
//! only says that its shape displaces that medium.

use scene_core::procedural::lerp;
use scene_core::{Color, Result, Transform};

use super::context::Context;
use super::tree::Object;
use super::values::words;
use crate::limits::XML_DEPTH;
use crate::recipe::Recipe;

/// The resolution of the table for any phase function but a plain Henyey-Greenstein.
const PHASE_STEPS: usize = 4096;

impl<'a> Context<'a> {
    fn medium_of(&self, shape: &'a Object, side: &str) -> Option<&'a Object> {
        shape.entry(side).and_then(|entry| self.tree.object(entry)).filter(|it| it.tag == "medium")
    }

    /// A `material` with only the media of `shape`, if it has any. `placed` is the shape's
    /// transform.
    pub fn media_of(&mut self, shape: &'a Object, placed: &Transform) -> Result<Option<Recipe>> {
        let [interior, exterior] = ["interior", "exterior"].map(|side| self.medium_of(shape, side));
        if interior.map(|it| it.index) == exterior.map(|it| it.index) {
            return Ok(None);
        }
        // A shape that light cannot enter names its exterior only so that reflections stay in that.
        let is_open = |held: &Object| {
            held.tag == "bsdf"
                && ["dielectric", "null", "principled"].iter().any(|it| held.kind.ends_with(it))
        };
        let medium = match interior {
            Some(interior) => self.medium(interior, placed)?,
            None if self.tree.holds(shape, is_open) => Recipe::new("homogeneous_medium"),
            None => return Ok(None),
        };
        let outer = |medium: &&'a Object| self.medium_of(self.holder_of(medium)?, "exterior");
        let depth = std::iter::successors(exterior, outer).take(XML_DEPTH.most as usize).count();
        Ok(Some(
            Recipe::new("material")
                .with("interior", medium)
                .with_some("priority", (depth > 0).then_some(depth as i64)),
        ))
    }

    fn holder_of(&self, medium: &Object) -> Option<&'a Object> {
        self.holders.get(&medium.index).copied()
    }

    /// A sensor's medium fills the scene, unless it is some shape's.
    pub fn fill_scene(&mut self, sensor: &'a Object) -> Result<()> {
        let Some(medium) = self.tree.child(sensor, "medium")? else { return Ok(()) };
        if self.holder_of(medium).is_some() || self.builder.viewpoints.len() > 1 {
            return Ok(());
        }
        let medium = self.medium(medium, &Transform::IDENTITY)?;
        let medium = self.builder.share(None, medium)?;
        self.builder.setting("medium", medium)
    }

    fn medium(&mut self, medium: &'a Object, placed: &Transform) -> Result<Recipe> {
        if !matches!(medium.kind.as_str(), "homogeneous" | "heterogeneous") {
            return Err(medium.unsupported("heterogeneous, homogeneous"));
        }
        medium.ignore(&["sample_emitters", "has_spectral_extinction", "method", "strategy"]);
        let name = if medium.has("density") { "density" } else { "sigma_t" };
        let grid = medium
            .entry(name)
            .and_then(|it| self.tree.object(it))
            .filter(|it| it.kind == "gridvolume");
        let (mut recipe, extinction) =
            (Recipe::new("homogeneous_medium"), grid.is_none().then(|| self.volume(medium, name)));
        if let Some(grid) = grid {
            grid.ignore(&["accel", "raw", "max_value", "wrap_mode"]);
            let matrix = placed.inverse().unwrap_or_default() * grid.transform("to_world")?;
            recipe = Recipe::new("grid_medium")
                .with("path", grid.file(self.folders)?)
                .with("matrix", matrix);
        }
        let extinction = extinction.transpose()?.flatten().unwrap_or(Color::WHITE);
        let albedo = self.volume(medium, "albedo")?.unwrap_or(Color::grey(0.75));
        // Version 0.6 gives the two coefficients themselves.
        let (absorption, scattering) =
            match (self.volume(medium, "sigma_a")?, self.volume(medium, "sigma_s")?) {
                (None, None) => (extinction * (Color::WHITE - albedo), extinction * albedo),
                (absorption, scattering) => {
                    (absorption.unwrap_or_default(), scattering.unwrap_or_default())
                }
            };
        let scale = medium.number("scale")?.unwrap_or(1.0);
        let recipe =
            recipe.with("absorption", absorption * scale).with("scattering", scattering * scale);
        let recipe = match self.tree.child(medium, "phase")? {
            None => recipe,
            Some(phase) if phase.kind == "hg" => {
                recipe.with("anisotropy", phase.number("g")?.unwrap_or(0.8))
            }
            Some(phase) => {
                let values = self.phase_table(phase, 0)?;
                recipe.with_some("phase", (phase.kind != "isotropic").then_some(values))
            }
        };
        self.fitted(medium, recipe)
    }

    /// A volume that is the same everywhere.
    fn volume(&mut self, object: &Object, name: &str) -> Result<Option<Color>> {
        match object
            .entry(name)
            .and_then(|entry| self.tree.object(entry))
            .filter(|it| it.tag == "volume")
        {
            Some(volume) if volume.kind == "constvolume" => self.color(volume, "value"),
            Some(volume) => Err(volume.unsupported("constvolume, and a gridvolume for `sigma_t`")),
            None => self.color(object, name),
        }
    }

    /// A phase function tabulated over the cosine, from backwards to forwards, with a mean of about
    /// one.
    fn phase_table(&mut self, phase: &Object, depth: usize) -> Result<Vec<f32>> {
        XML_DEPTH.check(8 * depth).map_err(|error| error.with_place(phase.place.clone()))?;
        let cosines = (0..=PHASE_STEPS).map(|step| 2.0 * step as f32 / PHASE_STEPS as f32 - 1.0);
        Ok(match (phase.kind.as_str(), &self.tree.children(phase, "phase")[..]) {
            ("isotropic", _) => cosines.map(|_| 1.0).collect(),
            ("rayleigh", _) => cosines.map(|cosine| 0.75 * (1.0 + cosine * cosine)).collect(),
            ("hg", _) => {
                let g = phase.number("g")?.unwrap_or(0.8).clamp(-0.99, 0.99);
                cosines
                    .map(|cosine| (1.0 - g * g) / (1.0 + g * g - 2.0 * g * cosine).powf(1.5))
                    .collect()
            }
            ("tabphase", _) => {
                let values =
                    words(phase.text("values")?.unwrap_or_default()).map(|word| word.parse().ok());
                let values = values
                    .map(|it| it.filter(|it: &f32| (0.0..f32::MAX).contains(it)))
                    .collect::<Option<Vec<_>>>();
                let values =
                    values.filter(|values| values.len() > 1 && values.iter().any(|&it| it > 0.0));
                let values = values
                    .ok_or_else(|| phase.lacks("two or more `values` that are not negative"))?;
                let last = values.len() - 1;
                let mean =
                    (values.iter().sum::<f32>() - 0.5 * (values[0] + values[last])) / last as f32;
                let at = |at: f32| {
                    lerp(values[at as usize], values[(at as usize + 1).min(last)], at.fract())
                };
                cosines.map(|cosine| at((0.5 + 0.5 * cosine) * last as f32) / mean).collect()
            }
            ("blendphase", &[(_, first), (_, second)]) => {
                let weight =
                    self.volume(phase, "weight")?.map_or(0.5, Color::average).clamp(0.0, 1.0);
                let (first, second) =
                    (self.phase_table(first, depth + 1)?, self.phase_table(second, depth + 1)?);
                first
                    .into_iter()
                    .zip(second)
                    .map(|(first, second)| lerp(first, second, weight))
                    .collect()
            }
            ("blendphase", _) => return Err(phase.lacks("two <phase>s")),
            _ => return Err(phase.unsupported("blendphase, hg, isotropic, rayleigh, tabphase")),
        })
    }
}
