//! How many copies of worlds hold each zone, counted for whole runs of serial numbers at a time.
//!
//! It is a persistent segment tree. Counting a run, and finding the parts of one that no copy holds, take a time that
//! depends neither on the length of the run nor on the number of copies.

use std::sync::Arc;

use super::serials::Run;

#[derive(Clone, Default)]
pub struct Holders {
    root: Node,
    /// The root spans the serial numbers from 0 to this, which is one less than a power of two.
    last: u64,
}

/// A span of serial numbers. The count of one number is the sum of `least` on the way down to it.
#[derive(Clone, Default)]
struct Node {
    /// The least count in the span, less the least count in its parent's.
    least: i64,
    /// Absent if the whole span has one count.
    halves: Option<Arc<[Node; 2]>>,
}

impl Holders {
    /// Counts one more copy that holds the zones of `run`.
    pub fn add(&mut self, run: Run) {
        while self.last < run.last {
            let halves = [std::mem::take(&mut self.root), Node::default()];
            self.root = Node { least: 0, halves: Some(Arc::new(halves)) };
            self.last = self.last * 2 + 1;
        }
        self.root.change(self.span(), run, 1);
    }

    /// Counts one copy less, and returns the parts of `run` that no copy holds now.
    pub fn remove(&mut self, run: Run) -> Vec<Run> {
        self.root.change(self.span(), run, -1);
        let mut unheld = Vec::new();
        self.root.find_unheld(self.span(), run, &mut unheld);
        unheld
    }

    pub fn is_held(&self, serial: u64) -> bool {
        let (mut node, mut span) = (&self.root, self.span());
        while node.least == 0
            && let Some(halves) = &node.halves
        {
            let half = usize::from(serial > span.halves()[0].last);
            (node, span) = (&halves[half], span.halves()[half]);
        }
        serial <= self.last && node.least > 0
    }

    fn span(&self) -> Run {
        Run { first: 0, last: self.last }
    }
}

impl Node {
    fn change(&mut self, span: Run, run: Run, by: i64) {
        match span.overlap(run) {
            None => {}
            Some(overlap) if overlap == span => self.least += by,
            Some(_) => {
                let halves = Arc::make_mut(self.halves.get_or_insert_default());
                for (half, span) in halves.iter_mut().zip(span.halves()) {
                    half.change(span, run, by);
                }
                let common = halves[0].least.min(halves[1].least);
                halves.iter_mut().for_each(|half| half.least -= common);
                self.least += common;
                if halves.iter().all(|half| half.least == 0 && half.halves.is_none()) {
                    self.halves = None;
                }
            }
        }
    }

    /// The least count in the parent's span must be 0.
    fn find_unheld(&self, span: Run, run: Run, unheld: &mut Vec<Run>) {
        let Some(overlap) = span.overlap(run).filter(|_| self.least == 0) else { return };
        let Some(halves) = &self.halves else { return unheld.push(overlap) };
        for (half, span) in halves.iter().zip(span.halves()) {
            half.find_unheld(span, run, unheld);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn it_agrees_with_a_count_for_each_number() {
        let mut random = StdRng::seed_from_u64(1);
        let (mut holders, mut counts, mut added) = (Holders::default(), [0; 300], Vec::new());
        let mut freed = 0;
        for _ in 0..5000 {
            if added.len() < random.random_range(1..12) {
                let first = random.random_range(0..200);
                let run = Run { first, last: first + random.random_range(0..100) };
                (run.first..=run.last).for_each(|serial| counts[serial as usize] += 1);
                holders.add(run);
                added.push(run);
            } else {
                let run = added.swap_remove(random.random_range(0..added.len()));
                (run.first..=run.last).for_each(|serial| counts[serial as usize] -= 1);
                let unheld = Vec::from_iter(holders.remove(run).into_iter().flat_map(|run| run.first..=run.last));
                assert_eq!(
                    unheld,
                    Vec::from_iter((run.first..=run.last).filter(|&serial| counts[serial as usize] == 0))
                );
                freed += unheld.len();
            }
            assert!((0..300).all(|serial| holders.is_held(serial) == (counts[serial as usize] > 0)));
        }
        assert!(freed > 1000);

        for run in added {
            holders.remove(run);
        }
        assert!(holders.root.halves.is_none(), "nothing is kept once no copy is left");
    }
}
