//! Structs that are in no scene: text, TOML files, values filled by hand, and files that `init` reads.

use std::path::PathBuf;
use std::time::Duration;

use scene_core::Source;
use scene_core::prelude::*;

use crate::shapes::*;
use crate::support::*;

#[test]
fn text_is_read_as_its_parameter_needs() {
    let mut all = Everything::with_defaults();
    for (name, text, expected) in [
        ("power", " 2.5 ", Value::from(2.5)),
        ("count", "1_000", 1000.into()),
        ("switch", "Yes", true.into()),
        ("switch", "0", false.into()),
        ("text", "42", "42".into()),
        ("text", "{\"a\": [1]}", "{\"a\": [1]}".into()),
        ("text", "' a '", " a ".into()),
        ("text", "", "".into()),
        ("file", "a/b.png", PathBuf::from("a/b.png").into()),
        ("color", "#ffffff", Color::WHITE.into()),
        ("filter", "ewa", "ewa".into()),
        ("limit", "{ none = true }", Value::None),
        ("shadow.bias", "1", 1.0.into()),
        ("texts", "['a', 'b']", ["a", "b"].into()),
        ("texts.1", "c", "c".into()),
        (
            "matrix",
            "{ translate = [1, 2, 3] }",
            Transform::from_translation(Vec3::new(1.0, 2.0, 3.0)).into(),
        ),
    ] {
        all.set_text(name, text).unwrap();
        assert_eq!(all.get(name).unwrap(), expected, "{name}={text}");
    }
    all.push_text("switches", "on").unwrap();
    assert_eq!(all.switches, [true]);
    assert_says(all.set_text("power", "high"), &["`power`", "expected a number, found the string"]);
    assert_says(all.set_text("power", "101"), &["0 to 100"]);
    assert_says(all.set_text("switch", "maybe"), &["`true` or `false`"]);
    assert_says(all.set_text("texts", "a,b"), &["write `[...]` around it"]);
    assert_says(all.set_text("tint", "clouds"), &["`tint`", "there is no block `clouds`"]);
    assert_says(all.push_text("power", "1"), &["not a list"]);

    let mut shapes = Shapes::with_defaults();
    shapes.push_text("layers", "{ weight = 2 }").unwrap();
    shapes.set_text("response", "{ type = 'power' }").unwrap();
    shapes.set_text("response.exponent", "4").unwrap();
    shapes.set_text("listen", "[::1]:80").unwrap();
    assert_eq!(
        format!("{} {:?} {}", shapes.layers[0].weight, shapes.response, shapes.listen),
        "2 Power { exponent: 4.0 } [::1]:80"
    );
}

#[test]
fn a_toml_file_loads_with_paths_from_its_folder_and_another_goes_over_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("shapes.toml");
    std::fs::write(&file, "\u{feff}timeout = 2\r\neven = 2\r\n[[layers]]\r\nmask = 'a.png'\r\n")
        .unwrap();
    let mut shapes = Shapes::from_toml_file(&file).unwrap();
    shapes.set_from_toml(&Source::new("more.toml", "even = 4")).unwrap();
    assert_eq!((shapes.timeout, shapes.even), (Duration::from_secs(2), 4));
    assert_eq!(shapes.layers[0].mask, Some(folder.path().join("a.png")));

    let wrong =
        Source::new("wrong.toml", "even = 6\ntimeot = 1\ntype = 'shapes'\n[top]\nweight = -1");
    let expected = [
        "wrong.toml:2:1",
        "did you mean `timeout`?",
        "wrong.toml:3:1",
        "wrong.toml:5:10: `top.weight`",
    ];
    assert_says(shapes.set_from_toml(&wrong), &expected);
    assert_says(shapes.set_from_toml(&Source::new("torn.toml", "even = ")), &["torn.toml:1:"]);
    assert_says(
        Shapes::from_toml_file(folder.path().join("absent.toml")),
        &["cannot read", "absent.toml"],
    );
    assert_eq!(shapes.even, 4);
}

