//! Choices within a file.

/// Chooses among what a file offers. An option that the file's format has no use for is an error.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    pub(crate) scene: Option<String>,
    pub(crate) animation: Option<String>,
    pub(crate) variant: Option<String>,
    pub(crate) defines: Vec<(String, String)>,
}

impl Options {
    /// Takes this scene of a glTF file, by name or by number from 0, in place of its default.
    pub fn with_scene(self, name: impl Into<String>) -> Self {
        Self { scene: Some(name.into()), ..self }
    }

    /// Plays only this animation of a glTF file, by name or by number from 0, or `none`.
    pub fn with_animation(self, name: impl Into<String>) -> Self {
        Self { animation: Some(name.into()), ..self }
    }

    /// Takes the materials of this variant of a glTF file, by name or by number from 0.
    pub fn with_variant(self, name: impl Into<String>) -> Self {
        Self { variant: Some(name.into()), ..self }
    }

    /// Gives `$name` in a Mitsuba scene this value, in place of its `<default>`.
    pub fn with_define(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.defines.push((name.into(), value.into()));
        self
    }
}
