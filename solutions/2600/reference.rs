//! Sprague–Grundy: a box's number is the least one that no move leads to. Two boxes combine by XOR,
//! so the first player wins exactly when their numbers differ.

const MOST_MARBLES: usize = 500;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (moves, games) = numbers.split_at(3);

    let mut grundy = [0; MOST_MARBLES + 1];
    for marbles in 1..=MOST_MARBLES {
        let is_reached = |number| moves.iter().any(|&taken| taken <= marbles && grundy[marbles - taken] == number);
        grundy[marbles] = (0..).find(|&number| !is_reached(number)).unwrap();
    }

    for boxes in games.chunks(2) {
        println!("{}", if grundy[boxes[0]] != grundy[boxes[1]] { "A" } else { "B" });
    }
}
