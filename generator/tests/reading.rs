//! Reading inputs as people bring them, and exactly as judges need them.

use pipefuzz_generator::{Generator, Grid, Options, read_exact, validate};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const CLEAN: &str = "2 4\n..14\nM-.Z\n";

#[test]
fn each_blemish_is_forgiven_by_one_reader_and_named_by_the_other() {
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{CLEAN}")
            .encode_utf16()
            .flat_map(to_bytes)
            .collect()
    };
    let variants: [(Vec<u8>, &str); 16] = [
        (
            CLEAN.replace('M', "M\u{200b}").into(),
            "line 3, column 2: a zero-width space",
        ),
        (
            CLEAN.replace('\n', "\r\n").into(),
            "line 1, column 4: a CRLF line end",
        ),
        (
            CLEAN.replace('\n', "\r").into(),
            "line 1, column 4: a carriage return",
        ),
        (
            format!("\u{feff}{CLEAN}").into(),
            "line 1, column 1: a byte-order mark",
        ),
        (utf16(u16::to_le_bytes), "line 1, column 1: UTF-16"),
        (utf16(u16::to_be_bytes), "line 1, column 1: UTF-16"),
        (CLEAN.replace(' ', "\t").into(), "line 1, column 2: a tab"),
        (
            CLEAN.replace(' ', "\u{a0}").into(),
            "line 1, column 2: a no-break space",
        ),
        (
            b"2\xa04\n..14\nM-.Z\n".into(),
            "line 1, column 2: a no-break space",
        ),
        (
            CLEAN.replace(' ', "  ").into(),
            "line 1, column 3: an extra space",
        ),
        (
            CLEAN.replace('M', "  M").into(),
            "line 3, column 1: indentation",
        ),
        (
            CLEAN.replace("14", "14 ").into(),
            "line 2, column 5: a trailing space",
        ),
        (
            format!("{CLEAN}\n").into(),
            "line 4, column 1: a blank line",
        ),
        (
            CLEAN.trim_end().into(),
            "line 3, column 5: a last line with no final newline",
        ),
        (
            CLEAN.to_lowercase().into(),
            "line 3, column 1: a lower-case m",
        ),
        (
            format!("0{CLEAN}").into(),
            "line 1, column 1: a leading zero",
        ),
    ];
    for (bytes, cause) in variants {
        assert_eq!(Grid::read(&bytes).unwrap().to_string(), CLEAN, "{cause}");
        let message = read_exact(&bytes, 25).unwrap_err().to_string();
        assert!(message.starts_with(cause), "{message}");
    }
}

#[test]
fn anything_else_is_refused_with_its_line_and_column() {
    let refusals: [(&[u8], &str); 11] = [
        (
            "1 5\nM–.-Z\n".as_bytes(),
            "line 2, column 2: unexpected character '–' (U+2013, an en dash",
        ),
        (
            b"1 5\nM\x96.-Z\n",
            "line 2, column 2: byte 0x96 is not UTF-8",
        ),
        (b"", "line 1, column 1: the input is empty"),
        (b"1\nM-.-Z\n", "line 1, column 2: the header ends early"),
        (
            b"1,5\nM-.-Z\n",
            "line 1, column 2: unexpected character ','",
        ),
        (
            b"5 99999999999999999999999\n",
            "line 1, column 3: the number of columns must be from 1 to 2000",
        ),
        (
            b"2001 5\n",
            "line 1, column 1: the number of rows must be from 1 to 2000",
        ),
        (
            b"1 5\nM-.--Z\n",
            "line 2, column 6: this row has 6 cells, and the header says 5",
        ),
        (
            b"2 5\nM-.-Z\n",
            "line 3, column 1: the input ends after 1 of 2 rows",
        ),
        (
            b"1 5\nM-.-Z\n1 3 -\n",
            "line 3, column 1: unexpected character '1' (U+0031) after the last row",
        ),
        (b"1 5\nM-.--\n", "line 2, column 5: the grid has no Z"),
    ];
    for (bytes, cause) in refusals {
        let message = Grid::read(bytes).unwrap_err().to_string();
        assert!(message.starts_with(cause), "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_stray_byte_is_refused_at_its_own_line_and_column(case: u64, at: prop::sample::Index, stray in "[!#-*:-L]|\\x00|é") {
        let mut text = Generator::new(Options::new(4).rows(1..=12).cols(1..=12)).unwrap().case(case).grid().to_string();
        let at = at.index(text.len());
let line = text[..at].matches('\n').count() + 1;
let column = at - text[..at].rfind('\n').map_or(0, |end| end + 1) + 1;
        text.insert_str(at, &stray);
        let message = Grid::read(text.as_bytes()).unwrap_err().to_string();
        prop_assert!(message.starts_with(&format!("line {line}, column {column}: unexpected")), "{}", message);
    }

    #[test]
    fn arbitrary_bytes_are_read_or_refused_with_a_place(bytes in prop::collection::vec(any::<u8>(), 0..40)) {
        if let Err(error) = Grid::read(&bytes) {
            let message = error.to_string();
            let (line, column) = message.split_once(':').unwrap().0["line ".len()..].split_once(", column ").unwrap();
            let lines: Vec<&[u8]> = bytes.split(|byte| b"\r\n".contains(byte)).collect();
            prop_assert!((1..=lines.len() + 1).contains(&line.parse().unwrap()), "{}", message);
            prop_assert!((1..=bytes.len() + 1).contains(&column.parse().unwrap()), "{}", message);
        }
    }

    #[test]
    fn the_exact_reader_takes_only_what_the_writer_writes(
        case: u64,
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(b" \t\r\n0123459.+-|MZm\0\xa0\xff".to_vec()), 0..3), 0..4),
    ) {
        let mut bytes = Generator::new(Options::new(4).rows(1..=4).cols(1..=5)).unwrap().case(case).grid().to_string().into_bytes();
        for (index, byte, kind) in edits {
            let at = index.index(bytes.len());
            bytes.splice(at..at + usize::from(kind > 0), (kind < 2).then_some(byte));
        }
        let lenient = Grid::read(&bytes).ok();
        prop_assert_eq!(read_exact(&bytes, 2000).ok(), lenient.clone().filter(|grid| grid.to_string().as_bytes() == bytes));
        if let Some(Err(flaw)) = lenient.clone().map(validate) {
            prop_assert!(lenient.unwrap().cell(flaw.place().0, flaw.place().1).is_some());
        }
    }
}
