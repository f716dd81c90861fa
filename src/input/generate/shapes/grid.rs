//! Grids of floor and wall.

use super::Weighted;
use crate::input::rng::Rng;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GridPattern {
    /// No floor and wall: the cells are arranged as one long list.
    Cells,
    Open,
    Noise,
    Winding,
    Spiral,
    Maze,
    Chequered,
    Stripes,
    Rooms,
    Rings,
    Symmetric,
}

impl Weighted for GridPattern {
    const ALL: &[(usize, Self, &str)] = &[
        (30, Self::Cells, "cells"),
        (8, Self::Open, "open"),
        (17, Self::Noise, "noise"),
        (12, Self::Winding, "winding"),
        (5, Self::Spiral, "spiral"),
        (6, Self::Maze, "maze"),
        (4, Self::Chequered, "chequered"),
        (4, Self::Stripes, "stripes"),
        (7, Self::Rooms, "rooms"),
        (3, Self::Rings, "rings"),
        (4, Self::Symmetric, "symmetric"),
    ];
}

impl GridPattern {
    /// Row by row, true for a wall.
    pub fn walls(self, height: usize, width: usize, rng: &mut Rng) -> Vec<bool> {
        let density = rng.pick(&[2, 10, 20, 30, 41, 50, 70]);
        let (is_turned, slope, period) = (rng.percent(50), rng.below(3), 2 + rng.below(3));
        let cells = (0..height).flat_map(|row| (0..width).map(move |column| (row, column)));
        let ring = |row: usize, column: usize| row.min(column).min(height - 1 - row).min(width - 1 - column);
        let winding = |along: usize, across: usize, length: usize| {
            along % 2 == 1 && across != if along % 4 == 1 { length - 1 } else { 0 }
        };
        match self {
            Self::Maze => maze(height, width, rng),
            Self::Rooms => rooms(height, width, rng),
            Self::Symmetric => {
                let salt = rng.bits();
                let is_wall = |(row, column): (usize, usize)| {
                    row != column
                        && Rng::stream(salt, (row.min(column) * (width + height) + row.max(column)) as u64)
                            .percent(density)
                };
                cells.map(is_wall).collect()
            }
            _ => cells
                .map(|(row, column)| match self {
                    Self::Noise => rng.percent(density),
                    Self::Winding if is_turned => winding(column, row, height),
                    Self::Winding => winding(row, column, width),
                    // Each ring is cut once, below its corner, which joins it to the next.
                    Self::Spiral => {
                        (ring(row, column) % 2 == 1) != (row == column + 1 && ring(row, column) == column)
                    }
                    Self::Rings => ring(row, column) % period == usize::from(is_turned),
                    Self::Chequered => (row + column) % 2 == 1,
                    Self::Stripes => [row, column, row + column][slope] % period == 1,
                    _ => false,
                })
                .collect(),
        }
    }
}

/// One route between any two cells of floor, and mostly a long one.
fn maze(height: usize, width: usize, rng: &mut Rng) -> Vec<bool> {
    let mut walls = vec![true; height * width];
    let mut route = Vec::from_iter((!walls.is_empty()).then_some((0, 0)));
    while let Some(&(row, column)) = route.last() {
        walls[row * width + column] = false;
        let mut next: [(usize, usize); 4] = [
            (row + 2, column),
            (row, column + 2),
            (row.wrapping_sub(2), column),
            (row, column.wrapping_sub(2)),
        ];
        rng.shuffle(&mut next);
        match next
            .into_iter()
            .find(|&(row, column)| row < height && column < width && walls[row * width + column])
        {
            Some(cell) => {
                walls[(row + cell.0) / 2 * width + (column + cell.1) / 2] = false;
                route.push(cell);
            }
            None => drop(route.pop()),
        }
    }
    walls
}

fn rooms(height: usize, width: usize, rng: &mut Rng) -> Vec<bool> {
    let mut walls = vec![false; height * width];
    for _ in 0..rng.few(12) {
        let (top, left) = (rng.below(height), rng.below(width));
        let (bottom, right) = (top + rng.below(height - top + 1), left + rng.below(width - left + 1));
        for row in top..bottom {
            walls[row * width + left..row * width + right].iter_mut().for_each(|wall| *wall = !*wall);
        }
    }
    walls
}
