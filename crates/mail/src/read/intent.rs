//! Whether a mail answers an earlier one or passes it on.
//!
//! Quotations are found by their shape, but Outlook gives a forwarded mail the same shape. So the
//! words here only let a warrior in or confirm a doubt: a missing one publishes no quotation that
//! stands under the sender's own text.

const FORWARD_PREFIXES: &str = "fw fwd forward wg wtr tr rv reenv enc i inoltro pd vb vl vid fs \
    doorst ilt továbbítás tov trs yml redir pers edasi πρθ пересл пересылка препр הועבר \
    转发 轉寄 轉發 転送 전달 ส่งต่อ إعادةتوجيه chuyểntiếp";
const REPLY_PREFIXES: &str = "re aw antw antwort sv r rif res resp ref réf rép odp odg ynt yan vá \
    válasz bls atb ats vast απ σχετ отв ответ відп отг на השב תשובה رد پاسخ 回复 答复 回覆 答覆 \
    返信 회신 답장 ตอบกลับ trảlời";
/// Parts of the line that announces a forwarded mail.
const FORWARD_STEMS: &str = "forwarded weitergeleitet transféré réexpédié reenviad reenviat \
    encaminhad inoltrat doorgestuurd vidarebefordra videresend välitet edelleenlähet przekaz \
    přeposlan přeposílan preposlan továbbít redirecțion iletilen προωθ пересыла переслан \
    переадрес перенаправл препратен הועבר 转发 轉寄 轉發 転送 전달 diteruskan";

/// What a mail's headers say of the earlier mail in its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Intent {
    /// Nothing points to an earlier mail.
    New,
    Forward,
    Reply,
    /// Its subject has a prefix that may mean either.
    Prefixed,
    /// It names an earlier mail, as both replies and forwards do.
    Threaded,
    /// Its prefix is `VS:`, which is a forward in Danish and Norwegian, but a reply in Finnish.
    Nordic,
}

impl Intent {
    pub fn new(subject: &str, is_threaded: bool) -> Self {
        let is_in = |list: &str, word: &str| list.split(' ').any(|known| known == word);
        let second = subject.split_once([':', '：']).and_then(|(_, rest)| prefix(rest));
        let is_second_in = |list| second.as_ref().is_some_and(|word| is_in(list, word));
        match prefix(subject).as_deref() {
            Some(word) if is_in(REPLY_PREFIXES, word) => Self::Reply,
            Some(word) if is_in(FORWARD_PREFIXES, word) => Self::Forward,
            Some("vs") => Self::Nordic,
            // The unknown word is a filter's, or a reply's in another language.
            Some(_) if is_second_in(REPLY_PREFIXES) => Self::Reply,
            Some(_) if is_threaded && is_second_in(FORWARD_PREFIXES) => Self::Reply,
            None if subject.trim_end().ends_with("(fwd)") => Self::Forward,
            _ if is_threaded => Self::Threaded,
            // No mail program puts its prefix behind the hill's name.
            Some(_) if lower_case(subject).trim_start().starts_with("dynahill") => Self::New,
            Some(_) => Self::Prefixed,
            None => Self::New,
        }
    }

    /// Whether it is known to follow an earlier mail, and is not known to forward it.
    pub fn is_answer(self) -> bool {
        matches!(self, Self::Reply | Self::Threaded)
    }

    pub fn may_be_reply(self) -> bool {
        !matches!(self, Self::New | Self::Forward)
    }
}

pub(super) fn announces_forward(line: &str) -> bool {
    let line = lower_case(line);
    FORWARD_STEMS.split(' ').any(|stem| line.contains(stem))
}

/// The word before a subject's first colon, less a filter's `[tag]` and a count, as in `Re[2]:`.
/// An author may have put the hill's name in front.
fn prefix(subject: &str) -> Option<String> {
    let subject = lower_case(subject);
    let subject = subject.trim_start().trim_start_matches("dynahill");
    let (start, _) = subject.trim_start_matches([':', '-', ' ']).split_once([':', '：'])?;
    let start = start.trim_end_matches(|c: char| c.is_ascii_digit() || "[]()^. ".contains(c));
    let word = start.rsplit(['[', ']']).next()?;
    let is_word = !word.is_empty() && !word.contains(|c: char| c.is_numeric() || c == '@');
    is_word.then(|| word.split_whitespace().collect())
}

/// The Turkish `İ` would keep its dot as a character of its own.
fn lower_case(text: &str) -> String {
    text.replace('İ', "i").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::Intent;

    #[test]
    fn the_first_prefix_decides() {
        for (subject, intent) in [
            ("DynaHill", Intent::New),
            ("DynaHill: a stone", Intent::New),
            ("DynaHill entry: a stone", Intent::New),
            ("EXTERNAL: Re: DynaHill", Intent::Reply),
            ("Re: Fwd: DynaHill", Intent::Reply),
            ("Re[2]: DynaHill", Intent::Reply),
            ("[External] AW: DynaHill", Intent::Reply),
            ("回复：DynaHill", Intent::Reply),
            ("Fwd: Re: DynaHill", Intent::Forward),
            ("TR : DynaHill", Intent::Forward),
            ("İLT: DynaHill", Intent::Forward),
            ("[Fwd: DynaHill]", Intent::Forward),
            ("DynaHill - Fwd: a stone", Intent::Forward),
            ("DynaHill (fwd)", Intent::Forward),
            ("Xy: Fwd: DynaHill", Intent::Prefixed),
        ] {
            assert_eq!(Intent::new(subject, false), intent, "{subject}");
        }
    }
}
