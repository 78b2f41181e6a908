//! Which bombing steps leave the smallest gaps.
//!
//! A step's optima score is the sum, over all its bombs but the last, of the widest gap that is
//! left after that bomb. Among steps that hit the same number of cells, lower is better.

/// The largest core that steps are scored for. It keeps a full list quick to make.
pub const MAX_CORE_SIZE: u32 = 1_000_000;

/// A bombing or scanning step in one core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The distance between two bombs, from 1 to one below the core size.
    pub step: u32,
    /// Its optima score.
    pub score: u64,
    /// It hits every `modulus`th cell: its greatest common divisor with the core size.
    pub modulus: u32,
    /// The step that gives 1 when multiplied by this one, and has the same score. An imp ring
    /// with this step has so many points. Only steps of modulus 1 have one.
    pub imp_partner: Option<u32>,
}

/// Numbers that give no step.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The core size is out of range.
    #[error("the core size is {0}, but must be from 2 to {MAX_CORE_SIZE}")]
    CoreSize(u32),
    /// The step is a multiple of the core size.
    #[error("the step {0} never moves in this core")]
    Standstill(i64),
    /// The modulus does not divide the core size.
    #[error("no step has mod {modulus}: it must divide the core size, {core_size}, and be smaller")]
    Modulus {
        /// What was asked for.
        modulus: u32,
        /// What it must divide.
        core_size: u32,
    },
}

impl Step {
    /// Scores `step`, which may be negative or larger than the core.
    pub fn new(core_size: u32, step: i64) -> Result<Self, Error> {
        check_core_size(core_size)?;
        match step.rem_euclid(core_size.into()) {
            0 => Err(Error::Standstill(step)),
            reduced => Ok(Self::score(core_size, reduced as u32)),
        }
    }

    /// The closed formula: one term for each division of Euclid's algorithm on core size and
    /// step. `gap` runs through the remainders, and `bombs` through the convergents' denominators.
    fn score(core_size: u32, step: u32) -> Self {
        let (mut wider, mut gap) = (i64::from(core_size), i64::from(step));
        let (mut fewer, mut bombs) = (0, 1);
        let (mut score, mut sign) = (0, -1);
        while gap > 0 {
            let times = wider / gap;
            let more = times * bombs + fewer;
            score += wider * more - gap * bombs * (1 + times * (times - 1) / 2);
            (wider, gap, fewer, bombs, sign) = (gap, wider % gap, bombs, more, -sign);
        }
        let imp_partner = (wider == 1).then(|| (sign * fewer).rem_euclid(core_size.into()) as u32);
        Self { step, score: score as u64, modulus: wider as u32, imp_partner }
    }
}

/// Every step of this modulus up to half the core, best first; equal scores in rising order.
///
/// The steps above half the core are these, taken backwards, and score the same.
pub fn best_steps(core_size: u32, modulus: u32) -> Result<Vec<Step>, Error> {
    check_core_size(core_size)?;
    if !core_size.is_multiple_of(modulus) || modulus == core_size {
        return Err(Error::Modulus { modulus, core_size });
    }
    let multiples = (modulus..=core_size / 2).step_by(modulus as usize);
    let steps = multiples.map(|step| Step::score(core_size, step));
    let mut steps: Vec<_> = steps.filter(|step| step.modulus == modulus).collect();
    steps.sort_by_key(|step| step.score);
    Ok(steps)
}

pub(crate) fn check_core_size(core_size: u32) -> Result<(), Error> {
    if (2..=MAX_CORE_SIZE).contains(&core_size) { Ok(()) } else { Err(Error::CoreSize(core_size)) }
}
