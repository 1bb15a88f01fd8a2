//! The Hilbert curve, which orders points so that neighbours in the order are close in the plane.
//!
//! The curve visits the four quadrants of a square in turn, and within each is a smaller copy of itself, perhaps with its
//! axes swapped or mirrored. A table descends four such levels at a time, as in Warren, "Hacker's Delight", chapter 16.

/// The flags of a copy's orientation.
const SWAPPED: usize = 1;
const MIRRORED: usize = 2;

/// For an orientation and four bits of each axis: eight bits of the index, and the orientation within that cell.
static FOUR_LEVELS: [[(u8, u8); 256]; 4] = {
    let mut table = [[(0, 0); 256]; 4];
    let mut entry = 0;
    while entry < 4 * 256 {
        table[entry / 256][entry % 256] = descend_four_levels(entry / 256, entry / 16 % 16, entry % 16);
        entry += 1;
    }
    table
};

/// How far along the Hilbert curve through all pairs of `u32` this pair lies.
pub(crate) fn hilbert_index(x: u32, y: u32) -> u64 {
    let (mut index, mut orientation) = (0, 0);
    for shift in [28, 24, 20, 16, 12, 8, 4, 0] {
        let cell = (x >> shift & 15) << 4 | y >> shift & 15;
        let (digits, inner) = FOUR_LEVELS[orientation][cell as usize];
        index = index << 8 | u64::from(digits);
        orientation = usize::from(inner) % 4;
    }
    index
}

const fn descend_four_levels(mut orientation: usize, x: usize, y: usize) -> (u8, u8) {
    let (mut digits, mut bit) = (0, 4);
    while bit > 0 {
        bit -= 1;
        let is_mirrored = orientation & MIRRORED != 0;
        let (high_x, high_y) = ((x >> bit & 1 == 1) != is_mirrored, (y >> bit & 1 == 1) != is_mirrored);
        let (is_right, is_upper) = if orientation & SWAPPED == 0 { (high_x, high_y) } else { (high_y, high_x) };
        let (quadrant, change) = match (is_right, is_upper) {
            (false, false) => (0, SWAPPED),
            (false, true) => (1, 0),
            (true, true) => (2, 0),
            (true, false) => (3, SWAPPED | MIRRORED),
        };
        digits = digits << 2 | quadrant;
        orientation ^= change;
    }
    (digits, orientation as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curve_fills_a_square_by_steps_to_a_neighbouring_cell() {
        let mut cells: Vec<_> = (0..64 * 64).map(|cell| (cell / 64, cell % 64)).collect();
        cells.sort_by_key(|&(x, y)| hilbert_index(x, y));
        assert!(cells.iter().map(|&(x, y)| hilbert_index(x, y)).eq(0..64 * 64));
        assert!(cells.windows(2).all(|pair| pair[0].0.abs_diff(pair[1].0) + pair[0].1.abs_diff(pair[1].1) == 1));
        assert_eq!(hilbert_index(u32::MAX, 0), u64::MAX);
    }
}
