//! A problem as the files that a judge takes. A format is a file here and an entry in [`ALL`].

mod bapctools;
mod cms;
mod dmoj;
mod domjudge;
mod format;
mod hydro;
mod icpc;
mod kattis;
mod plain;
mod polygon;

pub(crate) use format::{Format, Order};
pub(crate) use plain::Plain;

pub(crate) static ALL: &[&dyn Format] = &[
    &Plain,
    &kattis::Kattis,
    &bapctools::Bapctools,
    &dmoj::Dmoj,
    &cms::Cms,
    &polygon::Polygon,
    &hydro::Hydro,
    &domjudge::Domjudge,
];
