//! The domain that the claims give each value, and what has to be guessed where they give none.

use std::collections::BTreeSet;

use super::claims::{Claim, End};
use super::variables::{Context, Variable, Variables, Written, integer};
use crate::input::{guessed_alphabet, quoted, round_above};

/// The most tests in one input, where no limit is stated.
const USUAL_TESTS: i128 = 100;

#[derive(Clone, PartialEq, Default)]
pub struct Domain {
    /// The limits at the low end and at the high end. All of each hold.
    pub ends: [Vec<String>; 2],
    /// What stands before the range and after it, or in its place.
    pub kind: DomainKind,
    pub words: Vec<&'static str>,
    pub has_index: bool,
}

#[derive(Clone, PartialEq, Default)]
pub enum DomainKind {
    #[default]
    Integers,
    /// With one value below the range, which stands for none.
    IntegersOr(i128),
    Decimals(u32),
    String(String),
    Options(String),
}

impl Domain {
    pub fn is_range(&self) -> bool {
        self.kind == DomainKind::Integers
    }

    pub fn text(&self) -> String {
        let end = |limits: &[String], function: &str| {
            if let [only] = limits { only.clone() } else { format!("{function}({})", limits.join(", ")) }
        };
        let (low, high) = (end(&self.ends[0], "max"), end(&self.ends[1], "min"));
        let domain = match &self.kind {
            DomainKind::Integers => format!("{low}..{high}"),
            DomainKind::IntegersOr(special) => format!("{special} | {low}..{high}"),
            DomainKind::Decimals(places) => format!("{low}..{high} decimals {places}"),
            DomainKind::String(alphabet) if low == high => format!("string({low}, {alphabet})"),
            DomainKind::String(alphabet) => format!("string({low}..{high}, {alphabet})"),
            DomainKind::Options(options) => options.clone(),
        };
        self.words.iter().fold(domain, |domain, word| format!("{domain} {word}"))
    }
}

/// With a sentence for each guess.
pub fn domains(variables: &Variables, claims: &[&Claim]) -> (Vec<Domain>, Vec<String>) {
    let mut guesses = Vec::new();
    let domains = (0..variables.all.len()).map(|nth| {
        let mut guess =
            |what: &str| guesses.push(format!("The {what} of `{}` is a guess.", variables.all[nth].name));
        domain(variables, claims, nth, &mut guess)
    });
    (domains.collect(), guesses)
}

fn limits(claims: &[&Claim], nth: usize, end: End, depth: usize) -> Vec<Written> {
    let of_kind = |implied: bool| {
        let own = claims.iter().filter_map(|claim| match claim {
            Claim::Bound { variable, end: side, limit, is_implied }
                if (*variable, *side, *is_implied) == (nth, end, implied) =>
            {
                Some(limit.clone())
            }
            _ => None,
        });
        own.fold(Vec::new(), |mut limits: Vec<Written>, limit| {
            limits.extend((!limits.contains(&limit)).then_some(limit));
            limits
        })
    };
    let inherited =
        || {
            let others = claims.iter().filter(|_| depth < 4).filter_map(|claim| match (claim, end) {
                (&&Claim::Ordered(own, other), End::High) | (&&Claim::Ordered(other, own), End::Low)
                    if own == nth =>
                {
                    Some(other)
                }
                _ => None,
            });
            Vec::from_iter(others.flat_map(|other| limits(claims, other, end, depth + 1)).find(|limit| {
                !limit.has_index && limit.plain.iter().chain(&limit.whole).all(|&used| used < nth)
            }))
        };
    let outward = if end == End::High { "max" } else { "min" };
    let implied = without_weaker(of_kind(true), end == End::Low).into_iter().reduce(|one, other| {
        let both = super::claims::joined(vec![one, other], ", ");
        Written { text: format!("{outward}({})", both.text), ..both }
    });
    [without_weaker(of_kind(false), end == End::High), inherited(), Vec::from_iter(implied)]
        .into_iter()
        .find(|limits| !limits.is_empty())
        .unwrap_or_default()
}

/// Of the constants, it keeps only the least, or only the greatest.
fn without_weaker(mut limits: Vec<Written>, keeps_least: bool) -> Vec<Written> {
    let value = |limit: &Written| limit.text.parse::<f64>().ok();
    let kept = limits.iter().filter_map(value).reduce(if keeps_least { f64::min } else { f64::max });
    limits.retain(|limit| value(limit).is_none() || value(limit) == kept);
    limits
}

