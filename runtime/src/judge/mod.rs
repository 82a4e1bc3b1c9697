//! From actions to a verdict.
#![allow(unused_variables)]

use std::borrow::Cow;

use crate::image::Image;
use crate::{Action, Context, Fault, Verdict};

/// Judges one tool call. The strictest finding among its actions wins.
pub fn judge(image: &Image, actions: &[Action<'_>], context: &Context) -> Verdict {
    Verdict::fault(Fault::Internal, "this call is not understood")
}

/// Lines for people: each unwrapping step of a command line, and the effects found.
pub fn describe_command(image: &Image, command: &str, context: &Context) -> Vec<String> {
    Vec::new()
}

/// Redacts a command line, whole if a secret shows only once its quoting is undone.
pub fn redact_command(command: &str) -> Cow<'_, str> {
    crate::secrets::redact(command)
}
