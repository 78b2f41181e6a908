//! The texts that the submit form holds: the source, and those that have made way for it.

use hill::entry::MAX_SOURCE_BYTES;

use super::fields::Fields;

/// How many texts the form keeps beside the source.
const MOST_ASIDE: usize = 4;

#[derive(Default)]
pub struct Texts {
    /// What is in the box.
    pub source: String,
    /// The newest is first.
    aside: Vec<String>,
}

impl Texts {
    /// A file takes the place of typed text only once [`Self::take_file`] says so.
    pub fn read(fields: &Fields) -> Self {
        let aside = (0..MOST_ASIDE).filter_map(|slot| fields.text(&format!("aside{slot}")));
        let source = fields.text("source").unwrap_or_default();
        let mut texts = Self { source, aside: aside.collect() };
        match fields.file_text() {
            Some(file) if texts.source.is_empty() => texts.source = file,
            Some(file) if file.len() <= MAX_SOURCE_BYTES => texts.put_aside(file),
            _ => {}
        }
        texts
    }

    /// Puts the chosen file in the box, if there is one.
    pub fn take_file(&mut self, fields: &Fields) {
        if let Some(file) = fields.file_text() {
            self.replace_source(file);
        }
    }

    /// Exchanges the source for the text that was sent in the field `name`.
    pub fn bring_back(&mut self, fields: &Fields, name: &str) {
        if let Some(text) = fields.text(name) {
            self.replace_source(text);
        }
    }

    /// Each field for a text beside the source. The page's script may fill one that is empty.
    pub fn slots(&self) -> impl Iterator<Item = (usize, &str)> {
        (0..MOST_ASIDE).map(|slot| (slot, self.aside.get(slot).map_or("", String::as_str)))
    }

    fn replace_source(&mut self, text: String) {
        self.aside.retain(|kept| kept.trim() != text.trim());
        let displaced = std::mem::replace(&mut self.source, text);
        self.put_aside(displaced);
    }

    fn put_aside(&mut self, text: String) {
        if !["", self.source.trim()].contains(&text.trim()) {
            self.aside.retain(|kept| kept.trim() != text.trim());
            self.aside.insert(0, text);
        }
    }
}
