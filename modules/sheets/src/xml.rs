//! XML as the little that a workbook needs of it: tags by their names less any prefix, and text.

use crate::{Error, Result};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use std::io::BufRead;

pub enum Piece<'a> {
    Open(&'a str, &'a BytesStart<'a>),
    Close(&'a str),
    /// One element's text may come in several pieces.
    Text(&'a str),
}

pub trait Visitor {
    fn visit(&mut self, piece: Piece) -> Result<()>;

    /// May read whole elements itself from the bytes that follow a tag, and says how many bytes it took.
    fn skim(&mut self, _ahead: &[u8]) -> Result<usize> {
        Ok(0)
    }
}

impl<Visit: FnMut(Piece)> Visitor for Visit {
    fn visit(&mut self, piece: Piece) -> Result<()> {
        self(piece);
        Ok(())
    }
}

/// Reads to the end.
pub fn scan(source: &mut dyn BufRead, visitor: &mut dyn Visitor) -> Result<()> {
    let mut reader = Reader::from_reader(source);
    reader.config_mut().check_end_names = false;
    let mut buffer = Vec::new();
    let mut depth = 0;
    loop {
        buffer.clear();
        let event = reader.read_event_into(&mut buffer)?;
        match &event {
            Event::Start(tag) => {
                depth += 1;
                visitor.visit(Piece::Open(tag.local_name().as_ref(), tag))?;
            }
            Event::End(tag) => {
                depth -= 1;
                visitor.visit(Piece::Close(tag.local_name().as_ref()))?;
            }
            Event::Empty(tag) => {
                visitor.visit(Piece::Open(tag.local_name().as_ref(), tag))?;
                visitor.visit(Piece::Close(tag.local_name().as_ref()))?;
            }
            Event::Text(text) => visitor.visit(Piece::Text(&text.xml10_content()))?,
            Event::CData(text) => visitor.visit(Piece::Text(&text.xml10_content()))?,
            Event::GeneralRef(name) => {
                let letter = name.resolve_char_ref()?.map(String::from);
                let text = letter.as_deref().or_else(|| resolve_xml_entity(name));
                visitor.visit(Piece::Text(text.ok_or_else(Error::damaged)?))?;
            }
            Event::Eof => return if depth == 0 { Ok(()) } else { Err(Error::damaged()) },
            _ => (),
        }
        if matches!(event, Event::Start(_) | Event::End(_) | Event::Empty(_)) {
            let source = reader.get_mut();
            let taken = visitor.skim(source.fill_buf()?)?;
            source.consume(taken);
        }
    }
}

/// The values of a tag's attributes that have this name, less any prefix.
pub fn attributes<'a>(tag: &'a BytesStart, name: &'a str) -> impl Iterator<Item = String> {
    let mut all = tag.attributes();
    all.with_checks(false);
    let named = all.flatten().filter(move |one| one.key.local_name().as_ref() == name);
    named.filter_map(|one| Some(one.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned()))
}

pub fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    attributes(tag, name).next()
}

pub fn number(tag: &BytesStart, name: &str) -> Option<u32> {
    attribute(tag, name)?.parse().ok()
}

pub fn is_set(tag: &BytesStart, name: &str) -> bool {
    matches!(attribute(tag, name).as_deref(), Some("1" | "true"))
}
