//! Evaluates a block at one chosen point.

use std::cell::RefCell;
use std::collections::BTreeMap;

use lobes::SurfaceBsdf;
use lobes::check::Random;
use scene_core::prelude::*;
use scene_core::{
    ErrorKind, FaultKind, Head, Host, Illumination, Instance, OutputPort, RayKind, Source, Tangents,
};

use crate::search::SUBJECT;

/// A point to evaluate a block at, with no renderer. Rays from it meet nothing.
///
/// ```
/// # use scene_core::prelude::*;
/// # #[derive(Configurable)]
/// # #[block(name = "fade", role = Shader<f32>)]
/// # struct Fade { scale: f32 }
/// # impl Shader<f32> for Fade {
/// #     fn eval(&self, state: &State) -> ShadeResult<f32> { Ok(state.uv().x * self.scale) }
/// # }
/// let point = verify::ShadingPoint { uv: Vec2::new(0.25, 0.0), ..Default::default() };
/// assert_eq!(point.eval("type = 'fade'\n scale = 2")?.number(), 0.5);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ShadingPoint {
    /// The position, in world and object space alike. The origin by default.
    pub point: Point,
    /// The normal on the front. +Z by default.
    pub normal: Vec3,
    /// The texture coordinates. Zero by default.
    pub uv: Vec2,
    /// The direction towards the viewer, who may be behind. +Z by default.
    pub view: Vec3,
    /// The direction towards a light, whose irradiance is 1 on a surface that faces it. +Z by default.
    pub light: Vec3,
    /// In seconds. Zero by default.
    pub time: f32,
}

impl Default for ShadingPoint {
    fn default() -> Self {
        let up = Vec3::Z;
        Self { point: Point::ORIGIN, normal: up, uv: Vec2::ZERO, view: up, light: up, time: 0.0 }
    }
}

impl ShadingPoint {
    /// Evaluates a shader, surface, medium or light of a type that is linked into this program. `block` is
    /// its lines as in a scene file. Further tables, such as `[blocks.other]`, may follow them.
    pub fn eval(&self, block: &str) -> Result<Evaluation> {
        self.eval_in(Registry::linked()?, block)
    }

    /// As [`eval`](Self::eval), with the types of any registry.
    pub fn eval_in(&self, registry: Registry, block: &str) -> Result<Evaluation> {
        let text = format!("format = 1\n[blocks.{SUBJECT}]\n{block}\n");
        let (mut scene, _) = Scene::parse(registry, &Source::new("block.toml", text))?;
        let snapshot = scene.snapshot()?.at(self.time.into())?;
        let host = PointHost::new(self)?;
        let evaluation = host.evaluate(snapshot.get(scene.find(SUBJECT)?)?);
        host.fault.take().map_or(evaluation, Err)
    }
}

/// What a block gave at a [`ShadingPoint`]. What it has no role for is black.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// A shader's result. A number is a grey, and a vector has x as red.
    pub color: Color,
    /// The named outputs.
    pub outputs: BTreeMap<String, Color>,
    /// The last value that was written to each pass.
    pub passes: BTreeMap<String, Color>,
    /// The radiance that a surface scatters from the light to the viewer: its BSDF times the
    /// cosine. A mirror gives none.
    pub scattered: Color,
    /// Roughly what share of all light a surface scatters.
    pub albedo: Color,
    /// The radiance that a surface emits or shows.
    pub emitted: Color,
    /// The share of light that a surface lets straight through.
    pub transparency: Color,
    /// The irradiance that a light at the origin casts at the point, on a surface that faces each
    /// of its samples.
    pub irradiance: Color,
    /// What a medium does there.
    pub medium: Coefficients,
}

impl Evaluation {
    /// A shader's result as a number.
    pub fn number(&self) -> f32 {
        let Color { r, g, b } = self.color;
        if r == g && g == b { r } else { self.color.luminance() }
    }

    /// A shader's result as a vector.
    pub fn vector(&self) -> Vec3 {
        self.color.to_array().into()
    }
}

/// The renderer's part at the point.
struct PointHost {
    at: ShadingPoint,
    random: RefCell<Random>,
    passes: RefCell<BTreeMap<String, Color>>,
    fault: RefCell<Option<Error>>,
}

