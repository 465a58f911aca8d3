//! Decodes messages, keeps transforms, and turns each source into contacts in the grasp frame.

mod cdr;
mod feed;
mod fields;
mod fingertip;
mod frames;
mod jaws;
mod load;
mod mapped;
pub mod messages;
mod offset;
mod patches;
mod points;
mod reading;
mod schema;
mod sensors;
mod settings;
mod source;
mod stamps;
mod time;
mod transforms;

pub use feed::{Delivery, Feed, Role, Silence};
pub use load::{Loads, Object, Support};
pub use reading::{JawReading, Reading, Rejection, Sample, Sensed, Slide, Touch};
pub use schema::{Schemas, full_type_name};
pub use sensors::Sensors;
pub use settings::*;
pub use stamps::StampProgress;
pub use time::{Time, after, seconds_between, smoothing};
