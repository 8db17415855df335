//! The roles that both binaries know, which travel as their positions in one list.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use glam::Vec3;

use super::record::unreadable;
use super::shapes::Intersect;
use crate::blocks::{BlockVector, DataTable, Material, Node, NodeTransform};
use crate::config::{AnyRole, RoleId, Value};
use crate::error::Result;
use crate::math::Color;
use crate::roles::{
    Camera, Controller, Duplicator, Filter, Geometry, Light, Medium, Object, Shader, Surface,
};
use crate::shading::Texture;

pub fn shared() -> [RoleId; 20] {
    [
        RoleId::of::<dyn Shader<f32>>(),
        RoleId::of::<dyn Shader<Color>>(),
        RoleId::of::<dyn Shader<Vec3>>(),
        RoleId::of::<dyn Surface>(),
        RoleId::of::<dyn Light>(),
        RoleId::of::<dyn Camera>(),
        RoleId::of::<dyn Geometry>(),
        RoleId::of::<dyn Controller>(),
        RoleId::of::<dyn Duplicator>(),
        RoleId::of::<dyn Object>(),
        RoleId::of::<AnyRole>(),
        RoleId::of::<Node>(),
        RoleId::of::<BlockVector>(),
        RoleId::of::<NodeTransform>(),
        RoleId::of::<Material>(),
        RoleId::of::<DataTable>(),
        RoleId::of::<dyn Texture>(),
        RoleId::of::<dyn Intersect>(),
        RoleId::of::<dyn Filter>(),
        RoleId::of::<dyn Medium>(),
    ]
}

/// Its position if it is shared, and otherwise its name.
pub fn describe(role: RoleId) -> Value {
    let position = shared().iter().position(|&shared| shared == role);
    position.map_or_else(|| role.type_name().into(), Value::from)
}

/// The role that [`describe`] gave in the plugin with this number.
pub fn read(role: &Value, plugin: u64) -> Result<RoleId> {
    match role {
        Value::Int(position) => shared().get(*position as usize).copied().ok_or_else(unreadable),
        name => Ok(private(plugin, name.as_str().ok_or_else(unreadable)?)),
    }
}

/// A role that works only within the plugin with this number.
pub fn private(plugin: u64, name: &str) -> RoleId {
    static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
    names.insert(name);
    RoleId::foreign(plugin, name)
}
