//! Sensors as cameras, and films, samplers and integrators as settings.

use scene_core::{Result, Vec2};

use super::context::Context;
use super::tree::Object;
use super::values::{Property, about_face};
use crate::recipe::Recipe;

const AXES: [(&str, &str); 5] = [
    ("x", "horizontal"),
    ("y", "vertical"),
    ("diagonal", "diagonal"),
    ("smaller", "smaller"),
    ("larger", "larger"),
];

/// The size of a film that gives none.
const FILM: [u32; 2] = [768, 576];

impl<'a> Context<'a> {
    /// The first sensor is the one that renders, so only its sampler, filter and crop window count.
    pub fn add_sensor(&mut self, sensor: &'a Object) -> Result<()> {
        sensor.ignore(&["shutter_open", "shutter_close"]);
        let far = sensor.number("far_clip")?.unwrap_or(1e4);
        let focus = sensor.number("focus_distance")?.unwrap_or(far);
        let camera = match sensor.kind.as_str() {
            "perspective" => perspective(sensor)?,
            "thinlens" => {
                let radius = sensor
                    .number("aperture_radius")?
                    .ok_or_else(|| sensor.lacks("an `aperture_radius`"))?;
                perspective(sensor)?.with("aperture", radius).with("focus_distance", focus)
            }
            "orthographic" => {
                Recipe::new("orthographic_camera").with("size", 2.0).with("size_axis", "horizontal")
            }
            _ => return Err(sensor.unsupported("orthographic, perspective, thinlens")),
        };
        let camera = camera.with("near", sensor.number("near_clip")?.unwrap_or(0.01));
        let node = Recipe::node(sensor.transform("to_world")? * about_face());
        let node = node.with("object", self.fitted(sensor, camera)?).at(sensor.place.clone());
        let node = self.builder.add(sensor.id.as_deref().unwrap_or("camera"), node)?;

        let film = self.tree.child(sensor, "film")?;
        let size = film.map_or(Ok(FILM), film_size)?;
        let place = film.map(|film| film.place.clone());
        self.builder.add_viewpoint(node, size).map_err(|error| error.with_place(place))?;
        self.read_film(film, size)?;
        self.fill_scene(sensor)?;
        if let Some(sampler) = self.tree.child(sensor, "sampler")?
            && self.builder.viewpoints.len() == 1
        {
            sampler.ignore(&["jitter", "dimension", "scramble", "strength"]);
            self.copy_setting(sampler, "sample_count", "samples")?;
            self.copy_setting(sampler, "seed", "seed")?;
        }
        Ok(())
    }

    fn copy_setting(&mut self, object: &Object, name: &str, setting: &str) -> Result<()> {
        let Some((value, entry)) = object.integer(name)?.zip(object.entry(name)) else {
            return Ok(());
        };
        self.builder.setting(setting, value).map_err(|error| error.with_place(entry.place.clone()))
    }

    fn read_film(&mut self, film: Option<&Object>, size: [u32; 2]) -> Result<()> {
        let rfilter = film.map(|film| self.tree.child(film, "rfilter")).transpose()?.flatten();
        let filter = match rfilter {
            Some(rfilter) => filter(rfilter)?.map(|it| self.fitted(rfilter, it)).transpose()?,
            None => Some(Recipe::new("gaussian")),
        };
        let crop = film.map(|film| crop_window(film, size)).transpose()?.flatten();
        if self.builder.viewpoints.len() > 1 || crate::first_release::is_imitated() {
            return Ok(());
        }
        if let Some(filter) = filter {
            let filter = self.builder.share(None, filter)?;
            self.builder.setting("filter", filter)?;
        }
        crop.map_or(Ok(()), |crop| self.builder.setting("crop", crop.to_vec()))
    }

