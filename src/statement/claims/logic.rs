//! The claims of sentences that join comparisons.

use super::comparisons::{is_about_indices, joined};
use super::{End, Reader};
use crate::spec::Comparison;
use crate::statement::formula::{Chain, Formula};
use crate::statement::phrases::{Found, Phrase};
use crate::statement::sentence::Part;
use crate::statement::variables::Written;

impl Reader<'_> {
    /// "If … then …" and "… or …".
    pub(super) fn logic(&mut self, found: &Found) -> Option<()> {
        let chains = |nth| {
            Vec::from_iter(
                self.sentence
                    .argument(found, nth)
                    .into_iter()
                    .filter_map(|part| if let Part::Chain(chain) = part { Some(chain) } else { None }),
            )
        };
        let (premise, sides) =
            if found.phrase == Phrase::Implies { (chains(0).pop(), chains(1)) } else { (None, chains(0)) };
        let premise = premise.filter(|premise| !is_about_indices(premise, self.variables));
        let place = found.arguments[usize::from(found.phrase == Phrase::Implies)].clone()?;
        let is_either = found.phrase == Phrase::Either
            || ["or", "または", "もしくは"]
                .iter()
                .any(|word| self.sentence.template[place.clone()].contains(word));
        if premise.is_none() && !is_either {
            sides.into_iter().for_each(|chain| self.chain(chain));
            return Some(());
        }
        let simple: Option<Vec<(&Formula, Comparison, &Formula)>> = sides
            .iter()
            .map(|chain| {
                (chain.comparisons.len() == 1)
                    .then(|| (&chain.groups[0][0], chain.comparisons[0], &chain.groups[1][0]))
            })
            .collect();
        if let (None, Some(simple)) = (premise, simple) {
            let lists: Option<Vec<Vec<usize>>> = simple
                .iter()
                .map(|&(left, comparison, right)| self.compared_lists(left, comparison, right))
                .collect();
            if let Some(lists) = lists {
                return self.order(&lists.concat(), Comparison::NotEqual);
            }
            if simple.iter().all(|&(left, comparison, right)| {
                left == simple[0].0 && comparison == Comparison::Equal && right.names().is_empty()
            }) {
                let subjects = self.variables.meant(simple[0].0.name()?, self.context);
                let further = self.sentence.argument(found, 0).into_iter().filter_map(Part::formula);
                self.options(
                    &subjects,
                    &Vec::from_iter(simple.iter().map(|side| side.2.clone()).chain(further)),
                );
                return Some(());
            }
        }
        let whole = |chain: &Chain| {
            let links = chain.groups.windows(2).zip(&chain.comparisons).flat_map(|(pair, &comparison)| {
                pair[0]
                    .iter()
                    .flat_map(move |left| pair[1].iter().map(move |right| (left, comparison, right)))
            });
            Some(joined(
                links
                    .map(|(left, comparison, right)| self.condition(left, comparison, right))
                    .collect::<Option<_>>()?,
                " and ",
            ))
        };
        let mut written = joined(
            sides.iter().map(|chain| whole(chain)).collect::<Option<_>>()?,
            if is_either { " or " } else { " and " },
        );
        if let Some(premise) = premise {
            let premise = whole(premise)?;
            written =
                joined(vec![Written { text: format!("not ({})", premise.text), ..premise }, written], " or ");
        }
        self.require(&written);
        // One side gives the range, and the other a value outside it, as in "a = -1 or 1 ≤ a ≤ n".
        for chain in &sides {
            if let [low, inner, high] = &chain.groups[..] {
                let others = sides
                    .iter()
                    .filter(|other| other.groups.len() == 2 && other.groups[0] == *inner)
                    .filter_map(|other| other.groups[1][0].integer());
                self.imply(
                    &inner[0],
                    End::Low,
                    &others.chain(low[0].integer()).min().map_or(low[0].clone(), Formula::Integer),
                );
                self.imply(&inner[0], End::High, &high[0]);
            }
        }
        Some(())
    }
}
