//! Sprague–Grundy: a split leaves independent piles, so it leads to the XOR of their numbers, and a
//! pile's own number is the least one that no split leads to. A split wins when it leads to zero.

/// Each way to write `pile` as consecutive sizes: how many parts, and the number that it leads to.
/// `prefix[size]` is the XOR of the numbers of the sizes 1 to `size`, so a split costs one step.
fn splits(pile: u32, prefix: &[u32]) -> impl Iterator<Item = (u32, u32)> + '_ {
    let least_total = |parts: u32| parts * (parts + 1) / 2;
    (2..)
        .take_while(move |&parts| least_total(parts) <= pile)
        .filter(move |&parts| (pile - least_total(parts)) % parts == 0)
        .map(move |parts| {
            let before = (pile - least_total(parts)) / parts;
            (parts, prefix[(before + parts) as usize] ^ prefix[before as usize])
        })
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let n: u32 = input.trim().parse().unwrap();

    // No part is larger than half of the pile, rounded up.
    let mut prefix = vec![0];
    for pile in 1..=n / 2 + 1 {
        let reached: Vec<u32> = splits(pile, &prefix).map(|(_, number)| number).collect();
        let grundy = (0..).find(|number| !reached.contains(number)).unwrap();
        prefix.push(prefix[pile as usize - 1] ^ grundy);
    }

    let winning = splits(n, &prefix).find(|&(_, number)| number == 0);
    match winning {
        Some((parts, _)) => println!("{parts}"),
        None => println!("-1"),
    }
}
