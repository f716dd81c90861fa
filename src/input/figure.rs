//! The tree, graph or grid in an input, for drawing.

use super::Input;
use super::replay::ReplayPlan;
use crate::spec::{
    Column, CountKind, Cursor, Domain, Expr, Graph, GraphKind, Line, Repeat, Shape, Slot, Spec, Statement,
    Tokens, Values, for_each_field, for_each_statement, show_number,
};

/// Beyond these a picture shows nothing that the text does not.
const MAX_VERTICES: i128 = 60;
const MAX_EDGES: usize = 150;
const MAX_SIDE: usize = 40;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Figure {
    Graph { directed: bool, tree: bool, vertices: Vec<String>, edges: Vec<FigureEdge> },
    Grid { rows: Vec<Vec<String>> },
}

/// The ends are places in `vertices`. The label is the rest of the edge's values.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct FigureEdge {
    pub from: usize,
    pub to: usize,
    pub label: String,
}

/// The first graph, array of parents or grid, if it is small and the input has just one of it.
pub fn figure(spec: &Spec, input: &Input) -> Option<Figure> {
    let drawing = Drawing { spec, input };
    let mut found = None;
    for_each_statement(spec.body(), &mut |statement| {
        found = found.take().or_else(|| match statement {
            Statement::Repeat(repeat @ Repeat { shape: Some(Shape::Graph(graph)), .. }) => {
                drawing.graph(repeat, graph)
            }
            Statement::Repeat(repeat) => drawing.grid(repeat),
            Statement::Line(line) => line.values().find_map(|values| drawing.parents(values)),
            _ => None,
        });
    });
    found
}

struct Drawing<'a> {
    spec: &'a Spec,
    input: &'a Input,
}

impl Drawing<'_> {
    fn graph(&self, repeat: &Repeat, graph: &Graph) -> Option<Figure> {
        let rounds = self.only_count(repeat.count.slot).filter(|&rounds| rounds <= MAX_EDGES)?;
        let (low, high) = (self.number(&graph.vertices.low)?, self.number(&graph.vertices.high)?);
        let columns = self.input.columns();
        let mut cursor = Cursor::new(columns);
        let edges = (0..rounds).map(|_| {
            let mut values = Vec::new();
            cursor.walk(columns, &repeat.body, &mut |tokens| {
                if let Tokens::Values(slot, part) = tokens {
                    values.extend(part.map(|at| (slot, at)));
                }
            });
            let end = |nth: usize| {
                let &(slot, at) = values.get(nth)?;
                usize::try_from(self.input.numbers(slot).get(at)?.checked_sub(low)?).ok()
            };
            let rest: Vec<String> = values.iter().skip(2).map(|&(slot, at)| self.token(slot, at)).collect();
            Some(FigureEdge { from: end(0)?, to: end(1)?, label: rest.join(" ") })
        });
        Some(Figure::Graph {
            directed: graph.kind.is_directed(),
            tree: graph.kind == GraphKind::Tree,
            vertices: vertices(low, high)?,
            edges: edges.collect::<Option<_>>()?,
        })
    }

    /// `p[i in 2..n]: 1..i-1`
    fn parents(&self, values: &Values) -> Option<Figure> {
        let ([target], Domain::Range { bounds, .. }) = (&values.targets[..], &values.domain) else {
            return None;
        };
        let count = target.array.as_ref()?;
        let CountKind::Indexed { index, range } = &count.kind else { return None };
        let (root, parents) = (bounds.low.constant()?, self.input.numbers(target.slot));
        self.only_count(count.slot)?;
        if !bounds.high.uses(&|slot| slot == *index) || range.low.constant()? != root.checked_add(1)? {
            return None;
        }
        let vertices = vertices(root, root.checked_add(parents.len() as i128)?)?;
        let edges = parents.iter().zip(1..).map(|(parent, to)| {
            let from = usize::try_from(parent.checked_sub(root)?).ok().filter(|&from| from < to)?;
            Some(FigureEdge { from, to, label: String::new() })
        });
        Some(Figure::Graph { directed: false, tree: true, vertices, edges: edges.collect::<Option<_>>()? })
    }

    /// Rounds of one string or one array each, whose length no round changes.
    fn grid(&self, repeat: &Repeat) -> Option<Figure> {
        let [Statement::Line(Line { fields, .. })] = &repeat.body[..] else { return None };
        let mut all = Vec::new();
        for_each_field(&repeat.body, &mut |values| {
            all.extend(values.targets.iter().map(|target| (values, target)))
        });
        let (&[(values, target)], 1) = (&all[..], fields.len()) else { return None };
        let height = self.only_count(repeat.count.slot).filter(|height| (1..=MAX_SIDE).contains(height))?;
        let slot = target.slot;
        let rows: Vec<Vec<String>> = match (&target.array, &values.domain) {
            (Some(count), _) if matches!(count.kind, CountKind::Exact(_) | CountKind::Indexed { .. }) => {
                let width = self.input.column(slot).len() / height;
                let widths = self.input.numbers(count.slot);
                (width <= MAX_SIDE && widths.iter().all(|&each| each == width as i128)).then_some(())?;
                let row = |row| (0..width).map(|column| self.token(slot, row * width + column)).collect();
                (0..height).map(row).collect()
            }
            (None, Domain::String { length, .. }) if length.low.span == length.high.span => {
                let texts = self.input.texts(slot);
                texts
                    .iter()
                    .all(|row| row.len() <= MAX_SIDE && row.len() == texts.get(0).len())
                    .then_some(())?;
                texts.iter().map(|row| row.iter().map(char::to_string).collect()).collect()
            }
            _ => return None,
        };
        (!rows.first()?.is_empty()).then_some(Figure::Grid { rows })
    }

    fn only_count(&self, slot: Slot) -> Option<usize> {
        match self.input.numbers(slot) {
            &[count] => count.try_into().ok(),
            _ => None,
        }
    }

    /// A bound of something that occurs once, so that its names have their last values.
    fn number(&self, bound: &Expr) -> Option<i128> {
        ReplayPlan::new(self.spec, &[bound]).replay(self.spec, self.input, |_, _| ())?.number(bound).ok()
    }

    fn token(&self, slot: Slot, at: usize) -> String {
        match self.input.column(slot) {
            Column::Numbers(numbers) => show_number(numbers[at], self.spec.slot(slot).kind.decimals()),
            Column::Texts(texts) => texts.get(at).iter().collect(),
        }
    }
}

