//! Brings the values that a file has for an older version of a type up to today's.

use std::collections::BTreeMap;

use super::factory::BlockFactory;
use crate::config::{TYPE_KEY, Value};
use crate::error::{Error, Result, catch_panic};
use crate::math::Color;

pub(crate) type Migration = Box<dyn Fn(&mut Stored) -> Result<()> + Send + Sync>;

/// The values that a file has for a block of an older version, which its type's `migrate` edits.
///
/// They are as they were written, since the table that gave them their types is gone: a colour is a
/// list of numbers, a path or a block's name is a string, and an inline block is a table with a
/// `type`. Only what was set is there. A name may have dots, to reach into tables.
///
/// ```
/// use scene_core::prelude::*;
///
/// #[derive(Configurable)]
/// #[block(name = "bead", version = 3, migrate = Self::migrate)]
/// struct Bead {
///     #[param(default = 0.01, unit = "m")]
///     radius: f32,
/// }
///
/// impl Bead {
///     fn migrate(stored: &mut Stored) -> Result<()> {
///         if stored.version() < 2 {
///             stored.rename("size", "radius");
///             stored.remove("segments");
///         }
///         if stored.version() < 3 {
///             stored.convert_numbers("radius", |centimetres| centimetres / 100.0)?;
///         }
///         Ok(())
///     }
/// }
///
/// let mut stored = Stored::new(1);
/// stored.set("size", 5);
/// Bead::migrate(&mut stored)?;
/// assert_eq!(stored.get("radius"), Some(&Value::Float(0.05)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Stored {
    pub(crate) version: u32,
    pub(crate) values: BTreeMap<String, Value>,
}

impl Stored {
    /// With nothing set, for a test of a migration.
    pub fn new(version: u32) -> Self {
        Self { version, values: BTreeMap::new() }
    }

    /// A number for a parameter that may be an int or a float: a whole one suits both if it is exact.
    pub(crate) fn number(number: f64) -> Value {
        let is_whole = number.fract() == 0.0 && number == f64::from(number as i64 as f32);
        if is_whole { Value::Int(number as i64) } else { Value::Float(number) }
    }

    /// The version that wrote them, which is below today's.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// A value, if it was set.
    pub fn get(&self, name: &str) -> Option<&Value> {
        fn within<'a>(values: &'a BTreeMap<String, Value>, name: &str) -> Option<&'a Value> {
            let (outer, inner) = name.split_once('.').unwrap_or_default();
            match (values.get(name), values.get(outer)) {
                (None, Some(Value::Table(values))) => within(values, inner),
                (found, _) => found,
            }
        }
        within(&self.values, name)
    }

    /// Sets a value. Use it where a default has changed, and old files must keep the old one.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        insert(&mut self.values, name, value.into());
    }

    /// Drops a value, and gives it if it was set.
    pub fn remove(&mut self, name: &str) -> Option<Value> {
        take(&mut self.values, name)
    }

    /// Moves a value to another name, if it was set.
    pub fn rename(&mut self, old: &str, new: &str) {
        if let Some(value) = self.remove(old) {
            self.set(new, value);
        }
    }

    /// Renames a variant of the enum, or list of enums, called `name`.
    pub fn rename_variant(&mut self, name: &str, old: &str, new: &str) {
        fn rename(value: &mut Value, old: &str, new: &str) {
            match value {
                Value::String(variant) if **variant == *old => *variant = new.into(),
                Value::List(all) => all.iter_mut().for_each(|it| rename(it, old, new)),
                Value::Table(fields) => {
                    fields.get_mut(TYPE_KEY).map_or((), |it| rename(it, old, new))
                }
                _ => {}
            }
        }
        if let Some(mut value) = self.remove(name) {
            rename(&mut value, old, new);
            self.set(name, value);
        }
    }

    /// Puts what `convert` makes of a value in its place, if it was set.
    pub fn convert(
        &mut self,
        name: &str,
        convert: impl FnOnce(Value) -> Result<Value>,
    ) -> Result<()> {
        if let Some(value) = self.remove(name) {
            self.set(name, convert(value).map_err(|error| error.within(name))?);
        }
        Ok(())
    }

    /// Changes each number of a value, as for a new unit.
    ///
    /// A shader, a controller or a stored array is refused, since its numbers are not here. To let
    /// those through, [`convert`](Self::convert) them into a block that does the arithmetic.
    pub fn convert_numbers(&mut self, name: &str, convert: impl Fn(f64) -> f64) -> Result<()> {
        self.convert(name, |value| with_numbers_converted(value, &convert))
    }

    /// Runs `migrate` on the fields of the struct or variant called `name`, or of each in that list.
    pub fn for_each(
        &mut self,
        name: &str,
        mut migrate: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let version = self.version;
        let mut of_one = |value| match value {
            Value::Table(values) => {
                let mut inner = Self { version, values };
                migrate(&mut inner).map(|()| Value::Table(inner.values))
            }
            other => Ok(other),
        };
        self.convert(name, |value| match value {
            Value::List(all) => {
                let each = all.into_iter().enumerate();
                let each =
                    each.map(|(at, it)| of_one(it).map_err(|error| error.within(&at.to_string())));
                each.collect::<Result<_>>().map(Value::List)
            }
            other => of_one(other),
        })
    }
}

fn insert(values: &mut BTreeMap<String, Value>, name: &str, value: Value) {
    if let Some((outer, inner)) = name.split_once('.').filter(|_| !values.contains_key(name))
        && let Value::Table(values) = values.entry(outer.to_owned()).or_insert(Value::table([]))
    {
        return insert(values, inner, value);
    }
    values.insert(name.to_owned(), value);
}

/// A table that this leaves empty stays, since that may be an optional struct that is set.
fn take(values: &mut BTreeMap<String, Value>, name: &str) -> Option<Value> {
    values.remove(name).or_else(|| {
        let (outer, inner) = name.split_once('.')?;
        if let Value::Table(values) = values.get_mut(outer)? { take(values, inner) } else { None }
    })
}

fn with_numbers_converted(value: Value, convert: &dyn Fn(f64) -> f64) -> Result<Value> {
    let color = value.as_str().and_then(Color::from_hex);
    Ok(match color.map_or(value, |color| color.to_array().into()) {
        Value::Float(number) => convert(number).into(),
        Value::Int(int) => Stored::number(convert(int as f64)),
        Value::List(all) => Value::List(
            all.into_iter().map(|it| with_numbers_converted(it, convert)).collect::<Result<_>>()?,
        ),
        Value::None => Value::None,
        _ => {
            return Err(Error::invalid(
                "its numbers have changed their meaning, and these are not written here",
            )
            .with_help("put a constant in its place, open the file, and then connect it again"));
        }
    })
}

impl BlockFactory {
    /// Whether it brings the values of this stored version up to its own.
    pub fn migrates_from(&self, version: u32) -> bool {
        self.migration.is_some() && version < self.version()
    }

    /// Runs its migration, if it has one for that version.
    pub fn migrate(&self, stored: &mut Stored) -> Result<()> {
        let Some(migrate) = self.migration.as_ref().filter(|_| self.migrates_from(stored.version))
        else {
            return Ok(());
        };
        catch_panic(|| migrate(stored))
    }
}
