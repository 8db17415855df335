//! Renders into the host's buffer.

use std::ffi::c_void;
use std::mem::{MaybeUninit, offset_of};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};
use raytracer::{Render, Stage, Status};
use scene_core::{Error, ErrorKind, Warning};

use crate::handles::{RmScene, with_scene};
use crate::pointers::{bad_argument, room};
use crate::sized::{self, Growing};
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
    /// Passed to `progress`.
    pub user: *mut c_void,
}

impl Growing for RmRenderOptions {
    const FIRST_SIZE: usize = offset_of!(Self, user) + size_of::<*mut c_void>();
}

type Pixel = [f32; 4];

/// Renders a scene as its block "settings" says, and returns when that is done.
///
/// `rgba` has room for `count` floats, at least four for each pixel: linear red, green and blue,
/// and how much of the pixel geometry covers. Rows run from the top, and what the settings crop is
/// zeros. After RM_CANCELLED it holds the picture so far. `options` may be null. The next render reuses whatever has not changed.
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
        let (options, pixels) = unsafe {
            let given = (!options.is_null()).then(|| sized::read(options, "options"));
            (given.transpose()?.unwrap_or_default(), room(rgba.cast(), count / 4, "rgba")?)
        };
        options.check()?;
        // The threads end with the call, so that the host may then fork or exit.
        let threads = ThreadPoolBuilder::new().num_threads(options.threads as usize);
        let work = |pool: &ThreadPool| run(scene, options, pixels, pool, &mut warnings);
        threads.build_scoped(ThreadBuilder::run, work).map_err(|cause| {
            Error::new(ErrorKind::Limit, format!("cannot start the threads: {cause}"))
        })?
    });
    keep_warnings(&warnings);
    status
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
}

fn run(
    scene: RmScene,
    options: RmRenderOptions,
    pixels: &mut [MaybeUninit<Pixel>],
    pool: &ThreadPool,
    warnings: &mut Vec<Warning>,
) -> Outcome {
    let (seconds, capacity) = (options.seconds, pixels.len());
    let stage = pool.install(|| prepare(scene, seconds, capacity, warnings))?;
    let settings = stage.options().with_step_time(STEP_TIME);
    let mut render = pool.install(|| Render::new(&stage, settings))?;
    let mut is_finished = false;
    while options.goes_on(render.progress().fraction) && !is_finished {
        is_finished = pool.install(|| render.step(&AtomicBool::new(false)))? == Status::Finished;
    }
    warnings.extend(render.faults().into_iter().map(Warning::from));
    let picture = pool.install(|| render.picture());
    let ((width, height), region) = (picture.size(), picture.region());
    let pixels = &mut pixels[..width as usize * height as usize];
    pixels.fill(MaybeUninit::new([0.0; 4]));
    let rows = pixels.chunks_mut(width as usize).skip(region.y as usize);
    for (row, rendered) in rows.zip(picture.rgba().chunks(region.width as usize)) {
        row[region.x as usize..][..rendered.len()].write_copy_of_slice(rendered);
    }
    let cancelled = || Failure(RmStatus::RM_CANCELLED, "the render was cancelled".to_owned());
    is_finished.then_some(()).ok_or_else(cancelled)
}

fn prepare(
    scene: RmScene,
    seconds: f64,
    capacity: usize,
    warnings: &mut Vec<Warning>,
) -> Outcome<Stage> {
    let (snapshot, previous) =
        with_scene(scene, |open| Ok((open.scene.snapshot_of_used([])?, open.stage.clone())))?;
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
