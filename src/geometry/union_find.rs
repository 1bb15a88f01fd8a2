//! Disjoint sets of the numbers from zero up (union-find), with path halving.

/// Each set is known by its least member, its root.
pub(super) struct UnionFind {
    parents: Vec<usize>,
}

impl UnionFind {
    /// `count` sets of one member each.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    pub fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    /// Joins the sets of two members. If they were apart, returns the root that remains and the one that is gone.
    pub fn join(&mut self, a: usize, b: usize) -> Option<(usize, usize)> {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b);
        (a != b).then_some((a.min(b), a.max(b)))
    }
}
