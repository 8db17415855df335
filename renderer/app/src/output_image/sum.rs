//! The pixels of a merge, as each kind of layer is joined.

use raytracer::cryptomatte::{self, Ranks};
use raytracer::{Composite, Layer, Region};
use scene_core::__private::memory;
use scene_core::Result;

use super::{ALPHA, COLOR, Channel, OutputImage, RenderInfo, channel_names};

pub struct Sum {
    image: OutputImage<'static>,
    /// The regions that were split by samples, whose shadow catchers `finish` must composite.
    uncomposited: Vec<Region>,
}

impl Sum {
    /// An empty one over `region`, with the channels and the header of a `part`.
    pub fn new(part: OutputImage<'static>, region: Region) -> Result<Self> {
        let (Region { width, height, .. }, count) = (region, part.channels.len());
        let pixels = width as usize * height as usize;
        memory::claim(
            (pixels * count * size_of::<f32>()) as u64,
            format_args!("a picture of {width}x{height} pixels with {count} channels"),
        )?;
        let mut image = OutputImage { region, ..part };
        image.channels.values_mut().for_each(|it| *it = Channel::Stored(vec![0.0; pixels]));
        Ok(Self { image, uncomposited: Vec::new() })
    }

    /// For each row of `part`, its number there and the index of its first pixel here.
    fn rows(&self, part: Region) -> impl Iterator<Item = (usize, usize)> + use<> {
        let Region { x, y, width, .. } = self.image.region;
        let (left, top) = ((part.x - x) as usize, (part.y - y) as usize);
        (0..part.height as usize).map(move |row| (row, (top + row) * width as usize + left))
    }

    pub fn add(&mut self, part: &OutputImage, render_info: &RenderInfo) {
        let weight = render_info.range.len() as f32 / render_info.total as f32;
        for (name, channel) in &part.channels {
            let weight = match part.layer_of(name) {
                Some(layer) if layer.is_cryptomatte() => continue,
                // These are the same in every sample range, so the first counts.
                Some(layer) if !layer.is_averaged() => f32::from(render_info.range.start == 0),
                _ => weight,
            };
            for (y, start) in self.rows(part.region) {
                let sums = self.image.stored(name).iter_mut().skip(start);
                sums.zip(part.row(channel, y)).for_each(|(sum, value)| *sum += weight * value);
            }
        }
        for layer in part.layers().iter().filter(|layer| layer.is_cryptomatte()) {
            let names: Vec<_> = channel_names(layer).collect();
            for (y, start) in self.rows(part.region) {
                let rows: Vec<_> =
                    names.iter().map(|name| part.row(&part.channels[name], y)).collect();
                self.change_row(&names, start..start + rows[0].len(), |x, values| {
                    let (mut ranks, mut others) = (Ranks::default(), Ranks::default());
                    ranks.as_flattened_mut().copy_from_slice(values);
                    others
                        .as_flattened_mut()
                        .iter_mut()
                        .zip(&rows)
                        .for_each(|(it, row)| *it = row[x]);
                    cryptomatte::blend(&mut ranks, 1.0, &others, weight);
                    values.copy_from_slice(ranks.as_flattened());
                });
            }
        }
        for (layer, manifest) in &mut self.image.metadata.manifests {
            let same = part.metadata.manifests.iter().filter(|(other, _)| other == layer);
            manifest.extend(same.flat_map(|(_, more)| more).cloned());
        }
        if render_info.is_partial() && render_info.range.start == 0 {
            self.uncomposited.push(part.region);
        }
    }

    /// Lets `change` edit the channels with these `names` together, for each of some `pixels`.
    fn change_row(
        &mut self,
        names: &[String],
        pixels: std::ops::Range<usize>,
        mut change: impl FnMut(usize, &mut [f32]),
    ) {
        let mut all = vec![0.0; names.len() * pixels.len()];
        for (at, name) in names.iter().enumerate() {
            let stored = self.image.stored(name).iter().skip(pixels.start);
            all.chunks_mut(names.len()).zip(stored).for_each(|(pixel, value)| pixel[at] = *value);
        }
        all.chunks_mut(names.len()).enumerate().for_each(|(x, pixel)| change(x, pixel));
        for (at, name) in names.iter().enumerate() {
            let stored = self.image.stored(name).iter_mut().skip(pixels.start);
            all.chunks(names.len()).zip(stored).for_each(|(pixel, value)| *value = pixel[at]);
        }
    }

    pub fn finish(mut self) -> OutputImage<'static> {
        let (mut lights, is_transparent) =
            (self.image.layers(), self.image.metadata.is_transparent);
        if !lights.contains(&Layer::ShadowCatcher) {
            return self.image;
        }
        lights.retain(Layer::is_light);
        let rgba = COLOR.into_iter().chain([ALPHA]).map(str::to_owned);
        let of_layers = [&Layer::ShadowCatcher].into_iter().chain(&lights).flat_map(channel_names);
        let names: Vec<_> = rgba.chain(of_layers).collect();
        for region in std::mem::take(&mut self.uncomposited) {
            for (_, start) in self.rows(region) {
                self.change_row(&names, start..start + region.width as usize, |_, values| {
                    let (rgba, rest) = values.split_at_mut(4);
                    let (catcher, passes) =
                        rest.split_at_mut(Layer::ShadowCatcher.channels().len());
                    let pixel =
                        Composite::new(std::array::from_fn(|at| rgba[at]), catcher, is_transparent);
                    rgba.copy_from_slice(&pixel.rgba);
                    for (at, value) in passes.iter_mut().enumerate() {
                        *value = pixel.apply(&lights[at / 3], at % 3, *value);
                    }
                });
            }
        }
        self.image
    }
}
