//! The settings that a source is assembled under.

/// What pMARS takes from its command line. The default is that of `pmars FILE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// `CORESIZE`. Fields are reduced modulo it.
    pub core_size: u32,
    /// `MAXLENGTH`. A longer warrior is an error.
    pub max_length: u32,
    /// The most instructions allowed, where that is not `max_length`.
    pub length_limit: Option<u32>,
    /// `MAXPROCESSES`.
    pub max_processes: u32,
    /// `MAXCYCLES`.
    pub max_cycles: u64,
    /// `MINDISTANCE`.
    pub min_distance: u32,
    /// `PSPACESIZE`.
    pub pspace_size: u32,
    /// `WARRIORS`.
    pub warriors: u32,
    /// `ROUNDS`.
    pub rounds: u32,
    /// Takes ICWS '88 only, as `pmars -8` does.
    pub icws88: bool,
    /// In the first file on pMARS's command line, the registers W and S start at `warriors`.
    pub first_file: bool,
    /// Refuses every predefined variable but `CORESIZE` and `CURLINE` in code, and skips an
    /// `;assert` that names one.
    pub core_variables_only: bool,
    /// When off, a false `;assert` is only a warning.
    pub enforce_assertions: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            core_size: 8000,
            max_length: 100,
            length_limit: None,
            max_processes: 8000,
            max_cycles: 80_000,
            min_distance: 100,
            pspace_size: 500,
            warriors: 1,
            rounds: 1,
            icws88: false,
            first_file: true,
            core_variables_only: false,
            enforce_assertions: true,
        }
    }
}

impl Options {
    pub(crate) fn longest(&self) -> u32 {
        self.length_limit.unwrap_or(self.max_length)
    }

    /// The value of a predefined variable other than `CURLINE`.
    pub(crate) fn predefined(&self, name: &str) -> Option<i64> {
        Some(match name {
            "CORESIZE" => self.core_size.into(),
            "MAXLENGTH" => self.max_length.into(),
            "MAXPROCESSES" => self.max_processes.into(),
            "MAXCYCLES" => self.max_cycles.try_into().unwrap_or(i64::MAX),
            "MINDISTANCE" => self.min_distance.into(),
            "PSPACESIZE" => self.pspace_size.into(),
            "WARRIORS" => self.warriors.into(),
            "ROUNDS" => self.rounds.into(),
            "VERSION" => 92,
            _ => return None,
        })
    }
}
