//! Programs whose operands say what they are: `dd if=FILE`, `socat EXEC:COMMAND`.

use super::Call;
use crate::shell::analysis::{Analysed, Analysis, Outcome};
use crate::shell::effects::Access;

impl Analysis<'_> {
    pub(super) fn dd(&mut self, call: &Call) -> Analysed<Outcome> {
        let operands = &call.invocation.operands;
        let keeps = operands
            .iter()
            .any(|operand| operand.text.starts_with("conv=") && operand.text.contains("notrunc"));
        for operand in operands {
            match operand.text.split_once('=') {
                Some(("if", file)) => self.touch(&operand.with_text(file), Access::Read, None)?,
                Some(("of", file)) => self.touch(
                    &operand.with_text(file),
                    if keeps { Access::Modify } else { Access::Overwrite },
                    None,
                )?,
                None => self.touch(operand, Access::Use, None)?,
                Some(_) => {}
            }
        }
        Ok(Outcome::unknown())
    }

    pub(super) fn socat(&mut self, call: &Call) -> Analysed<Outcome> {
        for operand in &call.invocation.operands {
            for address in operand.text.split("!!") {
                let (kind, rest) = address
                    .split_once(':')
                    .filter(|(kind, _)| !kind.contains('/'))
                    .unwrap_or(("open", address));
                let value =
                    operand.with_text(rest.split(',').next().unwrap_or_default().trim_matches(['\'', '"']));
                match &*kind.to_ascii_lowercase() {
                    _ if matches!(&*value.text.to_ascii_lowercase(), "-" | "stdio" | "stdin" | "stdout") => {}
                    "exec" => drop(self.plain_command(call.name(), &value)?),
                    "system" | "shell" => drop(self.shell_code(call.name(), &value, &[])?),
                    "file" | "open" | "gopen" | "create" | "creat" | "pipe" => {
                        self.touch(&value, Access::Use, None)?
                    }
                    kind if kind.starts_with("unix") => self.touch(&value, Access::List, None)?,
                    kind if kind.contains("listen") || kind.ends_with("-l") || kind == "fd" => {}
                    _ => self.connect(&value.text, &value, true),
                }
            }
        }
        Ok(Outcome::unknown())
    }
}