fn domain(variables: &Variables, claims: &[&Claim], nth: usize, guess: &mut impl FnMut(&str)) -> Domain {
    let own = &variables.all[nth];
    let mut domain = Domain::default();
    let (mut options, mut characters, mut places) = (BTreeSet::new(), Vec::new(), None);
    for claim in claims {
        match claim {
            Claim::Options(variable, tokens) if *variable == nth => options.extend(tokens),
            Claim::Characters(variable, class) if *variable == nth && !characters.contains(&class) => {
                characters.push(class)
            }
            Claim::Places(variable, Some(stated)) if *variable == nth => places = Some(*stated),
            Claim::Rule(variable, word) if *variable == nth && domain.words.is_empty() => {
                domain.words.push(word)
            }
            _ => {}
        }
    }
    let are_options = options.len() > 1 || (own.is_text && !options.is_empty());
    if are_options && own.tokens().all(|token| options.contains(&token.to_owned())) {
        let spelled = |option: &&String| if own.is_text { quoted(option) } else { option.to_string() };
        return Domain {
            kind: DomainKind::Options(options.iter().map(spelled).collect::<Vec<_>>().join(" | ")),
            words: Vec::new(),
            ..domain
        };
    }
    if let Some(pattern) = (own.is_text && characters.is_empty()).then(|| digit_groups(own)).flatten() {
        guess("form");
        return Domain {
            kind: DomainKind::Options(format!("pattern({})", quoted(&pattern))),
            ..Domain::default()
        };
    }
    let mut stated = [End::Low, End::High].map(|end| limits(claims, nth, end, 0));
    let likely = claims.iter().find(
        |claim| matches!(claim, Claim::LikelyLimit(own, End::High, _) | Claim::LikelyAlike(own, _) if *own == nth),
    );
    if let Some(&&Claim::LikelyAlike(_, other)) = likely.filter(|_| stated[1].is_empty()) {
        guess(if own.is_text { "length" } else { "upper limit" });
        for (own, end) in stated.iter_mut().zip([End::Low, End::High]).filter(|(own, _)| own.is_empty()) {
            *own = limits(claims, other, end, 0);
        }
    }
    if let Some(length) = own
        .item
        .length
        .as_ref()
        .filter(|_| own.item.is_joined)
        .and_then(|length| variables.write(length, Context { before: Some(nth), ..Context::default() }))
    {
        stated = [vec![length.clone()], vec![length]];
    }
    // A length that is stated exactly needs no other limit.
    if let Some(exact) = stated[0].iter().find(|low| stated[1].contains(low)).cloned() {
        stated = [vec![exact.clone()], vec![exact]];
    }
    domain.has_index = stated.iter().flatten().any(|limit| limit.has_index);
    domain.ends = stated.map(|limits| limits.into_iter().map(|limit| limit.text).collect());
    if own.is_text {
        domain.kind = DomainKind::String(alphabet(own, characters, guess));
        guess_length(variables, nth, &mut domain.ends, guess);
        return domain;
    }
    if let Some(seen) = own
        .tokens()
        .filter_map(|token| token.split_once('.'))
        .map(|(_, fraction)| fraction.len().min(18) as u32)
        .max()
    {
        domain.kind =
            DomainKind::Decimals(places.unwrap_or_else(|| (guess("number of decimal places"), seen).1));
    }
    let seen: Vec<i128> = own
        .tokens()
        .filter_map(|token| token.parse::<f64>().ok())
        .map(|value| (value.abs().ceil() * value.signum()) as i128)
        .collect();
    let (least, reach) = (
        seen.iter().copied().min().unwrap_or(1),
        round_above(seen.iter().map(|value| value.saturating_abs().min(1 << 120)).max().unwrap_or(1)),
    );
    if domain.ends[1].is_empty() {
        guess("upper limit");
        let likely = likely.and_then(|claim| match claim {
            Claim::LikelyLimit(.., limit) => Some(limit.clone()),
            _ => None,
        });
        let are_bits = seen.len() > 5 && seen.iter().all(|value| value.abs() <= 1);
        let usual = if variables.counts_tests(nth) {
            round_above(seen.iter().fold(USUAL_TESTS - 1, |most, &it| most.max(it)))
        } else if are_bits {
            "1".into()
        } else if seen.len() > 20 && seen.iter().all(|value| (0..=9).contains(value)) {
            "9".into()
        } else {
            reach.clone()
        };
        domain.ends[1]
            .push(likely.filter(|it| !are_bits || it.starts_with(char::is_numeric)).unwrap_or(usual));
    }
    if domain.ends[0].is_empty() {
        if !variables.counts_tests(nth) {
            guess("lower limit");
        }
        let told = claims.iter().find_map(|claim| match claim {
            Claim::LikelyLimit(own, End::Low, limit) if *own == nth => Some(limit.clone()),
            _ => None,
        });
        domain.ends[0].push(if let Some(told) = told {
            told
        } else if least == -1 && likely.is_some() {
            // A -1 beside the numbers of things stands for none.
            u8::from(!seen.contains(&0)).to_string()
        } else if least < 0 {
            format!("-{reach}")
        } else {
            integer(least.min(if domain.is_range() { 1 } else { 0 }))
        });
    }
    let low = domain.ends[0].iter().find_map(|low| low.parse::<i128>().ok()).filter(|&low| low > least);
    let is_special = |low: i128| least == -1 && seen.iter().all(|&value| value == least || value >= low);
    if low.is_some_and(is_special) && domain.is_range() && domain.words.is_empty() && variables.is_list(nth) {
        guess("special value");
        domain.kind = DomainKind::IntegersOr(least);
    }
    domain
}

