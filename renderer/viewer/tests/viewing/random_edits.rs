//! After any edits, the saved file opens as the scene on show, and undoing them gives the old file.

use serde_json::{Value as Json, json};

use crate::desk::Desk;

/// The same kinds of block, written in each way that TOML allows.
const SCENE: &str = r##"# c0
format = 1
settings = { width = 2, height = 2, samples = 1 }

[blocks]
veins.type = "marble" # c1
"the mix" = { type = "mixer", input = ["veins", "#ff8000", 0.5, "@1"], inputweight = [1, 1, 1, 1] }

[blocks.rig]
children = ["ball", { type = "node", transform.scale = 2 }] # c2
type = 'node'

[blocks.ball] # c3
type = "node"
transform.translate = [0, 0, -5]
object.type = "cube"
# c4
transform.scale = 2

[blocks.ball.material.surface]
type = "show_edges" # c5
edgecolor = "@1"

[blocks."@1"]
type = "clouds"

[blocks.ball.material.surface.incolor]
type = "mixer"
inputweight = [
    0.5 # c6
    , 0.5
]

[[blocks.ball.material.surface.incolor.input]]
type = "checker"

[[blocks.ball.material.surface.incolor.input]] # c7
type = "wood"

[blocks."@2"]
type = "point_light"
power = 3 # c8

[blocks."@3"]
type = "node"
object.type = "perspective_camera"
children = [{ type = "node", object = { type = "sphere", segments = 3 }, material.surface = "@1" }]

[blocks.kit]
type = "kit"
top.weight = 0.5 # c9
mode = "power"
grid = [[1, 2], []]
named = { a = { color = { type = "stack", layers = [{ weight = 2 }] } }, "b.c" = {} }

[[blocks.kit.layers]] # c10
color = "veins"

[[blocks.kit.layers]]
weight = 0.25
"##;

struct Random(u64);

impl Random {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % count
    }

    fn one_of<'a>(&mut self, choices: &'a [Json]) -> &'a Json {
        choices.get(self.below(choices.len().max(1))).unwrap_or(&Json::Null)
    }
}

