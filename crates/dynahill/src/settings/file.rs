//! The settings file. No message quotes a line of it, since any may hold a secret.

use std::{collections::BTreeMap, fs::File, io::Read, path::Path};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Arg;
use toml::de::{DeTable, DeValue};

use super::values::{settings, suggest, value_name};

const MAX_BYTES: usize = 1 << 20;

/// The file's values as text, so that `rounds = 250` and `rounds = "250"` mean the same.
pub fn read(path: &Path) -> Result<BTreeMap<&'static str, String>> {
    let (shown, mut bytes) = (path.display().to_string(), Vec::new());
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read the settings in {shown}"))?;
    ensure!(bytes.len() <= MAX_BYTES, "{shown} is over the limit of {} MiB", MAX_BYTES >> 20);
    parse(&bytes, &shown)
}

fn parse(bytes: &[u8], shown: &str) -> Result<BTreeMap<&'static str, String>> {
    if let Some(kind) = redcode::document_kind(bytes) {
        bail!("{shown} is {kind}; save it as plain text");
    }
    let text = redcode::decode(bytes);
    let table = DeTable::parse(&text).map_err(|error| {
        let index = text[..error.span().map_or(0, |span| span.start)].matches('\n').count();
        let cause = text.lines().nth(index).and_then(diagnose).unwrap_or(error.message());
        let form = "each line must read like `rounds = 250` or `interval = \"6h\"`";
        anyhow!("{shown}, line {}: {cause}; {form}", index + 1)
    })?;
    let mut values = BTreeMap::new();
    for (key, value) in table.get_ref() {
        let (key, written) = (key.get_ref(), &text[value.span()]);
        let (setting, text) = match (find_setting(key), value.get_ref()) {
            (_, DeValue::Table(_)) => {
                bail!("`{key}` in {shown} is a section, but the file has no sections")
            }
            (None, _) => {
                let names = settings().map(|setting| setting.get_id().to_string()).collect();
                bail!("`{key}` in {shown} is not a setting; {}", suggest(&normalize(key), names))
            }
            (_, DeValue::Array(_)) => {
                bail!("`{key}` in {shown} must be one value; write a list as \"first, second\"")
            }
            (Some(setting), DeValue::String(text)) => (setting, text.to_string()),
            (Some(setting), _) if value_name(setting) == "N" => (setting, written.replace('_', "")),
            // A seed or token such as 12e3 must not turn into 12000.0.
            (Some(setting), _) => (setting, written.to_owned()),
        };
        let is_new = values.insert(setting.get_id().as_str(), text).is_none();
        ensure!(is_new, "`{}` is set twice in {shown}", setting.get_id());
    }
    Ok(values)
}

fn normalize(key: &str) -> String {
    key.trim().to_lowercase().replace(['-', ' '], "_")
}

fn find_setting(key: &str) -> Option<&'static Arg> {
    let name = normalize(key);
    settings().find(|setting| *setting.get_id() == name)
}

/// What keeps a line from being TOML, if it is one of the usual slips.
fn diagnose(line: &str) -> Option<&'static str> {
    if DeTable::parse(line).is_ok() {
        return None;
    }
    let (key, value) = line.split_once(['=', ':']).unwrap_or((line, ""));
    let value = value.split(" #").next().unwrap_or_default().trim();
    let is_number = value.chars().all(|c| c.is_ascii_digit() || ", '".contains(c));
    Some(match find_setting(key) {
        None => "this is no setting, and a comment must begin with `#`",
        Some(_) if !line[key.len()..].starts_with('=') => "the name must be followed by `=`",
        Some(_) if key.trim().contains(' ') => "the name needs `_` in place of a blank",
        Some(_) if value.is_empty() => "the value is missing",
        Some(_) if value.contains(['“', '”', '„', '‘', '’', '«', '»']) => {
            "the quotes are curly, but must be straight"
        }
        Some(setting) if value_name(setting) == "N" && is_number => {
            "a number must be plain digits, without separators or a leading 0"
        }
        Some(_) if !value.starts_with(['"', '\'']) => "the value needs quotes around it",
        Some(_) => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::parse;

    const CLEAN: &str =
        "# Mine\nsegment_size = 1000\ninterval = \"6h\"\nlmtp = true\nseed = \"Zoë\"\n";

    #[test]
    fn a_file_reads_alike_however_it_was_saved() {
        let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let marked = format!("\u{feff}{CLEAN}");
        let files: [Vec<u8>; 13] = [
            CLEAN.into(),
            marked.replace('\n', "\r\n").into(),
            CLEAN.replace('\n', "\r").into(),
            CLEAN.replace('\n', "\u{2028}").into(),
            utf16(&marked),
            utf16(CLEAN),
            marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
            CLEAN.chars().map(|c| c as u8).collect(),
            CLEAN.replace(" = ", "\u{a0}=\t").into(),
            CLEAN.replace('\n', "  # why\n\n  ").into(),
            CLEAN.replace("segment_size", "SEGMENT-SIZE").into(),
            CLEAN.replace("1000", "1_000").into(),
            CLEAN.replace("1000", "'1000'").into(),
        ];
        for file in files {
            let values = parse(&file, "a.toml").unwrap();
            let values: Vec<_> =
                values.iter().map(|(name, text)| format!("{name}={text}")).collect();
            assert_eq!(values, ["interval=6h", "lmtp=true", "seed=Zoë", "segment_size=1000"]);
        }
    }

    #[test]
    fn a_secret_that_looks_like_a_number_stays_as_it_was_written() {
        for seed in ["12e3", "1.50", "0x10", "1_000"] {
            assert_eq!(parse(format!("seed = {seed}").as_bytes(), "").unwrap()["seed"], seed);
        }
    }

    #[test]
    fn a_slip_is_named_and_its_line_is_not_quoted() {
        for (line, cause) in [
            ("Settings for hunter2:", "line 2: this is no setting, and a comment must begin"),
            ("; hunter2", "line 2: this is no setting"),
            ("```toml", "line 2: this is no setting"),
            ("seed: hunter2", "line 2: the name must be followed by `=`"),
            ("admin token = \"hunter2\"", "line 2: the name needs `_`"),
            ("seed =", "line 2: the value is missing"),
            ("seed = “hunter2”", "line 2: the quotes are curly"),
            ("seed = \"hunter2”", "line 2: the quotes are curly"),
            ("seed = hunter2", "line 2: the value needs quotes"),
            ("lmtp = True", "line 2: the value needs quotes"),
            ("segment_size = 1,000", "line 2: a number must be plain digits"),
            ("rounds = 4", "line 2: duplicate key"),
            ("ROUNDS = 4", "`rounds` is set twice"),
            ("[dynahill]", "the file has no sections"),
            ("DYNAHILL_SEED = \"hunter2\"", "did you mean seed?"),
            ("mail_address = [\"a@b\", \"c@d\"]", "write a list as"),
        ] {
            let file = format!("rounds = 2\n{line}\n");
            let complaint = parse(file.as_bytes(), "a.toml").unwrap_err().to_string();
            assert!(complaint.contains(cause) && !complaint.contains("hunter2"), "{complaint}");
        }
        let complaint = parse(br"{\rtf1 rounds = 2\par}", "a.toml").unwrap_err().to_string();
        assert_eq!(complaint, "a.toml is an RTF document; save it as plain text");
    }
}
