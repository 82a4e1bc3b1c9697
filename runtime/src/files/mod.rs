//! The file system as a command would meet it: links, wildcards and directory trees.

mod filter;
mod generated;
pub mod glob;
mod links;
pub mod path;
mod selection;
mod walk;

pub use filter::{Filter, Ignoring, Sieve, Test};
pub use generated::is_generated;
pub use links::{Kind, Links, Resolved};
pub use selection::{Naming, Selection};
pub use walk::{Entry, Visitor, walk};
