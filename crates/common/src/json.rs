//! Lines of JSON, as the commands print them.

use std::io::{self, Write};

use serde::Serialize;

/// A value as one line of JSON, with a space after each of its own colons and commas.
pub fn json_line(value: &impl Serialize, line: &mut Vec<u8>) -> serde_json::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(
        line,
        Spaced { depth: 0 },
    ))
}

/// Lists and inner objects stay compact.
struct Spaced {
    depth: usize,
}

impl serde_json::ser::Formatter for Spaced {
    fn begin_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth += 1;
        writer.write_all(b"{")
    }

    fn end_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth -= 1;
        writer.write_all(b"}")
    }

    fn begin_object_key<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        first: bool,
    ) -> io::Result<()> {
        writer.write_all(if first {
            b""
        } else if self.depth == 1 {
            b", "
        } else {
            b","
        })
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(if self.depth == 1 { b": " } else { b":" })
    }
}
