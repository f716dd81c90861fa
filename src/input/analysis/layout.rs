//! Where each slot of a description lies: its turn, and the loops and branches around it.

use super::Term;
use crate::spec::{Comparison, Domain, Slot, Span};
pub struct Layout {
    pub places: Vec<SlotPlace>,
    pub scopes: Vec<Scope>,
    /// That of the next slot to be declared.
    pub turn: usize,
}

#[derive(Default, Clone)]
pub struct SlotPlace {
    /// Slots get their values in the order of their turns, which count from 1.
    pub turn: usize,
    /// From the outermost, its own array included.
    pub scopes: Vec<usize>,
    /// Those of the scopes that are loops.
    pub loops: Vec<usize>,
    /// The ends of its value or length, wherever it is declared.
    pub domains: Vec<(Term, Term)>,
    /// For a text, how long it is.
    pub length: Option<Term>,
    pub is_index: bool,
    pub domain: Option<Domain>,
    /// Its values within each round at this depth must all differ.
    pub distinct_within: Option<usize>,
    /// How its values compare with earlier ones, beyond what its range says.
    pub limits: Vec<(Comparison, Term)>,
    /// For a count, its value; for the choice of an `if`, the condition.
    pub term: Option<Term>,
    /// For a count, where its loop starts.
    pub first_turn_inside: usize,
}

/// A `repeat`, an array, a branch or an alternative.
pub struct Scope {
    /// True if it is entered.
    pub guard: Term,
    pub rounds: Option<Rounds>,
    /// The first turn inside, and the first after.
    pub turns: std::ops::Range<usize>,
    /// The scopes around it, and then itself.
    pub path: Vec<usize>,
    pub span: Span,
}

pub struct Rounds {
    /// The column of counts.
    pub slot: Slot,
    pub count: Term,
}

impl Layout {
    pub fn place(&self, slot: Slot) -> &SlotPlace {
        &self.places[slot.0]
    }

    /// The count slot and the count of each of these loops.
    pub fn rounds<'a>(&'a self, loops: &'a [usize]) -> impl DoubleEndedIterator<Item = &'a Rounds> {
        loops.iter().filter_map(|&scope| self.scopes[scope].rounds.as_ref())
    }

    /// The loops that make `slot` a list to those who look from `depth`.
    pub fn loops_below(&self, slot: Slot, depth: usize) -> &[usize] {
        self.place(slot).loops.get(depth..).unwrap_or_default()
    }

    /// Every slot whose value bears on the term's.
    pub fn slots_of(&self, term: &Term) -> Vec<Slot> {
        let mut slots: Vec<Slot> = term.names().into_iter().map(|(slot, _)| slot).collect();
        for total in term.totals() {
            slots.extend(self.slots_of(&total.item));
            for &member in &total.members {
                let counts = self.rounds(self.loops_below(member, total.depth));
                slots.extend(counts.flat_map(|rounds| rounds.count.names()).map(|(slot, _)| slot));
            }
        }
        slots.sort_unstable();
        slots.dedup();
        slots
    }
}
