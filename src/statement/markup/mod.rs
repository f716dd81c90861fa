//! A statement in any of its forms, as lines of marked text and fenced blocks.

mod html;

use regex_lite::{Captures, Regex};

pub use html::TooDeep;

pub enum Block {
    Line(String),
    /// With the word after its opening fence.
    Fenced {
        label: String,
        text: String,
    },
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a constant")
}

fn replaced(text: String, rules: &[(&str, &str)]) -> String {
    rules.iter().fold(text, |text, (pattern, replacement)| {
        regex(pattern).replace_all(&text, *replacement).into_owned()
    })
}

pub fn blocks(source: &str) -> Result<Vec<Block>, TooDeep> {
    let source = source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let is_page =
        source.trim_start().starts_with('<') && !source.contains("\n```") && !source.contains("\n## ");
    let text = if is_page {
        html::marked_text(&source, false)?
    } else if ["\\begin{problem}", "\\section", "\\InputFile", "\\problemname"]
        .iter()
        .any(|command| source.contains(command))
    {
        from_latex(source)
    } else if source.contains(['$', '^']) || source.contains("</") {
        source
    } else {
        from_pasted(source)
    };
    let mut blocks = Vec::new();
    for (nth, part) in format!("\n{text}").split("\n```").enumerate() {
        let (label, rest) = part.split_once('\n').unwrap_or((part, ""));
        if nth % 2 == 1 {
            blocks.push(Block::Fenced { label: label.trim().into(), text: rest.into() });
        } else if is_page || !(rest.contains("</") || rest.contains('&')) {
            blocks.extend(rest.lines().map(|line| Block::Line(line.into())));
        } else {
            let inner = html::marked_text(&with_only_tags_open(rest), true)?;
            for (nth, part) in inner.split("\n```").enumerate() {
                match nth % 2 {
                    0 => blocks.extend(part.lines().map(|line| Block::Line(line.into()))),
                    _ => blocks.push(Block::Fenced {
                        label: String::new(),
                        text: part.trim_start_matches('\n').into(),
                    }),
                }
            }
        }
    }
    Ok(blocks)
}

/// In Markdown, the `<` of `a<b` opens no tag.
fn with_only_tags_open(text: &str) -> String {
    let mut parts = text.split('<');
    let mut escaped = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let tag = part.split_once('>').map(|(tag, _)| tag.trim_matches('/'));
        let (name, attributes) = tag.map_or(("", ""), |tag| tag.split_once(' ').unwrap_or((tag, "")));
        let is_name = name.starts_with(|first: char| first.is_ascii_lowercase())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '-');
        escaped += if is_name && (attributes.trim().is_empty() || attributes.contains("=\"")) {
            "<"
        } else {
            "&lt;"
        };
        escaped += part;
    }
    escaped
}

fn from_latex(source: String) -> String {
    let rules = [
        (r"(?m)(^|[^\\])%.*$", "$1"),
        (r"([^\n])\n([^\n\\])", "$1\u{1}$2"),
        (
            r"\\begin\{problem\}\{([^}]*)\}\{[^}]*\}\{[^}]*\}\{([^}]*)\}\{([^}]*)\}",
            "# $1\ntime limit: $2\nmemory limit: $3\n",
        ),
        (r"\\problemname\{([^}]*)\}", "# $1\n"),
        (r"\\(?:sub)*section\*?\{([^}]*)\}", "\n$1\n"),
        (r"\\(Input|Output|Example|Note|Interaction|Scoring)(?:File|s)?\b", "\n$1\n"),
        (r"\\exmp\{\s*([^}]*)\}\s*\{\s*([^}]*)\}", "\n```input\n$1\n```\n```output\n$2\n```\n"),
        (r"\\(?:begin|end)\{(?:verbatim|lstlisting)\}", "\n```\n"),
        (r"\\(?:begin|end)\{[a-z]*\}|\\item\b", "\n"),
        (r"\\(?:texttt|t)\{([^}]*)\}", "`$1`"),
        (r"``|''|<<|>>", "\""),
        (r"\\(?:textbf|textit|emph)\{([^}]*)\}", "$1"),
        (r"~?-{2,3}|~", " "),
    ];
    // The lines of a paragraph are joined, and those of a sample are not.
    let text = replaced(source, &rules[..9]);
    let parts = text.split("\n```").enumerate().map(|(nth, part)| match nth % 2 {
        0 => replaced(part.replace('\u{1}', " "), &[rules[10], rules[9], rules[11], rules[12]]),
        _ => part.replace('\u{1}', "\n").replace("\n\n", "\n"),
    });
    parts.collect::<Vec<_>>().join("\n```")
}

/// A browser copies a formula twice, once for the eye and once for screen readers, and flattens what is raised.
fn from_pasted(source: String) -> String {
    let is_italic = |character: char| ('\u{1d434}'..='\u{1d467}').contains(&character);
    let upright = |character: char| match character as u32 {
        code @ 0x1d434..=0x1d44d => char::from(b'A' + (code - 0x1d434) as u8),
        code @ 0x1d44e..=0x1d467 => char::from(b'a' + (code - 0x1d44e) as u8),
        0x210e => 'h',
        _ => character,
    };
    let has_italics = source.contains(is_italic);
    let text = replaced(
        source.chars().map(upright).collect(),
        &[(r"(\w) ?\n(\S+)\n\u{200b}\n ?", "${1}_{$2}"), (r"(\d) \n(\S+)\n ", "$1^{$2}")],
    );
    let text = if has_italics { replaced(text, &[(r"\n([ ).,;-][^\n]|[).,]\n)", "$1")]) } else { text };
    let half = |run: &str| {
        run.split_at_checked(run.len() / 2)
            .filter(|(first, second)| first == second && !first.is_empty())
            .map(|(first, _)| first.to_owned())
    };
    let runs = regex(r"[^\s(]*[^\s().,;:]");
    let is_doubled =
        runs.find_iter(&text).any(|run| run.as_str().contains('≤') && half(run.as_str()).is_some());
    let single = |found: &Captures| {
        let (run, suffix) = found[0].strip_suffix("-th").map_or((&found[0], ""), |run| (run, "-th"));
        half(run).unwrap_or(run.into()) + suffix
    };
    let prose = |line: &str| {
        let line = if is_doubled
            && line.split(' ').filter(|word| word.len() > 2 && word.chars().all(char::is_alphabetic)).count()
                > 1
        {
            runs.replace_all(line, single)
        } else {
            line.into()
        };
        line.into_owned() + "\n"
    };
    let text: String = text.lines().map(prose).collect();
    if text.contains(['^', '⁵', '⁶', '⁹']) {
        return text;
    }
    replaced(text, &[(r"([≤<⋅·×−]\s*-?|(?:exceed|at most) )10([2-9]|1[0-8])\b", "${1}10^{$2}")])
}
