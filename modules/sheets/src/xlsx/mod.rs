//! Excel's workbooks since 2007.

mod cell_markup;
mod sheet;
mod strings;
mod styles;

use crate::archive::Archive;
use crate::grid::{Grid, Layout};
use crate::xml::{attribute, is_set};
use crate::{Error, Limits, Result, Workbook};
use calamine::{Sheet, SheetType, SheetVisible};
use sheet::{Shared, SheetReader};

pub struct Book<'a> {
    archive: Archive<'a>,
    limits: Limits,
    sheets: Vec<Sheet>,
    /// Where each sheet is in the archive.
    paths: Vec<String>,
    shared: Shared,
}

fn folder_and_file(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |at| at + 1))
}

/// The id, type and path of each part that `part` refers to. The archive itself is the part with no name.
fn relationships(archive: &mut Archive, part: &str) -> Result<Vec<[String; 3]>> {
    let (folder, file) = folder_and_file(part);
    let mut found = Vec::new();
    archive.tags(&format!("{folder}_rels/{file}.rels"), |_, tag| {
        let [id, kind, target] =
            ["Id", "Type", "Target"].map(|name| attribute(tag, name).unwrap_or_default());
        found.push([
            id,
            kind,
            target.strip_prefix('/').map_or_else(|| format!("{folder}{target}"), str::to_owned),
        ]);
    })?;
    Ok(found)
}

impl<'a> Book<'a> {
    pub fn open(mut archive: Archive<'a>, limits: Limits) -> Result<Self> {
        let main = relationships(&mut archive, "")?
            .into_iter()
            .find(|[_, kind, _]| kind.ends_with("/officeDocument"));
        let [.., main] = main.ok_or_else(Error::damaged)?;
        let parts = relationships(&mut archive, &main)?;
        let (mut sheets, mut paths, mut shared) = (Vec::new(), Vec::new(), Shared::default());
        archive.tags(&main, |name, tag| match name {
            "sheet" => {
                let id = attribute(tag, "id").unwrap_or_default();
                let part = parts.iter().find(|[other, ..]| *other == id);
                let has_cells = part.is_none_or(|[_, kind, _]| kind.ends_with("/worksheet"));
                let is_visible = attribute(tag, "state").is_none_or(|state| state == "visible");
                sheets.push(Sheet {
                    name: attribute(tag, "name").unwrap_or_default(),
                    typ: if has_cells { SheetType::WorkSheet } else { SheetType::ChartSheet },
                    visible: if is_visible { SheetVisible::Visible } else { SheetVisible::Hidden },
                });
                paths.push(part.map(|[.., path]| path.clone()).unwrap_or_default());
            }
            "workbookPr" => shared.is_1904 |= is_set(tag, "date1904"),
            "calcPr" => shared.awaits_calculation = is_set(tag, "fullCalcOnLoad"),
            _ => (),
        })?;
        // Some writers do not list these two parts, but give them their usual names.
        let [strings, styles] = ["sharedStrings", "styles"].map(|name| {
            let listed = parts.iter().filter(|[_, kind, _]| folder_and_file(kind).1 == name);
            let usual = format!("{}{name}.xml", folder_and_file(&main).0);
            listed.map(|[.., path]| path.clone()).chain([usual]).find(|path| archive.has(path))
        });
        if let Some(path) = strings {
            shared.strings = strings::read_shared(&mut archive, &path)?;
        }
        if let Some(path) = styles {
            shared.styles = styles::read(&mut archive, &path)?;
        }
        Ok(Self { archive, limits, sheets, paths, shared })
    }
}

impl Workbook for Book<'_> {
    fn sheets(&self) -> &[Sheet] {
        &self.sheets
    }

    fn grid(&mut self, sheet: usize) -> Result<Grid> {
        let grid = Grid::new(&self.sheets[sheet].name, Layout::default(), self.limits);
        let mut reader = SheetReader::new(&self.shared, grid);
        self.archive.scan(&self.paths[sheet], &mut reader)?;
        Ok(reader.into_grid())
    }
}
