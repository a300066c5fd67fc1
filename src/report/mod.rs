//! Results as a person reads them: in a terminal, and in a page.

pub(crate) mod audit;
pub(crate) mod check;
pub(crate) mod drawing;
mod exhibit;
pub(crate) mod html;
pub(crate) mod run;
pub(crate) mod svg;
pub(crate) mod terminal;
pub(crate) mod units;
mod window;
mod words;
