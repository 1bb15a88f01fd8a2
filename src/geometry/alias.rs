//! Picks one of many weighted choices in constant time, by Vose's alias method.

use super::Rng;

#[derive(Clone, Copy, Debug)]
struct Column {
    /// The odds, out of 2^32, of keeping this column's own choice.
    keep: u32,
    other: u32,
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
        let mut columns: Vec<_> = (0..count as u32).map(|other| Column { keep: u32::MAX, other }).collect();
        let (mut short, mut tall): (Vec<u32>, Vec<u32>) =
            (0..count as u32).partition(|&choice| weights[choice as usize] < 1.0);
        while let (Some(choice), Some(&other)) = (short.pop(), tall.last()) {
            let share = weights[choice as usize];
            columns[choice as usize] = Column { keep: (share * (1u64 << 32) as f64) as u32, other };
            weights[other as usize] -= 1.0 - share;
            if weights[other as usize] < 1.0 {
                short.extend(tall.pop());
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
        std::hint::select_unpredictable(((product >> 32) as u32) < column.keep, choice, column.other as usize)
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.columns)
    }
}
