//! The Rust names that the docs give in words and tables, used as they say.

use std::path::{Path, PathBuf};

use scene_core::prelude::*;
use scene_core::view::RenderView;
use scene_core::{BlockType, LightKind};

#[derive(Configurable)]
enum Finish {
    HighGloss,
    Matte,
}

#[derive(Configurable)]
struct Numbers {
    floats: Vec<f64>,
    a: i8,
    b: i16,
    c: i32,
    d: i64,
    e: u8,
    f: u16,
    g: u64,
    h: usize,
}

#[derive(Configurable)]
struct Arrays {
    bytes: Array<u8>,
    indices: Array<u32>,
    floats: Array<f32>,
    uvs: Array<Vec2>,
    vectors: Array<Vec3>,
    points: Array<Point>,
    colors: Array<Color>,
}

#[derive(Configurable)]
#[block(name = "every_option", role = Shader<f32>, role = Surface, version = 2, category = "kit", aa = 1, bb = 2)]
#[configurable(init = Self::prepare, exit = Self::finish, crate = scene_core)]
struct EveryOption {
    #[param(default = 1.0, min = 0.0, max = 2.0, rename = "size", alias = "width", unit = "m")]
    extent: f32,
    #[param(uniform)]
    scale: Vec3,
    #[param(create = "node", holds)]
    child: Ref<scene_core::Node>,
    #[param(flatten)]
    numbers: Numbers,
    #[param(skip)]
    derived: f32,
    arrays: Arrays,
    switch: bool,
    text: String,
    path: Option<PathBuf>,
    pair: Vec2,
    turn: Quat,
    transform: Transform,
    channels: Channels,
    finish: Finish,
    direction: Input<Vec3>,
    beneath: SurfacePort,
    lights: Vec<Ref<dyn Light>>,
}

impl EveryOption {
    fn prepare(&mut self, _: &mut Init) -> Result<()> {
        self.derived = 2.0 * self.extent;
        Ok(())
    }

    fn finish(&mut self) {}
}

impl Shader<f32> for EveryOption {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        let _: (Point, [Vec3; 3], bool, Option<[Point; 3]>, f32) = (
            state.point(),
            [state.normal(), state.geometric_normal(), state.view()],
            state.is_front(),
            state.triangle(),
            state.time(),
        );
        let _: (Vec2, Option<Vec2>, Vec3, Option<Color>, Option<Channels>) = (
            state.uv(),
            state.uv_set("second"),
            state.tangents("").dpdu,
            state.vertex_color(),
            state.attribute("wet"),
        );
        let _: ([Vec3; 2], [Vec2; 2]) = (state.point_derivatives(), state.uv_derivatives());
        let _: (_, u32, f32) = (state.ray_kind(), state.ray_depth(), state.ray_length());
        let _: [u64; 2] = [state.object_id(), state.instance_id()];
        let _: [Transform; 2] = [state.object_to_world(), state.world_to_object()];
        let _: [Transform; 2] = [state.camera_to_world(), state.world_to_camera()];
        let _: [Color; 2] = [state.visibility(Vec3::Y, 1.0), state.trace(Vec3::Y)];
        let moved = state.with_point(Point::ORIGIN).with_normal(Vec3::Y).with_uv(state.random());
        match self.direction.eval(&moved)?.is_finite() {
            true => Ok(self.derived),
            false => Err(ShadeError::new("there is no answer")),
        }
    }

    fn varies(&self) -> bool {
        true
    }
}

impl Surface for EveryOption {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let (normal, white) = (state.normal(), Color::WHITE);
        let facets = Microfacets::beckmann(0.1).with_multiple_scattering(true);
        let facets = facets.with_anisotropy(state.tangents("").dpdu, 0.2);
        let filmy = Fresnel::dielectric(1.5).with_film(1.0, 300.0, 1.3);
        lobes.scaled(0.1, |lobes| {
            lobes.add(Lobe::rough_diffuse(normal, white, 0.5));
            lobes.add(Lobe::translucent(normal, white));
            lobes.add(Lobe::under_coat(normal, white, 1.5, facets, false));
            lobes.add(Lobe::reflection(normal, white, facets, Fresnel::conductor(white, white)));
            lobes.add(Lobe::reflection(normal, white, facets, Fresnel::metal(white, white)));
            lobes.add(Lobe::glass(normal, white, white, facets, filmy));
            lobes.add(Lobe::thin_glass(normal, white, white, facets, filmy));
            lobes.add(Lobe::sheen(normal, white, 0.5));
            lobes.emit(white);
            lobes.transparent(white);
            self.beneath.scatter(state, lobes)
        })
    }

    fn traits(&self) -> SurfaceTraits {
        self.beneath.traits().with_emission(Color::WHITE).with_transparency(true)
    }

    fn plain_diffuse(&self) -> Option<Color> {
        None
    }
}

