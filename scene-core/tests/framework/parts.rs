//! Fields that have parts or a conversion: in plain structs, in blocks and in files.

use std::time::Duration;

use scene_core::prelude::*;
use scene_core::{ErrorKind, Head, describe};
use serde_json::{Value as Json, json};

use crate::shapes::*;
use crate::support::*;

fn power(exponent: f32) -> Value {
    Value::table([("type", "power".into()), ("exponent", exponent.into())])
}

/// The same calls on a struct and on a block.
enum Subject {
    Plain(Box<Shapes>),
    Block(Box<Scene>, BlockId),
}

macro_rules! call {
    ($subject:expr, $method:ident($($argument:expr),*)) => {
        match &mut $subject {
            Subject::Plain(plain) => plain.$method($($argument),*),
            Subject::Block(scene, id) => scene.$method(*id, $($argument),*),
        }
    };
}

fn subjects() -> [Subject; 2] {
    let scene = scene("blocks.it.type = 'shapes'");
    let id = scene.find("it").unwrap();
    [Subject::Plain(Box::new(Shapes::with_defaults())), Subject::Block(Box::new(scene), id)]
}

#[test]
fn a_path_reaches_every_part() {
    for mut it in subjects() {
        call!(it, push("layers", Value::table([("amount", 0.5.into())]))).unwrap();
        call!(it, push("layers", Value::table([]))).unwrap();
        call!(it, push("grid", [1])).unwrap();
        call!(it, push("grid.0", 2)).unwrap();
        call!(it, push("series.new", 2)).unwrap();
        call!(it, set("response", "power")).unwrap();
        for (path, value) in [
            ("layers.1.weight", Value::from(0.25)),
            ("layers.0.shadow.soft", true.into()),
            ("top.color", Color::WHITE.into()),
            ("response.exponent", 3.0.into()),
            ("corners.2", 9.0.into()),
            ("named.\"a.b\".weight", 2.0.into()),
            ("switches.b", true.into()),
            ("extras.none", true.into()),
            ("timeout", Duration::from_millis(1500).into()),
            ("listen", "[::1]:80".into()),
        ] {
            call!(it, set(path, value.clone())).unwrap();
            assert_eq!(call!(it, get(path)).unwrap(), value, "{path}");
        }
        for (path, value) in [
            ("layers.0.weight", Value::from(0.5)),
            ("layers.1.shadow.bias", 0.25.into()),
            ("top.weight", 1.0.into()),
            ("halo.bias", 4.0.into()),
            ("response", power(3.0)),
            ("corners", [1.0, 2.0, 9.0, 4.0].into()),
            ("grid", [[1, 2]].into()),
            ("series.new", [2.0].into()),
            ("switches.a", true.into()),
            ("exposure", 1.0.into()),
        ] {
            assert_eq!(call!(it, get(path)).unwrap(), value, "{path}");
        }
        call!(it, reset("layers.0.weight")).unwrap();
        call!(it, reset("switches.a")).unwrap();
        call!(it, clear("named")).unwrap();
        call!(it, set("response.type", "none")).unwrap();
        call!(it, reset("top")).unwrap();
        call!(it, reset("top.weight")).unwrap();
        for (path, value) in [
            ("layers.0.weight", Value::from(1.0)),
            ("switches", Value::table([("b", true.into())])),
            ("named", Value::table([])),
            ("response", "linear".into()),
            ("top", Value::None),
        ] {
            assert_eq!(call!(it, get(path)).unwrap(), value, "{path}");
        }
    }
}

