//! Mail addresses.

use std::{fmt, str::FromStr};

use store::HillState;

use crate::{Error, Result};

/// A bare `user@host`. It holds nothing that could end a header or name a second recipient.
#[derive(Clone, Debug)]
pub struct MailAddress(String);

impl MailAddress {
    /// The address in a field that may be left empty.
    pub fn unless_blank(text: &str) -> Result<Option<Self>> {
        Some(text).filter(|text| !text.trim().is_empty()).map(str::parse).transpose()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// What comes before the `@`, and what after.
    pub fn parts(&self) -> (&str, &str) {
        self.0.split_once('@').unwrap_or_default()
    }

    /// What comes after the `@`, with an international name in punycode if it has one.
    pub fn ascii_host(&self) -> String {
        let host = self.parts().1;
        let converted = (!host.is_ascii()).then(|| idna::domain_to_ascii(host).ok());
        converted.flatten().unwrap_or_else(|| host.to_owned())
    }

    /// What is stored of it. Letter case makes no difference.
    pub(crate) fn hash(&self, hill: &HillState) -> [u8; 32] {
        hill::keyed_hash(&hill.pepper, format!("mail {}", self.0.to_lowercase()).as_bytes())
    }
}

impl FromStr for MailAddress {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let is_dotted = |part: &str, signs: &str| {
            let is_allowed = |c: char| c.is_alphanumeric() || signs.contains(c);
            part.split('.').all(|word| !word.is_empty() && word.chars().all(is_allowed))
        };
        let (user, host) = text.split_once('@').unwrap_or_default();
        let rule = if !is_dotted(user, "!#$%&'*+-/=?^_`{|}~") || !is_dotted(host, "-") {
            "a mail address must look like name@example.org"
        } else if user.len() > 64 || host.len() > 189 {
            "a mail address may have 64 bytes before the @, and 189 after it"
        } else {
            return Ok(Self(text.to_owned()));
        };
        Err(Error::Invalid(rule.to_owned()))
    }
}

/// Neither letter case nor punycode makes a difference.
impl PartialEq for MailAddress {
    fn eq(&self, other: &Self) -> bool {
        self.parts().0.to_lowercase() == other.parts().0.to_lowercase()
            && self.ascii_host().to_lowercase() == other.ascii_host().to_lowercase()
    }
}

impl fmt::Display for MailAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::MailAddress;

    #[test]
    fn only_one_bare_address_is_an_address() {
        for good in ["a@localhost", " o'neil+hill@mail.example.org ", "zoë@bücher.example"] {
            assert!(good.parse::<MailAddress>().is_ok(), "{good}");
        }
        for bad in ["", "a", "@b", "a@", "a@b@c", "a@b, c@d", "<a@b>", "a@b\r\nBcc: c", "a..b@c"] {
            assert!(bad.parse::<MailAddress>().is_err(), "{bad}");
        }
    }
}
