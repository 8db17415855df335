//! Scenes that were saved with an earlier version of a type.

use scene_core::prelude::*;
use scene_core::{BlockFactory, Source};

use crate::support::*;

/// The type as it was first released.
mod first {
    use scene_core::prelude::*;

    #[derive(Configurable)]
    pub enum Finish {
        Matte,
        Shiny,
    }

    #[derive(Configurable)]
    pub struct Stripe {
        pub size: f32,
    }

    #[derive(Configurable)]
    pub struct Bead {
        #[param(default = 1.0, unit = "cm")]
        pub radius: f32,
        pub segments: u32,
        pub finish: Finish,
        pub stripes: Vec<Stripe>,
        pub shadow: crate::support::Shadow,
        pub next: Option<Ref<scene_core::AnyRole>>,
    }
}

#[derive(Configurable, Debug, PartialEq)]
enum Finish {
    Matte,
    Gloss,
}

#[derive(Configurable, Debug, PartialEq)]
struct Stripe {
    width: f32,
}

/// Since then it has changed a unit, lost two parameters, and renamed a variant and a field.
#[derive(Configurable)]
#[block(name = "bead", version = 2, migrate = Self::migrate)]
struct Bead {
    #[param(default = 0.01, max = 1.0, unit = "m")]
    radius: f32,
    finish: Finish,
    stripes: Vec<Stripe>,
    softness: f32,
    next: Option<Ref<Bead>>,
}

impl Bead {
    fn migrate(stored: &mut Stored) -> Result<()> {
        assert!(stored.remove("segments") != Some(13.into()), "thirteen is unlucky");
        stored.convert_numbers("radius", |centimetres| centimetres / 100.0)?;
        stored.rename_variant("finish", "shiny", "gloss");
        stored.rename("shadow.bias", "softness");
        stored.for_each("stripes", |stripe| {
            stripe.rename("size", "width");
            Ok(())
        })
    }
}

fn saved_text(scene: &Scene) -> String {
    let folder = tempfile::tempdir().unwrap();
    scene.save(folder.path().join("scene.toml")).unwrap();
    std::fs::read_to_string(folder.path().join("scene.toml")).unwrap()
}

fn open(text: &str) -> (Scene, Vec<Warning>) {
    Scene::parse(Registry::linked().unwrap(), &Source::new("scene.toml", text)).unwrap()
}

#[test]
fn a_scene_that_version_one_saved_opens_with_todays_values_and_is_migrated_once() {
    let mut registry = Registry::new();
    registry.add_factory(BlockFactory::builder::<first::Bead>("bead").build()).unwrap();
    let written = "format = 1\n[blocks.it]\ntype = 'bead'\nradius = 50\nsegments = 8\nfinish = 'shiny'\n\
                   stripes = [{ size = 2 }]\nshadow.bias = 3\nnext = { type = 'bead', radius = 25 }";
    let mut text =
        saved_text(&Scene::parse(registry, &Source::new("old.toml", written)).unwrap().0);
    for _ in 0..2 {
        let (mut scene, warnings) = open(&text);
        let it = instance(&mut scene, "it");
        let bead: &Bead = it.downcast().unwrap();
        assert_eq!(
            (bead.radius, &bead.finish, &bead.stripes[..]),
            (0.5, &Finish::Gloss, &[Stripe { width: 2.0 }][..])
        );
        assert_eq!(
            (bead.softness, bead.next.as_ref().unwrap().radius, warnings.len()),
            (3.0, 0.25, 0)
        );
        text = saved_text(&scene);
        assert!(text.contains("version = 2") && !text.contains("segments"), "{text}");
    }
}

#[test]
fn each_file_has_its_own_versions_and_a_block_with_no_type_is_migrated_too() {
    let folder = tempfile::tempdir().unwrap();
    let old = "format = 1\ntypes.bead.version = 1\nblocks.old = { type = 'bead', radius = 50, next.radius = 25 }";
    std::fs::write(folder.path().join("old.toml"), old).unwrap();
    let main = "format = 1\ninclude = 'old.toml'\nblocks.new = { type = 'bead', radius = 0.75 }";
    let (scene, _) = Scene::parse(
        Registry::linked().unwrap(),
        &Source::new(folder.path().join("main.toml"), main),
    )
    .unwrap();
    let radii = [("old", "radius"), ("old", "next.radius"), ("new", "radius")]
        .map(|(name, path)| value(&scene, name, path));
    assert_eq!(radii, [0.5, 0.25, 0.75].map(Value::from));
}

#[test]
fn what_cannot_be_migrated_is_refused_at_its_place() {
    let old = |values: &str| {
        parse(&format!("types.bead.version = 1\n[blocks.it]\ntype = 'bead'\n{values}"))
    };
    assert_says(
        old("radius = { type = 'drift' }"),
        &["scene.toml:5:10", "`radius` of a `bead` from version 1", "not written here"],
    );
    assert_says(old("radius = 500"), &["scene.toml:5:10", "at most 1, found 5"]);
    assert_says(old("stripes = [{ size = true }]"), &["scene.toml:5:21", "`stripes.0.width`"]);
    assert_says(old("shadow.soft = true"), &["scene.toml:5:1", "no parameter `shadow`"]);
    assert_says(old("segments = 13"), &["thirteen is unlucky"]);
    let unversioned = parse("[blocks.it]\ntype = 'bead'\nsegments = 8");
    assert_says(unversioned, &["add `bead = { version = N }` under `[types]`"]);
}

#[test]
fn values_that_were_not_migrated_keep_their_version_when_they_are_saved() {
    let stale = "format = 1\ntypes = { everything.version = 2, bead.version = 7 }\n\
                 blocks = { old.type = 'everything', later = { type = 'bead', radius = 0.5 } }";
    let (mut scene, warnings) = open(stale);
    let versions = |scene: &Scene, names: &[&str]| {
        Vec::from_iter(
            names.iter().map(|name| scene.block(scene.find(name).unwrap()).unwrap().version()),
        )
    };
    let (again, warnings_again) = open(&saved_text(&scene));
    assert_eq!(
        (warnings.len(), warnings_again.len(), versions(&again, &["old", "later"])),
        (2, 2, vec![2, 7])
    );
    assert_eq!(value(&again, "later", "radius"), 0.5.into());

    scene.add("new", scene.registry().create("everything").unwrap()).unwrap();
    let text = saved_text(&scene);
    let (mixed, warnings) = open(&text);
    assert_eq!((versions(&mixed, &["old", "new"]), saved_text(&mixed)), (vec![2, 3], text));
    assert!(
        warnings.iter().any(|it| it.message().starts_with("`everything` was saved at version 2"))
    );
}
