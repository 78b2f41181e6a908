//! The simple warriors that every other is watched against.

use std::{borrow::Cow, sync::LazyLock};

use hill::{CORE_SIZE, NANO_CORE_SIZE};
use redcode::{Options, Warrior};

/// The partners for one size of core.
#[derive(Clone)]
pub struct Partners {
    /// It does nothing, but every kind of scan can see it.
    pub target: Warrior,
    pub fighters: Vec<Warrior>,
}

const STONE: &str = "
        spl     #2365, <-2365
toss    mov.i   <40, 2365
        add.f   -2, toss
        djn.f   toss, <-300";

const PAPER: &str = "
        spl     1
        spl     1
        spl     1
        spl     @0, 1871
        mov.i   }-1, >-1
        mov.i   bomb, >2713
        mov.i   {-3, <1
        jmz.f   @0, 3359
bomb    dat     <2667, <5334";

const SCANNER: &str = "
look    add.f   step, pair
pair    sne.i   106, 100
        jmp     look
        add.b   pair, gate
        jmp     wipe
gate    dat     0, pair-gate-6
kill    dat     1, 12
step    spl     #12, 12
wipe    spl     #0, 0
        mov.i   step, >gate
        djn     -1, #300
        mov.i   kill, >gate
        jmp     -1";

const NANO_STONE: &str = "add #12, 3\n mov 2, @2\n jmp -2\n dat 0, 0";
const NANO_CLEAR: &str = "spl #0, 0\n mov 2, <-1\n jmp -1\n dat 0, -4";
const IMP: &str = "mov.i #0, 1";

impl Partners {
    pub fn in_core(size: u32) -> Cow<'static, Self> {
        static LARGE: LazyLock<Partners> = LazyLock::new(|| Partners::new(CORE_SIZE));
        static NANO: LazyLock<Partners> = LazyLock::new(|| Partners::new(NANO_CORE_SIZE));
        match size {
            CORE_SIZE => Cow::Borrowed(&LARGE),
            NANO_CORE_SIZE => Cow::Borrowed(&NANO),
            _ => Cow::Owned(Self::new(size)),
        }
    }

    fn new(core_size: u32) -> Self {
        let (target_length, fighters) = match is_nano_core(core_size) {
            true => (5, [NANO_STONE, NANO_CLEAR, IMP]),
            false => (12, [STONE, PAPER, SCANNER]),
        };
        let body = (1..target_length).map(|line| format!("mov {line}, {}\n", line + 2));
        Self {
            target: assemble(&format!("jmp 0, 1\n{}", body.collect::<String>()), core_size),
            fighters: fighters.map(|source| assemble(source, core_size)).into(),
        }
    }
}

/// Whether a core is so small that warriors fight in it as nanos do.
pub fn is_nano_core(size: u32) -> bool {
    size < 4 * NANO_CORE_SIZE
}

/// The length of the longest partner.
pub fn longest(core_size: u32) -> u32 {
    let Partners { target, fighters } = &*Partners::in_core(core_size);
    fighters.iter().chain([target]).map(|it| it.code.len() as u32).max().unwrap_or(0)
}

/// The warrior with one more line, at which it starts, and a partner that empties that cell from
/// half a core away. The warrior loses when the partner moves first, and is untouched otherwise.
pub fn ambush(code: &Warrior) -> [Warrior; 2] {
    let (size, length) = (code.core_size, code.code.len() as u32);
    let mut victim = Warrior { start: length, ..code.clone() };
    victim.code.extend(assemble(&format!("jmp {}-{length}", code.start), size).code);
    let mut killer = assemble(&format!("mov -1, {}", size / 2 + length), size);
    killer.code.extend(&Partners::in_core(size).target.code);
    [victim, killer]
}

fn assemble(source: &str, core_size: u32) -> Warrior {
    let options = Options { core_size, ..Options::default() };
    redcode::assemble(source, &options).warrior.expect("the partners assemble")
}
