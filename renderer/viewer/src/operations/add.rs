//! New blocks, at the top level, in view, and of a size and strength that suit it.

use std::f32::consts::{FRAC_PI_2, PI};

use scene_core::view::RenderView;
use scene_core::{
    BlockFactory, BlockId, Camera, Duplicator, Error, Geometry, Light, LightExtent, LightKind,
    NamedOutput, Node, Point, Quat, Registry, Result, Surface, Transform, Vec3,
};
use serde::{Deserialize, Serialize};

use super::Editor;
use super::editor::rounded;
use super::specimen::{Bench, path_param};
use crate::document::Draft;
use crate::hierarchy::shades;
use crate::paths::{folder_of, typed_path};

/// What a new lamp gives the middle of the picture. A white wall facing it is then nearly white.
const IRRADIANCE: f32 = 2.5;
/// Where in the picture lamps go, one after another.
const LAMP_SPOTS: [[f32; 2]; 4] = [[0.25, 0.2], [0.75, 0.25], [0.5, 0.12], [0.15, 0.5]];

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Sort {
    Light,
    Shape,
    Camera,
    Model,
    /// A node with nothing in it yet.
    Group,
    /// A material with a surface of this type.
    Material,
    /// A block for the render tree, which nothing uses yet.
    Shader,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Addition {
    sort: Sort,
    #[serde(rename = "type")]
    type_name: String,
    /// Of a model, as it is typed.
    path: Option<String>,
}

impl Sort {
    const ALL: [Self; 7] = [
        Self::Light,
        Self::Shape,
        Self::Camera,
        Self::Model,
        Self::Group,
        Self::Material,
        Self::Shader,
    ];

    fn has(self, factory: &BlockFactory) -> bool {
        match self {
            Self::Light => factory.plays::<dyn Light>(),
            Self::Shape => factory.plays::<dyn Geometry>(),
            Self::Camera => factory.plays::<dyn Camera>(),
            Self::Model => factory.plays::<dyn Duplicator>() && path_param(factory).is_some(),
            Self::Group => factory.plays::<Node>(),
            Self::Material => factory.plays::<dyn Surface>(),
            Self::Shader => shades(factory) && !factory.plays::<NamedOutput>(),
        }
    }
}

/// The types that the Add menu offers. One that shows nothing with its default values is left out.
pub fn menu(registry: &Registry) -> Vec<(Sort, &BlockFactory)> {
    let mut bench = Bench::new(registry);
    let pairs =
        Sort::ALL.into_iter().flat_map(|sort| registry.factories().map(move |it| (sort, it)));
    let mut is_ready = |sort, factory| match sort {
        Sort::Model | Sort::Shader => true,
        _ => bench.show(factory, None).is_ok_and(|it| sort != Sort::Shape || it.shapes().len() > 0),
    };
    pairs.filter(|&(sort, factory)| sort.has(factory) && is_ready(sort, factory)).collect()
}

/// The nearest of 1, 2 and 5 times a power of ten.
fn round_number(number: f32) -> f32 {
    let power = 10f32.powf(number.log10().floor());
    let digit =
        [(1.41, 1.0), (3.16, 2.0), (7.07, 5.0)].into_iter().find(|it| number / power < it.0);
    rounded(digit.map_or(10.0, |it| it.1) * power, power / 2.0)
}

fn holding(type_name: &str, param: &str, inner: Draft) -> Draft {
    Draft::new_block(type_name.into(), vec![(param.into(), inner)])
}

impl Editor<'_, '_> {
    pub fn add(&mut self, what: Addition, to: Option<BlockId>) -> Result<BlockId> {
        let Addition { sort, type_name, path } = what;
        let registry = self.scene().registry().clone();
        let factory = registry.factory(&type_name)?;
        if !sort.has(factory) {
            return Err(Error::invalid(format!("a `{type_name}` cannot be added as that")));
        }
        let folder = folder_of(self.transaction.document().file());
        let file = path.filter(|_| sort == Sort::Model).map(|path| typed_path(&path, &folder));
        let values = path_param(factory).zip(file.as_deref());
        let values = values.map(|(param, file)| (param.to_owned(), Draft::constant(file)));
        let block = Draft::new_block(type_name.clone(), Vec::from_iter(values));
        let stem = file.as_deref().and_then(|file| file.file_stem()?.to_str());
        let stem = stem.map(|it| it.trim_start_matches(['#', '@'])).filter(|it| !it.is_empty());
        let id = match sort {
            Sort::Material => return self.add_material(block, to),
            Sort::Shader => self.create(&type_name, block)?,
            Sort::Camera => self.add_camera(factory, block)?,
            Sort::Group => self.create("group", block)?,
            Sort::Light | Sort::Shape | Sort::Model => {
                let shown = Bench::new(&registry).show(factory, file.as_deref())?;
                let node =
                    self.create(stem.unwrap_or(&type_name), holding("node", "object", block))?;
                match sort {
                    Sort::Light => self.arrange_light(node, &shown)?,
                    _ => self.arrange_shapes(node, &shown, sort == Sort::Shape)?,
                }
                self.outcome.specimen = Some(shown);
                node
            }
        };
        self.transaction.label = Some(format!("Add {}", super::title(self.scene(), id)));
        Ok(id)
    }

    fn add_material(&mut self, surface: Draft, to: Option<BlockId>) -> Result<BlockId> {
        let material_node = to.and_then(|id| self.material_node(id));
        let owner = material_node.and_then(|id| crate::document::name_of(self.scene(), id));
        let stem = owner.map_or("material".into(), |owner| format!("{owner}_material"));
        let material = self.create(&stem, holding("material", "surface", surface))?;
        self.describe("Add", material);
        material_node.map(|node| self.give(material, node)).transpose()?;
        Ok(material)
    }

    /// Adds a camera at the present view, and looks through it. It copies the present camera if
    /// that has the same type.
    fn add_camera(&mut self, factory: &BlockFactory, mut lens: Draft) -> Result<BlockId> {
        // A scene with no camera has no picture.
        let Ok(viewport) = self.viewport.clone() else {
            return self.create("camera", holding("node", "object", lens));
        };
        let present = viewport.camera().source();
        let is_copy =
            present.factory().name() == factory.name() && self.scene().contains(present.id());
        if is_copy {
            lens = Draft::duplicate(self.scene(), present.id(), &Default::default())?;
        }
        let node = self.create("camera", holding("node", "object", lens))?;
        let left = match is_copy {
            true => self.scale_lens(
                self.param_at(node, &["object"])?.block(self.scene())?,
                viewport.zoom(),
            )?,
            false => 1.0,
        };
        let world =
            viewport.to_world() * Transform::from_scale(Vec3::splat(left / viewport.zoom()));
        self.place(node, Transform::IDENTITY, world, false)?;
        self.look_through(node).map(|()| node)
    }

    /// Scales the new shapes to the view, and stands them on the surface in its middle. A flat
    /// primitive lies down, as a floor.
    fn arrange_shapes(
        &mut self,
        node: BlockId,
        shown: &RenderView,
        is_primitive: bool,
    ) -> Result<()> {
        let (viewport, bounds) = (self.viewport.clone()?, shown.bounds());
        let size = bounds.size().max_element();
        if bounds.is_empty() || !size.is_normal() {
            return Ok(());
        }
        let (target, up) = (viewport.target()?, viewport.up());
        let is_flat = is_primitive && bounds.size().z < size * 1e-3;
        let turn = Quat::from_rotation_arc(if is_flat { Vec3::Z } else { Vec3::Y }, up);
        let share = size / target.height / if is_flat { 6.0 } else { 1.0 };
        let scale = if (0.15..0.5).contains(&share) { 1.0 } else { round_number(0.3 / share) };
        let shape = Transform::from_parts(Vec3::splat(scale), turn, Vec3::ZERO);
        let bounds = bounds.transformed(&shape);
        // The gap keeps two flat things from lying in one plane.
        let clear = |normal: Vec3| {
            normal * (normal.abs().dot(bounds.size()) / 2.0).max(target.height * 1e-3)
        };
        let middle = target.point.to_vec() + target.normal.map_or(Vec3::ZERO, clear);
        let position =
            (middle - bounds.center().to_vec()).map(|it| rounded(it, target.height * 1e-3));
        self.place(
            node,
            Transform::IDENTITY,
            Transform::from_translation(position) * shape,
            false,
        )?;
        Ok(())
    }

    /// Places the new light in front of whatever is at its spot in the picture, aims it at the
    /// middle, and scales its power to the distance.
    fn arrange_light(&mut self, node: BlockId, shown: &RenderView) -> Result<()> {
        let viewport = self.viewport.clone()?;
        let extent = shown.lights().find_map(|it| Some(it.light()?.extent(&Transform::IDENTITY)));
        let Some(extent) = extent.filter(|it| it.kind() != LightKind::Environment) else {
            return Ok(());
        };
        let (target, light) =
            (viewport.target()?, self.param_at(node, &["object"])?.block(self.scene())?);
        let [x, y] = LAMP_SPOTS[viewport.stage().view().lights().len() % LAMP_SPOTS.len()];
        let behind = viewport.pick(x, y)?.map_or(f32::INFINITY, |pick| pick.distance());
        let ray = viewport.ray(x, y)?;
        let tidy = |point: Vec3| point.map(|it| rounded(it, target.height * 1e-2));
        let position =
            tidy(ray.origin.to_vec() + ray.direction * 0.7 * target.distance.min(behind));
        self.set(node, &["transform", "translate"], position)?;
        self.set(node, &["transform", "look_at"], Point::from(tidy(target.point.to_vec())))?;
        if viewport.up() != Vec3::Y {
            self.set(node, &["transform", "up"], viewport.up())?;
        }
        let reach = position.distance(target.point.to_vec());
        self.scale_params(light, "m", round_number(reach / 6.0))?;
        let gain = (-viewport.exposure()).exp2();
        self.scale_params(light, "W/m^2", gain)?;
        let needed = IRRADIANCE * gain * reach * reach * solid_angle(&extent);
        self.scale_params(light, "W", needed / extent.strength().luminance())
    }

    fn scale_params(&mut self, id: BlockId, unit: &str, factor: f32) -> Result<()> {
        for (param, value) in self.params_with_unit(id, unit)? {
            let scaled = rounded(value * factor, (value * factor).abs() / 10.0);
            if scaled != value && scaled.is_normal() {
                self.set(id, &[param.name()], scaled)?;
            }
        }
        Ok(())
    }
}

/// A lamp's power over its intensity straight ahead, roughly.
fn solid_angle(extent: &LightExtent) -> f32 {
    let half_angle = extent.spread() + extent.falloff();
    if half_angle > PI { 4.0 * PI } else { PI * half_angle.min(FRAC_PI_2).sin().powi(2) }
}
