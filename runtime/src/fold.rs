//! The form in which deny and ask rules compare text, so that spellings a file system treats as one
//! name get one answer.

use std::borrow::Cow;

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;

/// Applies full case folding, composes accents (NFC) and drops zero-width and bidi marks.
pub fn fold(text: &str) -> Cow<'_, str> {
    if !text.is_ascii() {
        text.chars().filter(|&c| !is_invisible(c)).nfd().default_case_fold().nfc().collect()
    } else if text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        text.to_ascii_lowercase().into()
    } else {
        text.into()
    }
}

fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}'
    )
}

#[cfg(test)]
mod tests {
    use super::fold;

    #[test]
    fn spellings_of_one_name_agree() {
        assert_eq!(fold("KEYS/Straße"), "keys/strasse");
        assert_eq!(fold("cafe\u{301}"), fold("CAF\u{c9}"));
        assert_eq!(fold(".e\u{200d}n\u{202e}v"), ".env");
        assert_eq!(fold("\u{212a}ey\u{17f}"), "keys");
    }
}
