//! Each release's block types, parameters, commands and flags are among today's.

use std::process::Command;

use serde_json::Value as Json;

use crate::{LINKED, RELEASES, frozen, run};

fn list(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn names(item: &Json) -> Vec<&Json> {
    list(&item["aliases"]).iter().chain([&item["name"]]).collect()
}

/// Whether `now` takes every constant and block that `then` did.
fn kind_holds(then: &Json, now: &Json) -> bool {
    now == then || *now == format!("input<{}>", then.as_str().unwrap())
}

/// What a scene written for the parameter `then` would lose with `now`.
fn param_losses(then: &Json, now: &Json) -> Vec<&'static str> {
    let bound = |param: &Json, end: &str, open: f64| param[end].as_f64().unwrap_or(open);
    let is_set = |param: &Json, key: &str| param[key] == true;
    let has_all = |key: &str| list(&then[key]).iter().all(|one| list(&now[key]).contains(one));
    let checks = [
        ("an alias", names(then).iter().all(|name| names(now).contains(name))),
        ("its kind", kind_holds(&then["kind"], &now["kind"])),
        ("a choice", has_all("choices")),
        ("being a list or not", is_set(then, "list") == is_set(now, "list")),
        ("being optional", is_set(then, "optional") <= is_set(now, "optional")),
        ("not being required", is_set(then, "required") >= is_set(now, "required")),
        ("its default", then["default"] == now["default"]),
        ("its least value", bound(now, "min", f64::MIN) <= bound(then, "min", f64::MIN)),
        ("its greatest value", bound(now, "max", f64::MAX) >= bound(then, "max", f64::MAX)),
        ("its unit", then["unit"].is_null() || then["unit"] == now["unit"]),
        ("what it creates", then["create"].is_null() || then["create"] == now["create"]),
    ];
    checks.into_iter().filter(|(_, holds)| !holds).map(|(what, _)| what).collect()
}

fn type_losses(then: &Json, today: &[Json]) -> Vec<String> {
    let name = then["name"].as_str().unwrap();
    let Some(now) = today.iter().find(|now| now["name"] == name) else {
        return vec![format!("{name} is gone")];
    };
    let changed = ["category", "aa", "bb"].into_iter().filter(|key| then[key] != now[key]);
    let mut losses: Vec<_> = changed.map(|key| format!("{name} has lost its {key}")).collect();
    let unplayed = list(&then["roles"]).iter().filter(|role| !list(&now["roles"]).contains(role));
    losses.extend(unplayed.map(|role| format!("{name} has lost the role {role}")));
    let same = |old: &Json, new: &Json| names(new).contains(&&old["name"]);
    let label = |param: &Json| format!("{name}.{}", param["name"].as_str().unwrap());
    for old in list(&then["params"]) {
        let lost = list(&now["params"]).iter().find(|new| same(old, new));
        let lost = lost.map_or(vec!["its name"], |new| param_losses(old, new));
        losses.extend(lost.iter().map(|what| format!("{} has lost {what}", label(old))));
    }
    let is_new = |new: &&Json| !list(&then["params"]).iter().any(|old| same(old, new));
    let demands = list(&now["params"]).iter().filter(is_new).filter(|new| new["required"] == true);
    losses.extend(demands.map(|new| format!("{} is new and required", label(new))));
    losses
}

fn released_types(release: &str) -> Json {
    serde_json::from_slice(&std::fs::read(frozen(release, "types.json")).unwrap()).unwrap()
}

#[test]
fn every_type_and_parameter_is_still_there() {
    let today: Json =
        serde_json::from_str(&run(Command::new(LINKED).args(["info", "--json"]))).unwrap();
    let released = RELEASES.map(released_types);
    let losses =
        released.iter().flat_map(list).flat_map(|then| type_losses(then, list(&today["types"])));
    assert_eq!(Vec::from_iter(losses), [""; 0]);
}

#[test]
fn a_loss_would_be_noticed() {
    let released = released_types("0.1");
    let then = list(&released).iter().find(|then| then["name"] == "show_edges").unwrap();
    for (pointer, value, loss) in [
        ("/name", Json::from("edges"), "show_edges is gone"),
        ("/aa", 1.into(), "show_edges has lost its aa"),
        ("/params/0/name", "width".into(), "show_edges.thickness has lost its name"),
        ("/params/0/kind", "float".into(), "show_edges.thickness has lost its kind"),
        ("/params/0/default", 1.into(), "show_edges.thickness has lost its default"),
        ("/params/0/min", 0.01.into(), "show_edges.thickness has lost its least value"),
    ] {
        let mut now = then.clone();
        *now.pointer_mut(pointer).unwrap() = value;
        assert_eq!(type_losses(then, &[now]), [loss]);
    }
}

/// The flags and choices in a command's long help, in the form of `flags.txt`.
fn flags_in(help: &str) -> Vec<String> {
    let (mut flags, mut owner) = (Vec::new(), "ARGUMENT");
    for line in help.lines().map(str::trim) {
        if let Some((_, choices)) = line.split_once("[possible values: ") {
            let choices = choices.trim_end_matches(']').split(", ");
            flags.extend(choices.map(|choice| format!("{owner}={choice}")));
        } else if let Some((choice, _)) = line.strip_prefix("- ").and_then(|it| it.split_once(':'))
        {
            flags.push(format!("{owner}={choice}"));
        } else if line.starts_with('-') {
            let takes = if line.contains(" <") { "=" } else { "" };
            for name in line.split([' ', ',']).filter(|word| word.starts_with('-')) {
                flags.push(format!("{name}{takes}"));
                owner = name;
            }
        }
    }
    flags
}

#[test]
fn every_command_and_flag_is_still_there() {
    let released = RELEASES.map(|it| std::fs::read_to_string(frozen(it, "flags.txt")).unwrap());
    for line in released.iter().flat_map(|flags| flags.lines()) {
        let (command, flags) = line.split_once(": ").unwrap();
        let today =
            flags_in(&run(Command::new(LINKED).args(command.split(' ').skip(1)).arg("--help")));
        let lost: Vec<_> =
            flags.split(' ').filter(|flag| !today.contains(&(*flag).into())).collect();
        assert!(lost.is_empty(), "`{command}` has lost {lost:?}");
    }
}
