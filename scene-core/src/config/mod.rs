//! Configuration by name: values, regist tables and the [`Configurable`] trait.
//!
//! A [`Param`] and its [`Value`] are two trees of one shape. Accepting a value, following a path and
//! finding connections are each written once, over those trees. A [`Field`] only says which `Param`
//! describes its Rust type, and turns a value into itself and back.

mod accept;
mod check;
pub mod choice;
mod coerce;
mod condition;
mod configurable;
mod containers;
pub mod convert;
mod defaults;
mod field;
mod flaws;
mod hooks;
mod in_place;
mod kind;
mod param;
mod params;
mod parts;
mod role_id;
mod route;
mod rows;
#[cfg(feature = "serde")]
pub mod serde;
mod structs;
mod suggest;
mod table;
mod value;

pub(crate) use accept::Validator;
#[cfg(feature = "file")]
pub(crate) use accept::switch_from_text;
pub(crate) use check::Check;
pub use check::Verdict;
pub use condition::{Comparison, Condition, Relation};
pub use configurable::{Configurable, Init};
pub use defaults::{DefaultFrom, Initial};
pub use field::{Field, Storage, mismatch};
pub(crate) use flaws::is_word;
pub use kind::{InputKind, Kind};
pub use param::Param;
pub use params::Params;
#[cfg(feature = "file")]
pub(crate) use params::{Found, join};
pub use parts::Key;
pub use role_id::{AnyRole, RoleId};
pub(crate) use route::{Change, Edit, Route};
pub(crate) use rows::Rows;
pub use suggest::nearest_name;
pub(crate) use suggest::with_suggestion;
pub use table::Table;
pub(crate) use value::TYPE_KEY;
pub use value::Value;
