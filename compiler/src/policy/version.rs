//! `minimumVersion`.

use semver::Version;

use crate::yaml::{Error, Field};

/// Whether a binary of `version` may enforce a policy whose floor is `minimum`.
///
/// What is not a release version, such as `dev`, meets no floor.
pub fn meets_minimum_version(version: &str, minimum: &str) -> bool {
    parse(version)
        .zip(parse(minimum))
        .is_some_and(|(version, minimum)| version.cmp_precedence(&minimum).is_ge())
}

pub(super) fn read(field: &Field<'_>) -> Result<String, Error> {
    match parse(field.text(128)?) {
        Some(version) if version.build.is_empty() => Ok(version.to_string()),
        _ => Err(field
            .error("must be a version such as `1.4.0` or `1.4.0-rc.1`, without leading zeros or `+build`")),
    }
}

fn parse(text: &str) -> Option<Version> {
    Version::parse(text.strip_prefix('v').unwrap_or(text)).ok()
}

#[cfg(test)]
mod tests {
    use super::meets_minimum_version;

    #[test]
    fn versions_compare_by_precedence() {
        for (version, minimum, met) in [
            ("1.0.0", "1.0.0", true),
            ("1.10.0", "v1.9.0", true),
            ("1.0.0", "1.0.1", false),
            ("1.0.0", "1.0.0-rc.1", true),
            ("1.0.0-rc.2", "1.0.0-rc.10", false),
            ("1.0.0+local", "1.0.0", true),
            ("dev", "0.0.0", false),
            ("1.0.0", "soon", false),
        ] {
            assert_eq!(meets_minimum_version(version, minimum), met, "{version} against {minimum}");
        }
    }
}
