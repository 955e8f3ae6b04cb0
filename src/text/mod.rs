//! Reading RON as people type and save it, with errors that name the line.

mod lenient;

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use lenient::Lenient;
use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::{Deserialize, Serialize};

/// A fault in a text, and where it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) struct Fault {
    pub line: Option<usize>,
    pub cause: String,
}

impl Fault {
    pub(crate) fn new(line: Option<usize>, cause: impl ToString) -> Self {
        Self { line, cause: cause.to_string() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

/// Turns a file's bytes into text. They are UTF-8, unless a byte order mark says that they are UTF-16.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Fault> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        let line = line_after(text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().as_bytes());
        return Err(Fault::new(Some(line), "this is not UTF-8 text, or it is cut short; save the file as UTF-8"));
    }
    if text.trim().is_empty() {
        return Err(Fault::new(None, "the file is empty"));
    }
    Ok(text)
}

fn line_after(before: &[u8]) -> usize {
    1 + before.iter().filter(|&&byte| byte == b'\n').count()
}

/// A name in the form in which names are compared: in lower case, and without spaces around it.
pub(crate) fn folded(name: &str) -> String {
    name.trim().to_lowercase()
}

/// Somebody else's text as it may be shown or logged: at most `most` characters, on one line, and without the controls
/// that would steer a terminal or turn the text around it backwards.
pub(crate) fn printable(text: &str, most: usize) -> String {
    let is_a_control = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().take(most).map(|c| if is_a_control(c) { ' ' } else { c }).collect::<String>().trim().to_owned()
}

/// A count with its noun, such as "1 block" or "12,000 blocks".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    let mut digits = count.to_string();
    (1..digits.len()).rev().skip(2).step_by(3).for_each(|place| digits.insert(place, ','));
    format!("{digits} {noun}{}", if count == 1 { "" } else { "s" })
}

fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// Parses RON in which an optional value needs no `Some(...)`, with the spellings that [`lenient`] allows.
pub(crate) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Fault> {
    options().from_str_seed(text, Lenient(PhantomData)).map_err(|error| {
        let cause = match error.code {
            ron::Error::Eof => "the file ends too early; is a closing bracket missing?".to_owned(),
            ron::Error::ExceededRecursionLimit => "brackets are nested too deeply".to_owned(),
            _ if text.contains('\0') => "it has zero bytes in it; save the file as UTF-8".to_owned(),
            code @ (ron::Error::NoSuchStructField { .. }
            | ron::Error::MissingStructField { .. }
            | ron::Error::Message(_)) => code.to_string(),
            code => {
                // The parser does not name the field, so show what led up to the fault.
                let line = text.lines().nth(error.span.end.line.saturating_sub(1)).unwrap_or_default();
                let end = error.span.end.col + 3;
                let near: String =
                    line.chars().take(end).skip(end.saturating_sub(28)).filter(|c| !c.is_control()).collect();
                let cause = match code {
                    ron::Error::ExpectedString
                    | ron::Error::ExpectedChar
                    | ron::Error::UnexpectedChar('#' | '“' | '”' | '„' | '‘') => {
                        "text must be in straight double quotes, as in \"cube\" or \"#c8553d\"".to_owned()
                    }
                    ron::Error::ExpectedStructLike | ron::Error::ExpectedNamedStructLike(_) if near.contains('{') => {
                        "this is RON and not JSON, so write round brackets and bare names, as in (version: 1)"
                            .to_owned()
                    }
                    code => code.to_string(),
                };
                format!("{cause}, near `{}`", near.trim())
            }
        };
        Fault::new(Some(error.span.end.line), cause)
    })
}

/// Parses a file with a `version` field, which `version_of` reads from the result.
///
/// A newer file is reported as newer, even where the parser trips first on a field unknown to us.
pub(crate) fn parse_versioned<'a, T: Deserialize<'a>>(
    text: &'a str,
    newest: u32,
    version_of: impl Fn(&T) -> u32,
) -> Result<T, Fault> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }

    let parsed = parse(text);
    let version = match &parsed {
        Ok(file) => Some(version_of(file)),
        Err(_) => parse::<Versioned>(text).ok().map(|file| file.version),
    };
    match version {
        Some(0) => Err(Fault::new(None, "there is no version 0; the first version is 1")),
        Some(version) if version > newest => Err(Fault::new(
            None,
            format!("this file is version {version}, from a newer Blockyard; this one reads up to version {newest}"),
        )),
        _ => parsed,
    }
}

/// Where a value is, given that it was parsed from `text`.
pub(crate) fn span_of(text: &str, value: &RawValue) -> Range<usize> {
    let own = value.trim().get_ron();
    let start = own.as_ptr().addr() - text.as_ptr().addr();
    start..start + own.len()
}

/// The line on which a value starts, given that it was parsed from `text`.
pub(crate) fn line_of(text: &str, value: &RawValue) -> Option<usize> {
    text.as_bytes().get(..span_of(text, value).start).map(line_after)
}

/// The first line from `start` on that contains `words`, ignoring spaces and comments.
pub(crate) fn line_with(text: &str, start: usize, words: &str) -> Option<usize> {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let code = |line: &str| squeezed(line.split("//").next().unwrap_or(line));
    (1..)
        .zip(text.lines())
        .skip(start - 1)
        .find(|(_, line)| code(line).contains(&squeezed(words)))
        .map(|(number, _)| number)
}

/// Writes a value as RON that [`parse`] reads back, one item a line down to `depth`.
pub(crate) fn write<T: Serialize>(value: &T, depth: usize) -> Result<String, ron::Error> {
    options().to_string_pretty(value, ron::ser::PrettyConfig::new().depth_limit(depth).new_line("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let text = "(name: \"Gärtchen 🏡\")";
        let marked = format!("\u{feff}{text}");
        let little: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<_> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), marked.as_bytes(), &little, &big] {
            assert_eq!(decode(bytes).unwrap(), text);
        }
    }

    #[test]
    fn utf_16_without_a_byte_order_mark_is_refused_with_advice() {
        for text in ["(1, 2)", "(\"Gärtchen\", 2)"] {
            for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
                let bytes: Vec<_> = text.encode_utf16().flat_map(to_bytes).collect();
                let fault = decode(&bytes).and_then(|text| parse::<ron::Value>(&text)).unwrap_err();
                assert!(fault.cause.contains("save the file as UTF-8"), "{fault}");
            }
        }
    }

    #[test]
    fn a_legacy_encoding_is_refused_with_its_line() {
        assert_eq!(decode(b"(\nname: \"G\xe4rtchen\")").unwrap_err().line, Some(2));
    }

    #[test]
    fn deep_nesting_is_an_error_and_not_a_stack_overflow() {
        let fault = parse::<ron::Value>(&"[".repeat(100_000)).unwrap_err();
        assert!(fault.cause.contains("nested too deeply"), "{fault}");
    }
}
