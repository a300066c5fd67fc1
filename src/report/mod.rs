//! Results as text and pages. Nothing here prints.

pub(crate) mod audit;
pub(crate) mod bench;
pub(crate) mod card;
pub(crate) mod check;
pub(crate) mod check_json;
pub(crate) mod class;
pub(crate) mod drawing;
pub(crate) mod export;
mod failure;
mod file_names;
mod html;
pub(crate) mod junit;
pub(crate) mod mutants;
pub(crate) mod overview;
mod private;
pub(crate) mod run;
pub(crate) mod run_files;
pub(crate) mod style;
pub(crate) mod svg;
mod together;
pub(crate) mod warnings;
mod window;
mod words;
