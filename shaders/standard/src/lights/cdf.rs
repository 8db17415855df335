//! Rows of discrete distributions that are sampled by inverting their CDFs, which unlike an alias
//! table keeps samples stratified.
//!
//! A guide table makes the search take constant time on average: Chen and Asau 1974, "On Generating
//! Random Variates from an Empirical Distribution".

#[derive(Default)]
pub struct Cdf {
    width: usize,
    /// For each row, `width + 1` running sums from 0 to 1.
    sums: Vec<f32>,
    /// For each row and each of `width + 1` even steps, the cell that the step falls in.
    guide: Vec<u16>,
}

impl Cdf {
    /// `weights` holds rows of `width` cells, and each row has some weight.
    pub fn new(weights: &[f32], width: usize) -> Self {
        let (mut sums, mut guide) = (Vec::new(), Vec::new());
        for row in weights.chunks(width) {
            let scale = row.iter().map(|&weight| f64::from(weight)).sum::<f64>().recip();
            let (start, mut sum) = (sums.len(), 0.0);
            for &weight in row {
                sums.push((sum * scale) as f32);
                sum += f64::from(weight);
            }
            sums.push(1.0);
            let mut cell = 0;
            for step in 0..=width {
                while cell + 1 < width && sums[start + cell + 1] * (width as f32) < step as f32 {
                    cell += 1;
                }
                guide.push(cell as u16);
            }
        }
        Self { width, sums, guide }
    }

    /// The cell of `row` that `random` falls in, `random` remapped to 0 to 1 within it, and the
    /// cell's probability.
    #[inline]
    pub fn sample(&self, row: usize, random: f32) -> (usize, f32, f32) {
        let (start, random) = (row * (self.width + 1), random.min(1.0 - f32::EPSILON / 2.0));
        let step = start + ((random * self.width as f32) as u32 as usize).min(self.width - 1);
        let (first, last) = (usize::from(self.guide[step]), usize::from(self.guide[step + 1]));
        let sums = &self.sums[start..];
        let cell = first + sums[first + 1..last + 1].partition_point(|&sum| sum <= random);
        let pmf = sums[cell + 1] - sums[cell];
        (cell, (random - sums[cell]) / pmf, pmf)
    }

    /// The probability of a cell, exactly as it is sampled.
    #[inline]
    pub fn pmf(&self, row: usize, cell: usize) -> f32 {
        let index = row * (self.width + 1) + cell;
        self.sums[index + 1] - self.sums[index]
    }
}
