//! A table with a column of well-known text, as QGIS and spreadsheets save it. The other columns are properties.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use serde_json::Value;

use super::collector::Collector;
use super::json::json_number;
use super::level::Traits;
use super::refusal::{invalid_file, invalid_line, skippable};
use super::{feature, wkt};
use crate::error::Result;
use crate::input::quoted;
use crate::limits::Limit;
use crate::zone::{Definition, Properties};

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// The header and the first geometry must be among this many rows.
const ROWS_TO_SEARCH: usize = 100;
/// As many as a spreadsheet has.
const COLUMNS: Limit = Limit::fixed(16_384, "columns in a table");

/// How a table is laid out.
struct Layout {
    delimiter: u8,
    geometry_column: usize,
    /// The names of the columns. Empty if there is no header.
    header: Vec<String>,
    /// How many rows come before the data: the header, and any title above it.
    rows_above: usize,
    columns: usize,
}

pub fn is_table(text: &str) -> bool {
    layout(text).map_or_else(|| is_header_alone(text), |layout| layout.columns > 1 || !layout.header.is_empty())
}

/// Whether a text with no geometry is one line of column names, as the export of an empty layer is.
fn is_header_alone(text: &str) -> bool {
    let is_delimiter = |byte: u8| DELIMITERS.contains(&byte);
    let is_filled = |line: &&str| line.bytes().any(|byte| !is_delimiter(byte)) && !line.starts_with("sep=");
    let mut lines = text.lines().map(str::trim).filter(is_filled);
    let (Some(header), None) = (lines.next(), lines.next()) else { return false };
    header.bytes().any(is_delimiter) || header.eq_ignore_ascii_case("wkt")
}

pub fn read(text: &str, out: &mut Collector) -> Result<()> {
    out.spend(text.len() * DELIMITERS.len())?;
    let Some(layout) = layout(text) else {
        if is_header_alone(text) {
            return Err(invalid_file("the table has a header, but it has no rows"));
        }
        return Err(invalid_file(
            "the table has no column of well-known text, such as \"POLYGON ((0 0, 4 0, 0 3, 0 0))\" in quotes; \
             in QGIS, export the layer as CSV with GEOMETRY set to AS_WKT",
        ));
    };
    let has_decimal_commas = columns_with_decimal_commas(text, &layout);
    let Layout { delimiter, geometry_column, header, rows_above, .. } = layout;
    for (line, mut cells) in Rows::new(text, delimiter).skip(rows_above) {
        COLUMNS.check(cells.len())?;
        if cells.iter().all(String::is_empty) {
            continue;
        }
        if !header.is_empty() && cells.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            let detail = format!(
                "the row has {} cells, and the header {}; put text with a separator in quotes",
                cells.len(),
                header.len()
            );
            return Err(invalid_line(line, detail));
        }
        let geometry = cells.get_mut(geometry_column).map(std::mem::take).unwrap_or_default();
        out.spend(header.iter().map(|name| 16 + name.len()).sum())?;
        for (cell, _) in cells.iter_mut().zip(&has_decimal_commas).filter(|(_, has_them)| **has_them) {
            *cell = cell.replace(',', ".");
        }
        let filled = header.iter().zip(cells).filter(|(name, cell)| !name.is_empty() && !cell.is_empty());
        let fields: Value = filled.map(|(name, cell)| (name.clone(), value_of(cell))).collect();
        let shape = match wkt::kind(&geometry) {
            Some(_) => wkt::shape(&geometry, line, out)?,
            None if geometry.is_empty() => Err("it has no geometry".into()),
            // Spreadsheets gain rows of units, totals and notes.
            None => Err(format!("it has {} where its geometry belongs", quoted(&geometry))),
        };
        let outcome = match shape {
            Ok(shape) => skippable(Properties::parse(&fields.to_string(), Some(out.limits)))?.map(|properties| {
                Definition { shape, tags: feature::tags(&fields), properties, ..Definition::default() }
            }),
            Err(reason) => Err(reason),
        };
        let gives_way = outcome.is_ok() && wkt::is_points(&geometry);
        out.add(
            &feature::name(&fields).unwrap_or_default(),
            feature::key(&fields),
            Some(format!("line {line}")),
            outcome,
        )?;
        out.set_traits(Traits { gives_way, ..Traits::default() });
    }
    Ok(())
}

