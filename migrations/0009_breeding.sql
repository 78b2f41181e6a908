-- The warriors that the House breeds, and each category's best rank. A released migration is never edited.

-- The breeding before one run. It is planned once, so neither a crash nor a rerun repeats it.
CREATE TABLE broods (
    run integer PRIMARY KEY,
    -- Its parents and opponents are drawn from the ranking after this revision.
    revision_id integer NOT NULL REFERENCES revisions,
    seed bytea NOT NULL CHECK (length(seed) = 32),
    newcomers integer NOT NULL,
    -- The most rounds that it may play, and those that it did. They are null until it has ended.
    budget bigint NOT NULL,
    rounds bigint CHECK (rounds <= budget)
);

-- A bred warrior is one of the house's, and waits in the reserve like any other.
CREATE TABLE births (
    warrior integer PRIMARY KEY REFERENCES warriors,
    run integer NOT NULL REFERENCES broods,
    -- The house warriors that it has code from, the main one first.
    parents integer[] NOT NULL,
    -- The house warrior that was retired when it joined.
    replaced integer UNIQUE REFERENCES warriors
);

-- By the new ranking.
CREATE TABLE best_ranks (
    revision_id integer NOT NULL REFERENCES revisions,
    category text NOT NULL,
    rank integer NOT NULL,
    PRIMARY KEY (revision_id, category)
);
INSERT INTO best_ranks (revision_id, category, rank)
SELECT revision_id, category, min(next_rank) FROM standings JOIN warriors ON id = warrior
WHERE next_rank IS NOT NULL GROUP BY 1, 2;