#[test]
fn values_that_were_filled_by_hand_are_checked_throughout() {
    let mut shapes = Shapes::with_defaults();
    shapes.check_values().unwrap();
    shapes.layers.push(Layer { weight: f32::NAN, ..Layer::with_defaults() });
    (shapes.response, shapes.exposure, shapes.even) =
        (Response::Power { exponent: -1.0 }, Stops(5.0), 1);
    let refused =
        shapes.check_values().unwrap_err().into_each().map(|it| it.param().unwrap().to_owned());
    assert_eq!(
        Vec::from_iter(refused),
        ["layers.0.weight", "response.exponent", "exposure", "even"]
    );
    assert_says(shapes.init(), &["`even`: must be even"]);
}

#[test]
fn a_default_that_its_check_refuses_must_be_set() {
    #[derive(Configurable)]
    struct Account {
        #[param(check = |name: &str| Error::all(name.is_empty().then(|| Error::invalid("is needed"))))]
        name: String,
    }
    let mut account = Account::with_defaults();
    assert_says(account.init(), &["`name`: is needed"]);
    account.set("name", "a").unwrap();
    account.init().unwrap();
}

#[derive(Configurable)]
#[block(name = "reader", init = Self::read)]
struct FileReader {
    extra: PathBuf,
    path: PathBuf,
    is_careful: bool,
}

impl FileReader {
    fn read(&mut self, init: &mut Init) -> Result<()> {
        let bytes =
            if self.is_careful { init.read(&self.path)? } else { std::fs::read(&self.path)? };
        Error::all(bytes.is_empty().then(|| Error::invalid("the file is empty")))
    }
}

#[test]
fn a_file_that_init_cannot_read_is_named_with_its_parameter() {
    let refusal =
        |values: &str| scene(&format!("[blocks.it]\ntype = 'reader'\n{values}")).snapshot();
    assert_says(
        refusal("path = 'absent.txt'"),
        &["scene.toml:4:8: `path`", "absent.txt: No such file"],
    );
    assert_says(refusal("path = 'absent.txt'\nis_careful = true"), &["cannot read", "absent.txt"]);
    for is_careful in [false, true] {
        let values = format!("extra = 'Cargo.toml'\nis_careful = {is_careful}");
        assert_says(refusal(&values), &["`path` of `it` (reader): must be set to a path"]);
    }
    assert_says(refusal("is_careful = true"), &["no path is given"]);
    assert_eq!(refusal("path = 'Cargo.toml'\nis_careful = true").unwrap().files().len(), 1);
}

#[cfg(feature = "serde")]
#[test]
fn serde_goes_through_the_table() {
    use serde_json::json;

    #[derive(Configurable)]
    #[configurable(serde)]
    struct Outer<T> {
        #[param(alias = "from")]
        own: T,
        #[param(flatten)]
        shapes: Shapes,
        all: Everything,
    }
    let read = serde_json::from_value::<Outer<u8>>;
    let given = json!({
        "from": "7", "on": "no", "halo": null, "layers": [{ "amount": "0.5", "shadow": { "soft": 1 } }],
        "all": { "text": 12, "shadow": { "bias": 1 } }, "response": { "type": "gain" },
    });
    let outer = read(given).unwrap();
    assert_eq!(
        (outer.own, outer.shapes.on.constant(), &outer.shapes.halo),
        (7, Some(false), &None)
    );
    assert_eq!((outer.shapes.layers[0].weight, outer.shapes.layers[0].shadow.soft), (0.5, true));
    assert_eq!((&*outer.all.text, outer.all.shadow.bias, outer.all.power), ("12", 1.0, 1.0));

    let written = serde_json::to_value(&outer).unwrap();
    assert_eq!(written["all"]["shadow"], json!({ "bias": 1.0, "soft": false }));
    assert_eq!(written["response"], json!({ "type": "gain", "value": 3.0 }));
    assert_eq!(serde_json::to_value(read(written.clone()).unwrap()).unwrap(), written);
    for (wrong, expected) in [
        (json!({ "own": 256 }), "expected 0 to 255"),
        (json!({ "own": 1, "from": 1 }), "given again"),
        (json!({ "all": { "powr": 1 } }), "; did you mean `all.power`?"),
        (json!({ "hosts": ["here"] }), "invalid IP address"),
        (json!({ "all": 1 }), "expected a table"),
    ] {
        let error = read(wrong).err().unwrap().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
