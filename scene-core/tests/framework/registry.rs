use scene_core::prelude::*;
use scene_core::{BlockFactory, BlockType, Registrable};

use crate::support::*;

#[test]
fn a_block_type_is_given_or_a_stable_hash_of_the_name() {
    assert_eq!(Everything::factory().block_type(), &BlockType::new("block", 17, u32::MAX));
    assert_eq!(Probe::factory().block_type(), &BlockType::from_name("shader", "probe"));
    // A published FNV-1a test vector.
    assert_eq!(BlockType::from_name("x", "foobar"), BlockType::new("x", 0x8594_4171, 0xf739_67e8));
}

#[test]
fn factories_are_found_by_name_and_type_and_listed_by_category() {
    let registry = Registry::linked().unwrap();
    let block_type = registry.factory("drift").unwrap().block_type();
    assert_eq!(registry.factory_of(block_type).unwrap().name(), "drift");
    assert!(
        registry.factory_of(&BlockType::new("light", block_type.aa(), block_type.bb())).is_err()
    );
    let shaders: Vec<_> = registry.in_category("shader").map(BlockFactory::name).collect();
    assert!(shaders.is_sorted() && shaders.contains(&"mean") && !shaders.contains(&"drift"));
    assert!(registry.categories().contains(&"controller"));
    assert_says(registry.create("drfit"), &["did you mean `drift`?", "use some_crate as _"]);
}

#[test]
fn a_clash_names_both_crates_and_leaves_the_registry_alone() {
    let mut registry = Registry::linked().unwrap();
    let count = registry.factories().len();
    let rival = |name| BlockFactory::builder::<Shadow>(name).with_origin("rival");
    assert_says(
        registry.add_factory(rival("node").build()),
        &["`scene_core`", "`rival`", "same name"],
    );
    let same_id = rival("other").with_id(17, u32::MAX).build();
    assert_says(
        registry.add_factory(same_id),
        &["`everything` from `framework`", "`rival`", "same id"],
    );
    assert_eq!(registry.factories().len(), count);
}

#[test]
fn a_declaration_that_cannot_work_is_refused() {
    #[derive(Configurable)]
    struct Flawed {
        bias: f32,
        #[param(flatten)]
        shadow: Shadow,
        #[param(min = 1.0)]
        gain: Input<f32>,
        #[param(max = 1.0)]
        inner: Shadow,
    }
    let added = Registry::new().add_factory(BlockFactory::builder::<Flawed>("flawed").build());
    assert_says(
        added,
        &[
            "`bias` is declared twice",
            "`gain` of the block type `flawed`",
            "a nested struct takes only",
        ],
    );
}

#[test]
fn one_form_of_a_generic_block_is_added_by_hand() {
    #[derive(Configurable)]
    #[block(name = "holder")]
    struct Holder<T> {
        held: T,
    }
    let mut registry = Registry::linked().unwrap();
    assert!(registry.factory("holder").is_err());
    registry.add::<Holder<Color>>().unwrap();
    assert_eq!(registry.create("holder").unwrap().get("held").unwrap(), Color::BLACK.into());
}

#[test]
fn a_node_is_created_with_or_without_its_dependencies() {
    let mut scene = Scene::new(Registry::new());
    let whole = scene.add("whole", scene.registry().create("node").unwrap()).unwrap();
    let bare = scene.add("bare", scene.registry().create_bare("node").unwrap()).unwrap();
    let types = |scene: &Scene, id| -> Vec<String> {
        scene
            .dependencies(id)
            .unwrap()
            .map(|id| scene.block(id).unwrap().factory().name().into())
            .collect()
    };
    assert_eq!(types(&scene, whole), ["material", "transform", "block_vector"]);
    assert!(types(&scene, bare).is_empty());

    assert_eq!(scene.get(bare, "transform.scale").unwrap(), Vec3::ONE.into());
    assert!(scene.set(bare, "transform.scale", "big").is_err() && types(&scene, bare).is_empty());
    scene.push(bare, "children", "whole").unwrap();
    assert_eq!(types(&scene, bare), ["block_vector"]);
    assert!(scene.is_held(whole).unwrap());
}
