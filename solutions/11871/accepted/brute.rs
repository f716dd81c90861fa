//! Plays the whole game from its rules, with no theory.

use std::collections::HashMap;

fn wins(mut piles: Vec<u32>, known: &mut HashMap<Vec<u32>, bool>) -> bool {
    piles.sort();
    if let Some(&result) = known.get(&piles) {
        return result;
    }
    let mut result = false;
    for (index, &pile) in piles.iter().enumerate() {
        for taken in 1..=pile {
            let is_legal = if taken == pile { pile % 2 == 1 } else { taken % 2 == 0 };
            if is_legal && !result {
                let mut next = piles.clone();
                next[index] -= taken;
                result = !wins(next, known);
            }
        }
    }
    known.insert(piles, result);
    result
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let piles = input.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
    println!("{}", if wins(piles, &mut HashMap::new()) { "koosaga" } else { "cubelover" });
}
