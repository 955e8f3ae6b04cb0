//! What went wrong with a file.

use std::fmt;
use std::path::{Path, PathBuf};

use super::shown;
use crate::text::Fault;

/// A file that could not be read or written. It prints as the file, the line and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct FileError {
    path: Option<PathBuf>,
    fault: Fault,
}

impl FileError {
    pub(crate) fn at(path: &Path, fault: Fault) -> Self {
        Self { path: Some(path.to_owned()), fault }
    }

    pub(crate) fn because(path: &Path, cause: impl ToString) -> Self {
        Self::at(path, Fault::new(None, cause))
    }

    pub(super) fn hinting(mut self, hint: &str) -> Self {
        self.fault.cause += &format!(" ({hint})");
        self
    }

    /// The line at fault, counted from 1, where there is one.
    pub fn line(&self) -> Option<usize> {
        self.fault.line
    }
}

impl From<Fault> for FileError {
    fn from(fault: Fault) -> Self {
        Self { path: None, fault }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.path {
            Some(path) => write!(f, "{}: {}", shown(path), self.fault),
            None => self.fault.fmt(f),
        }
    }
}
