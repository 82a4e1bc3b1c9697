//! Finds what a Terraform or OpenTofu plan would delete or replace.

use std::io::{self, Read};
use std::path::Path;

use serde_json::Value;

use super::{open_regular, read_regular, zip};

/// The most bytes of a plan, once unpacked.
const MAX_PLAN: u64 = 32 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlannedLoss {
    pub address: String,
    pub loss: Loss,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    Deleted,
    Replaced,
}

#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    #[error("cannot read the plan: {}", .0.kind())]
    Read(#[from] io::Error),
    #[error("the file is not a plan in a known format")]
    Format,
}

/// Reads the file that `plan -out` saves, or the output of `show -json` for it.
pub fn plan_losses(path: &Path) -> Result<Vec<PlannedLoss>, PlanError> {
    let (mut file, mut magic) = (open_regular(path)?, [0; 2]);
    file.read_exact(&mut magic)?;
    let losses = match &magic {
        b"PK" => saved(&zip::member(file, "tfplan", MAX_PLAN)?),
        _ => json(&read_regular(path, MAX_PLAN)?),
    };
    losses.ok_or(PlanError::Format)
}

fn json(text: &[u8]) -> Option<Vec<PlannedLoss>> {
    let plan: Value = serde_json::from_slice(text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text)).ok()?;
    let Some(changes) = plan.get("resource_changes") else {
        return plan.get("planned_values").map(|_| Vec::new());
    };
    let mut losses = Vec::new();
    for change in changes.as_array()? {
        let actions = change["change"]["actions"].as_array()?;
        let does = |action: &str| actions.iter().any(|value| value == action);
        if does("delete") && change["mode"] != "data" {
            let loss = if does("create") { Loss::Replaced } else { Loss::Deleted };
            losses.push(PlannedLoss { address: change["address"].as_str()?.into(), loss });
        }
    }
    Some(losses)
}

/// The numbers are those of version 3 of the plan's Protocol Buffers schema.
fn saved(plan: &[u8]) -> Option<Vec<PlannedLoss>> {
    const VERSION: u64 = 1;
    const RESOURCE_CHANGES: u64 = 3;
    const CHANGE: u64 = 9;
    const ADDRESS: u64 = 13;
    const ACTION: u64 = 1;
    let plan = fields(plan)?;
    find(&plan, VERSION).filter(|version| version.value == 3)?;
    let mut losses = Vec::new();
    for resource in plan.iter().filter(|field| field.number == RESOURCE_CHANGES) {
        let resource = fields(resource.bytes)?;
        let loss =
            match find(&fields(find(&resource, CHANGE)?.bytes)?, ACTION).map_or(0, |action| action.value) {
                // Nothing, create, read, update; forget, and create then forget.
                0..=3 | 8 | 9 => continue,
                5 => Loss::Deleted,
                6 | 7 => Loss::Replaced,
                _ => return None,
            };
        let address = String::from_utf8_lossy(find(&resource, ADDRESS)?.bytes).into_owned();
        losses.push(PlannedLoss { address, loss });
    }
    losses.sort_by(|a, b| a.address.cmp(&b.address));
    Some(losses)
}

#[derive(Clone, Copy)]
struct Field<'a> {
    number: u64,
    value: u64,
    bytes: &'a [u8],
}

fn find<'a>(fields: &[Field<'a>], number: u64) -> Option<Field<'a>> {
    fields.iter().rfind(|field| field.number == number).copied()
}

fn fields(mut message: &[u8]) -> Option<Vec<Field<'_>>> {
    let mut fields = Vec::new();
    while !message.is_empty() {
        let key = varint(&mut message)?;
        let (value, length) = match key & 7 {
            0 => (varint(&mut message)?, 0),
            1 => (0, 8),
            2 => (0, varint(&mut message)?.try_into().ok()?),
            5 => (0, 4),
            _ => return None,
        };
        fields.push(Field { number: key >> 3, value, bytes: message.split_off(..length)? });
    }
    Some(fields)
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let length = bytes.iter().take(10).position(|&byte| byte < 0x80)? + 1;
    Some(bytes.split_off(..length)?.iter().rfold(0, |value, &byte| value << 7 | u64::from(byte & 0x7f)))
}
