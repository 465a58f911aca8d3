//! Decodes messages, keeps transforms, and turns each source into contacts in the grasp frame.

mod decode;
mod errors;
mod feed;
mod fingertip;
mod jaws;
mod load;
mod reading;
mod sensors;
mod settings;
mod sources;
mod tf;
mod time;

pub use decode::cdr::{decode, encode};
pub use decode::fields::{Fields, selects_many};
pub use decode::messages;
pub use decode::schema::{Schemas, full_type_name};
pub use errors::gate::{Gate, SLOWEST_STREAM, Setting};
pub use errors::zero::{Freedom, Noise};
pub use errors::*;
pub use feed::{Delivery, Feed, Role, Silence};
pub use load::{Envelope, Loads, Object, PROMPT_TIME, Prompt, Support, WristLoad};
pub use reading::{
    Gauge, LARGEST_VALUE, Pad, Reading, Rejection, Sample, Sensed, SensorErrors, Taxel, Touch,
};
pub use sensors::{Belief, Calibration, Sensors};
pub use settings::*;
#[cfg(feature = "python")]
pub use sources::ContactPoint;
pub use tf::motion::Travel;
pub use tf::transforms::{MAX_DEPTH, MAX_FRAMES, bare};
pub use time::{Lateness, OTHER_CLOCK, Pace, Stamps, Time, after, seconds_between, smoothing};
