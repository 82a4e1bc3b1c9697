//! Compiles a YAML policy into an image.

pub mod policy;
pub mod yaml;
