//! What the unit tests of the estimators share.

use super::MonitorSettings;
use crate::config::{configure, read_override};

impl MonitorSettings {
    /// The defaults.
    pub fn for_tests() -> Self {
        let least = "{grasp_frame: palm, sources.tip: {type: wrench, topic: /tip}}";
        let parameters = read_override("", least).unwrap();
        configure(&parameters).unwrap().settings.monitor
    }
}