/// For each column, whether a comma in it is a decimal one. Spreadsheets save with semicolons where that is the custom.
/// Every row with a geometry must have a number there, or nothing, so that a column of text stays as it was written.
fn columns_with_decimal_commas(text: &str, layout: &Layout) -> Vec<bool> {
    if layout.delimiter != b';' {
        return Vec::new();
    }
    let is_number = |cell: &str| !cell.contains('.') && json_number(&cell.replace(',', ".")).is_some();
    let mut columns: Vec<bool> = layout.header.iter().map(|name| !feature::is_label(name)).collect();
    for (_, cells) in Rows::new(text, layout.delimiter).skip(layout.rows_above) {
        if cells.get(layout.geometry_column).is_some_and(|cell| wkt::kind(cell).is_some()) {
            for (has_numbers, cell) in columns.iter_mut().zip(&cells) {
                *has_numbers &= cell.is_empty() || is_number(cell);
            }
        }
    }
    columns
}

/// Codes that only look like numbers stay text: `007`, `12E4`, and those with more digits than a number keeps.
fn value_of(cell: String) -> Value {
    let is_code = !cell.contains(['.', '+', '-']) && cell.parse::<u64>().is_err();
    json_number(&cell).filter(|_| !is_code).unwrap_or(Value::String(cell))
}

/// Tries each delimiter. The right one leaves a whole geometry in a cell, and of those that do, gives the most columns.
fn layout(text: &str) -> Option<Layout> {
    let with = |delimiter: u8| {
        let mut above: Vec<Vec<String>> = Vec::new();
        for (_, cells) in Rows::new(text, delimiter).take(ROWS_TO_SEARCH) {
            let Some(geometry_column) = cells.iter().position(|cell| wkt::is_geometry(cell)) else {
                above.push(cells);
                continue;
            };
            // A title has fewer cells that are filled, and a row of data above this one has no geometry.
            let filled = |row: &Vec<String>| row.iter().filter(|cell| !cell.is_empty()).count();
            let names_column =
                |(_, row): &(usize, Vec<String>)| row.get(geometry_column).is_some_and(|it| !it.is_empty());
            let header = above.into_iter().enumerate().filter(names_column).max_by_key(|(_, row)| filled(row));
            let (rows_above, header) = header.map_or((0, Vec::new()), |(index, row)| (index + 1, row));
            return Some(Layout { delimiter, geometry_column, header, rows_above, columns: cells.len() });
        }
        None
    };
    DELIMITERS.into_iter().rev().filter_map(with).max_by_key(|layout| layout.columns)
}

/// Each row that is not blank, with its line. A row is cut off one cell past the limit on columns.
struct Rows<'a> {
    reader: Reader,
    rest: &'a [u8],
    line: usize,
}

impl<'a> Rows<'a> {
    fn new(text: &'a str, delimiter: u8) -> Self {
        Self { reader: ReaderBuilder::new().delimiter(delimiter).build(), rest: text.as_bytes(), line: 1 }
    }

    fn advance(&mut self, bytes: usize) {
        let (passed, rest) = self.rest.split_at(bytes);
        self.line += passed.iter().filter(|&&byte| byte == b'\n').count();
        self.rest = rest;
    }
}

impl Iterator for Rows<'_> {
    type Item = (usize, Vec<String>);

    fn next(&mut self) -> Option<Self::Item> {
        let blank_lines = self.rest.iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).filter(|&&it| it == b'\n');
        let line = self.line + blank_lines.count();
        let (mut cells, mut cell, mut buffer) = (Vec::new(), Vec::new(), [0; 256]);
        loop {
            let (result, read, written) = self.reader.read_field(self.rest, &mut buffer);
            self.advance(read);
            cell.extend_from_slice(&buffer[..written]);
            match result {
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::End => return None,
                ReadFieldResult::Field { record_end } => {
                    if cells.len() <= COLUMNS.max {
                        cells.push(String::from_utf8_lossy(&cell).trim().to_owned());
                    }
                    cell.clear();
                    if record_end {
                        return Some((line, cells));
                    }
                }
            }
        }
    }
}
