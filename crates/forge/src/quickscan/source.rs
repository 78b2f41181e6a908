//! Writes a solved scan as Redcode.

use std::fmt::Write;

use super::{Comparison, Entry, Part, Quickscan};

/// From the decoder to `found`, which is the last line.
const ATTACK: &str = "\
; Decode: multiply by the entry that the scan chose, then hop on if that cell is empty.
qtimes  mul.b   *qhop, qfound
qtest   sne.i   *qtab1, @qfound
qhop    add.b   qtab2, qfound
; Bomb that cell, then outwards from it in both directions.
        mov.i   qtab3, @qfound
        mov.ba  qfound, qfound
qspread add.f   qwider, qfound
        mov.i   qtab3, *qfound
        mov.i   qtab3, @qfound
        djn.b   qspread, #qturns
        jmp     start
qwider  dat     -qstride, qstride
qfound  dat     0, qm
";

const TABLE1: &str = "\
; The A-fields point at an empty cell, the one before the warrior.
        dat     -CURLINE-1, qa1
qtab1   dat     -CURLINE-1, qa2
";

const TABLE2: &str = "        dat     0, qb1
qtab2   dat     0, qb2
        dat     0, qb3
";

const TABLE3: &str = "qtab3   dat     0, qc2\n";

impl Quickscan {
    /// Redcode that scans, bombs what it finds, and then jumps to the label `start` of `body`.
    ///
    /// `body` goes into the widest gap of the layout, or after it if there is none; an `;assert`
    /// fails if it does not fit. It must have no END, and no names that begin with `q`.
    pub fn source(&self, body: &str) -> String {
        let parts = self.layout.parts();
        let room = |index: usize| {
            parts[index].first - index.checked_sub(1).map_or(0, |before| parts[before].last + 1)
        };
        let widest =
            (0..parts.len()).max_by_key(|index| room(*index)).filter(|index| room(*index) > 0);
        let mut text = self.constants();
        for (index, Part { first, table, .. }) in parts.iter().enumerate() {
            if widest == Some(index) {
                let _ =
                    write!(text, "\n{}\n\n;assert CURLINE <= {first}\n", body.trim_matches('\n'));
            }
            if room(index) > 0 {
                let _ = write!(
                    text,
                    "        for     {first}-CURLINE\n        dat     0, 0\n        rof\n"
                );
            }
            text += "\n";
            text += &table
                .map_or_else(|| scans() + ATTACK, |table| [TABLE1, TABLE2, TABLE3][table].into());
        }
        if widest.is_none() {
            let _ = write!(text, "\n{}\n", body.trim_matches('\n'));
        }
        text + "\n        org     qscan\n"
    }

    fn constants(&self) -> String {
        let Self { qm, inverse, least_distance, layout, .. } = self;
        let mut text = format!(
            "; A Q^4 scan of {} cells, at least {least_distance} apart.\n\
             ;assert CORESIZE == {}\n\
             qm      equ     {qm}\n\
             qM      equ     {inverse}\n\
             qstride equ     6\n\
             qturns  equ     8\n",
            self.cells.len(),
            layout.core_size,
        );
        for entry in Entry::ALL {
            let _ = writeln!(text, "{:8}equ     (({}-qfound)*qM+1)", entry.name(), entry.cell());
        }
        text
    }
}

/// Each entry is tried twice in three lines: as it is, and after `<` has decremented it.
fn scans() -> String {
    let mut text = "; Scan. Each jump steers the decoder to a table entry on its way.\n".to_owned();
    for comparison in Comparison::all() {
        let (first, second) = comparison.cells();
        let _ = match (comparison.entry, comparison.less) {
            (None, _) => writeln!(text, "qscan   seq.i   {first}, {second}\n        jmp     qtest"),
            (Some(_), 0) => writeln!(text, "        sne.i   {first}, {second}"),
            (Some(entry), 1) => {
                let (cell, jump) = (entry.cell(), entry.jump());
                writeln!(text, "        seq.i   <{cell}, {second}\n        {jump}")
            }
            _ => {
                writeln!(text, "        seq.i   {first}, {second}\n        djn.b   qtimes, {{qhop")
            }
        };
    }
    text + "        jmp     start\n"
}

impl Comparison {
    fn cells(self) -> (String, String) {
        let value = |(entry, less): (Entry, u32)| match less {
            0 => entry.name().to_owned(),
            _ => format!("({}-{less})", entry.name()),
        };
        let first = match self.entry {
            Some(entry) => format!("qm*{}+qfound", value((entry, self.less))),
            None => "qm+qfound".to_owned(),
        };
        let second = format!("{first}+{}", value(self.hop()));
        (first, second)
    }
}

impl Entry {
    fn name(self) -> &'static str {
        ["qa1", "qa2", "qb1", "qb2", "qb3", "qc2"][self as usize]
    }

    fn cell(self) -> &'static str {
        ["qtab1-1", "qtab1", "qtab2-1", "qtab2", "qtab2+1", "qtab3"][self as usize]
    }

    /// The multiplication reads its factor through the A-field of `qhop`. These jumps move that
    /// field, or move the multiplication on to the A-field of a line next to `qhop`.
    fn jump(self) -> &'static str {
        match self {
            Self::A1 => "djn.a   qtimes, {qtimes",
            Self::A2 => "jmp     qtimes, {qtimes",
            Self::B1 => "jmp     qtimes, {qhop",
            Self::B2 => "jmp     qtimes",
            Self::B3 => "jmp     qtimes, }qhop",
            Self::C2 => "jmp     qtimes, }qtimes",
        }
    }
}
