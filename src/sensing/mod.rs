//! Decodes messages, keeps transforms, and turns each source into contacts in the grasp frame.

mod decode;
mod feed;
mod jaws;
mod load;
mod offset;
mod reading;
mod sensors;
mod settings;
mod sources;
mod stamps;
mod tf;
mod time;

pub use decode::messages;
pub use decode::schema::{Schemas, full_type_name};
pub use feed::{Delivery, Feed, Role, Silence};
pub use load::{Loads, Object, Support};
pub use reading::{JawReading, Reading, Rejection, Sample, Sensed, Slide, Touch};
pub use sensors::Sensors;
pub use settings::*;
pub use stamps::StampProgress;
pub use time::{Time, after, seconds_between, smoothing};
