//! Network rules. A text is a host name in lower-case ASCII.

use cyberboar_runtime::List;
use serde_json::json;

use super::formula::{self, Category};
use super::inquiry::Inquiry;
use super::rules::{Lists, Reading, Translator};
use super::{Example, Kind};
use crate::language::{Class, Expr, Language, Mark, Text};
use crate::pattern::word;

pub const LISTS: [List; 3] = [List::NetworkAllow, List::NetworkAsk, List::NetworkDeny];

pub fn compare(inquiry: &mut Inquiry<'_>) {
    if inquiry.is_unchanged(&LISTS) {
        return;
    }
    let mut translator = Translator::new(translate);
    let lists = inquiry.policies.map(|policy| {
        let lists = translator.lists(policy, LISTS);
        // The posture closes the network only in a policy that speaks of it.
        Lists {
            is_closed: lists.is_closed && LISTS.iter().any(|&list| !policy.rules(list).is_empty()),
            ..lists
        }
    });
    let mut views = vec![lists];
    if inquiry.carried(json!({})).is_some() {
        views.extend(Lists::opened(&views[0]));
    }
    if inquiry.policies.into_iter().all(super::packs::minds_unlisted_hosts) {
        views.push(views[0].clone().map(|lists| Lists {
            allow: lists.allow,
            is_closed: true,
            ..Lists::default()
        }));
    }
    let label =
        || ascii(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c)).at_least_once();
    let usual = label().then(Expr::from('.').then(label()).repeated());
    let preferred = vec![Language::new(&usual.then(Mark::End))];
    let category = Category { name: "hosts", universe: universe(), preferred, examples: &examples };
    formula::compare(inquiry, &category, &views);
}

pub fn universe() -> Language {
    let last = ascii(|c| !c.is_ascii_uppercase() && c != '.');
    Language::new(&ascii(|c| !c.is_ascii_uppercase()).repeated().then(last).then(Mark::End))
}

fn ascii(test: fn(char) -> bool) -> Expr {
    Expr::One(Class::new('\0'..='\u{7f}', |c| c.is_ascii() && test(c)))
}

pub fn translate(pattern: &str, _: Reading) -> Expr {
    Expr::All(Expr::wildcards(&word::host(pattern).expect("the pattern has compiled"))).then(Mark::End)
}

fn examples(text: &Text, inquiry: &Inquiry<'_>) -> Vec<Example> {
    let host: String = text.parts().into_iter().map(|(part, _)| part).collect();
    let url = if host.contains(':') { format!("https://[{host}]/") } else { format!("https://{host}/") };
    let curl = |options: &str| {
        Example::new(Kind::Command, format!("curl {options}{}", super::commands::quote(&url)))
    };
    let direct = [curl(""), curl("-d x "), Example::new(Kind::Fetch, &url)];
    direct.into_iter().chain(inquiry.carried(json!({"url": url}))).collect()
}
