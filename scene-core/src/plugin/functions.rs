//! A plugin's checks and migrations, which the host calls by number, from a value to a value.

use std::sync::{Arc, Mutex, PoisonError};

use super::record::unreadable;
use crate::config::Value;
use crate::error::Result;

type Function = Arc<dyn Fn(Value) -> Result<Value> + Send + Sync>;

static OFFERED: Mutex<Vec<Function>> = Mutex::new(Vec::new());

/// In the plugin: gives the number by which the host can call `function`.
pub fn offer(function: impl Fn(Value) -> Result<Value> + Send + Sync + 'static) -> usize {
    let mut offered = OFFERED.lock().unwrap_or_else(PoisonError::into_inner);
    offered.push(Arc::new(function));
    offered.len() - 1
}

/// In the plugin: answers the host's call.
pub fn call(number: usize, argument: Value) -> Result<Value> {
    let function = OFFERED.lock().unwrap_or_else(PoisonError::into_inner).get(number).cloned();
    function.ok_or_else(unreadable)?(argument)
}
