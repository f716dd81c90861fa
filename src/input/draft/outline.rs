//! The shape of an input, without its limits: a flat list of steps.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Step {
    /// So many single values, then perhaps an array.
    Line {
        singles: usize,
        array: Option<DraftCount>,
    },
    /// A line of words and spaces.
    Prose,
    /// A line whose first token tells what follows, as a query's does.
    Kinds,
    /// Begins a `repeat`.
    Open(DraftCount),
    Close,
}

/// A single value: which of those on the line of which step.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Var {
    pub step: usize,
    pub nth: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DraftCount {
    /// `times * var + plus`
    Stated {
        var: Var,
        times: i128,
        plus: i128,
    },
    Product(Var, Var),
    /// The number of the round, as in the rows of a triangle.
    Round,
    Constant(usize),
    /// To the end of the line, or of the input.
    Unstated,
    /// To the last line, which is the same in all samples.
    Terminated,
}

impl DraftCount {
    pub fn vars(self) -> impl Iterator<Item = Var> {
        let vars = match self {
            Self::Stated { var, .. } => [Some(var), None],
            Self::Product(first, second) => [Some(first), Some(second)],
            _ => [None, None],
        };
        vars.into_iter().flatten()
    }

    /// The value that it is, plus a constant.
    pub fn offset(self) -> Option<(Var, i128)> {
        match self {
            Self::Stated { var, times: 1, plus } => Some((var, plus)),
            _ => None,
        }
    }
}

impl Step {
    pub fn count(self) -> Option<DraftCount> {
        match self {
            Self::Line { array, .. } => array,
            Self::Open(count) => Some(count),
            _ => None,
        }
    }
}

/// The `Open` steps that have no `Close` yet, outermost first.
pub fn open_blocks(steps: &[Step]) -> Vec<usize> {
    let mut open = Vec::new();
    for (at, step) in steps.iter().enumerate() {
        match step {
            Step::Open(_) => open.push(at),
            Step::Close => _ = open.pop(),
            _ => {}
        }
    }
    open
}

/// The values that the step after `steps` can use, in the order read.
pub fn vars_in_scope(steps: &[Step]) -> Vec<Var> {
    let (mut vars, mut marks) = (Vec::new(), Vec::new());
    for (step, kind) in steps.iter().enumerate() {
        match *kind {
            Step::Line { singles, .. } => vars.extend((0..singles).map(|nth| Var { step, nth })),
            Step::Open(_) => marks.push(vars.len()),
            Step::Close => vars.truncate(marks.pop().unwrap_or_default()),
            Step::Prose | Step::Kinds => {}
        }
    }
    vars
}

/// The `Close` of the block that begins at `open`.
pub fn close_of(steps: &[Step], open: usize) -> Option<usize> {
    let mut depth = 0;
    (open..steps.len()).find(|&at| {
        depth += i32::from(matches!(steps[at], Step::Open(_))) - i32::from(steps[at] == Step::Close);
        depth == 0
    })
}

/// The count of the `repeat` whose only line is `step`.
pub fn rows_of(steps: &[Step], step: usize) -> Option<DraftCount> {
    match (steps.get(step.checked_sub(1)?)?, steps.get(step + 1)?) {
        (Step::Open(count), Step::Close) => Some(*count),
        _ => None,
    }
}
