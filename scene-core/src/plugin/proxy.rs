//! Plays the roles of a block of the other binary.

use glam::{IVec2, UVec2, Vec2, Vec3};

use super::c_abi::RmState;
use super::copies::Receiver;
use super::parcel::ReceiveBlock;
use super::record::Record;
use super::reply::{Failure, ask_with, call, fetch, order};
use super::rust_abi::{AskLight, Handle, Held, Maybe, RawLightQuery};
use super::shapes::{self, Intersect};
use crate::block::FactoryBuilder;
use crate::config::RoleId;
use crate::error::Result;
use crate::geometry::{Crossing, Shape};
use crate::lobe::Lobes;
use crate::math::{Bounds, Channels, Color, Point, Ray, Transform};
use crate::roles::{
    Camera, CameraQuery, Coefficients, Controller, Duplicates, Duplicator, Filter, Geometry, Light,
    LightExtent, LightQuery, LightSample, Medium, Object, Shader, Surface, SurfaceTraits,
};
use crate::shading::{AnyOutputs, ShadeResult, State, Texel, Texture};

pub struct Proxy {
    pub held: Held,
    /// For the blocks that its shape and its copies are made of.
    pub receive: ReceiveBlock,
}

impl Proxy {
    #[inline]
    pub fn handle(&self) -> Handle {
        self.held.handle()
    }

    /// Declares a role of the block behind the proxy.
    pub fn declare(builder: FactoryBuilder<Self>, role: RoleId) -> FactoryBuilder<Self> {
        macro_rules! one_of {
            ($($Role:ty),*) => {$(
                if role == RoleId::of::<$Role>() {
                    return builder.with_role::<$Role>(|proxy| proxy);
                }
            )*};
        }
        one_of!(dyn Shader<f32>, dyn Shader<Color>, dyn Shader<Vec3>, dyn Surface, dyn Light);
        one_of!(dyn Camera, dyn Geometry, dyn Controller, dyn Duplicator, dyn Object);
        one_of!(dyn Texture, dyn Intersect, dyn Filter, dyn Medium);
        builder.with_foreign_role(role)
    }

    #[inline(always)]
    fn ask_light<T>(
        &self,
        function: AskLight<T>,
        query: &LightQuery,
        argument: T,
    ) -> ShadeResult<Option<LightSample>> {
        let state = RmState::new(query.state());
        let query = raw_query(&state, query);
        let data = self.handle().data;
        // SAFETY: the proxy holds its block, and the query outlives the call.
        let sample = unsafe { fetch(|out, reply| function(data, &query, &argument, out, reply)) };
        sample.map(Maybe::into_option).map_err(Failure::into_shade_error)
    }
}

#[inline(always)]
fn raw_query<'a>(state: &'a RmState, query: &LightQuery<'a>) -> RawLightQuery<'a> {
    RawLightQuery {
        state,
        to_world: query.to_world(),
        is_camera_ray: query.is_camera_ray(),
        wants_pattern: query.wants_pattern(),
    }
}

/// Calls a function of the table that fills a result.
macro_rules! fetch {
    ($self:ident.$function:ident($($argument:expr),*)) => {{
        let Handle { data, table } = $self.handle();
        // SAFETY: the proxy holds its block, and the arguments outlive the call.
        unsafe { fetch(|out, reply| (table.$function)(data, $($argument,)* out, reply)) }
    }};
}

fn infallible<T>(result: Result<T, Failure>) -> T {
    result.unwrap_or_else(|failure| failure.raise())
}

macro_rules! shaders {
    ($($Output:ty: $function:ident),*) => {$(
        impl Shader<$Output> for Proxy {
            fn eval(&self, state: &State) -> ShadeResult<$Output> {
                fetch!(self.$function(&RmState::new(state))).map_err(Failure::into_shade_error)
            }

            fn varies(&self) -> bool {
                infallible(fetch!(self.varies()))
            }
        }
    )*};
}

shaders!(f32: eval_float, Color: eval_color, Vec3: eval_vector);

impl AnyOutputs for Proxy {
    fn fill(&self, state: &State, values: &mut [Vec3]) -> ShadeResult<()> {
        let (Handle { data, table }, state) = (self.handle(), RmState::new(state));
        // SAFETY: the proxy holds its block, and the state and the values outlive the call.
        call(|reply| unsafe {
            (table.fill)(data, &state, values.as_mut_ptr(), values.len(), reply)
        })
        .map_err(Failure::into_shade_error)
    }
}

