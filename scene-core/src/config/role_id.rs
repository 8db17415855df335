//! The run-time identity of a role.

use std::any::{Any, TypeId, type_name};
use std::fmt;

/// The role that every block plays: a `Ref<AnyRole>` accepts any block.
pub type AnyRole = dyn Any + Send + Sync;

/// Identifies a role: a `dyn Trait`, or a block's own struct. It holds within one binary.
#[derive(Clone, Copy)]
pub struct RoleId {
    type_id: TypeId,
    type_name: &'static str,
    /// The number of the loaded plugin that it belongs to, or zero in the binary that defines it.
    plugin: u64,
}

impl RoleId {
    /// The id of the role `R`, such as `dyn Light`.
    pub fn of<R: ?Sized + 'static>() -> Self {
        Self { type_id: TypeId::of::<R>(), type_name: type_name::<R>(), plugin: 0 }
    }

    /// A role of a loaded plugin, which this binary knows only by name.
    pub(crate) fn foreign(plugin: u64, type_name: &'static str) -> Self {
        Self { type_id: TypeId::of::<()>(), type_name, plugin }
    }

    pub(crate) fn type_name(&self) -> &'static str {
        self.type_name
    }

    /// Whether `other` is written the same way, but belongs to another binary.
    pub(crate) fn is_namesake_of(&self, other: &Self) -> bool {
        self.plugin != other.plugin && self.type_name == other.type_name
    }

    /// The role's name without its paths and arguments, in snake case: `shader`, `light`.
    pub fn category(&self) -> String {
        let written = self.to_string();
        let mut name = String::new();
        for letter in written.chars().take_while(|&letter| letter != '<') {
            if letter.is_uppercase() && !name.is_empty() {
                name.push('_');
            }
            name.extend(letter.to_lowercase());
        }
        name
    }
}

impl PartialEq for RoleId {
    fn eq(&self, other: &Self) -> bool {
        (self.type_id, self.plugin) == (other.type_id, other.plugin)
            && (self.plugin == 0 || self.type_name == other.type_name)
    }
}

impl Eq for RoleId {}

/// The role as it is written in Rust, without paths: `Shader<Color>`.
impl fmt::Display for RoleId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let main_trait = self.type_name.split(" + ").next().unwrap_or_default();
        let paths = main_trait.trim_start_matches("dyn ").split_inclusive(['<', '>', ',', ' ']);
        paths.filter_map(|path| path.rsplit("::").next()).try_for_each(|name| out.write_str(name))
    }
}

impl fmt::Debug for RoleId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
