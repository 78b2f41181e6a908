-- The hill, its warriors and its runs. A released migration is never edited.

-- One row. Whatever changes the queue or the ranking locks it first, and so happens in turn.
CREATE TABLE hill (
    one boolean PRIMARY KEY DEFAULT true CHECK (one),
    -- Rises with every such change, so that a cache knows when it is stale.
    edition bigint NOT NULL DEFAULT 1,
    -- Run seeds derive from the secret. The pepper keys the hashes of submitters and links.
    secret bytea NOT NULL,
    pepper bytea NOT NULL,
    behaviour_version integer NOT NULL,
    founding_seed bytea,
    founding_done integer NOT NULL DEFAULT 0,
    founding_total integer NOT NULL DEFAULT 0,
    run_wanted boolean NOT NULL DEFAULT false,
    timer_paused boolean NOT NULL DEFAULT false,
    -- When the last run began or was cancelled. The next is due one interval later.
    timer_mark timestamptz,
    admin_password_hash text,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- An entry is a warrior from the moment it is accepted. Ids are max + 1 under the hill's lock,
-- because a sequence would skip numbers after a crash. A warrior has no rank of its own.
CREATE TABLE warriors (
    id integer PRIMARY KEY,
    origin text NOT NULL CHECK (origin IN ('built-in', 'import', 'entry')),
    state text NOT NULL
        CHECK (state IN ('reserve', 'waiting', 'fighting', 'retired', 'withdrawn', 'rejected')),
    disqualified boolean NOT NULL DEFAULT false,
    category text NOT NULL CHECK (category IN ('94', 'PW', '88', 'ln', 'lp', 'DS', 'DN', 'NW')),
    name text NOT NULL,
    author text NOT NULL,
    strategy text NOT NULL,
    evolver text,
    url text,
    source text NOT NULL,
    -- Texts that the admin has hidden move here, so that no page can show them by mistake.
    hidden jsonb NOT NULL DEFAULT '{}',
    -- The canonical text for core 8000, and a nano's for core 80. Bouts never reassemble.
    code text NOT NULL,
    nano_code text CHECK ((nano_code IS NOT NULL) = (category = 'NW')),
    length integer NOT NULL,
    md5 text NOT NULL,
    holds_md5 boolean NOT NULL DEFAULT true,
    -- The retired warrior whose code this one entered again.
    predecessor integer REFERENCES warriors,
    -- The lowest place leaves the reserve first.
    reserve_place integer CHECK ((reserve_place IS NULL) = (origin = 'entry')),
    -- The gauntlet score of an import that is to be seated.
    seat_score integer,
    submitter bytea,
    key_hash bytea,
    password_hash text,
    verbosity text NOT NULL DEFAULT 'normal' CHECK (verbosity IN ('quiet', 'normal', 'verbose')),
    entered_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX warriors_one_per_md5 ON warriors (md5) WHERE holds_md5;
CREATE INDEX warriors_by_state ON warriors (state, reserve_place);
CREATE INDEX warriors_by_author ON warriors (author);
CREATE INDEX warriors_by_submitter ON warriors (submitter) WHERE submitter IS NOT NULL;

-- The order before the first run.
CREATE TABLE founding (
    rank integer PRIMARY KEY,
    warrior integer NOT NULL UNIQUE REFERENCES warriors,
    score integer NOT NULL,
    -- Set for the gauntlet's opponents, which seated imports meet too.
    gauntlet_place integer UNIQUE
);

-- Who joined and left before each run. Every revision of the run starts from these.
CREATE TABLE intakes (
    run integer NOT NULL,
    place integer NOT NULL,
    warrior integer NOT NULL REFERENCES warriors,
    -- The state that a cancelled run returns it to.
    came_from text NOT NULL CHECK (came_from IN ('reserve', 'waiting', 'fighting')),
    -- For a seated import, how many warriors stay above it.
    seat integer,
    PRIMARY KEY (run, place)
);
CREATE INDEX intakes_by_warrior ON intakes (warrior);

CREATE TABLE leavers (
    run integer NOT NULL,
    warrior integer NOT NULL REFERENCES warriors,
    cause text NOT NULL CHECK (cause IN ('retired', 'disqualified')),
    PRIMARY KEY (run, warrior)
);
CREATE INDEX leavers_by_warrior ON leavers (warrior);

CREATE TABLE reruns (
    id integer PRIMARY KEY,
    first_run integer NOT NULL,
    last_run integer NOT NULL,
    new_seed boolean NOT NULL,
    reason text NOT NULL,
    -- Who was disqualified when it began. Later decisions wait for the next intake.
    without integer[] NOT NULL,
    state text NOT NULL CHECK (state IN ('running', 'finished', 'cancelled')),
    started_at timestamptz NOT NULL DEFAULT now(),
    ended_at timestamptz
);

-- One fighting of a run. It owns its standings and bouts, which never change once it is finished.
-- A rerun's revisions wait as 'staged', out of public view, until the last of them ends.
CREATE TABLE revisions (
    id integer PRIMARY KEY CHECK (id = run * 1000 + revision),
    run integer NOT NULL CHECK (run >= 1),
    revision integer NOT NULL CHECK (revision BETWEEN 1 AND 999),
    -- The revision whose new ranking this one starts from; null for the founding order.
    parent integer REFERENCES revisions,
    -- For a rerun, the revision of the same run that this one is to replace.
    replaces integer REFERENCES revisions,
    rerun integer REFERENCES reruns,
    attempt integer NOT NULL,
    seed bytea NOT NULL CHECK (length(seed) = 32),
    settings jsonb NOT NULL,
    behaviour_version integer NOT NULL,
    state text NOT NULL CHECK (state IN ('running', 'staged', 'finished', 'cancelled')),
    warriors integer NOT NULL,
    bouts integer NOT NULL,
    bouts_done integer NOT NULL DEFAULT 0,
    -- Time spent fighting, less long pauses, for estimates.
    seconds double precision NOT NULL DEFAULT 0,
    king integer REFERENCES warriors,
    started_at timestamptz NOT NULL DEFAULT now(),
    touched_at timestamptz NOT NULL DEFAULT now(),
    finished_at timestamptz
);
CREATE UNIQUE INDEX revisions_one_active ON revisions ((true)) WHERE state = 'running';
CREATE INDEX revisions_by_rerun ON revisions (rerun) WHERE rerun IS NOT NULL;

-- The public history: each finished run and its current revision.
CREATE TABLE runs (
    number integer PRIMARY KEY,
    revision_id integer NOT NULL UNIQUE REFERENCES revisions CHECK (revision_id / 1000 = number)
);

CREATE TABLE standings (
    revision_id integer NOT NULL REFERENCES revisions,
    rank integer NOT NULL,
    warrior integer NOT NULL REFERENCES warriors,
    -- These two are set when the revision's last bout is in.
    next_rank integer,
    wins smallint,
    -- 0 is Makuuchi.
    segment smallint NOT NULL,
    -- The indexes of the 15 bouts that count for it, by day. They spare `bouts` two indexes.
    bouts integer[] NOT NULL,
    PRIMARY KEY (revision_id, rank),
    -- A career is read from this index alone, since its rows lie a page apart. That holds for the
    -- rows that a vacuum has seen, so one comes after every few runs, however long the history.
    UNIQUE (warrior, revision_id) INCLUDE (rank, next_rank, wins, segment)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 20000);

-- Bouts that are planned and not yet stored. Storing a batch deletes it, and so happens once.
CREATE TABLE batches (
    revision_id integer NOT NULL REFERENCES revisions,
    first_index integer NOT NULL,
    days integer[] NOT NULL,
    -- Warriors in load order. A filler of 0 means none.
    first_warriors integer[] NOT NULL,
    second_warriors integer[] NOT NULL,
    fillers integer[] NOT NULL,
    PRIMARY KEY (revision_id, first_index)
);

-- The largest table by far: fixed-width rows without padding or foreign keys, inserted once.
-- Sides are 0 and 1, in load order.
CREATE TABLE bouts (
    -- revision id × 10,000,000 + index in the schedule
    id bigint PRIMARY KEY,
    first integer NOT NULL,
    second integer NOT NULL,
    -- Each series' position seed; the second is 0 unless a melee began it.
    seed_1 integer NOT NULL,
    seed_2 integer NOT NULL,
    day smallint NOT NULL,
    max_processes smallint NOT NULL,
    -- Both 0 without an '88 warrior.
    bonus_of_rounds smallint NOT NULL,
    bonus_of_wins smallint NOT NULL,
    copies_1 smallint NOT NULL,
    first_wins_1 smallint NOT NULL,
    second_wins_1 smallint NOT NULL,
    ties_1 smallint NOT NULL,
    copies_2 smallint NOT NULL,
    first_wins_2 smallint NOT NULL,
    second_wins_2 smallint NOT NULL,
    ties_2 smallint NOT NULL,
    -- A side, or -1 for neither.
    winner smallint NOT NULL,
    filler smallint NOT NULL
);
CREATE INDEX bouts_by_pair ON bouts (least(first, second), greatest(first, second), id);

-- Sums kept per revision, so that statistics never read bouts.
CREATE TABLE category_results (
    revision_id integer NOT NULL REFERENCES revisions,
    category text NOT NULL,
    opponent_category text NOT NULL,
    wins integer NOT NULL,
    losses integer NOT NULL,
    PRIMARY KEY (revision_id, category, opponent_category)
);

-- By the segment that the new ranking gives.
CREATE TABLE segment_shares (
    revision_id integer NOT NULL REFERENCES revisions,
    segment smallint NOT NULL,
    category text NOT NULL,
    warriors integer NOT NULL,
    PRIMARY KEY (revision_id, segment, category)
);

-- Career sums over the current revisions. Publishing one adds it, and takes out what it replaces.
CREATE TABLE rivalries (
    warrior integer NOT NULL,
    opponent integer NOT NULL,
    wins integer NOT NULL,
    losses integer NOT NULL,
    PRIMARY KEY (warrior, opponent)
);
CREATE INDEX rivalries_by_margin ON rivalries (warrior, (wins - losses));

CREATE TABLE category_records (
    warrior integer NOT NULL,
    opponent_category text NOT NULL,
    wins integer NOT NULL,
    losses integer NOT NULL,
    PRIMARY KEY (warrior, opponent_category)
);

-- The processes that fight batches, as each last described itself.
CREATE TABLE workers (
    id text PRIMARY KEY,
    threads integer NOT NULL,
    bouts bigint NOT NULL,
    started_at timestamptz NOT NULL DEFAULT now(),
    seen_at timestamptz NOT NULL DEFAULT now()
);

-- What the admin did and why, for everyone to read.
CREATE TABLE admin_log (
    id integer PRIMARY KEY,
    action text NOT NULL,
    summary text NOT NULL,
    reason text NOT NULL,
    warrior integer REFERENCES warriors,
    rerun integer REFERENCES reruns,
    at timestamptz NOT NULL DEFAULT now()
);

-- Spellings that the admin has merged. Later entries under `spelling` get `author`.
CREATE TABLE author_spellings (
    spelling text PRIMARY KEY,
    author text NOT NULL
);
