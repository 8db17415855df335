//! A viewer with a scene in a temporary folder, and the calls that tests make of it.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant, SystemTime};

use scene_core::{Registry, Result, Scene, Vec3};
use serde_json::{Value as Json, json};
use tempfile::TempDir;
use viewer::{Host, Opened, Options, Viewer};

use crate::http::Client;

/// A ball that fills the middle of the picture, and shows its `incolor` as it is.
pub const BALL: &str = r#"# A ball to look at.
format = 1

[settings]
width = 24   # small
height = 16
samples = 2

[blocks.eye]
type = "node"
object = { type = "perspective_camera", fov = 30 }
transform.translate = [0, 0, 5]

# The hero.
[blocks.ball]
type = "node"
material.surface = "edges"
object = { type = "sphere", radius = 1, segments = 8 }

[blocks.edges]
type = "show_edges"
thickness   = 0.0  # none yet
incolor = [1, 0, 0]

[blocks.mix]
type = "mixer"
input = [
  [0, 1, 0],  # green
  { type = "clouds" },
]
inputweight = [1, 0]
"#;

pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];

type Open = Box<dyn Fn(&Registry, &Path) -> Result<Scene>>;

pub struct TestHost {
    pub file: PathBuf,
    /// The others that it says it has read.
    pub files: Vec<PathBuf>,
    pub plugins: Vec<PathBuf>,
    pub registry: Box<dyn Fn() -> Result<Registry>>,
    pub open: Open,
}

impl Host for TestHost {
    fn file(&self) -> &Path {
        &self.file
    }

    fn registry(&self) -> Result<Registry> {
        (self.registry)()
    }

    fn open(&self, registry: &Registry) -> Result<Opened> {
        Ok(Opened::new((self.open)(registry, &self.file)?).with_files(self.files.clone()))
    }

    fn plugins(&self) -> Vec<PathBuf> {
        self.plugins.clone()
    }
}

impl TestHost {
    pub fn new(file: PathBuf) -> Self {
        Self {
            file,
            files: Vec::new(),
            plugins: Vec::new(),
            registry: Box::new(Registry::linked),
            open: Box::new(|registry, file| Ok(Scene::load(registry.clone(), file)?.0)),
        }
    }
}

pub struct Desk {
    pub viewer: Viewer<TestHost>,
    pub client: Client,
    pub folder: TempDir,
    /// Where unsaved edits are kept.
    pub unsaved: Rc<TempDir>,
}

pub struct Frame {
    pub header: Json,
    /// The RGBA of each picture.
    pub bytes: Vec<u8>,
}

/// The address written as `ball.material.surface` or `mix.input.0`.
pub fn at(text: &str) -> Json {
    let mut parts = text.split('.');
    let (root, mut path) = (parts.next(), Vec::<(&str, Option<usize>)>::new());
    for part in parts {
        match part.parse() {
            Ok(index) => path.last_mut().unwrap().1 = Some(index),
            Err(_) => path.push((part, None)),
        }
    }
    json!({ "root": root, "path": path })
}

impl Desk {
    pub fn new(scene: &str) -> Self {
        Self::with(&[("scene.toml", scene)], |_| ())
    }

