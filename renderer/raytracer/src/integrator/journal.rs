//! A path in words.

use std::fmt::Display;

use lobes::Sample;
use scene_core::lobe::Lobes;
use scene_core::lobe::raw::{EntryKind, FresnelData, FresnelKind, MicrofacetData, Model};
use scene_core::view::RenderView;
use scene_core::{Color, Instance, NamedOutput, Point, Ray};

use super::interaction::SurfaceInteraction;
use super::path::PathState;

/// Lines, each set in as deeply as the blocks that were running.
#[derive(Default)]
pub(crate) struct Journal {
    lines: Vec<String>,
    /// The line of each block that is running, and of the last that returned.
    running: Vec<usize>,
    returned: usize,
}

fn numbers(numbers: &[f32]) -> String {
    let short = |&number: &f32| match number.abs() {
        0.0 | 1e-2..1e5 => format!("{number:.4}"),
        _ => format!("{number:.3e}"),
    };
    Vec::from_iter(numbers.iter().map(short)).join(" ")
}

pub(crate) fn rgb(color: Color) -> String {
    numbers(&color.to_array())
}

fn gloss(facets: MicrofacetData, fresnel: FresnelData) -> String {
    let fresnel = match fresnel.kind {
        FresnelKind::Dielectric => format!("ior {}", numbers(&[fresnel.ior])),
        FresnelKind::Conductor => format!("eta {}, k {}", rgb(fresnel.first), rgb(fresnel.second)),
        FresnelKind::Metal => format!("metal {}", rgb(fresnel.first)),
    };
    format!(", alpha {}, {fresnel}", numbers(&facets.alpha.to_array()))
}

impl Journal {
    pub fn into_lines(self) -> Vec<String> {
        self.lines
    }

    fn line(&mut self, level: usize, text: impl Display) {
        self.lines.push(format!("{:1$}{text}", "", 2 * (level + self.running.len())));
    }

    pub(super) fn enter(&mut self, block: &Instance) {
        match (block.downcast::<NamedOutput>(), block.place().filter(|_| block.name().is_none())) {
            (Some(output), _) => self.line(2, output),
            (_, Some(place)) => self.line(2, format_args!("{block} at {place}")),
            _ => self.line(2, block),
        }
        self.running.push(self.lines.len() - 1);
    }

    pub(super) fn leave(&mut self) {
        self.returned = self.running.pop().unwrap_or_default();
    }

    pub(super) fn value(&mut self, value: &[f32]) {
        if let Some(line) = self.lines.get_mut(self.returned) {
            *line += &format!(" = {}", numbers(value));
        }
    }

    pub(super) fn written(&mut self, pass: &str, value: Color) {
        self.line(2, format_args!("writes {} to `{pass}`", rgb(value)));
    }

    pub(super) fn fault(&mut self, block: &Instance, message: &str) {
        self.line(2, format_args!("FAULT in {block}: {message}"));
    }

    pub(super) fn ray(&mut self, ray: &Ray, path: &PathState) {
        let (kind, depth) = (format!("{:?}", path.kind).to_lowercase(), path.depth);
        let [origin, direction] =
            [ray.origin.to_vec(), ray.direction].map(|it| numbers(&it.to_array()));
        self.line(
            1,
            format_args!(
                "{kind} ray at depth {depth}, from {origin} along {direction}, throughput {}",
                rgb(path.throughput)
            ),
        );
    }

    pub(super) fn hit(&mut self, view: &RenderView, hit: Option<&SurfaceInteraction>) {
        let Some(hit) = hit else { return self.line(2, "leaves the scene") };
        let (surface, side) = (&hit.surface, if hit.is_front { "front" } else { "back" });
        self.line(
            2,
            format_args!(
                "hits the {side} of `{}` after {}: point {}, normal {}, uv {}",
                view.holder(surface.holder as usize).name(),
                numbers(&[hit.distance]),
                numbers(&surface.point.to_array()),
                numbers(&hit.normal.to_array()),
                numbers(&surface.uv.to_array()),
            ),
        );
    }

    pub(super) fn collision(&mut self, point: Point, distance: f32) {
        let (distance, point) = (numbers(&[distance]), numbers(&point.to_array()));
        self.line(2, format_args!("but a medium scatters it after {distance}: point {point}"));
    }

    pub(super) fn lobes(&mut self, lobes: &Lobes) {
        for entry in lobes.entries() {
            let (lobe, level) = (&entry.lobe, 2 + entry.depth as usize);
            let (model, color) = match *lobe.model() {
                Model::Diffuse => ("diffuse", Color::WHITE),
                Model::RoughDiffuse { color, .. } => ("rough diffuse", color),
                Model::Translucent => ("translucent", Color::WHITE),
                Model::UnderCoat { color, .. } => ("under coat", color),
                Model::Reflection { .. } => ("reflection", Color::WHITE),
                Model::Glass(glass) => ("glass", glass.transmission),
                Model::ThinGlass(glass) => ("thin glass", glass.transmission),
                Model::Sheen { .. } => ("sheen", Color::WHITE),
                Model::Subsurface { color, .. } => ("subsurface", color),
                Model::Hair(_) => ("hair", Color::WHITE),
                Model::Custom(_) => ("custom", Color::WHITE),
            };
            let (color, normal) = (rgb(lobe.weight() * color), numbers(&lobe.normal().to_array()));
            let gloss = match *lobe.model() {
                Model::Reflection { facets, fresnel } => gloss(facets, fresnel),
                Model::Glass(it) | Model::ThinGlass(it) => gloss(it.facets, it.fresnel),
                _ => String::new(),
            };
            match entry.kind {
                EntryKind::Lobe => {
                    self.line(level, format_args!("{model} lobe {color}, normal {normal}{gloss}"))
                }
                EntryKind::Stack => self.line(level, "a surface on top"),
                EntryKind::Base => self.line(level, "and beneath it"),
            }
        }
        if !lobes.transparency().is_black() {
            self.line(2, format_args!("transparency {}", rgb(lobes.transparency())));
        }
    }

    pub(super) fn light(&mut self, source: &str, light: Color) {
        if !light.is_black() {
            self.line(2, format_args!("adds {} from {source}", rgb(light)));
        }
    }

    pub(super) fn scattered(&mut self, sample: &Sample) {
        let pdf = if sample.is_delta { "a delta".to_owned() } else { numbers(&[sample.pdf]) };
        self.line(2, format_args!("scatters with weight {}, pdf {pdf}", rgb(sample.weight)));
    }
}
