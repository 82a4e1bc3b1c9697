//! The judge, on compiled policies and real directories.

mod corpus;
mod packs;
mod stage;
