//! The thread that renders each order: small sketches first, and then the picture pass by pass.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use raytracer::{Layer, Options, Picture, Render, Stage, Status};
use scene_core::{Error, Result, Snapshot, Transform};

use super::pass::request_for;
use super::{Frame, Order, Preview};
use crate::host::Denoise;
use crate::signal::lock;

/// The most pixels in each sketch. The first is quick enough to follow a slider.
const SKETCH_PIXELS: [f32; 2] = [4_000.0, 60_000.0];
/// The number of samples that the stage is told to expect. It is low, so that an edit gets a quick
/// build.
const PROMPT_SAMPLES: u64 = 200_000;
/// The cores are left free so long after the first sketch, for the browser to fetch and draw it.
const DELIVERY: Duration = Duration::from_millis(40);
const STEP: Duration = Duration::from_millis(100);
/// Pictures are shown less often if they are large, and as they change less.
const PAUSE_FOR_A_PIXEL: Duration = Duration::from_nanos(600);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// Rendering gets this many times as long as denoising takes.
const RENDERING_FOR_A_DENOISING: u32 = 3;

/// What a backdrop must have in common with the region that is rendered over it.
#[derive(Clone, PartialEq)]
struct Viewpoint {
    size: (u32, u32),
    to_world: Transform,
    /// The serial of the camera's block.
    lens: Option<u64>,
    pass: Option<Layer>,
}

/// The last whole picture.
struct Backdrop {
    viewpoint: Viewpoint,
    picture: Arc<Picture>,
}

struct Job<'a> {
    preview: &'a Preview,
    order: &'a Order,
    stage: Stage,
    options: Options,
    viewpoint: Viewpoint,
    frame: Frame,
    backdrop: &'a mut Option<Backdrop>,
}

impl Preview {
    /// Renders orders until one says to close.
    pub fn paint(&self) {
        let (mut seen, mut backdrop) = (0, None);
        loop {
            let (number, order) = self.order.wait(seen, Duration::from_secs(3600));
            if order.is_closed {
                return;
            }
            let is_new = std::mem::replace(&mut seen, number) != number;
            let Some(snapshot) = order.snapshot.as_ref().filter(|_| is_new) else { continue };
            let attempt = || self.job(number, &order, snapshot, &mut backdrop)?.run();
            let outcome = catch_unwind(AssertUnwindSafe(attempt))
                .unwrap_or_else(|panic| Err(Error::from_panic(&*panic)));
            if let Err(error) = outcome {
                self.publish(|frame| {
                    (frame.order, frame.error) = (number, Some(error.to_string()))
                });
            }
        }
    }

    fn job<'a>(
        &'a self,
        number: u64,
        order: &'a Order,
        snapshot: &Snapshot,
        backdrop: &'a mut Option<Backdrop>,
    ) -> Result<Job<'a>> {
        let previous = lock(&self.stage).clone();
        let stage = Stage::prepare_for(
            snapshot,
            order.frame_number().into(),
            previous.as_ref(),
            PROMPT_SAMPLES,
        )?;
        *lock(&self.stage) = Some(stage.clone());
        let options = order.options(&stage).with_step_time(STEP);
        let options = options.with_layers(order.pass.iter().map(request_for));
        let viewpoint = Viewpoint {
            size: options.size(),
            to_world: stage.camera_transform(&options)?,
            lens: stage.view().camera().map(|camera| camera.source().serial()),
            pass: order.pass.clone(),
        };
        let frame = Frame {
            order: number,
            revision: order.revision,
            pass: order.pass.clone(),
            size: options.size(),
            region: order.pixels(options.size()),
            most_samples: options.samples(),
            is_animated: snapshot.is_animated()
                || stage.view().holders().any(|it| it.is_animated()),
            trees_built: stage.stats().trees_built,
            warnings: stage.warnings().iter().map(ToString::to_string).collect(),
            ..Frame::default()
        };
        Ok(Job { preview: self, order, stage, options, viewpoint, frame, backdrop })
    }
}

