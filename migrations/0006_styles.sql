-- What each warrior does in the core. A released migration is never edited.

-- A server fills both tables in the background, and redoes the rows of an earlier classifier.
CREATE TABLE styles (
    warrior integer PRIMARY KEY REFERENCES warriors,
    classifier_version integer NOT NULL,
    style text NOT NULL
        CHECK (style IN ('paper', 'scanner', 'stone', 'imp', 'clear', 'vampire', 'other')),
    traits jsonb NOT NULL,
    processes_made bigint NOT NULL,
    cells_written bigint NOT NULL,
    cycles_survived bigint NOT NULL
);

-- By the segment that the new ranking gives. A run is summed once all its warriors have a style.
CREATE TABLE style_shares (
    revision_id integer NOT NULL REFERENCES revisions,
    segment smallint NOT NULL,
    style text NOT NULL,
    warriors integer NOT NULL,
    classifier_version integer NOT NULL,
    PRIMARY KEY (revision_id, segment, style)
);
