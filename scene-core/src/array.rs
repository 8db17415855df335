//! Big buffers that are shared, never copied.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use bytemuck::Pod;
use glam::{Vec2, Vec3};

use crate::math::{Color, Point};

/// An immutable buffer. Cloning shares it.
#[derive(PartialEq)]
pub struct Array<T>(Arc<Vec<T>>);

impl<T> Clone for Array<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Default for Array<T> {
    fn default() -> Self {
        Self::from(Vec::new())
    }
}

impl<T> Deref for Array<T> {
    type Target = [T];
    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> From<Vec<T>> for Array<T> {
    fn from(elements: Vec<T>) -> Self {
        Self(Arc::new(elements))
    }
}

impl<T> FromIterator<T> for Array<T> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Self::from(Vec::from_iter(elements))
    }
}

impl<T> fmt::Debug for Array<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Array({} elements)", self.len())
    }
}

/// A type that an array parameter can hold. Sealed.
pub trait Element: Pod + Send + Sync + sealed::Stored {
    /// Which type this is.
    const KIND: ElementKind;
}

mod sealed {
    use super::{AnyArray, Array};

    pub trait Stored: Sized {
        fn wrap(array: Array<Self>) -> AnyArray;
        fn unwrap(any: &AnyArray) -> Option<&Array<Self>>;
    }
}

macro_rules! elements {
    ($($(#[$doc:meta])* $Variant:ident($Type:ty, $name:literal),)*) => {
        /// The type of an array's elements.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ElementKind {
            $($(#[$doc])* $Variant,)*
        }

        impl ElementKind {
            /// The name in messages and listings.
            pub fn name(self) -> &'static str {
                match self { $(Self::$Variant => $name,)* }
            }

            /// How many bytes one element takes.
            pub fn size(self) -> usize {
                match self { $(Self::$Variant => size_of::<$Type>(),)* }
            }
        }

        /// An [`Array`] of any [`Element`].
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum AnyArray {
            $($(#[$doc])* $Variant(Array<$Type>),)*
        }

        impl AnyArray {
            /// Copies elements from their bytes in this machine's order.
            ///
            /// `None` if the bytes are not a whole number of elements.
            pub fn from_bytes(kind: ElementKind, bytes: &[u8]) -> Option<Self> {
                let elements = bytes.chunks_exact(kind.size());
                elements.remainder().is_empty().then(|| match kind {
                    $(ElementKind::$Variant => {
                        Self::$Variant(elements.map(bytemuck::pod_read_unaligned).collect())
                    })*
                })
            }

            /// The type of the elements.
            pub fn kind(&self) -> ElementKind {
                match self { $(Self::$Variant(_) => ElementKind::$Variant,)* }
            }

            /// The elements' bytes in this machine's order.
            pub fn as_bytes(&self) -> &[u8] {
                match self { $(Self::$Variant(array) => bytemuck::cast_slice(array),)* }
            }
        }

        $(
            impl Element for $Type {
                const KIND: ElementKind = ElementKind::$Variant;
            }

            impl sealed::Stored for $Type {
                fn wrap(array: Array<Self>) -> AnyArray {
                    AnyArray::$Variant(array)
                }

                fn unwrap(any: &AnyArray) -> Option<&Array<Self>> {
                    if let AnyArray::$Variant(array) = any { Some(array) } else { None }
                }
            }
        )*
    };
}

elements! {
    /// Raw bytes.
    Byte(u8, "byte"),
    /// Whole numbers from zero up.
    Index(u32, "index"),
    /// Numbers.
    Float(f32, "float"),
    /// 2D vectors.
    Vector2(Vec2, "vector2"),
    /// Vectors.
    Vector(Vec3, "vector"),
    /// Points.
    Point(Point, "point"),
    /// Colours.
    Color(Color, "color"),
}

impl AnyArray {
    /// How many elements there are.
    pub fn len(&self) -> usize {
        self.as_bytes().len() / self.kind().size()
    }

    /// Whether there is no element.
    pub fn is_empty(&self) -> bool {
        self.as_bytes().is_empty()
    }

    /// The array, if its elements are `T`.
    pub fn of<T: Element>(&self) -> Option<&Array<T>> {
        T::unwrap(self)
    }

    /// All numbers of all elements in a row, unless the elements are bytes or indices.
    pub fn as_floats(&self) -> Option<&[f32]> {
        match self.kind() {
            ElementKind::Byte | ElementKind::Index => None,
            _ => Some(bytemuck::cast_slice(self.as_bytes())),
        }
    }
}

impl<T: Element> From<Array<T>> for AnyArray {
    fn from(array: Array<T>) -> Self {
        T::wrap(array)
    }
}