    /// Opens the first of `files`.
    pub fn with(files: &[(&str, &str)], adjust: impl FnOnce(&mut TestHost)) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let mut host = TestHost::new(folder.path().join(files[0].0));
        adjust(&mut host);
        Self::start(host, folder, Rc::new(TempDir::new().unwrap()))
    }

    fn start(host: TestHost, folder: TempDir, unsaved: Rc<TempDir>) -> Self {
        let options = Options::default().with_unsaved_folder(unsaved.path().join("kept"));
        let viewer = Viewer::start(host, options).unwrap();
        Self { client: Client::new(viewer.address()), viewer, folder, unsaved }
    }

    /// Opens `scene.toml` with the changes that `--set` would make, or `--push` after a `+`.
    pub fn with_flags(scene: &str, flags: &'static [&str]) -> Self {
        Self::with(&[("scene.toml", scene)], |host| {
            host.open = Box::new(move |registry, file| {
                let mut scene = Scene::load(registry.clone(), file)?.0;
                flags.iter().try_for_each(|flag| match flag.strip_prefix('+') {
                    Some(flag) => scene.push_text(flag),
                    None => scene.set_text(flag),
                })?;
                Ok(scene)
            });
        })
    }

    /// Ends the viewer, and starts another on `scene.toml`.
    pub fn restart(self) -> Self {
        let Self { viewer, folder, unsaved, .. } = self;
        drop(viewer);
        Self::start(TestHost::new(folder.path().join("scene.toml")), folder, unsaved)
    }

    /// A second viewer of the same `scene.toml`.
    pub fn another(&self) -> Self {
        let host = TestHost::new(self.path("scene.toml"));
        Self::start(host, TempDir::new().unwrap(), Rc::clone(&self.unsaved))
    }

    /// Rewrites `scene.toml`, and lets the viewer take that up.
    pub fn reload(&mut self, scene: &str) {
        self.write("scene.toml", scene);
        self.look();
    }

    /// Takes up the edits on offer.
    #[track_caller]
    pub fn restore(&self) {
        self.call("restore", json!({ "offer": self.state()["offer"]["number"] }));
    }

    /// The first of the state's `errors` or `dropped`.
    #[track_caller]
    pub fn first(&self, list: &str) -> String {
        self.state()[list][0].as_str().unwrap().to_owned()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes with a precise time, since the file system's own clock may not have ticked.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
        let file = fs::File::options().write(true).open(self.path(name)).unwrap();
        file.set_modified(SystemTime::now()).unwrap();
    }

    /// Writes a picture of one colour.
    pub fn paint(&self, name: &str, color: [u8; 3]) {
        let mut png = std::io::Cursor::new(Vec::new());
        let picture = image::RgbImage::from_pixel(2, 2, color.into());
        picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
        self.write(name, png.into_inner());
    }

    /// Lets the viewer take up what has changed on disk.
    pub fn look(&mut self) {
        self.viewer.look_at_files();
        self.viewer.look_at_files();
    }

    pub fn look_until_mended(&mut self) {
        let start = Instant::now();
        while self.state()["errors"] != json!([]) {
            assert!(start.elapsed() < Duration::from_secs(60), "{}", self.state());
            std::thread::sleep(Duration::from_millis(20));
            self.look();
        }
    }

    /// The answer, or why the call was refused.
    pub fn try_call(&self, name: &str, mut values: Json) -> Result<Json, String> {
        values["call"] = name.into();
        let reply = self.client.post(&values.to_string());
        assert_eq!(reply.status, 200, "{values}: {}", String::from_utf8_lossy(&reply.body));
        let answer: Json = serde_json::from_slice(&reply.body).unwrap();
        answer["refused"].as_str().map(str::to_owned).map_or(Ok(answer), Err)
    }

    #[track_caller]
    pub fn call(&self, name: &str, values: Json) -> Json {
        self.try_call(name, values).unwrap()
    }

    #[track_caller]
    pub fn run(&self, name: &str) -> Json {
        self.call(name, json!({}))
    }

    pub fn undo_all(&self) {
        deadline::until("the history's start", || self.try_call("undo", json!({})).is_err());
    }

    pub fn state(&self) -> Json {
        self.run("state")
    }

    #[track_caller]
    pub fn set(&self, address: &str, constant: Json) {
        self.connect(address, json!({ "constant": constant }));
    }

    #[track_caller]
    pub fn connect(&self, address: &str, to: Json) {
        self.call("set", json!({ "at": at(address), "to": to }));
    }

    #[track_caller]
    pub fn push(&self, address: &str, to: Json) {
        self.call("push", json!({ "at": at(address), "to": to }));
    }

    /// Makes a call that takes nothing but an address.
    #[track_caller]
    pub fn act(&self, name: &str, address: &str) {
        self.call(name, json!({ "at": at(address) }));
    }

    /// Makes an operation on the picture of the scene as it is, or says why that is refused.
    pub fn try_operate(&self, name: &str, mut operation: Json) -> Result<Json, String> {
        self.frame();
        operation["do"] = name.into();
        self.try_call("operate", json!({ "operation": operation }))
    }

    #[track_caller]
    pub fn operate(&self, name: &str, operation: Json) -> Json {
        self.try_operate(name, operation).unwrap()
    }

    /// Makes an operation that takes nothing but a block.
    #[track_caller]
    pub fn operate_on(&self, name: &str, block: &str) -> Json {
        self.operate(name, json!({ "at": at(block) }))
    }

    #[track_caller]
    pub fn rename(&self, block: &str, name: &str) {
        self.operate("rename", json!({ "at": at(block), "name": name }));
    }

    /// What is drawn over the picture while `block` is selected.
    pub fn guides(&self, block: &str) -> Json {
        self.frame();
        self.call("guides", json!({ "at": at(block) }))
    }

    /// The object at a point of the picture.
    pub fn pick(&self, x: f32, y: f32) -> Json {
        self.frame();
        self.call("pick", json!({ "x": x, "y": y }))["object"].take()
    }

    pub fn page(&self, block: &str) -> Json {
        self.call("properties", json!({ "at": at(block) }))
    }

    pub fn param(&self, address: &str) -> Json {
        let (block, name) = address.rsplit_once('.').unwrap();
        let page = self.page(block);
        page["params"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap().clone()
    }

    pub fn value(&self, address: &str) -> Json {
        self.param(address)["entries"][0]["value"].clone()
    }

    /// The constants of a list.
    pub fn values(&self, address: &str) -> Json {
        let param = self.param(address);
        param["entries"].as_array().unwrap().iter().map(|entry| entry["value"].clone()).collect()
    }

    /// Why saving is refused.
    #[track_caller]
    pub fn refusal_to_save(&self) -> String {
        self.try_call("save", json!({})).unwrap_err()
    }

    /// Saves, and gives the text of `scene.toml`.
    #[track_caller]
    pub fn save(&self) -> String {
        self.run("save");
        self.read("scene.toml")
    }

    /// The finished picture of the scene as it is now.
    pub fn frame(&self) -> Frame {
        self.frame_at(0.0)
    }

    pub fn frame_at(&self, exposure: f32) -> Frame {
        let (order, start, mut seen) = (self.state()["order"].clone(), Instant::now(), Json::Null);
        loop {
            seen = self.call("news", json!({ "seen": seen }))["version"].take();
            let call = json!({ "call": "frame", "exposure": exposure });
            let mut body = self.client.post(&call.to_string()).body;
            let bytes =
                body.split_off(4 + u32::from_le_bytes(*body.first_chunk().unwrap()) as usize);
            let header: Json = serde_json::from_slice(&body[4..]).unwrap();
            if header["order"] == order
                && (header["isFinished"] == true || header["error"].is_string())
            {
                return Frame { header, bytes };
            }
            assert!(start.elapsed() < Duration::from_secs(60), "{header}");
        }
    }
}