impl Job<'_> {
    fn run(mut self) -> Result<()> {
        let needs_backdrop = self.backdrop.as_ref().is_none_or(|it| it.viewpoint != self.viewpoint);
        let (width, height) = self.frame.size;
        let covered = self
            .frame
            .region
            .filter(|_| !needs_backdrop)
            .map_or(width * height, |region| region.width * region.height);
        for (index, pixels) in SKETCH_PIXELS.into_iter().enumerate() {
            let scale = (pixels / covered as f32).sqrt().min(1.0);
            if scale > 0.7
                && !(needs_backdrop
                    && self.frame.region.is_some()
                    && self.frame.pictures.is_empty())
            {
                break;
            }
            let size =
                [width, height].map(|side| ((side as f32 * scale).round() as u32).max(1)).into();
            // Finding out where to send photons would hold up the first sketch.
            let options =
                self.options.clone().with_samples(1).with_learning(false).with_photons(index > 0);
            let mut render = self.render(size, !needs_backdrop, options)?;
            // The first sketch is always finished, or a long drag would show nothing.
            while !self.step(&mut render, index > 0)? {
                if index > 0 && self.is_outdated() {
                    return Ok(());
                }
            }
            self.frame.pictures = vec![Arc::new(render.picture())];
            self.show();
            if index == 0 {
                self.preview.order.wait(self.frame.order, DELIVERY);
            }
            if self.is_outdated() {
                return Ok(());
            }
        }
        self.refine()
    }

    fn refine(mut self) -> Result<()> {
        let shows_light = self.order.pass.as_ref().is_none_or(Layer::is_light);
        let denoiser = self.order.denoiser.as_ref().filter(|_| shows_light);
        let guides = denoiser.iter().flat_map(|_| [Layer::Albedo, Layer::Normal]);
        let layers = guides.chain(self.options.layers().to_vec());
        let mut render =
            self.render(self.frame.size, true, self.options.clone().with_layers(layers))?;
        if self.order.is_profiled {
            render.start_profile();
        }
        let (sketch, warnings) = (self.frame.pictures.pop(), self.frame.warnings.len());
        let region = render.options().region();
        let least_pause = PAUSE_FOR_A_PIXEL * (region.width * region.height);
        let (mut shown_at, mut next_denoising) = (Instant::now(), Instant::now());
        while !self.frame.is_finished {
            let is_first = self.frame.pictures.is_empty() && sketch.is_none();
            self.frame.is_finished = self.step(&mut render, !is_first)?;
            if !is_first && self.is_outdated() {
                break;
            }
            let progress = render.progress();
            let pause = (progress.elapsed / 4).max(least_pause).clamp(STEP / 2, LONGEST_PAUSE);
            if !(is_first || self.frame.is_finished || shown_at.elapsed() >= pause) {
                continue;
            }
            let start = Instant::now();
            let is_due =
                progress.samples > 0 && (self.frame.is_finished || start >= next_denoising);
            if let Some(denoise) = denoiser.filter(|_| is_due) {
                let Some(clean) = self.denoised(denoise, &render)? else { break };
                (self.frame.pictures, self.frame.is_denoised) = (vec![Arc::new(clean)], true);
                next_denoising = Instant::now() + start.elapsed() * RENDERING_FOR_A_DENOISING;
            } else if !self.frame.is_denoised {
                let beneath = sketch.clone().filter(|_| progress.samples == 0);
                self.frame.pictures =
                    beneath.into_iter().chain([Arc::new(render.picture())]).collect();
            }
            (self.frame.samples, self.frame.seconds) =
                (progress.samples, progress.elapsed.as_secs_f32());
            self.frame.profile = render.profile().cloned().map(Arc::new);
            self.frame.warnings.truncate(warnings);
            self.frame.warnings.extend(render.faults().iter().map(ToString::to_string));
            self.show();
            shown_at = Instant::now();
        }
        Ok(())
    }

    /// `None` if the order is outdated.
    fn denoised(&self, denoise: &Denoise, render: &Render) -> Result<Option<Picture>> {
        loop {
            // The flag may have been raised for this very order.
            self.preview.interrupt.store(false, Ordering::Relaxed);
            if self.is_outdated() {
                return Ok(None);
            }
            if let Some(clean) = denoise(&render.picture(), &self.preview.interrupt)? {
                return Ok(Some(clean));
            }
        }
    }

    fn render(&self, size: (u32, u32), keeps_to_region: bool, options: Options) -> Result<Render> {
        let region = self.order.pixels(size).filter(|_| keeps_to_region);
        Render::new(
            &self.stage,
            region.into_iter().fold(options.with_size(size.0, size.1), Options::with_region),
        )
    }

    /// Whether the render is finished.
    fn step(&self, render: &mut Render, is_interruptible: bool) -> Result<bool> {
        self.preview.interrupt.store(false, Ordering::Relaxed);
        if is_interruptible && self.is_outdated() {
            return Ok(false);
        }
        let never = AtomicBool::new(false);
        Ok(render.step(if is_interruptible { &self.preview.interrupt } else { &never })?
            == Status::Finished)
    }

    fn is_outdated(&self) -> bool {
        self.preview.order_number() != self.frame.order
    }

    fn show(&mut self) {
        let is_whole = |picture: &&Arc<Picture>| {
            (picture.region().width, picture.region().height) == picture.size()
        };
        if let Some(picture) = self.frame.pictures.first().filter(is_whole).cloned() {
            *self.backdrop = Some(Backdrop { viewpoint: self.viewpoint.clone(), picture });
        }
        self.frame.backdrop =
            self.frame.region.and(self.backdrop.as_ref()).map(|backdrop| backdrop.picture.clone());
        self.preview.publish(|frame| frame.clone_from(&self.frame));
    }
}