#[test]
fn a_refusal_names_the_part_and_changes_nothing() {
    for mut it in subjects() {
        call!(it, push("layers", Value::table([]))).unwrap();
        call!(it, set("times", [1, 2])).unwrap();
        let all = |it: &mut Subject| {
            Vec::from_iter(Shapes::params().iter().map(|row| call!(*it, get(row.name())).unwrap()))
        };
        let before = all(&mut it);
        let twice = Value::table([("weight", 1.into()), ("amount", 1.into())]);
        for (path, value, expected) in [
            ("layers.0.weight", Value::from(-1), &["`layers.0.weight`", "at least 0"][..]),
            ("layers.0.wieght", 1.into(), &["`layers.0`", "did you mean `weight`?"]),
            ("layers.1.weight", 1.into(), &["has no element 1: the list has 1"]),
            ("layers.first", 1.into(), &["`first` is no index"]),
            ("layers.0", 1.into(), &["expected a table"]),
            ("layers.0", twice, &["`layers.0.weight`", "given again"]),
            ("layers.0.shadow", Value::table([]), &["one by one, as `shadow.bias`"]),
            ("top.weight", (-1).into(), &["`top.weight`"]),
            ("named.a.weight", (-1).into(), &["`named.a.weight`"]),
            ("switches.a.org", true.into(), &["needs quotes: `\"a.org\"`"]),
            ("switches.\"a", true.into(), &["expected a key in quotes"]),
            ("response", "powr".into(), &["did you mean `power`?"]),
            ("response", power(-1.0), &["`response.exponent`", "at least 0"]),
            ("response", Value::table([("exponent", 1.into())]), &["has no `type`"]),
            ("response.exponent", 1.into(), &["set it to `power` first"]),
            ("corners", [1, 2, 3].into(), &["expected a list of 4, found a list of 3"]),
            ("corners.0", (-1).into(), &["at least 0"]),
            ("exposure", 5.into(), &["expected -8 to 4"]),
            ("brackets", [9].into(), &["expected -8 to 8"]),
            ("timeout", (-1).into(), &["at least 0"]),
            ("timeout", 1e30.into(), &["no duration is so long"]),
            ("hosts", ["::1", "here"].into(), &["`hosts`", "\"here\": invalid IP address"]),
            ("word", "a b".into(), &["more than letters"]),
            ("counts", [1, 0].into(), &["cannot take the int 0"]),
            ("even", 3.into(), &["`even`", "must be even"]),
            ("times.0", 3.into(), &["`times`", "must rise"]),
        ] {
            assert_says(call!(it, set(path, value)), expected);
        }
        assert_says(call!(it, push("times", 0)), &["must rise"]);
        assert_says(call!(it, push("counts", 0)), &["the int 0"]);
        assert_says(call!(it, push("corners", 0)), &["always has 4 elements"]);
        assert_says(call!(it, reset("layers.0")), &["can only be set"]);
        assert_says(call!(it, get("switches.aa")), &["has no entry `aa`"]);
        assert_eq!(all(&mut it), before);
    }
}

const WRITTEN: &str = r#"
[blocks.it]
type = "shapes"
top.weight = 0.5
halo = { none = true }
response = { type = "table", rows = [[1, -2]], filter = "ewa" }
responses = ["none", { none = true }, { type = "gain", value = 0.1 }, { type = "shadowed", soft = true }]
named."a.b" = { shadow = { bias = 2 } }
extras = { "none" = true }
timeout = 0.25
hosts = ["10.0.0.1"]
uv = { type = "mean", a = [1, 2, 3], b = [1, 2, 3] }
on = { type = "probe" }

[[blocks.it.layers]]
color = "shared"
weight = { type = "drift", rate = 2 }
mask = "a.png"

[[blocks.it.layers]]
color = { type = "probe" }

[blocks.shared]
type = "probe"
"#;

