//! A plain PDF of a statement, for a judge that takes nothing else. It names standard fonts, and embeds none.

use pdf_writer::types::{CidFontType, FontFlags, SystemInfo};
use pdf_writer::{Content, Name, Pdf, Rect, Ref, Str};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use unicode_width::UnicodeWidthStr;

/// An A4 page, in points.
const PAGE: Rect = Rect { x1: 0.0, y1: 0.0, x2: 595.0, y2: 842.0 };
const MARGIN: f32 = 56.0;
const FONT_SIZE: f32 = 10.0;
const LINE_HEIGHT: f32 = 14.0;
const LINES_PER_PAGE: usize = 52;
const COLUMNS: usize = 80;
/// ASCII is in Courier, and all else in the Korean font that PDF readers know by this name.
const FONTS: [&[u8]; 3] = [b"Courier", b"Courier-Bold", b"HYSMyeongJo-Medium"];

pub(super) fn from_markdown(markdown: &str) -> Vec<u8> {
    let (mut pdf, lines) = (Pdf::new(), lines(markdown));
    let [catalog, tree, plain, bold, wide, glyphs, descriptor] = [1, 2, 3, 4, 5, 6, 7].map(Ref::new);
    pdf.catalog(catalog).pages(tree);
    for (id, font) in [plain, bold].into_iter().zip(FONTS) {
        pdf.type1_font(id).base_font(Name(font)).encoding_predefined(Name(b"WinAnsiEncoding"));
    }
    let korean = Name(FONTS[2]);
    pdf.type0_font(wide).base_font(korean).encoding_predefined(Name(b"UniKS-UTF16-H")).descendant_font(glyphs);
    let system = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Korea1"), supplement: 1 };
    pdf.cid_font(glyphs).subtype(CidFontType::Type0).base_font(korean).system_info(system).font_descriptor(descriptor);
    pdf.font_descriptor(descriptor)
        .name(korean)
        .flags(FontFlags::SYMBOLIC)
        .bbox(Rect::new(0.0, -150.0, 1000.0, 880.0))
        .italic_angle(0.0)
        .ascent(880.0)
        .descent(-120.0)
        .cap_height(880.0)
        .stem_v(60.0);

    let mut pages = Vec::new();
    for (number, lines) in (descriptor.get() + 1..).step_by(2).zip(lines.chunks(LINES_PER_PAGE)) {
        let (id, contents) = (Ref::new(number), Ref::new(number + 1));
        let mut page = pdf.page(id);
        page.parent(tree)
            .media_box(PAGE)
            .contents(contents)
            .resources()
            .fonts()
            .pairs(FONTS.map(Name).into_iter().zip([plain, bold, wide]));
        drop(page);
        pdf.stream(contents, &page_text(lines));
        pages.push(id);
    }
    pdf.pages(tree).count(pages.len() as i32).kids(pages);
    pdf.finish()
}

fn page_text(lines: &[(String, bool)]) -> Vec<u8> {
    let mut content = Content::new();
    content.begin_text().set_leading(LINE_HEIGHT).next_line(MARGIN, PAGE.y2 - MARGIN);
    for (line, is_heading) in lines {
        for run in line.chars().collect::<Vec<_>>().chunk_by(|one, next| one.is_ascii() == next.is_ascii()) {
            let text: String = run.iter().collect();
            let (font, bytes) = if text.is_ascii() {
                (usize::from(*is_heading), text.into_bytes())
            } else {
                (2, text.encode_utf16().flat_map(u16::to_be_bytes).collect())
            };
            content.set_font(Name(FONTS[font]), FONT_SIZE).show(Str(&bytes));
        }
        content.next_line_using_leading();
    }
    content.end_text();
    content.finish().to_vec()
}

/// The text, wrapped, and whether each line is a heading.
fn lines(markdown: &str) -> Vec<(String, bool)> {
    let (mut lines, mut block) = (Vec::new(), String::new());
    for event in Parser::new(markdown) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => block += &text,
            Event::SoftBreak => block.push(' '),
            Event::HardBreak => block.push('\n'),
            Event::Start(Tag::Item) => block += "* ",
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
                lines.extend((end != TagEnd::Item).then(Default::default));
            }
            _ => {}
        }
    }
    lines
}

fn wrapped(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.width() + word.width() < COLUMNS) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.into()),
        }
    }
    lines
}
