//! HTML as marked text: a line for each block, `$` around formulas, backticks around code, fences around `pre`.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

const BLOCKS: &str =
    "p div br li ul ol tr td th table h1 h2 h3 h4 h5 h6 section blockquote hr dt dd title center";
const VOID: &str = "br hr img input meta link col wbr area base source";
const HIDDEN: &str = "script style noscript button nav annotation mjx-math svg select textarea footer";
/// The drawn form of a formula, which a page has beside its source, and the copy buttons of samples.
const HIDDEN_CLASSES: &str = "katex-html MathJax MathJax_Preview MathJax_Display MathJax_SVG MathJax_CHTML mjx-copytext btn-copy div-btn-copy input-output-copier";
const MAX_DEPTH: usize = 500;

pub struct TooDeep;

#[derive(Clone, Copy, PartialEq)]
enum Element {
    Plain,
    Block,
    Hidden,
    Formula,
    /// A formula if it is one letter.
    Italic,
    Code,
    Pre,
    /// It is written between these.
    Wrapped(&'static str),
}

struct Open {
    name: String,
    element: Element,
    start: usize,
    children: usize,
}

#[derive(Default)]
struct Converter {
    text: String,
    open: Vec<Open>,
}

/// With `keeps_lines`, line ends outside of elements stay, as Markdown needs.
pub fn marked_text(html: &str, keeps_lines: bool) -> Result<String, TooDeep> {
    let (mut converter, mut emitter) = (Converter::default(), DefaultEmitter::default());
    emitter.naively_switch_states(true);
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        match token {
            Token::StartTag(tag) => converter.start(&tag)?,
            Token::EndTag(tag) => converter.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) if !converter.is_in(Element::Hidden) => {
                let text = String::from_utf8_lossy(&text);
                let keeps = converter.is_in(Element::Pre) || (keeps_lines && converter.open.is_empty());
                converter.text += &if keeps { text.into_owned() } else { text.replace(['\n', '\r'], " ") };
            }
            _ => {}
        }
    }
    Ok(converter.text)
}

fn has_word(words: &str, word: &str) -> bool {
    words.split(' ').any(|own| own == word)
}

impl Converter {
    fn is_in(&self, element: Element) -> bool {
        self.open.iter().any(|open| open.element == element)
    }

    fn start(&mut self, tag: &StartTag<()>) -> Result<(), TooDeep> {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        let attribute = |name: &str| {
            tag.attributes
                .get(name.as_bytes())
                .map(|value| String::from_utf8_lossy(value).into_owned())
                .unwrap_or_default()
        };
        let classes = attribute("class");
        let has_class =
            |wanted: &str| name != "mjx-container" && classes.split(' ').any(|class| has_word(wanted, class));
        if matches!(&*name, "p" | "li" | "td" | "tr")
            && self.open.last().is_some_and(|open| open.name == name)
        {
            self.end(&name);
        }
        let place = self
            .open
            .last_mut()
            .map(|parent| (parent.name.clone(), std::mem::replace(&mut parent.children, 1)));
        let (opening, element) = match (&*name, place.as_ref().map(|(parent, earlier)| (&**parent, *earlier)))
        {
            ("script", _) if attribute("type").starts_with("math/tex") && !self.is_in(Element::Hidden) => {
                ("$", Element::Formula)
            }
            _ if self.is_in(Element::Hidden) || has_word(HIDDEN, &name) || has_class(HIDDEN_CLASSES) => {
                ("", Element::Hidden)
            }
            ("sub", _) | (_, Some(("msub" | "munder", 1))) => ("_{", Element::Wrapped("}")),
            ("sup", _) | (_, Some(("msup", 1))) => ("^{", Element::Wrapped("}")),
            (_, Some(("msubsup" | "munderover", 1))) => ("_{", Element::Wrapped("}")),
            (_, Some(("mfrac", 0))) => ("\\frac{", Element::Wrapped("}")),
            (_, Some(("mfrac", 1))) => ("{", Element::Wrapped("}")),
            ("mspace", _) => (" ", Element::Plain),
            ("pre", _) => ("\n```\n", Element::Pre),
            _ if has_word(BLOCKS, &name) => ("", Element::Block),
            _ if self.is_in(Element::Formula) || self.is_in(Element::Code) => ("", Element::Plain),
            _ if matches!(&*name, "var" | "math") || has_class("tex-span") => ("$", Element::Formula),
            ("i" | "em", _) => ("", Element::Italic),
            _ if !self.is_in(Element::Pre)
                && (matches!(&*name, "code" | "tt" | "kbd" | "samp") || has_class("tex-font-style-tt")) =>
            {
                ("`", Element::Code)
            }
            _ => ("", Element::Plain),
        };
        self.text += opening;
        if element == Element::Block && (name == "br" || !self.text.ends_with('\n')) {
            self.text.push('\n');
        }
        if !tag.self_closing && !has_word(VOID, &name) {
            self.open.push(Open { name, element, start: self.text.len(), children: 0 });
        }
        if self.open.len() > MAX_DEPTH { Err(TooDeep) } else { Ok(()) }
    }

    fn end(&mut self, name: &str) {
        let Some(at) = self.open.iter().rposition(|open| open.name == name) else { return };
        for Open { element, start, .. } in self.open.split_off(at).into_iter().rev() {
            let inside = self.text[start..].trim();
            match element {
                Element::Block if !self.text.ends_with('\n') => self.text.push('\n'),
                Element::Formula => self.text.push('$'),
                Element::Italic if inside.len() == 1 && inside != "$" => {
                    self.text.insert(start, '$');
                    self.text.push('$');
                }
                Element::Code => self.text.push('`'),
                Element::Pre => self.text += if self.text.ends_with('\n') { "```\n" } else { "\n```\n" },
                Element::Wrapped(closing) => self.text += closing,
                _ => {}
            }
        }
    }
}
