//! Python's objects as the values of parameters, and back.

use std::collections::BTreeMap;
use std::path::PathBuf;

use numpy::PyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyList, PyString, PyTuple};
use renderer::scene_core::{Error, ErrorKind, Key, Kind, Param, Value};

use crate::arrays;
use crate::errors::{Outcome, wrong_type};
use crate::handles::{Link, Site};
use crate::registry::registry;

/// `param` says what `object` should be, unless no parameter is there. Then `set` will refuse it.
pub fn from_python(object: &Bound<'_, PyAny>, param: Option<&Param>) -> Outcome<Value> {
    let kind = param.map(Param::kind);
    if object.is_none() {
        return Ok(Value::None);
    }
    if let Ok(site) = object.cast::<Site>() {
        // Check the role now. For a block that is in no scene, the error would otherwise come only
        // when it is added to one.
        if let Some(param) = param {
            param.accept(registry()?.create_bare(&site.get().type_name)?.into())?;
        }
        return Ok(Value::Link(site.get().id));
    }
    if let Some((param, &Kind::Array(element))) = param.zip(kind) {
        return Ok(arrays::from_python(object, param, element)?.into());
    }
    if let Ok(switch) = object.cast::<PyBool>() {
        return Ok(switch.is_true().into());
    }
    if let Ok(number) = object.cast::<PyFloat>() {
        return Ok(number.value().into());
    }
    let is_text = object.is_instance_of::<PyString>();
    if (is_text && kind == Some(&Kind::Path)) || (!is_text && object.hasattr("__fspath__")?) {
        // The script may change its folder before it renders.
        let path: PathBuf = object.extract()?;
        return Ok(std::path::absolute(&path).unwrap_or(path).into());
    }
    if is_text {
        let text =
            object.extract::<String>().map_err(|_| Error::invalid("the text is not Unicode"));
        return Ok(text?.into());
    }
    if let Ok(dict) = object.cast::<PyDict>() {
        return table(dict, param);
    }
    if let Ok(list) = object.cast::<PyList>() {
        let element = param.filter(|it| it.is_list()).and_then(Param::element);
        let mut all =
            list.iter().map(|it| from_python(&it, element)).collect::<Outcome<Vec<_>>>()?;
        if kind == Some(&Kind::Transform) {
            all = all.iter().flat_map(Value::elements).cloned().collect();
        }
        return Ok(Value::List(all));
    }
    // An array, a scalar of NumPy's or a tensor.
    if object.hasattr("tolist")?
        && let plain = object.call_method0("tolist")?
        && !plain.hasattr("tolist")?
    {
        return from_python(&plain, param);
    }
    match (object.extract::<i64>(), object.extract::<f64>()) {
        (Ok(int), _) => Ok(int.into()),
        (_, Ok(float)) => Ok(float.into()),
        _ if object.hasattr("__index__")? => {
            Err(Error::new(ErrorKind::OutOfRange, "the number is too large"))?
        }
        _ => Err(wrong_type(format!("no parameter takes a `{}`", object.get_type().name()?)))?,
    }
}

fn table(dict: &Bound<'_, PyDict>, param: Option<&Param>) -> Outcome<Value> {
    let variant = dict.get_item("type")?.and_then(|name| name.extract::<String>().ok());
    let shape = Value::table(variant.map(|name| ("type", name.into())));
    let entry = |(key, value): (Bound<'_, PyAny>, Bound<'_, PyAny>)| {
        let key: String =
            key.extract().map_err(|_| wrong_type(format!("the key {key:?} is not a string")))?;
        let part =
            param.and_then(|it| it.element().or_else(|| it.fields_with(&shape).named(&key).ok()));
        from_python(&value, part).map(|value| (key, value))
    };
    dict.iter().map(entry).collect::<Outcome<BTreeMap<_, _>>>().map(Value::Table)
}

/// The double that is written as this float is, so that 0.1 comes back as 0.1.
fn shortest(float: f32) -> f64 {
    float.to_string().parse().unwrap_or(float.into())
}

pub fn to_python<'py>(
    py: Python<'py>,
    value: &Value,
    param: &Param,
) -> PyResult<Bound<'py, PyAny>> {
    let parts = || {
        param.parts(value).into_iter().map(|(key, param, part)| (key, to_python(py, part, param)))
    };
    match value {
        Value::Bool(switch) => switch.into_bound_py_any(py),
        Value::Int(int) => int.into_bound_py_any(py),
        Value::Float(wide) if *param.kind() == Kind::Double => wide.into_bound_py_any(py),
        Value::Float(float) => shortest(*float as f32).into_bound_py_any(py),
        Value::String(text) => (**text).into_bound_py_any(py),
        Value::Path(path) => path.to_path_buf().into_bound_py_any(py),
        Value::Transform(transform) => {
            arrays::read_only(PyArray1::from_slice(py, &transform.to_rows()).into_any(), Some(4))
        }
        Value::Array(array) => arrays::to_python(py, array, param),
        Value::Link(id) => Link(*id).into_bound_py_any(py),
        Value::List(_) => {
            parts().map(|(_, part)| part).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Value::Table(_) => {
            let dict = PyDict::new(py);
            if let (Kind::Choice(_), Some(variant)) = (param.kind(), value.variant()) {
                dict.set_item("type", variant)?;
            }
            for (key, part) in parts() {
                match key {
                    Key::Entry(name) => dict.set_item(&*name, part?)?,
                    field => dict.set_item(field.to_string(), part?)?,
                }
            }
            Ok(dict.into_any())
        }
        other => match other.as_channels() {
            Some(numbers) => {
                Ok(PyTuple::new(py, numbers.iter().copied().map(shortest))?.into_any())
            }
            None => Ok(py.None().into_bound(py)),
        },
    }
}
