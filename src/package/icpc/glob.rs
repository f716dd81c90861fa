//! The patterns of `submissions.yaml`: `*` within a name, and `{a,b}`.

/// Braces multiply, so a short pattern could stand for any number of plain ones.
const MOST_ALTERNATIVES: usize = 256;

pub struct Glob(Vec<String>);

impl Glob {
    pub fn new(pattern: &str) -> Option<Self> {
        let (mut pending, mut plain) = (vec![pattern.trim_end_matches('/').to_owned()], Vec::new());
        for _ in 0..MOST_ALTERNATIVES {
            let Some(pattern) = pending.pop() else { return Some(Self(plain)) };
            let innermost =
                pattern.split_once('}').and_then(|(left, after)| Some((left.rsplit_once('{')?, after)));
            match innermost {
                Some(((before, options), after)) => {
                    let options = options.split(',').take(MOST_ALTERNATIVES);
                    pending.extend(options.map(|option| format!("{before}{option}{after}")));
                }
                None => plain.push(pattern),
            }
        }
        None
    }

    /// Whether it matches `path` or a folder above it.
    pub fn covers(&self, path: &str) -> bool {
        self.0.iter().any(|pattern| {
            let mut names = path.split('/');
            pattern.split('/').all(|part| names.next().is_some_and(|name| matches_name(part, name)))
        })
    }
}

fn matches_name(pattern: &str, name: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inside = name.strip_prefix(first).and_then(|name| name.strip_suffix(last));
    inside
        .and_then(|inside| middle.split('*').try_fold(inside, |left, piece| Some(left.split_once(piece)?.1)))
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_covers_what_it_matches_and_all_below() {
        let covers = |pattern, path| Glob::new(pattern).unwrap().covers(path);
        assert!(covers("accepted", "accepted/a.py") && covers("*/a.{py,c{c,pp}}", "wrong/a.cpp"));
        assert!(
            covers("*/*a*b*", "x/cab") && !covers("*/ab*ba", "x/aba") && !covers("*.py", "accepted/a.py")
        );
        assert!(Glob::new(&"{a,b}".repeat(40)).is_none());
    }
}
