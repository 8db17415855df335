//! Blocks as an outside crate would write them.

use scene_core::prelude::*;
use scene_core::{AnyRole, ErrorKind, Material};

use crate::object_blocks::{assert_near, assert_refused, holding, names, scene, try_view, view};

/// Gives u.
#[derive(Configurable)]
#[block(name = "along_u", role = Shader<f32>)]
struct AlongU {
    /// Is added.
    offset: f32,
    /// Takes the square root.
    root: bool,
}

impl Shader<f32> for AlongU {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        let value = state.uv().x + self.offset;
        Ok(if self.root { value.sqrt() } else { value })
    }
}

/// Places copy k at x = k + time, in the given order.
#[derive(Configurable)]
#[block(name = "conveyor", role = Duplicator)]
struct Conveyor {
    /// What is placed.
    #[param(holds)]
    object: Ref<AnyRole>,
    /// The copies. Their order is reversed from 1 s on.
    keys: Vec<u32>,
    /// What all are made of.
    material: Option<Ref<Material>>,
}

impl Duplicator for Conveyor {
    fn generate(&self, out: &mut Duplicates) -> Result<()> {
        let mut keys = self.keys.clone();
        assert!(!keys.is_empty(), "the belt is bare");
        if out.time() >= 1.0 {
            keys.reverse();
        }
        for key in keys {
            let step = Transform::from_translation(Vec3::X * (key as f32 + out.time() as f32));
            let placement = Placement::new(key.into()).with_transform(step);
            let placement = self.material.iter().cloned().fold(placement, Placement::with_material);
            out.place(self.object.instance(), placement)?;
        }
        Ok(())
    }
}

/// Places another scene, or itself without end.
#[derive(Configurable)]
#[block(name = "inset", role = Duplicator)]
struct Inset {
    /// The scene. Left out, it is one that holds this block type again.
    text: Option<String>,
    /// What `paint` is replaced by.
    paint: Option<Ref<Material>>,
}

impl Duplicator for Inset {
    fn generate(&self, out: &mut Duplicates) -> Result<()> {
        if let Some(paint) = &self.paint {
            out.replace_material("paint", paint)?;
        }
        let text = self.text.clone().unwrap_or_else(|| holding("{ type = 'inset' }"));
        out.place_scene(&scene(&text).snapshot()?, Placement::new(0))
    }
}

/// Has no shape to give.
#[derive(Configurable)]
#[block(name = "unfinished", role = Geometry)]
struct Unfinished {}

impl Geometry for Unfinished {
    fn shape(&self) -> Result<Shape> {
        panic!("no shape yet")
    }
}

fn conveyor(params: &str) -> String {
    let object = holding(&format!("{{ type = 'conveyor', object = 'crate', {params} }}"));
    format!(
        "[settings]\nfps = 1\nshutter = 1\n{object}
        [blocks.crate]\ntype = 'node'\nobject.type = 'cube'\nmaterial = 'wood'
        [blocks.wood]\ntype = 'material'\n[blocks.steel]\ntype = 'material'"
    )
}

#[test]
fn copies_are_matched_by_key_although_their_order_changes_in_mid_shutter() {
    let view = view(&conveyor("keys = [7, 2]"), 0.5);
    assert_eq!(names(&view), ["it[2]/crate", "it[7]/crate"]);
    assert_near(view.holder(0).transform_at(1.0).translation(), [3.5, 0.0, 0.0], 1e-6);
    assert!(view.holder(0).is_animated());
    assert_eq!(view.at(3.0).unwrap().holder(1).id(), view.holder(1).id());
}

#[test]
fn a_placement_overrides_materials() {
    for (params, expected) in [("keys = [0]", "wood"), ("keys = [0], material = 'steel'", "steel")]
    {
        assert_eq!(
            view(&conveyor(params), 0.0).holder(0).material().unwrap().instance().name(),
            Some(expected)
        );
    }
}

#[test]
fn a_placed_scene_is_animated_and_repainted() {
    let text = r#"
        [blocks.gold]
        type = 'material'
        [blocks.it]
        type = 'node'
        transform.translate = [0, 5, 0]
        object.type = 'inset'
        object.paint = 'gold'
        object.text = """
            blocks.paint.type = 'material'
            blocks.rubber.type = 'material'
            blocks.tyre = { type = 'node', object.type = 'torus', material = 'rubber' }
            [blocks.body]
            type = 'node'
            object.type = 'cube'
            material = 'paint'
            transform.translate = { type = 'keyframes', times = [0, 4], values = [[0, 0, 0], [8, 0, 0]] }
        """"#;
    let view = view(text, 1.0);
    assert_eq!(names(&view), ["it[0]/body", "it[0]/tyre"]);
    let materials = view.materials().iter().map(|material| material.instance().name().unwrap());
    assert_eq!(Vec::from_iter(materials), ["gold", "rubber"]);
    assert_near(view.holder(0).transform().translation(), [2.0, 5.0, 0.0], 1e-6);
    assert_eq!(Vec::from_iter(view.holders().map(|holder| holder.is_animated())), [true, false]);
}

#[test]
fn mistakes_and_panics_name_their_block() {
    assert_refused(&conveyor("keys = [4, 1, 4]"), "`conveyor`: two copies have the key 4");
    assert_refused(&conveyor("keys = []"), "`conveyor`: panicked: the belt is bare");
    assert_refused(&holding("{ type = 'unfinished' }"), "`unfinished`: panicked: no shape yet");
    assert_refused(
        &holding("{ type = 'group', items = [{ type = 'material' }] }"),
        "is no node, geometry",
    );
}

#[test]
fn a_scene_that_places_itself_meets_the_nesting_limit() {
    assert_eq!(try_view(&holding("{ type = 'inset' }"), 0.0).unwrap_err().kind(), ErrorKind::Limit);
}
