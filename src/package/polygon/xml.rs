//! As much XML as `problem.xml` needs: elements, attributes and text.

use quick_xml::escape::{escape, resolve_predefined_entity};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

const DEEPEST: usize = 32;

#[derive(Default)]
pub struct Element {
    name: String,
    attributes: Vec<(String, String)>,
    pub text: String,
    children: Vec<Element>,
}

impl Element {
    /// The root element. An error names its line.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut reader = Reader::from_str(text);
        Self::read(&mut reader).map_err(|error| {
            let line = 1 + text
                .bytes()
                .take(reader.buffer_position() as usize)
                .filter(|&byte| byte == b'\n')
                .count();
            format!("line {line}: {error}")
        })
    }

    fn read(reader: &mut Reader<&[u8]>) -> Result<Self, Box<dyn std::error::Error>> {
        let mut open: Vec<Self> = Vec::new();
        loop {
            let text = match reader.read_event()? {
                Event::Start(_) if open.len() == DEEPEST => {
                    return Err("its elements are nested too deeply".into());
                }
                Event::Start(start) => {
                    open.push(Self::of(&start)?);
                    continue;
                }
                event @ (Event::Empty(_) | Event::End(_)) => {
                    let element =
                        if let Event::Empty(start) = event { Some(Self::of(&start)?) } else { open.pop() };
                    match open.last_mut() {
                        Some(parent) => parent.children.extend(element),
                        None => return Ok(element.unwrap_or_default()),
                    }
                    continue;
                }
                Event::Text(text) => text.xml10_content().into_owned(),
                Event::CData(text) => text.xml10_content().into_owned(),
                Event::GeneralRef(name) => match name.resolve_char_ref()? {
                    Some(character) => character.to_string(),
                    None => resolve_predefined_entity(&name.xml10_content())
                        .ok_or("an unknown entity")?
                        .to_owned(),
                },
                Event::Eof => return Err("it ends too early".into()),
                _ => continue,
            };
            open.last_mut().into_iter().for_each(|element| element.text += &text);
        }
    }

    fn of(start: &BytesStart) -> Result<Self, Box<dyn std::error::Error>> {
        let mut element = Self::new(start.name().0);
        // Looking for repeated names would take quadratic time.
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute?;
            element = element.with(attribute.key.0, attribute.normalized_value(XmlVersion::Explicit1_0)?);
        }
        Ok(element)
    }

    /// The elements at a path such as `assets/solutions/solution`.
    pub fn all(&self, path: &str) -> Vec<&Self> {
        path.split('/').fold(vec![self], |level, name| {
            level
                .into_iter()
                .flat_map(|element| &element.children)
                .filter(|child| child.name == name)
                .collect()
        })
    }

    pub fn first(&self, path: &str) -> Option<&Self> {
        self.all(path).into_iter().next()
    }

    /// An empty one counts as absent.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(own, value)| own == name && !value.is_empty())
            .map(|(_, value)| value.as_str())
    }

    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn with_text(name: &str, text: impl ToString) -> Self {
        Self { text: text.to_string(), ..Self::new(name) }
    }

    pub fn with(mut self, attribute: &str, value: impl ToString) -> Self {
        self.attributes.push((attribute.to_owned(), value.to_string()));
        self
    }

    pub fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn document(&self) -> String {
        let mut out = "<?xml version=\"1.0\" encoding=\"utf-8\" standalone=\"no\"?>\n".to_owned();
        self.write("", &mut out);
        out
    }

    fn write(&self, indent: &str, out: &mut String) {
        // XML has no way to write most control characters.
        let safe = |text: &str| {
            escape(text.replace(
                |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'),
                " ",
            ))
            .into_owned()
        };
        *out += &format!("{indent}<{}", self.name);
        out.extend(self.attributes.iter().map(|(name, value)| format!(" {name}=\"{}\"", safe(value))));
        match (self.children.is_empty(), self.text.is_empty()) {
            (true, true) => *out += "/>\n",
            (true, false) => *out += &format!(">{}</{}>\n", safe(&self.text), self.name),
            (false, _) => {
                *out += ">\n";
                self.children.iter().for_each(|child| child.write(&format!("{indent}    "), out));
                *out += &format!("{indent}</{}>\n", self.name);
            }
        }
    }
}
