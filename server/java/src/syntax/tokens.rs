//! The lexer. A string or a comment that is never closed hides nothing beyond its line.

use devirt_model::{Span, literal_end_by_other_reading, may_move_quote};
use memchr::{memchr2, memchr3, memmem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    /// A keyword that only a declaration can start with.
    Modifier,
    /// `class`, `interface` or `enum`.
    ClassKeyword,
    New,
    /// Any other reserved word.
    Keyword,
    /// A number or a character.
    Literal,
    Text,
    Arrow,
    DoubleColon,
    Mark(u8),
    /// A lone quote or a brace too many.
    Stray,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub starts_line: bool,
    pub span: Span,
    /// For an opening bracket that is closed, the index of its closer; the reverse for that. Else its own index.
    pub partner: u32,
}

pub struct Tokens<'a> {
    pub text: &'a str,
    pub list: Vec<Token>,
    /// Text that was taken for a string or a comment, but may be code behind a half-typed one.
    pub hidden: Vec<Span>,
    pub has_stray_closer: bool,
}

/// What to make of a comment in which another starts a line: `/* half typed` ... `/** The next member. */`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NestedComments {
    AsTheCompilerDoes,
    EndWithTheirLine,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, nested_comments: NestedComments) -> Self {
        let list = Vec::with_capacity(text.len().min(4096) / 8 + text.len() / 8);
        let mut tokens = Self { text, list, hidden: Vec::new(), has_stray_closer: false };
        let bytes = text.as_bytes();
        let last_comment_end = memmem::rfind(bytes, b"*/").unwrap_or(0);
        let mut at = if text.starts_with('\u{feff}') { 3 } else { 0 };
        let (mut starts_line, mut line_start) = (true, 0);
        while let Some(&byte) = bytes.get(at) {
            let start = at;
            at += 1;
            let kind = match (byte, bytes.get(at).copied().unwrap_or(0)) {
                (b' ' | b'\t' | 0x0c | 0x1a, _) => continue,
                (b'\n' | b'\r', _) => {
                    (starts_line, line_start) = (true, at);
                    continue;
                }
                (b'/', b'/') => {
                    at = line_end(bytes, at);
                    continue;
                }
                (b'/', b'*') => {
                    at = tokens.comment_end(start, last_comment_end, nested_comments);
                    continue;
                }
                (b'"' | b'\'', _) => match quoted_end(bytes, start) {
                    Some(end) => {
                        at = end;
                        if byte == b'"' { TokenKind::Text } else { TokenKind::Literal }
                    }
                    None => {
                        if tokens.hidden.last().is_none_or(|last| (last.end as usize) < start) {
                            tokens.hidden.push((line_start..line_end(bytes, at)).into());
                        }
                        TokenKind::Stray
                    }
                },
                (b'-', b'>') | (b':', b':') => {
                    at += 1;
                    if byte == b'-' { TokenKind::Arrow } else { TokenKind::DoubleColon }
                }
                _ if IS_WORD_BYTE[byte as usize] => {
                    at += bytes[at..].iter().take_while(|&&byte| IS_WORD_BYTE[byte as usize]).count();
                    if byte.is_ascii_digit() { TokenKind::Literal } else { kind_of_word(&bytes[start..at]) }
                }
                _ => TokenKind::Mark(byte),
            };
            let partner = tokens.list.len() as u32;
            tokens.list.push(Token { kind, starts_line, span: (start..at).into(), partner });
            starts_line = false;
        }
        tokens
    }

    fn comment_end(&mut self, start: usize, last_comment_end: usize, nested_comments: NestedComments) -> usize {
        let bytes = self.text.as_bytes();
        if last_comment_end < start + 2 {
            return self.unclosed_comment_end(start);
        }
        let mut nested = None;
        for slash in memchr::memchr_iter(b'/', &bytes[start + 3..]).map(|slash| start + 3 + slash) {
            if bytes[slash - 1] == b'*' {
                // An empty one, `/***/`, is how code is commented out on purpose.
                let may_be_code = |&nested: &usize| {
                    self.text[nested..slash].contains(char::is_alphanumeric)
                        && self.text[start..nested].lines().any(may_open_block)
                };
                self.hidden.extend(nested.filter(may_be_code).map(|nested| Span::from(start..nested)));
                return slash + 1;
            }
            let before = || bytes[..slash].iter().rfind(|byte| !matches!(byte, b' ' | b'\t'));
            if bytes.get(slash + 1) == Some(&b'*') && matches!(before(), Some(b'\n' | b'\r')) {
                if nested_comments == NestedComments::EndWithTheirLine {
                    return self.unclosed_comment_end(start);
                }
                nested = Some(slash);
            }
        }
        bytes.len()
    }

    /// It has its own line, and those after it that start with a star.
    fn unclosed_comment_end(&mut self, start: usize) -> usize {
        let mut end = line_end(self.text.as_bytes(), start);
        self.hidden.extend((!is_prose(&self.text[start..end])).then_some(Span::from(start..end)));
        while self.text[end..].trim_start().starts_with('*') {
            end = line_end(self.text.as_bytes(), self.text.len() - self.text[end..].trim_start().len());
        }
        end
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// `End` outside the list, also for an index that has wrapped below zero.
    pub fn kind(&self, index: usize) -> TokenKind {
        self.list.get(index).map_or(TokenKind::End, |token| token.kind)
    }

    pub fn is(&self, index: usize, mark: u8) -> bool {
        self.kind(index) == TokenKind::Mark(mark)
    }

    pub fn spelling(&self, index: usize) -> &'a str {
        self.list.get(index).map_or("", |token| &self.text[token.span.range()])
    }

    pub fn partner(&self, index: usize) -> usize {
        self.list.get(index).map_or(index, |token| token.partner as usize)
    }

    /// The index past a token, or past the whole group that it opens.
    pub fn skip(&self, index: usize) -> usize {
        self.partner(index).max(index) + 1
    }

    /// The index past `a.b.C`.
    pub fn skip_qualified_name(&self, mut index: usize) -> usize {
        while self.is(index + 1, b'.') && self.kind(index + 2) == TokenKind::Word {
            index += 2;
        }
        index + 1
    }

    /// The index past `@a.B(...)`.
    pub fn skip_annotation(&self, index: usize) -> usize {
        let end = self.skip_qualified_name(index + 1);
        if self.is(end, b'(') { self.skip(end) } else { end }
    }

    pub fn words(&self, range: std::ops::Range<usize>) -> impl Iterator<Item = &'a str> {
        range.filter(|&index| self.kind(index) == TokenKind::Word).map(|index| self.spelling(index))
    }
}

static IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = (byte as u8).is_ascii_alphanumeric() || matches!(byte as u8, b'_' | b'$' | 0x80..);
        byte += 1;
    }
    table
};

fn kind_of_word(word: &[u8]) -> TokenKind {
    match word {
        b"class" | b"interface" | b"enum" => TokenKind::ClassKeyword,
        b"new" => TokenKind::New,
        b"public" | b"protected" | b"private" | b"static" | b"abstract" | b"native" | b"transient" | b"volatile" => {
            TokenKind::Modifier
        }
        b"assert" | b"boolean" | b"break" | b"byte" | b"case" | b"catch" | b"char" | b"continue" | b"default"
        | b"do" | b"double" | b"else" | b"extends" | b"false" | b"final" | b"finally" | b"float" | b"for" | b"if"
        | b"implements" | b"import" | b"instanceof" | b"int" | b"long" | b"null" | b"package" | b"return"
        | b"short" | b"strictfp" | b"super" | b"switch" | b"synchronized" | b"this" | b"throw" | b"throws"
        | b"true" | b"try" | b"void" | b"while" => TokenKind::Keyword,
        _ => TokenKind::Word,
    }
}

/// Where a word stands in a text on its own, in code or not.
pub fn whole_words<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_boundary = |at: usize| text.as_bytes().get(at).is_none_or(|&byte| !IS_WORD_BYTE[byte as usize]);
    memmem::find_iter(text.as_bytes(), word)
        .filter(move |&at| is_boundary(at.wrapping_sub(1)) && is_boundary(at + word.len()))
}

/// Whether a line of a comment is marked as such, and so is no code that a half-typed opener has swallowed.
fn is_prose(line: &str) -> bool {
    line.trim_start().starts_with('*') || line.starts_with("/** ")
}

fn may_open_block(line: &str) -> bool {
    !is_prose(line) && line.contains('{')
}

fn line_end(bytes: &[u8], from: usize) -> usize {
    memchr2(b'\n', b'\r', &bytes[from..]).map_or(bytes.len(), |length| from + length)
}

/// The end of the string, text block or character that starts at `start`, if it is closed.
fn quoted_end(bytes: &[u8], start: usize) -> Option<usize> {
    let is_block = bytes[start..].starts_with(b"\"\"\"");
    let closer = &bytes[start..start + if is_block { 3 } else { 1 }];
    let (mut at, mut is_settled) = (start + closer.len(), is_block);
    loop {
        at += memchr3(closer[0], b'\\', b'\n', bytes.get(at..)?)?;
        match bytes[at] {
            b'\\' if !is_settled && may_move_quote(bytes, at) => match literal_end_by_other_reading(bytes, start) {
                Some(end) => return Some(end),
                None => is_settled = true,
            },
            b'\\' => at += 2,
            b'\n' if !is_block => return None,
            _ if bytes[at..].starts_with(closer) => return Some(at + closer.len()),
            _ => at += 1,
        }
    }
}
