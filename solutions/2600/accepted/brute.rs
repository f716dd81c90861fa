//! Plays the whole game from its rules, with no theory.

use std::collections::HashMap;

fn wins(boxes: [u32; 2], moves: &[u32], known: &mut HashMap<[u32; 2], bool>) -> bool {
    if let Some(&result) = known.get(&boxes) {
        return result;
    }
    let [first, second] = boxes;
    let result = moves.iter().any(|&taken| {
        (taken <= first && !wins([first - taken, second], moves, known))
            || (taken <= second && !wins([first, second - taken], moves, known))
    });
    known.insert(boxes, result);
    result
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u32> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (moves, games) = numbers.split_at(3);
    let mut known = HashMap::new();
    for boxes in games.chunks(2) {
        println!("{}", if wins([boxes[0], boxes[1]], moves, &mut known) { "A" } else { "B" });
    }
}
