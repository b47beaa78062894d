//! Searches of a walker who is the only state and takes constant steps over a board. The bit kernels work on many cells
//! at once, and so tell which cells are reached and when, but never by which path. A [`Lattice`] takes one at a time.

mod flood;
mod frontier;
mod lattice;
mod lookup;
mod mask;
mod rays;
mod regions;
mod scan;
mod shrink;
mod spread;
#[cfg(test)]
mod tests;

pub use flood::flood;
pub use frontier::{BitFrontier, by_distance};
pub use lattice::Lattice;
pub use lookup::Lookup;
pub use mask::{BlockLayout, Mask, Patch};
pub use rays::{Measure, Reduced, Reduction, Term};
pub use regions::Regions;
pub use spread::StepTable;
