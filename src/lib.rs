//! Blockyard is a block-building game in which you build while standing in the scene.
//!
//! Everything but the window works without the engine: build with `default-features = false` to
//! read, change, mesh and write builds from your own program.
//!
//! ```
//! use blockyard::build::{Block, Build};
//! use blockyard::edit::{Edit, Editor};
//! use blockyard::files::Document;
//! use blockyard::space::Cell;
//!
//! let mut editor = Editor::new(Build::default());
//! let catalog = editor.build().catalog();
//! let cube = catalog.find("cube").ok_or("no such kind")?;
//! let block = Block::new(cube, Cell::new(4, 0, 4), "#c8553d".parse()?);
//!
//! editor.apply(Edit::Place(block))?;
//! assert!(editor.apply(Edit::Place(block)).is_err(), "blocks never overlap");
//!
//! let text = Document::new(editor.build().clone()).to_ron()?;
//! assert!(text.contains(r##"(kind: "cube", at: (4, 0, 4), colour: "#c8553d")"##));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `examples/` has a generator, a viewer and a bot.
//!
//! Each module below uses only those declared before it.

// Much of the engine-free code has the game as its only caller.
#![cfg_attr(not(feature = "game"), allow(dead_code, unused_imports))]

pub mod space;

mod text;

mod task;

pub mod solver;

mod script;

pub mod catalog;

pub mod build;

pub mod rules;

pub mod edit;

pub mod light;

pub mod mesh;

mod life;

pub mod files;

pub mod session;

mod autosave;

#[cfg(feature = "together")]
pub mod net;

#[cfg(feature = "game")]
mod game;

mod cli;

#[cfg(feature = "bench")]
#[doc(hidden)]
pub mod bench;

#[cfg(test)]
mod testing;

pub use cli::run;
pub use glam;