#[test]
fn a_file_fills_the_struct_with_connections_and_controllers_inside() {
    let mut scene = scene(WRITTEN);
    let later = instance(&mut scene, "it").at(1.5).unwrap();
    let it: &Shapes = later.downcast().unwrap();
    assert_eq!((it.layers[0].weight, it.layers[1].weight), (3.0, 1.0));
    assert_eq!(it.layers[0].color.block().unwrap().name(), Some("shared"));
    assert_eq!((later.controllers("layers").len(), later.controllers("layers.1").len()), (1, 0));
    assert_eq!((it.top.as_ref().unwrap().weight, &it.halo), (0.5, &None));
    assert_eq!(
        format!("{:?} {:?}", it.response, it.responses),
        "Table { rows: [[1, -2]], filter: Elliptical } \
         [Some(Linear), None, Some(Gain(0.1)), Some(Shadowed(Shadow { bias: 0.25, soft: true }))]"
    );
    assert_eq!((it.named["a.b"].shadow.bias, it.extras.as_ref().unwrap()["none"]), (2.0, true));
    assert_eq!(
        (it.timeout, it.hosts[0].to_string()),
        (Duration::from_millis(250), "10.0.0.1".into())
    );
    let at = |u| Head::new(Point::ORIGIN, Vec3::Z, Vec2::new(u, 0.0));
    assert_eq!(
        [0.4, 0.6].map(|u| State::detached(at(u), |state| it.on.eval(state)).unwrap()),
        [false, true]
    );
    assert_eq!(it.uv.constant(), Some(Vec2::new(1.0, 2.0)));
    assert!(scene.named_files().list().unread.iter().any(|path| path.ends_with("a.png")));
    assert!(scene.to_graphviz().contains("layers.1.color"));
}

#[test]
fn text_sets_and_pushes_parts_and_what_is_replaced_is_freed() {
    let mut scene = scene(WRITTEN);
    let blocks = scene.block_count();
    scene.set_text("it.layers.1.color.behaviour=fail").unwrap();
    scene.set_text("it.layers.1.weight=0.2").unwrap();
    scene.push_text("it.layers={ color = { type = 'probe' } }").unwrap();
    scene.set_text("it.switches.\"a=b\"=true").unwrap();
    scene.set_text("it.response=power").unwrap();
    assert_eq!(
        (value(&scene, "it", "layers.1.weight"), scene.block_count()),
        (0.2f32.into(), blocks + 1)
    );
    assert_eq!(value(&scene, "it", "switches.\"a=b\""), true.into());
    assert_eq!(value(&scene, "it", "response.exponent"), 2.0.into());
    scene.set_text("it.layers.0.weight=1").unwrap();
    assert_eq!(scene.block_count(), blocks);
    scene.clear(scene.find("it").unwrap(), "layers").unwrap();
    assert_eq!((scene.block_count(), scene.unused().len()), (blocks - 2, 2));
}

#[test]
fn every_mistake_within_a_part_is_reported_at_its_place() {
    let error = parse(
        "[blocks.it]\ntype = 'shapes'\nlayers = [{ weight = -1 }, { colour = 1 }, 3]\n\
         response = { type = 'powr' }\ncorners = [1]\nhosts = ['::1', 'here']\ntimes = [2, 1]\nnamed.a.color = 'gone'",
    );
    let found = error.err().unwrap().into_each().map(|it| {
        (it.param().unwrap().to_owned(), it.place().unwrap().line(), it.place().unwrap().column())
    });
    let expected = [
        ("layers.0.weight", 4, 22),
        ("layers.1", 4, 30),
        ("layers.2", 4, 44),
        ("response", 5, 21),
        ("corners", 6, 11),
        ("hosts", 7, 17),
        ("times", 8, 9),
        ("named.a.color", 9, 17),
    ];
    assert_eq!(
        Vec::from_iter(found),
        expected.map(|(param, line, column)| (param.to_owned(), line, column))
    );
}

#[test]
fn a_check_sees_what_a_controller_gives() {
    let mut scene = scene(
        "[blocks.it]\ntype = 'shapes'\ntimes = [{ type = 'drift', rate = 1 }, 1]\neven = { type = 'drift', rate = 2 }",
    );
    let it = instance(&mut scene, "it");
    it.at(1.0).unwrap();
    assert_says(it.at(0.5), &["scene.toml:5:8", "must be even"]);
    assert_says(it.at(2.0), &["scene.toml:4:9", "must rise"]);
}

