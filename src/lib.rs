//! Tells a robot whether its grasp will hold.
