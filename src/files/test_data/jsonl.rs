//! Reading back what `generate --format jsonl` prints.

use std::io::{BufRead, BufReader, Read};

use anyhow::{Context, Result, ensure};

use super::TestFile;

/// Far more than the line of the largest puzzle.
const LONGEST_LINE: u64 = 32 << 20;

#[derive(serde::Deserialize)]
struct Line {
    input: String,
    answer: Option<String>,
}

/// Gives `take` each test, named by its file and line.
pub(crate) fn read(
    source: impl Read,
    name: &str,
    mut take: impl FnMut(TestFile) -> Result<()>,
) -> Result<()> {
    let mut source = BufReader::new(source);
    let mut text = Vec::new();
    let mut has_test = false;
    for number in 1.. {
        text.clear();
        if source
            .by_ref()
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut text)
            .with_context(|| format!("cannot read {name}"))?
            == 0
        {
            break;
        }
        let name = format!("{name}:{number}");
        let text = text
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&text)
            .trim_ascii();
        if !text.is_empty() {
            let line: Line = serde_json::from_slice(text)
                .with_context(|| format!("{name}: expected a line of JSON with an `input`"))?;
            take(TestFile {
                name,
                input: line.input.into(),
                answer: line.answer.map(Into::into),
            })?;
            has_test = true;
        }
    }
    ensure!(has_test, "{name} holds no test");
    Ok(())
}
