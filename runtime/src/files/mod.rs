//! The file system as a command would meet it: links, wildcards and directory trees.

mod filter;
pub mod glob;
mod links;
pub mod path;
mod selection;
mod walk;

pub use filter::{Filter, Ignoring, Test};
pub use links::{Kind, LinkLoop, Links, Resolved};
pub use selection::{Naming, Selection};
pub use walk::{Entry, Visitor, WalkError, walk};