fn vertices(low: i128, high: i128) -> Option<Vec<String>> {
    let is_drawable = (0..MAX_VERTICES).contains(&high.checked_sub(low)?);
    is_drawable.then(|| (low..=high).map(|vertex| vertex.to_string()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::conformance::spec;
    use crate::input::validate;

    fn drawn(description: &str, text: &str) -> Option<String> {
        let spec = spec(description);
        Some(match figure(&spec, &validate(&spec, text.as_bytes()).unwrap())? {
            Figure::Graph { directed, tree, vertices, edges } => {
                let edge = |edge: &FigureEdge| {
                    format!("{}-{}:{}", vertices[edge.from], vertices[edge.to], edge.label)
                };
                let edges: Vec<String> = edges.iter().map(edge).collect();
                format!("{directed} {tree} {} {}", vertices.len(), edges.join(" "))
            }
            Figure::Grid { rows } => rows.iter().map(|row| row.join(",")).collect::<Vec<_>>().join("/"),
        })
    }

    #[test]
    fn graphs_have_their_lone_vertices_and_their_labels() {
        let weighted = "n m: 1..99; repeat m as digraph { u v: 1..n, w: 1..9 }";
        assert_eq!(drawn(weighted, "4 2\n1 2 7\n3 1 5\n").unwrap(), "true false 4 1-2:7 3-1:5");
        assert_eq!(drawn(weighted, "99 1\n1 2 7\n"), None);
        assert_eq!(drawn("n: 1..9; p[i in 2..n]: 1..i-1", "3\n1 2\n").unwrap(), "false true 3 1-2: 2-3:");
    }

    #[test]
    fn one_test_of_several_is_drawn_only_when_it_is_alone() {
        let trees = "t: 1..9; repeat t { n: 1..9; let last = n - 1; repeat last as tree { u v: 0..last } }";
        assert_eq!(drawn(trees, "1\n2\n1 0\n").unwrap(), "false true 2 1-0:");
        assert_eq!(drawn(trees, "2\n1\n2\n1 0\n"), None);
    }

    #[test]
    fn grids_are_of_characters_or_numbers() {
        assert_eq!(
            drawn("h w: 1..9; repeat h { r: string(w, \".#\") }", "2 2\n.#\n..\n").unwrap(),
            ".,#/.,."
        );
        assert_eq!(drawn("n: 1..9; repeat n { r[n]: 1..99 }", "2\n1 20\n3 4\n").unwrap(), "1,20/3,4");
        assert_eq!(drawn("n: 1..9; repeat n { word: string(1..9, \"ab\") }", "2\nab\nba\n"), None);
    }
}
