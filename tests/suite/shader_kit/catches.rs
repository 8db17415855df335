//! Each kind of mistake is caught, and the same types pass without it.

use std::f32::consts::{FRAC_1_PI, PI, TAU};
use std::sync::atomic::{AtomicU32, Ordering};

use scene_core::prelude::*;
use verify::Verifier;

#[derive(Clone, Copy, Configurable, PartialEq)]
enum Mistake {
    None,
    PdfTooLarge,
    PdfMisshapen,
    Gain,
    Nan,
    Panic,
    InitPanic,
    Unrepeatable,
    FalseConstant,
    FalselyPlain,
    FalselyUniform,
    HitDiffers,
    RadiancesDiffer,
}

#[derive(Clone, Copy)]
struct Matte(Mistake, f32);

impl Bsdf for Matte {
    fn eval(&self, _: Vec3, light: Vec3) -> Color {
        Color::grey(self.1 * light.z.max(0.0) * FRAC_1_PI)
    }

    fn pdf(&self, _: Vec3, light: Vec3) -> f32 {
        match self.0 {
            _ if light.z <= 0.0 => 0.0,
            Mistake::PdfTooLarge => 4.0 * light.z * FRAC_1_PI,
            Mistake::PdfMisshapen => 1.0 / TAU,
            _ => light.z * FRAC_1_PI,
        }
    }
}

#[derive(Configurable)]
#[block(name = "flawed_paint", role = Surface)]
struct Paint {
    mistake: Mistake,
    #[param(default = 0.5, min = 0.0, max = 1.0)]
    albedo: f32,
}

impl Surface for Paint {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        // The default is sound, so only a draw from the range finds these.
        let albedo = match self.mistake {
            Mistake::Gain => self.albedo * 1.2,
            Mistake::Nan => (0.8 - self.albedo).sqrt(),
            Mistake::FalselyUniform => self.albedo * state.uv().x.cos().abs(),
            _ => self.albedo,
        };
        lobes.add(Lobe::custom(
            state.normal(),
            state.tangents("").tangent,
            Matte(self.mistake, albedo),
        ));
        Ok(())
    }

    fn plain_diffuse(&self) -> Option<Color> {
        (self.mistake == Mistake::FalselyPlain).then_some(Color::grey(0.5 * self.albedo))
    }

    fn is_uniform(&self) -> bool {
        self.mistake == Mistake::FalselyUniform
    }
}

#[derive(Configurable)]
#[block(name = "wave", role = Shader<f32>, init = Self::prepare)]
struct Wave {
    mistake: Mistake,
    #[param(default = 1.0, min = 0.0)]
    length: f32,
    #[param(default = 1, max = 3)]
    row: usize,
    #[param(skip)]
    phase: f32,
}

impl Wave {
    fn prepare(&mut self, _: &mut Init) -> Result<()> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        match self.mistake {
            Mistake::InitPanic => self.phase = [0.0; 3][self.row],
            Mistake::Unrepeatable => self.phase = COUNT.fetch_add(1, Ordering::Relaxed) as f32,
            _ => {}
        }
        Ok(())
    }
}

impl Shader<f32> for Wave {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        Ok(match self.mistake {
            Mistake::Nan => state.uv().x.sqrt(),
            Mistake::Panic => [0.0; 3][self.row],
            _ => (state.uv().x * self.length + self.phase).sin(),
        })
    }

    fn varies(&self) -> bool {
        self.mistake != Mistake::FalseConstant
    }
}

#[derive(Configurable)]
#[block(name = "glow", role = Light)]
struct Glow {
    mistake: Mistake,
}

impl Glow {
    fn towards(&self, direction: Vec3, radiance: f32) -> ShadeResult<Option<LightSample>> {
        let pdf = if self.mistake == Mistake::PdfTooLarge { 1.0 / PI } else { 0.25 / PI };
        Ok(Some(LightSample::new(direction, f32::INFINITY, Color::grey(radiance), pdf)))
    }
}

impl Light for Glow {
    fn extent(&self, _: &Transform) -> LightExtent {
        LightExtent::environment(Color::WHITE)
    }

    fn sample(&self, _: &LightQuery, random: Vec2) -> ShadeResult<Option<LightSample>> {
        let z = if self.mistake == Mistake::PdfMisshapen {
            (random.x * PI).cos()
        } else {
            1.0 - 2.0 * random.x
        };
        self.towards((Vec2::from_angle(random.y * TAU) * (1.0 - z * z).sqrt()).extend(z), 1.0)
    }

    fn hit(&self, _: &LightQuery, direction: Vec3) -> ShadeResult<Option<LightSample>> {
        self.towards(direction, if self.mistake == Mistake::HitDiffers { 1.1 } else { 1.0 })
    }

    fn radiances(&self, _: &LightQuery, _: &[Vec3], radiances: &mut [Color]) -> bool {
        radiances.fill(Color::grey(if self.mistake == Mistake::RadiancesDiffer {
            1.1
        } else {
            1.0
        }));
        true
    }
}

fn run(type_name: &str, mistake: &str) -> Result<verify::Report> {
    Verifier::new(Registry::linked()?).with_fixed(&format!("mistake={mistake}")).run(type_name)
}

#[test]
fn sound_types_pass() {
    for type_name in ["flawed_paint", "wave", "glow"] {
        assert!(run(type_name, "none").unwrap().never_drawn().is_empty());
    }
}

#[test]
fn each_mistake_is_caught_and_shown_with_its_values() {
    for (type_name, mistake, expected) in [
        ("flawed_paint", "pdf_too_large", "its pdf adds up to"),
        ("flawed_paint", "pdf_misshapen", "do not follow its pdf"),
        ("flawed_paint", "gain", "gains energy"),
        ("flawed_paint", "nan", "NaN"),
        ("flawed_paint", "falsely_plain", "that `plain_diffuse` says"),
        ("flawed_paint", "falsely_uniform", "as `is_uniform` says"),
        ("wave", "nan", "`eval` gave NaN"),
        ("wave", "panic", "row = 3"),
        ("wave", "init_panic", "panicked: index out of bounds"),
        ("wave", "unrepeatable", "after saving and loading"),
        ("wave", "false_constant", "`varies` says `false`"),
        ("glow", "pdf_too_large", "its pdf adds up to"),
        ("glow", "pdf_misshapen", "do not follow its pdf"),
        ("glow", "hit_differs", "`hit` does not give"),
        ("glow", "radiances_differ", "`radiances` does not give"),
    ] {
        let text = run(type_name, mistake).expect_err(mistake).to_string();
        assert!(
            text.contains(expected) && text.contains(&format!("type = \"{type_name}\"")),
            "{text}"
        );
    }
}

#[test]
fn a_type_that_refuses_every_draw_does_not_pass() {
    #[derive(Configurable)]
    #[block(name = "locked", category = "data", init = Self::unlock)]
    struct Locked {
        key: String,
    }
    impl Locked {
        fn unlock(&mut self, _: &mut Init) -> Result<()> {
            if self.key == "sesame" { Ok(()) } else { Err(Error::invalid("wrong key")) }
        }
    }
    assert!(verify::verify("locked").unwrap_err().to_string().contains("refused every draw"));
    Verifier::new(Registry::linked().unwrap()).with_fixed("key=sesame").run("locked").unwrap();
}
