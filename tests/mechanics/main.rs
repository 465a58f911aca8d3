//! The mechanics, through the public library.

mod cases;
