//! The dynamically typed value that parameters take and give.

use std::collections::{BTreeMap, HashMap};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use glam::{Quat, Vec2, Vec3};

use crate::array::{AnyArray, Array, Element};
use crate::block::{Block, BlockId, Instance};
use crate::math::{Channels, Color, Point, Transform};

/// The key that names the variant in the table of an enum, as it does the type in that of a block.
pub(crate) const TYPE_KEY: &str = "type";

/// What `set` and `push` take, and `get` gives.
///
/// A parameter converts what it is given to its own type, so three bare numbers can be a colour,
/// a vector or a point. A typed value is never taken for another type.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// An optional parameter that is not set, or a reference to nothing.
    #[default]
    None,
    /// A switch.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A number.
    Float(f64),
    /// Text, one of a parameter's choices, or the name of a block to connect.
    String(Arc<str>),
    /// A colour.
    Color(Color),
    /// A 2D vector.
    Vector2(Vec2),
    /// A vector.
    Vector(Vec3),
    /// A point.
    Point(Point),
    /// A rotation.
    Rotation(Quat),
    /// One to four numbers.
    Channels(Channels),
    /// A transform.
    Transform(Box<Transform>),
    /// The path of a file.
    Path(Arc<Path>),
    /// A shared buffer.
    Array(AnyArray),
    /// The whole of a list, or bare numbers.
    List(Vec<Value>),
    /// The fields of a struct that are set, or the entries of a map. A variant with data has its
    /// name under `type`.
    Table(BTreeMap<String, Value>),
    /// A connection to a block of the scene.
    Link(BlockId),
    /// A block that joins the scene, without a name, together with its dependant.
    Block(Box<Block>),
    /// An initialised block, which is what a connection becomes in a snapshot.
    Instance(Instance),
}

impl Value {
    /// A table with these entries.
    ///
    /// ```
    /// # use scene_core::Value;
    /// let power = Value::table([("type", "power".into()), ("exponent", 3.into())]);
    /// assert_eq!(power.variant(), Some("power"));
    /// ```
    pub fn table<'a>(entries: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Table(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }

    /// The name of the variant, if this is the value of an enum.
    pub fn variant(&self) -> Option<&str> {
        match self {
            Self::Table(fields) => fields.get(TYPE_KEY)?.as_str(),
            other => other.as_str(),
        }
    }

    pub(crate) fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    /// Whether it is a block in any of its three forms.
    pub(crate) fn is_connection(&self) -> bool {
        matches!(self, Self::Link(_) | Self::Block(_) | Self::Instance(_))
    }

    /// The number, if this is a float or an int.
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Float(number) => Some(number),
            Self::Int(number) => Some(number as f64),
            _ => None,
        }
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The connected block, if this is a link.
    pub fn as_link(&self) -> Option<BlockId> {
        if let Self::Link(id) = self { Some(*id) } else { None }
    }

    /// The numbers of a colour, a vector, a point, a rotation or channels.
    pub fn as_channels(&self) -> Option<Channels> {
        Some(match *self {
            Self::Color(color) => color.to_array().into(),
            Self::Vector2(vector) => vector.to_array().into(),
            Self::Vector(vector) => vector.to_array().into(),
            Self::Point(point) => point.to_array().into(),
            Self::Rotation(rotation) => rotation.to_array().into(),
            Self::Channels(channels) => channels,
            _ => return None,
        })
    }

    /// The elements of a list, or else this value alone.
    pub fn elements(&self) -> &[Self] {
        if let Self::List(elements) = self { elements } else { std::slice::from_ref(self) }
    }

    /// What this is, to follow "found" in a message.
    pub(crate) fn description(&self) -> String {
        match self {
            Self::None => "nothing".into(),
            Self::Bool(switch) => format!("`{switch}`"),
            Self::Int(number) => format!("the int {number}"),
            Self::Float(number) => format!("the float {number:?}"),
            Self::String(text) => format!("the string {:?}", &text[..text.floor_char_boundary(60)]),
            Self::Color(_) => "a colour".into(),
            Self::Vector2(_) => "a 2D vector".into(),
            Self::Vector(_) => "a vector".into(),
            Self::Point(_) => "a point".into(),
            Self::Rotation(_) => "a rotation".into(),
            Self::Channels(channels) => format!("{} channels", channels.len()),
            Self::Transform(_) => "a transform".into(),
            Self::Path(_) => "a path".into(),
            Self::Array(array) => format!("an array of {}", array.kind().name()),
            Self::List(elements) => format!("a list of {}", elements.len()),
            Self::Table(_) => "a table".into(),
            Self::Link(_) | Self::Block(_) | Self::Instance(_) => "a block".into(),
        }
    }
}

macro_rules! conversions {
    ($($Type:ty => $Variant:ident),* $(,)?) => {$(
        impl From<$Type> for Value {
            #[inline]
            fn from(value: $Type) -> Self {
                Self::$Variant(value.into())
            }
        }
    )*};
}

conversions! {
    bool => Bool, i8 => Int, i16 => Int, i32 => Int, i64 => Int, u8 => Int, u16 => Int, u32 => Int,
    f32 => Float, f64 => Float,
    &str => String, String => String, Color => Color, Vec2 => Vector2, Vec3 => Vector,
    Point => Point, Quat => Rotation, Channels => Channels, Transform => Transform,
    &Path => Path, PathBuf => Path, AnyArray => Array, BlockId => Link, Block => Block,
    Instance => Instance,
}

impl From<usize> for Value {
    #[inline]
    fn from(number: usize) -> Self {
        Self::from(number as u64)
    }
}

impl From<u64> for Value {
    #[inline]
    fn from(number: u64) -> Self {
        // Past the ints it becomes a float, which an int parameter refuses.
        i64::try_from(number).map_or(Self::Float(number as f64), Self::Int)
    }
}

impl From<&String> for Value {
    fn from(text: &String) -> Self {
        Self::from(text.as_str())
    }
}

impl<T: Element> From<Array<T>> for Value {
    fn from(array: Array<T>) -> Self {
        Self::Array(array.into())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::None, Into::into)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(elements: Vec<T>) -> Self {
        Self::List(elements.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(elements: [T; N]) -> Self {
        Self::List(elements.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Value>> From<BTreeMap<String, T>> for Value {
    fn from(entries: BTreeMap<String, T>) -> Self {
        Self::Table(entries.into_iter().map(|(key, value)| (key, value.into())).collect())
    }
}

impl<T: Into<Value>, S> From<HashMap<String, T, S>> for Value {
    fn from(entries: HashMap<String, T, S>) -> Self {
        BTreeMap::from_iter(entries).into()
    }
}

impl From<Duration> for Value {
    fn from(duration: Duration) -> Self {
        Self::Float(duration.as_secs_f64())
    }
}

macro_rules! as_text {
    ($($Type:ty),*) => {$(
        impl From<$Type> for Value {
            fn from(value: $Type) -> Self {
                value.to_string().into()
            }
        }
    )*};
}

as_text!(IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr);