#[test]
fn references_within_parts_hold_must_be_set_and_make_no_cycle() {
    let mut scene =
        scene("[blocks]\nit = { type = 'bench', seats = [{ sitter = 'a' }, {}] }\na.type = 'link'");
    let (it, a) = (scene.find("it").unwrap(), scene.find("a").unwrap());
    assert!(scene.is_held(a).unwrap());
    assert_says(scene.snapshot(), &["scene.toml:3:32", "`seats.1.sitter`", "must be set"]);
    scene.set(it, "seats.0.sitter", link(&scene, 1)).unwrap();
    assert!(!scene.is_held(a).unwrap());
    assert_eq!(scene.set(it, "any", it).unwrap_err().kind(), ErrorKind::Cycle);
    assert_says(scene.set(it, "seats.1.sitter", "it"), &["`seats.1.sitter`", "found a `bench`"]);
}

#[test]
fn the_only_type_that_fits_a_reference_need_not_be_named() {
    let mut scene = scene("[blocks.it]\ntype = 'bench'\nseats = [{ sitter.tag = 4 }]\nlight = {}");
    scene.set_text("it.owner.tag=5").unwrap();
    assert_eq!(
        [value(&scene, "it", "seats.0.sitter.tag"), value(&scene, "it", "owner.tag")],
        [4.into(), 5.into()]
    );
    assert_eq!(value(&scene, "it", "light.behaviour"), "read_u".into());
    assert_says(parse("[blocks.it]\ntype = 'bench'\nany = {}"), &["has no `type`"]);
}

#[test]
fn the_hooks_of_structs_within_parts_run_in_order_and_are_undone() {
    let body = "[blocks.it]\ntype = 'bench'\nseats = [{ sitter.tag = 1, own.tag = 2 }]\nspare = { b.tag = 4, a.tag = 3 }";
    let mut scene = scene(body);
    events();
    scene.snapshot().unwrap();
    assert_eq!(events(), ["init 1", "init 2", "init 3", "init 4"]);
    scene.set_text("it.spare.b.refuses=true").unwrap();
    assert_says(scene.snapshot(), &["`spare.b.refuses`", "told to refuse"]);
    assert_eq!(events(), ["init 2", "init 3", "exit 3", "exit 2"]);
    drop(scene);
    assert_eq!(events(), ["exit 4", "exit 3", "exit 2", "exit 1"]);
}

#[test]
fn a_condition_holds_unless_the_values_rule_it_out() {
    #[derive(Configurable)]
    struct Inner {
        tint: Input<Color>,
        #[param(condition = tint > 0.1)]
        depth: f32,
    }
    #[derive(Configurable)]
    struct Outer {
        #[param(rename = "on")]
        is_on: bool,
        #[param(condition = is_on && (filter == "ewa" || !name), group = "Inner")]
        inner: Inner,
        filter: Filter,
        name: String,
    }
    let (params, depth) = (Outer::params(), Outer::params().named("inner.depth").unwrap());
    let condition = depth.condition().unwrap();
    assert_eq!(
        condition.to_string(),
        "on && filter == \"ewa\" && inner.tint > 0.1 || on && !name && inner.tint > 0.1"
    );
    assert_eq!(depth.group(), Some("Inner"));
    let link = Value::Link(empty_scene().settings());
    for (on, tint, filter, name, holds) in [
        (true, Value::from(Color::new(0.0, 0.2, 0.0)), "ewa", "a", true),
        (true, Color::grey(0.1).into(), "ewa", "a", false),
        (true, link.clone(), "nearest", "", true),
        (true, link.clone(), "nearest", "a", false),
        (false, link, "ewa", "", false),
    ] {
        let values = [on.into(), tint, 0.into(), filter.into(), name.into()];
        assert_eq!(
            condition.holds(params, |it| &values[params.position(it.name()).unwrap()]),
            holds,
            "{values:?}"
        );
    }
}

