-- The queue's turns, and batches that end their processes. A released migration is never edited.

-- For an entry from a mail address with a +tag, the keyed hash of the address without it. Such
-- entries wait as one submitter's. `submitter` stays the hash of the address as it was written.
ALTER TABLE warriors ADD untagged_submitter bytea;
CREATE INDEX warriors_by_untagged_submitter ON warriors (untagged_submitter)
    WHERE untagged_submitter IS NOT NULL;

-- When an entry joins the hill, its submitter's other entries go behind all that have come so far.
-- This is the highest id of that moment.
ALTER TABLE warriors ADD waits_behind integer;

-- The processes that have taken a batch, and have neither stored it nor given it back.
ALTER TABLE batches ADD holders text[] NOT NULL DEFAULT '{}';
-- After several of them have died, no other takes the batch before this.
ALTER TABLE batches ADD rests_until timestamptz;
