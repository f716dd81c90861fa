//! The forms that the lines of queries have.

use super::format::format_line;
use super::prose::{bounded_names, clause_in};
use super::{Item, MOST_SINGLES};
use crate::statement::Sample;
use crate::statement::formula::{Formula, Name};
use crate::statement::phrases::Phrase;
use crate::statement::sections::Sections;
use crate::statement::sentence::{MOST_SENTENCES, Part, Sentence};

/// Lines such as `1 x y`, which stand alone or start an item of a list.
pub fn query_forms(sections: &Sections, samples: &[Sample]) -> Vec<Vec<Item>> {
    let lines = samples.iter().flat_map(|sample| sample.input.lines().take(MOST_SENTENCES));
    let commands: Vec<&str> = lines.filter_map(|line| line.split(' ').next()).collect();
    let form = |text: &str, is_code: bool| {
        let text = text.replace('$', "");
        let (word, arguments) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
        if word.len() > 1 && word.starts_with(char::is_alphabetic) && commands.contains(&word) {
            let values = format_line(&format!("\t0 {arguments}"))?.items.split_off(1);
            let command = Item { literal: Some(word.into()), ..Item::default() };
            return values.iter().all(|it| it.name.is_some()).then(|| [vec![command], values].concat());
        }
        let mut items = format_line(&format!("\t{text}"))?.items;
        let is_word =
            |first: &&mut Item| first.name.as_ref().is_some_and(|name| is_code && name.subscripts.is_empty());
        if let Some(first) = items.first_mut().filter(is_word) {
            first.literal = first.name.take().map(|name| name.base);
        }
        (items.first()?.literal.is_some() && items[1..].iter().all(|item| item.name.is_some()))
            .then_some(items)
    };
    let of_line = |line: &String| {
        let line = line.trim_start_matches(['"', '“', '\'']);
        let ends =
            line.char_indices().map(|(at, _)| at).chain([line.len()]).take(60).filter(|&at| {
                at == line.len() || line[at..].starts_with([':', '—', '(', '"', '”', '–', '：'])
            });
        let leading = ends
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .find_map(|end| form(&line[..end], line.starts_with('`')));
        let quoted =
            ['`', '"'].into_iter().flat_map(|quote| line.split(quote).enumerate().skip(1).step_by(2));
        let inner = quoted.filter_map(|(nth, code)| {
            form(code, !code.starts_with('$'))
                .filter(|items| items.len() > 1 || (nth == 1 && line.starts_with('`')))
        });
        Vec::from_iter(leading.into_iter().chain(inner))
    };
    let all = [&sections.input, &sections.story].map(|lines| {
        lines.iter().take(MOST_SENTENCES).flat_map(of_line).fold(
            Vec::new(),
            |mut forms: Vec<Vec<Item>>, form| {
                forms.extend(forms.iter().all(|other| other[0].literal != form[0].literal).then_some(form));
                forms
            },
        )
    });
    all.into_iter()
        .find(|forms| forms.len() > 1 && forms.iter().any(|form| form.len() > 1))
        .unwrap_or_default()
}

/// The forms of queries that sentences such as "if t = 1, two integers l and r follow" give.
pub fn query_kinds(sentences: &[Sentence]) -> Vec<Vec<Item>> {
    let form = |sentence: &Sentence| {
        let kind = sentence.find(Phrase::QueryKind)?;
        let tag = match [0, 1].into_iter().flat_map(|nth| sentence.argument(kind, nth)).next()? {
            Part::Chain(chain) => chain.groups.last()?.first()?.clone(),
            part => part.formula()?,
        };
        let tag = if let Formula::Text(word) = tag { word } else { tag.integer()?.to_string() };
        let bounded = bounded_names(sentence);
        let mut items = clause_in(sentence, kind.place.end..sentence.template.len(), &[]).lines.pop()?;
        // The names that come after the first limit explain the query.
        let limit_at = sentence.free_parts().into_iter().find(|(_, part)| matches!(part, Part::Chain(_)));
        let given = clause_in(sentence, kind.place.end..limit_at.map_or(kind.place.end, |it| it.0), &[]);
        items.retain(|item| {
            given.lines[0].contains(item) && item.name.iter().any(|name| bounded.contains(&name.base))
        });
        Some([Item { literal: Some(tag), ..Item::default() }].into_iter().chain(items).collect())
    };
    sentences.iter().filter_map(form).collect()
}

/// Lines whose first token tells how many more they have.
pub fn forms_in(lines: &[Vec<&str>]) -> Option<Vec<Vec<Item>>> {
    let mut forms: Vec<(&str, usize)> = Vec::new();
    for line in lines {
        match forms.iter().find(|(tag, _)| *tag == line[0]) {
            Some((_, len)) if *len != line.len() => break,
            Some(_) => {}
            None if forms.len() == 8
                || line.len() > MOST_SINGLES
                || line[0].parse::<i64>().is_ok_and(|tag| !(0..10).contains(&tag)) =>
            {
                break;
            }
            None => forms.push((line[0], line.len())),
        }
    }
    forms.sort_unstable();
    let form = |&(tag, len): &(&str, usize)| {
        let values = (1..len).map(|place| Item::named(&Name::plain(&format!("?{tag}.{place}"))));
        [Item { literal: Some(tag.into()), ..Item::default() }].into_iter().chain(values).collect()
    };
    (forms.len() > 1).then(|| forms.iter().map(form).collect())
}
