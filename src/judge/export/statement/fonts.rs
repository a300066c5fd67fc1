//! The shapes of characters, taken from the fonts that are installed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, bail};
use pdf_writer::Content;
use ttf_parser::{Face, OutlineBuilder};
use walkdir::WalkDir;

const SYSTEM_FOLDERS: [&str; 5] = [
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "C:\\Windows\\Fonts",
];
const HOME_FOLDERS: [&str; 3] = [".fonts", ".local/share/fonts", "Library/Fonts"];
/// Plain fonts with many characters, which are tried first.
const USUAL_FONTS: [&str; 7] = [
    "dejavusansmono.",
    "nanumgothic.",
    "notosanscjk-regular",
    "cour.",
    "malgun.",
    "menlo.",
    "applesdgothicneo.",
];
const CHARACTERS_NAMED: usize = 8;

/// Its size is 1,000 units.
pub(super) struct Glyph {
    pub(super) width: f32,
    /// The PDF commands that draw it.
    pub(super) drawing: Vec<u8>,
}

/// Fonts in the task's folder come first.
pub(super) fn glyphs(
    mut missing: BTreeSet<char>,
    task_folder: Option<&Path>,
) -> Result<BTreeMap<char, Glyph>> {
    let mut found = BTreeMap::new();
    let files = if missing.is_empty() {
        Vec::new()
    } else {
        font_files(task_folder)
    };
    for (path, only_upright) in [true, false]
        .into_iter()
        .flat_map(|upright| files.iter().map(move |path| (path, upright)))
    {
        if missing.is_empty() {
            break;
        }
        let bytes = fs::read(path).unwrap_or_default();
        let Ok(face) = Face::parse(&bytes, 0) else {
            continue;
        };
        if face.is_outline_embedding_allowed()
            && !(only_upright && (face.is_bold() || face.is_italic()))
        {
            missing.retain(|&symbol| {
                glyph(&face, symbol)
                    .map(|glyph| found.insert(symbol, glyph))
                    .is_none()
            });
        }
    }
    if !missing.is_empty() {
        let named = missing
            .iter()
            .take(CHARACTERS_NAMED)
            .map(|&symbol| format!("{symbol} (U+{:04X})", symbol as u32));
        bail!(
            "the statement's PDF needs a font that has {}. Put a .ttf or .otf file beside task.toml, or install one such \
             as Noto Sans CJK, or give a PDF of your own under [statements]",
            named.collect::<Vec<_>>().join(", ")
        );
    }
    Ok(found)
}

fn font_files(task_folder: Option<&Path>) -> Vec<PathBuf> {
    let fonts_in = |walk: WalkDir| {
        let is_font = |path: &PathBuf| {
            path.extension().is_some_and(|end| {
                ["ttf", "otf", "ttc"]
                    .iter()
                    .any(|font| end.eq_ignore_ascii_case(font))
            })
        };
        walk.sort_by_file_name()
            .into_iter()
            .flatten()
            .map(walkdir::DirEntry::into_path)
            .filter(is_font)
    };
    let at_home = env::home_dir()
        .into_iter()
        .flat_map(|home| HOME_FOLDERS.map(|folder| home.join(folder)));
    let mut installed: Vec<PathBuf> = at_home
        .chain(SYSTEM_FOLDERS.map(PathBuf::from))
        .map(WalkDir::new)
        .flat_map(fonts_in)
        .collect();
    installed.sort_by_key(|path| {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        USUAL_FONTS
            .iter()
            .position(|usual| name.starts_with(usual))
            .unwrap_or(USUAL_FONTS.len())
    });
    task_folder
        .map(|folder| WalkDir::new(folder).max_depth(2))
        .into_iter()
        .flat_map(fonts_in)
        .chain(installed)
        .collect()
}

fn glyph(face: &Face, symbol: char) -> Option<Glyph> {
    let id = face.glyph_index(symbol).filter(|id| id.0 != 0)?;
    let scale = 1000.0 / f32::from(face.units_per_em());
    let width = f32::from(face.glyph_hor_advance(id)?) * scale;
    let mut pen = Pen {
        content: Content::new(),
        at: (0.0, 0.0),
    };
    pen.content
        .start_color_glyph(width)
        .transform([scale, 0.0, 0.0, scale, 0.0, 0.0]);
    face.outline_glyph(id, &mut pen)?;
    pen.content.fill_nonzero();
    Some(Glyph {
        width,
        drawing: pen.content.finish().to_vec(),
    })
}

struct Pen {
    content: Content,
    at: (f32, f32),
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.content.move_to(x, y);
        self.at = (x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.content.line_to(x, y);
        self.at = (x, y);
    }

    /// PDF has only cubic curves.
    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let toward = |end: f32, control: f32| (end + 2.0 * control) / 3.0;
        self.curve_to(
            toward(self.at.0, x1),
            toward(self.at.1, y1),
            toward(x, x1),
            toward(y, y1),
            x,
            y,
        );
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.content.cubic_to(x1, y1, x2, y2, x, y);
        self.at = (x, y);
    }

    fn close(&mut self) {
        self.content.close_path();
    }
}
