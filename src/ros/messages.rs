//! Parts of the messages that r2r serializes. The node's own are serialized by the view.

use r2r::builtin_interfaces::msg::Time as Stamp;
use r2r::{Publisher, WrappedTypesupport};

use crate::sensing::Time;
use crate::view::without_nul;

/// A message that cannot be sent is no reason to stop monitoring.
pub fn publish<T: WrappedTypesupport + 'static>(publisher: &Publisher<T>, message: &T) {
    if let Err(error) = publisher.publish(message) {
        tracing::warn!(
            "could not publish a {}: {error}",
            std::any::type_name::<T>()
        );
    }
}

/// Every string that r2r is given passes through here, since it panics on a NUL.
pub fn text(text: &str) -> String {
    without_nul(text).into_owned()
}

pub fn stamp(time: Time) -> Stamp {
    Stamp {
        sec: time.div_euclid(1_000_000_000) as i32,
        nanosec: time.rem_euclid(1_000_000_000) as u32,
    }
}
