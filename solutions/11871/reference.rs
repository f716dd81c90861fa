//! Sprague–Grundy: a position's number is the least one that no move leads to, piles combine by XOR,
//! and the player to move wins when the total is not zero.

/// An even pile moves to every smaller even pile but 0, so 2, 4, 6… get 0, 1, 2…
/// An odd pile moves to every smaller odd pile and to 0, so 1, 3, 5… get 1, 2, 3…
fn grundy(pile: u64) -> u64 {
    if pile % 2 == 0 { pile / 2 - 1 } else { pile / 2 + 1 }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let piles = input.split_whitespace().skip(1).map(|word| word.parse::<u64>().unwrap());
    let total = piles.fold(0, |total, pile| total ^ grundy(pile));
    println!("{}", if total != 0 { "koosaga" } else { "cubelover" });
}
