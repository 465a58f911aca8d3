//! Contacts, cones, wrenches and scenes, as users state them and as the solvers see them.

mod basis;
mod cone;
mod contact;
mod frame;
mod invalid;
mod scaled;
mod scene;
mod section;
mod validity;
mod wrench;
mod wrench_set;

pub use basis::{Axes, Basis, Local};
pub use cone::{Cone, Fit, Friction};
pub use contact::{Contact, ContactForce};
pub use frame::Frame;
pub use invalid::Invalid;
pub use scaled::{Model, ScaledContact, scaled};
pub use scene::{Body, Motion, Scene};
pub use section::{Section, gauge};
pub(crate) use validity::{check_count, is_usable};
pub use wrench::{Twist, Wrench};
pub use wrench_set::WrenchSet;
