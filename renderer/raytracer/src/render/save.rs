//! A render as bytes.
//!
//! First come a mark, the options that its samples depend on, the film and the faults. That layout
//! is frozen, so any later release can keep the samples. Then comes what was learned, under a
//! version of its own: a release that learns differently skips it and learns again.

use std::borrow::Cow;

use scene_core::{Error, ErrorKind, Result};

use super::adaptive::PixelNoise;
use super::film::{TILE_PIXELS, Tile, most_samples};
use super::photon_state::PhotonState;
use super::schedule::{Pass, Tally};
use super::steps::Render;
use super::worker::{GROUP_TILES, Notes};
use crate::bytes::{Reader, Writer, damaged};
use crate::fault::Faults;
use crate::guide::Guide;
use crate::options::{Integrator, Options};
use crate::stage::Stage;

const MARK: [u8; 8] = *b"RMRENDER";
const FILM_VERSION: u32 = 1;
/// Raise this with any change to the layout or meaning of passes, tallies, records, the guide or photons.
const LEARNED_VERSION: u32 = 4;

/// Each option that the samples depend on, as text for people.
fn terms(options: &Options) -> [(&'static str, String); 10] {
    let (region, (width, height)) = (options.region(), options.size());
    let or_none = |text: Option<String>| text.unwrap_or_else(|| "none".to_owned());
    let layers = options
        .layers()
        .iter()
        .map(|layer| layer.name().to_owned())
        .reduce(|all, name| all + "," + &name);
    let learning = match options.integrator() {
        Integrator::Wavefront if options.has_photons() => options.is_learning().to_string(),
        Integrator::Wavefront => format!("{} (with no photons)", options.is_learning()),
        Integrator::Reference => "false (the reference integrator)".to_owned(),
    };
    [
        ("size", format!("{width}x{height}")),
        ("region", format!("{},{},{},{}", region.x, region.y, region.width, region.height)),
        ("seed", options.seed().to_string()),
        ("first sample", options.sample_range().start.to_string()),
        ("depth limit", or_none(options.max_depth().map(|depth| depth.to_string()))),
        ("noise level", or_none(options.noise().map(|level| level.to_string()))),
        ("learning", learning),
        ("layers", or_none(layers)),
        ("camera", or_none(options.camera.clone())),
        (
            "camera transform",
            or_none(
                options.camera_transform.map(|it| it.to_rows().map(|x| x.to_string()).join(",")),
            ),
        ),
    ]
}

impl Render {
    /// All that [`Render::resume`] needs to go on as if there had been no break.
    ///
    /// The bytes hold no checksum, and nothing that tells one scene from another.
    pub fn save(&self) -> Vec<u8> {
        self.saved_pieces().concat()
    }

    /// What [`Render::save`] gives, in pieces, so that the film need not be copied.
    pub fn saved_pieces(&self) -> [Cow<'_, [u8]>; 3] {
        let mut head = Writer::default();
        head.value(MARK);
        head.value(FILM_VERSION);
        terms(&self.options).iter().for_each(|(_, value)| head.text(value));
        head.list(&self.film.tiles);
        head.value(self.film.values.len() as u64);

        let mut out = Writer::default();
        self.faults.write(&mut out);
        out.value(LEARNED_VERSION);
        out.value(self.pass);
        for notes in &self.notes {
            out.value::<Tally>(notes.tally);
            out.list(&notes.records);
            out.value(notes.places);
        }
        out.list(&self.noise);
        self.guide.write(&mut out);
        self.photons.write(&mut out);
        [head.0.into(), bytemuck::cast_slice(&self.film.values).into(), out.0.into()]
    }

    /// Goes on from what [`Render::save`] gave. It is for the caller to see that the scene is the same.
    ///
    /// # Errors
    /// If the bytes are not sound, or the options differ in more than the sample count, the time
    /// limit and the step time, or ask for fewer samples than were saved.
    pub fn resume(stage: &Stage, options: Options, bytes: &[u8]) -> Result<Self> {
        let (mut render, input) = (Self::new(stage, options)?, &mut Reader(bytes));
        if input.value::<[u8; 8]>()? != MARK {
            return Err(damaged());
        }
        if input.value::<u32>()? != FILM_VERSION {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "the render was saved by a newer release",
            ));
        }
        for (name, wanted) in terms(&render.options) {
            let saved = input.text()?;
            if saved != wanted {
                return Err(Error::invalid(format!(
                    "the saved render has {name} {saved}, not {wanted}"
                )));
            }
        }
        // The empty film goes first, since it may be most of the memory.
        let length = std::mem::take(&mut render.film.values).len();
        let (tiles, values): (Vec<Tile>, Vec<f32>) = (input.list()?, input.list()?);
        let is_sound = (tiles.len(), values.len()) == (render.film.tiles.len(), length)
            && tiles.iter().all(|tile| (0.0..f64::INFINITY).contains(&tile.weight))
            && values.iter().all(|value| value.is_finite());
        if !is_sound {
            return Err(damaged());
        }
        let (most, wanted) = (most_samples(&tiles), render.options.samples());
        if most > wanted {
            return Err(Error::invalid(format!(
                "the saved render has {most} samples, more than the {wanted} asked for"
            )));
        }
        (render.film.tiles, render.film.values, render.faults) =
            (tiles, values, Faults::read(input)?);
        render.film.clear_gaps();
        if input.value::<u32>()? == LEARNED_VERSION {
            render.read_learned(input)?;
        } else {
            render.forget();
        }
        Ok(render)
    }

    fn read_learned(&mut self, input: &mut Reader) -> Result<()> {
        self.pass = input.value()?;
        for notes in &mut self.notes {
            (notes.tally, notes.records, notes.places) =
                (input.value()?, input.list()?, input.value()?);
        }
        let noise: Vec<PixelNoise> = input.list()?;
        match noise.len() {
            0 => {}
            length if length == self.film.tiles.len() * TILE_PIXELS => self.noise = noise,
            _ => return Err(damaged()),
        }
        let records = self.notes.iter().flat_map(|notes| &notes.records);
        self.guide = Guide::read(input, records)?;
        self.photons = PhotonState::read(input, &self.stage.contents)?;
        if input.0.is_empty() && self.pass.weight.is_normal() && self.pass.weight > 0.0 {
            Ok(())
        } else {
            Err(damaged())
        }
    }

    /// Starts to learn again, with new samples counting as the average old one does.
    fn forget(&mut self) {
        let region = self.options.region();
        self.pass = Pass::first(
            self.least_samples().unwrap_or(0),
            u64::from(region.width) * u64::from(region.height),
        );
        let first = self.options.sample_range().start;
        self.notes = self
            .film
            .tiles
            .chunks(GROUP_TILES)
            .map(|tiles| Notes::new(first + most_samples(tiles)))
            .collect();
        for tile in self.film.tiles.iter_mut().filter(|tile| tile.weight > 0.0) {
            let scale = f64::from(tile.samples) / tile.weight;
            (tile.weight, tile.weight_squared) =
                (tile.weight * scale, tile.weight_squared * scale * scale);
        }
    }
}
