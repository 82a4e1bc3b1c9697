//! The judge, on compiled policies and real directories.

mod corpus;
mod limits;
mod packs;
mod stage;
