//! Random shading points, each of which is its own mock of the renderer.

use std::cell::RefCell;

use lobes::check::Random;
use scene_core::prelude::*;
use scene_core::{FaultKind, Head, Host, Illumination, Instance, ProbeHit, RayKind, Tangents};

pub struct RandomPoint {
    pub head: Head,
    pub view: Vec3,
    pub is_front: bool,
    light: Vec3,
    triangle: [Point; 3],
    random: RefCell<Random>,
    fault: RefCell<Option<Error>>,
    /// The passes that have been written to.
    passes: RefCell<Vec<String>>,
}

impl RandomPoint {
    /// Now and then the view is head-on or grazing, the point at the origin, or the triangle flat.
    pub fn new(random: &mut Random) -> Self {
        let is_special = random.number() < 0.15;
        let normal = if is_special { Vec3::Z } else { random.direction() };
        let (tangent, bitangent) = normal.any_orthonormal_pair();
        let cosine = if is_special { 1.0 } else { 0.02 + 0.98 * random.number() };
        let around = Vec2::from_angle(random.number() * std::f32::consts::TAU);
        let view = (normal * cosine
            + (tangent * around.x + bitangent * around.y) * (1.0 - cosine * cosine).sqrt())
        .normalize();
        let size = if is_special { 0.0 } else { 1.0 };
        let point = Point::from(random.direction() * random.number() * 8.0 * size);
        let mut head = Head::new(point, normal, (random.pair() * 4.0 - 2.0) * size);
        let footprint = random.number().powi(4) * size;
        head.point_derivatives = [tangent * footprint, bitangent * footprint];
        head.uv_derivatives = [Vec2::X * footprint, Vec2::Y * footprint];
        head.time = random.number() * 10.0 * size;
        let corners = [tangent, bitangent, -tangent - bitangent];
        Self {
            head,
            view,
            is_front: random.number() < 0.7,
            light: random.direction(),
            triangle: corners.map(|corner| point + corner * random.number() * size),
            random: RefCell::new(random.clone()),
            fault: RefCell::default(),
            passes: RefCell::default(),
        }
    }

    /// Runs a block's code here. `None` if it reports a failure, which is allowed, as NaN and panics are not.
    pub fn shade<T>(
        &self,
        block: &Instance,
        code: impl FnOnce(&State) -> ShadeResult<T>,
    ) -> Result<Option<T>> {
        let state = State::new(self.head, self);
        let result = state.guard(block, || code(&state));
        if let Some(pass) = self.passes.take().iter().find(|pass| !declares(block, pass)) {
            return Err(Error::invalid(format!(
                "it writes to `{pass}`, which `--pass` cannot find"
            ))
            .with_help(format!("add `pass = \"{pass}\"` to its `#[block(...)]`")));
        }
        self.fault.take().map_or(Ok(result.ok()), Err)
    }
}

fn declares(block: &Instance, pass: &str) -> bool {
    block.factory().passes().iter().any(|declared| declared == pass)
        || block.dependencies().iter().any(|below| declares(below, pass))
}

impl Host for RandomPoint {
    fn view(&self, _: &Head) -> Vec3 {
        self.view
    }

    fn is_front(&self) -> bool {
        self.is_front
    }

    fn ray_kind(&self) -> RayKind {
        RayKind::Diffuse
    }

    fn ray_length(&self) -> f32 {
        1.5
    }

    fn tangents(&self, _: &str) -> Option<Tangents> {
        let (tangent, bitangent) = self.head.normal.any_orthonormal_pair();
        Some(Tangents { dpdu: tangent * 2.0, dpdv: bitangent + tangent * 0.3, tangent, bitangent })
    }

    fn attribute(&self, name: &str) -> Option<Channels> {
        match name {
            "color" => Some([0.8, 0.5, 0.2].into()),
            "uv1" => Some((self.head.uv * 0.5).to_array().into()),
            _ => None,
        }
    }

    fn triangle(&self) -> Option<[Point; 3]> {
        Some(self.triangle)
    }

    fn illumination(&self, _: &Head, index: u32) -> Option<Illumination> {
        (index == 0)
            .then_some(Illumination { direction: self.light, color: Color::new(3.0, 2.0, 1.0) })
    }

    fn trace(&self, _: &Head, ray: Ray) -> Color {
        Color::grey(ray.direction.y.abs())
    }

    fn visibility(&self, _: &Head, ray: Ray, _: f32) -> Color {
        if ray.direction.x > 0.0 { Color::WHITE } else { Color::BLACK }
    }

    /// A wall across the ray, on the same side as the shadows.
    fn probe(&self, _: &Head, ray: Ray, distance: f32, _: bool) -> Option<ProbeHit> {
        let (distance, normal) = (distance.min(2.0) * 0.5, -ray.direction.try_normalize()?);
        (distance > 0.0 && normal.x > 0.0).then(|| ProbeHit {
            distance,
            point: ray.origin + normal * -distance,
            normal,
            geometric_normal: normal,
            object_id: 0,
            instance_id: 0,
        })
    }

    fn write(&self, pass: &str, _: Color) {
        self.passes.borrow_mut().push(pass.to_owned());
    }

    fn random(&self) -> Vec2 {
        self.random.borrow_mut().pair()
    }

    fn report(&self, _: &Instance, kind: FaultKind, message: &str) {
        if kind == FaultKind::Failed {
            return;
        }
        let Head { point, uv, .. } = self.head;
        let message = format!("{message}, at the point {} with uv {uv}", point.to_vec());
        self.fault.borrow_mut().get_or_insert(Error::new(kind.error_kind(), message));
    }
}