#[derive(Configurable)]
#[block(name = "blur")]
struct Blur<T> {
    radius: T,
}

#[derive(Configurable)]
#[block(name = "clock", role = Controller)]
struct Clock;

impl Controller for Clock {
    fn value(&self, seconds: f64) -> Channels {
        [seconds as f32; 3].into()
    }
}

#[derive(Configurable)]
#[block(name = "row", version = 1, role = Duplicator)]
struct Row {
    #[param(holds)]
    object: Ref<scene_core::AnyRole>,
    count: u32,
}

impl Duplicator for Row {
    fn generate(&self, out: &mut Duplicates) -> Result<()> {
        out.reserve(self.object.instance(), self.count.into())?;
        (0..self.count).try_for_each(|copy| {
            let step = Transform::from_translation(Vec3::X * copy as f32);
            out.place(self.object.instance(), Placement::new(copy.into()).with_transform(step))
        })
    }
}

struct OneFile(PathBuf);

impl viewer::Host for OneFile {
    fn file(&self) -> &Path {
        &self.0
    }

    fn registry(&self) -> Result<Registry> {
        Registry::linked()
    }

    fn open(&self, registry: &Registry) -> Result<viewer::Opened> {
        let (scene, warnings) = Scene::load(registry.clone(), self.file())?;
        Ok(viewer::Opened::new(scene).with_warnings(warnings))
    }
}

/// Builds a scene by calls, and takes it through a view, a file, a picture and the viewer.
pub fn run(folder: &Path) -> Result<()> {
    let mut numbers = Numbers::with_defaults();
    numbers.push("floats", 0.5)?;
    numbers.clear("floats")?;
    numbers.reset("a")?;
    assert_eq!(numbers.get("a")?, Value::from(0));

    let mut registry = Registry::linked()?;
    registry.add::<Blur<f32>>()?;
    assert!(registry.load_plugin(folder.join("absent.so")).is_err());
    let _: &BlockType = registry.factory("every_option")?.block_type();
    let mut scene = Scene::new(registry.clone());
    let mut every: Block = registry.create("every_option")?;
    every.set("finish", "high_gloss")?;
    every.set("path", Value::None)?;
    let every: BlockId = scene.add("every", every)?;
    let mut row = registry.create("row")?;
    row.set("object", registry.create("cube")?)?;
    row.set("count", 2)?;
    let node = scene.add("shelf", registry.create_bare("node")?)?;
    scene.set(node, "object", row)?;
    scene.set(node, "transform.translate", registry.create("clock")?)?;
    scene.set(node, "material.surface", every)?;
    scene.remove(every)?;

    let snapshot = scene.snapshot()?;
    let view = RenderView::new(&snapshot, 0.0)?.updated(&snapshot, 1.0)?;
    let others = [view.curves(), view.spheres(), view.lights(), view.cameras()];
    assert_eq!(others.into_iter().flatten().count() + view.lights_of(LightKind::Point).count(), 0);
    assert!(view.camera().is_none() && view.originals().count() == 1);
    let last = view.shapes().last().unwrap();
    let _: (u64, usize) = (last.id(), last.index());
    assert!(last.name().contains("shelf") && last.node().is_some() && last.is_animated());
    assert_eq!(last.source().factory().name(), "cube");
    assert_eq!(last.transform_at(0.0).translation(), Vec3::new(2.0, 1.0, 1.0));
    assert!(last.transform_keys().count() > 0 && last.lifetime().contains(0.0));
    assert!(last.generation().is_some() && last.original().shape_keys().len() == 1);

    let file = folder.join("saved.toml");
    scene.save(&file)?;
    let mut scene = renderer::open(&file, &renderer::registry()?)?.scene;
    for (setting, value) in [("width", 12), ("height", 8), ("samples", 1)] {
        scene.set(scene.settings(), setting, value)?;
    }
    let picture = raytracer::render(&scene.snapshot()?)?;
    assert!(picture.rgba().iter().any(|&[_, _, _, coverage]| coverage > 0.0));
    let look = renderer::Look::default().with_view_transform(renderer::ViewTransform::Agx);
    renderer::save(&picture, folder.join("saved.png"), &look)?;

    let viewer = viewer::Viewer::start(OneFile(file), viewer::Options::default())?;
    assert!(viewer.address().to_string().starts_with("http://127.0.0.1:"));
    Ok(())
}