impl Frame {
    /// The middle pixel of the last picture.
    pub fn middle(&self) -> [u8; 3] {
        let region = &self.header["pictures"].as_array().unwrap().last().unwrap()["region"];
        let [width, height] = [2, 3].map(|index| region[index].as_u64().unwrap() as usize);
        let start = self.bytes.len() - 4 * (width * height - (height / 2 * width + width / 2));
        *self.bytes[start..].first_chunk().unwrap()
    }
}

pub fn vector(json: &Json) -> Vec3 {
    Vec3::from(serde_json::from_value::<[f32; 3]>(json.clone()).unwrap())
}

/// Checks that `edit` makes just these `changes` to `scene`, however the file was encoded, and that
/// undoing it gives the old file.
#[track_caller]
pub fn check_saved(scene: &str, edit: impl Fn(&Desk), changes: &[(&str, &str)]) {
    let expected = changes.iter().fold(scene.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    });
    let encodings: [fn(&str) -> String; 3] = [
        str::to_owned,
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| format!("\u{feff}{}", text.trim_end()),
    ];
    for encode in encodings {
        let desk = Desk::new(&encode(scene));
        edit(&desk);
        assert_eq!(desk.save(), encode(&expected));
        desk.undo_all();
        assert_eq!(desk.save(), encode(scene));
    }
}
