//! The shading frame, and the laws of reflection and refraction.

use scene_core::Vec3;

/// An orthonormal basis whose Z is a normal.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    x: Vec3,
    y: Vec3,
    z: Vec3,
}

impl Frame {
    #[inline]
    pub fn about(z: Vec3) -> Self {
        let (x, y) = z.any_orthonormal_pair();
        Self { x, y, z }
    }

    /// X leans towards `tangent`, unless that is zero or along the normal.
    #[inline]
    pub fn with_tangent(z: Vec3, tangent: Vec3) -> Self {
        let y = z.cross(tangent);
        if y.length_squared() <= 1e-8 * tangent.length_squared() + f32::MIN_POSITIVE {
            return Self::about(z);
        }
        let y = y.normalize();
        Self { x: y.cross(z), y, z }
    }

    #[inline]
    pub fn local(&self, world: Vec3) -> Vec3 {
        Vec3::new(world.dot(self.x), world.dot(self.y), world.dot(self.z))
    }

    #[inline]
    pub fn world(&self, local: Vec3) -> Vec3 {
        self.x * local.x + self.y * local.y + self.z * local.z
    }
}

/// `normal`, mirrored to the viewer's side if smoothing or a map has tipped it away.
#[inline]
pub fn visible_normal(normal: Vec3, view: Vec3) -> Vec3 {
    const LEAST_COSINE: f32 = 1e-4;
    let cosine = normal.dot(view);
    if cosine >= LEAST_COSINE {
        return normal;
    }
    (normal + view * (LEAST_COSINE + cosine.abs() - cosine)).normalize()
}

/// The mirror image of `view` about `normal`.
#[inline]
pub fn reflect(view: Vec3, normal: Vec3) -> Vec3 {
    normal * (2.0 * view.dot(normal)) - view
}

/// Where `view` goes on behind `normal`, unless it is reflected totally.
#[inline]
pub fn refract(view: Vec3, normal: Vec3, ior: f32) -> Option<Vec3> {
    let cosine = view.dot(normal);
    let squared = ior * ior - 1.0 + cosine * cosine;
    (squared > 0.0).then(|| (normal * (cosine - squared.sqrt()) - view) * ior.recip())
}
