use std::f32::consts::PI;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use scene_core::prelude::*;

use crate::grid::{self, Grid, Wanted};
use crate::phase::Phase;

/// A grid whose hottest value is over this is in kelvin already.
const SURELY_KELVIN: f32 = 100.0;
const USUAL_KELVIN: f32 = 2000.0;

/// Smoke, cloud or fire from an OpenVDB file, or from a Mitsuba `.vol`, which fills the unit cube.
#[derive(Configurable)]
#[block(name = "grid_medium", role = Medium, init = Self::load)]
struct GridMedium {
    /// The file.
    path: PathBuf,
    /// The name of the grid of densities. If left out it is "density", or else the first that is no temperature.
    density_grid: Option<String>,
    /// How much of each colour is lost in a metre where the density is 1, as a rate.
    #[param(min = 0.0, max = 1e9, soft_max = 10.0)]
    absorption: Color,
    /// How much of each colour is turned there, as a rate.
    #[param(default = 1.0, min = 0.0, max = 1e9, soft_max = 10.0)]
    scattering: Color,
    /// The radiance that each metre adds there.
    #[param(min = 0.0, max = 1e9, soft_max = 10.0)]
    emission: Color,
    #[param(flatten)]
    phase: Phase,
    /// From the file's space to that of the object.
    matrix: Transform,
    /// The name of the grid of temperatures. If left out it is "temperature", if the file has that.
    #[param(group = "Fire")]
    temperature_grid: Option<String>,
    /// The temperature that a value of 1 stands for. If left out it is 1 for a grid that goes over 100, and else 2000.
    #[param(min = 0.0, max = 100000.0, soft_max = 5000.0, unit = "K", group = "Fire")]
    temperature_scale: Option<f32>,
    /// Multiplies the glow of a black body. At 1, each metre at 2700 K adds a radiance of about 1.
    #[param(default = 1.0, min = 0.0, max = 1e9, soft_max = 100.0, group = "Fire")]
    fire: f32,
    #[param(skip)]
    density: Option<Placed>,
    /// With the kelvin for each unit.
    #[param(skip)]
    temperature: Option<(Placed, f32)>,
}

/// A grid in its object's space.
struct Placed {
    grid: Arc<Grid>,
    to_voxels: Transform,
    bounds: Bounds,
}

impl Placed {
    fn new(grid: Arc<Grid>, matrix: Transform) -> Result<Self> {
        let to_object = matrix * grid.to_world;
        let to_voxels =
            to_object.inverse().ok_or_else(|| Error::invalid("it is flat").with_param("matrix"))?;
        Ok(Self { bounds: grid.bounds.transformed(&to_object), grid, to_voxels })
    }

    #[inline]
    fn at(&self, point: Point) -> f32 {
        self.grid.sample(self.to_voxels.point(point))
    }

    fn max_in(&self, region: Bounds) -> f32 {
        self.grid.max_in(region.transformed(&self.to_voxels))
    }
}

/// The emission of a black body by the Stefan-Boltzmann law, scaled as in Cycles.
fn black_body(kelvin: f32) -> Color {
    const STEP: f32 = 100.0;
    const STEPS: usize = 128;
    static COLORS: LazyLock<[Color; STEPS + 1]> =
        LazyLock::new(|| std::array::from_fn(|step| Color::from_temperature(step as f32 * STEP)));
    let at = (kelvin / STEP).min(STEPS as f32 - 0.001);
    COLORS[at as usize].lerp(COLORS[at as usize + 1], at.fract())
        * (5.670_374e-14 / PI * kelvin.min(1e6).powi(4))
}

impl GridMedium {
    fn load(&mut self, init: &mut Init) -> Result<()> {
        self.phase.check()?;
        if self.path.as_os_str().is_empty() {
            return Err(
                Error::invalid("expected the path of a .vdb or .vol file").with_param("path")
            );
        }
        init.depends_on_file(&self.path);
        let read = |name: &Option<String>, usual, param| {
            let grid = grid::load(&self.path, name.clone().map_or(usual, Wanted::Named));
            let grid = grid
                .map_err(|error| error.with_param(if name.is_some() { param } else { "path" }))?;
            grid.map(|grid| Placed::new(grid, self.matrix)).transpose()
        };
        let density = read(&self.density_grid, Wanted::Density, "density_grid")?;
        let temperature = read(&self.temperature_grid, Wanted::Temperature, "temperature_grid")?;
        if density.is_none() && temperature.is_none() {
            return Err(Error::invalid(format!("{} has no grid of numbers", self.path.display()))
                .with_param("path"));
        }
        self.density = density;
        self.temperature = temperature.filter(|_| self.fire > 0.0).map(|placed| {
            let usual =
                if placed.max_in(placed.bounds) > SURELY_KELVIN { 1.0 } else { USUAL_KELVIN };
            (placed, self.temperature_scale.unwrap_or(usual))
        });
        Ok(())
    }

    #[inline]
    fn of(&self, read: impl Fn(&Placed) -> f32) -> Coefficients {
        let unit = Coefficients::new(self.absorption, self.scattering).with_emission(self.emission);
        let mut coefficients = unit.scaled(self.density.as_ref().map_or(0.0, &read));
        if let Some((temperature, scale)) = &self.temperature {
            coefficients.emission += black_body(read(temperature) * scale) * self.fire;
        }
        coefficients.with_anisotropy(self.phase.anisotropy)
    }
}

impl Medium for GridMedium {
    fn coefficients(&self, _: &State, point: Point) -> ShadeResult<Coefficients> {
        Ok(self.of(|placed| placed.at(point)))
    }

    fn bounds(&self) -> Option<Bounds> {
        let grids = self.density.iter().chain(self.temperature.iter().map(|(placed, _)| placed));
        Some(grids.fold(Bounds::EMPTY, |all, placed| all.union(placed.bounds)))
    }

    fn majorant(&self, region: Bounds) -> Option<Coefficients> {
        Some(self.of(|placed| placed.max_in(region)))
    }

    fn phase(&self, cosine: f32) -> Option<f32> {
        self.phase.eval(cosine)
    }
}
