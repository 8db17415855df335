//! Renders a scene with the `raymason` command, and compares it with a stored picture.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use scene_core::__private::Destination;
use scene_core::{Error, Result};

/// For the second render, which shows how noisy the first is. It wins over a test's own seed.
const OTHER_SEED: [&str; 2] = ["--set", "settings.seed=982451653"];

/// The [`PictureTest`] of a scene and a stored picture, both named from the crate's folder, with
/// the crate as a plugin. It compiles only in a file under `tests`, since Cargo builds a crate's
/// plugin only for those.
#[macro_export]
macro_rules! picture_test {
    ($scene:expr, $stored:expr $(,)?) => {{
        let root = ::std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
        let scratch = env!("CARGO_TARGET_TMPDIR", "a picture test belongs in a file under `tests`");
        $crate::PictureTest::new(root.join($scene), root.join($stored), scratch)
            .with_plugin($crate::built_plugin(env!("CARGO_PKG_NAME")))
    }};
}

/// Where Cargo puts the library of this package for the test that is running.
#[doc(hidden)]
pub fn built_plugin(package: &str) -> PathBuf {
    let name = format!("{DLL_PREFIX}{}{DLL_SUFFIX}", package.replace('-', "_"));
    std::env::current_exe().unwrap_or_default().with_file_name(name)
}

/// Holds a render to a stored picture, allowing for noise. See [`picture_test!`].
///
/// It runs the program that `RAYMASON` names, or else the `raymason` on the `PATH`. With
/// `RAYMASON_BLESS=1` it stores the picture instead. A warning fails the test.
#[derive(Clone, Debug)]
#[must_use = "it does nothing until `run`"]
pub struct PictureTest {
    scene: PathBuf,
    stored: PathBuf,
    scratch: PathBuf,
    program: PathBuf,
    plugins: Vec<PathBuf>,
    flags: Vec<String>,
    tolerance: f32,
    blesses: bool,
}

impl PictureTest {
    /// `stored` is an `.exr` or a `.png`. A failure leaves its pictures in the folder `scratch`.
    pub fn new(
        scene: impl Into<PathBuf>,
        stored: impl Into<PathBuf>,
        scratch: impl Into<PathBuf>,
    ) -> Self {
        // A crate's settings may name a program on another machine.
        let named = std::env::var_os("RAYMASON").map(PathBuf::from).filter(|it| it.is_file());
        Self {
            scene: scene.into(),
            stored: stored.into(),
            scratch: scratch.into(),
            program: named.unwrap_or_else(|| "raymason".into()),
            plugins: Vec::new(),
            flags: Vec::new(),
            tolerance: 0.02,
            blesses: std::env::var_os("RAYMASON_BLESS")
                .is_some_and(|it| it != "0" && !it.is_empty()),
        }
    }

    /// Loads this plugin too.
    pub fn with_plugin(mut self, library: impl Into<PathBuf>) -> Self {
        self.plugins.push(library.into());
        self
    }

    /// Adds flags of `raymason render`, such as `["--size", "64x64"]`.
    pub fn with_flags<'a>(mut self, flags: impl IntoIterator<Item = &'a str>) -> Self {
        self.flags.extend(flags.into_iter().map(str::to_owned));
        self
    }

    /// Allows this difference, as `raymason diff` measures it, in place of 0.02.
    pub fn with_tolerance(self, tolerance: f32) -> Self {
        Self { tolerance, ..self }
    }

    /// Runs this `raymason`.
    pub fn with_program(self, program: impl Into<PathBuf>) -> Self {
        Self { program: program.into(), ..self }
    }

    /// Whether to store the picture, whatever `RAYMASON_BLESS` says.
    pub fn with_blessing(self, blesses: bool) -> Self {
        Self { blesses, ..self }
    }

    /// The error says how the pictures differ, and where to look at that.
    pub fn run(&self) -> Result<()> {
        let bless = "if the new picture is right, store it: run the test with RAYMASON_BLESS=1";
        let (stem, extension) = (self.stored.file_stem(), self.stored.extension());
        make_folder(&self.scratch)?;
        let prefix = format!("{}-", stem.unwrap_or_default().display());
        let folder = tempfile::Builder::new().prefix(&prefix).tempdir_in(&self.scratch);
        let folder = folder.map_err(|cause| Error::io("cannot write in", &self.scratch, &cause))?;
        let [new, twin] = ["new", "other-seed"]
            .map(|name| folder.path().join(name).with_extension(extension.unwrap_or_default()));

        self.render(&new, &[])?;
        if self.blesses {
            make_folder(self.stored.parent().unwrap_or(Path::new(".")))?;
            let bytes = std::fs::read(&new).map_err(|cause| Error::io("cannot read", &new, &cause));
            return Destination::new(&self.stored).write_all(&bytes?);
        }
        let outcome = if self.stored.exists() {
            self.render(&twin, &OTHER_SEED)?;
            let mut diff = Command::new(&self.program);
            diff.arg("diff").args([&self.stored, &new]).arg("--noise").arg(&twin);
            diff.arg("--tolerance").arg(self.tolerance.to_string());
            self.call(diff.arg("-o").arg(folder.path().join("difference.png")))
        } else {
            Err(Error::invalid(format!("there is no stored picture {}", self.stored.display())))
        };
        outcome.map_err(|error| {
            error.with_help(format!("look in {}, and {bless}", folder.keep().display()))
        })
    }

    fn render(&self, picture: &Path, flags: &[&str]) -> Result<()> {
        let mut render = Command::new(&self.program);
        render
            .arg("render")
            .arg(&self.scene)
            .args(["--quiet", "--deny-warnings", "-o"])
            .arg(picture);
        let plugins = self.plugins.iter().flat_map(|it| [OsStr::new("--plugin"), it.as_os_str()]);
        // An installed copy of the plugin would clash with the one that is tested.
        self.call(
            render.args(plugins).args(&self.flags).args(flags).env_remove("RAYMASON_PLUGIN_PATH"),
        )
    }

    #[allow(clippy::disallowed_methods, reason = "a user's render may take any time")]
    fn call(&self, command: &mut Command) -> Result<()> {
        let output = command.output().map_err(|cause| {
            Error::io("cannot run", &self.program, &cause)
                .with_help("put `raymason` on the PATH, or give its path in RAYMASON")
        })?;
        let [out, err] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        let failure = || Error::invalid(format!("`raymason` failed:\n{out}{}", err.trim_end()));
        Error::all((!output.status.success()).then(failure))
    }
}

fn make_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).map_err(|cause| Error::io("cannot make", folder, &cause))
}
