//! How long work tells a person what it is doing, without printing.

pub trait Progress: Sync {
    /// Names the current step, in place of the last one.
    fn step(&self, description: &str);

    /// Says something that should stay on the screen.
    fn remark(&self, text: &str);
}

/// For callers that have no person to tell.
pub struct Silent;

impl Progress for Silent {
    fn step(&self, _: &str) {}

    fn remark(&self, _: &str) {}
}
