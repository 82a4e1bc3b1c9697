//! Time-based codes as authenticator apps make them (RFC 6238): SHA-1, six digits, 30 seconds.

use anyhow::{Context, Result};
use data_encoding::BASE32_NOPAD;
use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha1::Sha1;

const PERIOD: i64 = 30;
const DIGITS: usize = 6;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Totp {
    /// In base32.
    secret: String,
    /// Codes up to this step are spent.
    last_step: i64,
}

impl Totp {
    pub fn generate() -> Result<Self> {
        let secret = crate::audit::random::<20>().context("no random numbers")?;
        Ok(Self { secret: BASE32_NOPAD.encode(&secret), last_step: 0 })
    }

    /// What to give an authenticator app.
    pub fn instructions(&self) -> String {
        let secret = &self.secret;
        format!(
            "Add this key to your authenticator app: {secret}\notpauth://totp/CyberBoar?secret={secret}&issuer=CyberBoar"
        )
    }

    /// Accepts each code once, from a clock that is at most one step off.
    pub fn redeem(&mut self, answer: &str, now: i64) -> bool {
        let answer = answer.replace(' ', "");
        let mut steps = (now / PERIOD - 1).max(self.last_step + 1)..=now / PERIOD + 1;
        let step = steps.find(|&step| self.code(step).is_some_and(|code| code == answer));
        self.last_step = step.unwrap_or(self.last_step);
        step.is_some()
    }

    fn code(&self, step: i64) -> Option<String> {
        let mac = Hmac::<Sha1>::new_from_slice(&BASE32_NOPAD.decode(self.secret.as_bytes()).ok()?).ok()?;
        let digest = mac.chain_update(step.to_be_bytes()).finalize().into_bytes();
        let number = u32::from_be_bytes(*digest[usize::from(digest.last()? & 0xf)..].first_chunk()?);
        Some(format!("{:0DIGITS$}", (number & 0x7fff_ffff) % 10_u32.pow(DIGITS as u32)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_the_standard() -> Totp {
        Totp { secret: BASE32_NOPAD.encode(b"12345678901234567890"), last_step: 0 }
    }

    #[test]
    fn the_codes_of_rfc_6238_pass_once() {
        let mut totp = of_the_standard();
        for (now, code) in [(59, "287082"), (1_111_111_109, "081 804"), (20_000_000_000, "353130")] {
            assert!(totp.redeem(code, now) && !totp.redeem(code, now), "{code}");
        }
    }

    #[test]
    fn a_clock_may_be_one_step_off() {
        for (off, passes) in [(-60, false), (-30, true), (30, true), (60, false)] {
            assert_eq!(of_the_standard().redeem("005924", 1_234_567_890 + off), passes, "{off}");
        }
    }
}
