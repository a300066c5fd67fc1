//! Writing the parts of a data set.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;

use super::split::{Mix, Sketch, deal};
use super::{CaseSelection, StreamFormat};

/// Writes `NAME.jsonl` for each share, and returns each part's name and mix.
pub(crate) fn write_parts(
    selection: &CaseSelection,
    shares: &[u64],
    folder: &Path,
) -> Result<Vec<(&'static str, Mix)>> {
    let mut sketches = Vec::new();
    selection.produce(
        |_, made, batch| {
            batch.push(Sketch::of(made));
            Ok(())
        },
        |batch| {
            sketches.extend_from_slice(batch);
            Ok(())
        },
    )?;
    let (parts, mixes) = deal(&sketches, shares)?;
    drop(sketches);

    let names: &[&str] = if shares.len() == 2 {
        &["train", "test"]
    } else {
        &["train", "validation", "test"]
    };
    let mut files = Vec::new();
    for name in names {
        files.push(BufWriter::with_capacity(
            1 << 18,
            File::create(folder.join(format!("{name}.jsonl")))?,
        ));
    }
    let mut written = 0;
    selection.write_stream(StreamFormat::Jsonl { has_details: true }, |text| {
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            files[usize::from(parts[written])].write_all(line)?;
            written += 1;
        }
        Ok(())
    })?;
    for file in &mut files {
        file.flush()?;
    }
    Ok(names.iter().copied().zip(mixes).collect())
}
