//! Rounds fought again by the hill's own simulator: who won each, and a plain record for programs.
//! The site's own viewer needs more, and reads the record of [`super::debugging`].

use std::io::{self, BufWriter, Write};

use axum::Json;
use base64::{Engine, engine::general_purpose::STANDARD};
use debugger::RoundResult;
use flate2::{Compression, write::GzEncoder};
use hill::{Bout, Fighter, Format};
use mars::{Observer, Outcome};
use redcode::{Instruction, Mode, Modifier, Opcode};
use serde::Serialize;
use store::BoutId;
use tournament::Work;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{no_round, replayable_bout};
use crate::{
    app::App,
    http::{Client, Error, ErrorBody, Path, Result},
};

/// Everything that happened in one round.
#[derive(Serialize, ToSchema)]
struct Replay {
    /// Its number in the bout, from 1.
    round: u32,
    result: RoundResult,
    core_size: u32,
    max_processes: u32,
    /// Each loaded warrior's first cell. All but the first are copies of the second warrior.
    positions: Vec<u32>,
    /// What the numbers in a cell stand for.
    opcodes: Vec<&'static str>,
    modifiers: Vec<&'static str>,
    modes: Vec<&'static str>,
    /// Little-endian 16-bit words, gzipped, in base64. An event begins with `kind × 256 + warrior`.
    /// Kind 0 begins a turn, at the address that follows. Kind 1 writes a cell: address,
    /// `((opcode × 7 + modifier) × 8 + A-mode) × 8 + B-mode`, A-field, B-field. Kind 2 gives a new
    /// number of processes. Events before the first turn load the warriors.
    events: String,
}

#[derive(Clone, Copy)]
enum Event {
    Turn,
    Write,
    Processes,
}

/// Compresses as it goes, since a long melee has millions of events.
struct Recorder<'a> {
    code: [&'a [Instruction]; 2],
    core_size: u32,
    positions: Vec<u32>,
    tape: BufWriter<GzEncoder<Vec<u8>>>,
    /// What nanos do to each other after the first warrior's death decides nothing.
    is_decided: bool,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(rounds)).routes(routes!(round))
}

/// Who won each round of a bout, found by fighting it again.
#[utoipa::path(get, path = "/api/v1/bouts/{id}/rounds", params(("id" = i64, Path)),
    responses((status = 200, body = Vec<RoundResult>, description = "The results, in order"),
        (status = 409, body = ErrorBody, description = "Another version of the simulator fought it")))]
async fn rounds(
    app: App,
    client: Client,
    Path(id): Path<BoutId>,
) -> Result<Json<Vec<RoundResult>>> {
    let (bout, pair) = load(&app, id).await?;
    let fight = move || {
        let mut results = Vec::new();
        for series in &bout.series {
            let mut battle =
                series.battle(pair.each_ref(), bout.max_processes).map_err(Error::fault)?;
            results.extend((0..series.rounds).map(|_| result(battle.play_round_for_first())));
        }
        Ok(Json(results))
    };
    app.tournament.run_job(&client.visitor(), Work::Fight, fight).await?
}

/// One round of a bout, turn by turn.
#[utoipa::path(get, path = "/api/v1/bouts/{id}/rounds/{round}",
    params(("id" = i64, Path), ("round" = u32, Path, description = "From 1, over all series.")),
    responses((status = 200, body = Replay, description = "The round"),
        (status = 409, body = ErrorBody, description = "Another version of the simulator fought it")))]
async fn round(
    app: App,
    client: Client,
    Path((id, round)): Path<(BoutId, u32)>,
) -> Result<Json<Replay>> {
    let (bout, pair) = load(&app, id).await?;
    let fight = move || record(&bout, pair.each_ref(), round);
    Ok(Json(app.tournament.run_job(&client.visitor(), Work::Fight, fight).await??))
}

async fn load(app: &App, id: BoutId) -> Result<(Bout, [Fighter; 2])> {
    let (bout, pair) = replayable_bout(&mut app.read().await?, id).await?;
    Ok((bout.result, pair))
}

fn record(bout: &Bout, pair: [&Fighter; 2], round: u32) -> Result<Replay> {
    let mut all =
        bout.series.iter().flat_map(|series| (0..series.rounds).map(move |at| (series, at)));
    let found = round.checked_sub(1).and_then(|index| all.nth(index as usize));
    let (series, earlier) = found.ok_or_else(|| no_round(round, bout.rounds()))?;
    let mut battle = series.battle(pair, bout.max_processes).map_err(Error::fault)?;
    battle.skip_rounds(earlier);

    let format = Format::of(pair.map(|fighter| fighter.category));
    let core_size = format.settings(bout.max_processes).core_size;
    let mut recorder = Recorder {
        code: pair.map(|fighter| &fighter.code_in(format).code[..]),
        core_size,
        positions: vec![0; 1 + series.copies as usize],
        tape: BufWriter::new(GzEncoder::new(Vec::new(), Compression::fast())),
        is_decided: false,
    };
    let outcome = battle.watch_round(&mut recorder).for_first();
    let tape = recorder.tape.into_inner().map_err(io::Error::from).and_then(GzEncoder::finish);
    Ok(Replay {
        round,
        result: result(outcome),
        core_size,
        max_processes: bout.max_processes,
        positions: recorder.positions,
        opcodes: Opcode::ALL.map(Opcode::as_str).into(),
        modifiers: Modifier::ALL.map(Modifier::as_str).into(),
        modes: Mode::ALL.map(Mode::as_str).into(),
        events: STANDARD.encode(tape.map_err(Error::fault)?),
    })
}

pub fn result(outcome: Outcome) -> RoundResult {
    match outcome {
        Outcome::Win => RoundResult::First,
        Outcome::Loss => RoundResult::Second,
        Outcome::Tie => RoundResult::Tie,
    }
}

impl Recorder<'_> {
    fn note(&mut self, event: Event, warrior: usize, words: &[u32]) {
        if !self.is_decided {
            // Writing to memory cannot fail.
            let _ = self.tape.write_all(&[warrior as u8, event as u8]);
            for &word in words {
                let _ = self.tape.write_all(&(word as u16).to_le_bytes());
            }
        }
    }
}

impl Observer for Recorder<'_> {
    fn loaded(&mut self, warrior: usize, address: u32) {
        self.positions[warrior] = address;
        for (address, &cell) in (address..).zip(self.code[warrior.min(1)]) {
            self.written(warrior, address % self.core_size, cell);
        }
        self.processes(warrior, 1);
    }

    fn executed(&mut self, warrior: usize, address: u32) {
        self.note(Event::Turn, warrior, &[address]);
    }

    fn written(&mut self, warrior: usize, address: u32, cell: Instruction) {
        let operation = cell.opcode as u32 * 7 + cell.modifier as u32;
        let head = (operation * 8 + cell.a_mode as u32) * 8 + cell.b_mode as u32;
        self.note(Event::Write, warrior, &[address, head, cell.a, cell.b]);
    }

    fn processes(&mut self, warrior: usize, count: u32) {
        self.note(Event::Processes, warrior, &[count]);
    }

    fn died(&mut self, warrior: usize) {
        self.processes(warrior, 0);
        self.is_decided |= warrior == 0;
    }
}
