//! An unsaved edit follows its block when the file is rearranged, or gives way with a message.

use serde_json::json;

use crate::desk::{Desk, at};

const CLOUDS: &str = "{ type = 'clouds', scale = 1 }";
const WIDE: &str = "{ type = 'clouds', scale = 2 }";
const WIDER: &str = "{ type = 'clouds', scale = 3 }";
const WIDEST: &str = "{ type = 'clouds', scale = 4 }";
const MARBLE: &str = "{ type = 'marble' }";

fn mixer(inputs: &[&str]) -> String {
    let weights = vec!["1"; inputs.len()].join(", ");
    let inputs = inputs.join(",\n");
    format!(
        "format = 1\n[blocks.mix]\ntype = 'mixer'\ninputweight = [{weights}]\ninput = [\n{inputs}\n]\n"
    )
}

/// Sets the seed of the first of `old`, and checks which of `new` has it once they are on disk.
#[track_caller]
fn check(old: &[&str], new: &[&str], seeded: Option<usize>) {
    let mut desk = Desk::new(&mixer(old));
    desk.set("mix.input.0.seed", json!(7));
    desk.reload(&mixer(new));
    let mut expected: Vec<_> = new.iter().map(|input| input.to_string()).collect();
    match seeded {
        Some(index) => expected[index] = expected[index].replace(" }", ", seed = 7 }"),
        None => assert!(desk.first("dropped").contains("mix.input.0.seed = 7")),
    }
    assert_eq!(desk.save(), mixer(&expected.iter().map(|it| &**it).collect::<Vec<_>>()));
}

#[test]
fn an_edit_follows_an_element_that_has_moved() {
    check(&[CLOUDS, MARBLE], &[MARBLE, CLOUDS], Some(1));
    check(&[CLOUDS, WIDE], &[WIDE, CLOUDS], Some(1));
    check(&[CLOUDS], &[WIDE, MARBLE, CLOUDS], Some(2));
}

#[test]
fn and_one_that_has_changed_if_no_other_can_be_meant() {
    check(&[CLOUDS, MARBLE], &[MARBLE, WIDE], Some(1));
    check(&[CLOUDS, WIDE], &[WIDER, WIDE], Some(0));
    check(&[CLOUDS, CLOUDS], &[CLOUDS, WIDE], Some(0));
}

#[test]
fn otherwise_it_gives_way() {
    check(&[CLOUDS, MARBLE], &[MARBLE], None);
    check(&[CLOUDS], &[MARBLE], None);
    check(&[CLOUDS, WIDE], &[WIDE], None);
    check(&[CLOUDS, WIDE], &[WIDEST, WIDER], None);
}

#[test]
fn a_weight_gives_way_when_its_input_has_moved() {
    let mut desk = Desk::new(&mixer(&[CLOUDS, MARBLE]));
    desk.set("mix.inputweight.0", json!(7));
    desk.reload(&mixer(&[WIDE, MARBLE]));
    assert_eq!(desk.values("mix.inputweight"), json!([7.0, 1.0]));
    desk.reload(&mixer(&[MARBLE, WIDE]));
    assert_eq!(desk.values("mix.inputweight"), json!([1.0, 1.0]));
    assert!(desk.first("dropped").contains("`input` has moved"));
}

#[test]
fn an_edit_gives_way_when_its_block_has_another_type() {
    let scene = |type_name| format!("format = 1\nblocks.veins.type = '{type_name}'\n");
    let mut desk = Desk::new(&scene("clouds"));
    desk.set("veins.seed", json!(7));
    desk.reload(&scene("marble"));
    assert!(desk.first("dropped").contains("is now a `marble`"));
    assert_eq!(desk.save(), scene("marble"));
}

#[test]
fn an_edit_follows_an_unnamed_block_at_the_top_level() {
    let lamps = |heights: [i32; 2]| {
        let lamp = |at: usize| {
            format!("[blocks.'@{at}']\ntype = 'point_light'\nposition = [0, {}, 0]\n", heights[at])
        };
        format!("format = 1\n{}{}", lamp(0), lamp(1))
    };
    let mut desk = Desk::new(&lamps([1, 2]));
    desk.set("@0.power", json!(7));
    desk.reload(&lamps([2, 1]));
    assert_eq!(desk.save(), lamps([2, 1]) + "power = 7.0\n");
}

#[test]
fn an_edit_from_a_page_that_is_behind_does_not_reach_another_block() {
    let mut desk = Desk::new(&mixer(&[CLOUDS, MARBLE, WIDE]));
    let moves: [fn(&mut Desk); 3] = [
        |desk| desk.reload(&mixer(&[MARBLE, CLOUDS, WIDE])),
        |desk| desk.act("remove", "mix.input.0"),
        |desk| _ = desk.run("undo"),
    ];
    for move_blocks in moves {
        let layout = desk.page("mix")["layout"].clone();
        move_blocks(&mut desk);
        let edit =
            json!({ "at": at("mix.input.0.seed"), "to": { "constant": 7 }, "layout": layout });
        assert!(desk.try_call("set", edit).unwrap_err().contains("have moved"));
    }
}
