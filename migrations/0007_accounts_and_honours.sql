-- Authors' accounts, and the honours of each run. A released migration is never edited.

CREATE TABLE accounts (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    password_hash text NOT NULL,
    -- The keyed hash of the client that made it. One client's accounts share some limits.
    client bytea NOT NULL,
    -- Both are set once a mail address is confirmed. Several accounts may have the same.
    address_hash bytea,
    sealed_address bytea CHECK ((sealed_address IS NULL) = (address_hash IS NULL)),
    reports text NOT NULL DEFAULT 'none' CHECK (reports IN ('none', 'news', 'all')),
    -- When its page was last opened, and when the visit before this one ended.
    seen_at timestamptz NOT NULL DEFAULT now(),
    last_visit_at timestamptz NOT NULL DEFAULT now(),
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX accounts_by_address ON accounts (address_hash) WHERE address_hash IS NOT NULL;

-- What is left of a name without case, spacing and look-alike letters. A name has up to three.
CREATE TABLE name_keys (
    key text PRIMARY KEY,
    account integer NOT NULL REFERENCES accounts ON DELETE CASCADE
);
CREATE INDEX name_keys_by_account ON name_keys (account);

-- The accounts that each client has made within a day, also those that are deleted by now.
CREATE TABLE sign_ups (
    client bytea NOT NULL,
    at timestamptz NOT NULL DEFAULT now()
);

-- Every random secret that speaks for an account. A dead link stays for a week, so that whoever
-- follows it can be told why it is dead.
CREATE TABLE account_keys (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    account integer NOT NULL REFERENCES accounts ON DELETE CASCADE,
    kind text NOT NULL CHECK (kind IN ('session', 'token', 'mail', 'recovery', 'address')),
    key_hash bytea NOT NULL UNIQUE,
    -- A token's name, or what a session's browser calls itself.
    label text NOT NULL,
    -- The mail key itself, which the account's page shows, or the address that a link confirms.
    sealed bytea,
    -- Where a link was sent.
    address_hash bytea,
    is_used boolean NOT NULL DEFAULT false,
    expires_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX account_keys_by_account ON account_keys (account, kind);
CREATE INDEX account_keys_by_expiry ON account_keys (expires_at) WHERE expires_at IS NOT NULL;

-- A link for a new password is sent even to an address that has had its mails for the day.
ALTER TABLE outbox DROP CONSTRAINT outbox_kind_check,
    ADD CONSTRAINT outbox_kind_check CHECK (kind IN ('receipt', 'reply', 'report', 'recovery'));

CREATE TABLE drafts (
    account integer NOT NULL REFERENCES accounts ON DELETE CASCADE,
    key text NOT NULL,
    -- Rises with each change, so that one device cannot overwrite another's unseen.
    version integer NOT NULL,
    -- Encrypted, because a draft may hold a password.
    sealed bytea NOT NULL,
    PRIMARY KEY (account, key)
);

-- A warrior of an account has the account's name as its `author`. The key is checked late,
-- because a backup holds the warriors before the accounts.
ALTER TABLE warriors
    ADD account integer REFERENCES accounts ON DELETE SET NULL DEFERRABLE INITIALLY DEFERRED,
    -- The author that it had before it became an account's.
    ADD signed_as text,
    -- For an account's entry, that account's `client`.
    ADD account_client bytea,
    -- The version that it succeeds, and the first of their line.
    ADD succeeds integer REFERENCES warriors,
    ADD first_version integer REFERENCES warriors,
    -- The public sees `author` and this alone, so a hidden author is in nobody's stable.
    ADD verified boolean NOT NULL GENERATED ALWAYS AS (
        account IS NOT NULL AND NOT hidden ? 'author' OR origin = 'built-in' AND author = 'The House'
    ) STORED;
CREATE INDEX warriors_by_account ON warriors (account) WHERE account IS NOT NULL;
CREATE INDEX warriors_by_account_client ON warriors (account_client) WHERE account_client IS NOT NULL;
CREATE INDEX warriors_by_first_version ON warriors (first_version) WHERE first_version IS NOT NULL;

-- Derived from a revision's records when it is complete. Only those of a run's current revision
-- count, so a rerun corrects them.
CREATE TABLE honours (
    revision_id integer NOT NULL REFERENCES revisions,
    kind text NOT NULL
        CHECK (kind IN ('yokozuna', 'ozeki', 'yusho', 'zensho', 'kinboshi', 'ginosho', 'shusse')),
    warrior integer NOT NULL REFERENCES warriors,
    -- The segment that it fought in.
    segment smallint NOT NULL,
    PRIMARY KEY (revision_id, kind, warrior)
);
CREATE INDEX honours_by_warrior ON honours (warrior);

-- The rules of the honours. They are a function, so that the runs before this migration get the
-- same ones as those after it.
CREATE OR REPLACE FUNCTION award_honours(awarded integer) RETURNS void LANGUAGE sql AS $$
    WITH RECURSIVE recent (id, age) AS (
        SELECT awarded, 1
        UNION ALL
        SELECT parent, age + 1 FROM recent JOIN revisions USING (id) WHERE parent IS NOT NULL AND age <= 5
    ), own AS MATERIALIZED (
        SELECT warrior, rank, next_rank, wins, segment, category, origin
        FROM standings JOIN warriors ON id = warrior WHERE revision_id = awarded
    ), won (warrior, kind) AS (
        -- A title goes to a warrior whose stay at the top has just become long enough.
        SELECT warrior, title
        FROM own, (VALUES ('yokozuna', 3, 5), ('ozeki', 10, 3)) AS titles (title, top, runs)
        WHERE CASE WHEN next_rank <= top THEN ARRAY(SELECT generate_series(1, runs)) = ARRAY(
            SELECT age FROM recent WHERE age <= runs + 1 AND top >=
                (SELECT next_rank FROM standings WHERE warrior = own.warrior AND revision_id = id)
            ORDER BY age
        ) END
        UNION
        (SELECT DISTINCT ON (segment) warrior, 'yusho' FROM own ORDER BY segment, wins DESC, rank)
        UNION
        SELECT warrior, 'zensho' FROM own WHERE wins = 15
        UNION
        SELECT CASE winner WHEN 0 THEN first ELSE second END, 'kinboshi' FROM bouts
        WHERE id BETWEEN awarded * 10000000::bigint AND awarded * 10000000::bigint + 9999999
            AND winner >= 0 AND winner <> filler AND CASE winner WHEN 0 THEN second ELSE first END
                = (SELECT king FROM recent JOIN revisions USING (id) WHERE age = 2)
        UNION
        (SELECT DISTINCT ON (category) warrior, 'ginosho' FROM own ORDER BY category, next_rank)
        UNION
        -- Of the founders only entries are newcomers.
        SELECT warrior, 'shusse' FROM own
        WHERE CASE WHEN wins >= 8 AND (awarded / 1000 = 1 AND origin = 'entry'
            OR warrior IN (SELECT warrior FROM intakes WHERE run = awarded / 1000))
        THEN NOT EXISTS
            (SELECT FROM standings WHERE warrior = own.warrior AND revision_id < awarded / 1000 * 1000)
        END
    )
    INSERT INTO honours (revision_id, kind, warrior, segment)
    SELECT awarded, kind, warrior, segment FROM won JOIN own USING (warrior) ORDER BY kind, warrior
$$;

DO $$ BEGIN
    PERFORM award_honours(id) FROM revisions
    WHERE state = 'staged' OR id IN (SELECT revision_id FROM runs) ORDER BY id;
END $$;
