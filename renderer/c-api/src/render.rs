//! Renders into the host's buffer.

use std::ffi::{CString, c_char, c_void};
use std::mem::{MaybeUninit, offset_of};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};
use raytracer::{Layer, Picture, Region, Render, Stage, Status};
use renderer::{Look, textures};
use scene_core::{Error, ErrorKind, Warning};

use crate::handles::{RmScene, with_scene};
use crate::pointers::{bad_argument, out_array, text};
use crate::sized::{self, Extensible};
use crate::status::{Failure, Outcome, RmStatus, guard, keep_warnings};

const MOST_THREADS: u32 = 4096;
const STEP_TIME: Duration = Duration::from_millis(100);

/// How to render. Zero is the default of each field but `size`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct RmRenderOptions {
    /// The caller sets this.
    pub size: usize,
    /// When the shutter opens. Frame 1 is at 0.
    pub seconds: f64,
    /// How many threads to use, or 0 for one for each core. The picture is the same.
    pub threads: u32,
    /// Hears how far the render is, from 0 to 1, and returns false to cancel it. It is called on
    /// the thread that called `rm_render`, about ten times a second, and may call this library.
    pub progress: Option<unsafe extern "C" fn(fraction: f32, user: *mut c_void) -> bool>,
    /// Passed to `progress` and `channel`.
    pub user: *mut c_void,
    /// The names of the passes or shaders to record, such as "depth,light_groups".
    pub passes: *const c_char,
    /// Gets each channel of each pass when the render ends, such as "R" of "light_key". `values`
    /// has one for each pixel, in rows from the top, and lasts until it returns.
    pub channel: Option<
        unsafe extern "C" fn(
            pass: *const c_char,
            channel: *const c_char,
            values: *const f32,
            user: *mut c_void,
        ),
    >,
    /// A file to write once the render is finished: an .exr with all passes, a .png or a .jpg.
    pub output: *const c_char,
}

impl Extensible for RmRenderOptions {
    const FIRST_SIZE: usize = offset_of!(Self, user) + size_of::<*mut c_void>();
}

type Pixel = [f32; 4];

/// The options, with their texts read.
struct Request<'a> {
    options: RmRenderOptions,
    layers: Vec<Layer>,
    output: Option<&'a str>,
}

/// Renders a scene as its block "settings" says, and returns when that is done.
///
/// `rgba` has room for `count` floats, at least four for each pixel: linear red, green and blue,
/// and how much of the pixel geometry covers. Rows run from the top, and what the settings crop is
/// zeros. After RM_CANCELLED it holds the picture so far. `options` may be null. The next render
/// reuses whatever has not changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_render(
    scene: RmScene,
    options: *const RmRenderOptions,
    rgba: *mut f32,
    count: usize,
) -> RmStatus {
    let mut warnings = Vec::new();
    let status = guard(|| {
        // SAFETY: the host promises its pointers.
        let (request, pixels) = unsafe {
            let given = (!options.is_null()).then(|| sized::read(options, "options"));
            let options = given.transpose()?.unwrap_or_default();
            (Request::read(options)?, out_array(rgba.cast(), count / 4, "rgba")?)
        };
        // The threads end with the call, so that the host may then fork or exit.
        let threads = ThreadPoolBuilder::new().num_threads(request.options.threads as usize);
        let work = |pool: &ThreadPool| run(scene, &request, pixels, pool, &mut warnings);
        threads.build_scoped(ThreadBuilder::run, work).map_err(|cause| {
            Error::new(ErrorKind::Limit, format!("cannot start the threads: {cause}"))
        })?
    });
    warnings.extend(textures::take_warnings());
    keep_warnings(&warnings);
    status
}

/// Bounds the memory that all textures of the process hold. The default is a third of what is free.
#[unsafe(no_mangle)]
pub extern "C" fn rm_set_texture_memory(bytes: u64) {
    textures::set_memory(bytes);
}

impl Request<'_> {
    /// # Safety
    /// The texts of `options` must be null, or end in a zero and outlast the result.
    unsafe fn read(options: RmRenderOptions) -> Outcome<Self> {
        options.check()?;
        // SAFETY: the caller promises the texts.
        let optional = |at: *const c_char, name| (!at.is_null()).then(|| unsafe { text(at, name) });
        let passes = optional(options.passes, "passes").transpose()?.unwrap_or_default();
        let output = optional(options.output, "output").transpose()?;
        output.map(renderer::check_output).transpose()?;
        let names = passes.split(',').map(str::trim).filter(|name| !name.is_empty());
        let layers: Vec<_> = names.map(Layer::from_name).collect();
        let is_exr = output.is_some_and(|path| path.to_ascii_lowercase().ends_with(".exr"));
        if !layers.is_empty() && options.channel.is_none() && !is_exr {
            return Err(bad_argument("passes", "needs a `channel` function or an .exr `output`"));
        }
        Ok(Self { options, layers, output })
    }
}

