//! Pairs inputs with answers, by their names alone.

use std::collections::HashMap;

use super::case_names::{CaseName, Certainty, Role, is_data_name};

/// One input, and the files that may answer it, as places in the list of names.
pub struct Pair {
    pub input: usize,
    /// The most trusted answers. If they differ, nothing tells which is right.
    pub answers: Vec<usize>,
    /// Such as `1.out` beside `1.ans`, which by custom is some program's own output.
    pub outranked: Vec<usize>,
}

/// A file that is in no pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stray {
    /// It is surely an answer, and has no input.
    Answer,
    /// Its name has a word that may mark a role.
    Marked,
    Unmarked,
}

pub fn pair_names(names: &[&str]) -> (Vec<Pair>, Vec<(usize, Stray)>) {
    let files: Vec<CaseName> = names.iter().map(|name| CaseName::of(name)).collect();
    let answer_role = |at: usize| files[at].role.map(|(role, _)| role).filter(|role| *role != Role::Input);
    let is_sure = |at: usize| matches!(files[at].role, Some((_, Certainty::Sure)));
    let mut inputs: HashMap<(usize, &str), Vec<usize>> = HashMap::new();
    for at in (0..files.len()).filter(|&at| answer_role(at).is_none() || !is_sure(at)) {
        for (level, key) in files[at].keys.iter().enumerate() {
            inputs.entry((level, key)).or_default().push(at);
        }
    }
    // An unmarked file is an input only where no marked one is: `a` beside `a.in` is a program.
    let claim = |at: usize| match files[at].role {
        Some((Role::Input, _)) => 2,
        None => 1,
        Some(_) => 0,
    };
    let mut found: Vec<Vec<((bool, Role), usize)>> = vec![Vec::new(); files.len()];
    let mut is_answer = vec![false; files.len()];
    let mut answers: Vec<(usize, Role)> =
        (0..files.len()).filter_map(|at| Some((at, answer_role(at)?))).collect();
    answers.sort_by_key(|&(at, _)| !is_sure(at));
    for (answer, role) in answers {
        let partners = files[answer].keys.iter().enumerate().find_map(|(level, key)| {
            let is_open = |at: &usize| *at != answer && (claim(*at) > 0 || is_sure(answer));
            let mut partners: Vec<usize> =
                inputs.get(&(level, key))?.iter().copied().filter(is_open).collect();
            let best = partners.iter().map(|&at| claim(at)).max()?;
            partners.retain(|&at| claim(at) == best);
            (level == 0 || partners.len() == 1).then_some(partners)
        });
        for input in partners.filter(|_| found[answer].is_empty()).into_iter().flatten() {
            found[input].push(((is_sure(answer), role), answer));
            is_answer[answer] = true;
        }
    }
    let (mut pairs, mut strays) = (Vec::new(), Vec::new());
    for (at, found) in found.into_iter().enumerate().filter(|(at, _)| !is_answer[*at]) {
        let file_name = names[at].rsplit('/').next().unwrap_or_default();
        let is_number = file_name.bytes().all(|byte| byte.is_ascii_digit());
        let stray = match files[at].role {
            _ if !found.is_empty() => None,
            Some((Role::Input, Certainty::Sure)) => None,
            Some((_, Certainty::Sure)) => Some(Stray::Answer),
            Some(_) if is_data_name(names[at]) => Some(Stray::Marked),
            None if is_number && inputs[&(0, &*files[at].keys[0])].len() == 1 => None,
            _ => Some(Stray::Unmarked),
        };
        if let Some(stray) = stray {
            strays.push((at, stray));
            continue;
        }
        let best = found.iter().map(|(trust, _)| *trust).max();
        let those = |is_best| found.iter().filter(move |it| (Some(it.0) == best) == is_best).map(|it| it.1);
        pairs.push(Pair { input: at, answers: those(true).collect(), outranked: those(false).collect() });
    }
    (pairs, strays)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(names: &[&str]) -> Vec<String> {
        let line = |pair: Pair| {
            let files = [pair.input].into_iter().chain(pair.answers).map(|at| names[at]);
            files.collect::<Vec<_>>().join(" ")
        };
        pair_names(names).0.into_iter().map(line).collect()
    }

    #[test]
    fn every_common_naming_is_paired() {
        for pair in [
            "1.in 1.out",
            "1.IN 1.ANS",
            "a.in a.out",
            "1.in 1.sol",
            "task.in.1a task.out.1a",
            "01 01.a",
            "input1.txt output1.txt",
            "input.txt output.txt",
            "input.txt expected_output.txt",
            "1.in.txt 1.out.txt",
            "case_1_input.txt case_1_output.txt",
            "in/x.txt out/x.txt",
            "in/x out/x",
            "in/x_00.in out/x_00.out",
            "input/input00.txt output/output00.txt",
            "mine_input0.txt mine_output0.txt",
            "sampleInput1.txt sampleOutput1.txt",
            "sample_input_1.in sample_output_1.out",
            "in/large/x.txt out/large/x.txt",
            "test_inputs/x.txt test_outputs/x.txt",
            "2.in.gz 2.out",
            "SUM.INP SUM.OUT",
            "A.in1 A.out1",
            "I.1 O.1",
            "001.dat 001.ans",
            "max-out-degree.txt max-out-degree.ans",
        ] {
            let names: Vec<&str> =
                pair.split(' ').chain(["README.md", "input.spec", "fast_output.h"]).collect();
            assert_eq!(pairs(&names), [pair]);
        }
    }

    #[test]
    fn names_that_differ_only_in_a_role_word_stay_apart() {
        let names = ["all-in.in", "all-in.out", "all-out.in", "all-out.out", "all.in", "all.out"];
        assert_eq!(pairs(&names), ["all-in.in all-in.out", "all-out.in all-out.out", "all.in all.out"]);
    }

    #[test]
    fn what_has_no_partner_is_told_apart() {
        let (pairs, strays) = pair_names(&["1.in", "2.out", "on_input_format.txt", "big.txt"]);
        assert_eq!((pairs.len(), pairs[0].answers.len()), (1, 0));
        assert_eq!(strays, [(1, Stray::Answer), (2, Stray::Marked), (3, Stray::Unmarked)]);
    }
}
