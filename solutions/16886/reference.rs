//! Sprague–Grundy: a split leaves independent piles, so it leads to the XOR of their numbers, and a
//! pile's own number is the least one that no split leads to. A split wins when it leads to zero.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let n: usize = input.trim().parse().unwrap();

    // splits[pile] has each way to write it as first + (first + 1) + … with `parts` terms.
    let mut splits = vec![Vec::new(); n + 1];
    for parts in (2..).take_while(|parts| parts * (parts + 1) / 2 <= n) {
        for (first, pile) in (1..).zip((parts * (parts + 1) / 2..=n).step_by(parts)) {
            splits[pile].push((first, parts));
        }
    }

    // prefix[pile] is the XOR of the numbers of piles 1 to `pile`, so a split costs one step.
    let mut prefix = vec![0; n + 1];
    let leads_to = |prefix: &[usize], (first, parts): (usize, usize)| prefix[first + parts - 1] ^ prefix[first - 1];
    for pile in 1..=n {
        let is_reached = |number| splits[pile].iter().any(|&split| leads_to(&prefix, split) == number);
        let grundy = (0..).find(|&number| !is_reached(number)).unwrap();
        prefix[pile] = prefix[pile - 1] ^ grundy;
    }

    match splits[n].iter().find(|&&split| leads_to(&prefix, split) == 0) {
        Some((_, parts)) => println!("{parts}"),
        None => println!("-1"),
    }
}
