//! Regist tables and graphs, written out for other tools.

mod graphviz;
mod json;
mod listing;
mod preset;
mod schema;
mod spdl;

pub use json::json;
pub use listing::listing;
pub use preset::preset;
pub use schema::json_schema;
pub use spdl::spdl;

use crate::config::{Param, Value};

/// A parameter's default as in a scene file. `None` if it has none, or is unset.
pub fn default_text(param: &Param) -> Option<String> {
    let default = param.default_value();
    (*default != Value::None).then(|| crate::file::constant_text(param, default))
}
