//! The policy's host rules.

use super::findings::{Finding, Likelihood, Topic};
use super::{Judge, Judged, Scope};
use crate::List;
use crate::shell::{Connection, Shown, is_known};

impl Judge<'_> {
    pub(super) fn connection(&mut self, connection: &Connection) -> Judged {
        let host = &connection.host;
        // A policy that says nothing of the network means what it did before there were host rules.
        if !self.has_rules(&[List::NetworkAllow, List::NetworkAsk, List::NetworkDeny]) {
            return Ok(());
        }
        let is_plain = is_known(host) && host.is_ascii();
        let matches = self.image.match_host(host)?;
        let likelihood = if connection.address.possible { Likelihood::Possible } else { Likelihood::Certain };
        let listed = |list, index: Option<u32>, likelihood| {
            Some(Finding::listed(Topic::Host, list, index?, likelihood))
        };
        let first = |list| {
            listed(list, self.has_rules(&[list]).then_some(0), Likelihood::Unknown).filter(|_| !is_plain)
        };
        let allowed = listed(
            List::NetworkAllow,
            matches.allow.filter(|_| is_plain && self.scope != Scope::Arguments),
            Likelihood::Certain,
        );
        let finding = listed(List::NetworkDeny, matches.deny, likelihood)
            .or(listed(List::NetworkAsk, matches.ask, likelihood))
            .or(allowed)
            .or(self.is_closed(List::NetworkAllow).then(|| Finding::uncovered(Topic::Host)))
            .or(first(List::NetworkDeny))
            .or(first(List::NetworkAsk));
        if let Some(finding) = finding {
            self.findings.offer(finding, || format!("the connection to {}", Shown(host)));
        }
        Ok(())
    }
}
