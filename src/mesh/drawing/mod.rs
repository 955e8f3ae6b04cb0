//! Chooses what to mesh, what to keep and what to draw. The game only carries these choices out.
//!
//! ```text
//! MeshQueue → PackedSection → MeshStore → DrawList
//! ```

mod coverage;
mod list;
mod queue;
mod store;
#[cfg(test)]
mod tests;
mod view;
mod visibility;

pub(crate) use list::{Draw, DrawList, Shading};
pub(crate) use queue::{Budget, MeshQueue};
pub(crate) use store::MeshStore;
pub(crate) use view::View;
