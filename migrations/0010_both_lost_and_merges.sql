-- Bouts that both lost, and merges that can be undone. A released migration is never edited.

-- Between two warriors these bouts are not among the `losses`, so that one's losses are the other's
-- wins. Against a category they stay among them, since those add up to a warrior's record.
ALTER TABLE rivalries ADD both_lost integer NOT NULL DEFAULT 0;
ALTER TABLE category_records ADD both_lost integer NOT NULL DEFAULT 0;

UPDATE rivalries SET losses = losses - tied.bouts, both_lost = tied.bouts
FROM (SELECT warrior, opponent, count(*) AS bouts
    FROM bouts JOIN runs ON revision_id = id / 10000000,
        LATERAL (VALUES (0, first, second), (1, second, first)) AS pair (side, warrior, opponent)
    WHERE winner = -1 AND filler <> side GROUP BY 1, 2) AS tied
WHERE (rivalries.warrior, rivalries.opponent) = (tied.warrior, tied.opponent);

UPDATE category_records SET both_lost = tied.bouts
FROM (SELECT warrior, category, sum(both_lost) AS bouts FROM rivalries JOIN warriors ON id = opponent
    WHERE both_lost > 0 GROUP BY 1, 2) AS tied
WHERE (category_records.warrior, opponent_category) = (tied.warrior, tied.category);

-- The author that a warrior had before a merge. For earlier merges its source still tells.
ALTER TABLE warriors ADD merged_from text;
UPDATE warriors SET merged_from = spelling FROM author_spellings
WHERE author_spellings.author = coalesce(hidden ->> 'author', warriors.author)
    AND spelling IN (SELECT line[1] FROM regexp_matches(
        coalesce(hidden ->> 'source', source), '^[ \t]*;author[ \t]+(.*\S)', 'gin') AS line);

-- The public log leaves these warriors' authors out.
CREATE INDEX warriors_with_hidden_author ON warriors (id) WHERE hidden ? 'author';
