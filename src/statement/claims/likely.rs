//! What is likely where a statement says nothing. The samples judge each of these, and a limit from here is a guess.

use std::collections::BTreeSet;

use super::graphs::pair_rows;
use super::{Claim, End};
use crate::spec::Order;
use crate::statement::phrases::{Grammar, Phrase};
use crate::statement::variables::Variables;

/// The likeliest for each value come first.
pub fn likely_claims(variables: &Variables, stated: &[Claim], grammar: &Grammar) -> Vec<Claim> {
    let all = &variables.all;
    let has_limit = |nth: usize| stated.iter().any(|claim| claim.bounds(nth, End::High));
    let first = usize::from(variables.counts_tests(0));
    let (mut claims, pairs) = (Vec::new(), pair_rows(variables));
    for (nth, own) in all.iter().enumerate().filter(|&(nth, _)| !has_limit(nth)) {
        // The number of a vertex, and the like, is at most a value that counts them.
        let is_size = |&size: &usize| {
            !own.is_text
                && !all[size].is_text
                && !variables.is_list(size)
                && own.path.starts_with(&all[size].path)
        };
        let is_from_zero =
            all.iter().any(|other| other.line() == own.line() && other.tokens().any(|it| it == "0"));
        let limits = (first..nth).filter(is_size).take(3).flat_map(|size| {
            let name = &all[size].name;
            is_from_zero.then(|| format!("{name}-1")).into_iter().chain([name.clone()])
        });
        let sizes = limits.map(|limit| Claim::LikelyLimit(nth, End::High, limit));
        let is_alike = |&other: &usize| {
            all[other].line() == own.line()
                && (all[other].is_text, all[other].is_array()) == (own.is_text, own.is_array())
                && (all[other].item.is_unnamed() && own.item.is_unnamed() || all[other].label == own.label)
                && has_limit(other)
                && stated.iter().all(|claim| match claim {
                    Claim::Bound { variable, limit, .. } if *variable == other => {
                        limit.plain.iter().chain(&limit.whole).all(|&used| used < nth)
                    }
                    _ => true,
                })
        };
        let alike = (0..all.len()).filter(is_alike).map(|other| Claim::LikelyAlike(nth, other));
        let is_numbered = own.label.iter().any(|stem| grammar.matches(Phrase::Numbered, stem))
            || pairs.iter().any(|(_, ends)| ends.contains(&nth) && !ends.iter().any(|&end| has_limit(end)));
        claims.extend(sizes.clone().filter(|_| is_numbered).chain(alike));
        claims.extend(sizes.filter(|_| !is_numbered && variables.is_list(nth)));
    }
    for (nth, own) in
        all.iter().enumerate().filter(|&(nth, own)| own.is_array() && !own.is_text && !has_limit(nth))
    {
        let is_permutation =
            |tokens: &Vec<&str>| (1..=tokens.len()).all(|value| tokens.contains(&&*value.to_string()));
        let are_permutations = own.seen.iter().take(20).all(|it| it.len() <= 100 && is_permutation(it))
            && own.seen.iter().any(|it| it.len() > 3);
        claims.extend(are_permutations.then_some(Claim::Order(nth, Order::Distinct)));
    }
    for (nth, own) in
        all.iter().enumerate().filter(|(_, own)| own.is_big_number && !is_constrained(stated, &own.name))
    {
        let has_alphabet =
            stated.iter().any(|claim| matches!(claim, Claim::Characters(text, _) if *text == nth));
        claims.extend((!has_alphabet).then(|| Claim::Characters(nth, "0-9".into())));
        let text = format!("require {0}[1] != \"0\" or {0} == \"0\"", own.name);
        claims.push(Claim::Guess { block: own.path.last().copied(), text });
    }
    for own in all.iter().filter(|own| own.item.is_prose) {
        let text = format!("require {0}[1] != \" \" and {0}[len({0})] != \" \"", own.name);
        claims.push(Claim::Condition { block: own.path.last().copied(), text });
    }
    claims
}

/// A symbol that each board of the samples has once, such as the start of a maze, is always there once.
pub fn single_symbols(variables: &Variables, stated: &[Claim]) -> Vec<Claim> {
    let (all, mut claims) = (&variables.all, Vec::new());
    for (nth, own) in all.iter().enumerate().filter(|(_, own)| !is_constrained(stated, &own.name)) {
        let outside = &own.path[..own.path.len() - usize::from(variables.rows_of(nth).is_some())];
        let boards = all.iter().find(|other| other.path == outside).map_or(0, |other| other.seen.len());
        let symbols = stated.iter().flat_map(|claim| match claim {
            Claim::Characters(text, class) if *text == nth && class.len() == 1 => std::slice::from_ref(class),
            Claim::Options(list, tokens) if *list == nth && own.is_array() && !own.is_text => tokens,
            _ => &[],
        });
        let count = |symbol: &str| -> usize {
            own.tokens()
                .map(|it| if own.is_text { it.matches(symbol).count() } else { (it == symbol).into() })
                .sum()
        };
        let cells: usize = own.tokens().map(str::len).sum();
        for symbol in
            BTreeSet::from_iter(symbols).into_iter().filter(|it| count(it) == boards && cells >= 8 * boards)
        {
            let text = format!("require {} == 1", own.count_of(symbol));
            claims.push(Claim::Guess { block: outside.last().copied(), text });
        }
    }
    claims
}

fn is_constrained(stated: &[Claim], name: &str) -> bool {
    let has_name =
        |text: &str| text.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == name);
    stated.iter().any(|claim| matches!(claim, Claim::Condition { text, .. } if has_name(text)))
}
