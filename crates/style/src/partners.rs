//! The simple warriors that every other is watched against.

use std::sync::LazyLock;

use hill::{CORE_SIZE, NANO_CORE_SIZE};
use redcode::{Options, Warrior};

/// The partners for one size of core.
pub struct Partners {
    /// It does nothing, but every kind of scan can see it.
    pub target: Warrior,
    pub fighters: Vec<Warrior>,
    /// The same, but they rest in the first round and in every second one after it.
    /// A nano's core has no room for them.
    pub resting: Vec<Warrior>,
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

/// Keeps in p-space whether the last round was a rest.
const REST: &str = "
rested  ldp.ab  #1, #0
        jmn.b   fight, rested
        stp.ab  #1, #1
        jmp     0, 1
fight   stp.ab  #0, #1";

impl Partners {
    pub fn in_core(size: u32) -> &'static Self {
        static LARGE: LazyLock<Partners> = LazyLock::new(|| {
            let fighters = [STONE, PAPER, SCANNER];
            Partners {
                target: target(12, CORE_SIZE),
                fighters: fighters.map(|source| assemble(source, CORE_SIZE)).into(),
                resting: fighters.map(|it| assemble(&[REST, it].concat(), CORE_SIZE)).into(),
            }
        });
        static NANO: LazyLock<Partners> = LazyLock::new(|| Partners {
            target: target(5, NANO_CORE_SIZE),
            fighters: [NANO_STONE, NANO_CLEAR, IMP].map(|it| assemble(it, NANO_CORE_SIZE)).into(),
            resting: Vec::new(),
        });
        if size == NANO_CORE_SIZE { &NANO } else { &LARGE }
    }
}

fn target(length: u32, core_size: u32) -> Warrior {
    let body: String = (1..length).map(|line| format!("mov {line}, {}\n", line + 2)).collect();
    assemble(&format!("jmp 0, 1\n{body}"), core_size)
}

fn assemble(source: &str, core_size: u32) -> Warrior {
    let options = Options { core_size, ..Options::default() };
    redcode::assemble(source, &options).warrior.expect("the partners assemble")
}