/// The pattern of times, dates and the like: digits with the same marks in the same places.
fn digit_groups(own: &Variable) -> Option<String> {
    let form = |token: &str| token.replace(|it: char| it.is_ascii_digit(), "0");
    let first = form(own.tokens().next()?);
    own.tokens().all(|token| form(token) == first).then_some(())?;
    let (hour, minute) = ("([01][0-9]|2[0-3])", "[0-5][0-9]");
    let (month, day) = ("(0[1-9]|1[0-2])", "(0[1-9]|1[0-9]|2[0-8])");
    match first.split(['-', '/', '.']).collect::<Vec<_>>()[..] {
        ["00:00"] => Some(format!("{hour}:{minute}")),
        ["00:00:00"] => Some(format!("{hour}:{minute}:{minute}")),
        ["0000", "00"] => Some(format!("20[0-9]{{2}}[{}]{month}", &first[4..5])),
        ["0000", "00", "00"] => Some(format!("20[0-9]{{2}}[{0}]{month}[{0}]{day}", &first[4..5])),
        _ => None,
    }
}

fn is_in(class: &str, character: char) -> bool {
    let letters: Vec<char> = class.chars().collect();
    letters.contains(&character) && (character != '-' || letters.len() == 1)
        || letters.windows(3).any(|range| range[1] == '-' && (range[0]..=range[2]).contains(&character))
}

fn alphabet(own: &Variable, mut classes: Vec<&String>, guess: &mut impl FnMut(&str)) -> String {
    // A dash stands for itself only at the end.
    classes.sort_by_key(|class| (*class == "-", class.len() == 1));
    // "The capital letters A, B and C" are those three, and else a letter within a range adds nothing.
    for range in classes.clone().into_iter().filter(|class| class.chars().count() > 1) {
        let is_within =
            |class: &&String| class.chars().count() == 1 && class.chars().all(|it| is_in(range, it));
        let listed: String = classes.iter().copied().filter(is_within).cloned().collect();
        let mut seen = own.tokens().flat_map(str::chars).filter(|&it| is_in(range, it));
        let is_narrowed =
            listed.len() > 1 && !range.starts_with(char::is_numeric) && seen.all(|it| listed.contains(it));
        let is_part = |class: &&String| {
            is_within(class) || (*class != range && class.len() > 1 && range.contains(*class))
        };
        classes.retain(|class| if is_narrowed { *class != range } else { !is_part(class) });
    }
    let has = |character: char| classes.iter().any(|class| is_in(class, character));
    if !classes.is_empty() && own.tokens().flat_map(str::chars).all(has) && (!own.item.is_prose || has(' ')) {
        return quoted(&classes.into_iter().cloned().collect::<String>());
    }
    guess("alphabet");
    if classes.iter().any(|class| class.chars().count() > 1) && !own.item.is_prose {
        let others: BTreeSet<char> = own.tokens().flat_map(str::chars).filter(|&it| !has(it)).collect();
        if others.iter().all(char::is_ascii_punctuation) {
            let has_dash = others.contains(&'-') || classes.iter().any(|class| *class == "-");
            let stated = classes.iter().filter(|class| **class != "-").flat_map(|class| class.chars());
            let others = others.into_iter().filter(|&it| it != '-').chain(has_dash.then_some('-'));
            return quoted(&stated.chain(others).collect::<String>());
        }
    }
    let single = classes.iter().filter(|class| class.chars().count() == 1).map(|class| class.as_str());
    guessed_alphabet(own.tokens().chain(single).chain(own.item.is_prose.then_some(" ")))
}

fn guess_length(
    variables: &Variables,
    nth: usize,
    ends: &mut [Vec<String>; 2],
    guess: &mut impl FnMut(&str),
) {
    let own = &variables.all[nth];
    let lengths: Vec<usize> = if own.item.is_prose {
        own.seen.iter().map(|line| line.join(" ").chars().count()).collect()
    } else {
        own.tokens().map(|token| token.chars().count()).collect()
    };
    if ends[1].is_empty() {
        let mut distinct = lengths.clone();
        distinct.dedup();
        // The rows of a grid, and a string after its length, are as long as an earlier value says.
        let states_it = |other: &&Variable| {
            let mut stated: Vec<usize> = other.tokens().filter_map(|token| token.parse().ok()).collect();
            stated.dedup();
            own.path.starts_with(&other.path) && !other.is_array() && !other.is_text && stated == distinct
        };
        let exact = variables.all[..nth]
            .iter()
            .rfind(states_it)
            .map(|other| other.name.clone())
            .filter(|_| lengths.iter().any(|&length| length > 1));
        let is_grid = exact.is_some() && variables.rows_of(nth).is_some() && lengths.len() > 2;
        if distinct != [1] && !is_grid {
            guess("length");
        }
        let is_fixed = distinct.len() == 1 && (lengths.len() > 2 || distinct == [1]);
        match exact.or(is_fixed.then(|| distinct[0].to_string())) {
            Some(exact) => *ends = [vec![exact.clone()], vec![exact]],
            None => ends[1].push(round_above(lengths.iter().copied().max().unwrap_or(1) as i128)),
        }
    }
    if ends[0].is_empty() {
        ends[0].push("1".into());
    }
}
