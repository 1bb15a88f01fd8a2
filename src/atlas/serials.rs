//! The zones of one world by their serial numbers, and those numbers as runs.
//!
//! The zones of one write have consecutive numbers, so a whole level is usually one run. That lets a world be copied,
//! compared with a copy, and deleted, without a look at each of its zones.

use imbl::OrdMap;

use crate::zone::{Zone, ZoneId};

/// Consecutive serial numbers, with both ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub first: u64,
    pub last: u64,
}

impl Run {
    pub fn of_one(serial: u64) -> Self {
        Self { first: serial, last: serial }
    }

    pub fn count(self) -> u64 {
        (self.last - self.first).saturating_add(1)
    }

    pub(super) fn overlap(self, other: Self) -> Option<Self> {
        let (first, last) = (self.first.max(other.first), self.last.min(other.last));
        (first <= last).then_some(Self { first, last })
    }

    /// It must have at least two numbers.
    pub(super) fn halves(self) -> [Self; 2] {
        let middle = self.first.midpoint(self.last);
        [Self { last: middle, ..self }, Self { first: middle + 1, ..self }]
    }
}

#[derive(Clone, Default)]
pub struct Serials {
    ids: OrdMap<u64, ZoneId>,
    /// From the first number of each run to its last. No two runs touch.
    runs: OrdMap<u64, u64>,
}

impl Serials {
    pub(super) fn insert(&mut self, zone: &Zone) {
        let serial = zone.serial();
        self.ids.insert(serial, zone.id().clone());
        let before = self.runs.get_prev(&serial).filter(|(_, last)| **last + 1 == serial);
        let first = before.map_or(serial, |(first, _)| *first);
        let last = self.runs.remove(&(serial + 1)).unwrap_or(serial);
        self.runs.insert(first, last);
    }

    pub(super) fn remove(&mut self, zone: &Zone) {
        let serial = zone.serial();
        self.ids.remove(&serial);
        let Some((&first, &last)) = self.runs.get_prev(&serial) else { return };
        if first < serial {
            self.runs.insert(first, serial - 1);
        } else {
            self.runs.remove(&first);
        }
        if serial < last {
            self.runs.insert(serial + 1, last);
        }
    }

    /// In order.
    pub fn runs(&self) -> impl Iterator<Item = Run> {
        self.runs.iter().map(|(&first, &last)| Run { first, last })
    }

    pub fn run_count(&self) -> usize {
        self.runs.len()
    }

    pub fn ids_in(&self, run: Run) -> impl Iterator<Item = &ZoneId> + use<'_> {
        self.ids.range(run.first..=run.last).map(|(_, id)| id)
    }

    /// The numbers that are here and not in `other`, in order.
    pub fn missing_from(&self, other: &Self) -> Vec<Run> {
        let (mut missing, mut others) = (Vec::new(), other.runs().peekable());
        for mut rest in self.runs() {
            while let Some(&next) = others.peek().filter(|next| next.first <= rest.last) {
                if rest.first < next.first {
                    missing.push(Run { last: next.first - 1, ..rest });
                }
                rest.first = rest.first.max(next.last + 1);
                // It may reach into the next run too.
                if next.last > rest.last {
                    break;
                }
                others.next();
            }
            missing.extend((rest.first <= rest.last).then_some(rest));
        }
        missing
    }
}