impl Texture for Proxy {
    fn size(&self) -> ShadeResult<UVec2> {
        fetch!(self.size()).map(Into::into).map_err(Failure::into_shade_error)
    }

    fn texel(&self, at: IVec2) -> ShadeResult<Texel> {
        fetch!(self.texel(&at.as_uvec2().into())).map_err(Failure::into_shade_error)
    }

    fn lookup(&self, uv: Vec2) -> ShadeResult<Texel> {
        fetch!(self.lookup(&uv)).map_err(Failure::into_shade_error)
    }
}

impl Intersect for Proxy {
    fn intersect(&self, ray: Ray, reach: f32) -> Result<Option<Crossing>> {
        fetch!(self.intersect(&ray, reach)).map(Maybe::into_option).map_err(Failure::into_error)
    }
}

impl Surface for Proxy {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let Handle { data, table } = self.handle();
        // SAFETY: the proxy holds its block, and the state outlives the call.
        call(|reply| unsafe { (table.scatter)(data, &RmState::new(state), lobes, reply) })
            .map_err(Failure::into_shade_error)
    }

    fn traits(&self) -> SurfaceTraits {
        infallible(fetch!(self.traits()))
    }

    fn plain_diffuse(&self) -> Option<Color> {
        infallible(fetch!(self.plain_diffuse())).into_option()
    }

    fn is_uniform(&self) -> bool {
        infallible(fetch!(self.is_uniform()))
    }
}

impl Light for Proxy {
    fn extent(&self, to_world: &Transform) -> LightExtent {
        infallible(fetch!(self.extent(to_world)))
    }

    fn sample(&self, query: &LightQuery, random: Vec2) -> ShadeResult<Option<LightSample>> {
        self.ask_light(self.handle().table.sample, query, random)
    }

    fn hit(&self, query: &LightQuery, direction: Vec3) -> ShadeResult<Option<LightSample>> {
        self.ask_light(self.handle().table.hit, query, direction)
    }

    fn radiances(&self, query: &LightQuery, directions: &[Vec3], radiances: &mut [Color]) -> bool {
        let (state, count) = (RmState::new(query.state()), directions.len().min(radiances.len()));
        let query = raw_query(&state, query);
        infallible(fetch!(self.radiances(
            &query,
            directions.as_ptr(),
            radiances.as_mut_ptr(),
            count
        )))
    }

    fn casts_shadows(&self) -> bool {
        infallible(fetch!(self.casts_shadows()))
    }
}

impl Camera for Proxy {
    fn ray(&self, query: &CameraQuery) -> Option<Ray> {
        infallible(fetch!(self.ray(query))).into_option()
    }

    fn far_clip(&self, ray: &Ray) -> f32 {
        infallible(fetch!(self.far_clip(ray)))
    }
}

impl Filter for Proxy {
    fn radius(&self) -> f32 {
        infallible(fetch!(self.radius()))
    }

    fn weight(&self, offset: Vec2) -> f32 {
        infallible(fetch!(self.weight(&offset)))
    }
}

impl Medium for Proxy {
    fn coefficients(&self, state: &State, point: Point) -> ShadeResult<Coefficients> {
        fetch!(self.coefficients(&RmState::new(state), &point)).map_err(Failure::into_shade_error)
    }

    fn is_homogeneous(&self) -> bool {
        infallible(fetch!(self.is_homogeneous()))
    }

    fn bounds(&self) -> Option<Bounds> {
        infallible(fetch!(self.bounds())).into_option()
    }

    fn majorant(&self, region: Bounds) -> Option<Coefficients> {
        infallible(fetch!(self.majorant(&region))).into_option()
    }

    fn phase(&self, cosine: f32) -> Option<f32> {
        infallible(fetch!(self.phase(cosine))).into_option()
    }
}

impl Geometry for Proxy {
    fn shape(&self) -> Result<Shape> {
        let Handle { data, table } = self.handle();
        // SAFETY: the proxy holds its block.
        shapes::read(Record::new(ask_with(self.receive, |reply| unsafe {
            (table.shape)(data, reply)
        })?))
    }
}

impl Controller for Proxy {
    fn value(&self, seconds: f64) -> Channels {
        infallible(fetch!(self.value(seconds)))
    }
}

impl Duplicator for Proxy {
    fn generate(&self, out: &mut Duplicates) -> Result<()> {
        let Handle { data, table } = self.handle();
        let mut receiver = Receiver { out, receive: self.receive };
        // SAFETY: the proxy holds its block, and the receiver outlives the call.
        order(|reply| unsafe { (table.generate)(data, receiver.lend(), reply) })
    }
}
