//! Plays the whole game from its rules, with no theory.

use std::collections::HashMap;

/// Every list of two or more consecutive positive sizes that adds up to `pile`, shortest first.
fn splits(pile: u32) -> Vec<Vec<u32>> {
    let lists = (2..=pile).flat_map(|parts| (1..pile).map(move |first| first..first + parts));
    lists.filter(|list| list.clone().sum::<u32>() == pile).map(Vec::from_iter).collect()
}

fn wins(mut piles: Vec<u32>, moves: &[Vec<Vec<u32>>], known: &mut HashMap<Vec<u32>, bool>) -> bool {
    piles.retain(|&pile| !moves[pile as usize].is_empty());
    piles.sort();
    if let Some(&result) = known.get(&piles) {
        return result;
    }
    let result = (0..piles.len()).any(|index| {
        let after = |parts: &[u32]| [&piles[..index], &piles[index + 1..], parts].concat();
        moves[piles[index] as usize].iter().any(|parts| !wins(after(parts), moves, known))
    });
    known.insert(piles, result);
    result
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let n: u32 = input.trim().parse().unwrap();
    let moves: Vec<_> = (0..=n).map(splits).collect();
    let mut known = HashMap::new();
    match splits(n).into_iter().find(|parts| !wins(parts.clone(), &moves, &mut known)) {
        Some(parts) => println!("{}", parts.len()),
        None => println!("-1"),
    }
}