fn elements(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

/// Every value at or below `block`, and the parameters that hold them.
fn survey(desk: &Desk, block: &Json, values: &mut Vec<String>, params: &mut Vec<Json>) {
    let page = desk.call("properties", json!({ "at": block }));
    values.push(format!("{block} is {}", page["type"]));
    survey_rows(desk, &page, values, params);
}

fn survey_rows(desk: &Desk, owner: &Json, values: &mut Vec<String>, params: &mut Vec<Json>) {
    for param in elements(&owner["params"]) {
        params.push(param.clone());
        for entry in elements(&param["entries"]) {
            let link = &entry["link"];
            if link["isImplied"] == true {
                params.extend_from_slice(elements(&link["params"]));
            } else if link.is_object() && link["name"].is_null() {
                survey(desk, &link["address"], values, params);
            } else {
                values.push(format!("{} = {} {}", entry["address"], entry["value"], link["name"]));
                survey_rows(desk, entry, values, params);
            }
        }
    }
}

fn survey_all(desk: &Desk) -> (Vec<String>, Vec<Json>) {
    let (mut values, mut params) = (Vec::new(), Vec::new());
    let rows = desk.call("outline", json!({ "filter": "" }));
    let roots = elements(&rows["rows"]).iter().map(|row| &row["address"]);
    for root in roots.filter(|it| it["path"] == json!([]) && it["root"] != "settings") {
        survey(desk, root, &mut values, &mut params);
    }
    (values, params)
}

fn random_operation(desk: &Desk, params: &[Json], random: &mut Random) -> Json {
    let rows = desk.call("outline", json!({ "filter": "" }))["rows"].take();
    let entries = || params.iter().flat_map(|param| elements(&param["entries"]));
    let wired = Vec::from_iter(entries().filter(|it| it["link"]["users"].is_u64()).cloned());
    let inputs = Vec::from_iter(entries().filter(|it| it["value"].is_array()).cloned());
    let [row, other] = [(); 2].map(|()| &random.one_of(&elements(&rows)[1..])["address"]);
    let (wire, input) = (random.one_of(&wired), &random.one_of(&inputs)["address"]);
    let at = if random.below(2) == 0 || wire.is_null() { row } else { &wire["link"]["address"] };
    let name = ["veins", "ball", "x y", "a.b", "kit"][random.below(5)];
    let (sort, kind) =
        [("shape", "cube"), ("light", "point_light"), ("material", "diffuse")][random.below(3)];
    match random.below(12) {
        0..=2 => json!({ "do": "rename", "at": at, "name": name }),
        3 | 4 => json!({ "do": "delete", "at": at }),
        5 => json!({ "do": "duplicate", "at": at }),
        6 => {
            json!({ "do": "reparent", "at": row, "parent": (random.below(3) > 0).then_some(other) })
        }
        7 => json!({ "do": "transform", "at": row, "by": { "scale": [1, 2, 1] } }),
        8 => json!({ "do": "add", "what": { "sort": sort, "type": kind }, "to": row }),
        9 if !wire.is_null() => json!({ "do": "unshare", "at": wire["address"] }),
        10 if !wire.is_null() => {
            json!({ "do": "wire", "from": { "at": wire["link"]["address"] }, "off": wire["address"] })
        }
        _ => json!({ "do": "wire", "from": { "at": at }, "to": input }),
    }
}

fn random_call(desk: &Desk, random: &mut Random) -> (&'static str, Json) {
    let params = survey_all(desk).1;
    if random.below(5) < 2 {
        desk.frame();
        return ("operate", json!({ "operation": random_operation(desk, &params, random) }));
    }
    // Most parameters are at their defaults, and those that are in the file are the harder ones.
    let mut draws = [(); 4].map(|()| random.one_of(&params));
    draws.sort_by_key(|param| param["isSet"] != true);
    let (param, entry) = (draws[0], random.one_of(elements(&draws[0]["entries"])));
    let number = (1 + random.below(4)) as f64 / 4.0;
    let to = match param["kind"].as_str().unwrap() {
        _ if param["isInput"] == true && random.below(2) == 0 => {
            let offers = desk.call("candidates", json!({ "at": param["address"] }));
            let offer = random.one_of(elements(&offers));
            let is_new = offer["name"].is_null();
            if is_new { json!({ "new": offer["type"] }) } else { json!({ "block": offer["name"] }) }
        }
        "color" | "vector" | "point" => json!({ "constant": [number, number, random.below(2)] }),
        "choice" => json!({ "constant": random.one_of(elements(&param["choices"]))["name"] }),
        "struct" | "map" | "list" => json!("fresh"),
        "bool" => json!({ "constant": number > 0.5 }),
        "int" => json!({ "constant": 3 + random.below(3) }),
        _ => json!({ "constant": number }),
    };
    match random.below(10) {
        3.. if param["kind"] == "map" && entry.is_object() => {
            let (mut at, key) =
                (entry["address"].clone(), ["a", "new", "\"x y\""][random.below(3)]);
            at["path"].as_array_mut().unwrap().push(json!([key, null]));
            ("set", json!({ "at": at, "to": "fresh" }))
        }
        0 => ("undo", json!({})),
        1 => ("redo", json!({})),
        2 => ("reset", json!({ "at": param["address"] })),
        3 | 4 if param["isList"] == true && entry.is_object() => {
            ("remove", json!({ "at": entry["address"] }))
        }
        choice if entry.is_null() || choice < 7 && param["isList"] == true => {
            ("push", json!({ "at": param["address"], "to": to }))
        }
        _ => ("set", json!({ "at": entry["address"], "to": to })),
    }
}

/// Makes random calls, and gives the list of them. What leaves the scene with an error is undone.
fn edit_at_random(desk: &Desk, random: &mut Random, count: usize) -> String {
    let mut calls = String::new();
    for _ in 0..count {
        let (name, mut values) = random_call(desk, random);
        if desk.try_call(name, values.clone()).is_err() {
            continue;
        }
        calls += &format!("{name} {values}\n");
        // A mixer has a weight for each input.
        let list = values["at"]["path"].as_array_mut().and_then(|path| path.last_mut());
        if let ("push" | "remove", Some(list)) = (name, list) {
            list[0] = if list[0] == "input" { "inputweight" } else { "input" }.into();
            values.get_mut("to").into_iter().for_each(|to| *to = json!({ "constant": 0.5 }));
            _ = desk.try_call(name, values);
        }
        // A file with no camera is framed as it opens.
        let cannot_render = || {
            desk.frame().header["error"].as_str().is_some_and(|it| !it.contains("has no camera"))
        };
        while desk.state()["errors"] != json!([]) || cannot_render() {
            assert!(desk.refusal_to_save().contains("has an error"));
            desk.run("undo");
            calls += "undo\n";
        }
    }
    calls
}

#[track_caller]
fn assert_same(shown: &[String], other: &Desk) {
    // The unnamed blocks of the top level have no order.
    let [shown, other] = [shown, &survey_all(other).0].map(|values| {
        let unnumbered = |value: &String| {
            (0..9).fold(value.clone(), |it, number| it.replace(&format!("@{number}"), "@"))
        };
        let mut values: Vec<_> = values.iter().map(unnumbered).collect();
        values.sort();
        values
    });
    assert_eq!(shown.iter().zip(&other).find(|(a, b)| a != b), None);
    assert_eq!(shown.len(), other.len());
}

#[test]
fn what_is_saved_is_what_is_shown() {
    for seed in 0..40 {
        let desk = Desk::new(SCENE);
        let original = survey_all(&desk).0;
        println!("seed {seed}:\n{}", edit_at_random(&desk, &mut Random(seed), 14));
        let saved = desk.save();
        println!("{saved}");
        assert_same(&survey_all(&desk).0, &Desk::new(&saved));
        assert!((0..=10).all(|number| saved.contains(&format!("# c{number}"))));
        desk.undo_all();
        assert_eq!((desk.save(), survey_all(&desk).0), (SCENE.to_owned(), original));
    }
}

#[test]
fn what_is_restored_is_what_was_shown() {
    for seed in 40..52 {
        let (desk, mut random) = (Desk::new(SCENE), Random(seed));
        println!("seed {seed}:\n{}", edit_at_random(&desk, &mut random, 5));
        desk.save();
        // Undoing what has been saved is an unsaved edit too.
        (0..seed % 3).for_each(|_| _ = desk.try_call("undo", json!({})));
        println!("then:\n{}", edit_at_random(&desk, &mut random, 6));
        let (shown, is_saved) = (survey_all(&desk).0, desk.state()["isSaved"] == true);
        let desk = desk.restart();
        if !is_saved {
            desk.restore();
        }
        assert_eq!(desk.state()["dropped"], json!([]));
        assert_same(&shown, &desk);
        assert_same(&shown, &Desk::new(&desk.save()));
    }
}
