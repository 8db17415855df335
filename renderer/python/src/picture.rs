//! Pictures as plain Python data, which pickles, and back for saving.

use std::path::PathBuf;

use clap::ValueEnum;
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use renderer::raytracer::{Layer, Metadata, Picture, PictureParts, Region, Stage};
use renderer::scene_core::__private::FileList;
use renderer::scene_core::glam::Mat4;
use renderer::scene_core::{Error, Result, Scene};
use renderer::{Encoding, Look, ViewTransform};

use crate::errors::Outcome;
use crate::pool;
use crate::registry::registry;

type Floats<'py> = Bound<'py, PyArray1<f32>>;

#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Parts<'py> {
    size: (u32, u32),
    region: (u32, u32, u32, u32),
    rgba: Floats<'py>,
    samples: Bound<'py, PyArray1<u32>>,
    /// Each with its name, and whether a shader filled it.
    layers: Vec<(String, bool, Floats<'py>)>,
    manifests: Vec<(String, Vec<(u32, String)>)>,
    /// Both matrices are column-major.
    world_to_camera: Option<[f32; 16]>,
    world_to_ndc: Option<[f32; 16]>,
    is_transparent: bool,
    inputs: (Vec<PathBuf>, Vec<PathBuf>),
}

impl<'py> Parts<'py> {
    pub fn of(py: Python<'py>, picture: Picture) -> Self {
        let PictureParts { size, region, rgba, samples, layers, metadata, inputs } =
            picture.into_parts();
        let layer = |(layer, values): (Layer, Vec<f32>)| {
            (
                layer.name().to_owned(),
                matches!(layer, Layer::Shader(_)),
                PyArray1::from_vec(py, values),
            )
        };
        let manifests = metadata.manifests.into_iter();
        Self {
            size,
            region: (region.x, region.y, region.width, region.height),
            rgba: PyArray1::from_vec(py, rgba.into_flattened()),
            samples: PyArray1::from_vec(py, samples),
            layers: layers.into_iter().map(layer).collect(),
            manifests: manifests
                .map(|(layer, ids)| (layer.name().to_owned(), Vec::from_iter(ids)))
                .collect(),
            world_to_camera: metadata.world_to_camera.as_ref().map(Mat4::to_cols_array),
            world_to_ndc: metadata.world_to_ndc.as_ref().map(Mat4::to_cols_array),
            is_transparent: metadata.is_transparent,
            inputs: (inputs.list().read.to_vec(), inputs.list().unread.to_vec()),
        }
    }

    pub fn into_picture(self) -> Outcome<Picture> {
        let layer = |(name, is_shader, values): (String, bool, Floats)| {
            let layer = match Layer::from_name(&name) {
                _ if is_shader => Layer::Shader(name),
                Layer::Shader(name) => Layer::Light(name),
                built_in => built_in,
            };
            Ok((layer, values.to_vec()?))
        };
        let mut metadata = Metadata::default();
        metadata.world_to_camera = self.world_to_camera.as_ref().map(Mat4::from_cols_array);
        metadata.world_to_ndc = self.world_to_ndc.as_ref().map(Mat4::from_cols_array);
        metadata.is_transparent = self.is_transparent;
        let manifests = self.manifests.into_iter();
        metadata.manifests = manifests
            .map(|(name, ids)| (Layer::from_name(&name), ids.into_iter().collect()))
            .collect();
        // An empty scene turns the lists back into `NamedFiles`, which saving must not replace.
        let mut scene = Scene::new(registry()?);
        scene.set_origin(FileList::new(&self.inputs.0, &self.inputs.1));
        let (x, y, width, height) = self.region;
        Ok(Picture::from_parts(PictureParts {
            size: self.size,
            region: Region { x, y, width, height },
            rgba: self.rgba.to_vec().map_err(PyErr::from)?.as_chunks().0.to_vec(),
            samples: self.samples.to_vec().map_err(PyErr::from)?,
            layers: self.layers.into_iter().map(layer).collect::<PyResult<_>>()?,
            metadata,
            inputs: scene.named_files(),
        })?)
    }
}

/// The stage of a picture whose model has lights of its own, which may wash it out.
#[pyclass(frozen, module = "raymason._native")]
pub struct Meter(pub Stage);

#[pymethods]
impl Meter {
    fn stops(&self, py: Python<'_>) -> Outcome<f32> {
        Ok(pool::run(py, None, |_| renderer::suggested_exposure_of(&self.0))?.unwrap_or(0.0))
    }
}

/// The options of `Picture.save`.
#[derive(FromPyObject)]
pub enum Style {
    /// Half floats, compression and colour space.
    Linear(bool, String, String),
    /// Exposure and view transform.
    EightBit(f32, String),
}

fn choice<T: Copy>(what: &str, name: &str, all: &[T], name_of: impl Fn(T) -> String) -> Result<T> {
    all.iter().copied().find(|&it| name_of(it).eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names = Vec::from_iter(all.iter().copied().map(name_of)).join("`, `");
        Error::invalid(format!("expected one of `{names}`, found {name:?}")).with_param(what)
    })
}

fn flag_value<T: ValueEnum + Copy>(what: &str, name: &str) -> Result<T> {
    let name_of = |it: T| it.to_possible_value().map(|it| it.get_name().to_owned());
    choice(what, name, T::value_variants(), |it| name_of(it).unwrap_or_default())
}

#[pyfunction]
pub fn save_picture(py: Python<'_>, parts: Parts<'_>, path: PathBuf, style: Style) -> Outcome {
    let picture = &parts.into_picture()?;
    pool::run(py, None, |_| match style {
        Style::Linear(is_half, compression, color_space) => {
            let encoding = Encoding::default()
                .with_half(is_half)
                .with_compression(flag_value("compression", &compression)?)
                .with_color_space(flag_value("color_space", &color_space)?);
            renderer::save_exr(picture, path, encoding)
        }
        Style::EightBit(stops, view) => {
            let view = choice("view", &view, &ViewTransform::ALL, |it| it.name().to_owned())?;
            renderer::save(
                picture,
                path,
                &Look::default().with_view_transform(view).with_exposure(stops),
            )
        }
    })
}

/// What a Cryptomatte layer's entries are called in the metadata.
#[pyfunction]
pub fn cryptomatte_key(layer: &str) -> String {
    renderer::raytracer::cryptomatte::key_of(layer)
}
