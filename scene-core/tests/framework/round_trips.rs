//! Random values of every form come back to the bit: from a file, from text and from the struct.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::strategy::Union;
use proptest::test_runner::{Config, RngSeed};
use scene_core::prelude::{Configurable, Registry, Scene, Value};
use scene_core::{Kind, Param, Source};

use crate::shapes::Shapes;
use crate::support::{empty_scene, instance};

/// Keys and strings that a careless writer would get wrong.
const AWKWARD: [&str; 12] =
    ["", "a", "none", "type", "a.b", "0", "\"", "\\", "é ü", "a=b", "line\nbreak", "#ff0000"];

/// Where the files are saved, and those that they name lie.
fn folder() -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).canonicalize().unwrap()
}

fn floats(param: &Param) -> BoxedStrategy<f32> {
    let (min, max) =
        (param.min().unwrap_or(f64::MIN) as f32, param.max().unwrap_or(f64::MAX) as f32);
    let any = any::<u32>().prop_map(f32::from_bits).prop_filter("finite", |it| it.is_finite());
    prop_oneof![any, -2.0f32..2.0].prop_map(move |it| it.clamp(min, max)).boxed()
}

fn fields(owner: &Param) -> BoxedStrategy<Vec<(String, Value)>> {
    let field = |field: &Param| {
        let name = field.name().to_owned();
        proptest::option::of(values(field).prop_map(move |value| (name.clone(), value)))
    };
    Vec::from_iter(owner.fields().iter().map(field))
        .prop_map(|all| all.into_iter().flatten().collect())
        .boxed()
}

/// Drawn from the table alone, but for the strings that must parse.
fn values(param: &Param) -> BoxedStrategy<Value> {
    let text = || proptest::sample::select(&AWKWARD[..]).prop_map(String::from);
    let numbers = |count| vec(floats(param), count).prop_map(Value::from).boxed();
    let constants = match param.kind().constant() {
        Kind::Bool => any::<bool>().prop_map(Value::from).boxed(),
        Kind::Int => (param.min().unwrap_or(0.0) as i64..100).prop_map(Value::from).boxed(),
        Kind::Float => floats(param).prop_map(Value::from).boxed(),
        Kind::Double if param.unit() == Some("s") => {
            (0..1u64 << 50).prop_map(|it| std::time::Duration::from_nanos(it).into()).boxed()
        }
        Kind::Double => {
            any::<f64>().prop_filter("finite", |it| it.is_finite()).prop_map(Value::from).boxed()
        }
        Kind::Color => numbers(3),
        Kind::Vector2 => numbers(2),
        Kind::Path => "[a-z ]{1,5}".prop_map(|name| folder().join(name).into()).boxed(),
        Kind::String => match param.name() {
            "hosts" => any::<std::net::IpAddr>().prop_map(Value::from).boxed(),
            "listen" => any::<(std::net::IpAddr, u16)>()
                .prop_map(|it| std::net::SocketAddr::from(it).into())
                .boxed(),
            _ => "[a-zé]{0,4}".prop_map(Value::from).boxed(),
        },
        Kind::List(element, length) => {
            vec(values(element), length.map_or(0..=3, |it| it..=it)).prop_map(Value::List).boxed()
        }
        Kind::Map(element) => {
            btree_map(text(), values(element), 0..3).prop_map(Value::Table).boxed()
        }
        Kind::Struct(_) => {
            fields(param).prop_map(|all| Value::Table(all.into_iter().collect())).boxed()
        }
        Kind::Choice(variants) => Union::new(variants.iter().map(|variant| {
            let name = ("type".to_owned(), Value::from(variant.name()));
            fields(variant)
                .prop_map(move |all| Value::Table(all.into_iter().chain([name.clone()]).collect()))
        }))
        .boxed(),
        other => panic!("nothing draws a {other}"),
    };
    match param.is_optional() {
        true => prop_oneof![3 => constants, 1 => Just(Value::None)].boxed(),
        false => constants,
    }
}

fn all_rows() -> impl Strategy<Value = Vec<Value>> {
    Vec::from_iter(Shapes::params().iter().map(values))
}

/// `Debug` tells the zeros apart, which `==` does not.
fn bits(get: impl Fn(&str) -> Value) -> String {
    format!("{:#?}", Vec::from_iter(Shapes::params().iter().map(|param| get(param.name()))))
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_form_survives_each_way_of_writing_it(rows in all_rows()) {
        let (file, mut scene) = (tempfile::NamedTempFile::new_in(folder()).unwrap(), empty_scene());
        let id = scene.add("it", scene.registry().create("shapes").unwrap()).unwrap();
        let (mut plain, mut by_text, mut by_part) = (Shapes::with_defaults(), Shapes::with_defaults(), Shapes::with_defaults());
        for (param, value) in Shapes::params().iter().zip(rows) {
            let (name, outcome) = (param.name(), scene.set(id, param.name(), value.clone()));
            prop_assert!(outcome.is_ok() || param.has_check(), "{outcome:?}");
            prop_assert_eq!(plain.set(name, value).is_ok(), outcome.is_ok());
            let text = scene.text_of(id, name, &folder()).unwrap();
            by_text.set_from_toml(&Source::new(file.path(), format!("{name} = {text}"))).unwrap();

            // Each leaf is found again by its path, and setting it there changes nothing.
            let whole = plain.get(name).unwrap();
            by_part.set(name, whole.clone()).unwrap();
            param.visit_leaves(&whole, &mut |keys, _, leaf| {
                let path = scene_core::Key::path(name, keys);
                assert_eq!((&plain.get(&path).unwrap(), &scene.get(id, &path).unwrap()), (leaf, leaf), "{path}");
                by_part.set(&path, leaf.clone()).unwrap();
            });
        }
        plain.check_values().unwrap();

        scene.save(&file).unwrap();
        let (loaded, warnings) = Scene::load(Registry::linked().unwrap(), &file).unwrap();
        let stored = |scene: &Scene| bits(|name| scene.get(scene.find("it").unwrap(), name).unwrap());
        prop_assert!(warnings.is_empty());
        prop_assert_eq!(stored(&loaded), stored(&scene));
        let saved = std::fs::read_to_string(&file).unwrap();
        loaded.save(&file).unwrap();
        prop_assert_eq!(std::fs::read_to_string(&file).unwrap(), saved);

        let built = instance(&mut scene, "it");
        let held = |shapes: &Shapes| bits(|name| shapes.get(name).unwrap());
        for other in [built.downcast().unwrap(), &by_text, &by_part] {
            prop_assert_eq!(held(other), held(&plain));
        }
    }
}
