//! The sets that ship with the three problems.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::Folder;
use crate::{contents, holes, numbers, outcome};

#[test]
fn the_sets_are_up_to_date() {
    Folder::shipped().refute("gen --check").exits(0);
}

#[test]
fn odd_even_nim_has_both_answers_and_every_limit() {
    let (folder, set) = (Folder::shipped(), "cases/11871/generated");
    let answers = contents(&folder, set, ".out");
    for answer in ["koosaga\n", "cubelover\n"] {
        assert!(100 * answers.iter().filter(|(_, text)| text == answer).count() >= 30 * answers.len());
    }
    let inputs: Vec<_> = contents(&folder, set, ".in").iter().map(|(_, text)| numbers(text)).collect();
    for (count, pile) in [(1, 1), (100, 2_147_000_000)] {
        assert!(inputs.iter().any(|input| input[0] == count));
        assert!(inputs.iter().any(|input| input[1..].contains(&pile)));
    }
}

#[test]
fn uniform_cases_for_odd_even_nim_are_skewed_and_let_wrong_solutions_pass() {
    let (folder, mut random) = (Folder::shipped(), Xoshiro256PlusPlus::seed_from_u64(1));
    for number in 0..50 {
        let piles: Vec<String> = (0..random.random_range(1..=100))
            .map(|_| random.random_range(1..=2_147_000_000).to_string())
            .collect();
        folder.write(&format!("uniform/{number}.in"), format!("{}\n{}\n", piles.len(), piles.join(" ")));
    }
    let audit = outcome(&folder, "audit 11871 --dir uniform --mutants 0", 1);
    assert_eq!((&audit["skewed"], &audit["answers"][0]["count"]), (&true.into(), &50.into()));
    let passing = holes(&audit, "wrong_solution_passes");
    for name in ["always_koosaga.rs", "two_is_one.cpp"] {
        let hole = passing.iter().find(|hole| hole["path"].as_str().unwrap().ends_with(name));
        assert!(hole.unwrap()["counterexample"]["input"].as_str().unwrap().len() <= "2\n1 2\n".len());
    }
}
