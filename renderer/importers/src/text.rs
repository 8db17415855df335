//! From the bytes of a file to text.

use std::io::Read;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Obeys and drops a byte-order mark. Without one the bytes pass as they are.
pub(crate) fn without_bom<R: Read>(reader: R) -> impl Read {
    decoded(reader, None)
}

pub(crate) fn decoded<R: Read>(reader: R, declared: Option<&'static Encoding>) -> impl Read {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(declared).bom_override(true).utf8_passthru(true).strip_bom(true).build(reader)
}

/// Writes each byte that is not UTF-8 as `%E9`, so that names whose bytes differ stay different.
pub(crate) fn escaped(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(
            chunk.invalid().iter().map(|&byte| percent_encoding::percent_encode_byte(byte)),
        );
    }
    text
}
