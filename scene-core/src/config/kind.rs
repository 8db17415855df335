//! The types that a parameter can have, and their names in messages.

use std::fmt;
use std::sync::Arc;

use super::param::Param;
use super::params::Params;
use super::role_id::{AnyRole, RoleId};
use crate::array::ElementKind;

/// The type of a parameter. The last four have parts, each with a [`Param`] of its own.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Kind {
    /// A switch.
    Bool,
    /// A whole number.
    Int,
    /// A 32-bit number.
    Float,
    /// A 64-bit number.
    Double,
    /// Text.
    String,
    /// A colour.
    Color,
    /// A 2D vector.
    Vector2,
    /// A vector.
    Vector,
    /// A point.
    Point,
    /// A rotation, as a quaternion.
    Rotation,
    /// One to four numbers.
    Channels,
    /// An affine transform.
    Transform,
    /// The path of a file.
    Path,
    /// A shared buffer, set in one call.
    Array(ElementKind),
    /// A constant, or any shader.
    Input(InputKind),
    /// A surface, a shader or a constant colour.
    SurfacePort,
    /// A block that plays this role.
    Ref(RoleId),
    /// One of these variants. Each is described as a struct, which has no fields if it has no data.
    Choice(Params),
    /// These fields.
    Struct(Params),
    /// Any number of these elements, or exactly as many as are given.
    List(Arc<Param>, Option<usize>),
    /// Any number of these elements, each under a string.
    Map(Arc<Param>),
}

/// The type that an input gives its shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputKind {
    /// A number.
    Float,
    /// A colour.
    Color,
    /// A vector.
    Vector,
    /// A 2D vector.
    Vector2,
    /// A switch.
    Bool,
}

impl Kind {
    /// The type of the constants that it takes: for an input, that of its value.
    pub fn constant(&self) -> &Self {
        match self {
            Self::Input(InputKind::Float) => &Self::Float,
            Self::Input(InputKind::Color) | Self::SurfacePort => &Self::Color,
            Self::Input(InputKind::Vector) => &Self::Vector,
            Self::Input(InputKind::Vector2) => &Self::Vector2,
            Self::Input(InputKind::Bool) => &Self::Bool,
            other => other,
        }
    }

    /// Whether it takes a shader or another block, given by name, by handle or inline.
    pub fn is_connectable(&self) -> bool {
        matches!(self, Self::Input(_) | Self::SurfacePort | Self::Ref(_))
    }

    /// Whether a controller can drive it.
    pub fn is_animatable(&self) -> bool {
        use Kind::*;
        matches!(
            self.constant(),
            Bool | Int | Float | Double | Color | Vector2 | Vector | Point | Rotation
        )
    }

    /// Whether its values are made of others.
    pub fn has_parts(&self) -> bool {
        match self {
            Self::Choice(variants) => variants.iter().any(|variant| !variant.fields().is_empty()),
            other => matches!(other, Self::Struct(_) | Self::List(..) | Self::Map(_)),
        }
    }

    /// What it takes, to follow "expected" in a message.
    pub(crate) fn expectation(&self) -> String {
        match self {
            Self::Bool => "`true` or `false`".into(),
            Self::Int => "a whole number".into(),
            Self::Float | Self::Double => "a number".into(),
            Self::String => "a string".into(),
            Self::Color => "a colour (three numbers, one number or \"#rrggbb\")".into(),
            Self::Vector2 => "a 2D vector (two numbers)".into(),
            Self::Vector => "a vector (three numbers)".into(),
            Self::Point => "a point (three numbers)".into(),
            Self::Rotation => "a quaternion (x, y, z and w)".into(),
            Self::Channels => "one to four numbers".into(),
            Self::Transform => "a transform (16 numbers, row by row, ending 0, 0, 0, 1)".into(),
            Self::Path => "a path".into(),
            Self::Choice(variants) => {
                format!(
                    "one of `{}`",
                    Vec::from_iter(variants.iter().map(Param::name)).join("`, `")
                )
            }
            Self::Struct(_) | Self::Map(_) => "a table".into(),
            Self::List(_, None) => "a list".into(),
            Self::List(_, Some(length)) => format!("a list of {length}"),
            Self::Array(element) => format!("an array of {}", element.name()),
            Self::Input(_) => format!("{} or a shader", self.constant().expectation()),
            Self::SurfacePort => "a surface, a shader or a colour".into(),
            Self::Ref(role) if *role == RoleId::of::<AnyRole>() => "a block".into(),
            Self::Ref(role) => format!("a block that is a `{role}`"),
        }
    }
}

/// The short name in listings: `float`, `input<color>`, `ref<Light>`, `list<float; 4>`.
impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Float => "float",
            Self::Double => "double",
            Self::String => "string",
            Self::Color => "color",
            Self::Vector2 => "vector2",
            Self::Vector => "vector",
            Self::Point => "point",
            Self::Rotation => "rotation",
            Self::Channels => "channels",
            Self::Transform => "transform",
            Self::Path => "path",
            Self::Choice(_) => "choice",
            Self::SurfacePort => "surface",
            Self::Struct(_) => "struct",
            Self::List(element, None) => return write!(out, "list<{}>", element.kind),
            Self::List(element, Some(length)) => {
                return write!(out, "list<{}; {length}>", element.kind);
            }
            Self::Map(element) => return write!(out, "map<{}>", element.kind),
            Self::Array(element) => return write!(out, "array<{}>", element.name()),
            Self::Input(_) => return write!(out, "input<{}>", self.constant()),
            Self::Ref(role) => return write!(out, "ref<{role}>"),
        })
    }
}
