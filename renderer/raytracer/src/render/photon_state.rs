//! What a render keeps of its photons from one step to the next.

use std::sync::atomic::AtomicBool;

use scene_core::Result;

use super::photon_budget::{PassCost, PhotonBudget};
use super::photon_pass::{PhotonPass, PhotonWork};
use super::photon_pilot::footprint;
use crate::bytes::{Reader, Writer, damaged};
use crate::contents::Contents;
use crate::integrator::{PassSetup, find_casters};
use crate::options::Options;
use crate::photons::{Footprint, Gains, PhotonMap, Photons};
use crate::sampling::mix;

#[derive(Default)]
pub(super) struct PhotonState {
    /// Whether the pilot run has decided if this render uses photons.
    has_begun: bool,
    budget: Option<PhotonBudget>,
    /// These are made again after a resume. A map is that of the sample with its number.
    footprint: Option<Footprint>,
    map: Option<(u32, PhotonMap)>,
}

impl PhotonState {
    /// Sends the photons of the sample with this `number`, if it needs any. `None` if that is cancelled.
    pub fn prepare(
        &mut self,
        (setup, options): (PassSetup, &Options),
        number: u32,
        cancel: &AtomicBool,
    ) -> Option<PhotonWork> {
        let is_ready = self.map.as_ref().is_some_and(|map| map.0 == number);
        let has_lights = setup.contents.lights.tree.groups() > 0;
        let may_have = options.has_photons() && has_lights && !setup.blurs && setup.max_depth > 2;
        if is_ready || !may_have || self.has_begun && self.budget.is_none() {
            return Some(PhotonWork::default());
        }
        // Found outside `get_or_init`: rayon may run another render of this stage on this thread
        // meanwhile, which would deadlock.
        let casters = setup.contents.casters.get().unwrap_or_else(|| {
            let found = find_casters(setup);
            setup.contents.casters.get_or_init(|| found)
        });
        if self.footprint.is_none() && !casters.is_empty() {
            self.footprint = footprint(setup, options.size());
        }
        let Some(footprint) = self.footprint else {
            (self.has_begun, self.budget) = (true, None);
            return Some(PhotonWork::default());
        };
        let pass = PhotonPass { setup, casters, footprint, seed: mix(options.seed(), 1) };
        if !self.has_begun {
            (self.budget, self.has_begun) = (pass.pilot(options, cancel)?, true);
        }
        let Some(budget) = &mut self.budget else { return Some(PhotonWork::default()) };
        self.map = None;
        let (map, work) = pass.send(budget, number, cancel)?;
        self.map = Some((number, map));
        Some(work)
    }

    /// Those that are [prepared](Self::prepare).
    pub fn photons<'a>(&'a self, contents: &'a Contents, efficiency: f32) -> Option<Photons<'a>> {
        let (casters, PhotonBudget { guide, later_chance, .. }) =
            (contents.casters.get()?, self.budget.as_ref()?);
        Some(Photons {
            casters,
            guide,
            map: &self.map.as_ref()?.1,
            later_chance: *later_chance,
            efficiency,
        })
    }

    pub fn add_gains(&mut self, gains: &Gains) {
        self.budget.iter_mut().for_each(|budget| budget.guide.gains.merge(gains));
    }

    pub fn end_pass(&mut self, pass: &PassCost) {
        self.budget.take_if(|budget| !budget.end_pass(pass));
        self.map = None;
    }

    pub fn write(&self, out: &mut Writer) {
        out.value([self.has_begun, self.budget.is_some()].map(u32::from));
        self.budget.iter().for_each(|budget| budget.write(out));
    }

    pub fn read(input: &mut Reader, contents: &Contents) -> Result<Self> {
        let (has_begun, budget) = match input.value::<[u32; 2]>()? {
            [has_begun @ (0 | 1), 0] => (has_begun == 1, None),
            [1, 1] => (true, Some(PhotonBudget::read(input, contents.lights.tree.groups())?)),
            _ => return Err(damaged()),
        };
        Ok(Self { has_begun, budget, ..Self::default() })
    }
}
