//! `dynahill quickscan`: solves a Q^4 scan, and writes it as Redcode.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Context;
use forge::quickscan::{Layout, Quickscan};

use super::arena;

const PLACEHOLDER: &str =
    "; Put your warrior here. The padding below makes up the rest.\nstart   jmp     0";

/// Solve a Q^4 quickscan for a layout, and print it as Redcode
///
/// Tries every pair (qm, qM) for the widest least distance between the 28 scanned cells. The
/// output is a warrior that assembles as it stands, with the best pairs and the cells in its opening
/// comments. It uses the best pair that scans no cell of the warrior itself.
///
/// The layout is given as offsets from the warrior's first instruction, or read from a warrior.
#[derive(clap::Args)]
pub struct Args {
    /// A warrior whose labels found, qTab1, qTab2 and qTab3 give the layout
    #[arg(conflicts_with_all = ["found", "tab1", "tab2", "tab3"])]
    file: Option<PathBuf>,
    /// The pointer that the decoder works on; the scan's code takes the 34 cells before it
    #[arg(long, value_name = "OFFSET", default_value_t = Layout::STANDARD.found)]
    found: u32,
    /// The first table: this cell and the one before
    #[arg(long, value_name = "OFFSET", default_value_t = Layout::STANDARD.table1)]
    tab1: u32,
    /// The second table: this cell and both its neighbours; best far from found
    #[arg(long, value_name = "OFFSET", default_value_t = Layout::STANDARD.table2)]
    tab2: u32,
    /// The third table: this cell alone
    #[arg(long, value_name = "OFFSET", default_value_t = Layout::STANDARD.table3)]
    tab3: u32,
    /// The core size
    #[arg(long, value_name = "N", default_value_t = 8000)]
    core: u32,
    /// Take this qm instead of searching; qM follows from it
    #[arg(long)]
    qm: Option<u32>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let Args { found, tab1: table1, tab2: table2, tab3: table3, core: core_size, .. } = args;
    let layout = match &args.file {
        Some(file) => read_layout(file, core_size)?,
        None => Layout { core_size, found, table1, table2, table3 },
    };
    let scans = match args.qm {
        Some(qm) => vec![layout.with(qm)?],
        None => layout.ranked()?,
    };
    let scan = scans.iter().find(|scan| !scan.sees_itself()).unwrap_or(&scans[0]);
    let mut out = io::BufWriter::new(io::stdout());
    let Layout { found, table1, table2, table3, .. } = layout;
    writeln!(out, "; Layout: found {found}, tables {table1}, {table2} and {table3}")?;
    if args.qm.is_none() {
        let distance = scans[0].least_distance;
        let widest = &scans[..scans.partition_point(|scan| scan.least_distance == distance)];
        let count = widest.len();
        writeln!(
            out,
            "; The widest least distance is {distance}. Pairs (qm, qM) that reach it: {count}"
        )?;
        let marked = |scan: &Quickscan| pair(scan) + if scan.sees_itself() { "*" } else { "" };
        write_list(&mut out, &widest.iter().map(marked).collect::<Vec<_>>(), 5)?;
        if widest.iter().any(Quickscan::sees_itself) {
            writeln!(out, ";   * scans a cell of the warrior itself")?;
        }
    }
    writeln!(out, "; Cells that {} scans, from the first instruction:", pair(scan))?;
    write_list(&mut out, &scan.cells.iter().map(u32::to_string).collect::<Vec<_>>(), 14)?;
    write!(out, "\n{}", scan.source(PLACEHOLDER))?;
    out.flush()?;
    if scan.sees_itself() {
        eprintln!(
            "warning: cell {} is the warrior's own; unless it is empty, the warrior bombs itself",
            scan.cells[0]
        );
    }
    Ok(ExitCode::SUCCESS)
}

fn pair(scan: &Quickscan) -> String {
    format!("({}, {})", scan.qm, scan.inverse)
}

fn write_list(out: &mut impl Write, items: &[String], per_line: usize) -> io::Result<()> {
    items.chunks(per_line).try_for_each(|line| writeln!(out, ";   {}", line.join(" ")))
}

fn read_layout(file: &Path, core_size: u32) -> anyhow::Result<Layout> {
    let text = arena::read_text(file)?;
    let options =
        redcode::Options { core_size, length_limit: Some(core_size), ..Default::default() };
    arena::assemble(&text, file, &options)?;
    // The names may be in either case: as in this command's help, or as in its output.
    let offset = |names: [&str; 2]| {
        let offset = names.into_iter().find_map(|name| redcode::offset_of(name, &text, &options));
        offset.with_context(|| format!("{} has no label `{}`", file.display(), names[0]))
    };
    Ok(Layout {
        core_size,
        found: offset(["found", "qfound"])?,
        table1: offset(["qTab1", "qtab1"])?,
        table2: offset(["qTab2", "qtab2"])?,
        table3: offset(["qTab3", "qtab3"])?,
    })
}
