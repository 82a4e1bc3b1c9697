//! Questions that a person puts to a policy: one action, a file of cases, or another policy.

pub mod cases;
pub mod comparison;
pub mod probe;
