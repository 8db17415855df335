//! What glTF allows in its JSON and `serde` does not: an integer written as `4.0` or `4e0`, and a
//! key that comes twice, of which the last counts.

use serde::Deserialize;
use serde_json::{Error, Value, json};

use super::schema::Root;

pub(super) enum Fault {
    /// With a line and a column.
    InText(Error),
    /// In this element of a top-level list.
    InElement(String, usize, Error),
}

/// Reads `text` again by way of a tree, which is slower, after `strict` stopped the direct way.
pub(super) fn tidied(text: &str, strict: Error) -> Result<Root, Fault> {
    let mut tree: Value = serde_json::from_str(text).map_err(Fault::InText)?;
    make_whole(&mut tree);
    Root::deserialize(&tree).map_err(|cause| {
        if strict.to_string().starts_with(&cause.to_string()) {
            return Fault::InText(strict);
        }
        faulty_element(&tree).unwrap_or(Fault::InText(cause))
    })
}

fn faulty_element(tree: &Value) -> Option<Fault> {
    tree.as_object()?.iter().find_map(|(list, elements)| {
        elements.as_array()?.iter().enumerate().find_map(|(index, element)| {
            let cause = Root::deserialize(json!({list: [element]})).err()?;
            Some(Fault::InElement(list.clone(), index, cause))
        })
    })
}

/// Turns each number with no fraction into an integer, which also reads as a float.
pub(super) fn make_whole(value: &mut Value) {
    match value {
        Value::Array(elements) => elements.iter_mut().for_each(make_whole),
        Value::Object(members) => members.values_mut().for_each(make_whole),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|&number| number as u64 as f64 == number) {
                *number = (whole as u64).into();
            }
        }
        _ => {}
    }
}
