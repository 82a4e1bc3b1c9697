//! `HTTPS_PROXY` and `NO_PROXY`. ureq would also heed other variables, pass over a malformed one, and
//! match neither subdomains nor networks.

use std::env;
use std::net::IpAddr;

use anyhow::{Context, Result};
use ureq::{Proxy, ProxyProtocol};

use super::Url;

pub fn for_url(url: &Url) -> Result<Option<Proxy>> {
    let exempt = variable("NO_PROXY").unwrap_or_default();
    let direct = !url.is_https() || exempt.split([',', ' ']).any(|entry| exempts(entry, url));
    let Some(address) = variable("HTTPS_PROXY").filter(|_| !direct) else { return Ok(None) };
    let proxy = Proxy::new(&address).ok();
    let proxy = proxy.filter(|proxy| matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https));
    proxy.map(Some).context("HTTPS_PROXY is not an http:// or https:// URL")
}

fn variable(name: &str) -> Option<String> {
    [name.to_owned(), name.to_lowercase()]
        .iter()
        .filter_map(|name| env::var(name).ok())
        .find(|value| !value.is_empty())
}

fn exempts(entry: &str, url: &Url) -> bool {
    let entry = entry
        .strip_suffix(&format!(":{}", url.port()))
        .filter(|_| entry.parse::<IpAddr>().is_err())
        .unwrap_or(entry);
    if entry == "*" {
        return true;
    }
    if let Ok(address) = url.host().parse() {
        return holds(entry.trim_matches(['[', ']']), address).unwrap_or(false);
    }
    let (host, domain) = (url.host().to_lowercase(), entry.trim_start_matches(['*', '.']).to_lowercase());
    !domain.is_empty() && (host == domain || host.ends_with(&format!(".{domain}")))
}

/// Whether `network`, an address with or without a prefix length, holds `address`.
fn holds(network: &str, address: IpAddr) -> Option<bool> {
    let (start, length) = network.split_once('/').unwrap_or((network, "128"));
    let shared_bits = match (start.parse().ok()?, address) {
        (start, _) if start == address => return Some(true),
        (IpAddr::V4(start), IpAddr::V4(address)) => (start.to_bits() ^ address.to_bits()).leading_zeros(),
        (IpAddr::V6(start), IpAddr::V6(address)) => (start.to_bits() ^ address.to_bits()).leading_zeros(),
        _ => return None,
    };
    Some(shared_bits >= length.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_names_domains_addresses_and_networks() {
        for (entry, host, expected) in [
            ("*", "a.example", true),
            ("corp.example", "policies.CORP.example", true),
            (".corp.example", "corp.example", true),
            ("*.corp.example", "a.corp.example:8443", true),
            ("corp.example", "notcorp.example", false),
            ("corp.example:443", "corp.example", true),
            ("corp.example:8443", "corp.example", false),
            ("", "corp.example", false),
            ("192.0.2.0/24", "192.0.2.7", true),
            ("192.0.2.0/30", "192.0.2.7", false),
            ("192.0.2.7", "192.0.2.7", true),
            ("2.7", "192.0.2.7", false),
            ("2001:db8::/32", "[2001:db8::1]", true),
            ("[::1]:8443", "[::1]:8443", true),
        ] {
            let url = Url::base(&format!("https://{host}")).unwrap();
            assert_eq!(exempts(entry, &url), expected, "{entry} {host}");
        }
    }
}
