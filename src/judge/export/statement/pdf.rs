//! A plain PDF of a statement, for a judge that takes nothing else. ASCII is in Courier, and all else is embedded.

use std::path::Path;

use anyhow::Result;
use pdf_writer::types::{SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Name, Pdf, Rect, Ref, Str};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::fonts::{self, Glyph};
use super::with_addresses;

/// An A4 page, in points.
const PAGE: Rect = Rect {
    x1: 0.0,
    y1: 0.0,
    x2: 595.0,
    y2: 842.0,
};
const MARGIN: f32 = 56.0;
const FONT_SIZE: f32 = 10.0;
const LINE_HEIGHT: f32 = 14.0;
const LINES_PER_PAGE: usize = 52;
const COLUMNS: usize = 80;
/// Every PDF reader has these. They are fonts 0 and 1, and the embedded ones follow.
const STANDARD_FONTS: [&[u8]; 2] = [b"Courier", b"Courier-Bold"];
/// A character is one byte in its font.
const GLYPHS_PER_FONT: usize = 256;

pub(super) fn from_markdown(markdown: &str, task_folder: Option<&Path>) -> Result<Vec<u8>> {
    let mut pdf = Pdf::new();
    let lines = lines(markdown);
    let mut next = Ref::new(1);
    let others = lines
        .iter()
        .flat_map(|(line, _)| line.chars())
        .filter(|symbol| !symbol.is_ascii());
    let glyphs: Vec<(char, Glyph)> = fonts::glyphs(others.collect(), task_folder)?
        .into_iter()
        .collect();
    let catalog = next.bump();
    let tree = next.bump();
    let mut fonts = Vec::new();
    pdf.catalog(catalog).pages(tree);
    for font in STANDARD_FONTS {
        let id = next.bump();
        pdf.type1_font(id)
            .base_font(Name(font))
            .encoding_predefined(Name(b"WinAnsiEncoding"));
        fonts.push(id);
    }
    fonts.extend(
        glyphs
            .chunks(GLYPHS_PER_FONT)
            .map(|glyphs| embed(&mut pdf, &mut next, glyphs)),
    );
    let names: Vec<String> = (0..fonts.len())
        .map(|number| format!("F{number}"))
        .collect();

    let mut pages = Vec::new();
    for lines in lines.chunks(LINES_PER_PAGE) {
        let id = next.bump();
        let contents = next.bump();
        let mut text = Content::new();
        let mut page = pdf.page(id);
        page.parent(tree).media_box(PAGE).contents(contents);
        page.resources()
            .fonts()
            .pairs(names.iter().map(|name| Name(name.as_bytes())).zip(&fonts));
        drop(page);
        text.begin_text()
            .set_leading(LINE_HEIGHT)
            .next_line(MARGIN, PAGE.y2 - MARGIN);
        for (line, is_heading) in lines {
            let font_and_code =
                |symbol: char| match glyphs.binary_search_by_key(&symbol, |&(known, _)| known) {
                    Ok(at) => (
                        STANDARD_FONTS.len() + at / GLYPHS_PER_FONT,
                        (at % GLYPHS_PER_FONT) as u8,
                    ),
                    Err(_) => (usize::from(*is_heading), symbol as u8),
                };
            for run in line
                .chars()
                .map(font_and_code)
                .collect::<Vec<_>>()
                .chunk_by(|one, next| one.0 == next.0)
            {
                let codes: Vec<u8> = run.iter().map(|&(_, code)| code).collect();
                text.set_font(Name(names[run[0].0].as_bytes()), FONT_SIZE)
                    .show(Str(&codes));
            }
            text.next_line_using_leading();
        }
        text.end_text();
        pdf.stream(contents, &text.finish());
        pages.push(id);
    }
    pdf.pages(tree).count(pages.len() as i32).kids(pages);
    Ok(pdf.finish())
}