impl PointHost {
    fn new(at: &ShadingPoint) -> Result<Self> {
        let unit = |name, direction: Vec3| {
            direction
                .try_normalize()
                .ok_or_else(|| Error::invalid("has no direction").with_param(name))
        };
        let (normal, view, light) =
            (unit("normal", at.normal)?, unit("view", at.view)?, unit("light", at.light)?);
        Ok(Self {
            at: ShadingPoint { normal, view, light, ..*at },
            random: Random::new(0).into(),
            passes: RefCell::default(),
            fault: RefCell::default(),
        })
    }

    fn evaluate(&self, block: &Instance) -> Result<Evaluation> {
        let factory = block.factory();
        let is_shading =
            factory.is_shader() || factory.plays::<dyn Surface>() || factory.plays::<dyn Medium>();
        if !is_shading && !factory.plays::<dyn Light>() && factory.outputs().is_empty() {
            let message = format!("a `{}` is no shader, surface, medium or light", factory.name());
            return Err(Error::new(ErrorKind::WrongType, message));
        }
        let ShadingPoint { point, normal, uv, time, .. } = self.at;
        let mut head = Head::new(point, if self.is_front() { normal } else { -normal }, uv);
        head.time = time;
        let (state, mut found) = (State::new(head, self), Evaluation::default());
        // What fails has been reported.
        found.color = Input::connect(block).and_then(|it| it.eval(&state).ok()).unwrap_or_default();
        for output in factory.outputs().iter() {
            let value = OutputPort::connect(block, output.name())?.eval(&state);
            found.outputs.insert(output.name().to_owned(), value.unwrap_or_default());
        }
        if let Some(port) = SurfacePort::connect(block).filter(|_| factory.plays::<dyn Surface>()) {
            let (mut lobes, mut bsdf) = (Lobes::new(), SurfaceBsdf::new());
            _ = port.scatter(&state, &mut lobes);
            bsdf.prepare(&lobes, self.at.view);
            (found.scattered, found.albedo) = (bsdf.eval(self.at.light).value, bsdf.albedo());
            (found.emitted, found.transparency) =
                (lobes.emitted() + lobes.shown(), lobes.transparency());
            if bsdf.fault().is_some() {
                self.report(block, FaultKind::NotFinite, "its BSDF panicked, or gave a bad value");
            }
        }
        if let Some(light) = block.role::<dyn Light>() {
            found.irradiance =
                state.guard(block, || irradiance(&*light, &state)).unwrap_or_default();
        }
        if let Some(medium) = block.role::<dyn Medium>() {
            found.medium =
                state.guard(block, || medium.coefficients(&state, point)).unwrap_or_default();
        }
        Ok(Evaluation { passes: self.passes.take(), ..found })
    }
}

fn irradiance(light: &dyn Light, state: &State) -> ShadeResult<Color> {
    const SIDE: usize = 32;
    let (query, mut sum) = (LightQuery::new(state, &Transform::IDENTITY), Color::BLACK);
    for cell in 0..SIDE * SIDE {
        let random = (Vec2::new((cell % SIDE) as f32, (cell / SIDE) as f32) + 0.5) / SIDE as f32;
        if let Some(sample) = light.sample(&query, random)? {
            sum += sample.radiance() / sample.pdf();
        }
    }
    Ok(sum / (SIDE * SIDE) as f32)
}

impl Host for PointHost {
    fn view(&self, _: &Head) -> Vec3 {
        self.at.view
    }

    fn is_front(&self) -> bool {
        self.at.view.dot(self.at.normal) >= 0.0
    }

    fn ray_kind(&self) -> RayKind {
        RayKind::Camera
    }

    /// Along X and Y where the normal is +Z.
    fn tangents(&self, _: &str) -> Option<Tangents> {
        let turn = Quat::from_rotation_arc(Vec3::Z, self.at.normal);
        let (tangent, bitangent) = (turn * Vec3::X, turn * Vec3::Y);
        Some(Tangents { dpdu: tangent, dpdv: bitangent, tangent, bitangent })
    }

    fn illumination(&self, _: &Head, index: u32) -> Option<Illumination> {
        (index == 0).then_some(Illumination { direction: self.at.light, color: Color::WHITE })
    }

    fn write(&self, pass: &str, value: Color) {
        self.passes.borrow_mut().insert(pass.to_owned(), value);
    }

    fn random(&self) -> Vec2 {
        self.random.borrow_mut().pair()
    }

    fn report(&self, block: &Instance, kind: FaultKind, message: &str) {
        let kind = kind.error_kind();
        let error = Error::new(kind, message).with_block(block).with_place(block.place().cloned());
        self.fault.borrow_mut().get_or_insert(error);
    }
}
