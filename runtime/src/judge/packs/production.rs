//! Whether a command works on something that the policy calls production.

use super::Review;
use crate::contents::read_regular;
use crate::fold::fold;
use crate::shell::{Run, RunId, host_of};
use crate::wildcard;

impl Review<'_, '_> {
    /// The host, context or profile that makes it so.
    pub(super) fn production(&self, run: Option<RunId>) -> Option<String> {
        let (effects, patterns) = (self.effects, &self.judge.image.settings().production);
        if patterns.is_empty() {
            return None;
        }
        let chain: Vec<_> = std::iter::successors(run, |&id| effects.runs[id].parent).collect();
        let runs = || chain.iter().map(|&id| &effects.runs[id]);
        let mut names = self.judge.context.resources.clone();
        // The context that an earlier command of the line switched to still holds.
        let switches = effects.runs.iter().filter(|run| {
            run.words.iter().any(|word| matches!(&*word.text, "use-context" | "kubectx" | "select"))
        });
        let words = runs().chain(switches).flat_map(|run| &run.words[1..]).map(|word| word.text.as_str());
        // `AWS_PROFILE=live` and its kin.
        let settings = effects
            .texts
            .iter()
            .map(String::as_str)
            .filter(|text| text.contains('=') && !text.contains('\n'));
        for text in words.chain(settings).flat_map(|text| text.split([' ', '=', ';'])) {
            names.extend(host_of(text));
            names.push(text.into());
        }
        names.extend(
            runs()
                .flat_map(|run| &run.invocation.options)
                .filter_map(|option| Some(option.value.as_ref()?.text.clone())),
        );
        names.extend(runs().find_map(|run| self.current_context(run)));
        names
            .into_iter()
            .find(|name| patterns.iter().any(|pattern| wildcard::matches(&fold(pattern), &fold(name))))
    }

    /// The Kubernetes context of a command that names none.
    fn current_context(&self, run: &Run) -> Option<String> {
        let invocation = &run.invocation;
        let program = invocation.parents.first().unwrap_or(&invocation.program).name();
        if !matches!(program, "kubectl" | "helm")
            || invocation.has_option("--context")
            || invocation.has_option("--kube-context")
        {
            return None;
        }
        let named =
            invocation.value("--kubeconfig").map(|file| crate::files::path::join(&run.directory, &file.text));
        let file = named.unwrap_or_else(|| format!("{}/.kube/config", self.judge.places.home));
        let bytes = read_regular(file.as_ref(), 16 << 20).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        Some(
            text.lines()
                .find_map(|line| line.strip_prefix("current-context:"))?
                .trim()
                .trim_matches(['"', '\''])
                .into(),
        )
    }
}