/// A font of type 3 holds its own drawings, so it can be made from any kind of font file.
fn embed(pdf: &mut Pdf, next: &mut Ref, glyphs: &[(char, Glyph)]) -> Ref {
    let id = next.bump();
    let meanings = next.bump();
    let mut map = UnicodeCmap::<u8>::new(
        Name(b"Own"),
        SystemInfo {
            registry: Str(b"Adobe"),
            ordering: Str(b"UCS"),
            supplement: 0,
        },
    );
    let mut drawings = Vec::new();
    for (code, (symbol, glyph)) in (0..=u8::MAX).zip(glyphs) {
        let drawing = next.bump();
        pdf.stream(drawing, &glyph.drawing);
        map.pair(code, *symbol);
        drawings.push((format!("u{:04X}", *symbol as u32), drawing));
    }
    pdf.cmap(meanings, &map.finish());
    let mut font = pdf.type3_font(id);
    let names = || drawings.iter().map(|(name, _)| Name(name.as_bytes()));
    font.bbox(Rect::new(0.0, 0.0, 0.0, 0.0))
        .matrix([0.001, 0.0, 0.0, 0.001, 0.0, 0.0])
        .to_unicode(meanings);
    font.first_char(0)
        .last_char((glyphs.len() - 1) as u8)
        .widths(glyphs.iter().map(|(_, glyph)| glyph.width));
    font.char_procs()
        .pairs(names().zip(drawings.iter().map(|&(_, drawing)| drawing)));
    font.encoding_custom().differences().consecutive(0, names());
    id
}

/// The text, wrapped, and whether each line is a heading.
fn lines(markdown: &str) -> Vec<(String, bool)> {
    let mut lines = Vec::new();
    let mut block = String::new();
    let mut numbers = Vec::<Option<u64>>::new();
    for event in with_addresses(Parser::new(markdown)) {
        match event {
            Event::Start(Tag::List(first)) => {
                numbers.push(first);
                if !block.is_empty() {
                    block.push('\n');
                }
            }
            Event::End(TagEnd::List(_)) => drop(numbers.pop()),
            _ => {}
        }
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                block += &text
            }
            Event::SoftBreak => block.push(' '),
            Event::HardBreak => block.push('\n'),
            Event::Start(Tag::Item) => match numbers.last_mut() {
                Some(Some(number)) => {
                    block += &format!("{}. ", std::mem::replace(number, *number + 1))
                }
                _ => block += "* ",
            },
            Event::End(
                end @ (TagEnd::Paragraph
                | TagEnd::Heading(_)
                | TagEnd::CodeBlock
                | TagEnd::HtmlBlock
                | TagEnd::Item
                | TagEnd::List(_)),
            ) => {
                lines.extend(
                    std::mem::take(&mut block)
                        .lines()
                        .flat_map(wrapped)
                        .map(|line| (line, matches!(end, TagEnd::Heading(_)))),
                );
                if end != TagEnd::Item {
                    lines.push(Default::default());
                }
            }
            _ => {}
        }
    }
    lines
}

/// A word that is wider than the page, such as a sentence in Chinese, is broken too.
fn wrapped(text: &str) -> Vec<String> {
    let is_unseen = |symbol: char| {
        [
            '\u{ad}', '\u{200b}', '\u{200c}', '\u{200d}', '\u{fe0f}', '\u{feff}',
        ]
        .contains(&symbol)
    };
    let text = text.replace(is_unseen, "");
    let mut lines = Vec::<String>::new();
    for word in text.split(|symbol: char| symbol.is_whitespace() || symbol.is_control()) {
        if let Some(line) = lines
            .last_mut()
            .filter(|line| line.width() + word.width() < COLUMNS)
        {
            *line += &format!(" {word}");
            continue;
        }
        let mut line = String::new();
        for symbol in word.chars() {
            if line.width() + symbol.width().unwrap_or(1) > COLUMNS {
                lines.push(std::mem::take(&mut line));
            }
            line.push(symbol);
        }
        lines.push(line);
    }
    lines
}
