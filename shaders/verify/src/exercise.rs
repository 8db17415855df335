//! Calls a block in each of its roles, and looks for panics and NaN.

use lobes::check::Random;
use scene_core::prelude::*;
use scene_core::view::RenderView;
use scene_core::{ErrorKind, Filter, Instance, OutputPort, ShaderOutput};

use crate::random_point::RandomPoint;

const SITES: usize = 200;

/// The numbers that the block gives at seeded points, for comparing two copies of it.
pub fn results(snapshot: &Snapshot, block: &Instance, seed: u64) -> Result<Vec<f32>> {
    let mut run = Run { block, random: Random::new(seed), numbers: Vec::new() };
    run.shader(|number: f32| vec![number])?;
    run.shader(|color: Color| color.to_array().to_vec())?;
    run.shader(|vector: Vec3| vector.to_array().to_vec())?;
    for output in block.factory().outputs().iter() {
        let port = OutputPort::connect(block, output.name())?;
        run.at_sites("`outputs`", |state, _| Ok(port.eval::<Vec3>(state)?.to_array().to_vec()))?;
    }
    if let Some(surface) = block.role::<dyn Surface>() {
        run.at_sites("`scatter`", |state, _| surface_numbers(&surface, state))?;
    }
    if let Some(light) = block.role::<dyn Light>() {
        run.at_sites("`sample`", |state, random| {
            let sample = light.sample(&LightQuery::new(state, &Transform::IDENTITY), random)?;
            Ok(sample.map_or(Vec::new(), |sample| {
                [&sample.direction().to_array()[..], &sample.radiance().to_array(), &[sample.pdf()]]
                    .concat()
            }))
        })?;
    }
    if let Some(medium) = block.role::<dyn Medium>() {
        run.at_sites("`coefficients`", |state, _| {
            let found = medium.coefficients(state, state.point())?;
            let colors = [found.absorption, found.scattering, found.emission];
            Ok(colors.into_iter().flat_map(Color::to_array).chain([found.anisotropy]).collect())
        })?;
    }
    if let Some(camera) = block.role::<dyn Camera>() {
        run.camera(&*camera)?;
    }
    if let Some(filter) = block.role::<dyn Filter>() {
        run.at_sites("`radius` or `weight`", |_, random| {
            Ok(vec![filter.radius(), filter.weight((2.0 * random - 1.0) * filter.radius())])
        })?;
    }
    if let Some(controller) = block.role::<dyn Controller>() {
        run.at_sites("`value`", |state, _| {
            Ok(controller.value(f64::from(state.time()) - 3.0).to_vec())
        })?;
    }
    if block.factory().plays::<dyn Geometry>() || block.factory().plays::<dyn Duplicator>() {
        run.view(snapshot)?;
    }
    Ok(run.numbers)
}

struct Run<'a> {
    block: &'a Instance,
    random: Random,
    numbers: Vec<f32>,
}

impl Run<'_> {
    /// Gives the results at each site where the block did not report a failure.
    fn at_sites(
        &mut self,
        call: &str,
        code: impl Fn(&State, Vec2) -> ShadeResult<Vec<f32>>,
    ) -> Result<Vec<Vec<f32>>> {
        let mut results = Vec::new();
        for _ in 0..SITES {
            let (site, random) = (RandomPoint::new(&mut self.random), self.random.pair());
            let Some(numbers) = site.shade(self.block, |state| code(state, random))? else {
                continue;
            };
            if !numbers.iter().all(|number| number.is_finite()) {
                let (point, uv) = (site.head.point.to_vec(), site.head.uv);
                return Err(Error::invalid(format!(
                    "{call} gave NaN or an infinite number, at the point {point} with uv {uv}"
                )));
            }
            self.numbers.extend(&numbers);
            results.push(numbers);
        }
        Ok(results)
    }

    fn shader<T: ShaderOutput>(&mut self, numbers: impl Fn(T) -> Vec<f32>) -> Result<()> {
        let Some(shader) = self.block.role::<dyn Shader<T>>() else { return Ok(()) };
        let results = self.at_sites("`eval`", |state, _| shader.eval(state).map(&numbers))?;
        let folded =
            Input::<T>::connect(self.block).and_then(|input| input.constant()).map(numbers);
        if folded.is_some_and(|folded| results.iter().any(|result| *result != folded)) {
            return Err(Error::invalid(
                "`varies` says `false`, but the result changes from point to point",
            ));
        }
        Ok(())
    }

    fn camera(&mut self, camera: &dyn Camera) -> Result<()> {
        let rays = self.at_sites("`ray`", |state, random| {
            let film = (state.uv() * 0.5).clamp(Vec2::NEG_ONE, Vec2::ONE);
            let ray =
                camera.ray(&CameraQuery::new(film, 0.5 + state.time() * 0.2).with_lens(random));
            Ok(ray.map_or(Vec::new(), |ray| {
                [ray.direction.to_array(), ray.origin.to_array()].concat()
            }))
        })?;
        match rays
            .iter()
            .filter_map(|ray| ray.first_chunk())
            .map(|&direction| Vec3::from(direction))
            .find(|direction| !direction.is_normalized())
        {
            Some(direction) => Err(Error::invalid(format!(
                "the direction of a ray must be a unit vector, and {direction} is not"
            ))),
            None => Ok(()),
        }
    }

    /// Sends rays at an implicit surface.
    fn shape(&mut self, shape: &Shape) -> Result<()> {
        let Shape::Implicit(implicit) = shape else { return Ok(()) };
        let Bounds { min, max } = implicit.bounds();
        for _ in 0..SITES {
            let origin = min + (max - min) * self.random.pair().extend(self.random.number());
            let crossing =
                implicit.intersect(Ray::new(origin, self.random.direction()), f32::INFINITY);
            self.numbers.extend(crossing.map(|it| it.distance));
        }
        Error::all(implicit.failure().cloned())
    }

    /// The view calls geometry and duplicators, and checks what they give. They may refuse.
    fn view(&mut self, snapshot: &Snapshot) -> Result<()> {
        for seconds in [0.0, 1.0] {
            match RenderView::new(snapshot, seconds) {
                Ok(view) => {
                    self.numbers.push(view.holders().len() as f32);
                    self.numbers.extend(
                        view.bounds().corners().iter().flat_map(|corner| corner.to_array()),
                    );
                    view.originals()
                        .filter_map(|it| it.shape())
                        .try_for_each(|it| self.shape(it))?;
                }
                Err(error) if matches!(error.kind(), ErrorKind::Panic | ErrorKind::OutOfRange) => {
                    return Err(error);
                }
                Err(_) => {}
            }
        }
        Ok(())
    }
}

fn surface_numbers(surface: &Ref<dyn Surface>, state: &State) -> ShadeResult<Vec<f32>> {
    let mut lobes = Lobes::new();
    surface.scatter(state, &mut lobes)?;
    // `Lobes` drops values that are not finite, and only records that there were some.
    let is_finite = lobes.take_fault() != Some(scene_core::lobe::LobeFault::NotFinite);
    let colors = lobes.iter().map(Lobe::weight).chain([
        lobes.emitted(),
        lobes.shown(),
        lobes.transparency(),
    ]);
    Ok(colors.flat_map(Color::to_array).chain((!is_finite).then_some(f32::NAN)).collect())
}
