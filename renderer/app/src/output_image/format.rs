//! The file formats that pictures are written in.

use std::path::Path;

use raytracer::Region;
use scene_core::{Error, ErrorKind, Result};

/// A type of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Exr,
    Png,
    Jpeg,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("exr") => Ok(Self::Exr),
            Some("png") => Ok(Self::Png),
            Some("jpg" | "jpeg") => Ok(Self::Jpeg),
            _ => Err(Error::new(
                ErrorKind::Unsupported,
                format!("cannot write {}: its name must end in .exr, .png or .jpg", path.display()),
            )),
        }
    }

    /// A JPEG has no alpha, so a background that is left out would be black.
    pub fn check_alpha(self, is_transparent: bool) -> Result<()> {
        if self == Self::Jpeg && is_transparent {
            let message =
                "a JPEG has no alpha, which --transparent or `settings.transparent` needs";
            return Err(Error::invalid(message).with_help("write a .png or an .exr"));
        }
        Ok(())
    }

    /// Refuses a size that files of this type cannot hold.
    pub fn check_size(self, region: Region) -> Result<()> {
        if self == Self::Jpeg && region.width.max(region.height) > u16::MAX.into() {
            return Err(Error::new(ErrorKind::Limit, "a JPEG has at most 65535 pixels a side"));
        }
        Ok(())
    }
}