#[test]
fn what_the_compiler_cannot_see_is_refused_at_the_first_use() {
    macro_rules! refused {
        ($expected:literal, $($field:tt)*) => {{
            #[derive(Configurable)]
            struct Flawed { filter: Filter, $($field)* }
            assert_says(Flawed::with_defaults().set("filter", "ewa"), &[$expected]);
        }};
    }
    #[derive(Configurable)]
    struct Hen {
        eggs: Vec<Egg>,
    }
    #[derive(Configurable)]
    enum Egg {
        Empty,
        Fertile { chick: Option<Hen> },
    }
    refused!("contains itself", hen: Hen);
    refused!("contains itself", egg: Option<Egg>);
    refused!("`Option` of an `Option`", twice: Vec<Option<Option<f32>>>);
    refused!("holds no number", #[param(soft_max = 1)] layers: Vec<Layer>);
    refused!("cannot be asked of one of", #[param(condition = filter == "cubic")] size: f32);
    refused!("no parameter `shadow.size`", shadow: Shadow, #[param(condition = shadow.size > 0)] size: f32);
    refused!("a nested struct takes only", #[param(label = "Shadow")] shadow: Shadow);
}

#[test]
fn json_the_listing_and_the_schema_tell_of_parts_and_pages() {
    let registry = Registry::linked().unwrap();
    let json: Json =
        serde_json::from_str(&describe::json([registry.factory("shapes").unwrap()])).unwrap();
    let param = |name: &str| &json["types"][0]["params"][Shapes::params().position(name).unwrap()];
    for (name, pointer, expected) in [
        ("layers", "/kind", json!("struct")),
        ("layers", "/list", json!(true)),
        ("layers", "/params/1/soft_max", json!(1.0)),
        ("halo", "/default", json!({ "bias": 4.0, "soft": true })),
        ("response", "/group", json!("Finish")),
        ("response", "/choices/1", json!("power")),
        ("response", "/variants/0/aliases", json!(["none"])),
        ("response", "/variants/1/doc", json!("Raises it to a power.")),
        ("response", "/variants/1/params/0/default", json!(2.0)),
        ("exposure", "/doc", json!("Each stop doubles it.")),
        ("exposure", "/unit", json!("stops")),
        (
            "exposure",
            "/condition/any_of/0/0",
            json!({ "param": "response", "relation": "!=", "value": "linear" }),
        ),
        ("corners", "/length", json!(4)),
        ("series", "/element/kind", json!("double")),
        ("on", "/label", json!("Is on")),
        ("on", "/hidden", json!(true)),
        ("on", "/metadata", json!({ "ui:order": 3, "widget": "toggle" })),
        ("even", "/check", json!(true)),
        ("timeout", "/label", json!("Timeout")),
    ] {
        assert_eq!(param(name).pointer(pointer), Some(&expected), "{name}{pointer}");
    }
    let listing = describe::listing(Shapes::params());
    for line in [
        "\nFinish\n  response: choice, default \"linear\"\n      - linear, also called none: Leaves it as it is.\n",
        "\n          exponent: float, default 2.0, at least 0\n",
        "\n      weight: float, default 1.0, at least 0, usually at most 1, also called amount\n",
        "used if response != \"linear\" || top",
    ] {
        assert!(listing.contains(line), "{line:?} is not in:\n{listing}");
    }
    assert!(!listing.contains("  on:"));
    let schema: Json = serde_json::from_str(&describe::json_schema(&registry)).unwrap();
    let weight = "/definitions/type.shapes/properties/layers/anyOf/0/items/anyOf/0/properties/amount/anyOf/0/minimum";
    assert_eq!(schema.pointer(weight), Some(&json!(0.0)));
}

#[test]
fn a_name_is_suggested_only_if_it_is_near() {
    let help = |name| Everything::params().named(name).unwrap_err().help().map(str::to_owned);
    for (name, nearest) in [
        ("Power", "power"),
        ("colour", "color"),
        ("swtich", "switch"),
        ("dir", "direction"),
        ("base_color", "color"),
        ("bias", "shadow.bias"),
        ("shadw.bias", "shadow.bias"),
        ("layer.0.color", "layers"),
    ] {
        assert_eq!(help(name), Some(format!("did you mean `{nearest}`?")));
    }
    for name in ["temperature", "sphere", "size", "abc", "x", "", "height", "support"] {
        assert_eq!(help(name), None, "{name}");
    }
}
