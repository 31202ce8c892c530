//! The zip archive that holds the XML of an .xlsx or .ods workbook.

use crate::xml::{self, Piece, Visitor};
use crate::{Error, Limits, Result};
use quick_xml::events::BytesStart;
use std::io::{self, BufReader, Cursor, Read};
use zip::ZipArchive;

/// A part is unpacked this many bytes at a time.
const CHUNK: usize = 1 << 18;

pub struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    limits: Limits,
    /// The bytes unpacked so far. Several sheets may name one part, so the stated sizes are no bound on that.
    unpacked: u64,
}

impl<'a> Archive<'a> {
    /// Refuses one with too much XML, before any is unpacked.
    pub fn open(bytes: &'a [u8], limits: Limits) -> Result<Self> {
        let mut zip = ZipArchive::new(Cursor::new(bytes))?;
        let mut total = 0_u64;
        for at in 0..zip.len() {
            let entry = zip.by_index_raw(at)?;
            let name = entry.name()?.to_ascii_lowercase();
            if name.ends_with(".xml") || name.ends_with(".rels") || name == "mimetype" {
                total = total.saturating_add(entry.size());
            }
        }
        if total > limits.bytes as u64 {
            return Err(Error::too_many_bytes(limits));
        }
        Ok(Self { zip, limits, unpacked: 0 })
    }

    /// Some writers use backslashes, or another letter case than their own references.
    fn index_of(&self, path: &str) -> Option<usize> {
        self.zip
            .file_names()
            .position(|name| name.is_ok_and(|name| name.replace('\\', "/").eq_ignore_ascii_case(path)))
    }

    pub fn has(&self, path: &str) -> bool {
        self.index_of(path).is_some()
    }

    pub fn text(&mut self, path: &str) -> Option<String> {
        let part = self.zip.by_index(self.index_of(path)?).ok()?;
        let size = part.size().min(self.limits.bytes as u64);
        io::read_to_string(part.take(size)).ok()
    }

    /// Shows a part's XML to `visitor`. It is read to its end, where its checksum and its stated size are checked.
    pub fn scan(&mut self, path: &str, visitor: &mut dyn Visitor) -> Result<()> {
        let part = self.zip.by_index(self.index_of(path).ok_or_else(Error::damaged)?)?;
        let size = part.size();
        self.unpacked = self.unpacked.saturating_add(size);
        if self.unpacked > self.limits.bytes as u64 {
            return Err(Error::too_many_bytes(self.limits));
        }
        // WebAssembly's memory is slow to grow a page at a time. What is freed here stays for the cells.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(size as usize)));
        let mut source = BufReader::with_capacity(CHUNK, part.take(size + 1));
        xml::scan(&mut source, visitor)?;
        if source.get_ref().limit() == 1 { Ok(()) } else { Err(Error::damaged()) }
    }

    /// Shows `visit` each opening tag of a part, with its name less any prefix.
    pub fn tags(&mut self, path: &str, mut visit: impl FnMut(&str, &BytesStart)) -> Result<()> {
        self.scan(path, &mut |piece: Piece| {
            if let Piece::Open(name, tag) = piece {
                visit(name, tag);
            }
        })
    }
}