    /// Whether the integrator hides emitters from the camera.
    pub fn read_integrator(&mut self, outer: &Object) -> Result<bool> {
        let inner = self.tree.child(outer, "integrator")?;
        if inner.is_some() {
            self.warn(outer, "is not supported: the integrator within it is used");
        }
        let integrator = inner.unwrap_or(outer);
        integrator.ignore(&["rr_depth", "strict_normals", "block_size", "samples_per_pass"]);
        match integrator.kind.as_str() {
            "direct" => {
                integrator.ignore(&["shading_samples", "emitter_samples", "bsdf_samples"]);
                self.builder.setting("max_depth", 2)?;
            }
            "path" | "volpath" | "volpathmis" | "volpath_simple" | "ptracer" | "bdpt" | "prb" => {}
            _ => self.warn(integrator, "is not supported: the scene is path traced"),
        }
        if integrator.integer("max_depth")? != Some(-1) {
            self.copy_setting(integrator, "max_depth", "max_depth")?;
        }
        let hides = integrator.is("hide_emitters")?;
        if hides && self.tree.all("emitter").any(|emitter| emitter.kind == "area") {
            self.warn(integrator, "hides only the environment: area emitters stay visible");
        }
        Ok(hides)
    }
}

fn film_size(film: &Object) -> Result<[u32; 2]> {
    // The command line chooses the output's format.
    film.ignore(&["file_format", "pixel_format", "component_format", "banner", "attach_log"]);
    film.ignore(&["sample_border", "high_quality_edges", "compensate"]);
    let side = |name, default: u32| {
        let given = film.integer(name)?.unwrap_or(default.into());
        u32::try_from(given).map_err(|_| film.lacks(&format!("a `{name}` of 1 or more")))
    };
    Ok([side("width", FILM[0])?, side("height", FILM[1])?])
}

/// As `settings.crop`, unless it is the whole film.
fn crop_window(film: &Object, [width, height]: [u32; 2]) -> Result<Option<[f32; 4]>> {
    let span = |offset, length, side: u32| {
        let start = film.integer(offset)?.unwrap_or(0);
        let end = start.saturating_add(film.integer(length)?.unwrap_or(side.into()));
        if start < 0 || end <= start || end > side.into() {
            return Err(
                film.lacks(&format!("a `{offset}` and `{length}` within its {side} pixels"))
            );
        }
        Ok([start, end].map(|edge| edge as f32 / side as f32))
    };
    let [left, right] = span("crop_offset_x", "crop_width", width)?;
    let [top, bottom] = span("crop_offset_y", "crop_height", height)?;
    Ok(Some([left, top, right, bottom]).filter(|&crop| crop != [0.0, 0.0, 1.0, 1.0]))
}

/// `None` for the box.
fn filter(rfilter: &Object) -> Result<Option<Recipe>> {
    let number = |name| rfilter.number(name);
    Ok(Some(match rfilter.kind.as_str() {
        "box" => return Ok(None),
        "tent" => Recipe::new("tent").with_some("radius", number("radius")?),
        "gaussian" => Recipe::new("gaussian").with_some("stddev", number("stddev")?),
        "mitchell" => {
            Recipe::new("mitchell").with_some("b", number("B")?).with_some("c", number("C")?)
        }
        "catmullrom" => Recipe::new("mitchell").with("b", 0.0).with("c", 0.5),
        "lanczos" => Recipe::new("lanczos").with_some("lobes", rfilter.integer("lobes")?),
        _ => return Err(rfilter.unsupported("box, catmullrom, gaussian, lanczos, mitchell, tent")),
    }))
}

fn perspective(sensor: &Object) -> Result<Recipe> {
    let axis = sensor.choice("fov_axis", &AXES)?.unwrap_or("horizontal");
    let (fov, axis) = match sensor.number("fov")? {
        Some(fov) => (fov, axis),
        // A focal length is that of a camera with 36 by 24 mm film.
        None => (
            2.0 * (36f32.hypot(24.0) / 2.0 / focal_length(sensor)?).atan().to_degrees(),
            "diagonal",
        ),
    };
    let offset = |name| sensor.number(name).map(Option::unwrap_or_default);
    let shift =
        Vec2::new(offset("principal_point_offset_x")?, -offset("principal_point_offset_y")?);
    Ok(Recipe::new("perspective_camera")
        .with("fov", fov)
        .with("fov_axis", axis)
        .with_some("shift", (shift != Vec2::ZERO).then_some(shift)))
}

fn focal_length(sensor: &Object) -> Result<f32> {
    let Some(entry) = sensor.entry("focal_length") else { return Ok(50.0) };
    let millimetres = match &entry.value {
        Property::Number(number) => Some(*number as f32),
        Property::Text(text) => text.trim_end_matches("mm").trim().parse().ok(),
        _ => None,
    };
    millimetres.ok_or_else(|| entry.expected("a length such as `50mm`"))
}
