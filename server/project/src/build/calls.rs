//! The calls and assignments of a script that looks like Python: Meson's and Bazel's.

use devirt_model::is_identifier_char;

/// `name(...)`, or `name = ...` as a call with no keywords.
pub struct Statement<'a> {
    pub name: &'a str,
    pub is_assignment: bool,
    /// Each string, and each variable as `${name}`, with the keyword that it is given under, or `""`.
    words: Vec<(&'a str, String)>,
}

impl Statement<'_> {
    pub fn words_of(&self, keyword: &str) -> Vec<String> {
        self.words.iter().filter(|(under, _)| *under == keyword).map(|(_, word)| word.clone()).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Name(&'a str),
    Text(&'a str),
    Sign(char),
}

/// Only the outermost calls: those within, such as `files('a.h')` and `glob(["*.h"])`, give their words to these.
pub fn statements(text: &str) -> Vec<Statement<'_>> {
    let tokens = tokens(text);
    let mut statements: Vec<Statement> = Vec::new();
    let (mut assignment, mut call, mut keyword, mut depth) = (None, None, "", 0_usize);
    for (index, &token) in tokens.iter().enumerate() {
        let mut start = |name, is_assignment| {
            statements.push(Statement { name, is_assignment, words: Vec::new() });
            Some(statements.len() - 1)
        };
        let word = match (token, &tokens[index + 1..]) {
            (Token::Name(name), [Token::Sign('('), ..]) => {
                if depth == 0 {
                    call = start(name, false);
                }
                continue;
            }
            (Token::Name(name), [Token::Sign('=' | ':'), ..] | [Token::Sign('+'), Token::Sign('='), ..]) => {
                match depth {
                    0 => assignment = start(name, true),
                    1 => keyword = name,
                    _ => {}
                }
                continue;
            }
            (Token::Name(name), _) => format!("${{{name}}}"),
            (Token::Text(text), _) => text.to_owned(),
            (Token::Sign(sign), _) => {
                match sign {
                    '(' | '[' | '{' => depth += 1,
                    ')' | ']' | '}' => depth = depth.saturating_sub(1),
                    ',' if depth == 1 => keyword = "",
                    '\n' if depth == 0 => assignment = None,
                    _ => {}
                }
                if depth == 0 {
                    (call, keyword) = (None, "");
                }
                continue;
            }
        };
        // In `'include' / 'a.h'` and `folder + "/a.h"` the string is only a part of the path.
        let follows_folder =
            index > 0 && tokens[index - 1] == Token::Sign('/') || word.starts_with('/') && !word.starts_with("//");
        let word = if follows_folder { format!("${{}}/{}", word.trim_start_matches('/')) } else { word };
        for (statement, keyword) in [(assignment, ""), (call, keyword)] {
            statement.inspect(|&at| statements[at].words.push((keyword, word.clone())));
        }
    }
    statements
}

fn tokens(mut text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let length = match first {
            '#' => text.find('\n').unwrap_or(text.len()),
            '"' | '\'' => {
                let (content, length) = quoted(text);
                tokens.push(Token::Text(content));
                length
            }
            _ if is_identifier_char(first) => {
                let length = text.find(|next| !is_identifier_char(next)).unwrap_or(text.len());
                tokens.push(Token::Name(&text[..length]));
                length
            }
            _ => {
                tokens.extend((first == '\n' || !first.is_whitespace()).then_some(Token::Sign(first)));
                first.len_utf8()
            }
        };
        text = &text[length..];
    }
    tokens
}

/// The content and the whole length of the string that a text starts with.
pub fn quoted(text: &str) -> (&str, usize) {
    let (quote, mut is_escaped) = (text.as_bytes()[0], false);
    let end = text.bytes().skip(1).position(|byte| {
        let is_end = byte == quote && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    });
    end.map_or((&text[1..], text.len()), |end| (&text[1..=end], end + 2))
}
