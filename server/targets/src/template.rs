//! The placeholders of a file that a build configures, such as `config.h.in`.

/// Replaces each `@name@` that has a value. Any other `@` stays, as in `@brief` and in Make's `$@`.
pub fn fill(text: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    let is_in_name = |next: char| next.is_ascii_alphanumeric() || matches!(next, '_' | '-' | '.');
    let (mut result, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('@') {
        result += before;
        let (name, tail) = after.split_at(after.find(|next| !is_in_name(next)).unwrap_or(after.len()));
        if let Some(tail) = tail.strip_prefix('@')
            && !name.is_empty()
            && !before.ends_with('$')
            && let Some(value) = value_of(name)
        {
            result += &value;
            rest = tail;
        } else {
            result.push('@');
            rest = after;
        }
    }
    result + rest
}
