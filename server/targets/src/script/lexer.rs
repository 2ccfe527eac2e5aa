//! Text to tokens.

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Name(&'a str),
    Number(i64),
    Text(String),
    /// Meson's `f'@name@'`.
    Format(String),
    Sign(&'a str),
    /// The end of a statement, with the indentation of the next.
    Line(usize),
}

/// Each with its line.
pub fn tokens(mut text: &str) -> Vec<(Token<'_>, u32)> {
    let (mut tokens, mut line, mut depth) = (Vec::new(), 1, 0_usize);
    while let Some(first) = text.chars().next() {
        let word = &text[..text.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(text.len())];
        let is_string = matches!(word, "" | "f" | "r" | "b") && text[word.len()..].starts_with(['"', '\'']);
        let (token, length) = match first {
            _ if is_string => {
                let (content, length) = string(&text[word.len()..], word == "r");
                (Some(if word == "f" { Token::Format(content) } else { Token::Text(content) }), word.len() + length)
            }
            '#' => (None, text.find('\n').unwrap_or(text.len())),
            '\\' => (None, text.find('\n').map_or(1, |at| at + 1)),
            '\n' if depth == 0 => {
                tokens.pop_if(|(last, _)| matches!(last, Token::Line(_)));
                (Some(Token::Line(text[1..].len() - text[1..].trim_start_matches([' ', '\t']).len())), 1)
            }
            _ if first.is_whitespace() => (None, first.len_utf8()),
            '0'..='9' => (Some(Token::Number(word.parse().unwrap_or_default())), word.len()),
            _ if !word.is_empty() => (Some(Token::Name(word)), word.len()),
            _ => {
                let pairs = ["==", "!=", "<=", ">=", "+=", "-=", "|=", "**", "//"];
                let sign = pairs.into_iter().find(|pair| text.starts_with(pair)).unwrap_or(&text[..first.len_utf8()]);
                match first {
                    '(' | '[' | '{' => depth += 1,
                    ')' | ']' | '}' => depth = depth.saturating_sub(1),
                    _ => {}
                }
                (Some(Token::Sign(sign)), sign.len())
            }
        };
        tokens.extend(token.map(|token| (token, line)));
        line += text[..length].matches('\n').count() as u32;
        text = &text[length..];
    }
    tokens.pop_if(|(last, _)| matches!(last, Token::Line(_)));
    tokens.push((Token::Line(0), line));
    tokens
}

/// The content and the whole length of the string that a text starts with.
fn string(text: &str, is_raw: bool) -> (String, usize) {
    let quote = ["'''", "\"\"\""].into_iter().find(|long| text.starts_with(long)).unwrap_or(&text[..1]);
    let (mut content, mut characters) = (String::new(), text.char_indices().skip(quote.len()));
    while let Some((at, next)) = characters.next() {
        if text[at..].starts_with(quote) {
            return (content, at + quote.len());
        } else if next == '\\' && quote != "'''" {
            let escaped = characters.next().map_or(next, |(_, escaped)| escaped);
            content.extend(is_raw.then_some(next));
            content.push(if escaped == 'n' && !is_raw { '\n' } else { escaped });
        } else {
            content.push(next);
        }
    }
    (content, text.len())
}
