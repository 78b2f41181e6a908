-- What it takes to answer a repeated post as the first was. A released migration is never edited.

-- The place in the queue and the run that an entry's receipt gave, if its post had a ticket. The key
-- is then made from that ticket, which is not stored, so a repeat finds its entry by the key's hash.
ALTER TABLE warriors ADD receipt_place integer, ADD receipt_run integer;
CREATE INDEX warriors_by_key ON warriors (key_hash) WHERE receipt_place IS NOT NULL;
