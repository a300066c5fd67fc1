//! A grid as text.

mod decode;
mod error;
mod read;
mod write;

pub use error::ReadError;
pub use read::read_exact;
pub use write::write_text;
