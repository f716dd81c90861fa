//! Which rows are the edges of a graph, and what the story says of that graph.

use super::{Claim, End, GraphWord};
use crate::statement::layout::{Rounds, Step};
use crate::statement::phrases::Phrase;
use crate::statement::variables::{Context, Variables, Written};

pub fn graph_word(phrase: Phrase) -> Option<GraphWord> {
    Some(match phrase {
        Phrase::Tree => GraphWord::Tree,
        Phrase::Simple => GraphWord::Simple,
        Phrase::NoLoops => GraphWord::NoLoops,
        Phrase::NoRepeatedEdges => GraphWord::NoRepeatedEdges,
        Phrase::Connected => GraphWord::Connected,
        Phrase::Acyclic => GraphWord::Acyclic,
        _ => return None,
    })
}

/// Each block of rows that start with two numbers, with those two.
pub fn pair_rows(variables: &Variables) -> Vec<(usize, [usize; 2])> {
    let is_end = |nth: usize, place: usize| {
        variables.all.get(nth).is_some_and(|own| {
            own.place[2] == place && !own.is_text && !own.is_array() && !own.is_in_alternative
        })
    };
    let firsts = (0..variables.all.len()).filter(|&nth| is_end(nth, 0) && is_end(nth + 1, 1));
    firsts
        .filter_map(|nth| {
            Some((
                variables.rows_of(nth).filter(|&block| variables.all[nth].place[0] == block + 1)?,
                [nth, nth + 1],
            ))
        })
        .collect()
}

/// The `n` of rows that are `n - 1` in number.
pub fn vertices_of_tree(variables: &Variables, block: usize) -> Option<crate::statement::formula::Formula> {
    let Step::Open { rounds: Rounds::Counted { count, .. }, .. } = &variables.steps[block] else {
        return None;
    };
    Some(count.clone().plus(1)).filter(|vertices| vertices.name().is_some())
}

/// What the samples and the story suggest of the rows that may be edges. The samples judge each of these.
pub fn assumed_shapes(variables: &Variables, stated: &[Claim], story: &[Phrase]) -> Vec<Claim> {
    let mut claims = Vec::new();
    for (nth, (block, ends)) in pair_rows(variables).into_iter().enumerate() {
        let limit = |end: usize| {
            stated.iter().find_map(|claim| {
                if let Claim::Bound { variable, end: End::High, limit, .. } = claim {
                    (*variable == end).then_some(limit)
                } else {
                    None
                }
            })
        };
        let are_vertices = limit(ends[1]).is_none_or(|limit| !limit.plain.is_empty());
        let tree = vertices_of_tree(variables, block).filter(|_| are_vertices);
        let is_graph = stated.iter().any(|claim| matches!(claim, Claim::Graph(own, _) if *own == block));
        let first_number = variables
            .all
            .iter()
            .find(|own| own.path.len() + 1 == variables.all[ends[0]].path.len() && !own.is_text)
            .and_then(|own| own.item.name.clone());
        let vertices =
            tree.clone().or(first_number.filter(|_| is_graph).map(crate::statement::formula::Formula::Name));
        if let Some(vertices) = vertices.filter(|_| limit(ends[1]).is_none()) {
            let from_zero = ends.iter().any(|&end| variables.all[end].tokens().any(|token| token == "0"));
            let limits = [
                (End::Low, crate::statement::formula::Formula::Integer((!from_zero).into())),
                (End::High, vertices.plus(-i128::from(from_zero))),
            ];
            for (variable, (end, limit)) in
                ends.into_iter().flat_map(|variable| limits.iter().map(move |limit| (variable, limit)))
            {
                claims.extend(variables.write(limit, Context::default()).map(|limit| Claim::Bound {
                    variable,
                    end: *end,
                    limit,
                    is_implied: true,
                }));
            }
        }
        if tree.is_some() {
            claims.push(Claim::Graph(block, GraphWord::Tree));
        } else if nth == 0 && are_vertices {
            // As many edges as there are pairs of vertices, at most.
            let is_of_pairs = |limit: &Written| {
                variables.all.iter().any(|own| limit.text.contains(&format!("{0}*({0}-1)/2", own.name)))
            };
            let is_simple = stated.iter().any(
                |claim| matches!(claim, Claim::Bound { end: End::High, limit, .. } if is_of_pairs(limit)),
            );
            claims.extend(is_simple.then_some(Claim::Graph(block, GraphWord::Simple)));
            let words = story.iter().filter_map(|&phrase| {
                if phrase == Phrase::Directed { Some(GraphWord::Directed) } else { graph_word(phrase) }
            });
            claims
                .extend(words.filter(|&word| word != GraphWord::Tree).map(|word| Claim::Graph(block, word)));
        }
    }
    claims
}
