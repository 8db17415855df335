//! Intel's Open Image Denoise 2, loaded at run time so that the build needs nothing.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use libloading::Library;
use scene_core::plugin::__private::load_library;
use scene_core::{Error, ErrorKind, Result};

const LIBRARY_NAME: &str = cfg_select! {
    windows => "OpenImageDenoise.dll",
    target_os = "macos" => "libOpenImageDenoise.2.dylib",
    _ => "libOpenImageDenoise.so.2",
};
const HOW_TO_GET_IT: &str = "install it with `conda install -c conda-forge openimagedenoise` or \
    from https://www.openimagedenoise.org, then activate that environment or set RAYMASON_OIDN \
    to the library's path";

const DEVICE_TYPE_CPU: c_int = 1;
const FORMAT_FLOAT3: c_int = 3;
const ERROR_CANCELLED: c_int = 6;

type Handle = *mut c_void;
type Name = *const c_char;
type Monitor = unsafe extern "C" fn(*mut c_void, f64) -> bool;

/// Declares the table of the library's functions, each with its signature in `oidn.h`.
macro_rules! api {
    ($($field:ident = $symbol:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        struct Api {
            $($field: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
        }

        impl Api {
            fn of(library: &'static Library) -> Result<Self, libloading::Error> {
                // SAFETY: the fields have the signatures of `oidn.h`, and the library stays loaded.
                unsafe { Ok(Self { $($field: *library.get(stringify!($symbol))?,)* }) }
            }
        }
    };
}

api! {
    new_device = oidnNewDevice(c_int) -> Handle;
    set_device_int = oidnSetDeviceInt(Handle, Name, c_int);
    set_device_bool = oidnSetDeviceBool(Handle, Name, bool);
    commit_device = oidnCommitDevice(Handle);
    get_error = oidnGetDeviceError(Handle, *mut Name) -> c_int;
    release_device = oidnReleaseDevice(Handle);
    new_filter = oidnNewFilter(Handle, Name) -> Handle;
    set_image = oidnSetSharedFilterImage(Handle, Name, *mut c_void, c_int, usize, usize, usize, usize, usize);
    set_filter_bool = oidnSetFilterBool(Handle, Name, bool);
    set_monitor = oidnSetFilterProgressMonitorFunction(Handle, Monitor, *mut c_void);
    commit_filter = oidnCommitFilter(Handle);
    execute_filter = oidnExecuteFilter(Handle);
    release_filter = oidnReleaseFilter(Handle);
}

/// The auxiliary images by which the denoiser tells detail from noise.
pub(super) struct Guides {
    pub albedo: Vec<[f32; 3]>,
    pub normal: Vec<[f32; 3]>,
    pub width: usize,
}

/// A working CPU device of Open Image Denoise.
pub struct Denoiser {
    api: Api,
    device: Handle,
}

// SAFETY: the library's calls may come from any thread, and it keeps errors apart by thread.
unsafe impl Send for Denoiser {}
// SAFETY: it also takes the calls on one device one at a time.
unsafe impl Sync for Denoiser {}

impl Denoiser {
    /// Loads the library at `path`, or else that of the active conda environment or the system.
    pub fn load(path: Option<&Path>, threads: usize) -> Result<Self> {
        let path = path.map(Path::to_owned).or_else(in_conda).unwrap_or(LIBRARY_NAME.into());
        let unusable = |cause: libloading::Error| {
            let cause = std::error::Error::source(&cause).unwrap_or(&cause);
            let message =
                format!("cannot load Open Image Denoise 2, which denoising needs: {cause}");
            Error::new(ErrorKind::Unsupported, message).with_help(HOW_TO_GET_IT)
        };
        // SAFETY: the user named or installed this library, and so trusts its initialisers.
        let library = unsafe { load_library(&path) }.map_err(unusable)?;
        // Its worker threads outlive the device, so it must never be unloaded.
        let api = Api::of(Box::leak(Box::new(library))).map_err(unusable)?;
        // SAFETY: the call has no preconditions.
        let device = unsafe { (api.new_device)(DEVICE_TYPE_CPU) };
        let denoiser = Self { api, device };
        denoiser.outcome()?;
        let api = &denoiser.api;
        // SAFETY: the device is live, and the names end in NUL.
        unsafe {
            (api.set_device_int)(device, c"numThreads".as_ptr(), threads.try_into().unwrap_or(0));
            // Pinned threads would crowd on to the same cores as another task's on the machine.
            (api.set_device_bool)(device, c"setAffinity".as_ptr(), false);
            (api.commit_device)(device);
        }
        denoiser.outcome()?;
        Ok(denoiser)
    }

    /// Gives the clean `color`, or `None` if `stop` was raised meanwhile.
    pub(super) fn filter(
        &self,
        color: &[[f32; 3]],
        guides: &Guides,
        stop: &AtomicBool,
    ) -> Result<Option<Vec<[f32; 3]>>> {
        let Guides { albedo, normal, width } = guides;
        let inputs = [(c"color", color), (c"albedo", albedo), (c"normal", normal)];
        let (mut clean, width, height) = (vec![[0.0; 3]; color.len()], *width, color.len() / width);
        assert!(albedo.len() == color.len() && normal.len() == color.len());
        let api = &self.api;
        // SAFETY: each image is `width * height` tightly packed triples. They and `stop` outlive
        // the filter, which writes only to the output. The library treats a null filter as an
        // error, which `outcome` reports.
        unsafe {
            let filter = (api.new_filter)(self.device, c"RT".as_ptr());
            let images =
                inputs.into_iter().map(|(name, pixels)| (name, pixels.as_ptr().cast_mut()));
            for (name, pixels) in images.chain([(c"output", clean.as_mut_ptr())]) {
                let pixels = pixels.cast();
                (api.set_image)(
                    filter,
                    name.as_ptr(),
                    pixels,
                    FORMAT_FLOAT3,
                    width,
                    height,
                    0,
                    0,
                    0,
                );
            }
            (api.set_filter_bool)(filter, c"hdr".as_ptr(), true);
            (api.set_monitor)(filter, goes_on, std::ptr::from_ref(stop).cast_mut().cast());
            (api.commit_filter)(filter);
            (api.execute_filter)(filter);
            (api.release_filter)(filter);
        }
        Ok(self.outcome()?.then_some(clean))
    }

    /// The first failure since the last call, or else whether the work ran to its end.
    fn outcome(&self) -> Result<bool> {
        let mut text = std::ptr::null();
        // SAFETY: a null device is allowed, and asks about the failure to make one.
        match unsafe { (self.api.get_error)(self.device, &raw mut text) } {
            0 => Ok(true),
            ERROR_CANCELLED => Ok(false),
            _ => {
                let text = if text.is_null() { c"unknown error".as_ptr() } else { text };
                // SAFETY: a message is a C string that lives until the next call.
                let text = unsafe { CStr::from_ptr(text) };
                Err(Error::invalid(format!(
                    "Open Image Denoise failed: {}",
                    text.to_string_lossy()
                )))
            }
        }
    }
}

impl Drop for Denoiser {
    fn drop(&mut self) {
        if !self.device.is_null() {
            // SAFETY: the device is live, and this is its only owner.
            unsafe { (self.api.release_device)(self.device) }
        }
    }
}

unsafe extern "C" fn goes_on(stop: *mut c_void, _progress: f64) -> bool {
    // SAFETY: `filter` passes a flag that outlives the filter.
    !unsafe { &*stop.cast::<AtomicBool>() }.load(Ordering::Relaxed)
}

fn in_conda() -> Option<PathBuf> {
    let folder = if cfg!(windows) { "Library/bin" } else { "lib" };
    let path = Path::new(&std::env::var_os("CONDA_PREFIX")?).join(folder).join(LIBRARY_NAME);
    path.exists().then_some(path)
}