impl RmRenderOptions {
    fn check(&self) -> scene_core::Result<()> {
        let Self { seconds, threads, .. } = *self;
        let (kind, message) = if !seconds.is_finite() {
            (ErrorKind::OutOfRange, format!("`seconds` must be finite, not {seconds}"))
        } else if threads > MOST_THREADS {
            (ErrorKind::Limit, format!("{threads} threads are over the limit of {MOST_THREADS}"))
        } else {
            return Ok(());
        };
        Err(Error::new(kind, message))
    }

    fn goes_on(&self, fraction: f32) -> bool {
        // SAFETY: the host promises its callback.
        self.progress.is_none_or(|progress| unsafe { progress(fraction, self.user) })
    }

    fn hand_over_passes(&self, picture: &Picture) {
        let Some(receive) = self.channel else { return };
        let (width, height) = picture.size();
        let mut plane = vec![0.0; width as usize * height as usize];
        for (layer, values) in picture.layers() {
            let channels = layer.channels();
            for (at, channel) in channels.iter().enumerate() {
                let values = values[at..].iter().step_by(channels.len());
                within(&mut plane, width, picture.region()).zip(values).for_each(|(a, b)| *a = *b);
                let [pass, channel] = [layer.name(), channel].map(CString::new);
                let (pass, channel) = (pass.unwrap_or_default(), channel.unwrap_or_default());
                // SAFETY: the host promises its callback, and all three outlast the call.
                unsafe { receive(pass.as_ptr(), channel.as_ptr(), plane.as_ptr(), self.user) };
            }
        }
    }
}

/// The pixels of `region`, in a picture that is `width` wide.
fn within<T>(pixels: &mut [T], width: u32, region: Region) -> impl Iterator<Item = &mut T> {
    let rows = pixels.chunks_mut(width as usize).skip(region.y as usize);
    let rows = rows.take(region.height as usize);
    rows.flat_map(move |row| &mut row[region.x as usize..][..region.width as usize])
}

fn run(
    scene: RmScene,
    Request { options, layers, output }: &Request,
    pixels: &mut [MaybeUninit<Pixel>],
    pool: &ThreadPool,
    warnings: &mut Vec<Warning>,
) -> Outcome {
    let (seconds, capacity) = (options.seconds, pixels.len());
    let stage = pool.install(|| prepare(scene, seconds, layers, capacity, warnings))?;
    let settings = stage.options().with_step_time(STEP_TIME).with_layers(layers.iter().cloned());
    let mut render = pool.install(|| Render::new(&stage, settings))?;
    let mut is_finished = false;
    while options.goes_on(render.progress().fraction) && !is_finished {
        is_finished = pool.install(|| render.step(&AtomicBool::new(false)))? == Status::Finished;
    }
    warnings.extend(render.faults().into_iter().map(Warning::from));
    let picture = pool.install(|| render.picture());
    let (width, height) = picture.size();
    let pixels = &mut pixels[..width as usize * height as usize];
    pixels.fill(MaybeUninit::new([0.0; 4]));
    for (pixel, &rendered) in within(pixels, width, picture.region()).zip(picture.rgba()) {
        pixel.write(rendered);
    }
    options.hand_over_passes(&picture);
    if !is_finished {
        return Err(Failure(RmStatus::RM_CANCELLED, "the render was cancelled".to_owned()));
    }
    let save = |path| pool.install(|| renderer::save(&picture, path, &Look::default()));
    Ok(output.map_or(Ok(()), save)?)
}

fn prepare(
    scene: RmScene,
    seconds: f64,
    layers: &[Layer],
    capacity: usize,
    warnings: &mut Vec<Warning>,
) -> Outcome<Stage> {
    let (snapshot, previous) = with_scene(scene, |open| {
        Ok((renderer::snapshot_for(&mut open.scene, layers)?, open.stage.clone()))
    })?;
    warnings.extend(snapshot.warnings());
    let stage = Stage::prepare_at(&snapshot, seconds, previous.as_ref())?;
    warnings.extend_from_slice(stage.warnings());
    // Another thread may have freed the scene by now.
    _ = with_scene(scene, |open| Ok(open.stage.replace(stage.clone())));
    let (width, height) = stage.options().size();
    let needed = u64::from(width) * u64::from(height);
    if needed > capacity as u64 {
        let fault = format!("is too small: {width}x{height} pixels take {} floats", 4 * needed);
        return Err(bad_argument("count", &fault));
    }
    Ok(stage)
}
