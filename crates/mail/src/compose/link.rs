//! The mails that bring an account's links.

use tournament::{Link, in_words};

use super::Context;

/// The subject and the text.
pub(super) fn write(context: &Context, link: Link, account: &str, token: &str) -> (String, String) {
    let (subject, wish, page, otherwise) = match link {
        Link::Address => (
            "confirm your address",
            "to use this address for the account",
            "confirm",
            "The address is not used until then",
        ),
        Link::Recovery => (
            "a new password",
            "for a new password for the account",
            "new-password",
            "The password stays as it is until then",
        ),
    };
    let text = format!(
        "Someone has asked {wish}\n\n  {account}\n\nIf that was you, follow this link. It works once, \
         within {}.\n\n  {}/account/{page}?token={token}\n\n{otherwise}. If it was not you, do nothing.",
        in_words(link.lifetime()),
        context.site,
    );
    (format!("DynaHill: {subject}"), text)
}
