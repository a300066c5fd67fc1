//! Keeping what a whole class shares, so that it is made once.

use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use super::Bounds;

/// A value for each of the few bounds that a run meets.
pub(crate) struct PerBounds<T>(Mutex<Vec<(Bounds, T)>>);

impl<T: Clone> PerBounds<T> {
    pub(crate) const fn new() -> PerBounds<T> {
        PerBounds(Mutex::new(Vec::new()))
    }

    pub(crate) fn get(&self, bounds: Bounds, make: fn(Bounds) -> Result<T>) -> Result<T> {
        let mut made = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, value)) = made.iter().find(|(known, _)| *known == bounds) {
            return Ok(value.clone());
        }
        let value = make(bounds)?;
        made.push((bounds, value.clone()));
        Ok(value)
    }
}
