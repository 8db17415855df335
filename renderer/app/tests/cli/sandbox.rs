//! An empty folder with a small scene in it, and ways to run the binary there and read its files.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Output};

use exr::prelude::{AttributeValue, IntegerBounds, Text, read_first_flat_layer_from_file};
use tempfile::TempDir;

pub const RAYMASON: &str = env!("CARGO_BIN_EXE_raymason");
/// A ball on a floor, 32x24 with 8 samples. Every sandbox has it as `room.toml`.
pub const ROOM: &str = include_str!("room.toml");
/// Flags that move the room's ball to the right, by 0.25 a frame.
pub const MOVING: &str = r#"--set 'ball.transform.translate={ type = "keyframes", times = [0, 1], values = [[0, 0, 0], [6, 0, 0]] }'"#;

/// A square that faces +Z, with the material `paint` of `chair.mtl`.
pub const CHAIR: &str = "mtllib chair.mtl\nv -1 0 0\nv 1 0 0\nv 1 2 0\nv -1 2 0\nvt 0 0\nusemtl paint\nf 1/1 2/1 3/1 4/1\n";

/// The room with these further blocks, one to a line.
pub fn room_with(blocks: &str) -> String {
    let table = |line: &str| {
        let (name, keys) = line.trim().split_once(' ').unwrap();
        format!("\n[blocks.{name}]\n{}\n", keys.replace("; ", "\n"))
    };
    ROOM.to_owned() + &blocks.lines().map(table).collect::<String>()
}

pub struct Sandbox {
    _temporary: TempDir,
    folder: PathBuf,
}

impl Sandbox {
    pub fn new() -> Self {
        Self::named("sandbox")
    }

    pub fn named(name: &str) -> Self {
        let temporary = tempfile::tempdir().unwrap();
        let sandbox = Self { folder: temporary.path().join(name), _temporary: temporary };
        std::fs::create_dir(&sandbox.folder).unwrap();
        sandbox.write("room.toml", ROOM);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// The names in the folder, sorted.
    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.folder).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Every file below a folder, by its path from there.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let (top, mut files) = (self.path(folder), BTreeMap::new());
        let mut pending = vec![top.clone()];
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            } else {
                files.insert(path.strip_prefix(&top).unwrap().into(), std::fs::read(path).unwrap());
            }
        }
        files
    }

    /// `program` with `arguments`, which are split as a shell would, but not expanded.
    pub fn program(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.folder);
        command.env_remove("RAYMASON_PLUGIN_PATH").env_remove("RAYMASON_SOURCE");
        command.env_remove("RUST_BACKTRACE");
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.program(RAYMASON, arguments)
    }

    /// Runs raymason, which must succeed.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments), 0)
    }

    /// Runs raymason, which must end with `status` and say each of `words` on stderr.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, status: i32, words: &[&str]) -> Ran {
        let ran = Ran::of(&mut self.command(arguments), status);
        for word in words {
            assert!(
                ran.stderr.contains(word),
                "`{arguments}` did not say `{word}`:\n{}",
                ran.stderr
            );
        }
        ran
    }

    #[track_caller]
    pub fn exr(&self, name: &str) -> Exr {
        let image = read_first_flat_layer_from_file(self.path(name)).unwrap();
        let layer = image.layer_data;
        let channels = layer.channel_data.list.iter();
        Exr {
            channels: channels
                .map(|one| (one.name.to_string(), one.sample_data.values_as_f32().collect()))
                .collect(),
            display_window: image.attributes.display_window,
            data_window: layer.absolute_bounds(),
            attributes: layer.attributes,
        }
    }

    #[track_caller]
    pub fn rgb8(&self, name: &str) -> image::RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    /// Writes a picture of one colour.
    pub fn paint(&self, name: &str, color: [u8; 3]) {
        let mut png = std::io::Cursor::new(Vec::new());
        let picture = image::RgbImage::from_pixel(2, 2, color.into());
        picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
        self.write(name, png.into_inner());
    }

    /// Runs raymason from `sh`, after a command such as `ulimit`. It must end with `status`.
    #[track_caller]
    pub fn run_after(&self, setup: &str, arguments: &str, status: i32) -> Ran {
        let mut shell = self.program("sh", "-c");
        Ran::of(shell.arg(format!("{setup}; exec \"$0\" {arguments}")).arg(RAYMASON), status)
    }

    /// Asserts that two files hold the same bytes.
    #[track_caller]
    pub fn assert_same(&self, one: &str, other: &str) {
        assert!(self.read(one) == self.read(other), "{one} and {other} differ");
    }
}

pub struct Ran {
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn of(command: &mut Command, status: i32) -> Self {
        Self::ended(deadline::output(command), status)
    }

    #[track_caller]
    pub fn ended(output: Output, status: i32) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let ran = Self { stdout: text(&output.stdout), stderr: text(&output.stderr) };
        assert_eq!(output.status.code(), Some(status), "{}{}", ran.stdout, ran.stderr);
        ran
    }
}

pub struct Exr {
    pub channels: BTreeMap<String, Vec<f32>>,
    pub display_window: IntegerBounds,
    pub data_window: IntegerBounds,
    attributes: exr::prelude::LayerAttributes,
}

impl Exr {
    /// A header attribute in Raymason's name space.
    pub fn attribute(&self, name: &str) -> Option<String> {
        match self.attributes.other.get(&Text::from(format!("raymason:{name}").as_str()))? {
            AttributeValue::I32(number) => Some(number.to_string()),
            AttributeValue::Text(text) => Some(text.to_string()),
            other => panic!("{name} is {other:?}"),
        }
    }

    /// A value at a pixel of the whole picture.
    pub fn at(&self, channel: &str, x: usize, y: usize) -> f32 {
        let (corner, width) = (self.data_window.position, self.data_window.size.width());
        self.channels[channel][(y - corner.y() as usize) * width + x - corner.x() as usize]
    }

    /// The mean squared difference of the colours, relative to those of `reference`.
    pub fn error_against(&self, reference: &Self) -> f32 {
        let pairs = ["R", "G", "B"]
            .into_iter()
            .flat_map(|name| self.channels[name].iter().zip(&reference.channels[name]));
        let sum: f32 =
            pairs.map(|(value, truth)| (value - truth).powi(2) / (truth * truth + 0.01)).sum();
        sum / (3 * self.channels["R"].len()) as f32
    }

    /// Asserts that all channels agree within rounding.
    #[track_caller]
    pub fn assert_close(&self, other: &Self) {
        assert_eq!(self.data_window, other.data_window);
        assert!(self.channels.keys().eq(other.channels.keys()));
        for (name, values) in &self.channels {
            for (at, (one, other)) in values.iter().zip(&other.channels[name]).enumerate() {
                assert!(
                    (one - other).abs() <= 1e-5 * one.abs().max(1.0),
                    "{name} at {at}: {one} and {other}"
                );
            }
        }
    }
}
