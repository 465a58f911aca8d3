//! The topics that place and draw the robot, and `--transforms`, which takes them from elsewhere.

use std::path::{Path, PathBuf};

use indicatif::ProgressBar;

use super::Naming;
use crate::bag::{Bag, BagFiles};
use crate::cli::Failure;

pub(super) const STATIC_TRANSFORMS: &str = "/tf_static";
/// Published once, so that a recording which begins later lacks them.
const LATCHED: [&str; 3] = [STATIC_TRANSFORMS, "/robot_description", "robot_description"];
const MOVING: [&str; 3] = ["/tf", "/joint_states", "joint_states"];

/// As the node would name them.
pub(super) fn topics() -> impl Iterator<Item = &'static str> {
    LATCHED.into_iter().chain(MOVING)
}

/// The recording that `--transforms` names.
pub(super) struct TransformSource<'a> {
    path: &'a Path,
    files: BagFiles,
}

impl<'a> TransformSource<'a> {
    pub(super) fn find(path: Option<&'a Path>) -> Result<Option<Self>, Failure> {
        let found = path.map(|path| BagFiles::find(path).map(|files| Self { path, files }));
        Ok(found.transpose()?)
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.files.paths().cloned()
    }

    pub(super) fn add_to(&self, bag: &mut Bag, naming: &Naming) -> Result<(), Failure> {
        let wanted = LATCHED.map(|topic| naming.resolve(topic));
        let source = Bag::read(&self.files, &wanted, &ProgressBar::hidden())?;
        let name = naming.resolve(STATIC_TRANSFORMS);
        let mut topics = source.topics().iter();
        if !topics.any(|topic| topic.name == name && topic.count > 0) {
            return Err(Failure::BadInput(format!(
                "--transforms {} has no message on {name}",
                self.path.display()
            )));
        }
        Ok(bag.add_at_start(&source)?)
    }
}
