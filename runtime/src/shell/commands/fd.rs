//! `fd`: which files it selects, and the command that it runs on them.

use std::rc::Rc;

use super::Call;
use super::xargs::substitute;
use crate::files::{Filter, Naming, Selection, Test, path};
use crate::programs::Role;
use crate::shell::analysis::{Analysed, Analysis, Outcome};
use crate::shell::effects::{Access, RunKind};
use crate::shell::value::{Arg, Content};

impl Analysis<'_> {
    pub(super) fn fd(&mut self, call: &Call) -> Analysed<Outcome> {
        let invocation = &call.invocation;
        let (search, command) = match invocation.has(Role::Run) {
            true => (&invocation.before_command[..], &invocation.operands[..]),
            false => (&invocation.operands[..], &[][..]),
        };
        // The search may go on after the command's `;`.
        let (command, later) =
            command.split_at(command.iter().position(|word| word.text == ";").unwrap_or(command.len()));
        let here = Arg::new(".");
        let mut starts: Vec<&Arg> = search.iter().skip(1).chain(invocation.values(Role::List)).collect();
        starts.extend(starts.is_empty().then_some(&here));
        starts.iter().try_for_each(|start| self.touch(start, Access::List, None))?;
        let starts = starts.into_iter().flat_map(Arg::values);
        let starts = starts.map(|start| (self.absolute(&start), start.into_owned())).collect();
        let mut filter = self.filter(call).map(Rc::unwrap_or_clone).unwrap_or_default();
        // Unlike ripgrep's, one `-u` is enough.
        filter.skips_hidden &= !invocation.has(Role::Unrestricted);
        let filter = Rc::new(Filter { test: Some(wanted(call, search.first())), min_depth: 1, ..filter });
        let selection = Rc::new(Selection { starts, filter, naming: Naming::Everything });
        let names = if later.len() > 1 { Content::Unknown } else { Content::Names { selection, all: false } };
        if command.is_empty() {
            return Ok(Outcome::printing(names));
        }
        let item = self.text_of(&names);
        self.spawn(completed(command, &item), RunKind::Program).map(|_| Outcome::unknown())
    }
}

/// A pattern narrows the search only where it is plain text.
fn wanted(call: &Call, pattern: Option<&Arg>) -> Test {
    let invocation = &call.invocation;
    let like = |pattern: String| Test::Name { pattern, case_blind: true };
    let is_plain = |text: &&str| text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    let values = |name: &'static str| {
        let given = invocation.options.iter().filter(move |o| o.spec.is_some_and(|spec| spec.is(name)));
        given.filter_map(|option| Some(option.value.as_ref()?.text.as_str()))
    };
    let mut all = Vec::new();
    let name = pattern.map(|word| word.text.as_str()).filter(is_plain);
    all.extend(name.filter(|_| !invocation.has_option("--full-path")).map(|name| like(format!("*{name}*"))));
    let endings: Vec<_> = values("--extension").map(|ending| ending.trim_start_matches('.')).collect();
    if !endings.is_empty() && endings.iter().all(is_plain) {
        all.push(Test::Any(endings.iter().map(|ending| like(format!("*.{ending}"))).collect()));
    }
    if invocation.has_option("--type") && values("--type").all(|kind| matches!(kind, "f" | "file")) {
        all.push(Test::IsFile);
    }
    Test::selecting(Test::All(all), Vec::new())
}

fn completed(command: &[Arg], item: &Arg) -> Vec<Arg> {
    let stem = |name: &str| std::path::Path::new(name).with_extension("").to_string_lossy().into_owned();
    let parent = |name: &str| name.rsplit_once('/').map_or(".", |(parent, _)| parent).to_owned();
    let fillings = [
        ("{}", item.clone()),
        ("{.}", item.map(stem)),
        ("{/}", item.map(|name| path::name(name).into())),
        ("{/.}", item.map(|name| stem(path::name(name)))),
        ("{//}", item.map(parent)),
    ];
    let filled = fillings.iter().fold(command.to_vec(), |words, (mark, with)| substitute(&words, mark, with));
    if filled == command { [command, std::slice::from_ref(item)].concat() } else { filled }
}
