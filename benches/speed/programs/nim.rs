fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let piles = input.split_whitespace().skip(1).map(|word| word.parse::<u64>().unwrap());
    let total = piles.fold(0, |total, pile| total ^ if pile % 2 == 1 { pile / 2 + 1 } else { pile / 2 - 1 });
    println!("{}", if total != 0 { "koosaga" } else { "cubelover" });
}
