//! A Gradle script, in Groovy or Kotlin, as nested statements of words and strings.

const MAX_DEPTH: usize = 32;

#[derive(Default)]
pub struct Statement {
    /// Names, with their dots and the dashes of those in backticks.
    pub words: Vec<String>,
    pub strings: Vec<String>,
    /// What is in its braces.
    pub body: Vec<Statement>,
}

impl Statement {
    pub fn first(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    pub fn has(&self, word: &str) -> bool {
        self.words.iter().any(|each| each.split('.').any(|part| part == word))
    }

    /// It and all within it.
    pub fn flattened(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.body.iter().flat_map(Self::flattened)).collect()
    }
}

pub fn parse(mut text: &str) -> Vec<Statement> {
    block(&mut text, 0)
}

fn block(text: &mut &str, depth: usize) -> Vec<Statement> {
    let (mut statements, mut current, mut brackets) = (Vec::new(), Statement::default(), 0_usize);
    while let Some(first) = text.chars().next() {
        let is_in_word = |next: char| next.is_alphanumeric() || next == '_' || next == '.';
        let mut length = first.len_utf8();
        match first {
            '/' if text.starts_with("//") => length = text.find('\n').unwrap_or(text.len()),
            '/' if text.starts_with("/*") => length = text.find("*/").map_or(text.len(), |at| at + 2),
            '"' | '\'' | '`' => {
                let content;
                (content, length) = quoted(text);
                if first == '`' { &mut current.words } else { &mut current.strings }.push(content.to_owned());
            }
            '(' | '[' => brackets += 1,
            ')' | ']' => brackets = brackets.saturating_sub(1),
            '{' if depth < MAX_DEPTH => {
                *text = &text[1..];
                current.body.extend(block(text, depth + 1));
                continue;
            }
            '}' if depth > 0 => {
                *text = &text[1..];
                break;
            }
            ',' => length = text.len() - text[1..].trim_start().len(),
            '\n' | '\r' | ';' if brackets == 0 => statements.push(std::mem::take(&mut current)),
            _ if is_in_word(first) => {
                length = text.find(|next| !is_in_word(next)).unwrap_or(text.len());
                current.words.push(text[..length].to_owned());
            }
            _ => {}
        }
        *text = &text[length..];
    }
    statements.push(current);
    statements.retain(|each| !each.words.is_empty() || !each.strings.is_empty() || !each.body.is_empty());
    statements
}

/// The content and the whole length. One that is not closed ends with its line.
fn quoted(text: &str) -> (&str, usize) {
    let quote = ["\"\"\"", "'''"].into_iter().find(|long| text.starts_with(long)).unwrap_or(&text[..1]);
    let mut characters = text.char_indices().skip(quote.len());
    while let Some((at, next)) = characters.next() {
        if text[at..].starts_with(quote) {
            return (&text[quote.len()..at], at + quote.len());
        } else if next == '\n' && quote.len() == 1 {
            return (&text[1..at], at);
        } else if next == '\\' && quote.len() == 1 {
            characters.next();
        }
    }
    (&text[quote.len()..], text.len())
}
