-- Side hills and contests. A released migration is never edited.

-- A new hill's first server opens a side hill. One that is upgraded or restored opens none.
ALTER TABLE hill ADD wants_starter boolean NOT NULL DEFAULT false;

CREATE TABLE side_hills (
    id integer PRIMARY KEY,
    name text NOT NULL UNIQUE,
    -- They never change.
    rules jsonb NOT NULL,
    -- Position seeds derive from it. It is never published, since later ones could be foreseen.
    seed bytea NOT NULL CHECK (length(seed) = 32),
    -- Only a contest has one.
    deadline timestamptz,
    entries_per_author integer,
    -- The keyed hash of the invitation code.
    code_hash bytea,
    opened_at timestamptz NOT NULL DEFAULT now(),
    closed_at timestamptz,
    -- Whether a contest's table, matches and sources are published.
    is_decided boolean NOT NULL DEFAULT false
);

-- Each hill numbers its warriors from 1, in order of arrival and under the hill's lock.
CREATE TABLE side_warriors (
    hill integer NOT NULL REFERENCES side_hills,
    id integer NOT NULL,
    origin text NOT NULL CHECK (origin IN ('built-in', 'import', 'entry')),
    state text NOT NULL DEFAULT 'waiting'
        CHECK (state IN ('waiting', 'member', 'pushed_off', 'replaced', 'withdrawn', 'removed')),
    -- While this is false, the public may know only the name and the author.
    is_published boolean NOT NULL,
    name text NOT NULL,
    author text NOT NULL,
    -- The author without case and spacing, by which entries are counted.
    author_key text NOT NULL,
    account integer REFERENCES accounts ON DELETE SET NULL,
    verified boolean NOT NULL GENERATED ALWAYS AS (account IS NOT NULL OR origin = 'built-in') STORED,
    strategy text NOT NULL,
    source text NOT NULL,
    -- The canonical text for this hill's core. Matches never reassemble.
    code text NOT NULL,
    category text NOT NULL,
    md5 text NOT NULL,
    -- The earlier version, which leaves in the same step.
    replaces integer,
    -- The keyed hash of the client, of the client that made the account, or of the mail address.
    submitter bytea,
    untagged_submitter bytea,
    key_hash bytea,
    password_hash text,
    -- The place among the waiting that its receipt gave.
    receipt_place integer NOT NULL,
    -- The mail in the outbox that waits for its challenge to be decided.
    answer bigint,
    -- Its row of the table. One that has left a melee keeps it until the rest have fought again.
    rank integer,
    points bigint NOT NULL DEFAULT 0,
    wins bigint NOT NULL DEFAULT 0,
    losses bigint NOT NULL DEFAULT 0,
    age integer NOT NULL DEFAULT 0,
    -- Derived in the background. The style stays null in a core that is too small to tell in.
    style text,
    traits jsonb NOT NULL DEFAULT '[]',
    classifier_version integer NOT NULL DEFAULT 0,
    entered_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (hill, id)
);
CREATE INDEX side_warriors_by_state ON side_warriors (hill, state, id);
CREATE INDEX side_warriors_by_rank ON side_warriors (hill, rank) WHERE rank IS NOT NULL;
CREATE INDEX side_warriors_by_key ON side_warriors (key_hash) WHERE key_hash IS NOT NULL;
CREATE INDEX side_warriors_by_account ON side_warriors (account) WHERE account IS NOT NULL;
CREATE INDEX side_warriors_by_submitter
    ON side_warriors (coalesce(untagged_submitter, submitter), entered_at);
CREATE INDEX side_warriors_by_answer ON side_warriors (answer) WHERE state = 'waiting';
CREATE INDEX side_warriors_by_classifier ON side_warriors (classifier_version) WHERE is_published;

-- A match is named by its warriors in load order, as in '12-7', so no crash can change its name.
-- It is public once none of them waits. Its lists are in that order too.
CREATE TABLE side_matches (
    hill integer NOT NULL REFERENCES side_hills,
    lineup text COLLATE "C" NOT NULL,
    position_seed integer NOT NULL,
    wins integer[] NOT NULL,
    losses integer[] NOT NULL,
    points integer[] NOT NULL,
    simulator_version integer NOT NULL,
    PRIMARY KEY (hill, lineup)
);

-- Matches that are planned and not yet stored. Storing a batch deletes it.
CREATE TABLE side_batches (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    hill integer NOT NULL REFERENCES side_hills,
    lineups text[] NOT NULL
);
CREATE INDEX side_batches_by_hill ON side_batches (hill, id);

-- Each change of a hill's table, numbered from 1.
CREATE TABLE side_events (
    hill integer NOT NULL REFERENCES side_hills,
    id integer NOT NULL,
    kind text NOT NULL CHECK (kind IN ('challenge', 'departure', 'contest')),
    -- The challenger, or the member that was withdrawn or removed.
    warrior integer,
    -- How a challenger fared.
    rank integer,
    score double precision,
    pushed_off integer,
    replaced integer,
    -- Set if the hill has another King afterwards.
    new_king integer,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (hill, id)
);
CREATE INDEX side_events_by_warrior ON side_events (hill, warrior);
CREATE INDEX side_events_of_kings ON side_events (hill, id) WHERE new_king IS NOT NULL;
