//! Values that each vertex of a shape carries, and the checks that all of them pass.

use std::sync::Arc;

use crate::array::{AnyArray, Array, Element};
use crate::error::{Error, Result};

/// Named arrays, in the order in which they were added.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Attributes(Arc<Vec<(String, AnyArray)>>);

impl Attributes {
    pub fn insert(&mut self, name: &str, values: AnyArray, vertices: usize) -> Result<()> {
        if self.get(name).is_some() {
            return Err(Error::invalid(format!("there are two attributes named `{name}`")));
        }
        check(&format!("values of `{name}`"), &values, vertices)?;
        Arc::make_mut(&mut self.0).push((name.to_owned(), values));
        Ok(())
    }

    /// The values of just these vertices.
    pub fn of(&self, vertices: &[u32]) -> Self {
        let gather = |(name, values): (&str, &AnyArray)| {
            let (bytes, size) = (values.as_bytes(), values.kind().size());
            let chosen = vertices.iter().flat_map(|&at| &bytes[at as usize * size..][..size]);
            let chosen: Vec<u8> = chosen.copied().collect();
            Some((name.to_owned(), AnyArray::from_bytes(values.kind(), &chosen)?))
        };
        Self(Arc::new(self.iter().filter_map(gather).collect()))
    }

    pub fn get(&self, name: &str) -> Option<&AnyArray> {
        self.iter().find_map(|(own, values)| (own == name).then_some(values))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &AnyArray)> {
        self.0.iter().map(|(name, values)| (name.as_str(), values))
    }
}

/// `values`, if there is one for each vertex and all are finite. A failure names `param`.
pub(super) fn per_vertex<T: Element>(
    param: &str,
    values: impl Into<Array<T>>,
    vertices: usize,
) -> Result<Array<T>> {
    let values = values.into();
    check("values", &values.clone().into(), vertices).map_err(|error| error.with_param(param))?;
    Ok(values)
}

fn check(what: &str, values: &AnyArray, vertices: usize) -> Result<()> {
    if values.len() != vertices {
        let count = values.len();
        return Err(Error::invalid(format!("there are {count} {what} for {vertices} vertices")));
    }
    let floats = values.as_floats().unwrap_or_default();
    match floats.iter().position(|number| !number.is_finite()) {
        None => Ok(()),
        Some(at) => {
            let (vertex, number) = (at / (floats.len() / vertices), floats[at]);
            Err(Error::invalid(format!("the {what} hold {number} at vertex {vertex}")))
        }
    }
}
