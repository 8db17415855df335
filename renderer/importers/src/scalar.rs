//! The number types of binary files.

/// How a number is stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// The value that stands for one, where a small integer holds a fraction.
    pub fn unit(self) -> Option<f32> {
        match self {
            Self::I8 => Some(127.0),
            Self::U8 => Some(255.0),
            Self::I16 => Some(32767.0),
            Self::U16 => Some(65535.0),
            _ => None,
        }
    }

    /// The number that `bytes` start with, or `None` if they are too few.
    #[inline(always)]
    pub fn read<const BIG_ENDIAN: bool>(self, bytes: &[u8]) -> Option<f64> {
        macro_rules! read {
            ($Type:ty) => {{
                let bytes = *bytes.first_chunk()?;
                if BIG_ENDIAN {
                    <$Type>::from_be_bytes(bytes)
                } else {
                    <$Type>::from_le_bytes(bytes)
                }
            }};
        }
        Some(match self {
            Self::I8 => read!(i8).into(),
            Self::U8 => read!(u8).into(),
            Self::I16 => read!(i16).into(),
            Self::U16 => read!(u16).into(),
            Self::I32 => read!(i32).into(),
            Self::U32 => read!(u32).into(),
            Self::I64 => read!(i64) as f64,
            Self::U64 => read!(u64) as f64,
            Self::F32 => read!(f32).into(),
            Self::F64 => read!(f64),
        })
    }
}
