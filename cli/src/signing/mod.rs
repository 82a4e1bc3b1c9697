//! Policy signatures and the keys that make them.

mod examine;
pub mod keys;
mod signature;
mod signer;
mod terms;

pub use examine::{MAX_IMAGE, examine, examine_image};
pub use signature::{PolicySignature, SignatureError};
pub use signer::{Signed, Signer};
pub use terms::{Expiry, Serial, Terms};
