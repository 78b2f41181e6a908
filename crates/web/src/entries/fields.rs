//! A form's fields as the bytes that were sent, since a file may be in any encoding.

use std::collections::{BTreeMap, HashMap};

use axum::{
    body::Bytes,
    extract::{FromRequest, Multipart, Request},
    http::{HeaderMap, header::CONTENT_TYPE},
};
use percent_encoding::percent_decode;

use crate::http::{Error, Result};

/// What a browser's multipart form or a script's plain one has sent.
#[derive(Default)]
pub struct Fields(HashMap<String, Vec<u8>>);

impl Fields {
    pub async fn read(headers: &HeaderMap, body: Bytes) -> Result<Self> {
        let mut fields = Self::default();
        fields.add(headers, body).await.map(|()| fields)
    }

    /// The fields that are whole in the beginning of a body.
    pub async fn salvage(headers: &HeaderMap, mut beginning: Bytes) -> Self {
        if !is_multipart(headers) {
            beginning.truncate(beginning.iter().rposition(|&byte| byte == b'&').unwrap_or(0));
        }
        let mut fields = Self::default();
        let _cut_off = fields.add(headers, beginning).await;
        fields
    }

    async fn add(&mut self, headers: &HeaderMap, body: Bytes) -> Result<()> {
        if !is_multipart(headers) {
            let spaced: Vec<u8> =
                body.iter().map(|&it| if it == b'+' { b' ' } else { it }).collect();
            for pair in spaced.split(|&byte| byte == b'&') {
                let mut sides = pair.splitn(2, |&byte| byte == b'=').map(percent_decode);
                if let (Some(name), Some(value)) = (sides.next(), sides.next()) {
                    self.0.insert(name.decode_utf8_lossy().into_owned(), value.collect());
                }
            }
            return Ok(());
        }
        let mut request = Request::new(body.into());
        *request.headers_mut() = headers.clone();
        let mut parts = Multipart::from_request(request, &()).await.map_err(Error::invalid)?;
        while let Some(part) = parts.next_field().await.map_err(Error::invalid)? {
            let name = part.name().unwrap_or_default().to_owned();
            self.0.insert(name, part.bytes().await.map_err(Error::invalid)?.into());
        }
        Ok(())
    }

    /// A field, unless it is blank.
    pub fn text(&self, name: &str) -> Option<String> {
        self.0.get(name).map(|bytes| redcode::decode(bytes)).filter(|text| !text.trim().is_empty())
    }

    /// All fields that are not blank, but for one.
    pub fn texts_but(&self, left_out: &str) -> BTreeMap<String, String> {
        let names = self.0.keys().filter(|name| *name != left_out);
        names.filter_map(|name| Some((name.clone(), self.text(name)?))).collect()
    }

    /// What is to be judged: the file, or else the pasted text. That is decoded first, so that the
    /// CR which a browser adds to each line does not count against the limit.
    pub fn source(&self) -> Option<Vec<u8>> {
        self.file().map(<[u8]>::to_vec).or_else(|| self.text("source").map(String::into_bytes))
    }

    /// The chosen file, unless it is no plain text.
    pub fn file_text(&self) -> Option<String> {
        self.file().filter(|file| redcode::document_kind(file).is_none()).map(redcode::decode)
    }

    pub fn has_file(&self) -> bool {
        self.file().is_some()
    }

    fn file(&self) -> Option<&[u8]> {
        self.text("file").and(self.0.get("file")).map(Vec::as_slice)
    }
}

pub fn is_multipart(headers: &HeaderMap) -> bool {
    let kind = headers.get(CONTENT_TYPE);
    kind.is_some_and(|kind| kind.as_bytes().to_ascii_lowercase().starts_with(b"multipart/"))
}
