//! Picks one of many weighted choices in constant time, by the alias method.
//!
//! The table has one column of equal probability for each choice. A column is shared between its own choice and at most
//! one other, its alias. Construction follows Vose, "A linear algorithm for generating random numbers with a given
//! distribution" (1991).

use crate::geometry::Rng;

#[derive(Clone, Copy, Debug)]
struct Column {
    /// The chance, out of 2^32, that this column gives its own choice and not `alias`.
    threshold: u32,
    alias: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct AliasTable {
    columns: Vec<Column>,
}

impl AliasTable {
    /// The weights must not be negative, and their sum must be positive.
    pub fn new(mut weights: Vec<f64>) -> Self {
        let (total, count) = (weights.iter().sum::<f64>(), weights.len());
        weights.iter_mut().for_each(|weight| *weight = *weight / total * count as f64);
        let mut columns: Vec<_> = (0..count as u32).map(|alias| Column { threshold: u32::MAX, alias }).collect();
        let (mut underfull, mut overfull): (Vec<u32>, Vec<u32>) =
            (0..count as u32).partition(|&choice| weights[choice as usize] < 1.0);
        while let (Some(choice), Some(&alias)) = (underfull.pop(), overfull.last()) {
            let share = weights[choice as usize];
            columns[choice as usize] = Column { threshold: (share * (1u64 << 32) as f64) as u32, alias };
            weights[alias as usize] -= 1.0 - share;
            if weights[alias as usize] < 1.0 {
                underfull.extend(overfull.pop());
            }
        }
        Self { columns }
    }

    #[inline]
    pub fn pick(&self, rng: &mut Rng) -> usize {
        self.pick_by(rng.next())
    }

    /// The choice that 64 random bits make.
    #[inline(always)]
    pub fn pick_by(&self, bits: u64) -> usize {
        // The high half of the product chooses a column, and the low half is uniform within it.
        let product = u128::from(bits) * self.columns.len() as u128;
        let choice = (product >> 64) as usize;
        let column = self.columns[choice];
        std::hint::select_unpredictable(((product >> 32) as u32) < column.threshold, choice, column.alias as usize)
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.columns)
    }
}
