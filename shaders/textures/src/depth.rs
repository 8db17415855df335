//! The forms in which a texel's numbers are kept.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use half::f16;
use scene_core::glam::Vec4;
use scene_core::{Color, Vec3};

/// The type of one channel of a texel.
pub trait Depth: Copy {
    /// An alpha of one.
    const OPAQUE: Self;

    /// Makes the function that gives linear values.
    fn decoder(is_srgb: bool) -> impl Fn(Self) -> f32;
    fn encode(linear: f32, is_srgb: bool) -> Self;

    #[inline(always)]
    fn decode([r, g, b, a]: [Self; 4], is_srgb: bool) -> Vec4 {
        let color = Self::decoder(is_srgb);
        Vec4::new(color(r), color(g), color(b), Self::decoder(false)(a))
    }
}

fn decoding_table(top: u32, is_srgb: bool) -> impl Iterator<Item = f32> {
    let decode = f32::decoder(is_srgb);
    (0..=top).map(move |code| decode(code as f32 / top as f32))
}

impl Depth for u8 {
    const OPAQUE: Self = Self::MAX;

    #[inline]
    fn decoder(is_srgb: bool) -> impl Fn(Self) -> f32 {
        static TABLES: LazyLock<[[f32; 256]; 2]> = LazyLock::new(|| {
            [false, true].map(|is_srgb| {
                let mut values = decoding_table(255, is_srgb);
                std::array::from_fn(|_| values.next().unwrap_or_default())
            })
        });
        let table = &TABLES[usize::from(is_srgb)];
        move |code| table[usize::from(code)]
    }

    #[inline]
    fn encode(linear: f32, is_srgb: bool) -> Self {
        // The table is indexed by the square root, against which the sRGB curve is nearly straight.
        const TOP: f32 = 4095.0;
        static SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
            let encoded = |root| Color::encode_srgb((root as f32 / TOP).powi(2));
            (0..=TOP as u32).map(|root| u8::encode(encoded(root), false)).collect()
        });
        if is_srgb {
            return SRGB[(linear.min(1.0).sqrt() * TOP + 0.5) as usize];
        }
        (linear * 255.0 + 0.5) as u8
    }
}

impl Depth for u16 {
    const OPAQUE: Self = Self::MAX;

    #[inline]
    fn decoder(is_srgb: bool) -> impl Fn(Self) -> f32 {
        static SRGB: LazyLock<Vec<f32>> = LazyLock::new(|| decoding_table(65535, true).collect());
        move |code| if is_srgb { SRGB[usize::from(code)] } else { f32::from(code) / 65535.0 }
    }

    #[inline]
    fn encode(linear: f32, is_srgb: bool) -> Self {
        (f32::encode(linear, is_srgb) * 65535.0 + 0.5) as u16
    }
}

impl Depth for f16 {
    const OPAQUE: Self = Self::ONE;

    /// Widens by shifting the bits and rescaling the exponent. That is wrong for NaN and infinity,
    /// which loading has removed.
    #[inline(always)]
    fn decode(texel: [Self; 4], is_srgb: bool) -> Vec4 {
        let bits = texel.map(|it| (i32::from(it.to_bits() as i16) << 13) as u32 & 0x8fff_ffff);
        let rgba = Vec4::from(bits.map(f32::from_bits)) * 2f32.powi(112);
        f32::decode(rgba.to_array(), is_srgb)
    }

    #[inline]
    fn decoder(is_srgb: bool) -> impl Fn(Self) -> f32 {
        // This conversion is inlined, while the processor's own costs a call and a test.
        move |value| f32::decoder(is_srgb)(value.to_f32_const())
    }

    #[inline]
    fn encode(linear: f32, is_srgb: bool) -> Self {
        Self::from_f32(f32::encode(linear, is_srgb))
    }
}

impl Depth for f32 {
    const OPAQUE: Self = 1.0;

    #[inline]
    fn decoder(is_srgb: bool) -> impl Fn(Self) -> f32 {
        move |value| if is_srgb { Color::decode_srgb(value) } else { value }
    }

    #[inline]
    fn encode(linear: f32, is_srgb: bool) -> Self {
        if is_srgb { Color::encode_srgb(linear) } else { linear }
    }
}

/// A texel of a Radiance picture: three bytes that share an exponent.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Rgbe([u8; 4]);

impl Rgbe {
    /// Loses nothing of triples that came from this form.
    pub fn pack(channels: &[f32]) -> Vec<Self> {
        let texel = |&rgb: &[f32; 3]| {
            let rgb = Vec3::from(rgb);
            // The power of two that brings the greatest channel between 128 and 256.
            let exponent = ((rgb.max_element().to_bits() >> 23) as u8).max(8) - 7;
            let [r, g, b] = (rgb / Self::unit(exponent)).round().to_array().map(|code| code as u8);
            Self([r, g, b, exponent])
        };
        channels.as_chunks().0.iter().map(texel).collect()
    }

    #[inline]
    pub fn rgba(self) -> Vec4 {
        let [r, g, b, exponent] = self.0;
        (Vec3::new(r.into(), g.into(), b.into()) * Self::unit(exponent)).extend(1.0)
    }

    /// The exponent has a float's bias.
    #[inline]
    fn unit(exponent: u8) -> f32 {
        f32::from_bits(u32::from(exponent) << 23)
    }
}
