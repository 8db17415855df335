use std::fmt;

use super::role_id::{AnyRole, RoleId};
use crate::array::ElementKind;

/// The type of a parameter, or of each element of a list.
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
    /// One of these names.
    Choice(Vec<String>),
    /// A shared buffer, set in one call.
    Array(ElementKind),
    /// A constant, or any shader.
    Input(InputKind),
    /// A surface, a shader or a constant colour.
    SurfacePort,
    /// A block that plays this role.
    Ref(RoleId),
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
}

impl Kind {
    /// The type of the constants that it takes: for an input, that of its value.
    pub fn constant(&self) -> &Self {
        match self {
            Self::Input(InputKind::Float) => &Self::Float,
            Self::Input(InputKind::Color) | Self::SurfacePort => &Self::Color,
            Self::Input(InputKind::Vector) => &Self::Vector,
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
            Self::Choice(names) => format!("one of `{}`", names.join("`, `")),
            Self::Array(element) => format!("an array of {}", element.name()),
            Self::Input(_) => format!("{} or a shader", self.constant().expectation()),
            Self::SurfacePort => "a surface, a shader or a colour".into(),
            Self::Ref(role) if *role == RoleId::of::<AnyRole>() => "a block".into(),
            Self::Ref(role) => format!("a block that is a `{role}`"),
        }
    }
}

/// The short name in listings: `float`, `input<color>`, `ref<Light>`.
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
            Self::Array(element) => return write!(out, "array<{}>", element.name()),
            Self::Input(_) => return write!(out, "input<{}>", self.constant()),
            Self::Ref(role) => return write!(out, "ref<{role}>"),
        })
    }
}
