//! Reads from a Java source the name that its file must have.

/// The top-level public class, interface, enum or record, if there is one.
pub fn public_type(text: &str) -> Option<&str> {
    let mut depth = 0_usize;
    let mut is_public = false;
    let mut tokens = Tokens(text);
    while let Some(token) = tokens.next() {
        match token {
            "{" | "(" => depth += 1,
            "}" | ")" => depth = depth.saturating_sub(1),
            "public" if depth == 0 => is_public = true,
            "class" | "interface" | "enum" | "record" if depth == 0 && is_public => {
                return tokens.next().filter(|name| name.starts_with(is_name_letter));
            }
            _ => {}
        }
        is_public &= !(depth == 0 && matches!(token, "}" | ";"));
    }
    None
}

fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

/// Names and single marks, without comments and literals.
struct Tokens<'a>(&'a str);

impl<'a> Tokens<'a> {
    /// Skips a comment or literal, if one comes next.
    fn skip_text(&mut self) -> bool {
        let forms = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        let Some((open, close)) = forms.into_iter().find(|(open, _)| self.0.starts_with(open)) else {
            return false;
        };
        let mut rest = self.0[open.len()..].chars();
        while !rest.as_str().is_empty() && !rest.as_str().starts_with(close) {
            if rest.next() == Some('\\') && !open.starts_with('/') {
                rest.next();
            }
        }
        self.0 = rest.as_str().strip_prefix(close).unwrap_or_default();
        true
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        self.0 = self.0.trim_start();
        while self.skip_text() {
            self.0 = self.0.trim_start();
        }
        let name_length = self.0.find(|letter| !is_name_letter(letter)).unwrap_or(self.0.len());
        let (token, rest) = self.0.split_at(name_length.max(self.0.chars().next()?.len_utf8()));
        self.0 = rest;
        Some(token)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_top_level_public_type_names_the_file() {
        for (text, expected) in [
            ("// public class Old\n/* public class X { */ public final class 풀이<T> {}", Some("풀이")),
            (
                "class A { char c = '{'; String s = \"\\\"{\"; public class B {} }\npublic\nenum Main {}",
                Some("Main"),
            ),
            ("@Tag(A.class) public @Other({1}) record P(int x) {}", Some("P")),
            ("class Main { public static class Inner {} }", None),
            ("public void main() {} class Helper {}", None),
            ("public class", None),
        ] {
            assert_eq!(public_type(text), expected, "{text}");
        }
    }
}
