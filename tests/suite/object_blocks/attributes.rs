//! What copies, nodes and curves are given in bulk.

use scene_core::prelude::*;

use super::{assert_near, assert_refused, holding, shape, view};

const STILL: &str = "1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1";
const TURNED_AND_MOVED: &str = "0, -1, 0, 4, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1";

fn copies(values: &str) -> String {
    holding(&format!("{{ type = 'instances', object.type = 'cube', {values} }}"))
}

#[test]
fn a_copy_turns_between_its_matrices() {
    let text = copies(&format!("times = [0, 2], matrices = [{STILL}, {TURNED_AND_MOVED}]"));
    let tip = |seconds| view(&text, seconds).holder(0).transform().point(Point::new(1.0, 0.0, 0.0));
    let half = 0.5f32.sqrt();
    assert_near(tip(1.0).to_vec(), [2.0 + half, half, 0.0], 1e-5);
    assert_near(tip(5.0).to_vec(), [4.0, 1.0, 0.0], 1e-5);
}

#[test]
fn matrices_that_do_not_fit_are_refused() {
    assert_refused(
        &copies(&format!("times = [0, 1], matrices = [{STILL}]")),
        "not 32 for each copy",
    );
    assert_refused(&copies(&format!("times = [1, 0], matrices = [{STILL}, {STILL}]")), "must rise");
    let table = "{ type = 'data_table', name = 'age', floats = [1, 2] }";
    assert_refused(&copies(&format!("matrices = [{STILL}], tables = [{table}]")), "tables");
}

#[test]
fn an_attribute_of_a_copy_comes_before_that_of_its_node() {
    let table = "{ type = 'data_table', name = 'age', floats = [1, 2] }";
    let text = copies(&format!("matrices = [{STILL}, {STILL}], tables = [{table}]"));
    let view = view(&(text + "attributes = { age = 9, tint = [1, 2, 3] }"), 0.0);
    let read = |name| view.holder(1).attribute(name).map(|it| it.to_vec());
    assert_eq!(
        [read("age"), read("tint"), read("x")],
        [Some(vec![2.0]), Some(vec![1.0, 2.0, 3.0]), None]
    );
}

#[test]
fn a_smooth_curve_carries_its_attributes_along() {
    let Shape::Curves(curves) = shape(
        "{ type = 'curves', points = [[0, 0, 0], [0, 1, 0]], basis = 'catmull_rom', steps = 2,
           uvs = [[0, 0], [1, 4]], tables = [{ type = 'data_table', name = 'age', floats = [2, 4] }] }",
    ) else {
        panic!("they are no curves")
    };
    assert_eq!(curves.uvs().unwrap()[1], Vec2::new(0.5, 2.0));
    let ages = curves.attributes().find(|it| it.0 == "age").unwrap().1;
    assert_eq!(ages.as_floats().unwrap(), [2.0, 3.0, 4.0]);
}
