//! Changes other values so that a `require` that an edit broke holds again.

use super::edit::Edit;
use super::edit_model::Cell;
use super::slot_roles::SlotRoles;
use crate::spec::{Arity, Binary, Comparison, Env, Expr, Kind, Node, Reduce, Slot};

/// By slot, the cell of the model that each new number or character came from.
pub struct Origins(Vec<Vec<Option<u32>>>);

impl Origins {
    pub fn new(slots: usize) -> Self {
        Self(vec![Vec::new(); slots])
    }

    pub fn push(&mut self, slot: Slot, cell: Option<Cell>) {
        self.0[slot.0].push(cell.map(|cell| cell.at as u32));
    }

    /// Those of the last `count` values, the latest first.
    fn latest(&self, slot: Slot, count: usize) -> impl Iterator<Item = Cell> {
        self.0[slot.0].iter().rev().take(count).flatten().map(move |&at| Cell { slot, at: at as usize })
    }
}

/// New values for cells that the edit left alone, so that a comparison that is broken holds.
pub fn mend_requirement(
    env: &Env,
    roles: &SlotRoles,
    edit: &Edit,
    origins: &Origins,
    condition: &Expr,
) -> Option<Vec<(Cell, i128)>> {
    let Node::Binary(Binary::Compare(comparison), left, right) = &condition.node else { return None };
    if condition.arity != Arity::One || left.kind == Kind::Text {
        return None;
    }
    let mut sides = [(left, *comparison, right), (right, comparison.mirrored(), left)];
    // A stated total follows its parts, rather than the other way round.
    sides.sort_by_key(|(side, ..)| side.name().is_none());
    sides.into_iter().find_map(|(side, comparison, other)| {
        let margin = match comparison {
            Comparison::Less => -1,
            Comparison::Greater | Comparison::NotEqual => 1,
            Comparison::Equal | Comparison::AtMost | Comparison::AtLeast => 0,
        };
        let lack = env.number(other).ok()?.checked_add(margin)?.checked_sub(env.number(side).ok()?)?;
        let (list, wanted) = match &side.node {
            Node::Reduce(Reduce::Sum, list) => (&**list, None),
            Node::Reduce(Reduce::Occurrences(wanted), list) => (&**list, Some(*wanted as i128)),
            _ => (&**side, None),
        };
        let (slot, values) = (
            list.name().filter(|&slot| roles.of(slot).is_editable && !roles.of(slot).is_counter)?,
            env.values(list).ok()?,
        );
        let count = if wanted.is_some() { values.texts().chars().len() } else { values.len() };
        let cells = origins.latest(slot, count).filter(|&cell| !edit.is_changed(cell));
        match wanted {
            None => share_out(edit, cells, lack),
            Some(wanted) => respell(edit, cells.collect(), wanted, lack),
        }
    })
}

fn share_out(edit: &Edit, cells: impl Iterator<Item = Cell>, mut lack: i128) -> Option<Vec<(Cell, i128)>> {
    let mut mends = Vec::new();
    for cell in cells {
        let value = edit.model.limits(cell).clamp(edit.value(cell).saturating_add(lack));
        lack -= value - edit.value(cell);
        mends.push((cell, value));
        if lack == 0 {
            return Some(mends);
        }
    }
    None
}

/// Trades the wanted character with the commonest other, which is the least likely to be counted too.
fn respell(edit: &Edit, cells: Vec<Cell>, wanted: i128, lack: i128) -> Option<Vec<(Cell, i128)>> {
    let mut others: Vec<i128> =
        cells.iter().map(|&cell| edit.value(cell)).filter(|&value| value != wanted).collect();
    others.sort_unstable();
    let commonest = others.chunk_by(i128::eq).rev().max_by_key(|run| run.len())?[0];
    let (old, new) = if lack > 0 { (commonest, wanted) } else { (wanted, commonest) };
    let needed = usize::try_from(lack.unsigned_abs()).ok()?;
    let places = cells.into_iter().filter(|&cell| edit.value(cell) == old).take(needed);
    Some(places.map(|cell| (cell, new)).collect::<Vec<_>>()).filter(|mends| mends.len() == needed)
}
